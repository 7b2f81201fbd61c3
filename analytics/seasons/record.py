"""How often past seasons passed the thresholds that the seasons before them gave."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..printing import Printed
from ..repairs.reports import reports_of
from . import gaps, mem
from .analysis import checked
from .cohorts import Cohort, Use, cut, grids, is_complete, starts_of, without_oldest
from .curves import Curves
from .options import SeasonOptions
from .thresholds import thresholds

PASSED_BY_DESIGN = 1 - mem.LEVELS
LEVEL_NAMES = ("medium", "high", "very high")


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdRecord(Printed):
    """A row for each finished season of each place that had thresholds when it began."""

    peaks: Floats  # (seasons,)
    chosen: Floats  # (seasons, 3): the medium, high and very high thresholds under the chosen settings
    published: Floats  # the same by the published recipe on the same weeks; NaN for monthly data

    def passed(self, table: Floats) -> Floats:
        """(3,): the share of seasons that reached each threshold."""
        return gaps.mean(np.where(np.isnan(table), np.nan, self.peaks[:, None] >= table), axis=0)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "threshold": LEVEL_NAMES,
                "seasons": len(self.peaks),
                "intended": PASSED_BY_DESIGN.round(3),
                "passed": self.passed(self.chosen).round(4),
                "passed_mem": self.passed(self.published).round(4),
            }
        )

    def _lines(self) -> list[str]:
        shares = [f"{name} {share:.0%}" for name, share in zip(LEVEL_NAMES, self.passed(self.chosen), strict=True)]
        return [f"{len(self.peaks):,} seasons", *(["reached " + ", ".join(shares)] if len(self.peaks) else [])]


def backtest_thresholds(dataset: Dataset, options: SeasonOptions | None = None, **keywords: Any) -> ThresholdRecord:
    """Replay the thresholds season by season, and count how often each season's peak reached them.

    Args:
        dataset: From `load`.
        options: The settings. By default the standard ones.
        **keywords: Changes to them, such as `metric="deaths"`.
    """
    options = checked(dataset, options, keywords)
    curves = Curves.of(reports_of(dataset, options.metric))
    parts = [np.empty((0, 7))]
    for review, end in curves.review_years:
        starts = starts_of(curves.first(review), options)
        for rows, grid in grids(curves, starts, options):
            cores_ending = review + np.flatnonzero(grid.positions[review:end] == grid.core.stop - 1)
            for year in grid.years[cores_ending]:
                cohort = cut(curves, rows, starts, grid, int(year), options)
                table = thresholds(cohort, curves, options)
                judged = np.isfinite(table[:, 0]) & is_complete(cohort.current, grid)
                beside = _published(cohort, curves)
                parts.append(np.column_stack([gaps.highest(cohort.current), table[:, 1:], beside[:, 1:]])[judged])
    columns = np.concatenate(parts)
    return ThresholdRecord(columns[:, 0], columns[:, 1:4], columns[:, 4:])


def _published(cohort: Cohort, curves: Curves) -> Floats:
    """The published recipe keeps abnormal seasons, and sees only the core."""
    if curves.period is Period.MONTH:
        return np.full((len(cohort.rows), 4), np.nan)
    use = np.where(is_complete(cohort.values[:, :-1], cohort.grid), Use.USED, Use.INCOMPLETE)
    return mem.published_thresholds(replace(cohort, use=without_oldest(use)).past[..., cohort.grid.core])
