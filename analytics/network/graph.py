"""Gaussian similarity, and the ε-neighbourhood graph."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy

from ..arrays import Booleans, Floats, Integers
from ..errors import WaveAtlasError, setting
from ..progress import Progress, unwatched
from .distance import distance_to_nearest, locally_scaled, reach
from .options import MOST_COMMUNITIES, NetworkOptions
from .spectrum import CLEAR, FEWEST, clarity, core_of, finest_clear, laplacian, pieces_of

if TYPE_CHECKING:
    import networkx as nx

_USUAL_DEGREE = 10  # links a place, where there are no clear families: enough to join most, and few enough to draw
_FEWEST_DEGREE = 3  # the same among few places, where each is linked with a `_LINKED_SHARE` of the others
_LINKED_SHARE = 0.25
_RADII = np.geomspace(0.9, 6, 21)  # that are tried, in units of the usual reach
_MOST_WORK = 20_000_000  # places × links, which is what betweenness costs
_HEADROOM = 0.95  # of the most links: rounding a threshold down adds a few
_ODD = 1.7  # in the same units: a place with no two others this near belongs to no family
_LEFT_OUT_SHARE, _FEW_LEFT_OUT = 0.05, 10  # A threshold that leaves out more than both of these is too strict.
_FAINT = 0.5  # A place whose links weigh less in all would show in the spectrum as a clear family of one.
_COVERAGE_POWER = 4  # Leaving out a tenth of the usual places costs a third of a threshold's score.
_BEYOND_CHANCE = 2 * CLEAR  # The best of many thresholds is often just clear by chance.
_NEARLY_BEST = 0.8  # of the best score
_LEAST_SIMILARITY, _MOST_SIMILARITY = 1e-12, 1 - 1e-9  # A threshold of exactly 0 or 1 has no radius.
_DIGITS = 3  # of σ and ε, so that they can be typed in again


@dataclass(frozen=True, eq=False)
class Graph:
    distance: Floats  # (places, places)
    sigma: float
    epsilon: float

    @cached_property
    def similarity(self) -> Floats:
        return gaussian(self.distance, self.sigma)

    @cached_property
    def weights(self) -> Floats:
        """The similarity of linked places, and 0 for the others."""
        return _thresholded(self.similarity, self.epsilon)

    @cached_property
    def linked(self) -> Booleans:
        return self.weights > 0

    @cached_property
    def degree(self) -> Integers:
        degree: Integers = self.linked.sum(axis=1)
        return degree

    @cached_property
    def links(self) -> Integers:
        """(links, 2): the two places of each."""
        return np.argwhere(np.triu(self.linked))

    @cached_property
    def pieces(self) -> Integers:
        """Each place's connected component, from 0, the largest first."""
        return pieces_of(self.weights)

    @cached_property
    def closest(self) -> Integers:
        """Each place's most similar other, linked or not."""
        closest: Integers = (self.distance + np.diag(np.full(len(self.distance), np.inf))).argmin(axis=1)
        return closest

    def as_networkx(self) -> "nx.Graph":
        """Its nodes are the places' positions, and its edges have a `weight`."""
        import networkx as nx

        return nx.from_numpy_array(self.weights)

    def nearest(self, place: int) -> Integers:
        """All other places, the most similar first."""
        order = np.argsort(self.distance[place], kind="stable")
        return np.delete(order, order == place)

    def epsilon_for(self, degree: float) -> float:
        """The threshold at which places have about this many links on average."""
        return _threshold(_radius_for(self.distance, degree), self.sigma)


def gaussian(distance: Floats, sigma: float) -> Floats:
    """exp(−d² ÷ 2σ²).

    >>> gaussian(np.array([0.0, 2.0]), 2).round(2)
    array([1.  , 0.61])
    """
    with np.errstate(over="ignore"):
        return np.exp(-((distance / sigma) ** 2) / 2)


