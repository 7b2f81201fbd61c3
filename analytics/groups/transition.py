"""The transition index of Rios et al. (2021), their Eq. 2, and pull."""

from typing import Any

import numpy as np

from ..arrays import Floats, Integers, ratio

PULLED = 0.5  # Above this pull, a place is nearer another group than its own.
LEANING = 0.4  # From this pull, the other group is at most half as far again as its own.


def merge_heights(tree: Floats, *, ties_at_once: bool) -> tuple[Floats, Floats, Floats]:
    """β, α and γ for each leaf of a SciPy linkage matrix (the paper's Fig. 13).

    α is the height at which the leaf first merges, β the height of the clade that it merges with (0 for
    a single leaf), and γ the height of the next merge above (NaN at the root). Identical curves merge at 0
    in no particular order. With `ties_at_once` they count as one merge, and so share one γ.
    """
    n = len(tree) + 1
    children = tree[:, :2].astype(np.int64)
    height = np.concatenate([np.zeros(n), tree[:, 2], [np.nan]])
    parent, sibling = np.full(2 * n - 1, 2 * n - 1), np.zeros(2 * n - 1, dtype=np.int64)
    parent[children] = n + np.arange(n - 1)[:, None]
    sibling[children] = children[:, ::-1]
    above = parent.copy()
    for merge in np.flatnonzero((tree[:, 2] == 0) & ties_at_once)[::-1].tolist():
        above[children[merge]] = above[n + merge]
    return height[sibling[:n]], height[parent[:n]], height[above[parent[:n]]]


def branches_joined(tree: Floats, leaf: int, *, ties_at_once: bool) -> list[tuple[list[int], float]]:
    """The branch that a leaf joins at α and, unless that is the root, the one at γ: their leaves and heights."""
    n, children = len(tree) + 1, tree[:, :2].astype(np.int64).tolist()
    joined: list[tuple[list[int], float]] = []
    node = leaf
    for merge, pair in enumerate(children):
        if node not in pair:
            continue
        sibling, node = sum(pair) - node, n + merge
        below = [sibling]
        for each in below:
            below.extend(children[each - n] if each >= n else ())
        leaves = [each for each in below if each < n]
        if ties_at_once and joined and tree[merge, 2] == 0:
            joined[0][0].extend(leaves)
        else:
            joined.append((leaves, float(tree[sibling - n, 2]) if sibling >= n else 0.0))
        if len(joined) == 2:
            break
    return joined


def transition_index(beta: Floats, alpha: Floats, gamma: Floats) -> Floats:
    """(α − β) / (γ − β); NaN at the root, or where γ = β.

    >>> transition_index(np.array([265.0]), np.array([379.0]), np.array([505.0]))
    array([0.475])
    """
    return ratio(alpha - beta, gamma - beta)


def pull(own: Floats, nearest: Floats) -> Floats:
    """a / (a + b). Above 0.5, a place is nearer another group than its own. NaN if it is alone."""
    return ratio(own, own + nearest)


def as_shown(pulls: Any) -> Any:
    """Pull is shown to two decimals, and is judged against `LEANING` and `PULLED` as it is shown."""
    return np.round(pulls, 2)


def equation_2(own: Floats, nearest: Floats, own_size: Integers, nearest_size: Integers) -> Floats:
    """The paper's Eq. 2 as printed: |q|·Σp / (|p|·(Σp + Σq)), with Σ the summed distances to a group.

    It is not the index that the paper reports, and it can exceed 1.
    """
    to_own = np.nan_to_num(own) * (own_size - 1)
    return ratio(nearest_size * to_own, own_size * (to_own + nearest * nearest_size))
