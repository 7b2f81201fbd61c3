"""The briefing: one place on one date, for a reader with two minutes."""

from dash import html
from dash.development.base_component import Component

from ...charts.groups.place_curve import whole_curve
from ...charts.outlook.fan import analogue_curves, fan
from ..groups.place_panel import strip_key
from ..parts import Page, Updates, card, chart, html_slot, progress_bar, progress_of
from ..view import View
from .sections import SECTIONS, write_briefing

_CHARTS = ("stands", "heading", "before")


def layout() -> list[Component]:
    def section(name: str) -> Component:
        below = [html.Div(id="brief-key")] * (name == "stands")
        picture = html.Div([chart(f"brief-{name}-chart"), *below], id=f"brief-{name}-side", hidden=True)
        return html.Div([html_slot(f"brief-{name}"), *[picture] * (name in _CHARTS)], className=f"brief-part {name}")

    return [card(*map(section, SECTIONS), html.Div(id="brief-more"), className="wide brief")]


def draw(view: View) -> Updates:
    briefing, place = write_briefing(view), view.place
    prospects = briefing.prospects
    updates: Updates = {"headline": briefing.headline, "standfirst": briefing.standfirst, "brief-more.children": []}
    updates |= {f"brief-{name}-html.data": str(briefing.sections.get(name, "")) for name in SECTIONS}
    figures = {}
    if place is not None:
        figures["stands"] = whole_curve(view, place)
        updates["brief-key.children"] = strip_key(view, place, view.window)
        if prospects and not prospects.why_none(place):
            figures["heading"] = fan(prospects, place, small=True)
            if prospects.analogues(place):
                figures["before"] = analogue_curves(prospects, place)
    if briefing.pending:
        updates |= {"pending": progress_of(briefing.pending), "partial": True}
        updates["brief-more.children"] = progress_bar(briefing.pending)
    updates |= {f"brief-{name}-chart.figure": figure for name, figure in figures.items()}
    return updates | {f"brief-{name}-side.hidden": name not in figures for name in _CHARTS}


PAGE = Page(
    layout,
    (
        *(f"brief-{name}-html.data" for name in SECTIONS),
        *(f"brief-{name}-{part}" for name in _CHARTS for part in ("chart.figure", "side.hidden")),
        "brief-key.children",
        "brief-more.children",
    ),
    draw,
    own_lead=True,
)
