"""The chosen place on the first page: where it stands and why, its past, and the places most like it."""

from itertools import pairwise

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.repairs.cleaning import Flag

from ...charts.groups.alignment import alignment
from ...charts.groups.place_curve import history
from ...charts.groups.tree import close_up
from ...text.formats import between, day, number, percent, sentence
from ...text.groups.sentences import SINGLE, WHY_GREY
from ..parts import Updates, action, card, chart, figure_row, group_of, heading, index_explained, page_link, swatch
from ..view import View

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
    place = view.place
    if place is None:
        return updates
    updates |= {
        "standing.hidden": False,
        "to-briefing.hidden": False,
        "standing.children": _standing(view, place),
        "past.hidden": False,
        "past-heading.children": _past_heading(view, place),
        "history.figure": history(view, place),
        "changes.children": [strip_key(view, place), *_changes(view, place)],
    }
    if nearest := view.analysis.nearest(view.window, place):
        distances = dict(nearest)
        other = view.compare if view.compare is not None and view.compare in distances else nearest[0][0]
        shown = dict(nearest[:5]) | {other: distances[other]}
        note = html.P(page_link("See the whole tree", "tree"), className="fine")
        updates |= {
            "why.hidden": False,
            "why-heading.children": heading(f"The transition index of {view.words.the(place)}"),
            "close-up.figure": close_up(view, place),
            "indices.children": _indices(view, place),
            "why-text.children": [*index_explained(view, place), note],
            "alike.hidden": False,
            "nearest.children": _nearest(view, place, shown, other),
            "alignment.figure": alignment(view, place, other),
            "alignment-key.children": _alignment_key(view, place, other),
        }
    return updates


def _standing(view: View, place: int) -> list[Component]:
    analysis, words, at = view.analysis, view.words, (view.window, place)
    parts = [
        html.H2(words.names[place], className="place-name"),
        html.P(between(*words.span(*at)), className="explain"),
    ]
    if not analysis.group[at]:
        status = Status(analysis.status[at])
        return [
            *parts,
            html.P([swatch(WHY_GREY[status]), html.Strong(WHY_GREY[status])], className="group"),
            html.P(words.excuse(*at)),
        ]
    name, unit = sentence(words.the(place)), "%" if words.by_shape else " per million a day"
    group = words.groups(view.window)[analysis.group[at] - 1]
    parts += [
        html.P(
            [swatch(group.name), html.Strong(f"{group.name} group"), f" · {words.amount(analysis.level[at])}"],
            className="group",
        ),
        html.P(
            f"The group has {words.count(len(group.members))}, at {group.range}{unit}."
            + f" {name} is an outlier in it." * bool(analysis.is_outlier[at])
            + f" {name} has a gap in its latest counts, filled by an estimate." * _estimated(view, place)
            + f" {words.doubt(*at)}".rstrip(),
            className="explain",
        ),
    ]
    return parts


def _indices(view: View, place: int) -> list[Component]:
    analysis, words, at = view.analysis, view.words, (view.window, place)
    pull = analysis.pull[at]
    return [
        figure_row("Pull to another group", "–" if np.isnan(pull) else f"{pull:.2f}"),
        html.P(words.pull(*at), className="explain"),
        figure_row("Transition index", percent(analysis.transition_index[at])),
        html.P(
            [
                html.Strong("Not a chance or a forecast. "),
                "It says how loosely its curve sits among its closest matches.",
            ],
            className="explain",
        ),
    ]


def _estimated(view: View, place: int) -> bool:
    curves = view.analysis.curves
    return bool(
        curves.flags[place, curves.starts[view.window] + curves.shifts[place] + curves.length - 1] == Flag.ESTIMATED
    )


def _past_heading(view: View, place: int) -> list[Component]:
    curves, reported = view.analysis.curves, view.display.reported
    repaired = curves.settings.clean and not reported
    marked = np.isin(curves.flags[place], (Flag.BACKLOG, Flag.NEGATIVE)).any()
    explanation = (
        f"The thin line is the counts {'after repairs' if repaired else 'as reported'}, "
        "and the bold line the smoothed curve that the analysis uses."
        + " Triangles mark a backlog (up) or a negative correction (down)." * bool(marked)
        + " The shaded band is the chosen date’s window."
    )
    switch = action("As reported", f"reported={'' if reported else 'yes'}", style="switch", pressed=reported)
    title, text = heading(f"{sentence(view.words.the(place))} over time", explanation)
    return [html.Div([title, switch] if curves.settings.clean else [title], className="tools"), text]


def strip_key(view: View, place: int, last: float = np.inf) -> Component:
    """The colours of its groups, up to the window `last`."""
    seen = {name for start, _, name in view.words.stretches(place) if start <= last}
    names = [name for name in (*view.palette.groups, *WHY_GREY.values()) if name in seen]
    return html.Div(
        [html.Span([swatch(name), "No distinct groups" if name == SINGLE else name]) for name in names],
        className="keys",
    )


def _changes(view: View, place: int) -> list[Component]:
    # Windows with no distinct groups are no step on a path.
    stretches, links = [each for each in view.words.stretches(place) if each[2] != SINGLE], view.date_links()
    changes = [(start, before, after) for (_, _, before), (start, _, after) in pairwise(stretches) if before != after]
    if not changes:
        return [html.P("Its group never changed.", className="fine")] if view.analysis.group[:, place].any() else []
    stop = max(sum(start <= view.window for start, _, _ in changes) + 1, _CHANGES_SHOWN)
    shown = changes[:stop][-_CHANGES_SHOWN:]
    title = "Change points" if len(shown) == len(changes) else f"Change points near this date, of {len(changes)} in all"
    chips = [
        action(
            [
                html.Small(day(view.words.span(start, place)[1], short=True)),
                html.Span([swatch(after), f"{before} → {after}"]),
            ],
            links[start],
            style="chip",
            pressed=start == view.window,
        )
        for start, before, after in shown
    ]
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
                words.names[each] + f", {between(*words.span(view.window, each))}" * words.aligned,
            ]
        )
        for each, colour in ((place, view.palette.ink), (other, view.palette.lines[0]))
    ]
    note = f"{sentence(words.unit)}. Thin lines join the moments at which the two curves match. "
    return [
        html.Div(keys, className="keys"),
        html.P([note, action(f"Go to {words.the(other)}", view.link("place", other))], className="fine"),
    ]
