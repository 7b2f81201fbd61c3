"""From a dataset to the curves that are compared, cut into windows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers, carry_forward, ratio
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import PERCENT, Measure
from ..dataset.series import Series
from ..errors import WaveAtlasError, setting
from ..phrases import counted
from ..repairs.cleaning import Flag, clean
from .options import Settings
from .status import Status, first_records, selected_places

__all__ = [
    "FEWEST_IN_SAMPLE",
    "FLOOR_SHARE",
    "WEAK_SAMPLE",
    "Curves",
    "Status",
    "Window",
    "build_curves",
    "trailing_mean",
]

# Of the window's mean level. The floor under a logarithm keeps the noise of a few cases from looking like a large
# difference, and taking it from the window makes the groups the same for a rare disease as for a common one.
FLOOR_SHARE = 0.16
FEWEST_IN_SAMPLE = 20  # tests or visits in a window. With fewer, one more positive moves a share by over 5 points.
WEAK_SAMPLE = FEWEST_IN_SAMPLE // 2  # A period's share out of fewer is compared more as its window's than as itself.
_KNOWN_PER_UNKNOWN = 2  # A place needs this many known periods in a window for each unknown one.
_SHORTEST_WINDOW = 2  # periods: one point is no curve
_USUAL_MONTHS = 3  # for a window that was asked for in fewer days than make two months
# Why a window has too few values, by the flags in it. Later ones take precedence.
_WHY_UNKNOWN = {
    Flag.INCOMPLETE: Status.INCOMPLETE,
    Flag.NOT_REPORTING: Status.NOT_REPORTING,
    Flag.ENDED: Status.SERIES_ENDED,
}


@dataclass(frozen=True, eq=False)
class Window:
    status: Integers  # (places,)
    members: Integers  # the rows of the places that are compared
    mean_value: Floats  # (members,): in the file's unit
    mean_level: Floats  # (members,): the same in the unit that people read
    levels: Floats  # (members, length): smoothed, and steadied where a share's sample is small
    compared: Floats  # (members, length): what DTW sees
    compared_mean: Floats  # (members,): `mean_level` on the scale of `compared`


@dataclass(frozen=True, eq=False)
class Curves:
    """Every place's curve, and where each window lies on it."""

    dataset: Dataset
    settings: Settings
    metric: str
    values: Floats  # (places, periods): repaired, or as reported if the settings say so
    flags: Integers  # (places, periods) of `Flag`
    to_level: Floats  # (places,): multiplies a value into a level or, when comparing shapes, a percentage of its peak
    smooth: Floats  # (places, periods): the trailing mean of the level
    smoothing: int  # periods in that mean
    length: int  # periods in a window
    starts: Integers  # (windows,): first period of each window, for the calendar or the reference
    shifts: Integers  # (places,): how many periods later than that each place's own windows lie
    standing: Integers  # (places,) of `Status`: OK, or why the place is in no window

    @property
    def series(self) -> Series:
        """As it was reported."""
        return self.dataset.series[self.metric]

    @property
    def measure(self) -> Measure:
        return self.series.measure

    @cached_property
    def to_rate(self) -> Floats:
        """(places,): multiplies a value into a rate per million a day. NaN for a share, a level or another unit."""
        factors = self.measure.to_daily_rate(self.dataset.population, self.dataset.period)
        factors[list(self.series.other_measures)] = np.nan
        return factors

    def unit(self, place: int | None = None) -> str:
        """Of the levels, or of those of one place, which may report in another."""
        if self.settings.scale == "shape":
            return "% of its own peak"
        measure = self.measure if place is None else self.series.measure_of(place)
        return measure.level_unit(self.dataset.period)

    def was_repaired(self, place: int) -> bool:
        return not np.array_equal(self.values[place], self.series.values[place], equal_nan=True)

    def is_weak(self, place: int) -> Booleans:
        """(periods,): where a share is out of so few that it says little."""
        if self.series.denominators is None:
            return np.zeros(self.values.shape[1], dtype=bool)
        weak: Booleans = np.isfinite(self.values[place]) & (
            self.series.denominators[place] * self.smoothing < WEAK_SAMPLE
        )
        return weak

    def dates(self, periods: Integers) -> Days:
        """The last day of each period, also outside the data."""
        return self.dataset.calendar.last_days(periods)

    def span(self, first_periods: Integers) -> tuple[Days, Days]:
        """The first and last day of the windows that begin at these periods."""
        return self.dataset.calendar.first_days(first_periods), self.dates(first_periods + self.length - 1)

    def periods(self, window: int, place: int) -> slice:
        """Those of a place's own window."""
        start = int(self.starts[window] + self.shifts[place])
        return slice(max(start, 0), start + self.length)

    def window(self, index: int) -> Window:
        # A window lined up on a first record starts a period before it, which may be before the data.
        values, levels = (self._in_window(each, index, before_the_data=0) for each in (self.values, self.smooth))
        known = ~np.isnan(values)
        runs_out = self.starts[index] + self.shifts + self.length > self.values.shape[1]
        status = self._status(known, self._in_window(self.flags, index), runs_out=runs_out)
        samples = None if self.series.denominators is None else self._in_window(self.series.denominators, index)
        if samples is not None:
            too_few = np.isfinite(samples).any(axis=1) & (np.nansum(samples * known, axis=1) < FEWEST_IN_SAMPLE)
            status[too_few & (status == Status.OK)] = Status.SMALL_SAMPLE

        members = np.flatnonzero(status == Status.OK)
        weights = known[members] if samples is None else known[members] * _weights(samples[members])
        mean_value = ratio(np.nansum(values[members] * weights, axis=1), weights.sum(axis=1))
        mean_level = mean_value * self.to_level[members]
        levels = carry_forward(carry_forward(levels[members])[:, ::-1])[:, ::-1]
        if samples is not None:
            levels = _steadied(levels, samples[members] * self.smoothing, mean_level)
        return Window(status, members, mean_value, mean_level, levels, *self._scaled(levels, mean_level))

    def _in_window(self, array: NDArray[Any], index: int, *, before_the_data: float | None = None) -> NDArray[Any]:
        """(places, length) from (places, periods). Outside the data, the nearest period stands in unless told."""
        start = self.starts[index]
        if self.settings.align == "calendar":
            return np.ascontiguousarray(array[:, start : start + self.length])
        periods = (start + self.shifts)[:, None] + np.arange(self.length)
        found = np.take_along_axis(array, periods.clip(0, array.shape[1] - 1), axis=1)
        return found if before_the_data is None else np.where(periods < 0, before_the_data, found)

    def window_means(self, values: Floats, counts: Booleans) -> Floats:
        """(windows, places): the mean of `values` over the periods that `counts` marks, pooled if it is a share."""
        samples = self.series.denominators
        weights = np.where(counts, 1.0 if samples is None else _weights(samples), 0.0)
        return ratio(
            self._window_sums(np.where(np.isnan(values), 0, values * weights), 0), self._window_sums(weights, 1)
        )

    def _window_sums(self, values: Floats, before_the_data: float) -> Floats:
        starts, total = self.starts[:, None] + self.shifts, values.shape[1]
        running = np.pad(values.cumsum(axis=1), ((0, 0), (1, 0))).T
        first, last = (np.take_along_axis(running, at.clip(0, total), axis=0) for at in (starts, starts + self.length))
        sums: Floats = last - first + before_the_data * (-starts).clip(0)
        return sums

    def _status(self, known: Booleans, flags: Integers, *, runs_out: Booleans) -> Integers:
        status = self.standing.copy()
        known_periods = known.sum(axis=1)
        too_few = known_periods < _KNOWN_PER_UNKNOWN * (self.length - known_periods)
        reported_periods = known_periods - (flags == Flag.ESTIMATED.value).sum(axis=1)
        mostly_filled_in = reported_periods < self.length - reported_periods
        sparse = np.flatnonzero((status == Status.OK) & (too_few | mostly_filled_in | runs_out))
        status[sparse] = Status.NO_DATA
        their_flags = flags[sparse]
        for flag, reason in _WHY_UNKNOWN.items():
            status[sparse[(their_flags == flag.value).any(axis=1)]] = reason
        return status

    def _scaled(self, levels: Floats, means: Floats) -> tuple[Floats, Floats]:
        if self.settings.scale != "log" or not (levels > 0).any():
            return levels, means
        levels = np.maximum(levels, 0)
        floor = FLOOR_SHARE * float(levels.mean())
        return np.log1p(levels / floor), np.log1p(np.maximum(means, 0) / floor)


