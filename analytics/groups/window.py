"""The method in one window. It needs nothing but its arguments, so it can run anywhere."""

import hashlib
from typing import Any, cast

import numpy as np
import scipy

from ..arrays import Floats, Integers
from . import transition
from .cut import adopt_outliers, cut_tree, own_and_nearest
from .dtw import dtw_matrix, dtw_to
from .options import Settings
from .silhouette import silhouettes


def signature(status: Integers, compared: Floats, levels: Floats, settings: Settings) -> Integers:
    """Two windows with the same signature have the same result."""
    method = f"{compared.shape}{settings.dtw}{settings.linkage}{settings.groups} {settings.min_share}"
    content = b"".join((method.encode(), status.tobytes(), compared.tobytes(), levels.tobytes()))
    return np.frombuffer(hashlib.sha256(content).digest()[:16], dtype=np.int64)


def group_window(compared: Floats, levels: Floats, settings: Settings) -> dict[str, Any]:
    """The `tree`, its `cut`, and those arrays of an `Analysis` that are defined, for the rows of `compared`."""
    n = len(compared)
    if n < 2:
        return {"tree": 0, "cut": np.nan, "group": 1, "is_medoid": True}
    distances = dtw_matrix(compared, variant=settings.dtw)
    tree = scipy.cluster.hierarchy.linkage(distances, cast(Any, settings.linkage))
    clades, undone = cut_tree(tree, settings.groups, settings.min_share / 100)
    labels = adopt_outliers(tree, undone, clades, distances, levels)
    sizes, is_medoid = np.bincount(labels), np.zeros(n, dtype=bool)
    for label in range(len(sizes)):
        rows = np.flatnonzero(labels == label)
        is_medoid[rows[dtw_to(compared[rows].mean(axis=0), compared[rows], variant=settings.dtw).argmin()]] = True
    heights = transition.merge_heights(tree)
    found: dict[str, Any] = dict(zip(("beta", "alpha", "gamma"), heights, strict=True))
    found |= {"tree": tree, "cut": np.nan, "group": labels + 1, "is_medoid": is_medoid, "is_outlier": clades < 0}
    # With no more distinct curves than groups, the tree has no shape for an index or a silhouette to describe.
    has_shape = np.count_nonzero(tree[:, 2]) >= len(sizes)
    if has_shape:
        found["transition_index"] = transition.transition_index(*heights)
    if len(sizes) > 1:
        own, nearest, toward = own_and_nearest(distances, labels)
        found |= {
            "cut": (tree[-undone, 2] + (tree[-undone - 1, 2] if undone < n - 1 else 0)) / 2,
            "pull": transition.pull(own, nearest),
            "pull_toward": toward + 1,
            "equation_2": transition.equation_2(own, nearest, sizes[labels], sizes[toward]),
        }
        if has_shape:
            found["silhouette"] = silhouettes(own, nearest)
    return found
