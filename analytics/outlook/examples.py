"""Every origin's snapshot, reduced to what the models learn from.

Arrays are (origins, places, …), in the models' numbers. Row t holds only what was known at origin t. What followed is
in later rows, so a model at origin t may read the outcome at horizon h of origins up to t − h, and nothing else.
"""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from joblib import delayed
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.whereabouts import whereabouts
from ..groups.curves import Curves
from ..parallel import run_all
from ..phrases import Labelled
from ..repairs.change import newest_change
from ..repairs.cleaning import Cleaned, Flag, clean
from ..trend import Observed, observe
from . import waves
from .baseline import no_change
from .checkpoint import COMPACT, Arrays
from .editions import Editions, curves_as_published
from .grouping import grouped, last_window
from .nowcast import Revisions, learn_revisions
from .scoring import ahead
from .short_term.features import describe, roughness
from .snapshot import Recent, Snapshot, companion_of, take_snapshot
from .steps import CURVE_STEPS, periods_in_step, step_of, steps_in_year
from .units import Units, units_of

_FEWEST_KNOWN = 3  # steps: a level, its growth and the change in that
_MANY_CASES = 100  # Beside so many, a place with no recoveries or tests at all does not report them.
_UNCONFIRMED_DAYS = 3  # how long a jump waits for a later report to confirm it
_TREND_STEPS = 20  # enough to tell a place's noise, and which days it usually reports
KnownOn = Callable[[dt.date], Dataset]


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
    countries: list[str]  # the code of each place's country, or blank
    is_total: Booleans  # (places,)
    wave_floor: float = 0  # as in the options

    @staticmethod
    def of(dataset: Dataset, metric: str, wave_floor: float = 0) -> "Subject":
        located = whereabouts(dataset)
        positions, countries = located[["lat", "lon"]].to_numpy(dtype=float), located["country"].tolist()
        units = units_of(dataset, metric)
        return Subject(metric, dataset.period, units, positions, countries, dataset.is_total, wave_floor)

    @property
    def step(self) -> Period:
        return step_of(self.period)


@dataclass(frozen=True, eq=False)
class History:
    subject: Subject
    from_edition: Booleans  # (origins,): whether it saw the data as that was published at the time
    standing: Integers
    not_reporting: Booleans  # whether the groups say so, because it was silent for much of their window
    curve: Floats  # (…, CURVE_STEPS): repaired, the newest last
    reported_curve: Floats  # the same as reported
    last_two: Floats  # the sum of the last two steps as reported, with the reports that are still to come
    outcome: Floats  # the last step likewise, for learning from: NaN if that would be mostly a guess
    incomplete: Integers  # how many of the newest steps the repairs took to be still coming in
    corrected: Integers  # how many were corrected by the revisions between earlier editions
    revision_limits: Floats  # (…, 2): as in `Revisions`
    samples: Floats  # what the last step's share is out of, or NaN
    growth: Floats  # This and `trend` are as in `Observed`.
    trend: Integers
    estimated: Booleans  # whether some of the last step's reports are missing, and have been estimated
    backlog: Booleans  # whether one was taken out of the last two steps
    unconfirmed: Booleans  # whether that was most of the last step, and too new to be sure of
    roughness: Floats
    baseline: Floats  # (…, HORIZONS, QUANTILES), as changes
    features: Floats  # (…, features)
    feature_names: NDArray[np.bytes_]  # (origins, features)
    tier: Integers  # This and the rest are as `grouped` gives them for the window that ends at the origin.
    pull: Floats
    pulled_up: Floats
    transition_index: Floats
    equation_2: Floats
    group_level: Floats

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
    def changes(self) -> Floats:
        """(…, HORIZONS): to each following step."""
        return np.asarray(np.log1p(ahead(self.outcome)) - self.anchor[..., None])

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
        is_low = self.floor < waves.highest_floor(subject.units.measure, subject.step)
        needs_people = is_low & (not subject.wave_floor)
        return np.maximum(self.last_two, waves.lowest_waves(self.floor, subject.units, needs_people))

    @cached_property
    def threshold(self) -> Floats:
        """The same, except that where reports are overdue, their estimate sets it."""
        repaired = self.curve[..., -2:].sum(axis=2)
        overdue = self.estimated & (self.reported_threshold < waves.OVERDUE * repaired)
        return np.where(overdue, repaired, self.reported_threshold)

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
        return self.features[..., self.feature_names[0].tolist().index(name.encode())].astype(float)


