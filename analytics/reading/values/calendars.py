"""Find how far apart dates are, and lay them on a regular calendar."""

import numpy as np

from ...arrays import Days, Integers
from ...dataset.calendar import Calendar, Period
from ...errors import WaveAtlasError, setting
from ..files import limits

PERIODS = list(Period)  # shortest first
_WEEK = Period.WEEK.days
_SHORTEST_WEEK = 4  # days. A weekly report may come a few days early or late, but reports any closer are daily.
_MONTH_LENGTHS = (28, 31)
_REGULAR = 0.8  # of the gaps between reports. Holidays move the rest.
_COMMON = 0.1  # of the commonest weekday's reports. A rarer one is taken for reports that came late.


def find_period(days: Days, places: Integers, *, where: str, sparse: bool = False) -> Period:
    """How often the places report. `sparse` says that any date may lack a row, so that any gaps could be daily."""
    _check_span(days, where)
    stride = 2 * limits.MAX_DAYS + 1  # keeps the places' dates far apart on one axis
    gaps = np.diff(np.sort(places.astype(np.int64) * stride + (days - days.min()).astype(np.int64), kind="stable"))
    gaps = gaps[(gaps > 0) & (gaps <= limits.MAX_DAYS)]
    if not len(gaps) or gaps.min() < _SHORTEST_WEEK:
        return Period.DAY
    if np.mean(gaps % _WEEK == 0) >= _REGULAR and (gaps == _WEEK).any():
        return Period.WEEK
    distinct = np.unique(days)
    one_a_month = len(np.unique(last_days(distinct))) == len(distinct)
    if one_a_month and _MONTH_LENGTHS[0] <= gaps.min() <= _MONTH_LENGTHS[1] and len(distinct) > 1:
        return Period.MONTH
    is_irregular = np.bincount(gaps).max() * 2 < len(gaps)
    if sparse or (is_irregular and np.diff(distinct).min() == np.timedelta64(1, "D")):
        return Period.DAY
    raise WaveAtlasError(
        f"{where} has dates about {np.median(gaps):.0f} days apart. Wave Atlas needs daily, weekly or monthly rows."
    )


def last_days(days: Days) -> Days:
    """Of the months that hold these days."""
    return Period.MONTH.after(days, 0)


def calendar_for(period: Period, days: Days, *, where: str) -> Calendar:
    """The shortest calendar that has a period for each of `days`."""
    _check_span(days, where)
    first = days.min()
    if period is Period.MONTH:
        first = last_days(first)
    elif period is Period.WEEK:
        late = (_last_weekday(days) - first.astype(np.int64) + _WEEK // 2) % _WEEK - _WEEK // 2
        first = first + np.timedelta64(late, "D")
    length = positions_on(Calendar.starting(period, first, 1), days.max()) + 1
    return Calendar.starting(period, first, int(length))


def _last_weekday(days: Days) -> int:
    """Where places' weeks end on different days, the last of those dates the week, so that none is known too early."""
    used = np.bincount(days.astype(np.int64) % _WEEK, minlength=_WEEK)
    commonest_and_after = (used.argmax() + np.arange(_WEEK // 2 + 1)) % _WEEK
    return int(commonest_and_after[used[commonest_and_after] >= _COMMON * used.max()][-1])


def positions_on(calendar: Calendar, days: Days) -> Integers:
    """For reports of the calendar's own period. A weekly one, which may come early or late, takes the nearest."""
    if calendar.period is Period.MONTH:
        months: Integers = (days.astype("datetime64[M]") - calendar.dates[0].astype("datetime64[M]")).astype(np.int64)
        return months
    after_first: Integers = (days - calendar.dates[0]).astype(np.int64)
    return (after_first + calendar.period.days // 2) // calendar.period.days


def _check_span(days: Days, where: str) -> None:
    if days.max() - days.min() > np.timedelta64(limits.MAX_DAYS, "D"):
        raise WaveAtlasError(
            f"{where} runs from {days.min()} to {days.max()}; the limit is {limits.MAX_YEARS} years. "
            f"Check for a mistyped year, or start later with {setting('since')}."
        )
