"""Which places are further along this season's curve, and by how much."""

from dataclasses import dataclass

import numpy as np
from dtaidistance import dtw
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats, Integers, ratio
from . import gaps

_SPAN_WEEKS = 16  # Long enough to hold the bend from the floor into the rise.
_LONGEST_LEAD_WEEKS = 6  # A match further back is usually another wave.
_FEWEST_PERIODS = 5
_WARP = 2  # dtaidistance's window: a period may match its neighbour, and no further, so that the lag is not warped away
_LEAST_COVER = 0.75  # of the span
_LEAST_RISE = 0.25  # of the usual peak. A flatter curve matches at any lag.
_SIZE_PENALTY = 0.05  # for each unit of log size. Steady growth looks the same at any lag, and then size must decide.
_WORST_FIT = 0.11  # root mean square, of curves that run from 0 to 1
_CLEARLY_BETTER = 0.6  # The best fit must be within this share of the fit at no lag, and of any far from the best.
_SHORTEST_LEAD_WEEKS = 2  # One week is within the noise of reporting.


@dataclass(frozen=True)
class Leads:
    rows: Integers  # best fit first
    periods: Integers


def find_leads(recent: Floats, row: int, weeks_per_period: float = 1) -> Leads:
    """The rows of `recent` that were, some periods ago, where `row` is now.

    `recent` is (places, periods), each place as a share of its usual peak. The latest stretch of `row` is compared
    by DTW with each other place's stretch that ended 0, 1, 2, … periods ago, both scaled to run from 0 to 1.
    """
    span = max(round(_SPAN_WEEKS / weeks_per_period), _FEWEST_PERIODS)
    longest = round(_LONGEST_LEAD_WEEKS / weeks_per_period) + 1  # One more, to see that the best is not cut off.
    none = Leads(np.array([], dtype=int), np.array([], dtype=int))
    if recent.shape[1] < span + longest:
        return none
    stretches = sliding_window_view(recent[:, -(span + longest) :], span, axis=1)[:, ::-1]
    shapes, sizes = _scaled(stretches)
    if not sizes[row, 0] >= _LEAST_RISE:
        return none

    misfit = _distances(shapes[row, 0], shapes) + _SIZE_PENALTY * np.abs(np.log(sizes / sizes[row, 0]))
    misfit = np.nan_to_num(misfit, nan=np.inf)
    lead, best = misfit.argmin(axis=1), misfit.min(axis=1)
    lags = np.arange(longest + 1)
    rivals = (np.abs(lags - lead[:, None]) * weeks_per_period > 2) | (lags == 0)
    clear = (best <= _WORST_FIT) & (best < _CLEARLY_BETTER * np.where(rivals, misfit, np.inf).min(axis=1))
    clear &= np.isfinite(misfit[:, 0]) & (lead * weeks_per_period >= _SHORTEST_LEAD_WEEKS) & (lead < longest)
    clear[row] = False
    rows = np.flatnonzero(clear)[np.argsort(best[clear], kind="stable")]
    return Leads(rows, lead[rows])


def _scaled(stretches: Floats) -> tuple[Floats, Floats]:
    """Each stretch from 0 to 1, and its size before that. The size is NaN if too little of it was reported."""
    filled = gaps.filled(stretches)
    low = filled.min(axis=-1, keepdims=True)
    sizes = gaps.highest(filled - low)
    usable = (np.isfinite(stretches).mean(axis=-1) >= _LEAST_COVER) & np.isfinite(stretches[..., -1]) & (sizes > 0)
    return np.nan_to_num(ratio(filled - low, sizes[..., None])), np.where(usable, sizes, np.nan)


def _distances(shape: Floats, others: Floats) -> Floats:
    """The mean of the warped and the straight distance. DTW alone fits a lag that is one period out just as well."""
    series = np.vstack([shape, others.reshape(-1, len(shape))])
    first_against_rest = ((0, 1), (1, len(series)))
    found = dtw.distance_matrix_fast(series, window=_WARP, block=first_against_rest, compact=True, parallel=False)
    straight = np.linalg.norm(others - shape, axis=-1)
    distances: Floats = (np.reshape(found, straight.shape) + straight) / 2 / np.sqrt(len(shape))
    return distances
