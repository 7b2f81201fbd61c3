"""What the members of a group share, in numbers and in words."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..phrases import joined
from .selection import Selection

_MIDDLE = 0.5
_STANDS_OUT = 0.2  # how far from the middle of all places a group's median must rank
_SHARED_BY = 0.8  # of its members, who must lie on that side of the middle
_MOST_TRAITS, _MOST_METRICS = 3, 2  # A description has to fit in a headline.


@dataclass(frozen=True, eq=False)
class Profile:
    group: int
    members: Integers  # positions, most populous first
    representative: int  # a position
    lowest: Floats  # (variables,)
    median: Floats
    highest: Floats
    rank: Floats  # (variables,): the share of all places below the group's median
    traits: list[str]  # such as "high incomes": the most marked few

    @property
    def description(self) -> str:
        return joined(self.traits) or "mixed or middling figures"


def representative(scaled: Floats, members: Integers) -> int:
    """The member nearest the members' mean."""
    return int(members[np.linalg.norm(scaled[members] - scaled[members].mean(axis=0), axis=1).argmin()])


def rank_among(values: Floats, point: Floats) -> Floats:
    """For each column, the share of `values` below `point`, with ties counting half."""
    shares: Floats = ((values < point).mean(axis=0) + (values <= point).mean(axis=0)) / 2
    return shares


def profile_of(selection: Selection, group: int, members: Integers) -> Profile:
    lowest, median, highest = np.quantile(selection.values[members], [0, 0.5, 1], axis=0)
    rank = rank_among(selection.values, median)
    people = np.nan_to_num(selection.dataset.population[selection.rows[members]])
    return Profile(
        group=group,
        members=members[np.argsort(-people, kind="stable")],
        representative=representative(selection.scaled, members),
        lowest=lowest,
        median=median,
        highest=highest,
        rank=rank,
        traits=_traits(selection, members, rank),
    )


def _traits(selection: Selection, members: Integers, rank: Floats) -> list[str]:
    """The most marked facts about the places, and then their epidemic: "high incomes", "many reported cases"."""
    own, middle = selection.values[members], np.median(selection.values, axis=0)
    is_high, from_middle = rank > _MIDDLE, np.abs(rank - _MIDDLE)
    same_side = np.where(is_high, own >= middle, own <= middle).mean(axis=0)
    facts: list[str] = []
    metrics: dict[str, list[str]] = {}  # by degree, so that it is said once: "many reported cases and deaths"
    for at in np.argsort(-from_middle, kind="stable").tolist():
        if from_middle[at] < _STANDS_OUT or same_side[at] < _SHARED_BY:
            continue
        variable = selection.variables[at]
        trait = variable.traits[int(is_high[at])]
        if variable.measure:
            metrics.setdefault(trait.degree, []).append(trait.subject)
        else:
            facts.append(f"{trait.degree} {trait.subject}")
    tolls = [f"{degree} {joined(sorted(names)[:_MOST_METRICS])}" for degree, names in metrics.items()]
    room = max(_MOST_TRAITS - len(tolls), 1)
    return list(dict.fromkeys(facts))[:room] + tolls