def gather(
    subject: Subject,
    dataset: Dataset,
    origins: Days,
    *,
    known_on: KnownOn | None = None,
    earlier: Arrays | None = None,
    with_groups: bool = True,
    tick: Callable[[], None] = lambda: None,
) -> History:
    """A row for each origin, after those of an `earlier` history's arrays."""
    metrics = [name for name in (subject.metric, companion_of(subject.metric)) if name in dataset.series]
    editions = {name: Editions(dataset.series[name], dataset.calendar, origins) for name in metrics}
    from_edition = editions[subject.metric].is_own
    revisions = Revisions.none(len(origins), len(dataset.places))
    if from_edition.any() and not known_on:
        curves = curves_as_published(dataset.series[subject.metric], dataset.calendar, origins, subject.step)
        revisions = learn_revisions(curves * subject.units.to_model[:, None], from_edition)

    def as_published(now: int) -> Dataset:
        calendar = dataset.calendar.part(slice(dataset.calendar.ended_by(origins[now])))
        series = {name: each.series_at(now) for name, each in editions.items()}
        return replace(dataset, calendar=calendar, series=series, strata=(), related=())

    def work_out(now: int) -> tuple[Arrays, Curves | None]:
        tick()  # On the task's own thread, so that a pause in reporting progress is a pause in the work.
        known = known_on(origins[now].item()) if known_on else as_published(now)
        snapshot = take_snapshot(known, subject.metric, subject.units, revisions.factors[now])
        row = _row(subject, known, snapshot, was_corrected=revisions.factors[now] != 1)
        row["from_edition"] = np.array(from_edition[now] or known_on is not None)
        row["revision_limits"] = revisions.limits[now]
        return row, last_window(known, subject.metric, snapshot.repairs) if with_groups else None

    def keep(found: tuple[Arrays, Curves | None]) -> None:
        """In order, since an origin's groups depend on those of the one before."""
        row, curves = found
        before = {name: array[-1] for name, array in parts[-1].items()} if parts else None
        row |= grouped(curves, before, len(dataset.places))
        parts.append({name: array[None] for name, array in row.items()})

    parts = [earlier] if earlier else []
    done = len(earlier["standing"]) if earlier else 0
    run_all(map(delayed(work_out), range(done, len(origins))), keep)
    return History(subject, **{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _row(subject: Subject, dataset: Dataset, snapshot: Snapshot, *, was_corrected: Booleans) -> Arrays:
    own, standing = snapshot.own, _standing(subject.metric, snapshot)
    rows = np.flatnonzero(standing == Standing.OK)
    columns = describe(
        own.of(rows),
        snapshot.companion.of(rows),
        subject.units.per_level[rows],
        np.where(subject.is_total[:, None], np.nan, subject.positions)[rows],  # A total is no one's neighbour.
        steps_in_year(subject.period),
    )
    features = np.full((len(standing), len(columns)), np.nan, dtype=COMPACT)
    features[rows] = np.column_stack(list(columns.values()))
    incomplete = (own.flags == Flag.INCOMPLETE).any(axis=2).sum(axis=1)
    seen = _seen(dataset, subject.metric, None if was_corrected.any() else snapshot.repairs)
    return {
        "standing": standing,
        "curve": own.steps[:, -CURVE_STEPS:].copy(),
        "reported_curve": own.published_steps[:, -CURVE_STEPS:].copy(),
        "last_two": np.where(np.isnan(own.reported_steps), own.steps, own.reported_steps)[:, -2:].sum(axis=1),
        "outcome": np.where(incomplete > 0, np.nan, own.reported_steps[:, -1]),
        "incomplete": incomplete.astype(np.int8),
        "corrected": np.logical_or.accumulate(was_corrected, axis=1).sum(axis=1).astype(np.int8),
        "samples": own.samples[:, -1].copy(),
        "growth": seen.growth,
        "trend": seen.trend.astype(np.int8),
        "estimated": own.flagged(Flag.ESTIMATED),
        "backlog": own.flagged(Flag.BACKLOG, steps=2),
        "unconfirmed": _unconfirmed(own),
        "roughness": roughness(own),
        "baseline": no_change(own.steps, own.reported_steps).astype(COMPACT),
        "features": features,
        "feature_names": np.array(list(columns), dtype="S"),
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


def _seen(dataset: Dataset, metric: str, repairs: Cleaned | None) -> Observed:
    """The growth and trend of the reports as they were published."""
    if len(dataset.calendar) < periods_in_step(dataset.period):
        return observe(np.full((len(dataset.places), 1), np.nan))
    flags = (repairs or clean(dataset, metric, wary=True)).flags
    start = max(len(dataset.calendar) - _TREND_STEPS * periods_in_step(dataset.period), 0)
    return newest_change(dataset.since(dataset.dates[start]), metric, flags[:, start:])


def _unconfirmed(own: Recent) -> Booleans:
    just_now = (own.flags[:, -1, -_UNCONFIRMED_DAYS:] == Flag.BACKLOG).any(axis=1)
    most_of_the_step = own.reported_steps[:, -1] > 2 * own.steps[:, -1]
    return np.asarray(just_now & most_of_the_step)
