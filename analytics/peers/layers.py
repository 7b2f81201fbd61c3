"""One run of Riofrío et al.'s method: five clusterings, one-hot encoded, laid out in 2-D and clustered again.

Labels count from 0. Importing this module imports scikit-learn.
"""

import warnings
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np
from minisom import MiniSom
from scipy.spatial.distance import cdist
from sklearn.cluster import AffinityPropagation, AgglomerativeClustering, Birch, KMeans, MiniBatchKMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from ..arrays import Floats, Integers

SOM_SIDE = 8  # cells: several for each of ten groups
FULL_TRAINING = 2000  # steps of a self-organising map that stands alone
FULL_STARTS = 10  # tries of a k-means that stands alone
_MOST_EXEMPLARS = 600  # Affinity propagation keeps several full matrices, so it learns from at most this many places.
_DAMPING = 0.8  # With scikit-learn's 0.5, its messages often swing and never settle.
_BIRCH_THRESHOLD = 0.5  # standard deviations, to start from
_MOST_HALVINGS = 30  # of that threshold: by then only identical places share a subcluster
_PERPLEXITY = 30  # t-SNE's usual number of neighbours, which must stay under a third of the places


@dataclass(frozen=True, eq=False)
class Run:
    first_layer: Integers  # (5, places): the labels of the first layer, in the order of `result.METHODS`
    points: Floats  # (places, 2)
    labels: Integers  # (places,)


def one_thread() -> AbstractContextManager[object]:
    """On tables this small, OpenMP's threads only wait for each other, and make sums depend on the machine."""
    limit: AbstractContextManager[object] = threadpool_limits(1, user_api="openmp")
    return limit


def distinct(points: Floats) -> int:
    return len(np.unique(points, axis=0))


def renumbered(labels: Integers) -> Integers:
    """Without gaps."""
    return np.unique(labels, return_inverse=True)[1]


def evenly(size: int, most: int) -> Integers:
    """Up to `most` of `size` rows, the same ones whatever the seed."""
    return np.linspace(0, size - 1, min(size, most)).round().astype(np.int64)


def seedless_methods(scaled: Floats, groups: int) -> list[Integers]:
    """Affinity propagation, agglomerative clustering (Manhattan, complete) and BIRCH, which every run shares."""
    agglomerative = AgglomerativeClustering(groups, metric="manhattan", linkage="complete").fit_predict(scaled)
    return [renumbered(labels) for labels in (_affinity(scaled), agglomerative, _birch(scaled, groups))]


def _affinity(scaled: Floats) -> Integers:
    """Its seed only breaks ties. If the messages do not settle, the last exemplars stand; with none, one group."""
    model = AffinityPropagation(damping=_DAMPING, max_iter=400, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of which `ConvergenceWarning` is one
        labels: Integers = model.fit(scaled[evenly(len(scaled), _MOST_EXEMPLARS)]).predict(scaled)
    return labels


def _birch(scaled: Floats, groups: int) -> Integers:
    """The threshold halves until there are enough subclusters to group."""
    threshold = _BIRCH_THRESHOLD * float(scaled.std(axis=0).max())
    for _ in range(_MOST_HALVINGS):
        if (found := len(Birch(threshold=threshold, n_clusters=None).fit(scaled).subcluster_centers_)) >= groups:
            break
        threshold /= 2
    labels: Integers = Birch(threshold=threshold, n_clusters=min(groups, found)).fit_predict(scaled)
    return labels


def k_means(points: Floats, groups: int, seed: int, *, starts: int = 1) -> Integers:
    """Places on one point are never split, so there may be fewer groups than asked."""
    model = KMeans(min(groups, distinct(points)), n_init=starts, random_state=seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # Points that differ only by rounding count as one.
        return renumbered(model.fit_predict(points))


def one_hot(first: Integers) -> Floats:
    """A column for each cluster of each method.

    >>> one_hot(np.array([[0, 1, 1], [0, 0, 1]])).astype(int).tolist()
    [[1, 0, 1, 0], [0, 1, 1, 0], [0, 1, 0, 1]]
    """
    return np.hstack([np.eye(labels.max() + 1)[labels] for labels in first])


def embed(features: Floats, embedding: str, seed: int, steps: int = FULL_TRAINING) -> Floats:
    """(places, 2): each place's cell on a self-organising map trained for `steps`, or its t-SNE position."""
    if embedding == "tsne":
        model = TSNE(perplexity=min(_PERPLEXITY, (len(features) - 1) / 3), init="random", random_state=seed)
        return np.asarray(model.fit_transform(features), dtype=float)
    som = MiniSom(SOM_SIDE, SOM_SIDE, features.shape[1], sigma=2, learning_rate=0.5, random_seed=seed)
    som.random_weights_init(features)
    # MiniSom takes the first `steps` rows, so a short training would otherwise never meet the last places.
    som.train(np.random.default_rng(seed).permutation(features), steps, random_order=True)
    cells = cdist(features, som.get_weights().reshape(SOM_SIDE**2, -1)).argmin(axis=1)
    return np.column_stack(np.divmod(cells, SOM_SIDE)).astype(float)


def run_once(
    scaled: Floats, shared: list[Integers], groups: int, embedding: str, seed: int, *, steps: int, starts: int
) -> Run:
    """`shared` is from `seedless_methods`. Each k-means keeps the best of `starts` tries."""
    batches = MiniBatchKMeans(groups, n_init=starts, batch_size=100, max_iter=10, random_state=seed)
    first = np.array([*shared, k_means(scaled, groups, seed, starts=starts), renumbered(batches.fit_predict(scaled))])
    points = embed(one_hot(first), embedding, seed, steps)
    return Run(first, points, k_means(points, groups, seed, starts=starts))
