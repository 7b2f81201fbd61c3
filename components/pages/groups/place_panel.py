"""The chosen place on the first page: where it stands and why, its past, and the places most like it."""

from bisect import bisect_right

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.groups.names import SINGLE
from waveatlas.analytics.groups.status import Status

from ...charts.groups.alignment import alignment
from ...charts.groups.place_curve import history
from ...charts.groups.tree import close_up
from ...text.formats import number, percent, sentence
from ...text.groups import captions
from ...text.groups.names import WHY_GREY
from ...text.groups.place import about_its_group, pull_figure, pull_sentence, short_reason, why_it_moved
from ..parts import Updates, action, card, chart, figure_row, group_of, heading, page_link, swatch
from ..view import View
from .index_working import index_explained
from .scene import scene_of

_SECTIONS = ("standing", "to-briefing", "why", "past", "alike")
OUTPUTS = (
    *(f"{name}.hidden" for name in _SECTIONS),
    *(
        f"{name}.children"
        for name in (
            "standing",
            "indices",
            "why-heading",
            "why-text",
            "past-heading",
            "changes",
            "nearest",
            "alignment-key",
        )
    ),
    *(f"{name}.figure" for name in ("close-up", "history", "alignment")),
)
_CHANGES_SHOWN = 6
_NEAREST_SHOWN = 5


def working_layout() -> Component:
    return html.Div([html.Div(id="why-heading"), chart("close-up"), html.Div(id="why-text")], id="why", hidden=True)


def detail_layout() -> list[Component]:
    return [
        card(
            html.Div(id="past-heading"),
            chart("history"),
            html.Div(id="changes"),
            id="past",
            hidden=True,
            className="main-card",
        ),
        card(
            html.Div(id="nearest"),
            chart("alignment"),
            html.Div(id="alignment-key"),
            id="alike",
            hidden=True,
            className="side-card",
        ),
    ]


def draw(view: View) -> Updates:
    updates: Updates = {f"{name}.hidden": True for name in _SECTIONS} | {"indices.children": []}
    place, scene = view.place, scene_of(view)
    if place is None:
        return updates
    updates |= {
        "standing.hidden": False,
        "to-briefing.hidden": False,
        "standing.children": _standing(view, place),
        "past.hidden": False,
        "past-heading.children": _past_heading(view, place),
        "history.figure": history(scene, place, reported=view.display.reported),
        "changes.children": [_strip_key(view, place), *_changes(view, place)],
    }
    if nearest := view.analysis.nearest(view.window, place):
        distances = dict(nearest)
        other = view.compare if view.compare is not None and view.compare in distances else nearest[0][0]
        shown = dict(nearest[:_NEAREST_SHOWN]) | {other: distances[other]}
        note = html.P(page_link("See the whole tree", "tree"), className="fine")
        updates |= {
            "why.hidden": False,
            "why-heading.children": heading(f"The transition index of {view.words.the(place)}"),
            "close-up.figure": close_up(scene, place),
            "indices.children": _indices(view, place),
            "why-text.children": [*index_explained(view, place), note],
            "alike.hidden": False,
            "nearest.children": _nearest(view, place, shown, other),
            "alignment.figure": alignment(scene, place, other),
            "alignment-key.children": _alignment_key(view, place, other),
        }
    return updates


def _standing(view: View, place: int) -> list[Component]:
    analysis, words, at = view.analysis, view.words, (view.window, place)
    parts: list[Component] = [html.H2(words.names[place], className="place-name")]
    if analysis.fits[at]:
        parts.append(html.P(words.dates(*at), className="explain"))
    if analysis.group[at]:
        name = group_of(view, place)
        standing = "No distinct groups" if name == SINGLE else f"{name} group"
        said = [why_it_moved(words, *at), about_its_group(words, *at)]
    else:
        name = standing = WHY_GREY[Status(analysis.status[at])]
        said = [words.excuse(*at)]
    level = f" · {words.level_of(*at)}" if np.isfinite(analysis.own_level[at]) else ""
    parts.append(html.P([swatch(name), html.Strong(standing), level], className="group"))
    return parts + [html.P(each, className="explain") for each in said if each]


def _indices(view: View, place: int) -> list[Component]:
    analysis, words, at = view.analysis, view.words, (view.window, place)
    return [
        figure_row("Pull to another group", pull_figure(analysis.pull[at])),
        html.P(pull_sentence(words, *at), className="explain"),
        figure_row("Transition index", percent(analysis.transition_index[at])),
        html.P(
            [
                html.Strong("Not a chance or a forecast. "),
                "It says how loosely its curve sits among its closest matches.",
            ],
            className="explain",
        ),
    ]


def _past_heading(view: View, place: int) -> list[Component]:
    reported = view.display.reported
    title, text = heading(*captions.history(view.words, place, reported=reported))
    switch = action("As reported", f"reported={'' if reported else 'yes'}", style="switch", pressed=reported)
    was_repaired = view.analysis.curves.was_repaired(place)
    return [html.Div([title, switch] if was_repaired else [title], className="tools"), text]


def _strip_key(view: View, place: int) -> Component:
    names = view.words.states_of(place)
    return html.Div(
        [html.Span([swatch(name), "No distinct groups" if name == SINGLE else name]) for name in names],
        className="keys",
    )


def _changes(view: View, place: int) -> list[Component]:
    analysis, words = view.analysis, view.words
    moved = np.flatnonzero(analysis.moves.direction[:, place]).tolist()
    if not moved:
        was_ranked = analysis.distinct_tier[:, place].any()
        return [html.P("It never moved from one group to another.", className="fine")] if was_ranked else []
    up_to_the_next = max(bisect_right(moved, view.window) + 1, _CHANGES_SHOWN)
    shown, links = moved[:up_to_the_next][-_CHANGES_SHOWN:], view.date_links()
    chips = []
    for window in shown:
        before, after = (words.group_name(at, analysis.group[at, place]) for at in (window - 1, window))
        lines = [
            html.Small(words.date(analysis.own_ends[window, place])),
            html.Span([swatch(after), f"{before} → {after}"]),
            html.Small(sentence(short_reason(words, window, place))),
        ]
        chips.append(action(lines, links[window], style="chip", pressed=window == view.window))
    title = "Its moves" if len(shown) == len(moved) else f"Its moves near this date, of {len(moved):,} in all"
    return [html.H3(title), html.Div(chips, className="chips")]


def _nearest(view: View, place: int, distances: dict[int, float], other: int) -> list[Component]:
    rows = [
        action(
            [
                swatch(group_of(view, each)),
                html.Span(view.words.names[each], className="grow"),
                html.Span(f"{group_of(view, each)} · distance {number(distance)}", className="aside"),
            ],
            view.link("compare", each),
            style="row",
            pressed=each == other,
        )
        for each, distance in distances.items()
    ]
    return [
        *heading(f"Most like {view.words.the(place)}", "The nearest curves in this window. Choose one to compare."),
        *rows,
    ]


def _alignment_key(view: View, place: int, other: int) -> list[Component]:
    words = view.words
    keys = [
        html.Span(
            [
                html.Span(className="stroke", style={"background": colour}),
                f"{words.names[each]}, {words.dates(view.window, each)}" if words.aligned else words.names[each],
            ]
        )
        for each, colour in ((place, view.palette.ink), (other, view.palette.lines[0]))
    ]
    note = f"{sentence(words.axis_title())}. Thin lines join the moments at which the two curves match. "
    return [
        html.Div(keys, className="keys"),
        html.P([note, action(f"Go to {words.the(other)}", view.link("place", other))], className="fine"),
    ]
