"""The plain words for groups. Labels come from the data."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from waveatlas.analytics.arrays import Integers
from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.groups.options import FIRST_RECORDS
from waveatlas.analytics.groups.result import Analysis
from waveatlas.analytics.groups.silhouette import strength
from waveatlas.analytics.phrases import counted, plural, with_article

from ..formats import between, day, number, sentence, shortened

TIER_NAMES = {
    2: ("Low", "High"),
    3: ("Low", "Medium", "High"),
    4: ("Low", "Medium-low", "Medium-high", "High"),
    5: ("Very low", "Low", "Medium", "High", "Very high"),
    6: ("Very low", "Low", "Medium-low", "Medium-high", "High", "Very high"),
}
SINGLE = "Single"  # the name of a window's only group
WHY_GREY = {
    Status.NOT_REPORTING: "Not reporting",
    Status.SERIES_ENDED: "Series ended",
    Status.NO_DATA: "No data for these dates",
    Status.NO_POPULATION: "No population figure",
    Status.STARTED_LATER: "Started after the reference",
    Status.NO_FIRST_RECORD: "No first record to line up on",
    Status.NOT_SELECTED: "Not in this comparison",
}
_EXCUSES = {
    Status.NOT_REPORTING: "Its reports stopped abruptly, so its true level is unknown. Silence is not counted as low.",
    Status.SERIES_ENDED: "The source stopped publishing this series.",
    Status.NO_DATA: "More than a third of this window has no counts.",
    Status.NO_POPULATION: "Its counts cannot be turned into a rate, so they cannot be compared.",
    Status.STARTED_LATER: "The paper’s filter keeps only those whose first record came no later than the reference’s.",
    Status.NO_FIRST_RECORD: "It has no positive count to line its curve up on.",
    Status.NOT_SELECTED: "The settings leave it out.",
}
LEANING = 0.4  # the pull from which a place is said to lean


@dataclass(frozen=True, eq=False)
class Group:
    number: int
    tier: int
    name: str
    members: Integers
    medoid: int
    range: str  # of its members' rates


class Wording:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.curves = analysis, analysis.curves
        dataset, settings = self.curves.dataset, self.curves.settings
        self.names: list[str] = dataset.places["name"].tolist()
        self.place, self.places = dataset.place_noun, plural(dataset.place_noun)
        self.metric, self.period = self.curves.metric, dataset.period.noun
        self.by_shape = settings.scale == "shape"
        self.aligned = settings.align != "calendar"
        self.measure = "level" if self.by_shape else "rate"
        self.unit = f"% of its own peak of {self.metric}" if self.by_shape else f"{self.metric} per million a day"
        self.scope = f" in {settings.continent}" if settings.continent else ""
        self.tier_names = TIER_NAMES[settings.groups]
        days = self.curves.length * dataset.period.days
        self.duration = f"{days} days" if days % 7 or days == 7 else f"{days // 7} weeks"
        self._stretches: dict[int, list[tuple[int, int, str]]] = {}

    def the(self, place: int) -> str:
        """A name as it stands in a sentence."""
        return with_article(self.names[place], self.place)

    def count(self, how_many: int) -> str:
        return counted(how_many, self.place)

    def amount(self, level: float) -> str:
        return number(level) + ("" if self.by_shape else " ") + self.unit

    def group_name(self, window: int, group: int) -> str:
        if self.analysis.group_count[window] == 1:
            return SINGLE
        return self.tier_names[self.analysis.tier_of(window, group) - 1]

    def groups(self, window: int) -> list[Group]:
        found = []
        for group in range(1, self.analysis.group_count[window] + 1):
            members = np.flatnonzero(self.analysis.group[window] == group)
            levels = self.analysis.level[window, members]
            spread = " to ".join(dict.fromkeys((number(levels.min()), number(levels.max()))))
            medoid = int(members[self.analysis.is_medoid[window, members].argmax()])
            tier = self.analysis.tier_of(window, group)
            found.append(Group(group, tier, self.group_name(window, group), members, medoid, spread))
        return found

    def most_populous(self, places: Integers) -> list[int]:
        people = self.curves.dataset.places["population"].to_numpy(float, na_value=0)[places]
        return [int(place) for place in places[np.argsort(-people, kind="stable")]]

    def branch(self, places: Integers, room: int = 60) -> str:
        """A branch of the tree, named after its most populous place."""
        name, others = shortened(self.names[self.most_populous(places)[0]], room), len(places) - 1
        return f"{name} and {others:,} {plural('other', others)}" if others else name

    def stretches(self, place: int) -> list[tuple[int, int, str]]:
        """A place's path, as runs of windows (first, one past the last) with its group or why it has none."""
        if place in self._stretches:
            return self._stretches[place]
        states = zip(self.analysis.group[:, place].tolist(), self.analysis.status[:, place].tolist(), strict=True)
        names = [
            self.group_name(window, group) if group else WHY_GREY[status]
            for window, (group, status) in enumerate(states)
        ]
        changes = [at for at in range(len(names)) if at == 0 or names[at] != names[at - 1]]
        self._stretches[place] = [(start, stop, names[start]) for start, stop in pairwise([*changes, len(names)])]
        return self._stretches[place]

    def span(self, window: int, place: int | None = None) -> tuple[np.datetime64, np.datetime64]:
        """A window's first and last day: the place's own, when curves are lined up on a first record."""
        shift = 0 if place is None else self.curves.shifts[place]
        first, last = self.curves.span(self.curves.starts[window : window + 1] + shift)
        return first[0], last[0]

    def when(self, window: int, place: int | None = None) -> str:
        return f"the {self.duration} to {day(self.span(window, place)[1])}"

    def alignment(self) -> str:
        """Whose dates the time axis shows, if not everyone's."""
        if not self.aligned:
            return ""
        marker = f"first reported {FIRST_RECORDS.get(self.curves.settings.align, self.metric)}"
        return (
            f"Curves are lined up on each {self.place}’s {marker}, so each has its own dates. "
            f"The slider shows those of {self.reference()}."
        )

    def source(self) -> str:
        dataset = self.curves.dataset
        return f"Source: {dataset.source}, {between(dataset.dates[0], dataset.dates[-1])}."

    def reference(self) -> str:
        return self.the(self.curves.dataset.find(self.curves.settings.reference) or 0)

    def headline(self, window: int, place: int | None = None) -> str:
        analysis, when = self.analysis, self.when(window, place)
        if place is not None:
            group = analysis.group[window, place]
            if not group:
                why = WHY_GREY[Status(analysis.status[window, place])].lower()
                return f"{sentence(self.the(place))} has no group in {when}: {why}."
            name, level = self.group_name(window, group).lower(), self.amount(analysis.level[window, place])
            if analysis.group_count[window] == 1:
                return f"In {when}, {self.the(place)} was at {level}, with no distinct groups."
            return f"In {when}, {self.the(place)} was in the {name} group{self.scope}, at {level}."
        if self.aligned:
            when = f"window {window + 1} ({between(*self.span(window))} in {self.reference()})"
        members = analysis.members(window)
        if not len(members):
            return f"No {self.place} can be compared in {when}."
        top = members[analysis.group[window, members] == analysis.group_count[window]]
        highest = int(top[analysis.level[window, top].argmax()])
        leader, name, everyone = self.the(highest), self.tier_names[-1].lower(), self.count(len(members))
        if self.place == "country" and not self.curves.settings.places and len(members) > 1:
            everyone += " and territories"
        everyone += self.scope
        silent = int((analysis.status[window] == Status.NOT_REPORTING).sum())
        caveat = f" Another {silent:,} were not reporting." if silent * 10 > len(members) and silent > 1 else ""
        if not analysis.level[window, members].any():
            return f"In {when}, no {self.metric} were recorded in {everyone}.{caveat}"
        if analysis.group_count[window] == 1:
            return f"In {when}, {everyone} formed no distinct groups for {self.metric}; {leader} was highest."
        if len(top) == 1:
            return f"In {when}, {leader} was alone in the {name} group for {self.metric}, out of {everyone}.{caveat}"
        largest = " and ".join(map(self.the, self.most_populous(top)[:2]))
        examples = f", among them {largest}" if len(top) > 2 else f": {largest}"
        return f"In {when}, {len(top):,} of {everyone} were in the {name} group for {self.metric}{examples}.{caveat}"

    def excuse(self, window: int, place: int) -> str:
        """Why a place has no group."""
        return _EXCUSES[Status(self.analysis.status[window, place])]

    def doubt(self, window: int, place: int) -> str:
        """For a place with a group but no count yet. The data cannot tell a true zero from one that nobody counts."""
        curves = self.curves
        counts = curves.dataset.series[self.metric]
        so_far = counts.values[place, : curves.starts[window] + curves.shifts[place] + curves.length]
        if not self.analysis.group[window, place] or counts.opening[place] + np.nansum(so_far):
            return ""
        return f"Its reported total of {self.metric} is still zero. It may have none, or they may not be counted here."

    def separation(self, window: int) -> str:
        """How many groups there are, if fewer than asked, and how far to trust them."""
        found, wanted = self.analysis.group_count[window], self.curves.settings.groups
        fewer = f"Only {found} of {wanted} groups could be told apart. " if 0 < found < wanted else ""
        value = self.analysis.window_silhouette[window]
        if math.isnan(value):
            return f"{fewer}How distinct they are is undefined."
        if strength(value) == "no structure":
            return f"{fewer}The groups barely stand apart."
        return f"{fewer}The separation between groups is {strength(value)}."

    def pull(self, window: int, place: int) -> str:
        analysis = self.analysis
        value, toward = analysis.pull[window, place], analysis.pull_toward[window, place]
        if math.isnan(value):
            return (
                "It is alone in its group, so its pull is undefined."
                if toward
                else "There is no other group to pull it."
            )
        other = f"the {self.group_name(window, toward).lower()} group"
        direction = "up" if analysis.pulled_up[window, place] else "down"
        if value > 0.5:
            return f"Pulled {direction}: its curve is nearer {other} than its own."
        if value >= LEANING:
            return f"Leaning {direction}: its curve is almost as near {other} as its own."
        return f"Settled: its curve is clearly nearer its own group than the next nearest, {other}."

    def worked_index(self, window: int, place: int) -> str:
        """The sum behind the transition index, or why there is none."""
        beta, alpha, gamma = self.heights(window, place)
        index = self.analysis.transition_index[window, place]
        if not math.isnan(index):
            return f"(α − β) ÷ (γ − β)\n= ({alpha} − {beta}) ÷ ({gamma} − {beta}) = {index:.1%}"
        if math.isnan(self.analysis.alpha[window, place]):
            return f"Undefined: there is no other {self.place} to compare it with."
        if math.isnan(self.analysis.gamma[window, place]):
            return "Undefined: it joins the tree last, so there is no merge above it (γ)."
        return "Undefined: too many curves are identical for the tree to tell them apart."

    def heights(self, window: int, place: int) -> list[str]:
        """β, α and γ, with enough digits for the sum to be checked by hand."""
        values = [
            float(array[window, place]) for array in (self.analysis.beta, self.analysis.alpha, self.analysis.gamma)
        ]
        width = values[2] - values[0]
        decimals = min(max(3 - math.ceil(math.log10(width / 2)), 0), 8) if width > 0 else 2
        return ["–" if math.isnan(value) else f"{value:,.{decimals}f}" if value else "0" for value in values]
