"""`analyze`: group the places in every window."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

import numpy as np
from scipy.cluster.hierarchy import linkage

from ..data.dataset import Dataset
from ..errors import WaveAtlasError
from ..progress import Progress, unwatched
from ..settings import Settings
from . import transition
from .curves import Curves, build_curves
from .cut import adopt_outliers, cut_tree, own_and_nearest
from .dtw import dtw_matrix, dtw_to
from .result import Analysis
from .silhouette import silhouettes

_DISTANCES_AT_ONCE = 200_000_000  # across all threads; 8 bytes each


def analyze(dataset: Dataset, settings: Settings | None = None, *, progress: Progress = unwatched) -> Analysis:
    """Distances, tree, groups, medoids, silhouettes, transition indices and pull, for every window.

    `progress` is called with the number of windows done and the total.
    """
    curves = build_curves(dataset, settings or Settings())
    if np.isnan(curves.to_level).all():
        raise WaveAtlasError(
            "Comparing places needs their populations. Give --population FILE or --population-column, "
            "or compare only the shape of each curve with --scale shape."
        )
    return analyze_curves(curves, progress=progress)


def analyze_curves(curves: Curves, *, progress: Progress = unwatched) -> Analysis:
    result = Analysis.blank(curves)
    windows = len(curves.starts)
    threads = max(min(os.cpu_count() or 1, 8, _DISTANCES_AT_ONCE // len(curves.counts) ** 2), 1)
    with ThreadPoolExecutor(threads) as pool:
        for done, _ in enumerate(pool.map(lambda index: _fill_window(result, index), range(windows)), start=1):
            progress(done, windows)
    return result


def _fill_window(result: Analysis, index: int) -> None:
    curves, settings = result.curves, result.curves.settings
    window = curves.window(index)
    members, n = window.members, len(window.members)
    at = index, members
    result.status[index] = window.status
    result.mean_count[at] = window.mean_count
    if n < 2:
        result.group[at], result.is_medoid[at] = 1, True
        return

    distances = dtw_matrix(window.compared, variant=settings.dtw)
    tree = result.trees[index, : n - 1] = linkage(distances, cast(Any, settings.linkage))
    clades, undone = cut_tree(tree, settings.groups, settings.min_share / 100)
    labels = adopt_outliers(tree, undone, clades, distances, window.mean_count * curves.to_level[members])
    result.is_outlier[at] = clades < 0
    sizes = np.bincount(labels)
    result.group[at] = labels + 1
    for label in range(len(sizes)):
        own = window.compared[labels == label]
        central = dtw_to(own.mean(axis=0), own, variant=settings.dtw).argmin()
        result.is_medoid[index, members[labels == label][central]] = True

    heights = transition.merge_heights(tree)
    result.beta[at], result.alpha[at], result.gamma[at] = heights
    # With no more distinct curves than groups, the tree has no shape for an index or a silhouette to describe.
    has_shape = np.count_nonzero(tree[:, 2]) >= len(sizes)
    if has_shape:
        result.transition_index[at] = transition.transition_index(*heights)
    if len(sizes) > 1:
        result.cut[index] = (tree[-undone, 2] + (tree[-undone - 1, 2] if undone < n - 1 else 0)) / 2
        own, nearest, toward = own_and_nearest(distances, labels)
        result.pull[at] = transition.pull(own, nearest)
        result.pull_toward[at] = toward + 1
        result.equation_2[at] = transition.equation_2(own, nearest, sizes[labels], sizes[toward])
        if has_shape:
            result.silhouette[at] = silhouettes(own, nearest)
