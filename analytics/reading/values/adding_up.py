"""Add days up to weeks, and days or weeks up to months."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Days, Floats, Integers, ratio
from ...dataset.calendar import Calendar, Period
from ...dataset.series import Series
from .calendars import calendar_for
from .reported import Reported, with_withheld_parts
from .weeks import LAST_WEEKDAY


def common_calendars(own: Sequence[Calendar], target: Period, weeks: str) -> tuple[Calendar, dict[Period, Calendar]]:
    """The calendar of the dataset, and one for each shorter period that is to be added up to it."""
    where = "The data"
    days = {
        period: np.concatenate([calendar.dates for calendar in own if calendar.period is period])
        for period in {calendar.period for calendar in own}
    }
    finer = {period: calendar_for(period, dates, where=where) for period, dates in days.items() if period is not target}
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
    following = replace(finer, dates=finer.last_days(np.array([len(finer)])))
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

    series = replace(series, ended=np.append(positions, len(calendar))[series.ended])
    if series.measure.is_incidence:
        bounds = None if series.withheld is None else summed(series.withheld)
        total = with_withheld_parts(summed(series.values), bounds)
        return replace(series, values=total.values, withheld=total.withheld)

    known = ~np.isnan(series.values)
    means = ratio(summed(series.values), summed(known.astype(float)))
    if series.denominators is None:
        return replace(series, values=means, withheld=None)
    # A period in which any share lacks its denominator keeps the plain mean.
    is_weighed = summed((known & np.isnan(series.denominators)).astype(float)) == 0
    denominators = np.where(is_weighed, summed(np.where(known, series.denominators, np.nan)), np.nan)
    pooled = ratio(summed(series.values * series.denominators), denominators)
    return replace(series, values=np.where(is_weighed, pooled, means), denominators=denominators, withheld=None)


def shorter_under_longer(layers: Sequence[Series]) -> Series:
    """One series from those made of rows of each length, shortest first. A month's own row beats its weeks' sum."""
    merged = layers[0]
    for longer in layers[1:]:
        has_own = ~np.isnan(longer.values)
        if longer.withheld is not None:
            has_own |= ~np.isnan(longer.withheld[0])
        own, shorter = (Reported(each.values, each.denominators, each.withheld) for each in (longer, merged))
        both = own.where(has_own, shorter)
        merged = Series(
            merged.measure,
            both.values,
            merged.opening,
            np.maximum(merged.ended, longer.ended),
            both.denominators,
            both.withheld,
        )
    return merged
