"""The data as it had been published at each origin.

An origin's own edition is the first whose newest period is that origin's. It comes out some days later. An origin
that has none, such as one before the first edition, is given the next, cut off at that origin, to learn from.
"""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Booleans, Days, Floats, Integers, ratio
from ..dataset.calendar import Calendar, Period
from ..dataset.dataset import Dataset
from ..dataset.series import Series
from .steps import CURVE_STEPS, periods_in_step


class Editions:
    """Which edition of a series each origin sees. The last date always sees the newest."""

    def __init__(self, series: Series, calendar: Calendar, origins: Days) -> None:
        self._series = series
        self._stops = np.searchsorted(calendar.dates, origins, side="right")
        self.is_own: Booleans = np.zeros(len(origins), dtype=bool)
        if series.editions is not None:
            reach = _reach(series.editions)
            self._index = np.searchsorted(reach, self._stops).clip(max=len(reach) - 1)
            self._index[self._stops == len(calendar)] = len(reach) - 1
            self.is_own = reach[self._index] < self._stops + periods_in_step(calendar.period)

    def series_at(self, origin: int) -> Series:
        """Up to that origin, and with no editions."""
        series = self._series
        if series.editions is not None:
            values = _whole_edition(series.editions, int(self._index[origin]))
            series = replace(series, values=values, editions=None, edition_dates=None)
        return _up_to(series, int(self._stops[origin]))


def _up_to(series: Series, stop: int) -> Series:
    """The periods that are said to be incomplete are the newest of the whole series, not of every part of it."""
    cut = series.up_to(stop)
    if not series.incomplete:
        return cut
    still_incomplete = series.incomplete - (series.values.shape[1] - stop)
    return replace(cut, incomplete=max(still_incomplete, 0))


def _reach(editions: Floats) -> Integers:
    """How many periods had been published by each edition."""
    published = np.asarray(np.isfinite(editions).any(axis=1))
    stops = np.where(published.any(axis=1), published.shape[1] - published[:, ::-1].argmax(axis=1), 0)
    return np.maximum.accumulate(stops)


def _whole_edition(editions: Floats, index: int) -> Floats:
    """An edition that holds only its newest periods leaves the others as they were last published."""
    values: Floats = editions[index].copy()
    published = np.asarray(np.isfinite(values).any(axis=0))
    lacking = np.flatnonzero(~published[: published.argmax()])
    for earlier in editions[:index][::-1]:
        if not len(lacking):
            break
        values[:, lacking] = earlier[:, lacking]
        lacking = lacking[np.isnan(values[:, lacking]).all(axis=0)]
    return values


def published_at(dataset: Dataset, origin: np.datetime64) -> Dataset:
    """All that a replay up to `origin` can see: the periods that had ended, in the editions up to the origin's."""
    stop = dataset.calendar.ended_by(origin)

    def cut(series: Series) -> Series:
        if series.editions is None or series.edition_dates is None or stop == len(dataset.calendar):
            return _up_to(series, stop)
        index = min(int(np.searchsorted(_reach(series.editions), stop)), len(series.editions) - 1)
        return _up_to(series.as_published(series.edition_dates[index]), stop)

    return replace(
        dataset,
        calendar=dataset.calendar.part(slice(stop)),
        series={name: cut(series) for name, series in dataset.series.items()},
        strata=tuple(
            replace(each, series={name: cut(series) for name, series in each.series.items()}) for each in dataset.strata
        ),
        related=tuple(other for other in dataset.related if other.calendar.ended_by(origin)),
    )


def curves_as_published(series: Series, calendar: Calendar, origins: Days, step: Period) -> Floats:
    """(origins, places, CURVE_STEPS): the steps up to each origin, unrepaired, as its edition gave them."""
    ends = step.after(origins[0], np.arange(-CURVE_STEPS, len(origins)))
    edges = np.searchsorted(calendar.dates, ends, side="right")
    periods = step.mean_days / calendar.period.mean_days if series.measure.is_incidence else 1

    def in_steps(values: Floats, edges: Integers) -> Floats:
        """From the mean of a step's known periods, so that a missing day is no fall."""
        known = values[:, : edges[-1]] >= 0
        sums, counts = (
            np.diff(np.pad(each.cumsum(axis=1), ((0, 0), (1, 0)))[:, edges])
            for each in (np.where(known, values[:, : edges[-1]], 0), known)
        )
        return ratio(sums, counts) * periods

    if series.editions is None:
        return sliding_window_view(in_steps(series.values, edges), CURVE_STEPS, axis=1).swapaxes(0, 1)
    editions = Editions(series, calendar, origins)
    return np.stack(
        [in_steps(editions.series_at(now).values, edges[now : now + CURVE_STEPS + 1]) for now in range(len(origins))]
    )


def newest_steps(series: Series, calendar: Calendar, origins: Days, step: Period) -> Floats:
    """(origins, places): the step that ends at each origin, in the newest edition."""
    return curves_as_published(replace(series, editions=None), calendar, origins, step)[..., -1]
