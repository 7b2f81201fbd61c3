"""A metric by week or by month, as it was reported. Days are added up to weeks that end on the last day."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Measure
from ..errors import WaveAtlasError
from ..phrases import Labelled
from .flags import Flag

FEWEST_TESTS = 10  # A share of fewer is too unsure to be given a level, or to count as a season's peak.
_WEEK = Period.WEEK.days
_USUAL_WEEKS = 3  # A week of daily data is short if it has fewer reports than these weeks before it had.


class Mark(Labelled):
    """Why a week's or a month's value cannot be taken as it stands."""

    NONE = 0
    NOT_REPORTED = 1
    SUPPRESSED = 2
    INCOMPLETE = 3
    CORRECTION = 4
    UNUSUAL = 5
    FEW_TESTS = 6


@dataclass(frozen=True, eq=False)
class Reports:
    """Arrays are (places, periods)."""

    measure: Measure
    period: Period
    dates: Days
    values: Floats
    denominators: Floats | None
    short: Booleans  # a week that lacks some of its usual days
    thin: Booleans  # one that has fewer days above zero than usual
    people: Floats  # (places,): how many cases one unit of a value stands for, or NaN

    @property
    def events(self) -> Floats:
        """How many cases or positive tests one unit of each value stands for, or NaN."""
        if self.denominators is not None and self.measure.per:
            return self.denominators / self.measure.per
        return np.broadcast_to(self.people[:, None], self.values.shape)

    @property
    def few_tests(self) -> Booleans:
        if self.denominators is None:
            return np.zeros(self.values.shape, dtype=bool)
        return self.denominators < FEWEST_TESTS


def reports_of(dataset: Dataset, metric: str) -> Reports:
    series = dataset.series[metric]
    measure = series.measure
    values = np.where(np.arange(len(dataset.dates)) < series.ended[:, None], series.values, np.nan)
    people = measure.to_people(dataset.population)
    people[list(series.other_measures)] = np.nan
    if dataset.period is not Period.DAY:
        never = np.zeros(values.shape, dtype=bool)
        return Reports(measure, dataset.period, dataset.dates, values, series.denominators, never, never, people)
    if len(dataset.dates) < _WEEK:
        raise WaveAtlasError(f"This needs a whole week of data, and there are only {len(dataset.dates)} days.")

    days = by_week(values)
    reported_days = np.isfinite(days).sum(axis=-1)
    tests = None if series.denominators is None else by_week(series.denominators)
    weekly = measure.over_time(np.nan_to_num(days) if measure.is_incidence else days, tests)
    return Reports(
        measure,
        Period.WEEK,
        by_week(dataset.dates)[:, -1],
        np.where(reported_days > 0, weekly, np.nan),
        None if tests is None else np.nansum(tests, axis=-1),
        measure.is_incidence & _fewer_than_usual(reported_days),
        _fewer_than_usual((days > 0).sum(axis=-1)),
        people,
    )


def _fewer_than_usual(days: Integers) -> Booleans:
    earlier = np.maximum(np.arange(days.shape[1])[:, None] - 1 - np.arange(_USUAL_WEEKS), 0)
    fewer: Booleans = days < np.median(days[:, earlier], axis=-1)
    return fewer


def by_week(daily: NDArray[Any]) -> NDArray[Any]:
    """From (..., days) to (..., weeks, 7), without the odd days at the start."""
    days = daily.shape[-1]
    return daily[..., days % _WEEK :].reshape(*daily.shape[:-1], days // _WEEK, _WEEK)


def marks_of(reports: Reports, flags: Integers) -> Integers:
    """(places, periods) of `Mark`, from the `flags` of `clean(wary=True)` on the same data."""
    is_daily = flags.shape[1] > len(reports.dates)
    flags = by_week(flags) if is_daily else flags[..., None]

    def has(*kinds: Flag) -> Booleans:
        return np.asarray(np.isin(flags, kinds).any(axis=-1))

    # Within a week, a batch only moves counts between its days.
    nothing_came = (reports.values == 0) & has(Flag.NOT_REPORTING, Flag.ESTIMATED, Flag.BATCHED)
    follows_nothing = np.pad(nothing_came, ((0, 0), (1, 0)))[:, :-1]
    catches_up = follows_nothing & has(Flag.BATCHED, Flag.NOT_REPORTING)
    reasons = {
        Mark.SUPPRESSED: has(Flag.SUPPRESSED),
        Mark.NOT_REPORTED: np.isnan(reports.values) | nothing_came,
        Mark.INCOMPLETE: has(Flag.INCOMPLETE) | reports.short | (reports.thin & has(Flag.ESTIMATED)),
        Mark.CORRECTION: has(Flag.NEGATIVE),
        Mark.UNUSUAL: has(Flag.BACKLOG, Flag.UNUSUAL, Flag.IMPOSSIBLE) | catches_up,
        Mark.FEW_TESTS: reports.few_tests,
    }
    return np.select(list(reasons.values()), list(reasons), default=Mark.NONE).astype(np.int8)
