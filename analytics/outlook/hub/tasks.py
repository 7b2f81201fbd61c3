"""What a hub accepts, from its tasks.json. Only quantile forecasts of the coming weeks or months are read."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...dataset.measure import MILLION, PERCENT, Kind, Measure
from ...errors import WaveAtlasError, quoted

HORIZON, LOCATION, END_DATE = "horizon", "location", "target_end_date"
_MOST_BYTES = 20_000_000  # a hundred times the largest hub's
_PER = re.compile(r"per\s+(\d[\d, ]*)\s*(k\b)?|per\s+(million)")


@dataclass(frozen=True)
class Allowed:
    """The values of one column."""

    required: tuple[Any, ...]
    optional: tuple[Any, ...]

    @staticmethod
    def of(entry: dict[str, Any]) -> "Allowed":
        return Allowed(tuple(entry.get("required") or ()), tuple(entry.get("optional") or ()))

    @property
    def values(self) -> tuple[Any, ...]:
        return self.required + self.optional


@dataclass(frozen=True, eq=False)
class Target:
    id: str
    title: str
    units: str
    time_unit: str
    keys: dict[str, str]  # the columns that name it, with their values
    round_column: str
    columns: dict[str, Allowed]  # every task column of the hub, in order; one that does not apply has no values
    quantiles: tuple[float, ...]
    is_whole: bool
    bounds: tuple[float, float]

    @property
    def measure(self) -> Measure:
        """By the words of its units.

        Anything that is not plainly a rate or a share is a count.
        """
        units = self.units.casefold()
        if per := _PER.search(units):
            number = MILLION if per[3] else int(re.sub(r"\D", "", per[1]))
            return Measure(self.id, Kind.RATE, number * 1000 if per[2] else number)
        if re.search(r"percent|%|pct", units):
            return Measure(self.id, Kind.SHARE, PERCENT)
        if re.search(r"proportion|fraction", units):
            return Measure(self.id, Kind.SHARE, 1)
        return Measure(self.id)

    @property
    def rounds(self) -> list[np.datetime64]:
        return sorted(np.datetime64(date, "D") for date in self.columns[self.round_column].values)


def read_targets(path: Path) -> list[Target]:
    """A target that is in several groups of rounds is listed for each."""
    if path.stat().st_size > _MOST_BYTES:
        raise WaveAtlasError(f"{quoted(path.name)} is too large to be a hub’s tasks.json.")
    try:
        targets = [target for each in json.loads(path.read_bytes())["rounds"] for target in _targets(each)]
        targets = [target for target in targets if target.rounds]
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError) as error:
        raise WaveAtlasError(
            f"{quoted(path.name)} is not a hub’s tasks.json. That file is in the hub’s folder hub-config."
        ) from error
    if not targets:
        raise WaveAtlasError(
            f"The hub of {quoted(path.name)} takes no quantile forecasts by date, horizon and location, "
            "which is all that the outlook gives."
        )
    return targets


def _targets(group: dict[str, Any]) -> Iterator[Target]:
    every_column = {name: Allowed((), ()) for task in group["model_tasks"] for name in task["task_ids"]}
    for task in group["model_tasks"]:
        columns = every_column | {name: Allowed.of(entry) for name, entry in task["task_ids"].items()}
        is_complete = all(name in columns and columns[name].values for name in (HORIZON, LOCATION, group["round_id"]))
        if "quantile" not in task["output_type"] or not is_complete:
            continue
        output = task["output_type"]["quantile"]
        columns[HORIZON] = Allowed(
            *(tuple(map(int, each)) for each in (columns[HORIZON].required, columns[HORIZON].optional))
        )
        for about in task["target_metadata"]:
            if about.get("is_step_ahead", True) and not re.search(r"\bcum", about["target_id"]):
                yield Target(
                    id=about["target_id"],
                    title=str(about.get("target_name", "")),
                    units=str(about.get("target_units", "")),
                    time_unit=about.get("time_unit") or "week",
                    keys={name: _only(value) for name, value in (about.get("target_keys") or {}).items()},
                    round_column=group["round_id"],
                    columns=columns,
                    quantiles=tuple(sorted(set(map(float, Allowed.of(output["output_type_id"]).values)))),
                    is_whole=output["value"].get("type") == "integer",
                    bounds=(float(output["value"].get("minimum", 0)), float(output["value"].get("maximum", np.inf))),
                )


def _only(value: str | list[str]) -> str:
    """Older schemas put a target's key in a list."""
    return value[0] if isinstance(value, list) else value
