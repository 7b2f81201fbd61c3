"""Which parts of a large tree to draw."""

import numpy as np

from ..arrays import Booleans, Floats, Integers

UNFOLDED_UP_TO = 300  # leaves
_TOP_MERGES = 60  # about as many rows as two screens hold
_NEAR_LEAVES = 40  # the largest branch around the chosen leaf that is drawn in full


def open_merges(tree: Floats, cut: float, leaf: int | None) -> Booleans:
    """For each merge, whether it is drawn: the highest, those above the cut, and those around one `leaf`."""
    n, children = len(tree) + 1, tree[:, :2].astype(int)
    if n <= UNFOLDED_UP_TO:
        return np.ones(n - 1, dtype=bool)
    opened = (np.arange(n - 1) >= n - 1 - _TOP_MERGES) | (tree[:, 2] > cut)
    node, near = leaf, None
    for merge, pair in enumerate(children.tolist()):
        if node in pair:
            node, opened[merge] = n + merge, True
            near = merge if tree[merge, 3] <= _NEAR_LEAVES else near
    below = [] if near is None else [near]
    for merge in below:
        opened[merge] = True
        below.extend(child - n for child in children[merge] if child >= n)
    return opened


def tips(tree: Floats, opened: Booleans) -> dict[int, Integers]:
    """The nodes at which the drawing ends, in order from the first branch, each with the leaves that it holds."""
    n, children = len(tree) + 1, tree[:, :2].astype(int).tolist()
    found: dict[int, list[int]] = {}
    waiting: list[tuple[int, int | None]] = [(2 * n - 2, None)]
    while waiting:
        node, tip = waiting.pop()
        if tip is None and (node < n or not opened[node - n]):
            tip, found[node] = node, []
        if node >= n:
            waiting += [(child, tip) for child in reversed(children[node - n])]
        elif tip is not None:
            found[tip].append(node)
    return {tip: np.array(leaves) for tip, leaves in found.items()}


def sole_groups(tree: Floats, leaf_groups: Integers, cut: float) -> list[int]:
    """For each node, the group that all of its leaves are in, or 0 if they differ or it is above the `cut`."""
    groups: list[int] = leaf_groups.tolist()
    for left, right, height, _ in tree.tolist():
        is_whole = groups[int(left)] == groups[int(right)] and height < cut
        groups.append(groups[int(left)] if is_whole else 0)
    return groups
