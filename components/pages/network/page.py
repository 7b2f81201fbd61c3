"""The page of the similarity network: which epidemics have run alike overall."""

from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.network.options import LATEST, NetworkOptions
from waveatlas.analytics.network.over_time import companions_kept
from waveatlas.analytics.phrases import joined

from ...charts.network.graph import STRONGEST, community_map, drawn_links, network_graph
from ...charts.network.measures import degree_histogram, spectrum, typical_curves
from ...charts.network.over_time import community_flows, with_shown
from ...methods.network import NETWORK, history_job
from ...text.formats import sentence
from ...text.network.sentences import NetworkWords
from ...work.jobs import PendingError
from ..parts import Page, Updates, action, attributes, card, chart, heading, progress_bar, progress_of
from ..view import View
from . import panels

_TEXTS = (
    *("graph-heading", "tools", "side", "map-heading", "curves-heading", "history-heading", "members"),
    *("spectrum-heading", "methods", "degrees-heading", "robustness", "bridges", "recipe", "files"),
)
_CHARTS = ("graph", "map", "curves", "history", "spectrum", "degrees")


def layout() -> list[Component]:
    def part(name: str, **more: Any) -> Component:
        return html.Div(id=f"network-{name}", **more)

    return [
        card(part("graph-heading"), part("tools", className="tools"), chart("network-graph"), className="main-card"),
        card(part("side"), className="side-card network-side"),
        card(part("map-heading"), chart("network-map"), className="main-card"),
        card(
            part("curves-heading"), html.Div(chart("network-curves"), id="network-curves-height"), className="side-card"
        ),
        card(part("history-heading"), html.Div(chart("network-history"), id="network-history-ready"), className="wide"),
        card(part("members"), className="wide"),
        card(part("spectrum-heading"), chart("network-spectrum"), className="main-card"),
        card(part("methods"), className=""),
        card(part("degrees-heading"), chart("network-degrees"), part("robustness"), className="main-card"),
        card(part("bridges"), className=""),
        card(part("recipe"), className="main-card"),
        card(part("files"), className=""),
    ]


def draw(view: View) -> Updates:
    words = NetworkWords(view.query.result(NETWORK))
    chosen, rows = words.place_at(view.place), len(words.coloured(view.palette))
    whose = "" if words.network.profiles.per_million else "the shape for "
    own = (
        f" The thin line is {whose}{words.spoken[chosen]}."
        if chosen is not None and words.network.labels[chosen]
        else ""
    )
    texts = {
        "graph-heading": heading("Who is linked with whom", _graph_caption(words)),
        "tools": _tools(view, words),
        "side": panels.largest(view, words) if chosen is None else panels.neighbours(view, words, chosen),
        "map-heading": heading("The communities on the map", "Geography plays no part in finding them."),
        "curves-heading": heading(
            "How each community’s epidemic ran",
            f"{sentence(words.unit)} a day: the median, each on its own scale.{own}",
        ),
        "members": panels.members(view, words),
        "spectrum-heading": heading("How many communities there are", panels.spectrum_caption(words)),
        "methods": panels.methods(words),
        "degrees-heading": heading("How well it holds together", words.pieces()),
        "robustness": html.P(" ".join(words.robustness()), className="explain"),
        "bridges": panels.bridges(view, words),
        "recipe": panels.recipe(view, words),
        "files": panels.files(),
    }
    charts = {
        "graph": network_graph,
        "map": community_map,
        "curves": typical_curves,
        "spectrum": spectrum,
        "degrees": degree_histogram,
    }
    return {
        "headline": _headline(view, words),
        "standfirst": _standfirst(view, words),
        "network-curves-height.style": {"height": max(70 + 48 * rows, 240)},
        **{f"network-{name}.children": children for name, children in texts.items()},
        **{f"network-{name}.figure": drawing(view, words) for name, drawing in charts.items()},
        **_history(view, words),
    }


