"""The Data page: the form for your own file, the public sources, and the report on the data now showing."""

from dash import html
from dash.development.base_component import Component

from ..parts import Page, Updates, card
from ..view import View
from . import sources, upload_form
from .report import report


def layout() -> list[Component]:
    return [upload_form.layout(), sources.layout(), card(html.Div(id="report"), className="wide")]


def draw(view: View) -> Updates:
    return {"report.children": report(view.entry.dataset, view.entry.geography, view.query.metric)}


PAGE = Page(layout, ("report.children",), draw, timed=False)
