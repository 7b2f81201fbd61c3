"""The plain words for groups of peers, shared by the page, its charts and the terminal."""

import math

from waveatlas.analytics.dataset.overall import YEARS_COMPARED, fills_the_years
from waveatlas.analytics.peers.analysis import group_count
from waveatlas.analytics.peers.comparison import MOST_COMPARED, Comparison
from waveatlas.analytics.peers.options import EMBEDDINGS
from waveatlas.analytics.peers.profiles import Profile
from waveatlas.analytics.peers.result import Peers
from waveatlas.analytics.peers.variables import Variable
from waveatlas.analytics.phrases import counted, joined, plural, with_article

from ..formats import chance, day, number, sentence, shortened, significant
from ..lists import by_reason, everyone, lowered

_LARGE = {1e12: "trillion", 1e9: "billion", 1e6: "million"}
_ROUNDS_UP = 0.9995  # From here, three digits would give "1,000 million".
LOOSE = "loose"
_FIRMNESS = {0.7: "firm", 0.5: "fairly firm", 0.0: LOOSE}  # from this share upward
_NOTABLE_SILENCE = 0.2  # of the time: enough to have missed a wave
_NAMED_PEERS = 3  # in a headline
_TITLE_ROOM = 26  # characters


def amount(variable: Variable, value: float) -> str:
    """Without the unit, which is in the variable's label."""
    for size, name in _LARGE.items():
        if abs(value) >= size * _ROUNDS_UP:
            return f"{variable.prefix}{number(value / size)} {name}"
    if variable.measure:
        return significant(value)
    return variable.prefix + significant(float(f"{value:.3g}"))


def firmness_name(fraction: float) -> str:
    """Blank if it is unknown."""
    return next((name for least, name in _FIRMNESS.items() if round(fraction, 2) >= least), "")


def layers_verdict(comparison: Comparison, places: int) -> str:
    """Whether two layers did better than one, among this many places."""
    tighter = [title for title, (one, two) in zip(EMBEDDINGS.values(), comparison.variance, strict=True) if two < one]
    where = ("neither layout", f"one layout ({joined(tighter)})", "both layouts")[len(tighter)]
    sample = f" It uses {MOST_COMPARED} of the {places:,}." if places > MOST_COMPARED else ""
    return (
        f"Here the first layer makes the groups tighter in {where}. Each pair of numbers is one layer → two, "
        f"from a single run, in the layout’s own units. Tighter in a layout does not mean more alike in fact.{sample}"
    )


class PeerWords:
    """A *position* is among the places that are compared, and a *row* is among the dataset's."""

    def __init__(self, peers: Peers) -> None:
        self.peers = peers
        self.selection = peers.selection
        self.dataset = peers.selection.dataset
        self.names: list[str] = peers.places["name"].tolist()
        self.place = self.dataset.place_noun
        self.places = plural(self.place)

    def the(self, position: int) -> str:
        return with_article(self.names[position], self.place)

    def count(self, how_many: int) -> str:
        return counted(how_many, self.place)

    def profile(self, position: int) -> Profile:
        return self.peers.profiles[int(self.peers.group[position]) - 1]

    def title(self, profile: Profile) -> str:
        return f"Like {shortened(self.the(profile.representative), _TITLE_ROOM)}"

    def headline(self, row: int | None = None) -> str:
        """About the groups, or about the place in this row."""
        if row is None:
            largest = max(self.peers.profiles, key=lambda profile: len(profile.members))
            return (
                f"{everyone(self.peers.places, self.place)} fall into {counted(len(self.peers.profiles), 'group')} "
                f"of peers. The largest, of {len(largest.members):,}, has {largest.description}."
            )
        if (position := self.peers.position(row)) is not None:
            return self._closest(position)
        name = with_article(self.dataset.places["name"][row], self.place)
        return f"{sentence(name)} cannot be compared: {lowered(self.selection.left_out[row])}."

    def _closest(self, position: int) -> str:
        own, others = self.the(position), self.peers.peers_of(position).tolist()
        if not others:
            nearest = self.the(self.peers.nearest(position)[0])
            return f"{sentence(own)} is in a group of its own. The {self.place} most like it is {nearest}."
        closest = joined([self.the(other) for other in others[:_NAMED_PEERS]])
        verb = "are" if len(others) > 1 else "is"
        return (
            f"The closest {plural('peer', len(others))} of {own} {verb} {closest}, "
            f"in a group of {len(others) + 1:,} with {self.profile(position).description}."
        )

    def basis(self) -> str:
        subjects = joined([variable.subject for variable in self.selection.variables])
        span = f"over the {YEARS_COMPARED} years to" if fills_the_years(self.dataset) else "as of"
        basis = f"{sentence(self.places)} are compared on {subjects}, {span} {day(self.peers.date)}."
        return basis if len(self.selection.variables) > 1 else f"{basis} With one figure, a group is only a band of it."

    def method(self) -> str:
        runs, found = len(self.peers.runs), len(self.peers.profiles)
        wanted = self.peers.options.peer_groups or group_count(self.selection, self.peers.options)
        fewer = f" Only {found} of {wanted} groups held together." if found < wanted else ""
        if runs == 1:
            return f"The groups come from a single run, so another seed would give different ones.{fewer}"
        return f"The groups are the consensus of {runs} runs.{fewer}"

    def map_title(self, position: int | None) -> str:
        subject = "Groups of peers" if position is None else f"The peers of {self.the(position)}"
        return f"{subject}, {day(self.peers.date)}"

    def layout_note(self) -> str:
        method = "a self-organising map" if self.peers.options.embedding == "som" else EMBEDDINGS["tsne"]
        return (
            f"Each dot is a {self.place}, marked with its group. This is one run’s layout ({method}): "
            "near means alike, the axes mean nothing, and dots on the same spot are spread around it."
        )

    def firmness(self, position: int) -> str:
        """How far to trust a place's membership."""
        value, runs = self.peers.firmness[position], len(self.peers.runs)
        sentences = []
        if runs == 1:
            sentences.append("A single run cannot say how firm its membership is.")
        elif not math.isnan(value):
            sentences.append(
                f"Its membership is {firmness_name(value)}: over {runs} runs, "
                f"it was grouped with {chance(value)} of these peers on average."
            )
        if (silence := self.selection.silence[position]) >= _NOTABLE_SILENCE:
            is_total = self.dataset.measure().is_incidence
            effect = "its totals may be far too low" if is_total else "its mean covers only the rest"
            sentences.append(f"It was not reporting for {silence:.0%} of the time, so {effect}.")
        return " ".join(sentences)

    def left_out(self) -> dict[str, str]:
        """The names of the places that are left out, by reason."""
        return by_reason(self.dataset.places, self.selection.left_out)
