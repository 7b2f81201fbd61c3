"""Periods whose value is unknown."""

import numpy as np

from ..arrays import Floats, Integers, ratio
from ..dataset.calendar import Period
from .flags import Flag
from .runs import Runs
from .thresholds import PATIENCE_DAYS, WEEK_DAYS


def fill_gaps(values: Floats, flags: Integers, ended: Integers, period: Period) -> None:
    """Draw a line across each short gap. A longer one is a silence, and one at the start stays unknown."""
    unknown = Runs.of(np.isnan(values))
    unknown = unknown[unknown.start > 0]
    gaps = Runs(unknown.row, unknown.start, np.minimum(unknown.stop, ended[unknown.row]))
    is_short = gaps.length <= period.within(PATIENCE_DAYS)
    flags[gaps[~is_short].cells] = Flag.NOT_REPORTING

    short = gaps[is_short]
    week = np.arange(period.nearest_to(WEEK_DAYS))  # One day is no level to go by: it may be the only report in weeks.
    before = _mean_at(values, short.row, short.start[:, None] - 1 - week)
    after = _mean_at(values, short.row, short.stop[:, None] + week)
    slope = np.nan_to_num(after - before) / (short.length + 1)  # With nothing after the gap, the level holds.
    values[short.cells] = short.each_cell(slope) * (short.steps + 1) + short.each_cell(before)
    flags[short.cells] = Flag.ESTIMATED


def _mean_at(values: Floats, row: Integers, at: Integers) -> Floats:
    """For each row, the mean of its known values at several periods, which may lie outside the data."""
    inside = (at >= 0) & (at < values.shape[1])
    found = np.where(inside, values[row[:, None], np.where(inside, at, 0)], np.nan)
    return ratio(np.nansum(found, axis=1), np.isfinite(found).sum(axis=1))