def build_curves(dataset: Dataset, settings: Settings) -> Curves:
    metric = dataset.metric(settings.metric)
    series, period, total = dataset.series[metric], dataset.period, len(dataset.dates)
    values, flags = _values_and_flags(dataset, metric, repaired=settings.clean)
    smoothing = period.nearest_to(settings.smoothing)
    smooth = _smoothed(values, series.denominators, smoothing)
    to_level = _to_peak(smooth) if settings.scale == "shape" else _to_level(series, dataset.population)

    standing = np.where(np.isnan(to_level), Status.NO_POPULATION, Status.OK).astype(np.int8)
    selected = selected_places(dataset, settings)
    length, step = _window_length(settings.window, period, total), period.nearest_to(settings.step)
    if settings.align == "calendar":
        starts = np.arange(total - length, -1, -step)[::-1]
        shifts = np.zeros(len(values), dtype=np.int64)
    else:
        first, reference = first_records(dataset, settings, metric)
        starts = np.arange(first[reference] - 1, total - length + 1, step)
        shifts = np.where(first < total, first - first[reference], 0)
        if settings.earlier_only:
            standing[shifts > 0] = Status.STARTED_LATER
        standing[first == total] = Status.NO_FIRST_RECORD
    if settings.scale != "shape":
        standing[list(series.other_measures)] = Status.OTHER_UNIT
    standing[dataset.is_total] = Status.TOTAL
    standing[~selected] = Status.NOT_SELECTED
    if not len(starts):
        since = "" if settings.align == "calendar" else " after the reference’s first record"
        raise WaveAtlasError(
            f"The data ({dataset.dates[0]} to {dataset.dates[-1]}) is too short for a window of "
            f"{counted(length, period.noun)}{since}. Choose a shorter {setting('window')}, or use more data."
        )
    levels = smooth * to_level[:, None]
    return Curves(
        dataset, settings, metric, values, flags, to_level, levels, smoothing, length, starts, shifts, standing
    )


