"""Centrality, robustness and density. A path's length is its number of links."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from ..arrays import Floats, Integers, ratio
from ..progress import Progress, unwatched
from .graph import Graph
from .spectrum import sparse_links

if TYPE_CHECKING:
    import networkx as nx

_MOST_FLOW_WORK = 300_000  # flows × links: about a second


@dataclass(frozen=True, eq=False)
class Centrality:
    closeness: Floats  # (places,): 1 ÷ the mean path to those it reaches, times the share that it reaches
    betweenness: Floats  # (places,): the share of shortest paths between others that pass through it


@dataclass(frozen=True, eq=False)
class Robustness:
    """What must be removed to split the largest piece."""

    places: Integers  # the fewest that split it; none if all its places are linked with each other
    proven: bool  # False if it is too dense to search, so that fewer places might do
    links: Integers  # (links, 2): the fewest that split it
    halving: Integers  # the most central places, up to the one whose removal leaves no part over half its size


@dataclass(frozen=True, eq=False)
class Cohesion:
    """How well the communities hold together."""

    group_degree: Floats  # (communities,): the share of the other places that are linked with it
    intra_density: Floats  # (communities,): the share of its own pairs that are linked
    inter_density: Floats  # (communities,): the same for its pairs with other places
    modularity: Floats  # (methods,)
    agreement: Floats  # (methods,): the adjusted Rand index with the chosen method, over the linked places


def centrality(graph: Graph, *, progress: Progress = unwatched) -> Centrality:
    links = sparse_links(graph.weights)
    lengths = scipy.sparse.csgraph.shortest_path(links, unweighted=True)
    return Centrality(_closeness(lengths), _betweenness(links, lengths, progress))


def _closeness(lengths: Floats) -> Floats:
    """Wasserman and Faust's, which does not call a place central for being in a small piece."""
    joined = np.isfinite(lengths)
    reached = joined.sum(axis=1) - 1
    nearness = np.nan_to_num(ratio(reached, lengths.sum(axis=1, where=joined)))
    closeness: Floats = nearness * (reached / (len(lengths) - 1))
    return closeness


def _betweenness(links: Any, lengths: Floats, progress: Progress) -> Floats:
    """Brandes' algorithm (2001), from every source at once: a row is a source, and each step goes one link further."""
    places, longest = len(lengths), int(lengths[np.isfinite(lengths)].max())
    pairs_at = [np.nonzero(lengths == length) for length in range(longest + 1)]

    def passed_on(amounts: Floats, start: int, stop: int) -> Floats:
        """For each pair that is `stop` links apart, the sum of the `amounts` of its neighbours at `start`."""
        entries: Any = amounts, pairs_at[start]
        sums: Floats = (scipy.sparse.csr_array(entries, shape=links.shape) @ links).toarray()[pairs_at[stop]]
        return sums

    paths = [np.ones(places)]  # by length, how many shortest paths join each pair
    for length in range(1, longest + 1):
        progress(length, 2 * longest)
        paths.append(passed_on(paths[-1], length - 1, length))

    through = np.zeros(places)
    onward = np.zeros(len(paths[-1]))  # for each pair, how much of the source's paths go on beyond its other end
    for length in range(longest - 1, 0, -1):
        progress(2 * longest - length, 2 * longest)
        onward = paths[length] * passed_on((1 + onward) / paths[length + 1], length + 1, length)
        through += np.bincount(pairs_at[length][1], onward, minlength=places)
    return through / ((places - 1) * (places - 2))


def robustness(graph: Graph, betweenness: Floats) -> Robustness:
    members = np.flatnonzero(graph.pieces == 0)
    links = sparse_links(graph.weights)

    def largest_without(removed: Sequence[int]) -> int:
        """The size of the largest part that is left of the piece."""
        rest = np.setdiff1d(members, removed)
        parts = scipy.sparse.csgraph.connected_components(links[rest][:, rest], directed=False)[1]
        return int(np.bincount(parts).max(initial=0))

    piece = graph.as_networkx().subgraph(members.tolist()).copy()
    places, proven = _fewest_places(piece, largest_without)
    cut = sorted(sorted(link) for link in _fewest_links(piece)) if len(members) > 1 else []

    most_central = members[np.argsort(-betweenness[members], kind="stable")].tolist()
    half = max(len(members) / 2, 1)
    # Removing a place never makes a part larger, so the number that is enough can be found by bisection.
    enough = bisect_left(range(len(members)), True, key=lambda count: largest_without(most_central[:count]) <= half)
    return Robustness(
        places=np.array(sorted(places), dtype=np.int64),
        proven=proven,
        links=np.array(cut, dtype=np.int64).reshape(-1, 2),
        halving=np.array(most_central[:enough], dtype=np.int64),
    )


def _fewest_places(piece: "nx.Graph", largest_without: Callable[[Sequence[int]], int]) -> tuple[set[int], bool]:
    """Those whose removal splits the piece, and whether it is proven that fewer would not."""
    import networkx as nx

    if joints := list(nx.articulation_points(piece)):
        return {min(joints, key=lambda joint: largest_without([joint]))}, True
    weakest = min(piece, key=piece.degree)
    around = set(piece[weakest])  # Removing these cuts it off.
    if len(around) == len(piece) - 1:
        return set(), True
    # The search finds a flow from the weakest to each place beyond these, and between each unlinked two of these.
    unlinked_pairs = math.comb(len(around), 2) - piece.subgraph(around).number_of_edges()
    flows = len(piece) - len(around) + unlinked_pairs
    if flows * piece.number_of_edges() > _MOST_FLOW_WORK:
        return around, len(around) == 2  # No single place splits it.
    return nx.minimum_node_cut(piece), True


def _fewest_links(piece: "nx.Graph") -> list[tuple[int, int]]:
    import networkx as nx

    bridge = next(nx.bridges(piece), None)
    return [bridge] if bridge else list(nx.minimum_edge_cut(piece))


def cohesion(graph: Graph, labels: Integers, partitions: Integers) -> Cohesion:
    """`labels` are the chosen method's communities, and `partitions` those of every method."""
    from sklearn.metrics import adjusted_rand_score

    inside = labels == np.arange(1, labels.max() + 1)[:, None]  # (communities, places)
    links_from = inside.astype(float) @ graph.linked  # (communities, places)
    sizes, outsiders = inside.sum(axis=1), (~inside).sum(axis=1)
    linked = graph.degree > 0
    return Cohesion(
        group_degree=ratio(((links_from > 0) & ~inside).sum(axis=1), outsiders),
        intra_density=ratio(links_from.sum(axis=1, where=inside), sizes * (sizes - 1)),
        inter_density=ratio(links_from.sum(axis=1, where=~inside), sizes * outsiders),
        modularity=np.array([_modularity(graph.weights, found) for found in partitions]),
        agreement=np.array([adjusted_rand_score(labels[linked], found[linked]) for found in partitions]),
    )


def _modularity(weights: Floats, labels: Integers) -> float:
    """The share of the links' weight that is inside communities, less the share that chance would put there."""
    whole = weights.sum()
    if not whole:
        return math.nan
    inside = weights[labels[:, None] == labels].sum() / whole
    by_chance = ((np.bincount(labels, weights.sum(axis=1)) / whole) ** 2).sum()
    return float(inside - by_chance)
