"""The outlook as a hub takes it: its columns, dates, horizons, quantiles, location codes and unit."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pycountry

from ...arrays import Floats
from ...dataset.dataset import Dataset
from ...dataset.measure import Kind, Measure
from ...errors import WaveAtlasError, listed, quoted, setting
from ..distribution import quantiles_at
from ..result import Outlook, significant
from ..scoring import HORIZONS, STEPS_AHEAD
from ..steps import step_of
from .rounds import Round, round_after
from .tasks import END_DATE, HORIZON, LOCATION, Target, read_targets

_DIGITS = 6
_STATE_DIGITS = 2  # of a FIPS code, whose leading zero a spreadsheet drops


@dataclass(frozen=True, eq=False)
class Submission:
    table: pd.DataFrame
    notes: list[str]  # what was chosen and what was left out


def hub_submission(outlook: Outlook, tasks: str | Path, *, target: str = "", origin: int | slice = -1) -> Submission:
    """The outlook as a forecast hub accepts it. What it would refuse is an error here.

    Args:
        outlook: What `forecast` gives.
        tasks: The hub's tasks.json.
        target: The hub's name for what is forecast. By default the only one that fits the data.
        origin: An index into the outlook's origins, or a slice of them. Of a slice, those with no round are left out.
    """
    targets = fitting_targets(outlook.dataset, outlook.metric, Path(tasks), target)
    wanted = np.atleast_1d(np.arange(len(outlook.origins))[origin]).tolist()
    found = [(now, *match) for now in wanted if (match := _round_of(outlook, now, targets))]
    if not found:
        raise WaveAtlasError(_no_round(outlook, wanted[-1], targets))
    table = pd.concat([_rows(outlook, *each) for each in found], ignore_index=True)
    now, chosen, its_round = found[-1]
    if table.empty:
        examples = listed(chosen.columns[LOCATION].values, most=3)
        raise WaveAtlasError(
            f"No place with an outlook has one of the hub’s codes, such as {examples}, "
            f"and values that can be given as {quoted(chosen.units)}. A rate needs {setting('population')}."
        )
    return Submission(table, _notes(outlook, now, chosen, its_round, set(table[LOCATION])))


def fitting_targets(dataset: Dataset, metric: str, tasks: Path, name: str) -> list[Target]:
    """The one target that is meant, once for each group of rounds that has it. This needs no forecast."""
    measure, step, every = dataset.measure(metric), step_of(dataset.period), read_targets(tasks)
    names = list(dict.fromkeys(each.id for each in every))
    named = [each for each in every if not name or each.id.casefold() == name.casefold()]
    if not named:
        raise WaveAtlasError(
            f"The hub takes no quantiles of {quoted(name)}. For {setting('hub_target')} it has {listed(names)}."
        )
    fitting = [each for each in named if each.time_unit == step.noun and _can_convert(measure, each.measure)]
    if not fitting:
        asked = listed(dict.fromkeys(f"{each.units} by {each.time_unit}" for each in named))
        raise WaveAtlasError(f"The hub asks for {asked}, and this outlook is of {quoted(measure.unit)} by {step.noun}.")

    own_words = _words(" ".join([metric, measure.name, *dataset.showing.values()]))

    def likeness(target: Target) -> tuple[int, bool]:
        return len(own_words & _words(f"{target.id} {target.title}")), target.measure.kind is measure.kind

    best = max(map(likeness, fitting))
    meant = list(dict.fromkeys(each.id for each in fitting if likeness(each) == best))
    if len(meant) > 1:
        raise WaveAtlasError(f"The data could be {listed(meant)}. Say which with {setting('hub_target', meant[0])}.")
    return [each for each in fitting if each.id == meant[0]]


def _words(text: str) -> set[str]:
    """Those that tell targets apart. Hubs write "inc death" for deaths, and ECDC "ILIconsultationrate" for ILI."""
    parted = re.sub(r"([A-Z]{2,})(?=[a-z]{2})", r"\1 ", text)
    return {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", parted.casefold())} - {"rate", "weekly", "for"}


def _can_convert(own: Measure, asked: Measure) -> bool:
    if own.kind is Kind.LEVEL:  # such as occupied beds, which a hub calls a count
        return asked.kind is Kind.COUNT
    return own.kind is Kind.SHARE if asked.kind is Kind.SHARE else own.is_incidence


def _conversion(outlook: Outlook, asked: Measure) -> Floats:
    """(places,): what multiplies a value into the hub's unit. NaN where that cannot be done."""
    own, population = outlook.measure, outlook.dataset.population
    if own.kind is Kind.LEVEL or (own.kind is asked.kind and own.per == asked.per):
        factors = np.ones(len(population))
    elif own.kind is Kind.SHARE:
        factors = own.to_level(population) / asked.to_level(population)
    else:
        factors = own.to_per_million(population) / asked.to_per_million(population)
    return np.where(outlook.units.in_same_unit, factors, np.nan)


def _round_of(outlook: Outlook, now: int, targets: list[Target]) -> tuple[Target, Round] | None:
    for target in targets:
        if found := round_after(outlook.origins[now], outlook.step, target):
            return target, found
    return None


