"""How much the repairs changed, in all."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans
from ..dataset.series import Series
from .cleaning import Cleaned
from .flags import Flag


@dataclass(frozen=True)
class RepairTotals:
    """`reported + added - removed` is the sum of what is analysed."""

    values: int  # flagged values that differ from the reported ones
    places: int  # that have any of those
    reported: float
    added: float  # by each kind of repair that raised a place's sum
    removed: float  # by each kind that lowered it
    incomplete: int  # periods

    @staticmethod
    def of(series: Series, cleaned: Cleaned, is_total: Booleans) -> "RepairTotals":
        """A total among its parts is left out, so that no case counts twice."""
        rows = is_total if is_total.all() else ~is_total
        reported = series.values[rows]
        repaired = cleaned.values[rows]
        same = (repaired == reported) | (np.isnan(repaired) & np.isnan(reported))
        changed = ~same & (cleaned.flags[rows] != Flag.NONE)
        changes = cleaned.changes[:, rows]
        return RepairTotals(
            values=int(changed.sum()),
            places=int(changed.any(axis=1).sum()),
            reported=float(np.nansum(reported)),
            added=float(changes[changes > 0].sum()),
            removed=float(-changes[changes < 0].sum()),
            incomplete=cleaned.incomplete,
        )
