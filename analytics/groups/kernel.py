"""The compiled loops behind `dtw`, `distances` and `steady`."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy import uint64

from ..arrays import Floats, Integers

# One DTW table is a chain of dependent steps, so the kernel fills the tables of LANES pairs side by side,
# and the compiler turns that innermost loop into vector instructions. It does so only for flat arrays with
# unsigned indices, which need no wrap-around check. ROWS table rows share each pass over the columns.
LANES = 32
ROWS = 4
_FAR = 1e300
_EXPONENT = 0x7FF << 52  # All set in NaN and infinity, which code compiled for finite numbers cannot test for.
Function = TypeVar("Function", bound=Callable[..., Any])


def _compiled(**options: Any) -> Callable[[Function], Function]:
    compiler = njit(nogil=True, fastmath={"nnan", "ninf", "nsz"}, error_model="numpy", **options)
    return cast(Callable[[Function], Function], compiler)


@_compiled(inline="always")
def _cell(gap: float, up: float, left: float, diagonal: float, squared: bool) -> float:
    if squared:
        return gap * gap + min(min(left, diagonal), up)
    cost = abs(gap)
    return cost + min(min(left, diagonal + cost), up)


@_compiled(inline="always")
def _advance(x: Floats, y: Floats, row: Floats, edge: Floats, first: Any, count: int, squared: bool) -> None:
    """Move `row` down `count` table rows from row `first`. `edge` holds the column to the left."""
    lanes = uint64(LANES)
    edge[: (count + 1) * LANES] = _FAR
    for column in range(uint64(len(y) // LANES)):
        at = column * lanes
        for lane in range(lanes):
            value, up, diagonal = y[at + lane], row[at + lane], edge[lane]
            edge[lane] = up
            for below in range(uint64(count)):
                slot = (below + uint64(1)) * lanes + lane
                left = edge[slot]
                up = _cell(x[(first + below) * lanes + lane] - value, up, left, diagonal, squared)
                diagonal = left
                edge[slot] = up
            row[at + lane] = up


@_compiled(inline="always")
def _fill(curves: Floats, result: Floats, squared: bool) -> bool:
    """Returns False, and fills nothing, if a value is not finite."""
    n, length = curves.shape
    by_time, bits, finite = np.empty(n * length), curves.view(np.int64), True
    for curve in range(n):
        for time in range(length):
            by_time[uint64(time * n + curve)] = curves[uint64(curve), uint64(time)]
            finite &= bits[uint64(curve), uint64(time)] & _EXPONENT != _EXPONENT
    if not finite:
        return False
    lanes = uint64(LANES)
    x, y, row = np.zeros(length * LANES), np.zeros(length * LANES), np.empty(length * LANES)
    edge = np.empty((ROWS + 1) * LANES)
    a, b = 0, 1
    for start in range(0, len(result), LANES):
        used, filled = min(LANES, len(result) - start), 0
        while filled < used:  # Copy in the next pairs: curve a against a run of curves from b on.
            run = min(used - filled, n - b)
            for time in range(length):
                value = by_time[uint64(time * n + a)]
                source, target = uint64(time * n + b), uint64(time * LANES + filled)
                for lane in range(uint64(run)):
                    x[target + lane] = value
                    y[target + lane] = by_time[source + lane]
            filled += run
            b += run
            if b == n:
                a, b = a + 1, a + 2
        for lane in range(lanes):
            row[lane] = _cell(x[lane] - y[lane], _FAR, 0.0, _FAR, squared)
        for column in range(uint64(1), uint64(length)):
            at = column * lanes
            for lane in range(lanes):
                row[at + lane] = _cell(x[lane] - y[at + lane], _FAR, row[at - lanes + lane], _FAR, squared)
        done = 1
        while done + ROWS <= length:
            _advance(x, y, row, edge, uint64(done), ROWS, squared)
            done += ROWS
        if done + 2 <= length:
            _advance(x, y, row, edge, uint64(done), 2, squared)
            done += 2
        if done < length:
            _advance(x, y, row, edge, uint64(done), 1, squared)
        for pair in range(used):
            total = row[(length - 1) * LANES + pair]
            result[start + pair] = math.sqrt(total) if squared else total
    return True


# Serial kernels that release the GIL: numba's own threading gives wrong results after a server forks.
@_compiled()
def _paper(curves: Floats, result: Floats) -> bool:
    return _fill(curves, result, False)


@_compiled()
def _squared(curves: Floats, result: Floats) -> bool:
    return _fill(curves, result, True)


@_compiled()
def _sums(distances: Floats, labels: Integers, sums: Floats) -> None:
    """Add each of the condensed `distances` to `sums[place, the other's label]`, for both of its places."""
    pair = 0
    for first in range(len(labels)):
        for second in range(first + 1, len(labels)):
            sums[first, labels[second]] += distances[pair]
            sums[second, labels[first]] += distances[pair]
            pair += 1


@_compiled()
def _branches(tree: Floats, means: Floats, fewest: int, widest: float, top: Integers) -> None:
    """Point each node of `top` at the top of its branch: see `steady.small_branches`."""
    n = len(means)
    lowest, highest = np.empty(2 * n - 1), np.empty(2 * n - 1)
    for node in range(2 * n - 1):
        if node < n:
            lowest[node] = highest[node] = means[node]
        else:
            left, right = int(tree[node - n, 0]), int(tree[node - n, 1])
            lowest[node] = min(lowest[left], lowest[right])
            highest[node] = max(highest[left], highest[right])
    for merge in range(n - 2, -1, -1):
        low, high = lowest[n + merge], highest[n + merge]
        are_unlike = high - low > widest or low == 0 < high
        are_identical = tree[merge, 2] == 0
        if are_identical or not (are_unlike or merge >= n - fewest):
            top[int(tree[merge, 0])] = top[int(tree[merge, 1])] = top[n + merge]


_KERNELS: dict[str, Any] = {"paper": _paper, "dtaidistance": _squared, "sums": _sums, "branches": _branches}
for _kernel in _KERNELS.values():
    with suppress(RuntimeError):  # No folder is writable: compile in each process instead.
        _kernel.enable_caching()


def run(name: str, *arrays: Any) -> Any:
    try:
        return _KERNELS[name](*arrays)
    except OSError:  # It is compiled by now, but the disk is too full to keep it.
        return _KERNELS[name](*arrays)
