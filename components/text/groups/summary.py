"""The groups, for a person at a terminal."""

from collections.abc import Iterator

import numpy as np

from waveatlas.analytics import Analysis
from waveatlas.analytics.groups.status import Status
from waveatlas.analytics.phrases import joined

from ..formats import percent, sentence
from ..summary import MORE, Block, Summary
from .place import pull_figure, short_reason
from .sentences import Wording

_LISTED = 8


def notices(analysis: Analysis) -> Iterator[str]:
    words, wanted = Wording(analysis), analysis.curves.settings.groups
    if fewer := int((analysis.group_count < wanted).sum()):
        yield f"{fewer:,} of {len(analysis.ends):,} windows have fewer than {wanted} groups: too few distinct curves."
    if others := np.flatnonzero(analysis.curves.standing == Status.OTHER_UNIT).tolist():
        yield f"In no group, because their unit is not that of the rest: {joined([words.names[at] for at in others])}."


def summary(analysis: Analysis) -> Summary:
    words, window = Wording(analysis), analysis.latest
    yield Block(
        words.headline(window),
        ["Group", sentence(words.places), f"Median {words.axis_title()}", "Most typical"],
        ((group.name, len(group.members), group.typical, words.names[group.medoid]) for group in words.groups(window)),
    )

    def name_of(at: int, place: int) -> str:
        return words.group_name(at, analysis.group[at, place])

    if movers := words.most_populous(np.flatnonzero(analysis.moves.direction[window])):
        yield Block(
            "Changed group" if len(movers) <= _LISTED else f"Changed group: the {_LISTED} largest of {len(movers):,}",
            [sentence(words.place), "From", "To", "Because"],
            (
                (words.names[at], name_of(window - 1, at), name_of(window, at), short_reason(words, window, at))
                for at in movers[:_LISTED]
            ),
        )
    pull = analysis.pull[window]
    if pulled := [place for place in np.argsort(-pull)[:_LISTED] if pull[place] > 0]:
        yield Block(
            "Closest to another group",
            [sentence(words.place), "Group", "Pull", "Toward", "Transition index"],
            (
                (
                    words.names[place],
                    name_of(window, place),
                    pull_figure(pull[place]),
                    words.group_name(window, analysis.pull_toward[window, place]),
                    percent(analysis.transition_index[window, place]),
                )
                for place in pulled
            ),
        )
    yield f"This is window {window + 1:,} of {len(analysis.ends):,}. {words.separation(window)} {MORE}"
