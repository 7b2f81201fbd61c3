"""Gaussian similarity, and the ε-neighbourhood graph."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy

from ..arrays import Booleans, Floats, Integers
from ..errors import WaveAtlasError
from ..progress import Progress, unwatched
from .distance import locally_scaled, reach
from .options import MOST_COMMUNITIES, NetworkOptions
from .spectrum import CLEAR, FEWEST, clarity, core_of, finest_clear, laplacian, pieces_of

if TYPE_CHECKING:
    import networkx as nx

_USUAL_DEGREE = 10
_RADII = np.geomspace(0.9, 6, 21)  # in units of the usual reach
_MOST_WORK = 20_000_000  # places × links, which is what betweenness costs
_ODD = 1.7  # in the same units: a place with no two others this near belongs to no family
_FEW_LEFT_OUT = 10
_LEAST_SIMILARITY = 1e-12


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
    most = _MOST_WORK // places
    densest = 1.9 * most / places  # the mean degree that a threshold from the data stays within
    if options.recipe == "paper":
        # With raw counts, the clearest split is otherwise a few giants against everyone else.
        unit, densest = float(np.median(reach(distance)) or distance.max() / 100 or 1), min(densest, places / 2)
    else:
        distance, unit = locally_scaled(distance), 1
    sigma = options.sigma or float(f"{max(np.median(scipy.spatial.distance.squareform(distance)), unit):.3g}")
    radii = np.unique(np.minimum(_RADII * unit, _radius_for(distance, densest)))
    usual = np.sort(distance, axis=1)[:, FEWEST - 1] <= _ODD * unit
    graph = Graph(distance, sigma, options.epsilon or _best_epsilon(distance, sigma, radii, usual, progress))
    if len(graph.links) > most:
        raise WaveAtlasError(
            f"At ε = {graph.epsilon} there are {len(graph.links):,} links, and a network of {places:,} places "
            f"can hold {most:,}. Raise ε, or use fewer places."
        )
    return graph


def _best_epsilon(distance: Floats, sigma: float, radii: Floats, usual: Booleans, progress: Progress) -> float:
    """The threshold at which the places fall into clear families or, if none does, that of a sparse graph.

    Leaving out the awkward places makes any graph look clear, so few may be, and each `usual` one is penalised.
    """
    places, similarity = len(distance), gaussian(distance, sigma)
    thresholds = [_threshold(radius, sigma) for radius in radii]
    scores, covered = np.zeros((len(radii), MOST_COMMUNITIES)), np.zeros(len(radii))
    for at, epsilon in enumerate(thresholds):
        progress(at, len(radii))
        weights = _thresholded(similarity, epsilon)
        core = core_of(weights)
        if places - len(core) <= max(places / 20, _FEW_LEFT_OUT):
            covered[at] = usual[core].sum() / max(usual.sum(), 1)
            eigenvalues = np.linalg.eigvalsh(laplacian(weights[np.ix_(core, core)])).astype(float)
            scores[at] = clarity(eigenvalues) * covered[at] ** 4
    scores[:, 0] = 0  # Linking everything always makes one clear family.
    # The best of many thresholds is often just clear by chance, and a dense one would then make a hairball.
    if scores.max() >= 2 * CLEAR:
        count = finest_clear(scores.max(axis=0))
        # Of the thresholds that show them well, the strictest that leaves out the fewest.
        good = scores[:, count - 1] >= max(0.8 * scores[:, count - 1].max(), CLEAR)
        return thresholds[(covered * good).argmax()]
    return _threshold(max(_radius_for(distance, min(_USUAL_DEGREE, max(places / 4, 3))), radii[0]), sigma)


def _radius_for(distance: Floats, degree: float) -> float:
    return float(np.quantile(scipy.spatial.distance.squareform(distance), min(degree / (len(distance) - 1), 1)))


def _threshold(radius: float, sigma: float) -> float:
    """The similarity at this distance, rounded down to few digits so that it can be typed in again."""
    exact = float(gaussian(np.array(radius), sigma).clip(_LEAST_SIMILARITY, 1 - 1e-9))
    digits = 2 - math.floor(math.log10(min(exact, 1 - exact)))
    scale = math.pow(10, digits)
    return (math.ceil(exact * scale) - 1) / scale


def _thresholded(similarity: Floats, epsilon: float) -> Floats:
    weights = np.where(similarity > max(epsilon, _LEAST_SIMILARITY), similarity, 0)
    np.fill_diagonal(weights, 0)
    return weights
