"""The method in one window: first its tree, which needs no other window and can be grown anywhere, then its groups."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import scipy

from ..arrays import Booleans, Floats, Integers
from . import steady, transition
from .curves import Window
from .cut import adopt_outliers, cut_height, cut_tree
from .distances import distance_sums, membership, own_and_nearest
from .dtw import dtw_matrix, dtw_to
from .options import Settings
from .silhouette import silhouettes

_ROUNDING = 1e-9  # of the largest value compared. Curves that differ by less are identical.


@dataclass(frozen=True, eq=False)
class Grown:
    """A window's tree, cut into branches that stay whole. Under a plain cut, these are the groups."""

    tree: Floats
    branch: Integers  # (members,), from 0
    sums: Floats  # (members, branches): the summed distance to each branch
    is_outlier: Booleans
    cut: float  # the height of a plain cut


def grow_tree(window: Window, settings: Settings) -> Grown:
    n = len(window.members)
    no_outliers = np.zeros(n, dtype=bool)
    if n < 2:
        return Grown(np.empty((0, 4)), np.zeros(n, dtype=np.int64), np.zeros((n, n)), no_outliers, np.nan)
    distances = dtw_matrix(window.compared, variant=settings.dtw)
    tree = scipy.cluster.hierarchy.linkage(distances, cast(Any, settings.linkage))
    tree[tree[:, 2] < _ROUNDING * np.abs(window.compared).max(), 2] = 0
    if settings.is_steady:
        branch = steady.small_branches(tree, window.compared_mean)
        return Grown(tree, branch, distance_sums(distances, branch), no_outliers, np.nan)
    clades, undone = cut_tree(tree, settings.groups, settings.min_share / 100)
    branch = adopt_outliers(tree, undone, clades, distances, window.mean_level)
    return Grown(tree, branch, distance_sums(distances, branch), clades < 0, cut_height(tree, undone))


def group_window(window: Window, grown: Grown, previous: steady.Previous, settings: Settings) -> dict[str, Any]:
    """Those arrays of an `Analysis` that are defined for the window's members."""
    if len(window.members) < 2:
        return {"group": 1, "is_medoid": True}
    by_branch = _groups_of_branches(window, grown, previous.of(window.members), settings)
    labels = by_branch[grown.branch]
    sizes = np.bincount(labels)
    beta, alpha, gamma = transition.merge_heights(grown.tree, ties_at_once=settings.is_steady)
    found = {
        "group": labels + 1,
        "is_medoid": _medoids(window.compared, labels, settings),
        "is_outlier": grown.is_outlier,
        "beta": beta,
        "alpha": alpha,
        "gamma": gamma,
    }
    # With no more distinct curves than groups, the tree has no shape for an index or a silhouette to describe.
    has_shape = np.count_nonzero(grown.tree[:, 2]) >= len(sizes)
    if has_shape:
        found["transition_index"] = transition.transition_index(beta, alpha, gamma)
    if len(sizes) > 1:
        own, nearest, toward = own_and_nearest(grown.sums @ membership(by_branch), labels)
        found["pull"] = transition.pull(own, nearest)
        found["pull_toward"] = toward + 1
        found["equation_2"] = transition.equation_2(own, nearest, sizes[labels], sizes[toward])
        if has_shape:
            found["silhouette"] = silhouettes(own, nearest)
    return found


def _groups_of_branches(window: Window, grown: Grown, previous: steady.Previous, settings: Settings) -> Integers:
    if not settings.is_steady:
        return np.arange(grown.sums.shape[1])
    position = steady.positions(window.compared, window.compared_mean)
    min_share = settings.min_share / 100
    return steady.sort_branches(grown.branch, position, window.mean_level, previous, settings.groups, min_share)


def _medoids(compared: Floats, labels: Integers, settings: Settings) -> Booleans:
    """In each group, the member that is nearest to the group's mean curve."""
    is_medoid = np.zeros(len(labels), dtype=bool)
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        curves = compared[rows]
        is_medoid[rows[dtw_to(curves.mean(axis=0), curves, variant=settings.dtw).argmin()]] = True
    return is_medoid
