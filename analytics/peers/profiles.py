"""What the members of a group share, in numbers and in words."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..phrases import joined
from .selection import Selection

_STANDS_OUT = 0.2  # how far from the middle of all places a group's median must rank
_SHARED_BY = 0.8  # of its members, who must lie on that side of the middle
_MOST_TRAITS = 3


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
    everyone, own = selection.values, selection.values[members]
    lowest, median, highest = np.quantile(own, [0, 0.5, 1], axis=0)
    lean, middle = rank_among(everyone, median) - 0.5, np.median(everyone, axis=0)
    same_side = np.where(lean > 0, own >= middle, own <= middle).mean(axis=0)
    traits = [
        selection.variables[at].traits[int(lean[at] > 0)]
        for at in np.argsort(-np.abs(lean), kind="stable").tolist()
        if abs(lean[at]) >= _STANDS_OUT and same_side[at] >= _SHARED_BY
    ]
    people = selection.dataset.places["population"].fillna(0).to_numpy()[selection.rows[members]]
    return Profile(
        group,
        members[np.argsort(-people, kind="stable")],
        representative(selection.scaled, members),
        lowest,
        median,
        highest,
        lean + 0.5,
        _merged(list(dict.fromkeys(traits))),
    )


def _merged(traits: list[str]) -> list[str]:
    """
    >>> _merged(["many reported deaths", "high incomes", "many reported cases"])
    ['high incomes', 'many reported cases and deaths']
    """
    counted = [trait.partition(" reported ") for trait in traits if trait.startswith(("few rep", "many rep"))]
    amounts = {amount: sorted(metric for same, _, metric in counted if same == amount) for amount, _, _ in counted}
    tolls = [f"{amount} reported {joined(metrics[:2])}" for amount, metrics in amounts.items()]
    others = [trait for trait in traits if not trait.startswith(("few rep", "many rep"))]
    return others[: max(_MOST_TRAITS - len(tolls), 1)] + tolls
