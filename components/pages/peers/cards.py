"""The answers on the page of peers: who they are, what they share, and how they are faring."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.peers.profiles import Profile
from waveatlas.analytics.peers.recent import Recent
from waveatlas.analytics.phrases import plural

from ...charts.look import place_link
from ...charts.palette import ink_on
from ...charts.peers.layout import group_colour
from ...text.formats import chance, day, sentence, shortened
from ...text.lists import some
from ...text.peers.recent import against, change, figure, reported_instead
from ...text.peers.sentences import PeerWords, amount, firmness_name
from ...text.seasons.names import titled
from ..parts import action, attributes, heading, simple_table
from ..view import View

_CLOSEST, _OUTSIDERS = 6, 3  # places that get a chip, within the group and outside it
_LISTED, _MOST_LISTED = 9, 60  # rows of the table that are in sight, and in all
_SHORT_NAME = 10  # characters that fit in a column’s heading
_LEAST_BAR = 0.01  # either side of the middle, so that a middling rank still shows


def _badge(view: View, group: int) -> Component:
    colour = group_colour(view.look.palette, group)
    return html.Span(str(group), className="peers-badge", style={"background": colour, "color": ink_on(colour)})


def _link(words: PeerWords, position: int) -> str:
    return place_link(words.dataset, words.selection.rows[position])


def group_list(view: View, words: PeerWords) -> list[Component]:
    rows = [
        action(
            [
                _badge(view, profile.group),
                html.Span([html.Strong(words.title(profile)), html.Small(sentence(profile.description))]),
                html.Span(f"{len(profile.members):,}", className="aside"),
            ],
            _link(words, profile.representative),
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

    def chip(other: int) -> Component:
        how_often = [html.Small(f"{chance(together[other])} of runs")] if many_runs else []
        return action([words.names[other], *how_often], _link(words, other), style="chip")

    def chips(title: str, places: Iterable[int]) -> list[Component]:
        buttons = list(map(chip, places))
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
        *chips("Most alike, and how often grouped with it" if many_runs else "Most alike", others[:_CLOSEST]),
        *chips("Alike too, but placed in other groups", outsiders[:_OUTSIDERS]),
        html.H3("How they compare" if alone else "What they share"),
        simple_table(["Measure", shortened(name, 16), "Their median, range"], rows),
    ]


def now(recent: Recent, duration: str) -> list[Component]:
    """`duration` is the window's, such as "3 weeks"."""
    listed = min(len(recent.rows), _MOST_LISTED + 1)
    rows = [_faring(recent, at) for at in range(listed)]
    own = recent.dataset.places["name"][recent.rows[0]]
    headers = ["Most alike first", "Level", f"Against {own if len(own) <= _SHORT_NAME else 'it'}", "Change"]
    explanation = (
        f"{titled(recent.measure, recent.unit)}, in the {duration} to {day(recent.dates[-1], short=True)}, "
        f"and the change on the {duration} before."
    )
    if any(reported_instead(recent, at) for at in range(listed) if not math.isnan(recent.now[at])):
        explanation += " A level with the reported one under it is an estimate, after repairs."
    parts = [*heading("How each is faring", explanation), simple_table(headers, rows[:_LISTED])]
    if rest := rows[_LISTED:]:
        more = f"The {'next' if len(recent.rows) > listed else 'other'} {len(rest)}"
        parts.append(html.Details([html.Summary(more), simple_table(headers, rest)]))
    return parts


def _faring(recent: Recent, at: int) -> list[Any]:
    row, level, is_chosen = int(recent.rows[at]), float(recent.now[at]), at == 0
    name = recent.dataset.places["name"][row]
    title = html.Strong(name) if is_chosen else action(name, place_link(recent.dataset, row))
    if math.isnan(level):
        return [title, "no report", "", ""]
    figures: list[Any] = [figure(level, recent)]
    if reported := reported_instead(recent, at):
        figures.append(html.Small(f"reported {reported}"))
    return [title, figures, "" if is_chosen else against(level, recent.now[0]), change(level, recent.before[at])]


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
            style={"--from": f"{min(rank, 0.5 - _LEAST_BAR):.0%}", "--to": f"{max(rank, 0.5 + _LEAST_BAR):.0%}"},
            title=f"Higher than {rank:.0%} of all {words.places}",
        )
        for variable, median, rank in zip(words.selection.variables, profile.median, profile.rank, strict=True)
    ]
    members = [
        words.names[member] + ("" if math.isnan(firm) else f" ({chance(firm)})")
        for member, firm in zip(profile.members.tolist(), firmness.tolist(), strict=True)
    ]
    summary, listing = words.count(len(members)), [html.P(some(members))]
    if firm := firmness_name(firmness.mean()):
        summary += f", {firm}"
        listing.append(html.P("In brackets: how firm each one’s membership is."))
    return html.Div(
        [
            html.H3([_badge(view, profile.group), words.title(profile)], className="peers-title"),
            html.P(f"{sentence(profile.description)}."),
            html.Ul(measures),
            html.Details([html.Summary(summary), *listing]),
        ],
        className="peers-profile",
        style={"--group": group_colour(view.look.palette, profile.group)},
        **attributes(aria_current=str(chosen).lower()),
    )
