"""Every origin's snapshot, reduced to what the models learn from.

Arrays are (origins, places, …). Row t holds only what was known at origin t. What followed is in later rows,
so a model at origin t may read the outcome at horizon h of origins up to t − h, and nothing else.
"""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from joblib import delayed
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.dataset import Dataset
from ..dataset.measure import MILLION
from ..dataset.series import Series
from ..groups.analysis import analyze_curves
from ..groups.curves import build_curves
from ..groups.options import Settings
from ..parallel import run_all
from ..phrases import Labelled
from ..repairs.cleaning import Flag
from . import waves
from .baseline import no_change
from .features import describe, roughness
from .scoring import ahead
from .snapshot import Snapshot, people_of, take_snapshot

CURVE_WEEKS = 8  # how much of a curve is matched with the past
_OWN_WEEKS = 3  # how many known weeks a place needs
GROUPING = ("tier", "pull", "pulled_up", "transition_index", "equation_2")
KnownOn = Callable[[dt.date], Dataset]


class Standing(Labelled):
    """Whether a place has a forecast and, if not, why."""

    OK = 0
    NOT_REPORTING = 1
    SERIES_ENDED = 2
    TOO_LITTLE_HISTORY = 3


@dataclass(frozen=True, eq=False)
class History:
    standing: Integers
    curve: Floats  # (…, CURVE_WEEKS): cleaned weekly counts, the newest last
    reported: Floats  # the last week's count as reported
    estimated: Booleans  # whether the last week's cleaned count is partly an estimate
    backlog: Booleans  # whether one was taken out of the last two weeks
    unconfirmed: Booleans  # whether that was most of the last week's count, and too new to be sure of
    roughness: Floats
    baseline: Floats  # (…, HORIZONS, QUANTILES)
    features: Floats  # (…, features)
    names: list[str]  # of the features
    grouping: dict[str, NDArray[Any]]  # the standard analysis of the window that ends at the origin
    floor: Floats  # (origins,): per million a week
    threshold: Floats  # the weekly count that a wave must reach
    reported_threshold: Floats  # the same, even where overdue reports lower it

    @cached_property
    def usable(self) -> Booleans:
        usable: Booleans = self.standing == Standing.OK
        return usable

    @cached_property
    def anchor(self) -> Floats:
        """The models forecast the change in log(1 + count) from this."""
        return np.log1p(self.curve[..., -1])

    @cached_property
    def following(self) -> Floats:
        return ahead(self.reported)

    @cached_property
    def changes(self) -> Floats:
        """(…, HORIZONS + 1): to each following week, and last, to the week that decides a wave."""
        weeks = np.dstack([self.following, waves.second_highest(self.following)])
        changes: Floats = np.log1p(weeks) - self.anchor[..., None]
        return changes

    @cached_property
    def wave(self) -> Floats:
        return waves.started(self.following, self.threshold)

    @cached_property
    def change_for_wave(self) -> Floats:
        """The change beyond which whole counts reach the threshold."""
        return np.log1p(np.maximum(np.ceil(self.threshold), 1) - 0.5) - self.anchor

    def feature(self, name: str) -> Floats:
        return self.features[..., self.names.index(name)]


def gather(known_on: KnownOn, origins: Days, metric: str, floor: float, tick: Callable[[], None]) -> History:
    rows: list[dict[str, Any]] = []

    def row_at(origin: dt.date) -> dict[str, Any]:
        tick()  # On the task's own thread, so that a pause in reporting progress is a pause in the work.
        return _at_origin(known_on, origin, metric)

    run_all(map(delayed(row_at), origins.tolist()), rows.append)
    names = [row.pop("names") for row in rows][-1]
    arrays = {name: np.stack([row.pop(name) for row in rows]) for name in list(rows[0])}
    millions, fortnight = people_of(known_on(origins[-1].item())) / MILLION, arrays.pop("fortnight")
    floors, as_reported = waves.thresholds(fortnight, arrays["curve"][..., -1], millions, floor)
    repaired = arrays["curve"][..., -2:].sum(axis=2)
    threshold = np.where(arrays["estimated"] & (as_reported < waves.OVERDUE * repaired), repaired, as_reported)
    reach = np.log1p(threshold) - np.log1p(arrays["curve"][..., -1])
    arrays["features"] = np.dstack([arrays["features"], reach.astype(np.float32)])
    grouping = {name: arrays.pop(name) for name in GROUPING}
    arrays |= {"floor": floors, "threshold": threshold, "reported_threshold": as_reported}
    return History(**arrays, names=[*names, "threshold"], grouping=grouping)


def _at_origin(known_on: KnownOn, origin: dt.date, metric: str) -> dict[str, Any]:
    dataset = known_on(origin)
    snapshot = take_snapshot(dataset, metric)
    own, last = snapshot.own, snapshot.own.flags[:, -1, -1]
    short = np.isnan(own.weeks[:, -1]) | (np.isfinite(own.weeks).sum(axis=1) < _OWN_WEEKS)
    # No deaths at all may be true, but no recoveries or tests beside many cases means that they are not reported.
    never = (metric not in ("cases", "deaths")) & (own.total == 0) & (snapshot.other.total > 100)
    standing = np.select(
        [last == Flag.ENDED, (last == Flag.NOT_REPORTING) | never, short],
        [Standing.SERIES_ENDED, Standing.NOT_REPORTING, Standing.TOO_LITTLE_HISTORY],
    )
    rows = np.flatnonzero(standing == Standing.OK)
    positions = dataset.places[["lat", "lon"]].to_numpy(dtype=float)
    columns = describe(own.of(rows), snapshot.other.of(rows), people_of(dataset)[rows], positions[rows])
    features = np.full((len(standing), len(columns)), np.nan, dtype=np.float32)
    features[rows] = np.column_stack(list(columns.values()))
    reported = own.reported_weeks
    return _grouping(dataset, metric, snapshot) | {
        "standing": standing.astype(np.int8),
        "curve": own.weeks[:, -CURVE_WEEKS:].copy(),
        "reported": reported[:, -1].copy(),
        "fortnight": np.where(np.isnan(reported), own.weeks, reported)[:, -2:].sum(axis=1),
        "estimated": (own.flags[:, -1] == Flag.ESTIMATED).any(axis=1),
        "backlog": (own.flags[:, -2:] == Flag.BACKLOG).any(axis=(1, 2)),
        "unconfirmed": (own.flags[:, -1, -3:] == Flag.BACKLOG).any(axis=1) & (reported[:, -1] > 2 * own.weeks[:, -1]),
        "roughness": roughness(own),
        "baseline": no_change(own.weeks, reported),
        "features": features,
        "names": list(columns),
    }


def _grouping(dataset: Dataset, metric: str, snapshot: Snapshot) -> dict[str, NDArray[Any]]:
    """The last window of the standard analysis, on counts that were cleaned with no later data."""
    usual, places = Settings(), len(dataset.places)
    if len(dataset.dates) * dataset.period.days < usual.window:
        return {name: np.full(places, np.nan if name != "tier" else 0) for name in GROUPING}
    kept = slice(-((usual.window + usual.smoothing) // dataset.period.days), None)
    values = snapshot.repairs.values[:, kept]
    counts = Series.plain(dataset.measure(metric), values)
    recent = replace(dataset, calendar=dataset.calendar.part(kept), series={metric: counts})
    analysis = analyze_curves(build_curves(recent, replace(usual, clean=False, step=usual.window)))
    found = {name: getattr(analysis, name)[-1] for name in GROUPING}
    return found | {"tier": found["tier"] * (analysis.group_count[-1] > 1)}
