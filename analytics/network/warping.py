"""Dynamic time warping between curves of unequal length, which all end on the same date."""

from contextlib import suppress
from typing import Any

import numpy as np
import scipy
from numba import njit

from ..arrays import Floats, Integers
from ..errors import WaveAtlasError, setting
from ..progress import Progress

_PAIRS_AT_ONCE = 4000  # between two reports of progress
_LANES = 64  # tables filled side by side: enough for vector instructions, and few enough to stay in the fastest cache
_FAR = 1e300


def unbanded(curves: Floats, starts: Integers, progress: Progress) -> Floats:
    """(places, places): dtaidistance's DTW between every two rows, each from its own start."""
    from dtaidistance import dtw

    if dtw.dtw_cc is None:
        raise WaveAtlasError(
            "The paper’s recipe needs dtaidistance’s C library, which was not built on this machine. Install a C "
            "compiler and run: pip install --force-reinstall --no-deps --no-cache-dir dtaidistance. "
            f"Or use {setting('recipe', 'standard')}, which does not need it."
        )
    own = [curve[start:] for curve, start in zip(curves, starts, strict=True)]
    places = len(own)
    rows_at_once = max(_PAIRS_AT_ONCE // places, 1)
    parallel = dtw.dtw_cc_omp is not None  # Some builds have no OpenMP.
    parts = []
    for first in range(0, places - 1, rows_at_once):
        progress(first, places)
        block = (first, min(first + rows_at_once, places)), (0, places)
        parts.append(dtw.distance_matrix(own, block=block, compact=True, use_c=True, parallel=parallel))
    return scipy.spatial.distance.squareform(np.concatenate(parts))


def banded(curves: Floats, starts: Integers, band: int, progress: Progress) -> Floats:
    """The same, with no point shifted by more than `band` beyond the difference in length.

    It equals dtaidistance's with `window=band + 1`, but fills the tables of many pairs side by side.

    >>> early, late = [0.0, 3, 0, 0], [0.0, 0, 0, 3]
    >>> banded(np.array([early, late]), np.array([0, 2]), 1, lambda done, total: None)[0].tolist()
    [0.0, 4.242640687119285]
    """
    places = len(curves)
    order = np.argsort(-starts, kind="stable")  # the shortest first
    curves, starts = np.ascontiguousarray(curves[order]), starts[order].astype(np.int64)
    found = np.zeros((places, places))
    first = 0
    while first < places:
        progress(first, places)
        same_length = int((starts[first:] == starts[first]).sum())
        stop = first + min(same_length, _LANES)
        block = np.ascontiguousarray(curves[first:stop, starts[first] :].T)
        found[:stop, first:stop] = np.sqrt(_least_costs(curves[:stop], starts[:stop], block, band))
        first = stop
    original = np.argsort(order)
    distances: Floats = np.maximum(found, found.T)[original][:, original]
    return distances


def _fill_tables(curves: Floats, starts: Integers, block: Floats, band: int) -> Floats:
    """(curves, lanes): the least sum of squares from each curve to each column of `block`, which is no shorter.

    cost[i, j] = (curve[i] − other[j])² + min(cost[i − 1, j − 1], cost[i − 1, j], cost[i, j − 1])
    """
    length, lanes = block.shape
    costs = np.empty((len(curves), lanes))
    above, here = np.empty((length + 2, lanes)), np.empty((length + 2, lanes))  # two rows, with an edge at each end
    for place in range(len(curves)):
        own_length = curves.shape[1] - starts[place]
        above.fill(_FAR)
        above[0].fill(0.0)
        for i in range(own_length):
            value = curves[place, starts[place] + i]
            first, stop = max(i - band, 0), min(i + length - own_length + band + 1, length)
            for lane in range(lanes):
                here[first, lane] = here[stop + 1, lane] = _FAR
            for j in range(first, stop):
                for lane in range(lanes):
                    gap = value - block[j, lane]
                    here[j + 1, lane] = gap * gap + min(above[j, lane], above[j + 1, lane], here[j, lane])
            above, here = here, above
        for lane in range(lanes):
            costs[place, lane] = above[length, lane]
    return costs


# Serial, and it releases the GIL: numba's own threading gives wrong results after a server forks.
_least_costs: Any = njit(nogil=True, fastmath={"nnan", "ninf", "nsz"}, error_model="numpy")(_fill_tables)
with suppress(RuntimeError):  # No folder is writable: compile in each process instead.
    _least_costs.enable_caching()
