"""Centrality, robustness and density, by networkx. A path's length is its number of links."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Integers, ratio
from ..progress import Progress, unwatched
from .graph import Graph

if TYPE_CHECKING:
    import networkx as nx

_SOURCES_AT_ONCE = 20  # between two reports of progress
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
    import networkx as nx

    network, places = graph.as_networkx(), len(graph.degree)
    closeness, paths = np.zeros(places), np.zeros(places)
    for start in range(0, places, _SOURCES_AT_ONCE):
        progress(start, places)
        sources = list(range(start, min(start + _SOURCES_AT_ONCE, places)))
        closeness[sources] = [nx.closeness_centrality(network, place) for place in sources]
        paths += list(nx.betweenness_centrality_subset(network, sources, list(network), normalized=True).values())
    return Centrality(closeness, paths)


def robustness(graph: Graph, betweenness: Floats) -> Robustness:
    import networkx as nx

    members = np.flatnonzero(graph.pieces == 0)
    piece = graph.as_networkx().subgraph(members.tolist()).copy()
    places, proven = _fewest_places(piece)
    links = _fewest_links(piece) if len(members) > 1 else []
    halving = []
    for place in members[np.argsort(-betweenness[members], kind="stable")].tolist():
        if max(map(len, nx.connected_components(piece))) <= max(len(members) / 2, 1):
            break
        piece.remove_node(place)
        halving.append(place)
    cut = np.array(sorted(map(sorted, links)), dtype=np.int64).reshape(-1, 2)
    return Robustness(np.array(sorted(places), dtype=np.int64), proven, cut, np.array(halving, dtype=np.int64))


def _fewest_places(piece: "nx.Graph") -> tuple[set[int], bool]:
    import networkx as nx

    if joints := list(nx.articulation_points(piece)):
        return {
            min(
                joints, key=lambda joint: max(map(len, nx.connected_components(nx.restricted_view(piece, [joint], []))))
            )
        }, True
    weakest = min(piece, key=piece.degree)
    around = set(piece[weakest])
    if len(around) == len(piece) - 1:
        return set(), True
    unlinked_pairs = len(around) * (len(around) - 1) // 2 - piece.subgraph(around).number_of_edges()
    if (len(piece) - len(around) + unlinked_pairs) * piece.number_of_edges() > _MOST_FLOW_WORK:
        return around, len(around) == 2
    return nx.minimum_node_cut(piece), True


def _fewest_links(piece: "nx.Graph") -> list[tuple[int, int]]:
    import networkx as nx

    bridge = next(nx.bridges(piece), None)
    return [bridge] if bridge else list(nx.minimum_edge_cut(piece))


def cohesion(graph: Graph, labels: Integers, partitions: Integers) -> Cohesion:
    """`labels` are the chosen method's communities, and `partitions` those of every method."""
    import networkx as nx
    from sklearn.metrics import adjusted_rand_score

    network, places, linked = graph.as_networkx(), len(labels), graph.degree > 0
    inside = (labels == np.arange(1, labels.max() + 1)[:, None]).astype(float)
    sizes, reaching = inside.sum(axis=1), inside @ graph.linked
    group_degree = [
        nx.group_degree_centrality(network, np.flatnonzero(row).tolist()) if not row.all() else np.nan for row in inside
    ]
    modularity = [
        nx.community.modularity(network, nx.utils.groups(dict(enumerate(found))).values()) if linked.any() else np.nan
        for found in partitions
    ]
    return Cohesion(
        np.array(group_degree),
        ratio((reaching * inside).sum(axis=1), sizes * (sizes - 1)),
        ratio((reaching * (1 - inside)).sum(axis=1), sizes * (places - sizes)),
        np.array(modularity),
        np.array([adjusted_rand_score(labels[linked], found[linked]) for found in partitions]),
    )
