"""Every origin's snapshot, reduced to what the models learn from.

Arrays are (origins, places, …), in the models' numbers. Row t holds only what was known at origin t. What followed is
in later rows, so a model at origin t may read the outcome at horizon h of origins up to t − h, and nothing else.
"""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from joblib import delayed
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..parallel import run_all
from ..phrases import Labelled
from ..repairs.cleaning import Flag
from . import waves
from .baseline import no_change
from .features import describe, roughness
from .grouping import last_groups
from .scoring import ahead
from .snapshot import Recent, Snapshot, take_snapshot
from .steps import step_of, steps_in_year
from .units import Units, units_of

CURVE_STEPS = 8  # how much of a curve is kept, and matched with the past
_FEWEST_KNOWN = 3  # steps: a level, its growth and the change in that
_MANY_CASES = 100  # Beside so many, a place with no recoveries or tests at all does not report them.
_UNCONFIRMED_DAYS = 3  # how long a jump waits for a later report to confirm it
KnownOn = Callable[[dt.date], Dataset]
Arrays = dict[str, NDArray[Any]]


class Standing(Labelled):
    """Whether a place has a forecast and, if not, why."""

    OK = 0
    NOT_REPORTING = 1
    SERIES_ENDED = 2
    TOO_LITTLE_HISTORY = 3


@dataclass(frozen=True, eq=False)
class Subject:
    """What is forecast: all that is the same at every origin."""

    metric: str
    period: Period
    units: Units
    positions: Floats  # (places, 2): latitude and longitude, or NaN
    is_total: Booleans  # (places,)
    wave_floor: float = 0  # as in the options

    @staticmethod
    def of(dataset: Dataset, metric: str, wave_floor: float = 0) -> "Subject":
        positions = dataset.places[["lat", "lon"]].to_numpy(dtype=float)
        return Subject(metric, dataset.period, units_of(dataset, metric), positions, dataset.is_total, wave_floor)

    @property
    def step(self) -> Period:
        return step_of(self.period)


@dataclass(frozen=True, eq=False)
class History:
    subject: Subject
    standing: Integers
    curve: Floats  # (…, CURVE_STEPS): repaired, the newest last
    reported_curve: Floats  # the same as reported
    samples: Floats  # (…, CURVE_STEPS): what a share is out of, or NaN
    estimated: Booleans  # whether some of the last step's reports are missing, and have been estimated
    backlog: Booleans  # whether one was taken out of the last two steps
    unconfirmed: Booleans  # whether that was most of the last step, and too new to be sure of
    roughness: Floats
    baseline: Floats  # (…, HORIZONS, QUANTILES)
    features: Floats  # (…, features)
    feature_names: NDArray[np.str_]  # (origins, features)
    tier: Integers  # This and the rest are the `GROUPING` of the window that ends at the origin.
    pull: Floats
    pulled_up: Floats
    transition_index: Floats
    equation_2: Floats

    @cached_property
    def usable(self) -> Booleans:
        usable: Booleans = self.standing == Standing.OK
        return usable

    @property
    def newest(self) -> Floats:
        return self.curve[..., -1]

    @cached_property
    def anchor(self) -> Floats:
        """The models forecast the change in log(1 + n) from this."""
        return np.log1p(self.newest)

    @cached_property
    def following(self) -> Floats:
        return ahead(self.reported_curve[..., -1])

    @cached_property
    def changes(self) -> Floats:
        """(…, HORIZONS + 1): to each following step, and last, to the step that decides a wave."""
        steps = np.dstack([self.following, waves.second_highest(self.following)])
        changes: Floats = np.log1p(steps) - self.anchor[..., None]
        return changes

    @cached_property
    def floor(self) -> Floats:
        """(origins,): the level that a wave must reach."""
        subject = self.subject
        if subject.wave_floor:
            return np.full(len(self.curve), subject.wave_floor)
        return waves.floors_from(self.newest, subject.units, subject.step, subject.is_total)

    @cached_property
    def reported_threshold(self) -> Floats:
        """What a wave must reach, by the last two steps as reported."""
        subject = self.subject
        last_two = np.where(np.isnan(self.reported_curve), self.curve, self.reported_curve)[..., -2:].sum(axis=2)
        is_low = self.floor < waves.highest_floor(subject.units.measure, subject.step)
        needs_people = is_low & (not subject.wave_floor)
        return np.maximum(last_two, waves.lowest_waves(self.floor, subject.units, needs_people))

    @cached_property
    def threshold(self) -> Floats:
        """The same, except that where reports are overdue, their estimate sets it."""
        repaired = self.curve[..., -2:].sum(axis=2)
        overdue = self.estimated & (self.reported_threshold < waves.OVERDUE * repaired)
        return np.where(overdue, repaired, self.reported_threshold)

    @cached_property
    def wave(self) -> Floats:
        return waves.started(self.following, self.threshold)

    @cached_property
    def change_for_wave(self) -> Floats:
        """The change that reaches the threshold. A count does so as soon as it is rounded up to it."""
        needed = np.maximum(np.ceil(self.threshold), 1) - 0.5 if self.subject.units.is_whole else self.threshold
        return np.asarray(np.log1p(needed) - self.anchor)

    @cached_property
    def inputs(self) -> Floats:
        """The features, and how far it is to a wave."""
        return np.dstack([self.features, (np.log1p(self.threshold) - self.anchor).astype(np.float32)])

    def feature(self, name: str) -> Floats:
        return self.features[..., self.feature_names[0].tolist().index(name)]


