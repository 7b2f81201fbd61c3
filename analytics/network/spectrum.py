"""The eigenvalues of L = D^-½ W D^-½, and the number of communities that they show."""

from typing import Any

import numpy as np
import scipy

from ..arrays import Floats, Integers
from .options import MOST_COMMUNITIES

FEWEST = 3  # places in a piece that is clustered, and on average in a community
CLEAR = 0.15  # the least `clarity` of a clear gap
STRONG = 0.85  # with no clear gap, each eigenvalue above this counts as a community
_SLACK_COST = 2  # A gap means little after an eigenvalue that is itself far from 1.
_AS_CLEAR = 0.5  # of the best `clarity`: a finer split that scores this much is preferred
_ROUNDING = 1e-9


def sparse_links(weights: Floats) -> Any:
    """A sparse matrix with 1 for each link."""
    return scipy.sparse.csr_array(weights > 0, dtype=float)


def pieces_of(weights: Floats) -> Integers:
    """The connected component of each place, from 0, the largest first."""
    labels = scipy.sparse.csgraph.connected_components(sparse_links(weights), directed=False)[1]
    largest_first = np.argsort(-np.bincount(labels), kind="stable")
    ranks: Integers = np.argsort(largest_first)[labels]
    return ranks


def core_of(weights: Floats) -> Integers:
    """The places in pieces of at least `FEWEST`. A pair needs no clustering, and would only add an eigenvalue of 1."""
    pieces = pieces_of(weights)
    return np.flatnonzero(np.bincount(pieces)[pieces] >= FEWEST)


def laplacian(weights: Floats) -> Floats:
    """The paper's "absolute Laplacian". W holds each place's similarity with itself, which is 1.

    Without that diagonal, a chain of places has an eigenvalue near −1, whose eigenvector parts each from the next.
    """
    similarity = weights + np.eye(len(weights))
    scale = similarity.sum(axis=1) ** -0.5
    matrix: Floats = scale[:, None] * similarity * scale
    return matrix


def by_size(eigenvalues: Floats) -> Integers:
    """The order of the eigenvalues, largest absolute value first."""
    return np.argsort(-np.abs(eigenvalues), kind="stable")


def clarity(eigenvalues: Floats) -> Floats:
    """For k = 1, 2, …: the gap after the k-th largest absolute eigenvalue, less twice that one's distance from 1.

    k separate cliques score nearly 1.

    >>> clarity(np.array([1, 0.95, -0.3, 0.2, 0.1, 0]))[:3].round(2)
    array([0.05, 0.55, 0.  ])
    """
    slack = 1 - np.abs(eigenvalues[by_size(eigenvalues)])
    most = min(len(slack) // FEWEST, MOST_COMMUNITIES)
    scores = np.zeros(MOST_COMMUNITIES)
    scores[:most] = slack[1 : most + 1] - (1 + _SLACK_COST) * slack[:most]
    return scores


def finest_clear(scores: Floats) -> int:
    """The largest k that is clear, and at least half as clear as any; 0 if there is none.

    The clearest of all would often merge two families because a third is further off.
    """
    clear = np.flatnonzero(scores >= max(CLEAR, scores.max() * _AS_CLEAR))
    return int(clear[-1]) + 1 if len(clear) else 0


def community_count(eigenvalues: Floats) -> int:
    """k, from the spectrum alone."""
    pieces = int((eigenvalues > 1 - _ROUNDING).sum())  # Many small ones must not use up the large one's share.
    strong = int((np.abs(eigenvalues) > STRONG).sum())
    return finest_clear(clarity(eigenvalues)) or min(strong, MOST_COMMUNITIES + pieces - 1)
