"""The lists, tables and explanations of the network's page."""

from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.network.options import DETECTIONS, PAPER_DATE
from waveatlas.analytics.phrases import plural

from ...charts.look import place_link
from ...charts.network.colours import community_colours
from ...methods.method import Table
from ...methods.network import NETWORK
from ...text.formats import percent, sentence, significant
from ...text.network import workings
from ...text.network.sentences import ISOLATED, Community, NetworkWords
from ..naming import on_page
from ..parts import action, attributes, download_link, heading, simple_table
from ..view import View

_MOST_ROWS, _MOST_NARROW_ROWS = 12, 6
_FEW_ROWS = 5  # of bridges, and of the places nearest an isolated one
_WELL_INSIDE = 2 / 3  # of its links: with fewer in its own community, a place is on a border
_PAPER = "elmouden2020"


def _swatch(colour: str) -> Component:
    return html.Span(className="swatch", style={"background": colour})


def _choose(words: NetworkWords, place: int) -> str:
    return place_link(words.network.dataset, words.network.profiles.rows[place])


def _table(headers: list[str], rows: list[list[Any]]) -> Component:
    return html.Div(simple_table(headers, rows), className="network-table")


def _described(words: NetworkWords, community: Community) -> str:
    profiles = words.network.profiles
    curve = np.nan_to_num(profiles.median_curve(community.members))
    if not curve.any():
        return f"Community {community.number}"
    return f"Community {community.number}, highest around {profiles.dates[curve.argmax()].item():%B %Y}"


def largest(view: View, words: NetworkWords) -> list[Component]:
    """With nothing chosen: the communities, each leading to its most populous member."""
    colours = community_colours(words, view.look.palette)
    shown = sorted(words.communities, key=lambda each: each.rank)[:_MOST_ROWS]
    rows = []
    for community in shown:
        lines = [html.Span(words.some(community.members)), html.Small(_described(words, community), className="aside")]
        content = [_swatch(colours[community.number]), html.Span(lines, className="network-lines")]
        rows.append(action(content, _choose(words, community.members[0]), style="row"))
    title = "The communities" if len(shown) == len(words.communities) else f"The {len(shown)} largest communities"
    explanation = f"Each is a set of {words.nouns} linked mostly with each other. Choose one to see its neighbours."
    return [*heading(title, explanation), *(rows or [html.P(workings.pieces(words))])]


def neighbours(view: View, words: NetworkWords, place: int) -> list[Component]:
    network, colours = words.network, community_colours(words, view.look.palette)
    graph, number_of = network.graph, network.labels
    degree, nearest = int(graph.degree[place]), graph.nearest(place)
    most = _MOST_NARROW_ROWS if view.look.narrow else _MOST_ROWS

    def row(other: int) -> Component:
        standing = html.Span([_swatch(colours[number_of[other]]), words.standing(other)], className="aside")
        score = html.Span(f"{graph.similarity[place, other]:.2f}".replace("0.00", "<0.01"), className="network-score")
        return action(
            [html.Span(words.names[other], className="grow"), standing, score], _choose(words, other), style="row"
        )

    parts: list[Component] = [html.H2(words.names[place], className="place-name")]
    if degree:
        members = words.communities[number_of[place] - 1].members
        company = f", with {words.some(members[members != place], prose=True)}" if len(members) > 1 else ", by itself"
        inside = int((number_of[graph.linked[place]] == number_of[place]).sum())
        border = ", so it sits on a border" if inside < _WELL_INSIDE * degree else ""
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
        *map(row, nearest[: min(degree, most) or _FEW_ROWS]),
    ]
    if rest := [row(other) for other in nearest[most:degree]]:
        parts.append(html.Details([html.Summary(f"{len(rest)} more {plural('neighbour', len(rest))}"), *rest]))
    note = f"Similarity runs from 0 to 1, and a link needs over {graph.epsilon}. Alike curves may have unlike causes."
    return [*parts, html.P(note, className="fine")]


def members(view: View, words: NetworkWords) -> list[Component]:
    network, colours = words.network, community_colours(words, view.look.palette)
    cohesion, rows = network.cohesion, []
    for at, community in enumerate(words.communities):
        names = ", ".join(sorted(words.names[place] for place in community.members))
        title = (
            words.title(community, 11)
            if view.look.narrow
            else f"{community.number} · {words.some(community.members, 3)}"
        )
        summary = html.Summary([_swatch(colours[community.number]), title])
        shares = (cohesion.intra_density[at], cohesion.inter_density[at], cohesion.group_degree[at])
        total = [] if view.look.narrow else [significant(network.profiles.median_level(community.members))]
        rows.append([html.Details([summary, html.P(names, className="explain")]), *total, *map(percent, shares)])
    explanation = (
        "Open a row for all its members. Inside and outside are the shares of possible links that exist (intra- and "
        f"inter-cluster density). Reach is the share of other {words.nouns} that it has a link with (group degree)."
    )
    overall = [] if view.look.narrow else [workings.overall_heading(words)]
    headers = ["Community", *overall, "Inside", "Outside", "Reach"]
    return [
        *heading("Who is in each community", explanation),
        _table(headers, rows) if rows else html.P(workings.pieces(words)),
    ]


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


def bridges(words: NetworkWords, chosen: int | None) -> list[Component]:
    network, central = words.network, words.network.centrality
    places = np.argsort(-central.betweenness, kind="stable")[:_FEW_ROWS].tolist()
    rows = [
        [
            action(html.Strong(words.names[place]) if place == chosen else words.names[place], _choose(words, place)),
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
        *heading("The main bridges", "Their curves lie between others that are unlike each other."),
        _table([sentence(words.noun), "Links", "Closeness", "Paths"], rows),
        html.P(note, className="fine"),
    ]


def recipe(view: View, words: NetworkWords) -> list[Component]:
    parts = [
        *heading("What was compared"),
        html.P(workings.compared(words)),
        html.P(f"{workings.linking(words)} Change either under Settings."),
        *(html.P(on_page(note), className="explain") for note in workings.caveats(words)),
    ]
    first, last = view.query.dataset.dates[[0, -1]].tolist()
    if view.display.preset == _PAPER:
        parts.append(action("Return to the standard recipe", "preset="))
    elif first < PAPER_DATE <= last:
        parts.append(action(f"See the paper’s own recipe, at {PAPER_DATE.day} {PAPER_DATE:%B %Y}", f"preset={_PAPER}"))
    return parts


def files() -> list[Component]:
    links = [
        html.Li(download_link(each.title, f"{each.download}.csv" if isinstance(each, Table) else each.download))
        for each in NETWORK.downloads
    ]
    return [
        *heading("Take the network with you"),
        html.Ul(links, className="network-files", **attributes(aria_label="Downloads")),
    ]
