"""Where to draw each place, so that communities stand apart and no dot hides another."""

import math

import numpy as np
import scipy

from ..arrays import Floats, Integers
from ..nudging import nudged_apart
from .graph import Graph
from .spectrum import core_of

_ACROSS = 4  # the length of a link between two communities; one within a community has length 1
_LONGEST_PATHS = 0.85  # a quantile: a long tail or a separate piece would squeeze everything else into a corner
_FLATTENING = 0.75  # a power of the path lengths, which gives near neighbours more room
_JITTER = 0.05  # without which twins would never part
_SPACING = 0.56  # the least distance between dots, as a share of what an even spread would give each
_WIDEST_SPACING = 0.09  # of the height: more would hide the communities of a small network
_EVENNESS = 0.6  # how strongly the dots are drawn towards an even spread along each axis
_ASPECT = 1.4  # width ÷ height
_NUDGES, _NUDGE = 80, 1 / 3  # Many gentle nudges settle; a few strong ones swing.

# The rows of pairs and isolated places, below the rest.
_SHELF_TOP, _SHELF_ROWS = -0.16, 4
_FEWEST_COLUMNS, _MOST_COLUMNS = 8, 36
_ROW_HEIGHT, _ROW_TO_COLUMN = 0.07, 1.6  # the tallest row, and a row's height over a column's width


def positions(graph: Graph, labels: Integers) -> Floats:
    """(places, 2), with x from 0 to 1. The larger pieces have y from 0 to 1.

    Pairs and isolated places have no position that means anything, so they are in rows below 0.
    """
    placed = np.zeros((len(labels), 2))
    core = core_of(graph.weights)
    if len(core):
        placed[core] = _spread(_by_paths(graph.linked[np.ix_(core, core)].astype(float), labels[core]))
    by_piece = np.argsort(graph.pieces, kind="stable")
    loose = by_piece[~np.isin(by_piece, core)]
    placed[loose] = _shelved(len(loose))
    return placed


def _shelved(count: int) -> Floats:
    pairs_a_row = math.ceil(count / (2 * _SHELF_ROWS))  # so that a pair shares a row
    columns = min(max(2 * pairs_a_row, _FEWEST_COLUMNS), _MOST_COLUMNS)
    row, column = np.divmod(np.arange(count), columns)
    height = min(_ROW_HEIGHT, _ROW_TO_COLUMN / columns)
    return np.column_stack([column / (columns - 1), _SHELF_TOP - row * height])


def _by_paths(linked: Floats, labels: Integers) -> Floats:
    """Distances on the page follow path lengths in the graph, by multidimensional scaling."""
    from sklearn.manifold import smacof

    lengths = linked * np.where(labels[:, None] == labels, 1, _ACROSS)
    paths = scipy.sparse.csgraph.shortest_path(lengths, directed=False)
    longest = max(np.quantile(paths[np.isfinite(paths)], _LONGEST_PATHS), _ACROSS)
    paths = np.minimum(paths, longest) ** _FLATTENING
    start = _classical_scaling(paths)
    # An eigenvector's sign is arbitrary. Fixing it keeps the picture from flipping when the date moves.
    start *= np.where(start.T @ (labels - labels.mean()) < 0, -1, 1)
    start += np.random.default_rng(0).normal(0, _JITTER, start.shape)
    points: Floats = smacof(paths, init=start, n_init=1, max_iter=150, eps=1e-6)[0]
    return points


def _classical_scaling(distance: Floats) -> Floats:
    """(places, 2): along the two leading eigenvectors of the doubly centred squares."""
    squares = distance**2
    centred = squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean()
    values, vectors = scipy.linalg.eigh(centred, subset_by_index=(len(centred) - 2, len(centred) - 1))
    points: Floats = np.flip(vectors * np.sqrt(np.abs(values)), axis=1)
    return points


def _spread(points: Floats) -> Floats:
    """Fit the points into the unit square, and push apart those that would touch."""
    ranks = points.argsort(axis=0).argsort(axis=0)
    points = points / np.ptp(points, axis=0) + _EVENNESS * ranks / len(points)
    gap = min(_SPACING * math.sqrt(_ASPECT / len(points)), _WIDEST_SPACING)
    for _ in range(_NUDGES):
        points = nudged_apart(_in_unit_square(points) * [_ASPECT, 1], gap, _NUDGE)
    return _in_unit_square(points)


def _in_unit_square(points: Floats) -> Floats:
    fitted: Floats = (points - points.min(axis=0)) / np.ptp(points, axis=0)
    return fitted
