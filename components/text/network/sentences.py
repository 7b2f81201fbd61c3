"""The plain words and the colours for a network, shared by its page, its figures and the terminal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from waveatlas.analytics.arrays import Booleans, Floats, Integers
from waveatlas.analytics.network.result import Network
from waveatlas.analytics.phrases import counted, joined, plural, with_article

from ...charts.palette import Palette
from ..formats import day, shortened

ISOLATED = "Isolated"
SMALLER = "Smaller communities"


@dataclass(frozen=True, eq=False)
class Community:
    number: int
    members: Integers  # the most populous first
    rank: int  # by size, from 0


class NetworkWords:
    """A place is a position in the network, and a row is a position in the dataset."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.names: list[str] = network.places["name"].tolist()
        self.noun = network.dataset.place_noun
        self.spoken = [with_article(name, self.noun) for name in self.names]
        self.nouns = plural(self.noun)
        self.metric = network.profiles.metrics[0]
        self.unit = self.metric + " per million" * network.profiles.per_million
        self.when = day(network.date)
        profiles = network.profiles
        # Where populations are unknown, the largest epidemics are the best known.
        self.by_size = np.lexsort((-profiles.sums[0], -np.nan_to_num(profiles.people)))

    @cached_property
    def communities(self) -> list[Community]:
        labels = self.network.labels
        ranks = np.argsort(np.argsort(-np.bincount(labels)[1:], kind="stable"))
        return [Community(at, self.among(labels == at), int(rank)) for at, rank in enumerate(ranks, 1)]

    def among(self, chosen: Booleans) -> Integers:
        """The chosen places, the most populous first."""
        members: Integers = self.by_size[chosen[self.by_size]]
        return members

    def place_at(self, row: int | None) -> int | None:
        found = np.flatnonzero(self.network.profiles.rows == row)
        return int(found[0]) if len(found) else None

    def count(self, how_many: int) -> str:
        return counted(how_many, self.noun)

    def some(self, places: Integers, most: int = 2, *, prose: bool = False) -> str:
        """Such as "India, Brazil and 77 others"."""
        named = len(places) if len(places) <= most + 1 else most
        rest = [f"{len(places) - named:,} others"] * (named < len(places))
        names = self.spoken if prose else self.names
        return joined([*(shortened(names[place], 40) for place in places[:named]), *rest])

    def title(self, community: Community, room: int = 20) -> str:
        """Such as "4 · India +78"."""
        first, *others = community.members
        return f"{community.number} · {shortened(self.names[first], room)}" + f" +{len(others):,}" * bool(others)

    def standing(self, place: int) -> str:
        label = self.network.labels[place]
        return f"Community {label}" if label else ISOLATED

    def coloured(self, palette: Palette) -> list[Community]:
        """The largest communities, which have colours of their own. The others share the last."""
        return [community for community in self.communities if community.rank < len(palette.categories) - 1]

    def colours(self, palette: Palette) -> list[str]:
        """By community number, from 0 for isolated places."""
        last = len(palette.categories) - 1
        return [palette.silent, *(palette.categories[min(community.rank, last)] for community in self.communities)]

    def typical(self, places: Integers) -> Floats:
        """The median curve of some places, in `unit` a day."""
        profiles = self.network.profiles
        return pd.DataFrame(profiles.daily[places] * profiles.scale[places, None]).median().to_numpy(dtype=float)

    def summary(self) -> str:
        places, found = len(self.names), len(self.communities)
        everyone = self.count(places) + " and territories" * (self.noun == "country")
        if not found:
            return f"Up to {self.when}, no two of {everyone} were alike enough to be linked."
        isolated = int((self.network.labels == 0).sum())
        if found == 1:
            apart = f", apart from {isolated:,} with no link" * bool(isolated)
            return f"Up to {self.when}, the epidemics of {everyone} formed a single community{apart}."
        apart = f" Another {isolated:,} were like no other." * (isolated > max(places / 10, 1))
        everyone = everyone.replace(f"{places:,}", f"{places - isolated:,}") if apart else everyone
        largest = min(self.communities, key=lambda community: community.rank)
        return (
            f"Up to {self.when}, the epidemics of {everyone} fell into {found:,} communities; "
            f"the largest holds {self.some(largest.members, prose=True)}.{apart}"
        )

    def firmness(self) -> str:
        """How far to trust the communities."""
        if len(self.communities) < 2:
            return ""
        if self.network.communities.clear and self.network.cohesion.agreement.min() > 0.8:
            return "The communities stand clearly apart."
        return "The communities shade into one another, so their borders are rough."

    def pieces(self) -> str:
        sizes = np.bincount(self.network.graph.pieces)
        isolated = self.among(self.network.graph.degree == 0)
        pieces = len(sizes) - len(isolated)
        if len(sizes) == 1:
            return f"The network is in one piece: a chain of links joins any two {self.nouns}."
        if not pieces:
            return f"No {self.noun} has a link. Lower ε to add some."
        joins = (
            f"The links make {pieces:,} separate pieces, and the largest holds {self.count(sizes[0])}."
            if pieces > 1
            else f"One piece holds {self.count(sizes[0])}."
        )
        return f"{joins} Isolated, with no link: {self.some(isolated, 3)}." if len(isolated) else joins

    def robustness(self) -> list[str]:
        """What must be removed to split the largest piece."""
        robust, size = self.network.robustness, int((self.network.graph.pieces == 0).sum())
        if size < 3:
            return []
        if not len(robust.places):
            return [f"In the largest piece all {self.count(size)} are linked with each other, so no removal splits it."]
        first, second = robust.links[0]
        links = (
            f"1 link, between {self.spoken[first]} and {self.spoken[second]}"
            if len(robust.links) == 1
            else f"{len(robust.links):,} links"
        )
        return [
            "To split the largest piece, remove "
            f"{'' if robust.proven else 'at most '}{self.count(len(robust.places))} "
            f"({self.some(robust.places, 3)}), or cut {links}.",
            f"Taking out the main bridges in turn, {len(robust.halving):,} of its {size:,} must go before no part "
            "holds more than half.",
        ]

    def caveats(self) -> list[str]:
        """What was left out, and what only some places have."""
        profiles, left_out = self.network.profiles, self.network.left_out
        notes = list(profiles.unused)
        known = {
            metric: np.isfinite(total).sum() for metric, total in zip(profiles.metrics, profiles.sums, strict=True)
        }
        known["populations"] = np.isfinite(profiles.people).sum()
        if partial := [f"{name} for {count:,}" for name, count in known.items() if 0 < count < len(self.names)]:
            notes.append(
                f"Of {self.count(len(self.names))}, the data has {joined(partial)}. "
                "Each pair is compared on what both have."
            )
        if not profiles.per_million and self.network.options.recipe != "paper":
            notes.append("With few or no populations there are no rates, so places of like size tend to be linked.")
        if left_out:
            rest = [f"{len(left_out) - 5:,} more"] * (len(left_out) > 5)
            notes.append(f"Left out, with no {self.metric} by {self.when}: {joined([*left_out[:5], *rest])}.")
        return notes