def _headline(view: View, words: NetworkWords) -> str:
    if view.place is None:
        return words.summary()
    name, place, network = view.words.the(view.place), words.place_at(view.place), words.network
    if place is None and view.words.names[view.place] not in network.left_out:
        return (
            f"The network holds the {words.count(len(words.names))} with the most {words.metric}, "
            f"and {name} is not one."
        )
    if place is None:
        return f"{sentence(name)} had reported no {words.metric} by {words.when}, so it is not in the network."
    degree = network.graph.degree[place]
    nearest = [words.spoken[other] for other in network.graph.nearest(place)[: min(max(degree, 1), 3)]]
    if not degree:
        return f"Up to {words.when}, no epidemic ran closely like that of {name}; {nearest[0]} came nearest."
    those = "those" if degree > 1 else "that"
    return f"Up to {words.when}, the epidemic in {name} ran most like {those} in {joined(nearest)}."


def _standfirst(view: View, words: NetworkWords) -> str:
    options, metrics = view.options(NetworkOptions), joined(words.network.profiles.metrics)
    measure = (
        f"This is the recipe of El Mouden et al. (2020): raw counts of {metrics}, so size counts for much."
        if options.recipe == "paper"
        else f"{sentence(words.nouns)} are linked when their {metrics} have run alike from the start."
    )
    fixed = f"The date is fixed at {words.when}, whatever the slider shows." * (options.until != LATEST)
    silent = view.place is not None and view.analysis.status[view.window, view.place] == Status.NOT_REPORTING
    caveat = "It has stopped reporting, so this compares only what it did report, and says little." * bool(silent)
    held, begun = len(words.names), len(view.words.names) - len(words.network.left_out)
    largest = f"Of {begun:,}, it holds the {held:,} with the most {words.metric}." * (held < begun)
    return " ".join(filter(None, (caveat, measure, largest, words.firmness(), fixed)))


def _graph_caption(words: NetworkWords) -> str:
    links, drawn = len(words.network.graph.links), len(drawn_links(words))
    apart = " Communities are spaced apart for clarity." * (len(words.communities) > 1)
    thinned = f" Of {links:,} links, each dot’s {STRONGEST} strongest are drawn, and all of the chosen one’s."
    return f"Each dot is a {words.noun}, and a line joins two that ran alike.{apart}" + thinned * (drawn < links)


def _tools(view: View, words: NetworkWords) -> list[Component]:
    graph, options = words.network.graph, view.options(NetworkOptions)
    degree = max(graph.degree.mean(), 0.5)
    steps = [
        action("Fewer links", f"epsilon={graph.epsilon_for(degree / 1.6)}", style="segment"),
        action("Automatic", "epsilon=", style="segment", pressed=not options.epsilon),
        action("More links", f"epsilon={graph.epsilon_for(degree * 1.6)}", style="segment"),
    ]
    tools = [html.Div(steps, className="segments", role="group", **attributes(aria_label="Number of links"))]
    return [*tools, action("Follow the slider’s date", f"until={LATEST}")] if options.until != LATEST else [*tools]


def _history(view: View, words: NetworkWords) -> Updates:
    """It takes several networks, so the rest of the page does not wait for it."""
    title = "How the communities change with the date"
    try:
        history = with_shown(view.if_ready(history_job(view.query)), words)
    except PendingError as pending:
        return {
            "network-history-heading.children": [*heading(title), progress_bar(pending)],
            "network-history-ready.style": {"visibility": "hidden", "height": 0, "overflow": "hidden"},
            "pending": progress_of(pending),
            "partial": True,
        }
    kept = [share for share in map(companions_kept, history.labels[:-1], history.labels[1:]) if not np.isnan(share)]
    caption = (
        "Each column is the network up to that date, with a block for each community; "
        f"colours are those of {words.when}. Choose a column to go there."
    )
    if kept:
        caption += f" On average, {np.mean(kept):.0%} of the pairs that share a community still do at the next date."
    return {
        "network-history-heading.children": heading(title, caption),
        "network-history-ready.style": {},
        "network-history.figure": community_flows(view, words, history),
    }


PAGE = Page(
    layout,
    (
        *(f"network-{name}.children" for name in _TEXTS),
        *(f"network-{name}.figure" for name in _CHARTS),
        "network-curves-height.style",
        "network-history-ready.style",
    ),
    draw,
    clickable=("network-graph", "network-map", "network-history"),
    own_lead=True,
)
