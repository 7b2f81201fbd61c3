"""The short Method page."""

from dash import dcc, html
from dash.development.base_component import Component

from waveatlas.analytics import Settings

from ...charts.geography import ASSETS
from ..parts import Page, Updates, card, heading
from ..view import View


def layout() -> list[Component]:
    text = dcc.Markdown((ASSETS / "method.md").read_text(encoding="utf-8"), className="prose")
    return [card(text, className="main-card"), card(html.Div(id="in-use"), className="side-card")]


def draw(view: View) -> Updates:
    rows = []
    for name, option in Settings.declared().items():
        if spelled := option.spell(getattr(view.analysis.curves.settings, name)):
            rows += [html.Dt(option.label), html.Dd((option.choices or {}).get(spelled, spelled.replace(",", ", ")))]
    return {"in-use.children": [*heading("Settings in use"), html.Dl(rows)]}


PAGE = Page(layout, ("in-use.children",), draw, timed=False)
