"""The lists, tables and explanations of the network's page."""

from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.network.options import DETECTIONS, NetworkOptions
from waveatlas.analytics.network.spectrum import STRONG
from waveatlas.analytics.phrases import joined, plural

from ...text.formats import day, number, percent, sentence
from ...text.network.sentences import ISOLATED, NetworkWords
from ..parts import action, attributes, download_link, heading, simple_table
from ..view import View

_MOST_ROWS = 12
_FILES = {
    "network.csv": "Every place and its measures",
    "communities.csv": "The communities’ densities",
    "network.gexf": "GEXF, for Gephi",
    "network_nodes.csv": "Gephi’s table of nodes",
    "network_edges.csv": "Gephi’s table of edges",
    "network.graphml": "GraphML",
    "network.net": "Pajek",
    "network.cypher": "Cypher script, for Neo4j",
}


def _swatch(colour: str) -> Component:
    return html.Span(className="swatch", style={"background": colour})


def _choose(view: View, words: NetworkWords, place: int) -> str:
    return view.link("place", words.network.profiles.rows[place])


def _table(headers: list[str], rows: list[list[Any]]) -> Component:
    return html.Div(simple_table(headers, rows), className="network-table")


def largest(view: View, words: NetworkWords) -> list[Component]:
    """With nothing chosen: the communities, each leading to its most populous member."""
    colours, shown = words.colours(view.palette), sorted(words.communities, key=lambda each: each.rank)[:_MOST_ROWS]
    rows = []
    for community in shown:
        curve = np.nan_to_num(words.typical(community.members))
        peak = f", highest around {day(words.network.profiles.dates[curve.argmax()]).partition(' ')[2]}" * bool(
            curve.any()
        )
        lines = [
            html.Span(words.some(community.members)),
            html.Small(f"Community {community.number}{peak}", className="aside"),
        ]
        content = [_swatch(colours[community.number]), html.Span(lines, className="network-lines")]
        rows.append(action(content, _choose(view, words, community.members[0]), style="row"))
    title = "The communities" if len(shown) == len(words.communities) else f"The {len(shown)} largest communities"
    explanation = f"Each is a set of {words.nouns} linked mostly with each other. Choose one to see its neighbours."
    return [*heading(title, explanation), *(rows or [html.P(words.pieces())])]


def neighbours(view: View, words: NetworkWords, place: int) -> list[Component]:
    network, colours = words.network, words.colours(view.palette)
    graph, number_of = network.graph, network.labels
    degree, nearest, most = int(graph.degree[place]), graph.nearest(place), 6 if view.narrow else _MOST_ROWS

    def row(other: int) -> Component:
        standing = html.Span([_swatch(colours[number_of[other]]), words.standing(other)], className="aside")
        score = html.Span(f"{graph.similarity[place, other]:.2f}".replace("0.00", "<0.01"), className="network-score")
        return action(
            [html.Span(words.names[other], className="grow"), standing, score], _choose(view, words, other), style="row"
        )

    parts: list[Component] = [html.H2(words.names[place], className="place-name")]
    if degree:
        members = words.communities[number_of[place] - 1].members
        company = f", with {words.some(members[members != place], prose=True)}" if len(members) > 1 else ", by itself"
        inside = int((number_of[graph.linked[place]] == number_of[place]).sum())
        border = ", so it sits on a border" * (inside * 3 < degree * 2)
        parts += [
            html.P([_swatch(colours[number_of[place]]), html.Strong(words.standing(place)), f"{company}."]),
            html.P(f"Links inside the community: {inside} of {degree}{border}.", className="explain"),
        ]
    else:
        parts.append(html.P([html.Strong(ISOLATED), f": no other {words.noun} is alike enough for a link."]))
    parts += [
        html.H3(
            [html.Span("Its neighbours" if degree else "The nearest"), html.Span("Similarity")],
            className="network-columns",
        ),
        *map(row, nearest[: min(degree, most) or 5]),
    ]
    if rest := [row(other) for other in nearest[most:degree]]:
        parts.append(html.Details([html.Summary(f"{len(rest)} more {plural('neighbour', len(rest))}"), *rest]))
    note = f"Similarity runs from 0 to 1, and a link needs over {graph.epsilon}. Alike curves may have unlike causes."
    return [*parts, html.P(note, className="fine")]


def members(view: View, words: NetworkWords) -> list[Component]:
    network, colours = words.network, words.colours(view.palette)
    cohesion, rows = network.cohesion, []
    for at, community in enumerate(words.communities):
        names = ", ".join(sorted(words.names[place] for place in community.members))
        title = (
            words.title(community, 14) if view.narrow else f"{community.number} · {words.some(community.members, 3)}"
        )
        summary = html.Summary([_swatch(colours[community.number]), title])
        shares = (cohesion.intra_density[at], cohesion.inter_density[at], cohesion.group_degree[at])
        total = [] if view.narrow else [number(network.profiles.median_level(community.members))]
        rows.append([html.Details([summary, html.P(names, className="explain")]), *total, *map(percent, shares)])
    explanation = (
        "Open a row for all its members. Inside and outside are the shares of possible links that exist (intra- and "
        f"inter-cluster density). Reach is the share of other {words.nouns} that it has a link with (group degree)."
    )
    headers = ["Community", *[f"Median total, {words.unit}"] * (not view.narrow), "Inside", "Outside", "Reach"]
    return [
        *heading("Who is in each community", explanation),
        _table(headers, rows) if rows else html.P(words.pieces()),
    ]


