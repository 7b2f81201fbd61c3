"""Dynamic time warping (DTW) distances between curves of equal length."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import WaveAtlasError, quoted

_VARIANTS = ("paper", "dtaidistance")


def dtw_matrix(series: ArrayLike, *, variant: str = "paper") -> Floats:
    """Distances between all rows of an (n, length) array, in SciPy's condensed order.

    With `variant="paper"`, a cell costs c = |x[i] − y[j]| and, with no band and no normalising,

        D[i, j] = min(D[i−1, j] + c, D[i, j−1] + c, D[i−1, j−1] + 2c),   D[0, 0] = c.

    This is the `symmetric2` step pattern of Rios et al. (2021). With `variant="dtaidistance"` a cell costs
    (x[i] − y[j])², every step counts it once, and the result is the square root of the sum.

    Args:
        series: A row for each curve. All are of one length, with no gaps.
        variant: "paper" or "dtaidistance".

    >>> dtw_matrix([[32, 5, 1, 3], [1, 10, 5, 1]])
    array([42.])
    >>> dtw_matrix([[32, 5, 1, 3], [1, 10, 5, 1]], variant="dtaidistance").round(3)
    array([31.464])
    """
    curves = _checked(series)
    return _distances(curves, len(curves) * (len(curves) - 1) // 2, variant)


def dtw_to(curve: Floats, others: Floats, *, variant: str = "paper") -> Floats:
    """Distances from one curve to each row of `others`."""
    return _distances(_checked(np.vstack([curve, others])), len(others), variant)


def dtw_each(curves: Floats, others: Floats) -> Floats:
    """(n, k): the paper's distance from each of n curves to its own k `others`, which is (n, k, length)."""
    stacks = np.concatenate([curves[:, None], others], axis=1, dtype=np.float64)
    return np.array([_distances(stack, len(stack) - 1, "paper") for stack in stacks])


def warping_path(first: Floats, second: Floats, *, variant: str = "paper") -> list[tuple[int, int]]:
    """The pairs of positions that DTW matches, by dtaidistance.

    dtaidistance cannot weigh diagonal steps twice, so for the paper's variant this is the best path under
    the same cell cost with equal steps.
    """
    from dtaidistance import dtw

    cost = "euclidean" if variant == "paper" else "squared euclidean"
    return [(int(i), int(j)) for i, j in dtw.warping_path(first, second, inner_dist=cost)]


def _checked(series: ArrayLike) -> Floats:
    try:
        curves = np.ascontiguousarray(series, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise WaveAtlasError("DTW needs rows of numbers, all of one length.") from error
    if curves.ndim != 2 or curves.shape[1] == 0:
        raise WaveAtlasError(f"DTW needs an (n, length) array, not one of shape {curves.shape}.")
    return curves


@cache
def run_kernel() -> Callable[..., Any]:
    """numba is slow to import, and a result that is already cached does not need it."""
    from .kernel import run

    return run


def _distances(curves: Floats, pairs: int, variant: str) -> Floats:
    """The first `pairs` entries of the condensed matrix."""
    if variant not in _VARIANTS:
        raise WaveAtlasError(f"The DTW variant must be one of {', '.join(_VARIANTS)}, not {quoted(variant)}.")
    result = np.empty(pairs)
    finite = run_kernel()(variant, curves, result)
    if not finite:
        raise WaveAtlasError("DTW needs finite numbers. Fill or drop the missing values first.")
    return result
