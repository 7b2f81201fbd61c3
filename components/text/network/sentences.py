"""The plain words for a network, shared by its page, its charts and the terminal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waveatlas.analytics.arrays import Booleans, Integers
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.dataset.nouns import noun
from waveatlas.analytics.dataset.overall import YEARS_COMPARED, fills_the_years
from waveatlas.analytics.network.profiles import Absence
from waveatlas.analytics.network.result import Network
from waveatlas.analytics.phrases import counted, joined, plural, with_article

from ..formats import day, sentence, shortened
from ..lists import everyone, lowered

ISOLATED = "Isolated"
SMALLER = "Smaller ones"
_NOTABLY_ISOLATED = 0.1  # of the places: more than this belongs in the headline
_METHODS_AGREE = 0.8  # an adjusted Rand index
_NAMED_NEIGHBOURS = 3  # in a headline
_NAME_ROOM = 40  # characters


@dataclass(frozen=True, eq=False)
class Community:
    number: int
    members: Integers  # the most populous first
    rank: int  # by size, from 0


class NetworkWords:
    """A *place* is a position in the network, and a *row* is one in the dataset."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.names: list[str] = network.places["name"].tolist()
        self.noun = network.dataset.place_noun
        self.nouns = plural(self.noun)
        self.spoken = [with_article(name, self.noun) for name in self.names]
        self.metric = noun(network.measure)
        self.metrics = joined([noun(measure) for measure in network.measures.values()])
        self.when = day(network.date)
        is_cut = fills_the_years(network.dataset)
        self._span = f"In the {YEARS_COMPARED} years to {self.when}" if is_cut else f"Up to {self.when}"
        self._is_count = network.measure.kind is Kind.COUNT
        # Where populations are unknown, the largest epidemics are the best known.
        people = network.places["population"].fillna(0).to_numpy()
        self.by_size = np.lexsort((-network.profiles.reported[0], -people))

    @cached_property
    def communities(self) -> list[Community]:
        labels = self.network.labels
        largest_first = np.argsort(-np.bincount(labels)[1:], kind="stable")
        ranks = np.argsort(largest_first).tolist()
        return [Community(number, self.among(labels == number), rank) for number, rank in enumerate(ranks, 1)]

    def among(self, chosen: Booleans) -> Integers:
        """The chosen places, the most populous first."""
        members: Integers = self.by_size[chosen[self.by_size]]
        return members

    def count(self, how_many: int) -> str:
        return counted(how_many, self.noun)

    def some(self, places: Integers, most: int = 2, *, prose: bool = False) -> str:
        """Such as "India, Brazil and 77 others". A single other is named."""
        names = self.spoken if prose else self.names
        named = places if len(places) <= most + 1 else places[:most]
        parts = [shortened(names[place], _NAME_ROOM) for place in named]
        if rest := len(places) - len(named):
            parts.append(f"{rest:,} others")
        return joined(parts)

    def title(self, community: Community, room: int = 20) -> str:
        """Such as "4 · India +78"."""
        first, *others = community.members
        title = f"{community.number} · {shortened(self.names[first], room)}"
        return f"{title} +{len(others):,}" if others else title

    def standing(self, place: int) -> str:
        label = self.network.labels[place]
        return f"Community {label}" if label else ISOLATED

    def headline(self, row: int | None = None) -> str:
        """About the whole network, or about the place in this row."""
        if row is None:
            return self._summary()
        network, place = self.network, self.network.position(row)
        if place is None:
            name = with_article(network.dataset.places["name"][row], self.noun)
            return f"{sentence(name)} is not in the network of {self.when}: {lowered(network.left_out[row])}."
        degree, name = int(network.graph.degree[place]), self.spoken[place]
        nearest = [self.spoken[other] for other in network.graph.nearest(place)[:_NAMED_NEIGHBOURS]]
        subject = "epidemic" if self._is_count else f"curve of {self.metric}"
        if not degree:
            return f"{self._span}, no {subject} ran closely like that of {name}; {nearest[0]} came nearest."
        those = "those" if degree > 1 else "that"
        return f"{self._span}, the {subject} in {name} ran most like {those} in {joined(nearest[:degree])}."

    def _summary(self) -> str:
        places, found = self.network.places, len(self.communities)
        subject = "the epidemics of" if self._is_count else f"the curves of {self.metric} in"
        all_of_them = everyone(places, self.noun)
        if not found:
            return f"{self._span}, no two of {all_of_them} were alike enough to be linked."
        linked = self.network.labels > 0
        isolated = int((~linked).sum())
        if found == 1:
            apart = f", apart from {isolated:,} with no link" if isolated else ""
            return f"{self._span}, {subject} {all_of_them} formed a single community{apart}."
        apart = ""
        if isolated > max(len(places) * _NOTABLY_ISOLATED, 1):
            all_of_them, apart = everyone(places[linked], self.noun), f" Another {isolated:,} were like no other."
        largest = min(self.communities, key=lambda community: community.rank)
        return (
            f"{self._span}, {subject} {all_of_them} fell into {found:,} communities; "
            f"the largest holds {self.some(largest.members, prose=True)}.{apart}"
        )

    def basis(self) -> str:
        """What a link means, and of which places."""
        if self.network.options.recipe == "paper":
            size = ", so size counts for much" if self._is_count else ""
            basis = f"This is the recipe of El Mouden et al. (2020): {self.metrics} as reported{size}."
        else:
            basis = f"{sentence(self.nouns)} are linked when their curves of {self.metrics} have run alike."
        if no_room := int((self.network.profiles.absence == Absence.NO_ROOM).sum()):
            held = len(self.names)
            return f"{basis} Of {held + no_room:,}, it holds the {held:,} with the most {self.metric}."
        return basis

    def firmness(self) -> str:
        """How far to trust the communities."""
        if len(self.communities) < 2:
            return ""
        if self.network.communities.clear and self.network.cohesion.agreement.min() > _METHODS_AGREE:
            return "The communities stand clearly apart."
        return "The communities shade into one another, so their borders are rough."
