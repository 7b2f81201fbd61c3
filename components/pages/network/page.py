"""The page of the similarity network: which epidemics have run alike overall."""

import math
from contextlib import suppress
from typing import Any

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.fixed_dates import LATEST
from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.network.options import NetworkOptions

from ...charts.network.colours import coloured
from ...charts.network.graph import community_map, graph_caption, network_graph
from ...charts.network.measures import curves_caption, degree_histogram, spectrum, typical_curves
from ...charts.network.over_time import community_flows
from ...methods.network import NETWORK, over_time_job
from ...text.network import workings
from ...text.network.sentences import NetworkWords
from ...work.jobs import PendingError, UnavailableError
from ..parts import Page, Updates, action, attributes, card, chart, heading, progress_bar, progress_of
from ..view import View
from . import panels

_TEXTS = (
    *("graph-heading", "tools", "side", "map-heading", "curves-heading", "history-heading", "members"),
    *("spectrum-heading", "methods", "degrees-heading", "robustness", "bridges", "recipe", "files"),
)
_CHARTS = ("graph", "map", "curves", "history", "spectrum", "degrees")
_CURVE_ROW, _CURVE_AXIS, _LEAST_CURVES = 48, 70, 240  # pixels
_LINK_STEP = 1.6  # how many times more or fewer links a button gives: enough to see, and not enough to get lost
_LEAST_DEGREE = 0.5  # to step from, or a network with no links could never get more
_NOT_READY = {"visibility": "hidden", "height": 0, "overflow": "hidden"}


def layout() -> list[Component]:
    def part(name: str, content: Component | None = None, **more: Any) -> Component:
        return html.Div(content, id=f"network-{name}", **more)

    return [
        card(part("graph-heading"), part("tools", className="tools"), chart("network-graph"), className="main-card"),
        card(part("side"), className="side-card network-side"),
        card(part("map-heading"), chart("network-map"), className="main-card"),
        card(part("curves-heading"), part("curves-height", chart("network-curves")), className="side-card"),
        card(part("history-heading"), part("history-ready", chart("network-history")), className="wide"),
        card(part("members"), className="wide"),
        card(part("spectrum-heading"), chart("network-spectrum"), className="main-card"),
        card(part("methods"), className=""),
        card(part("degrees-heading"), chart("network-degrees"), part("robustness"), className="main-card"),
        card(part("bridges"), className=""),
        card(part("recipe"), className="main-card"),
        card(part("files"), className=""),
    ]


def draw(view: View) -> Updates:
    # Quick work has more than one thread, so the other dates can start now. Slow work would hold up the answer.
    if not (other_dates := over_time_job(view.query)).slow:
        with suppress(PendingError, UnavailableError):
            view.if_ready(other_dates)
    words, look = NetworkWords(view.query.result(NETWORK)), view.look
    chosen = words.network.position(view.place)
    over_time = _over_time(view, words, chosen)
    texts = {
        "graph-heading": heading("Who is linked with whom", graph_caption(words)),
        "tools": _tools(view, words),
        "side": panels.largest(view, words) if chosen is None else panels.neighbours(view, words, chosen),
        "map-heading": heading("The communities on the map", "Geography plays no part in finding them."),
        "curves-heading": heading("How each community’s curve ran", curves_caption(words, chosen)),
        "members": panels.members(view, words),
        "spectrum-heading": heading("How many communities there are", workings.community_count(words)),
        "methods": panels.methods(words),
        "degrees-heading": heading("How well it holds together", workings.pieces(words)),
        "robustness": html.P(workings.robustness(words), className="explain"),
        "bridges": panels.bridges(words, chosen),
        "recipe": panels.recipe(view, words),
        "files": panels.files(),
    }
    charts = {
        "graph": network_graph(words, chosen, look),
        "map": community_map(words, view.base_map, view.place, look),
        "curves": typical_curves(words, chosen, look),
        "spectrum": spectrum(words.network, look),
        "degrees": degree_histogram(words, chosen, look),
    }
    curves_height = _CURVE_AXIS + _CURVE_ROW * len(coloured(words, look.palette))
    return {
        "headline": words.headline(view.place),
        "standfirst": _standfirst(view, words, chosen),
        "network-curves-height.style": {"height": max(curves_height, _LEAST_CURVES)},
        **{f"network-{name}.children": children for name, children in texts.items()},
        **{f"network-{name}.figure": figure for name, figure in charts.items()},
        **over_time,
    }


def _is_fixed(view: View) -> bool:
    """Whether the settings fix the date, so that the slider does not move it."""
    return view.options(NetworkOptions).last_day(view.query.dataset.dates[0].item()) is not None


def _standfirst(view: View, words: NetworkWords, chosen: int | None) -> str:
    sentences = [words.basis(), words.firmness()]
    if chosen is not None and view.analysis.status[view.window, view.place] == Status.NOT_REPORTING:
        sentences.insert(0, "It has stopped reporting, so this compares only what it did report, and says little.")
    if _is_fixed(view):
        sentences.append(f"The date is fixed at {words.when}, whatever the slider shows.")
    return " ".join(filter(None, sentences))


def _tools(view: View, words: NetworkWords) -> list[Component]:
    graph = words.network.graph
    degree = max(graph.degree.mean(), _LEAST_DEGREE)
    steps = [
        action("Fewer links", f"epsilon={graph.epsilon_for(degree / _LINK_STEP)}", style="segment"),
        action("Automatic", "epsilon=", style="segment", pressed=not words.network.options.epsilon),
        action("More links", f"epsilon={graph.epsilon_for(degree * _LINK_STEP)}", style="segment"),
    ]
    tools: list[Component] = [
        html.Div(steps, className="segments", role="group", **attributes(aria_label="Number of links"))
    ]
    if _is_fixed(view):
        tools.append(action("Follow the slider’s date", f"until={LATEST}"))
    return tools


def _over_time(view: View, words: NetworkWords, chosen: int | None) -> Updates:
    """It takes several networks, so the rest of the page does not wait for it."""
    title = "How the communities change with the date"
    try:
        over_time = view.if_ready(over_time_job(view.query)).around(words.network)
    except PendingError as pending:
        return {
            "network-history-heading.children": [*heading(title), progress_bar(pending)],
            "network-history-ready.style": _NOT_READY,
            "pending": progress_of(pending),
            "partial": True,
        }
    except UnavailableError as error:
        return {
            "network-history-heading.children": heading(title, str(error)),
            "network-history-ready.style": _NOT_READY,
        }
    caption = (
        "Each column is the network up to that date, with a block for each community; "
        f"colours are those of {words.when}. Choose a column to go there."
    )
    if not math.isnan(kept := over_time.pairs_kept):
        caption += f" On average, {kept:.0%} of the pairs that share a community still do at the next date."
    parameter = "until" if _is_fixed(view) else "date"
    return {
        "network-history-heading.children": heading(title, caption),
        "network-history-ready.style": {},
        "network-history.figure": community_flows(words, over_time, chosen, view.look, parameter=parameter),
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
