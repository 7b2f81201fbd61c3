"""Three ways to find a graph's communities: absolute and normalised spectral clustering, and Louvain."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from threadpoolctl import ThreadpoolController

from ..arrays import Floats, Integers
from .graph import Graph
from .options import DETECTIONS, NetworkOptions
from .profiles import Profiles
from .spectrum import by_size, clarity, community_count, core_of, finest_clear, laplacian

_STARTS = 20  # tries of k-means, of which the best is kept: enough for two seeds to agree
_LEAST_LENGTH = 1e-12  # A row of zeros has no direction, and stays as it is.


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


@dataclass(frozen=True, eq=False)
class _Piece:
    members: Integers
    eigenvalues: Floats  # in ascending order
    eigenvectors: Floats  # a column for each


class Divider:
    """Divides one graph by any of the methods. No community spans two pieces of it.

    L is block-diagonal, so each eigenvector belongs to one piece. Clustering piece by piece gives exactly k.
    """

    def __init__(self, graph: Graph, profiles: Profiles, options: NetworkOptions) -> None:
        self._graph, self._profiles, self._options = graph, profiles, options

    @cached_property
    def _pieces(self) -> list[_Piece]:
        graph, pieces = self._graph, []
        for number in np.unique(graph.pieces[core_of(graph.weights)]):
            members = np.flatnonzero(graph.pieces == number)
            pieces.append(_Piece(members, *np.linalg.eigh(laplacian(graph.weights[np.ix_(members, members)]))))
        return pieces

    @cached_property
    def eigenvalues(self) -> Floats:
        """Of all the pieces, one after another."""
        return np.concatenate([[], *(piece.eigenvalues for piece in self._pieces)])

    @cached_property
    def k(self) -> int:
        """At least one for each piece, and at most one for each place."""
        wanted = self._options.communities or community_count(self.eigenvalues)
        return min(max(wanted, len(self._pieces)), len(self.eigenvalues))

    def labels(self, detection: str) -> Integers:
        """Each place's community, numbered from the lowest median level, or 0 if it is isolated."""
        found = {"absolute": self._absolute, "normalised": self._normalised, "louvain": self._louvain}[detection]()
        linked = self._graph.degree > 0
        keys = found * len(found) + self._graph.pieces  # One label in two pieces is two communities.
        communities = [np.flatnonzero(linked & (keys == key)) for key in np.unique(keys[linked])]
        communities.sort(key=lambda members: (self._profiles.median_height(members), members[0]))
        numbers = np.zeros(len(found), dtype=np.int64)
        for number, members in enumerate(communities, 1):
            numbers[members] = number
        return numbers

    def _shares(self, order: Integers) -> Integers:
        """How many of the first k eigenvalues in this order are each piece's, and at least 1."""
        sizes = np.array([len(piece.members) for piece in self._pieces], dtype=np.int64)
        owner = np.repeat(np.arange(len(sizes)), sizes)
        return np.bincount(owner[order[: self.k]], minlength=len(sizes)).clip(1)

    def _absolute(self) -> Integers:
        """The paper's: the eigenvalues that are largest whatever their sign."""
        labels = np.zeros(len(self._graph.degree), dtype=np.int64)
        for piece, share in zip(self._pieces, self._shares(by_size(self.eigenvalues)), strict=True):
            top = piece.eigenvectors[:, by_size(piece.eigenvalues)[:share]]
            labels[piece.members] = _k_means(top, self._options.seed)
        return labels

    def _normalised(self) -> Integers:
        """Ng, Jordan and Weiss (2002): the largest eigenvalues with their signs, and rows of unit length."""
        labels = np.zeros(len(self._graph.degree), dtype=np.int64)
        for piece, share in zip(self._pieces, self._shares(np.argsort(-self.eigenvalues)), strict=True):
            top = piece.eigenvectors[:, -share:]
            lengths = np.linalg.norm(top, axis=1, keepdims=True).clip(_LEAST_LENGTH)
            labels[piece.members] = _k_means(top / lengths, self._options.seed)
        return labels

    def _louvain(self) -> Integers:
        import networkx as nx

        labels = np.zeros(len(self._graph.degree), dtype=np.int64)
        if len(self._graph.links):
            found = nx.community.louvain_communities(self._graph.as_networkx(), seed=self._options.seed)
            for number, members in enumerate(found):
                labels[list(members)] = number
        return labels


def find_communities(graph: Graph, profiles: Profiles, options: NetworkOptions) -> Communities:
    """By every method, so that they can be compared."""
    divider = Divider(graph, profiles, options)
    partitions = np.array([divider.labels(detection) for detection in DETECTIONS])
    return Communities(divider.eigenvalues[by_size(divider.eigenvalues)], divider.k, partitions)


def _k_means(rows: Floats, seed: int) -> Integers:
    """As many clusters as there are columns."""
    from sklearn.cluster import KMeans

    if rows.shape[1] == 1:
        return np.zeros(len(rows), dtype=np.int64)
    with _thread_pools().limit(limits=1, user_api="openmp"):  # Threads only slow so small a task.
        labels: Integers = KMeans(rows.shape[1], n_init=_STARTS, random_state=seed).fit_predict(rows)
    return labels


@cache
def _thread_pools() -> ThreadpoolController:
    """Finding them takes as long as a clustering. They are all there once scikit-learn is imported."""
    return ThreadpoolController()
