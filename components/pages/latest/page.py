"""This week: what changed, and every place in a sortable table."""

import numpy as np
from dash import html
from dash.development.base_component import Component
from markupsafe import Markup

from waveatlas.analytics.latest.result import Latest
from waveatlas.analytics.seasons.peak.result import Peaks

from ...methods.latest import LATEST
from ...methods.outlook import OUTLOOK
from ...methods.seasons import peaks_job
from ...text.latest import sentences
from ..parts import Page, Updates, action, card, download_link, heading, html_slot
from ..seasons.later import Later
from ..view import View
from . import context
from .sorts import GROUP_DETAILS, USUAL_SORT
from .table import ordered, seen_columns, table

_MOST_ROWS = 300
_MOST_NAMED = 6
_LINK = Markup('<button class="link" data-set="%s">%s</button>')


def layout() -> list[Component]:
    return [
        card(id="what-changed", className="wide"),
        card(html.Div(id="table-heading"), html_slot("table"), className="wide"),
    ]


def draw(view: View) -> Updates:
    query, later = view.query, Later(view)
    latest = query.result(LATEST)
    peaks = later.get(peaks_job(query)) if latest.intensity.any() else None
    outlook = later.get(OUTLOOK.job(query))

    sort, names = view.display.sort, latest.dataset.places["name"].tolist()
    detailed = sort.lstrip("-") in GROUP_DETAILS
    columns = [*seen_columns(latest), *context.group_columns(view, latest, detailed=detailed)]
    if outlook is not None and not detailed:
        columns += context.wave_columns(outlook, latest)
    listed = latest.dataset.is_total | (True if query.among is None else query.among)
    order = [row for row in ordered(latest, columns, sort) if listed[row]]
    shown = [row for at, row in enumerate(order) if at < _MOST_ROWS or row == view.place]
    drawn = table(
        latest,
        columns,
        shown,
        lambda row: _LINK % (view.link("place", row), names[row]),
        chosen=view.place,
        sort=sort,
        with_overall=bool(listed.all()),
    )
    if view.place is None:
        headline, standfirst = sentences.headline(latest, query.among), sentences.total(latest)
    else:
        headline, standfirst = sentences.of_place(latest, view.place), sentences.remarks(latest, view.place)
    return later.updates | {
        "headline": headline,
        "standfirst": standfirst,
        "what-changed.children": _changes(view, latest, peaks),
        "table-heading.children": _table_heading(view, latest, len(order), detailed=detailed),
        "table-html.data": str(drawn),
    }


def _changes(view: View, latest: Latest, peaks: Peaks | None) -> list[Component]:
    names = latest.dataset.places["name"].array
    items = []
    for change in sentences.changes(latest, peaks, view.query.among):
        links: list[Component] = [action(names[row], view.link("place", row)) for row in change.rows[:_MOST_ROWS]]
        if len(links) > _MOST_NAMED + 1:
            more = html.Summary(f"and {len(change.rows) - _MOST_NAMED:,} more")
            links = [*links[:_MOST_NAMED], html.Details([more, *links[_MOST_NAMED:]])]
        items.append(html.Li([html.H3([html.Strong(f"{len(change.rows):,}"), change.title]), html.Div(links)]))
    body = html.Ul(items, className="changes") if items else html.P(sentences.nothing_new(latest))
    caveat = [html.P(sentences.holiday_caveat(latest), className="notice")] if latest.holiday_in_most else []
    return [*heading("What changed"), body, *caveat]


def _table_heading(view: View, latest: Latest, places: int, *, detailed: bool) -> list[Component]:
    parts = [sentences.table_key(latest)]
    if detailed:
        parts.append(context.details_key(view))
    if places > _MOST_ROWS:
        parts.append(f"These are the first {_MOST_ROWS} of {places:,}: sort or search for the rest, or download them.")
    title, explanation = heading(f"Every {latest.dataset.place_noun}", " ".join(parts))
    tools = [download_link("Download CSV", "latest.csv")]
    if np.any(view.analysis.group[view.window]):
        change = f"sort={USUAL_SORT if detailed else '-pull'}"
        tools.insert(0, action("Nearness to another group", change, style="switch", pressed=detailed))
    return [html.Div([title, html.Div(tools, className="beside")], className="tools"), explanation]


PAGE = Page(layout, ("what-changed.children", "table-heading.children", "table-html.data"), draw, own_lead=True)
