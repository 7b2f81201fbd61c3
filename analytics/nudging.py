"""Keep the dots of a picture from hiding each other."""

import numpy as np
import scipy

from .arrays import Floats

_LEAST_LENGTH = 1e-9  # Dots on one spot have no direction to part in, and stay.


def nudged_apart(points: Floats, gap: float, strength: float) -> Floats:
    """Move each of two points that are nearer than `gap` away from the other, by `strength` times the shortfall.

    >>> nudged_apart(np.array([[0.0, 0], [1, 0], [9, 0]]), 3, 0.5)[:, 0].tolist()
    [-1.0, 2.0, 9.0]
    """
    first, second = scipy.spatial.KDTree(points).query_pairs(gap, output_type="ndarray").T
    apart = points[first] - points[second]
    length = np.linalg.norm(apart, axis=1, keepdims=True).clip(_LEAST_LENGTH)
    push = apart / length * (gap - length) * strength
    moved = points.copy()
    np.add.at(moved, first, push)
    np.subtract.at(moved, second, push)
    return moved
