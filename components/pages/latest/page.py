"""The page with every place in a sortable table."""

import numpy as np
from dash import html
from dash.development.base_component import Component
from markupsafe import Markup

from waveatlas.analytics.groups.curves import Status

from ...text.formats import between, number, percent, sentence
from ...text.groups.sentences import LEANING, WHY_GREY
from ..markup import with_swatch
from ..parts import Page, Updates, card, download_link, group_of, heading, html_slot
from ..view import View

_MOST_ROWS = 300
# Thousands of cells draw far faster as one piece of HTML than as components. `Markup.format` escapes values.
_HEADER = Markup('<th scope="col" class="{}" aria-sort="{}"><button data-set="sort={}">{}</button></th>')
_NAME = Markup(
    '<tr aria-current="{}"><th scope="row"><button class="link" data-set="{}">{}</button><small>{}</small></th>'
)
_GROUPED = Markup('<td>{}</td><td class="number">{}</td><td class="number">{}</td><td class="number">{}</td></tr>')
_GREY = Markup('<td colspan="4" class="aside">{}</td></tr>')


def layout() -> list[Component]:
    return [card(html.Div(id="table-heading"), html_slot("table"), className="wide")]


def draw(view: View) -> Updates:
    words, sort = view.words, view.display.sort
    titles = {
        "place": words.place,
        "group": "group",
        "rate": words.measure,
        "index": "transition index",
        "pull": "pull",
    }
    headers = []
    for key, title in titles.items():
        state = {key: "ascending", f"-{key}": "descending"}.get(sort, "none")
        descending = state == "ascending" or (state == "none" and key != "place")
        headers.append(
            _HEADER.format(
                "" if key in ("place", "group") else "number", state, "-" * descending + key, sentence(title)
            )
        )
    order = _order(view)
    shown = [place for row, place in enumerate(order) if row < _MOST_ROWS or place == view.place]
    table = Markup("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>").format(
        Markup().join(headers), Markup().join(_row(view, place) for place in shown)
    )
    explanation = (
        f"{sentence(words.measure)}s are in {words.unit}. An arrow marks a lean to a higher or lower group; "
        "above 0.5, that group is nearer than its own."
        + f" These are the first {_MOST_ROWS} of {len(order):,}: sort or search for the others, or download them all."
        * (len(order) > _MOST_ROWS)
    )
    caption, text = heading(f"Every {words.place}", explanation)
    return {
        "table-heading.children": [
            html.Div([caption, download_link("Download CSV", "groups.csv")], className="tools"),
            text,
        ],
        "table-html.data": str(table),
    }


def _order(view: View) -> list[int]:
    analysis, sort = view.analysis, view.display.sort
    columns = {
        "place": np.arange(len(view.words.names)),
        "group": np.where(analysis.group[view.window], analysis.group[view.window], np.nan),
        "rate": analysis.level[view.window],
        "index": analysis.transition_index[view.window],
        "pull": analysis.pull[view.window],
    }
    order = np.argsort(columns[sort.lstrip("-")] * (-1 if sort.startswith("-") else 1), kind="stable")
    return [place for place in order.tolist() if analysis.status[view.window, place] != Status.NOT_SELECTED]


def _row(view: View, place: int) -> Markup:
    analysis, words, at = view.analysis, view.words, (view.window, place)
    own_dates = between(*words.span(*at)) if words.aligned and analysis.group[at] else ""
    name = _NAME.format(str(place == view.place).lower(), view.link("place", place), words.names[place], own_dates)
    if not analysis.group[at]:
        why = WHY_GREY[Status(analysis.status[at])]
        return name + _GREY.format(with_swatch(why))
    arrow = ("↑ " if analysis.pulled_up[at] else "↓ ") * bool(analysis.pull[at] >= LEANING)
    pull = "–" if np.isnan(analysis.pull[at]) else f"{arrow}{analysis.pull[at]:.2f}"
    group = group_of(view, place)
    return name + _GROUPED.format(
        with_swatch(group), number(analysis.level[at]), percent(analysis.transition_index[at]), pull
    )


PAGE = Page(layout, ("table-heading.children", "table-html.data"), draw)
