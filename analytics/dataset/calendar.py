"""Periods and their dates. This is the only code that knows how long a period is."""

import datetime as dt
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

import numpy as np

from ..arrays import Days, Integers

Date = str | dt.date | np.datetime64
_ONE_DAY = np.timedelta64(1, "D")


def as_day(date: Date) -> np.datetime64:
    day: np.datetime64 = np.datetime64(date).astype("datetime64[D]")
    return day


class Period(Enum):
    """How long one report covers. The value is its noun."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    @property
    def noun(self) -> str:
        return self.value

    @property
    def adjective(self) -> str:
        return "daily" if self is Period.DAY else f"{self.value}ly"

    @property
    def days(self) -> int:
        """Its usual length in whole days, for rules of thumb."""
        return round(self.mean_days)

    @property
    def mean_days(self) -> float:
        """Its exact mean length, for rates."""
        return _MEAN_DAYS[self]

    def nearest_to(self, days: float) -> int:
        """The number of periods that is nearest to this many days, and at least 1.

        >>> [period.nearest_to(21) for period in Period]
        [21, 3, 1]
        """
        return max(round(days / self.mean_days), 1)

    def within(self, days: int) -> int:
        """How many whole periods fit in this many days.

        >>> [period.within(14) for period in Period]
        [14, 2, 0]
        """
        return days // self.days

    def after(self, last_day: Any, steps: Any) -> Days:
        """The last day of the period that is `steps` after the one that ends on `last_day`. Both may be arrays.

        >>> Period.MONTH.after(np.datetime64("2024-01-31"), np.array([-1, 1])).astype(str).tolist()
        ['2023-12-31', '2024-02-29']
        """
        if self is Period.MONTH:
            next_month = last_day.astype("datetime64[M]") + (steps + 1) * np.timedelta64(1, "M")
            days: Days = next_month.astype("datetime64[D]") - _ONE_DAY
        else:
            days = last_day + steps * np.timedelta64(self.days, "D")
        return days


_MEAN_DAYS = {Period.DAY: 1, Period.WEEK: 7, Period.MONTH: 365.25 / 12}


@dataclass(frozen=True, eq=False)
class Calendar:
    """Consecutive periods, each named by its last day. A period's *position* counts from 0."""

    period: Period
    dates: Days

    @staticmethod
    def starting(period: Period, first: Date, length: int) -> "Calendar":
        """`length` periods, of which the first ends on the day `first`."""
        return Calendar(period, period.after(as_day(first), np.arange(length)))

    def __len__(self) -> int:
        return len(self.dates)

    def last_days(self, positions: Any) -> Days:
        """Of the periods at these positions, which may lie outside the calendar."""
        return self.period.after(self.dates[0], positions)

    def first_days(self, positions: Any) -> Days:
        return self.last_days(positions - 1) + _ONE_DAY

    @property
    def lengths(self) -> Integers:
        """The days in each period."""
        return np.diff(self.last_days(np.arange(-1, len(self)))).astype(np.int64)

    def ended_by(self, date: Date) -> int:
        """How many of the periods end on or before `date`."""
        return int(np.searchsorted(self.dates, as_day(date), side="right"))

    def part(self, positions: slice) -> "Calendar":
        return replace(self, dates=self.dates[positions])
