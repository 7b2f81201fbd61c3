"""The first page: the map, the chosen place, and the groups' curves."""

from dash import dcc, html
from dash.development.base_component import Component

from waveatlas.analytics.errors import listed

from ...charts.geography import REGIONS
from ...charts.groups.medoids import medoids
from ...text.groups import captions
from ..outlook import panel as outlook_panel
from ..parts import Page, Updates, action, attributes, card, chart, heading, html_slot, page_link
from ..view import View
from . import layers, place_panel
from .near_a_move import near_a_move
from .scene import scene_of
from .timeline import timeline_address


def layout() -> list[Component]:
    regions = [html.Option("All places", value=""), *(html.Option(name, value=name) for name in REGIONS)]
    tools = [
        html.Div(
            [action(each.title, f"layer={name}", style="segment") for name, each in layers.LAYERS.items()],
            className="segments layers",
            role="group",
        ),
        html.Select(regions, id="region", **attributes(aria_label="Zoom the map to")),
    ]
    return [
        card(
            *(dcc.Store(id=name.partition(".")[0]) for name in layers.OUTPUTS),
            html.Div(tools, className="tools"),
            chart("map"),
            html.Div(id="legend"),
            html.P(id="map-note", className="fine"),
            className="map-card",
        ),
        card(
            html_slot("watchlist"),
            *(html.Div(id=name) for name in ("standing", "prospects", "indices")),
            page_link("Read the one-page briefing", "brief", id="to-briefing", className="button", hidden=True),
            className="side-card",
            id="panel",
        ),
        *outlook_panel.layout(),
        *place_panel.detail_layout(),
        card(html.Div(id="medoids-heading"), chart("medoids"), className="main-card"),
        card(html_slot("leaning"), place_panel.working_layout(), className="side-card", id="beside-groups"),
    ]


def draw(view: View) -> Updates:
    words, geography, panel = view.words, view.entry.geography, place_panel.draw(view)
    note = geography.note
    if geography.missing:
        note += f" Not on the map: {listed(words.names[row] for row in geography.missing)}."
    own = {
        "map-note.children": note,
        "beside-groups.hidden": view.place is not None and panel["why.hidden"],
        "leaning-html.data": str(near_a_move(view)) if view.place is None else "",
        "medoids-heading.children": heading(*captions.medoids(words)),
        "medoids.figure": medoids(scene_of(view)),
    }
    return panel | outlook_panel.draw(view) | layers.draw(view, timeline_address(view)) | own


PAGE = Page(
    layout,
    (
        *place_panel.OUTPUTS,
        *outlook_panel.OUTPUTS,
        *layers.OUTPUTS,
        "map-note.children",
        "beside-groups.hidden",
        "leaning-html.data",
        "medoids-heading.children",
        "medoids.figure",
    ),
    draw,
    clickable=("map", "history", "medoids"),
    handlers={"map-layer.data": "receiveLayer", "layer-headlines.data": "receiveLayerHeadlines"},
)