def link(distance: Floats, options: NetworkOptions, *, progress: Progress = unwatched) -> Graph:
    """The graph, with σ and ε taken from the data unless the options give them."""
    places = len(distance)
    most_links = _MOST_WORK // places
    most_degree = 2 * _HEADROOM * most_links / places
    if options.recipe == "paper":
        unit = _usual_reach(distance)
        # With raw counts, the clearest split is otherwise a few giants against everyone else.
        most_degree = min(most_degree, places / 2)
    else:
        distance, unit = locally_scaled(distance), 1
    median = float(np.median(scipy.spatial.distance.squareform(distance)))
    sigma = options.sigma or float(f"{max(median, unit):.{_DIGITS}g}")
    graph = Graph(distance, sigma, options.epsilon or _best_epsilon(distance, sigma, unit, most_degree, progress))
    if len(graph.links) > most_links:
        raise WaveAtlasError(
            f"At ε = {graph.epsilon} there are {len(graph.links):,} links, and a network of {places:,} places "
            f"can hold {most_links:,}. Raise {setting('epsilon')}, or use fewer places."
        )
    return graph


def _usual_reach(distance: Floats) -> float:
    """If most places have exact twins, a hundredth of the largest distance stands in."""
    return float(np.median(reach(distance)) or distance.max() / 100 or 1)


def _best_epsilon(distance: Floats, sigma: float, unit: float, most_degree: float, progress: Progress) -> float:
    """The threshold at which the places fall into clear families or, if none does, that of a sparse graph.

    Leaving out the awkward places makes any graph look clear, so few may be, and each usual one is penalised.
    """
    places, similarity = len(distance), gaussian(distance, sigma)
    radii = np.unique(np.minimum(_RADII * unit, _radius_for(distance, most_degree)))
    thresholds = [_threshold(radius, sigma) for radius in radii]
    is_usual = distance_to_nearest(distance, FEWEST - 1) <= _ODD * unit
    scores, covered = np.zeros((len(radii), MOST_COMMUNITIES)), np.zeros(len(radii))
    most_left_out = max(places * _LEFT_OUT_SHARE, _FEW_LEFT_OUT)
    best_similarity = gaussian(distance_to_nearest(distance, 1), sigma)
    for at, epsilon in enumerate(thresholds):
        progress(at, len(radii))
        if (best_similarity <= epsilon).sum() > most_left_out:
            continue  # The isolated places alone are too many, which takes no graph to see.
        weights = _thresholded(similarity, epsilon)
        is_faint = weights.sum(axis=1) < _FAINT
        weights[is_faint] = weights[:, is_faint] = 0
        core = core_of(weights)
        if places - len(core) <= most_left_out:
            covered[at] = is_usual[core].sum() / max(is_usual.sum(), 1)
            eigenvalues = np.linalg.eigvalsh(laplacian(weights[np.ix_(core, core)])).astype(float)
            scores[at] = clarity(eigenvalues) * covered[at] ** _COVERAGE_POWER
    scores[:, 0] = 0  # Linking everything always makes one clear family.
    if scores.max() >= _BEYOND_CHANCE:
        for_families = scores[:, finest_clear(scores.max(axis=0)) - 1]
        shows_them = for_families >= max(_NEARLY_BEST * for_families.max(), CLEAR)
        # Of the thresholds that show them well, the strictest that leaves out the fewest.
        return thresholds[np.where(shows_them, covered, 0).argmax()]
    degree = float(np.clip(places * _LINKED_SHARE, _FEWEST_DEGREE, _USUAL_DEGREE))
    return _threshold(max(_radius_for(distance, degree), radii[0]), sigma)


def _radius_for(distance: Floats, degree: float) -> float:
    """The distance within which a place has this many others, on average."""
    share_of_pairs = min(degree / (len(distance) - 1), 1)
    return float(np.quantile(scipy.spatial.distance.squareform(distance), share_of_pairs))


def _threshold(radius: float, sigma: float) -> float:
    """The similarity at this distance, rounded down to `_DIGITS` beyond any leading zeros or nines."""
    exact = float(gaussian(np.array(radius), sigma).clip(_LEAST_SIMILARITY, _MOST_SIMILARITY))
    decimals = _DIGITS - 1 - math.floor(math.log10(min(exact, 1 - exact)))
    scale = math.pow(10, decimals)
    return (math.ceil(exact * scale) - 1) / scale


def _thresholded(similarity: Floats, epsilon: float) -> Floats:
    weights = np.where(similarity > max(epsilon, _LEAST_SIMILARITY), similarity, 0)
    np.fill_diagonal(weights, 0)
    return weights
