"""The plain words for groups of peers, shared by the page, its figures and the terminal."""

import math

from waveatlas.analytics.peers.analysis import group_count
from waveatlas.analytics.peers.profiles import Profile
from waveatlas.analytics.peers.result import Peers
from waveatlas.analytics.peers.variables import Variable
from waveatlas.analytics.phrases import counted, joined, plural, with_article

from ..formats import chance, day, number, sentence, shortened

_LARGE = {1e12: "trillion", 1e9: "billion", 1e6: "million"}
LOOSE = "loose"
_FIRMNESS = {0.7: "firm", 0.5: "fairly firm", 0.0: LOOSE}  # from this share upward
_MOST_NAMED = 100


def amount(variable: Variable, value: float) -> str:
    size = next((size for size in _LARGE if abs(value) >= size * 0.9995), None)
    if size:
        return f"{variable.prefix}{number(value / size)} {_LARGE[size]}"
    return variable.prefix + number(float(f"{value:.3g}")).removesuffix(".0")


def firmness_name(fraction: float) -> str:
    return next((name for least, name in _FIRMNESS.items() if round(fraction, 2) >= least), "")


class PeerWords:
    """Places are given by their position among those compared."""

    def __init__(self, peers: Peers) -> None:
        self.peers, self.selection = peers, peers.selection
        self.names: list[str] = peers.places["name"].tolist()
        self.place = self.selection.dataset.place_noun
        self.places = plural(self.place)

    def the(self, position: int) -> str:
        return with_article(self.names[position], self.place)

    def count(self, how_many: int) -> str:
        return counted(how_many, self.place)

    def profile(self, position: int) -> Profile:
        return self.peers.profiles[int(self.peers.group[position]) - 1]

    def title(self, profile: Profile) -> str:
        return f"Like {shortened(self.the(profile.representative), 26)}"

    def headline(self) -> str:
        everyone = self.count(len(self.names)) + " and territories" * (self.place == "country")
        largest = max(self.peers.profiles, key=lambda profile: len(profile.members))
        return (
            f"{everyone} fall into {len(self.peers.profiles)} groups of peers. The largest, "
            f"of {len(largest.members):,}, has {largest.description}."
        )

    def place_headline(self, position: int) -> str:
        own, others = self.the(position), self.peers.peers_of(position).tolist()
        if not others:
            nearest = self.the(self.peers.nearest(position)[0])
            return f"{sentence(own)} is in a group of its own. The {self.place} most like it is {nearest}."
        closest = joined([self.the(other) for other in others[:3]])
        return (
            f"The closest {'peers' if len(others) > 1 else 'peer'} of {own} {'are' if len(others) > 1 else 'is'} "
            f"{closest}, in a group of {len(others) + 1:,} with {self.profile(position).description}."
        )

    def basis(self) -> str:
        subjects = joined([variable.subject for variable in self.selection.variables])
        return f"{sentence(self.places)} are compared on {subjects}, as of {day(self.peers.date)}."

    def method(self) -> str:
        runs, found = len(self.peers.runs), len(self.peers.profiles)
        wanted = self.peers.options.peer_groups or group_count(self.selection, self.peers.options)
        fewer = f" Only {found} of {wanted} groups held together." * (found < wanted)
        if runs == 1:
            return f"The groups come from a single run, so another seed would give different ones.{fewer}"
        return f"The groups are the consensus of {runs} runs.{fewer}"

    def firmness(self, position: int) -> str:
        value, silence = self.peers.firmness[position], self.selection.silence[position]
        doubt = f" It was not reporting for {silence:.0%} of the time, so its totals may be far too low."
        doubt *= bool(silence >= 0.2)
        if math.isnan(value):
            return ("A single run cannot say how firm its membership is." * (len(self.peers.runs) == 1) + doubt).strip()
        return (
            f"Its membership is {firmness_name(value)}: over {len(self.peers.runs)} runs, "
            f"it was grouped with {chance(value)} of these peers on average.{doubt}"
        )

    def left_out(self) -> dict[str, str]:
        """The names of the places that are left out, by reason."""
        names = self.selection.dataset.places["name"].tolist()
        by_reason: dict[str, list[str]] = {}
        for row, reason in self.selection.left_out.items():
            by_reason.setdefault(reason, []).append(names[row])
        return {reason: self.some(named) for reason, named in by_reason.items()}

    def some(self, names: list[str]) -> str:
        rest = [f"{len(names) - _MOST_NAMED:,} more"] * (len(names) > _MOST_NAMED)
        return joined(names[:_MOST_NAMED] + rest)
