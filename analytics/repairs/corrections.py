"""Negative counts, which take back cases that were reported before."""

from statistics import median

import numpy as np

from ..arrays import Floats
from ..dataset.calendar import Period
from .flags import Flag
from .ledger import Cells, Ledger
from .thresholds import PATIENCE_DAYS

_FEWEST_NEIGHBOURS = 3  # reports on each side: fewer give no usual level to tell a spike from
_SPIKE_FACTOR = 2  # A mistake stands this many times above every report near it,
_SPIKE_EXPLAINS = 0.5  # and accounts for at least this share of the correction.
# The share of each earlier count that a correction takes, if there are enough of them: too little to move a group.
_THINLY = 0.02
# A correction of over this share of all earlier counts is a reset, such as a new season's, or reaches before the data.
_LARGEST_CORRECTION = 0.5


def settle_corrections(ledger: Ledger, negative: Cells, opening: Floats, period: Period) -> None:
    """Set each negative count to 0, and take it from the spike that it reverses, or else from earlier counts."""
    deficits = -ledger.values[negative]
    ledger.change(negative, 0, Flag.NEGATIVE)
    reach = max(period.within(PATIENCE_DAYS), _FEWEST_NEIGHBOURS)
    for row, at, deficit in zip(negative[0].tolist(), negative[1].tolist(), deficits.tolist(), strict=True):
        counts = ledger.values[row]
        taken = _take_from_spike(counts, at, deficit, reach)
        taken += _take_from_earlier(counts, at, deficit - taken, opening[row], reach)
        ledger.changes[Flag.NEGATIVE, row] -= taken


def _take_from_spike(counts: Floats, at: int, deficit: float, reach: int) -> float:
    """A total that was wrong for a while leaves a spike beside the negative count. Returns how much it gave."""
    reports = (counts > 0).nonzero()[0]
    reports_before = int(reports.searchsorted(at))
    near = reports[max(reports_before - reach, 0) : reports_before + reach]
    if not len(near):
        return 0
    spike = near[counts[near].argmax()]
    others = sorted(counts[near].tolist())[:-1] or [0]
    excess = counts[spike] - median(others)

    is_next_report = reports_before < len(reports) and spike == reports[reports_before]
    is_close = abs(spike - at) <= reach or is_next_report
    stands_out = counts[spike] >= _SPIKE_FACTOR * others[-1]
    if not (is_close and stands_out and excess >= deficit * _SPIKE_EXPLAINS):
        return 0
    taken = float(min(excess, deficit))
    counts[spike] -= taken
    return taken


def _take_from_earlier(counts: Floats, at: int, deficit: float, opening: float, reach: int) -> float:
    """In proportion, and from no further back than need be, so that a refresh can reuse the older windows.

    Returns how much they gave, which is less than the `deficit` if part of it falls before the data.
    """
    totals_going_back = np.fmax(counts[:at], 0)[::-1].cumsum()
    if not len(totals_going_back):
        return 0
    back = max(int(totals_going_back.searchsorted(deficit / _THINLY)), reach)
    in_the_data = float(totals_going_back[min(back, at - 1)])
    available = in_the_data if back < at else in_the_data + opening
    if not 0 < deficit <= available * _LARGEST_CORRECTION:
        return 0
    counts[max(at - 1 - back, 0) : at] *= 1 - deficit / available
    return in_the_data * deficit / available
