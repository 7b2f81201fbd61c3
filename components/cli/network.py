"""The `network` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from waveatlas.analytics.network.options import DETECTIONS, LATEST, NetworkOptions

from .flags import chosen, data_flags, data_request, option_flags, output_flag

if TYPE_CHECKING:
    from ..words.network import NetworkWords


@click.command()
@data_flags
@option_flags(NetworkOptions)
@output_flag
@click.option(
    "--export",
    "exports",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the graph as .gexf, .graphml, .net (Pajek), .cypher (Neo4j) or .csv (Gephi’s two tables); repeatable.",
)
def network(output: Path | None, exports: tuple[Path, ...], **flags: Any) -> None:
    """Similarity graph and communities."""
    from waveatlas.analytics.network.analysis import build_network
    from waveatlas.analytics.network.export import export_network, files_for

    from ..words.network import NetworkWords
    from . import terminal

    options = chosen(NetworkOptions, flags, until=LATEST)
    request = data_request(flags)
    for path in exports:
        for file in files_for(path):
            request.refuse_as_output(file)
    dataset = terminal.load(request, output)
    with terminal.progress_bars() as report:
        result = build_network(dataset, options, progress=lambda done, total: report("Network", done, total))
    words, graph = NetworkWords(result), result.graph
    for note in words.caveats():
        terminal.say(note)
    terminal.say(
        f"Up to {result.date}: σ = {graph.sigma}, ε = {graph.epsilon}, k = {result.communities.k}, "
        f"{len(graph.links):,} links. {words.pieces()}"
    )
    for path in exports:
        terminal.say(f"Wrote the graph to {' and '.join(map(str, export_network(result, path)))}.")
    terminal.deliver(result.to_frame(), output, lambda: _show(words))


def _show(words: "NetworkWords") -> None:
    from ..words.formats import percent
    from . import terminal

    result = words.network
    cohesion, central = result.cohesion, result.centrality
    if not words.communities:
        terminal.say(words.summary())
        return
    measures = zip(cohesion.intra_density, cohesion.inter_density, cohesion.group_degree, strict=True)
    terminal.show_table(
        f"{words.summary()} Inside and outside are densities of links.",
        ["Community", words.nouns.capitalize(), "Inside", "Outside", "Group degree"],
        (
            (community.number, words.some(community.members), *map(percent, own))
            for community, own in zip(words.communities, measures, strict=True)
        ),
    )
    terminal.show_table(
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
    terminal.show_table(
        "Main bridges",
        [words.noun.capitalize(), "Links", "Closeness", "Betweenness"],
        (
            (words.names[at], result.graph.degree[at], f"{central.closeness[at]:.2f}", percent(central.betweenness[at]))
            for at in (-central.betweenness).argsort(kind="stable")[:5]
        ),
    )
    terminal.say(" ".join([words.firmness(), *words.robustness(), terminal.MORE]).strip())
