"""The answers on the page of peers: who they are, what they share, and how they are faring."""

import math
from collections.abc import Iterable

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.peers.profiles import Profile
from waveatlas.analytics.phrases import plural

from ...charts.palette import ink_on
from ...charts.peers.curves import Faring
from ...text.formats import chance, day, number, sentence, shortened
from ...text.peers.sentences import PeerWords, amount, firmness_name
from ..parts import action, attributes, heading, simple_table
from ..view import View

_CLOSEST, _LISTED, _MOST_LISTED = 6, 9, 60


def _badge(view: View, group: int) -> Component:
    colour = view.palette.category(group - 1)
    return html.Span(str(group), className="peers-badge", style={"background": colour, "color": ink_on(colour)})


def _link(view: View, words: PeerWords, position: int) -> str:
    return view.link("place", words.selection.rows[position])


def group_list(view: View, words: PeerWords) -> list[Component]:
    rows = [
        action(
            [
                _badge(view, profile.group),
                html.Span([html.Strong(words.title(profile)), html.Small(sentence(profile.description))]),
                html.Span(f"{len(profile.members):,}", className="aside"),
            ],
            _link(view, words, profile.representative),
            style="row peers-row",
        )
        for profile in words.peers.profiles
    ]
    return [*heading("The groups", f"Each is named after its most typical {words.place}, and shows its size."), *rows]


def shared(view: View, words: PeerWords, position: int) -> list[Component]:
    """The chosen place beside its peers or, if it has none, beside the places most like it."""
    peers, selection, name = words.peers, words.selection, words.names[position]
    others = peers.peers_of(position)
    alone = not len(others)
    if alone:
        others = peers.nearest(position)[:_CLOSEST]
    together, many_runs = peers.together(position), len(peers.runs) > 1

    def chips(title: str, places: Iterable[int]) -> list[Component]:
        buttons = [
            action(
                [words.names[other], *[html.Small(f"{chance(together[other])} of runs")] * many_runs],
                _link(view, words, other),
                style="chip",
            )
            for other in places
        ]
        return [html.H3(title), html.Div(buttons, className="chips")] if buttons else []

    outsiders = [other for other in peers.nearest(position)[: min(len(others), _CLOSEST)] if other not in others]
    low, middle, high = np.quantile(selection.values[others], [0, 0.5, 1], axis=0)
    rows = [
        [
            variable.label,
            amount(variable, selection.values[position, at]),
            [amount(variable, middle[at]), html.Small(f"{amount(variable, low[at])} to {amount(variable, high[at])}")],
        ]
        for at, variable in enumerate(selection.variables)
    ]
    title = "The nearest to it" if alone else f"Its {len(others):,} {plural('peer', len(others))}"
    return [
        html.H2([_badge(view, peers.group[position]), title], className="peers-title"),
        html.P(words.firmness(position), className="explain"),
        *chips("Most alike" + ", and how often grouped with it" * many_runs, others[:_CLOSEST]),
        *chips("Alike too, but placed in other groups", outsiders[:3]),
        html.H3("How they compare" if alone else "What they share"),
        simple_table(["Measure", shortened(name, 16), "Their median, range"], rows),
    ]


def standing(view: View, state: Faring) -> str:
    """How the chosen place is faring against its peers, in a sentence."""
    own, others = state.now[0], state.now[1:][~np.isnan(state.now[1:])]
    when, name = f"In the {view.words.duration} to {day(view.date)}", view.words.the(state.rows[0])
    if math.isnan(own):
        return f"{when}, {name} reported too little to be set against its peers."
    had = f"{when}, {name} had {number(own)} {state.unit}"
    if not len(others):
        return f"{had}; none of its peers was reporting."
    lower = int((others < own).sum())
    reporting = " that were reporting" * (len(others) < len(state.now) - 1)
    return (
        f"{had}, against a median of {number(float(np.median(others)))} for its peers; "
        f"{lower or 'none'} of the {len(others):,}{reporting} had fewer."
    )