def trailing_mean(values: Floats, length: int) -> Floats:
    """The mean of the known values among the last `length`; NaN where the value itself is unknown."""
    known = ~np.isnan(values)
    plain = np.where(known, values, 0)
    total, count = plain.copy(), known.astype(np.int8)
    # Shifted sums, unlike a running sum, give equal results for equal stretches and exact zeros.
    for lag in range(1, min(length, values.shape[1])):
        total[:, lag:] += plain[:, :-lag]
        count[:, lag:] += known[:, :-lag]
    return ratio(total, count * known)


def _values_and_flags(dataset: Dataset, metric: str, *, repaired: bool) -> tuple[Floats, Integers]:
    if repaired:
        cleaned = clean(dataset, metric)
        return cleaned.values, cleaned.flags
    series = dataset.series[metric]
    has_ended = np.arange(len(dataset.dates)) >= series.ended[:, None]
    return series.values, np.where(has_ended, Flag.ENDED, Flag.NONE).astype(np.int8)


def _smoothed(values: Floats, samples: Floats | None, length: int) -> Floats:
    if samples is None or length == 1:
        return trailing_mean(values, length)
    weights = np.where(np.isnan(values), np.nan, _weights(samples))
    return ratio(trailing_mean(values * weights, length), trailing_mean(weights, length))


def _weights(samples: Floats) -> Floats:
    """A share whose sample is not given counts as little as any can."""
    return np.fmax(samples, 1)


def _steadied(levels: Floats, samples: Floats, means: Floats) -> Floats:
    """Shares drawn toward their window's mean by as much as their samples are small: 1 of 2 is weak evidence."""
    borrowed = np.nan_to_num(1 - samples / FEWEST_IN_SAMPLE).clip(0)
    steadied: Floats = levels + borrowed * (means[:, None] - levels)
    return steadied


def _to_level(series: Series, population: Floats) -> Floats:
    factors = series.measure.to_level(population)
    for row, measure in series.other_measures.items():
        factors[row] = measure.to_level(population[[row]])[0]
    return factors


def _to_peak(smooth: Floats) -> Floats:
    peak = np.nan_to_num(smooth).max(axis=1)
    return PERCENT / np.where(peak > 0, peak, 1)


def _window_length(days: int, period: Period, total: int) -> int:
    length = period.nearest_to(days)
    if period is Period.MONTH and length < _SHORTEST_WINDOW:
        length = min(_USUAL_MONTHS, total)
    return max(length, _SHORTEST_WINDOW)
