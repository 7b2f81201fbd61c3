"""Periods whose value is unknown."""

import numpy as np

from ..arrays import Floats, Integers, ratio
from ..dataset.calendar import Period
from .flags import Flag
from .ledger import Ledger
from .runs import Runs
from .thresholds import PATIENCE_DAYS, WEEK_DAYS


def fill_gaps(ledger: Ledger, ended: Integers, period: Period) -> None:
    """Draw a line across each short gap. A longer one is a silence, and one at the start stays unknown."""
    values = ledger.values[:, : ended.max(initial=0)]
    unknown = Runs.of(np.isnan(values))
    unknown = unknown[unknown.start > 0]
    gaps = Runs(unknown.row, unknown.start, np.minimum(unknown.stop, ended[unknown.row]))
    is_short = gaps.length <= period.within(PATIENCE_DAYS)
    ledger.stand_in(gaps[~is_short].cells, np.nan, Flag.NOT_REPORTING)

    short = gaps[is_short]
    week = np.arange(period.nearest_to(WEEK_DAYS))  # One day is no level to go by: it may be the only report in weeks.
    before = _mean_at(values, short.row, short.start[:, None] - 1 - week)
    after = _mean_at(values, short.row, short.stop[:, None] + week)
    slope = np.nan_to_num(after - before) / (short.length + 1)  # With nothing after the gap, the level holds.
    line = short.each_cell(slope) * (short.steps + 1) + short.each_cell(before)
    ledger.stand_in(short.cells, line, Flag.ESTIMATED)


def _mean_at(values: Floats, row: Integers, at: Integers) -> Floats:
    """For each row, the mean of its known values at several periods, which may lie outside the data."""
    inside = (at >= 0) & (at < values.shape[1])
    found = np.where(inside, values[row[:, None], np.where(inside, at, 0)], np.nan)
    return ratio(np.nansum(found, axis=1), np.isfinite(found).sum(axis=1))
