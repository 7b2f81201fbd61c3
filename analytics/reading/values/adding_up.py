"""Add days up to weeks, and days or weeks up to months."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Days, Floats, Integers, ratio
from ...dataset.calendar import Calendar, Period
from ...dataset.series import Series
from .calendars import calendar_for
from .weeks import LAST_WEEKDAY


def common_calendars(own: Sequence[Calendar], target: Period, weeks: str) -> tuple[Calendar, dict[object, Calendar]]:
    """The calendar of the dataset, and one for each shorter period that is to be added up to it."""
    where = "The data"
    days = {
        period: np.concatenate([calendar.dates for calendar in own if calendar.period is period])
        for period in {calendar.period for calendar in own}
    }
    finer: dict[object, Calendar] = {
        period: calendar_for(period, dates, where=where) for period, dates in days.items() if period is not target
    }
    ends = [days[target]] if target in days else []
    for calendar in finer.values():
        first_and_last = _middles(calendar)[[0, -1]]
        if target is Period.WEEK:
            last_day = ends[0][0].item().weekday() if target in days else LAST_WEEKDAY[weeks or "iso"]
            weekdays = np.array([day.weekday() for day in first_and_last.tolist()])
            first_and_last = first_and_last + (last_day - weekdays) % target.days * np.timedelta64(1, "D")
        ends.append(first_and_last)
    return calendar_for(target, np.concatenate(ends), where=where), finer


def _middles(calendar: Calendar) -> Days:
    """A week is not split: it belongs to the month that has most of its days."""
    return calendar.dates - np.timedelta64(calendar.period.days // 2, "D")


def positions_within(finer: Calendar, calendar: Calendar) -> Integers:
    """For each of the `finer` periods, the one of `calendar` that holds it."""
    return np.searchsorted(calendar.dates, _middles(finer))


def stops_short(finer: Calendar, calendar: Calendar) -> bool:
    """Whether the shorter periods end before the last of `calendar` is full."""
    following = Calendar.starting(finer.period, finer.last_days(len(finer)), 1)
    last = len(calendar) - 1
    return bool(positions_within(finer, calendar)[-1] == last == positions_within(following, calendar)[0])


def added_up(series: Series, finer: Calendar, calendar: Calendar) -> Series:
    """What is reported within each longer period: the sum of counts and rates, and the mean of shares and levels."""
    positions = positions_within(finer, calendar)
    filled, starts = np.unique(positions, return_index=True)

    def summed(values: Floats) -> Floats:
        sums = np.full((*values.shape[:-1], len(calendar)), np.nan)
        reported = np.logical_or.reduceat(~np.isnan(values), starts, axis=-1)
        sums[..., filled] = np.where(reported, np.add.reduceat(np.nan_to_num(values), starts, axis=-1), np.nan)
        return sums

    ended = np.append(positions, len(calendar))[series.ended]
    if not series.measure.is_incidence:
        weights = np.where(np.isnan(series.values), np.nan, 1.0)
        if series.denominators is not None:  # A period in which any share lacks its denominator takes the plain mean.
            lacking = summed(weights) > summed(weights * series.denominators * 0 + 1)
            lacking |= np.isnan(summed(weights * series.denominators))
            weights = np.where(lacking[:, positions], weights, weights * series.denominators)
            denominators = np.where(lacking, np.nan, summed(weights))
        means = ratio(summed(series.values * weights), summed(weights))
        return Series(
            series.measure, means, series.opening, ended, None if series.denominators is None else denominators
        )
    values = summed(series.values)
    if series.withheld is None:
        return replace(series, values=values, ended=ended)
    bounds = summed(series.withheld) + np.nan_to_num(values)
    return replace(series, values=np.where(np.isnan(bounds[0]), values, np.nan), ended=ended, withheld=bounds)


def shorter_under_longer(layers: Sequence[Series]) -> Series:
    """One series from those made of rows of each length, shortest first. A month's own row beats its weeks' sum."""
    merged = layers[0]
    for longer in layers[1:]:
        has_own = ~np.isnan(longer.values)
        arrays = {
            name: np.where(has_own, longer.extras.get(name, np.nan), merged.extras.get(name, longer.extras.get(name)))  # type: ignore[arg-type]
            for name in {*merged.extras, *longer.extras}
        }
        values = np.where(has_own, longer.values, merged.values)
        merged = replace(merged, values=values, ended=np.maximum(merged.ended, longer.ended), **arrays)  # type: ignore[arg-type]
    return merged
