"""Three ways to find a graph's communities: absolute and normalised spectral clustering, and Louvain."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from ..arrays import Floats, Integers
from .features import Profiles
from .graph import Graph
from .options import DETECTIONS, NetworkOptions
from .spectrum import by_size, clarity, community_count, core_of, finest_clear, laplacian


@dataclass(frozen=True, eq=False)
class Communities:
    eigenvalues: Floats  # of the pieces of three or more, largest absolute value first
    k: int  # how many eigenvectors the spectral methods use
    partitions: Integers  # (methods, places), in the order of `DETECTIONS`: from 1, and 0 for an isolated place

    @property
    def clear(self) -> bool:
        """Whether a clear gap in the spectrum follows the k-th eigenvalue."""
        return self.k > 0 and finest_clear(clarity(self.eigenvalues)) == self.k

    def by(self, detection: str) -> Integers:
        labels: Integers = self.partitions[list(DETECTIONS).index(detection)]
        return labels


def find_communities(graph: Graph, profiles: Profiles, options: NetworkOptions) -> Communities:
    """No community spans two pieces. They are numbered by their median total, the lowest first."""
    import networkx as nx

    # L is block-diagonal, so each eigenvector belongs to one piece. Clustering piece by piece gives exactly k.
    pieces = [np.flatnonzero(graph.pieces == piece) for piece in np.unique(graph.pieces[core_of(graph.weights)])]
    spectra = [np.linalg.eigh(laplacian(graph.weights[np.ix_(members, members)])) for members in pieces]
    values = np.concatenate([[], *(own for own, _ in spectra)])
    owner = np.repeat(np.arange(len(pieces)), [len(members) for members in pieces] or 0)
    k = min(max(options.communities or community_count(values), len(pieces)), len(values))
    absolute, normalised, louvain = found = np.zeros((len(DETECTIONS), len(graph.degree)), dtype=np.int64)
    for at, (members, (own, vectors)) in enumerate(zip(pieces, spectra, strict=True)):
        share = max((owner[by_size(values)[:k]] == at).sum(), 1)
        absolute[members] = _k_means(vectors[:, by_size(own)[:share]], options.seed)
        # Ng, Jordan and Weiss (2002): the largest eigenvalues with their signs, and rows of unit length.
        top = vectors[:, -max((owner[np.argsort(-values)[:k]] == at).sum(), 1) :]
        normalised[members] = _k_means(top / np.linalg.norm(top, axis=1, keepdims=True).clip(1e-12), options.seed)
    if len(graph.links):
        for number, members in enumerate(nx.community.louvain_communities(graph.as_networkx(), seed=options.seed)):
            louvain[list(members)] = number
    return Communities(values[by_size(values)], k, np.array([_numbered(labels, graph, profiles) for labels in found]))


def _k_means(rows: Floats, seed: int) -> Integers:
    """As many clusters as there are columns."""
    from sklearn.cluster import KMeans

    if rows.shape[1] == 1:
        return np.zeros(len(rows), dtype=np.int64)
    with threadpool_limits(1, "openmp"):  # Threads only slow so small a task.
        labels: Integers = KMeans(rows.shape[1], n_init=20, random_state=seed).fit_predict(rows)
    return labels


def _numbered(labels: Integers, graph: Graph, profiles: Profiles) -> Integers:
    keys = np.where(graph.degree > 0, labels * len(labels) + graph.pieces, -1)
    groups = [np.flatnonzero(keys == key) for key in np.unique(keys[keys >= 0])]
    numbers = np.zeros(len(labels), dtype=np.int64)
    for number, members in enumerate(
        sorted(groups, key=lambda at: (np.nan_to_num(profiles.median_level(at)), at[0])), 1
    ):
        numbers[members] = number
    return numbers