def gather(subject: Subject, known_on: KnownOn, origins: Days, tick: Callable[[], None]) -> History:
    rows: list[Arrays] = []

    def row_at(origin: dt.date) -> Arrays:
        tick()  # On the task's own thread, so that a pause in reporting progress is a pause in the work.
        return _row(subject, known_on(origin))

    run_all(map(delayed(row_at), origins.tolist()), rows.append)
    return History(subject, **{name: np.stack([row.pop(name) for row in rows]) for name in list(rows[0])})


def _row(subject: Subject, dataset: Dataset) -> Arrays:
    snapshot = take_snapshot(dataset, subject.metric, subject.units)
    own, standing = snapshot.own, _standing(subject.metric, snapshot)
    rows = np.flatnonzero(standing == Standing.OK)
    columns = describe(
        own.of(rows),
        snapshot.companion.of(rows),
        subject.units.per_level[rows],
        subject.positions[rows],
        steps_in_year(subject.period),
    )
    features = np.full((len(standing), len(columns)), np.nan, dtype=np.float32)
    features[rows] = np.column_stack(list(columns.values()))
    return last_groups(dataset, subject.metric, snapshot.repairs.values) | {
        "standing": standing,
        "curve": own.steps[:, -CURVE_STEPS:].copy(),
        "reported_curve": own.reported_steps[:, -CURVE_STEPS:].copy(),
        "samples": own.samples[:, -CURVE_STEPS:].astype(np.float32),
        "estimated": own.flagged(Flag.ESTIMATED),
        "backlog": own.flagged(Flag.BACKLOG, steps=2),
        "unconfirmed": _unconfirmed(own),
        "roughness": roughness(own),
        "baseline": no_change(own.steps, own.reported_steps, subject.units),
        "features": features,
        "feature_names": np.array(list(columns)),
    }


def _standing(metric: str, snapshot: Snapshot) -> Integers:
    own = snapshot.own
    last_flag = own.flags[:, -1, -1]
    too_short = np.isnan(own.steps[:, -1]) | (np.isfinite(own.steps).sum(axis=1) < _FEWEST_KNOWN)
    may_be_none = metric in ("cases", "deaths")
    never_reported = (not may_be_none) & (own.total == 0) & (snapshot.companion.total > _MANY_CASES)
    standing = np.select(
        [last_flag == Flag.ENDED, (last_flag == Flag.NOT_REPORTING) | never_reported, too_short],
        [Standing.SERIES_ENDED, Standing.NOT_REPORTING, Standing.TOO_LITTLE_HISTORY],
    )
    return standing.astype(np.int8)


def _unconfirmed(own: Recent) -> Booleans:
    just_now = (own.flags[:, -1, -_UNCONFIRMED_DAYS:] == Flag.BACKLOG).any(axis=1)
    most_of_the_step = own.reported_steps[:, -1] > 2 * own.steps[:, -1]
    return np.asarray(just_now & most_of_the_step)
