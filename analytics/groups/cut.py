"""Cut a tree into groups, and measure how each place sits between them."""

import math

import numpy as np
import scipy

from ..arrays import Floats, Integers, ratio

_SQUARE_UP_TO = 1000


def cut_tree(tree: Floats, groups: int, min_share: float) -> tuple[Integers, int]:
    """Undo merges from the top until `groups` clades each hold `min_share` of the leaves.

    Returns each leaf's clade (-1 in a smaller one) and the number of merges undone. A merge at height 0
    joins identical curves and is never undone. If the target is out of reach, the highest cut with the
    most clades stands.
    """
    n = len(tree) + 1
    children = tree[:, :2].astype(np.int64)
    large = np.concatenate([np.ones(n), tree[:, 3]]) >= max(math.ceil(min_share * n - 1e-9), 1)
    change = (large[children].sum(axis=1) - large[n:])[tree[:, 2] > 0][::-1]
    undone = int(np.minimum(np.cumsum(np.concatenate([[1], change])), groups).argmax())

    # Point each node at its parent below the cut, then jump until all point at the top of their clade.
    kept = n - 1 - undone
    top = np.arange(2 * n - 1)
    top[children[:kept]] = n + np.arange(kept)[:, None]
    while ((higher := top[top]) != top).any():
        top = higher
    clades = np.full(n, -1)
    inside = large[top[:n]]
    clades[inside] = np.unique(top[:n][inside], return_inverse=True)[1]
    return clades, undone


def distance_sums(distances: Floats, labels: Integers) -> Floats:
    """(n, labels): each place's summed distance to the places with each label. -1 is no label."""
    n = len(labels)
    member: Floats = (labels[:, None] == np.arange(labels.max() + 1)).astype(np.float64)
    if n <= _SQUARE_UP_TO:
        square: Floats = scipy.spatial.distance.squareform(distances)
        return square @ member
    sums, start = np.zeros_like(member), 0
    for row in range(n - 1):  # Row by row, so that the square matrix is never held.
        later = distances[start : start + n - 1 - row]
        sums[row] += later @ member[row + 1 :]
        if labels[row] >= 0:
            sums[row + 1 :, labels[row]] += later
        start += len(later)
    return sums


def ranked(labels: Integers, levels: Floats) -> Integers:
    """Renumber labels from 0 by their mean level. -1 stays."""
    inside = labels >= 0
    means = np.bincount(labels[inside], levels[inside]) / np.bincount(labels[inside])
    return np.where(inside, np.argsort(np.argsort(means, kind="stable"))[labels], -1)


def adopt_outliers(tree: Floats, undone: int, clades: Integers, distances: Floats, levels: Floats) -> Integers:
    """Give each small clade, whole, to the nearer by DTW of the groups just below and above its level.

    One case in a tiny place is a curve of mostly zeros with a huge mean. By DTW alone it would join the
    lowest group, and lift that group's mean above the next.
    """
    labels, outliers = ranked(clades, levels), clades < 0
    if not outliers.any():
        return labels
    pieces, sizes = cut_tree(tree, undone + 1, 0)[0], np.bincount(labels[~outliers])
    apart, means = distance_sums(distances, labels) / sizes, np.bincount(labels[~outliers], levels[~outliers]) / sizes
    for piece in np.unique(pieces[outliers]):
        below = max(int(np.searchsorted(means, levels[pieces == piece].mean())) - 1, 0)
        labels[pieces == piece] = below + apart[pieces == piece, below : below + 2].sum(axis=0).argmin()
    return ranked(labels, levels)


def own_and_nearest(distances: Floats, labels: Integers) -> tuple[Floats, Floats, Integers]:
    """For each place: a, its mean distance to the rest of its group (NaN if alone); b, its mean distance
    to the nearest other group; and that group. Needs at least two groups."""
    sums, sizes, rows = distance_sums(distances, labels), np.bincount(labels), np.arange(len(labels))
    own = ratio(sums[rows, labels], sizes[labels] - 1)
    means = sums / sizes
    means[rows, labels] = np.inf
    return own, means.min(axis=1), means.argmin(axis=1)
