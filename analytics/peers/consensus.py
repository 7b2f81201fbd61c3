"""Turn runs that disagree into one set of groups."""

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans

from ..arrays import Floats, Integers
from .layers import one_hot, renumbered

MARGIN = 0.1  # the lead in the share of the vote that moves a place: less is within the noise of the seed
_REMNANT = 0.25  # of a starting group: if no more stay, they follow their next choice


def starting_groups(scaled: Floats, shared: list[Integers], groups: int) -> Integers:
    """Ward's clustering of the variables and the seedless methods' labels, refined by k-means. No seed affects it."""
    features = np.hstack([scaled, one_hot(np.array(shared))])
    ward = AgglomerativeClustering(groups, linkage="ward").fit_predict(features)
    centres = np.array([features[ward == group].mean(axis=0) for group in range(groups)])
    return renumbered(KMeans(groups, init=centres, n_init=1).fit_predict(features))


def consensus(runs: Integers, start: Integers) -> Integers:
    """Let the (runs, places) labels vote on each place's group among those of `start`.

    Runs number their clusters arbitrarily, so `start` gives them common names: a run's cluster votes for each
    starting group by their overlap, |A ∩ B| / √(|A| |B|). A place leaves its starting group for one that leads
    it by `MARGIN`, so that a near tie does not turn on the seed. A group that nearly all leave is dissolved.

    >>> consensus(np.array([[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]]), np.array([0, 0, 1, 1, 1, 1])).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    clusters, groups = one_hot(runs), one_hot(start[None])
    size_products = np.outer(clusters.sum(axis=0).clip(1), groups.sum(axis=0).clip(1))
    overlap = clusters.T @ groups / np.sqrt(size_products)
    votes = clusters @ overlap
    scores = votes / votes.sum(axis=1, keepdims=True) + MARGIN * groups
    sizes = np.bincount(scores.argmax(axis=1), minlength=groups.shape[1])
    scores[:, sizes <= _REMNANT * groups.sum(axis=0)] = -1
    return renumbered(scores.argmax(axis=1))
