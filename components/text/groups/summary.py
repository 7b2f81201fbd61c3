"""The groups, for a person at a terminal."""

from collections.abc import Iterator

import numpy as np

from waveatlas.analytics import Analysis

from ..formats import percent
from ..summary import MORE, Block, Summary
from .sentences import Wording


def notices(analysis: Analysis) -> Iterator[str]:
    wanted = analysis.curves.settings.groups
    if fewer := int((analysis.group_count < wanted).sum()):
        yield (f"{fewer} of {len(analysis.ends)} windows have fewer than {wanted} groups: too few distinct curves.")


def summary(analysis: Analysis) -> Summary:

    words, last = Wording(analysis), len(analysis.ends) - 1
    names = analysis.curves.dataset.places["name"]
    yield Block(
        words.headline(last),
        ["Group", words.places.capitalize(), words.unit.capitalize(), "Most typical"],
        ((group.name, len(group.members), group.range, names[group.medoid]) for group in words.groups(last)),
    )
    pulled = [place for place in np.argsort(-analysis.pull[last])[:8] if analysis.pull[last, place] > 0]
    yield Block(
        "Closest to another group",
        [words.place.capitalize(), "Group", "Pull", "Toward", "Transition index"],
        (
            (
                names[place],
                words.group_name(last, analysis.group[last, place]),
                f"{analysis.pull[last, place]:.2f}",
                words.group_name(last, analysis.pull_toward[last, place]),
                percent(analysis.transition_index[last, place]),
            )
            for place in pulled
        ),
    )
    yield (f"This is the last of {last + 1} windows. {words.separation(last)} {MORE}")
