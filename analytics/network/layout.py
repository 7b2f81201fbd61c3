"""Where to draw each place, so that communities stand apart and no dot hides another."""

import math

import numpy as np
import scipy

from ..arrays import Floats, Integers
from .graph import Graph
from .spectrum import core_of

_ACROSS = 4  # the length of a link between two communities; one within a community has length 1
_SPACING = 0.56  # the least distance between dots, as a share of what an even spread would give each
_EVENNESS = 0.6  # how strongly the dots are drawn towards an even spread along each axis
_ASPECT = 1.4  # width ÷ height


def positions(graph: Graph, labels: Integers) -> Floats:
    """(places, 2), with x from 0 to 1. The larger pieces have y from 0 to 1.

    Pairs and isolated places have no position that means anything, so they are in rows below 0.
    """
    placed = np.zeros((len(labels), 2))
    core = core_of(graph.weights)
    if len(core):
        placed[core] = _spread(_by_paths(graph.linked[np.ix_(core, core)] * 1.0, labels[core]))
    loose = [place for place in np.argsort(graph.pieces, kind="stable") if place not in core]
    columns = min(max(2 * math.ceil(len(loose) / 8), 8), 36)  # even, so that a pair shares a row
    for at, place in enumerate(loose):
        placed[place] = at % columns / (columns - 1), -0.16 - at // columns * min(0.07, 1.6 / columns)
    return placed


def _by_paths(linked: Floats, labels: Integers) -> Floats:
    """Distances on the page follow path lengths in the graph, by multidimensional scaling."""
    from sklearn.manifold import smacof

    paths = scipy.sparse.csgraph.shortest_path(linked * np.where(labels[:, None] == labels, 1, _ACROSS), directed=False)
    joined = np.isfinite(paths)
    # A long tail or a separate piece would otherwise squeeze everything else into a corner.
    paths = np.minimum(paths, max(np.quantile(paths[joined], 0.85), _ACROSS)) ** 0.75
    squares = paths**2
    values, vectors = np.linalg.eigh(squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean())
    start = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    # An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping when the date moves.
    start *= np.where(start.T @ (labels - labels.mean()) < 0, -1, 1)
    start += np.random.default_rng(0).normal(0, 0.05, start.shape)  # Twins would never part.
    points: Floats = smacof(paths, init=start, n_init=1, max_iter=150, eps=1e-6)[0]
    return points


def _spread(points: Floats) -> Floats:
    """Fit the points into the unit square, and push apart those that would touch."""
    box = np.array([_ASPECT, 1])
    points = points / np.ptp(points, axis=0) + _EVENNESS * points.argsort(axis=0).argsort(axis=0) / len(points)
    least = min(_SPACING * math.sqrt(_ASPECT / len(points)), 0.09)
    for _ in range(80):
        points = (points - points.min(axis=0)) / np.ptp(points, axis=0) * box
        first, second = scipy.spatial.KDTree(points).query_pairs(least, output_type="ndarray").T
        apart = points[first] - points[second]
        length = np.linalg.norm(apart, axis=1, keepdims=True).clip(1e-9)
        push = apart / length * (least - length) / 3
        np.add.at(points, first, push)
        np.add.at(points, second, -push)
    fitted: Floats = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return fitted