def _against(value: float, own: float) -> str:
    """
    >>> _against(30, 10), _against(2, 10), _against(0.01, 10), _against(5, 0)
    ('3.0×', '0.20×', '<0.01×', '–')
    """
    if not own > 0:
        return "–"
    return "<0.01×" if 0 < value / own < 0.01 else f"{number(value / own)}×"


def _change(now: float, before: float) -> str:
    """
    >>> _change(15, 10), _change(5, 10), _change(10.2, 10), _change(50, 10), _change(1, 0)
    ('↑ 50%', '↓ 50%', 'level', '↑ 5.0×', '↑ from 0')
    """
    if math.isnan(before):
        return "–"
    if abs(now - before) <= 0.05 * abs(before):
        return "level"
    if before <= 0:
        return "↑ from 0" if now > 0 else "–"
    return (
        f"↑ {number(now / before)}×"
        if now >= 2 * before
        else f"{'↑' if now > before else '↓'} {abs(now / before - 1):.0%}"
    )


def now(view: View, state: Faring) -> list[Component]:
    names, rows = view.words.names, []
    for at, row in enumerate(state.rows[: _MOST_LISTED + 1].tolist()):
        name = action(names[row], view.link("place", row)) if at else html.Strong(names[row])
        level = float(state.now[at])
        figures = [number(level), _against(level, state.now[0]) if at else "", _change(level, state.before[at])]
        rows.append([name, *(["no report", "", ""] if math.isnan(level) else figures)])
    own = names[state.rows[0]]
    headers = ["Most alike first", "Level", f"Against {own if len(own) <= 10 else 'it'}", "Change"]
    explanation = (
        f"{sentence(state.unit)} in the {view.words.duration} to {day(view.date, short=True)}, "
        f"and the change on the {view.words.duration} before."
    )
    parts = [*heading("How each is faring", explanation), simple_table(headers, rows[:_LISTED])]
    if rest := rows[_LISTED:]:
        more = f"The {'next' if len(state.rows) > len(rows) else 'other'} {len(rest)}"
        parts.append(html.Details([html.Summary(more), simple_table(headers, rest)]))
    return parts


def profiles(view: View, words: PeerWords, position: int | None) -> list[Component]:
    own = None if position is None else words.profile(position)
    explanation = (
        f"Numbers are the group’s medians. A bar shows where that ranks among all {words.places}: "
        "left of the middle is lower than most, right is higher."
    )
    ordered = sorted(words.peers.profiles, key=lambda profile: profile is not own)
    tiles = [_profile(view, words, profile, chosen=profile is own) for profile in ordered]
    return [*heading("What each group is like", explanation), html.Div(tiles, className="peers-profiles")]


def _profile(view: View, words: PeerWords, profile: Profile, *, chosen: bool) -> Component:
    firmness = words.peers.firmness[profile.members]
    measures = [
        html.Li(
            [html.Span(variable.label), html.B(amount(variable, median))],
            style={"--from": f"{min(rank, 0.49):.0%}", "--to": f"{max(rank, 0.51):.0%}"},
            title=f"Higher than {rank:.0%} of all {words.places}",
        )
        for variable, median, rank in zip(words.selection.variables, profile.median, profile.rank, strict=True)
    ]
    members = [
        words.names[member] + ("" if math.isnan(firm) else f" ({chance(firm)})")
        for member, firm in zip(profile.members.tolist(), firmness.tolist(), strict=True)
    ]
    firm = firmness_name(firmness.mean())
    listing = [html.P(words.some(members)), *[html.P("In brackets: how firm each one’s membership is.")] * bool(firm)]
    return html.Div(
        [
            html.H3([_badge(view, profile.group), words.title(profile)], className="peers-title"),
            html.P(f"{sentence(profile.description)}."),
            html.Ul(measures),
            html.Details([html.Summary(words.count(len(members)) + f", {firm}" * bool(firm)), *listing]),
        ],
        className="peers-profile",
        style={"--group": view.palette.category(profile.group - 1)},
        **attributes(aria_current=str(chosen).lower()),
    )
