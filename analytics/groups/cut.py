"""The plain cut of a tree into groups, as in the paper."""

import math

import numpy as np

from ..arrays import Floats, Integers
from .distances import distance_sums


def smallest_group(places: int, min_share: float) -> int:
    """
    >>> smallest_group(100, 0.07), smallest_group(101, 0.05), smallest_group(10, 0)
    (7, 6, 1)
    """
    return max(math.ceil(round(min_share * places, 9)), 1)


def cut_tree(tree: Floats, groups: int, min_share: float) -> tuple[Integers, int]:
    """Undo merges from the top until `groups` clades each hold `min_share` of the leaves.

    Returns each leaf's clade (-1 in a smaller one) and the number of merges undone. A merge at height 0
    joins identical curves and is never undone. If the target is out of reach, the highest cut with the
    most clades stands.
    """
    n = len(tree) + 1
    children = tree[:, :2].astype(np.int64)
    large = np.concatenate([np.ones(n), tree[:, 3]]) >= smallest_group(n, min_share)
    gained = large[children].sum(axis=1) - large[n:]  # large clades, by undoing each merge
    from_the_top = gained[tree[:, 2] > 0][::-1]
    large_clades = np.cumsum([1, *from_the_top])
    undone = int(np.minimum(large_clades, groups).argmax())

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


def cut_height(tree: Floats, undone: int) -> float:
    """Half-way between the lowest merge that is undone and the highest that is kept. NaN if none is undone."""
    heights = np.concatenate([[0], tree[:, 2], [np.nan]])
    return float(heights[-undone - 1] + heights[-undone - 2]) / 2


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
    pieces = cut_tree(tree, undone + 1, 0)[0]
    sizes = np.bincount(labels[~outliers])
    means = np.bincount(labels[~outliers], levels[~outliers]) / sizes
    apart = distance_sums(distances, labels) / sizes
    for piece in np.unique(pieces[outliers]):
        below = max(int(np.searchsorted(means, levels[pieces == piece].mean())) - 1, 0)
        labels[pieces == piece] = below + apart[pieces == piece, below : below + 2].sum(axis=0).argmin()
    return ranked(labels, levels)