def _no_round(outlook: Outlook, now: int, targets: list[Target]) -> str:
    rounds = sorted(date for target in targets for date in target.rounds)
    problem = (
        f"The hub has no round for data that ends on {outlook.origins[now]}, a {outlook.origins[now].item():%A}. "
        f"Its rounds run from {rounds[0]} to {rounds[-1]}."
    )
    for date in outlook.dataset.dates[::-1]:
        if any(round_after(date, outlook.step, target) for target in targets):
            return f"{problem} The last that this data can enter takes {setting('as_of', date)}."
    return f"{problem} Use its current tasks.json, and data whose {outlook.step.noun}s end when the hub’s do."


def _rows(outlook: Outlook, now: int, target: Target, its_round: Round) -> pd.DataFrame:
    codes, factors = _locations(outlook.dataset, target), _conversion(outlook, target.measure)
    places = np.flatnonzero(outlook.given[now] & (codes != "") & np.isfinite(factors))
    horizons, ends = its_round.first_horizon + np.arange(HORIZONS), outlook.dates_from(now, STEPS_AHEAD)
    accepted = np.isin(horizons, target.columns[HORIZON].values)
    if END_DATE in target.columns and target.columns[END_DATE].values:
        accepted &= np.isin(ends.astype(str), target.columns[END_DATE].values)
    _require("horizons", target.columns[HORIZON].required, horizons[accepted].tolist())
    if len(places):
        _require("locations", target.columns[LOCATION].required, codes[places].tolist())

    values = _values(outlook, now, np.array(target.quantiles)) * factors[:, None, None]
    values = values[places][:, accepted].clip(*target.bounds)
    place, step, quantile = (each.ravel() for each in np.indices(values.shape))
    known: dict[str, Any] = target.keys | {
        target.round_column: str(its_round.date),
        HORIZON: horizons[accepted][step],
        LOCATION: codes[places][place],
        END_DATE: ends[accepted][step].astype(str),
    }
    columns = {
        name: known[name] if name in known else _other_column(outlook.dataset, name, target) for name in target.columns
    }
    whole = target.is_whole or (outlook.units.is_whole and target.measure.kind is Kind.COUNT)
    return pd.DataFrame(
        columns
        | {
            "output_type": "quantile",
            "output_type_id": np.array(target.quantiles)[quantile],
            "value": values.ravel().round().astype(np.int64) if whole else significant(values.ravel(), _DIGITS),
        }
    )


def _values(outlook: Outlook, now: int, levels: Floats) -> Floats:
    """(places, HORIZONS, levels), in the file's unit."""
    units = outlook.units
    logs = np.log1p(outlook.quantiles[now] * units.to_model[:, None, None])
    return np.asarray(units.in_own_unit(units.from_logs(quantiles_at(logs, levels))[None])[0], dtype=float)


def _require(what: str, required: tuple[Any, ...], given: list[Any]) -> None:
    if lacking := [value for value in required if value not in given]:
        raise WaveAtlasError(f"The hub requires the {what} {listed(lacking)}, for which there is no outlook.")


def _other_column(dataset: Dataset, name: str, target: Target) -> Any:
    """Such as an age group: the stratum that is showing, or else the only value that is possible."""
    allowed = target.columns[name]
    showing = [value for value in allowed.values if value in dataset.showing.values()]
    for candidates in (showing, allowed.values, () if dataset.showing else allowed.required):
        if len(candidates) == 1:
            return candidates[0]
    if not allowed.values:
        return None
    raise WaveAtlasError(
        f"The hub needs {quoted(name)} to be one of {listed(allowed.values)}. "
        f"Give the data a column with those values, and choose one with {setting('where')}."
    )


def _locations(dataset: Dataset, target: Target) -> Any:
    """(places,): the hub's code for each, or blank. No two places get the same one."""
    free = {str(code).casefold(): str(code) for code in target.columns[LOCATION].values}
    spellings = [_spellings(*place) for place in dataset.places[["key", "code", "name"]].itertuples(index=False)]
    codes = [""] * len(spellings)
    for choice in zip(*spellings, strict=True):
        for row, spelling in enumerate(choice):
            codes[row] = codes[row] or free.pop(spelling.casefold(), "")
    return np.array(codes)


def _spellings(key: str, code: str, name: str) -> tuple[str, ...]:
    """What a hub might call a place, the surest first."""
    key = key.removesuffix(".0")
    country = pycountry.countries.get(alpha_3=code) if code else None
    padded = key.zfill(_STATE_DIGITS) if key.isdecimal() else ""
    return key, padded, code, country.alpha_2 if country else "", name


def _notes(outlook: Outlook, now: int, target: Target, its_round: Round, written: set[str]) -> list[str]:
    notes = [
        f"For the hub’s round of {its_round.date}: {quoted(target.id)}, as {quoted(target.units)}. "
        f"Horizon {its_round.first_horizon} is the {outlook.step.noun} to {outlook.dates_from(now, 1)}."
    ]
    left_out = outlook.given[now] & ~np.isin(_locations(outlook.dataset, target), list(written))
    if left_out.any():
        names = listed(outlook.dataset.places["name"][left_out])
        notes.append(f"Left out, for want of a code that the hub knows or of a value in its unit: {names}.")
    if lacking := [code for code in target.columns[LOCATION].values if code not in written]:
        notes.append(f"The hub also takes forecasts for {listed(lacking)}.")
    return notes
