"""The network, for a person at a terminal."""

from collections.abc import Iterator

from waveatlas.analytics import Network
from waveatlas.analytics.network.options import DETECTIONS

from ..formats import percent
from ..summary import MORE, Block, Summary
from . import workings
from .sentences import NetworkWords

_BRIDGES = 5


def notices(result: Network) -> Iterator[str]:
    words, graph = NetworkWords(result), result.graph
    yield from workings.caveats(words)
    yield (
        f"Up to {result.date}: σ = {graph.sigma}, ε = {graph.epsilon}, k = {result.communities.k}, "
        f"{len(graph.links):,} links. {workings.pieces(words)}"
    )


def summary(result: Network) -> Summary:
    words = NetworkWords(result)
    cohesion, central = result.cohesion, result.centrality
    if not words.communities:
        yield words.headline()
        return
    measures = zip(cohesion.intra_density, cohesion.inter_density, cohesion.group_degree, strict=True)
    yield Block(
        f"{words.headline()} Inside and outside are densities of links.",
        ["Community", words.nouns.capitalize(), "Inside", "Outside", "Group degree"],
        (
            (community.number, words.some(community.members), *map(percent, own))
            for community, own in zip(words.communities, measures, strict=True)
        ),
    )
    yield Block(
        "The three methods",
        ["Method", "Communities", "Modularity", "Agreement"],
        (
            (
                name,
                result.communities.partitions[at].max(),
                f"{cohesion.modularity[at]:z.2f}",
                f"{cohesion.agreement[at]:z.2f}",
            )
            for at, name in enumerate(DETECTIONS.values())
        ),
    )
    yield Block(
        "Main bridges",
        [words.noun.capitalize(), "Links", "Closeness", "Betweenness"],
        (
            (words.names[at], result.graph.degree[at], f"{central.closeness[at]:.2f}", percent(central.betweenness[at]))
            for at in (-central.betweenness).argsort(kind="stable")[:_BRIDGES]
        ),
    )
    yield " ".join(filter(None, (words.firmness(), workings.robustness(words), MORE)))
