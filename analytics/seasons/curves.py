"""The plain arrays that the Season method works on, and how their dates fall into seasons."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.measure import Kind
from ..repairs.reports import Reports

_EPOCH_YEAR = 1970
_LONGEST_YEAR = 371  # days: 53 weeks
_REVIEW_MONTH = 7  # Between northern seasons, which is where most surveillance data comes from.


@dataclass(frozen=True)
class Curves:
    """Reported values by week or by month, with no period left out of `dates`."""

    values: Floats  # (places, periods); NaN where there is no usable report
    dates: Days  # each period's last day
    period: Period = Period.WEEK
    ceiling: float = np.inf  # the most that a share can be
    counts: bool = False

    @staticmethod
    def of(reports: Reports, *, without: Booleans | bool = False) -> "Curves":
        """The reports that can be set against other seasons."""
        measure = reports.measure
        least, most = measure.bounds
        usable = (reports.values >= least) & (reports.values <= most) & ~(reports.short | reports.few_tests | without)
        values = np.where(usable, reports.values, np.nan)
        return Curves(values, reports.dates, reports.period, most, measure.kind is Kind.COUNT)

    @property
    def weeks_per_period(self) -> float:
        return self.period.mean_days / Period.WEEK.mean_days

    def periods(self, weeks: float) -> int:
        """How many periods last about as long as `weeks`, and at least one."""
        return max(1, round(weeks / self.weeks_per_period))

    @cached_property
    def middles(self) -> Days:
        """The day that decides which month and year a period belongs to, for ISO and CDC weeks alike."""
        return self.dates - np.timedelta64(3, "D")

    @cached_property
    def months(self) -> Integers:
        """Each period's month, as 12 × year + month − 1."""
        months: Integers = self.middles.astype("datetime64[M]").astype(int) + 12 * _EPOCH_YEAR
        return months

    @cached_property
    def weeks(self) -> Integers:
        """Each period's week of the year, from 1 to 53."""
        days_into_year = (self.middles - self.middles.astype("datetime64[Y]")).astype(int)
        weeks: Integers = days_into_year // 7 + 1
        return weeks

    @cached_property
    def reviews(self) -> Integers:
        """For each period, how many periods came before the last 1 July.

        Season starts and the peak's model are learned on that day from those periods, and kept for a year.
        So a replay needs one fit a year, and still gives exactly what would have been said at the time.
        """
        years = (self.months - (_REVIEW_MONTH - 1)) // 12
        return np.searchsorted(years, years)

    @property
    def review_years(self) -> list[tuple[int, int]]:
        """The first period after each review, and the first after the next."""
        firsts = [int(review) for review in np.unique(self.reviews) if review > 0]
        return list(zip(firsts, [*firsts[1:], len(self.dates)], strict=False))

    def at(self, rows: Integers, periods: Integers) -> Floats:
        """(rows, *periods.shape): the values, and NaN for a period of −1 or one that has not come yet."""
        exists = (periods >= 0) & (periods < len(self.dates))
        return np.where(exists, self.values[rows][:, np.where(exists, periods, 0)], np.nan)

    def first(self, periods: int) -> Self:
        return replace(self, values=self.values[:, :periods], dates=self.dates[:periods])


@dataclass(frozen=True)
class SeasonGrid:
    """Where each period falls, for seasons that start in one month."""

    start_month: int  # 1 to 12
    years: Integers  # (periods,) the year in which the period's season starts
    positions: Integers  # (periods,) from 0; −1 for a period that is in no season
    length: int
    core: slice  # the eight months around the usual peak, which a season must cover to count
    published: bool = False

    @property
    def middle(self) -> slice:
        """The middle half of the core, in which the peak usually falls."""
        quarter = (self.core.stop - self.core.start) // 4
        return slice(self.core.start + quarter, self.core.stop - quarter)

    def label(self, year: int) -> str:
        """A season that starts after March is named for both its years."""
        return f"{year}/{(year + 1) % 100:02}" if self.start_month > 3 else str(year)

    def dates_of(self, year: int, curves: Curves) -> Days:
        """(length,): the last day of each period of a season, whether or not the data reaches it."""
        a_year = curves.period.nearest_to(_LONGEST_YEAR)
        dates = curves.period.after(curves.dates[0], np.arange(-a_year, len(curves.dates) + 2 * a_year))
        longer = self.on(replace(curves, dates=dates))
        periods = longer.periods_of(np.array([year]))[0]
        found: Days = dates[np.where(periods >= 0, periods, periods.max() + 1)]  # Most years have no 53rd week.
        return found

    def on(self, curves: Curves) -> "SeasonGrid":
        """The same seasons over other dates."""
        return weeks_40_to_20(curves) if self.published else whole_years(curves, self.start_month)

    def periods_of(self, years: Integers) -> Integers:
        """(seasons, length): the period at each position of consecutive seasons, and −1 where there is none."""
        table = np.full((len(years), self.length), -1)
        inside = np.flatnonzero((self.positions >= 0) & (self.years >= years[0]) & (self.years <= years[-1]))
        table[self.years[inside] - years[0], self.positions[inside]] = inside
        return table


def whole_years(curves: Curves, start_month: int) -> SeasonGrid:
    """Seasons of twelve months. For an August start, the core is weeks 40 to 20."""
    years, months_in = np.divmod(curves.months - (start_month - 1), 12)
    if curves.period is Period.MONTH:
        return SeasonGrid(start_month, years, months_in, length=12, core=slice(2, 10))
    first_days = (12 * (years - _EPOCH_YEAR) + start_month - 1).astype("datetime64[M]").astype("datetime64[D]")
    weeks_in = (curves.middles - first_days).astype(int) // 7
    return SeasonGrid(start_month, years, weeks_in, length=53, core=slice(9, 42))


def weeks_40_to_20(curves: Curves) -> SeasonGrid:
    """The published method's seasons, without week 53. Weeks 21 to 39 wait for the coming season."""
    weeks = curves.weeks
    years = curves.months // 12 - (weeks <= 20)
    positions = np.select([weeks <= 20, (weeks >= 40) & (weeks <= 52)], [weeks + 12, weeks - 40], default=-1)
    return SeasonGrid(10, years, positions, length=33, core=slice(0, 33), published=True)