def spectrum_caption(words: NetworkWords) -> str:
    found, options = words.network.communities, words.network.options
    rule = "Each eigenvalue near 1 stands for a group with few links to the rest."
    if not found.k:
        return f"{rule} No piece of this network is large enough to have any."
    if options.communities == found.k:
        why = f"You set k to {found.k}."
    elif options.communities:
        why = f"You set k to {options.communities}, but this network’s pieces make it {found.k}."
    elif found.clear:
        why = f"Here a clear gap follows number {found.k}."
    else:
        why = f"Here no clear gap follows them, so k counts those above {STRONG}: a rule of thumb."
    extra = len(words.communities) - found.k
    more = f" Small separate pieces add {extra:,} more." * (extra > 0 and options.detection != "louvain")
    return f"{rule} {why}{more}"


def methods(words: NetworkWords) -> list[Component]:
    network = words.network
    cohesion, current = network.cohesion, network.options.detection
    rows = [
        [
            action(name, f"detection={key}", style="chip", pressed=key == current),
            int(network.communities.partitions[at].max()),
            *(
                "–" if np.isnan(value) else f"{value:z.2f}"
                for value in (cohesion.modularity[at], cohesion.agreement[at])
            ),
        ]
        for at, (key, name) in enumerate(DETECTIONS.items())
    ]
    note = (
        "Fit (modularity) is higher the more links fall inside communities. "
        "Match (adjusted Rand index) is 1 for the same communities as those shown, and 0 for chance."
    )
    return [
        *heading(
            "Do other methods agree?", "Three ways to divide the same network. Choose one to use it on this page."
        ),
        _table(["Method", "Found", "Fit", "Match"], rows),
        html.P(note, className="fine"),
    ]


def bridges(view: View, words: NetworkWords) -> list[Component]:
    network, chosen = words.network, words.place_at(view.place)
    central = network.centrality
    places = np.argsort(-central.betweenness, kind="stable")[:5].tolist()
    rows = [
        [
            action(
                html.Strong(words.names[place]) if place == chosen else words.names[place], _choose(view, words, place)
            ),
            int(network.graph.degree[place]),
            f"{central.closeness[place]:.2f}",
            percent(central.betweenness[place]),
        ]
        for place in dict.fromkeys(places if chosen is None else [*places, chosen])
    ]
    note = (
        "Paths is the share of shortest paths through it (betweenness). Closeness is 1 if it is linked with all. "
        "A link is a likeness, not a route of infection."
    )
    return [
        *heading("The main bridges", "Their epidemics lie between others that are unlike each other."),
        _table([sentence(words.noun), "Links", "Closeness", "Paths"], rows),
        html.P(note, className="fine"),
    ]


def recipe(view: View, words: NetworkWords) -> list[Component]:
    network, options = words.network, view.options(NetworkOptions)
    graph, metrics = network.graph, network.profiles.metrics
    fatality = ["its deaths per case"] * ({"cases", "deaths"} <= set(metrics))
    people = ["its population"] * bool(np.isfinite(network.profiles.people).any())
    compared = [f"its curves and totals of {joined(metrics)}", *fatality, *people, "the days since its first record"]
    scaling = (
        "Counts are raw, as reported."
        if options.recipe == "paper"
        else "Counts are repaired; a curve gives its shape and timing, and a total gives its rate."
    )

    def origin(given: float) -> str:
        return "as set" if given else "from the data"

    paper = view.display.preset == "elmouden2020"
    switch = (
        action("Return to the standard recipe", "preset=")
        if paper
        else action("See the paper’s own recipe, at 31 May 2020", "preset=elmouden2020")
    )
    offered = paper or view.entry.dataset.dates[0] < np.datetime64(NetworkOptions.presets()["elmouden2020"].until)
    return [
        *heading("What was compared"),
        html.P(
            f"For each {words.noun}: {'; '.join(compared)}. {scaling} The method is that of El Mouden et al. (2020)."
        ),
        html.P(
            f"Similarity falls with distance on a bell curve of width σ = {graph.sigma} "
            f"({origin(options.sigma)}). A link needs more than ε = {graph.epsilon} ({origin(options.epsilon)}), "
            f"which gives each {words.noun} {number(graph.degree.mean())} on average. Change either under Settings."
        ),
        *(html.P(note, className="explain") for note in words.caveats()),
        *[switch] * bool(offered),
    ]


def files() -> list[Component]:
    links = [html.Li(download_link(name, file)) for file, name in _FILES.items()]
    return [
        *heading("Take the network with you"),
        html.Ul(links, className="network-files", **attributes(aria_label="Downloads")),
    ]
