"""Places that share a season start, with their curves cut into seasons and the seasons to learn from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Booleans, Floats, Integers, ratio
from ..phrases import Labelled
from . import gaps
from .curves import Curves, SeasonGrid, weeks_40_to_20, whole_years
from .options import MONTHS, SeasonOptions
from .starts import Starts, find_starts

MOST_SEASONS = 10  # As in the published method: older seasons say little about today's reporting.
_YEARS_BACK = 20  # How far to look for those ten.
_LEAST_COVER = 0.5  # of the core. Many systems report, or test enough, only once the epidemic is near.
_LEAST_MIDDLE = 0.75  # of its middle four months. With less, the peak may well have been missed.
_MISSED_ALONE = 0.1  # of the usual lift. A mild season has about 0.4, and influenza in 2020/21 had under 0.05.
_MISSED_TOGETHER = 0.25  # When half the places are under this at once, the season is known to be odd,
_MISSED_AMONG_OTHERS = 0.5  # and it is left out for every place that is under this.
_NO_EPIDEMIC = 0.5  # of the usual height. A missed season that reached more had its epidemic at another time.
_FEWEST_TOGETHER = 5  # places


class Use(Labelled):
    """Whether an earlier season is learned from, and if not, why."""

    USED = 0
    INCOMPLETE = 1
    ALMOST_ABSENT = 2
    OUT_OF_SEASON = 3
    LEFT_OUT_BY_REQUEST = 4
    TOO_OLD = 5


@dataclass(frozen=True)
class Cohort:
    """One season of the places that start it together, and the seasons before it."""

    rows: Integers  # (places,) in the curves
    seasonal: Booleans  # (places,)
    grid: SeasonGrid
    years: Integers  # (seasons,) the last is this season
    periods: Integers  # (seasons, length) in the curves; −1 where there is none
    values: Floats  # (places, seasons, length)
    use: Integers  # (places, seasons − 1) a `Use` for each earlier season

    @property
    def year(self) -> int:
        return int(self.years[-1])

    @property
    def current(self) -> Floats:
        return self.values[:, -1]

    @cached_property
    def used(self) -> Booleans:
        used: Booleans = self.use == Use.USED
        return used

    @cached_property
    def past(self) -> Floats:
        """(places, seasons − 1, length): the earlier seasons, and NaN for those not learned from."""
        return np.where(self.used[..., None], self.values[:, :-1], np.nan)

    def only(self, places: Integers) -> Self:
        kept = {name: getattr(self, name)[places] for name in ("rows", "seasonal", "values", "use")}
        return replace(self, **kept)


def starts_of(curves: Curves, options: SeasonOptions) -> Starts:
    """The season starts that the settings give, or else that the curves show."""
    places = len(curves.values)
    if options.published or options.season_start != "auto":
        month = 10 if options.published else MONTHS.index(options.season_start) + 1
        return Starts(np.full(places, month), np.ones(places, dtype=bool))
    return find_starts(curves)


def grids(curves: Curves, starts: Starts, options: SeasonOptions) -> Iterator[tuple[Integers, SeasonGrid]]:
    """The rows of the places that start in each month, and their grid."""
    for month in np.unique(starts.month):
        grid = weeks_40_to_20(curves) if options.published else whole_years(curves, int(month))
        yield np.flatnonzero(starts.month == month), grid


def cohorts_at(curves: Curves, starts: Starts, period: int, options: SeasonOptions) -> list[Cohort]:
    """Every place's season at a period."""
    return [
        cut(curves, rows, starts, grid, int(grid.years[period]), options)
        for rows, grid in grids(curves, starts, options)
    ]


def cut(curves: Curves, rows: Integers, starts: Starts, grid: SeasonGrid, year: int, options: SeasonOptions) -> Cohort:
    """The season that starts in `year`, as far as the curves go. It has no say in which seasons are used."""
    first_year = min(max(int(grid.years[0]), year - _YEARS_BACK), year - 1)
    years = np.arange(first_year, year + 1)
    periods = grid.periods_of(years)
    values = curves.at(rows, periods)
    use = _judge(values[:, :-1], np.isin(years[:-1], options.skipped_years), grid, options)
    return Cohort(rows, starts.seasonal[rows], grid, years, periods, values, use)


def is_complete(seasons: Floats, grid: SeasonGrid) -> Booleans:
    """From (..., length) to (...)."""
    cover = np.isfinite(seasons[..., grid.core]).mean(axis=-1)
    middle_cover = np.isfinite(seasons[..., grid.middle]).mean(axis=-1)
    complete: Booleans = cover == 1 if grid.published else (cover >= _LEAST_COVER) & (middle_cover >= _LEAST_MIDDLE)
    return complete


def _judge(earlier: Floats, skipped: Booleans, grid: SeasonGrid, options: SeasonOptions) -> Integers:
    use = np.where(is_complete(earlier, grid), Use.USED, Use.INCOMPLETE)
    use[(use == Use.USED) & skipped] = Use.LEFT_OUT_BY_REQUEST
    if not options.published:
        use = np.where(use == Use.USED, abnormal(np.where((use == Use.USED)[..., None], earlier, np.nan), grid), use)
    return without_oldest(use)


def without_oldest(use: Integers) -> Integers:
    used = use == Use.USED
    newer_used = np.cumsum(used[:, ::-1], axis=1)[:, ::-1] - used
    return np.where(newer_used >= MOST_SEASONS, Use.TOO_OLD, use)


def abnormal(seasons: Floats, grid: SeasonGrid) -> Integers:
    """(places, seasons): a `Use` that names seasons with hardly an epidemic, or with one at the wrong time of year.

    A severe season is never abnormal: the thresholds are there to say how rare it is.
    """
    middle, outside = seasons[..., grid.middle], np.delete(seasons, grid.core, axis=-1)
    floor = np.fmin(gaps.mean(outside), gaps.quantiles(seasons, np.array([0.25]))[..., 0])
    height = _against_usual(gaps.highest(seasons) - floor)
    lift = _against_usual(gaps.mean(middle) - floor)  # how much happened in the usual four months

    missed_together = (gaps.median(lift.T) < _MISSED_TOGETHER) & (np.isfinite(lift).sum(axis=0) >= _FEWEST_TOGETHER)
    missed = lift < np.where(missed_together, _MISSED_AMONG_OTHERS, _MISSED_ALONE)
    reason = np.where(height < _NO_EPIDEMIC, Use.ALMOST_ABSENT, Use.OUT_OF_SEASON)
    return np.where(missed, reason, Use.USED)


def _against_usual(by_season: Floats) -> Floats:
    return ratio(by_season, gaps.median(by_season)[:, None])
