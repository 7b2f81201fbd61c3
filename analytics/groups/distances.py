"""How far each place is from sets of others."""

import numpy as np
import scipy

from ..arrays import Floats, Integers, ratio

_SQUARE_UP_TO = 1000  # places. Past this, the square matrix would double the memory that a window takes.


def distance_sums(distances: Floats, labels: Integers) -> Floats:
    """(n, labels): each place's summed distance to the places with each label. -1 is no label."""
    n, count = len(labels), int(labels.max()) + 1
    if n <= _SQUARE_UP_TO:
        square: Floats = scipy.spatial.distance.squareform(distances)
        return square @ membership(labels)
    bins = np.where(labels < 0, count, labels)
    sums, start = np.zeros((count + 1, n)), 0
    for row in range(n - 1):
        later = distances[start : start + n - 1 - row]
        sums[:, row] += np.bincount(bins[row + 1 :], later, count + 1)
        sums[bins[row], row + 1 :] += later
        start += len(later)
    return sums[:count].T


def membership(labels: Integers) -> Floats:
    """(n, labels): 1 where an item has the label."""
    member: Floats = (labels[:, None] == np.arange(labels.max() + 1)).astype(np.float64)
    return member


def own_and_nearest(sums: Floats, labels: Integers) -> tuple[Floats, Floats, Integers]:
    """From the `distance_sums` to at least two groups, for each place:

    a, its mean distance to the rest of its group (NaN if alone); b, that to the nearest other group; and that group.
    """
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    own = ratio(sums[rows, labels], sizes[labels] - 1)
    means = sums / sizes
    means[rows, labels] = np.inf
    return own, means.min(axis=1), means.argmin(axis=1)
