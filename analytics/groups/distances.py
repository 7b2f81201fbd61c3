"""How far each place is from sets of others."""

import numpy as np

from ..arrays import Floats, Integers, ratio
from .dtw import run_kernel


def distance_sums(distances: Floats, labels: Integers) -> Floats:
    """(n, labels): each place's summed distance to the places with each label. -1 is no label."""
    sums = np.zeros((len(labels), labels.max() + 2))  # The last column takes those with no label.
    run_kernel()("sums", distances, labels.astype(np.int64), sums)
    return sums[:, :-1]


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
