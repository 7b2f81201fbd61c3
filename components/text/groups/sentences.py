"""The plain words for groups. Labels come from the data."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from waveatlas.analytics.arrays import Days, Floats, Integers
from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.groups.names import NAMES, SINGLE
from waveatlas.analytics.groups.options import FIRST_RECORDS
from waveatlas.analytics.groups.result import Analysis
from waveatlas.analytics.groups.silhouette import strength
from waveatlas.analytics.groups.status import Status
from waveatlas.analytics.phrases import counted, plural, with_article

from ..amounts import noun, with_unit
from ..formats import between, day, number, period_name, shortened, significant
from .focus import Focus
from .headlines import groups_headline
from .names import EXCUSES, WHY_GREY

_LEVEL_NOUNS = {Kind.COUNT: "rate", Kind.RATE: "rate", Kind.SHARE: "share", Kind.LEVEL: "level"}


@dataclass(frozen=True, eq=False)
class Group:
    number: int
    name: str
    members: Integers
    medoid: int
    typical: str  # its median level


class Wording:
    """An analysis's nouns, dates and amounts."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.curves = curves = analysis.curves
        dataset, settings = curves.dataset, curves.settings
        self.names: list[str] = dataset.places["name"].tolist()
        self.place = dataset.place_noun
        self.places = plural(dataset.place_noun)
        self.metric = curves.metric  # its key
        self.what = noun(curves.measure)  # as it stands in a sentence
        self.period = dataset.period.noun
        self.by_shape = settings.scale == "shape"
        self.aligned = settings.align != "calendar"
        self.measure = "level" if self.by_shape else _LEVEL_NOUNS[curves.measure.kind]
        self.unit = curves.unit()
        self.scope = f" in {settings.continent}" if settings.continent else ""
        self.tier_names = NAMES[settings.groups]
        self.duration = _duration(curves.length, dataset.period)
        self._stretches: dict[int, list[tuple[int, int, str]]] = {}

    # Places

    def the(self, place: int) -> str:
        """A name as it stands in a sentence."""
        return with_article(self.names[place], "country" if place in self.curves.dataset.totals else self.place)

    def count(self, how_many: int) -> str:
        return counted(how_many, self.place)

    def most_populous(self, places: Integers) -> list[int]:
        """In that order. Places whose populations are unknown keep theirs."""
        ordered: list[int] = places[np.argsort(-self._people[places], kind="stable")].tolist()
        return ordered

    @cached_property
    def _people(self) -> Floats:
        return np.nan_to_num(self.curves.dataset.population)

    def branch(self, places: Integers, room: int = 60) -> str:
        """A branch of the tree, named after its most populous place."""
        name, others = shortened(self.names[self.most_populous(places)[0]], room), len(places) - 1
        return f"{name} and {counted(others, 'other')}" if others else name

    def focus(self, place: int | None = None, continent: str = "") -> Focus:
        """On a place, or on all that are compared, or on those of them on a `continent`."""
        among = ~np.isin(self.curves.standing, (Status.NOT_SELECTED, Status.TOTAL))
        if continent:
            there = among & (self.curves.dataset.places["continent"] == continent).to_numpy()
            if there.any():
                return Focus(place, there, f" in {continent}")
        return Focus(place, among, self.scope)

    # Amounts

    def amount(self, level: float, place: int | None = None) -> str:
        """With its unit, which is the `place`'s own if it reports in another."""
        return with_unit(number(level), self.curves.unit(place))

    def level_of(self, window: int, place: int) -> str:
        """A place's level in a window. If repairs have changed the figure, it says so, and gives the reported one."""
        amount = self.amount(self.analysis.own_level[window, place], place)
        reported = self.reported_instead(window, place)
        return f"an estimated {amount} ({reported} as reported)" if reported else amount

    def reported_instead(self, window: int, place: int) -> str:
        """The reported level, if it would be written otherwise than the repaired one."""
        if not self.analysis.is_estimate[window, place]:
            return ""
        reported = self.analysis.reported_level[window, place]
        if math.isnan(reported):
            return "none"
        return "" if number(reported) == number(self.analysis.own_level[window, place]) else number(reported)

    def at_level(self, window: int, place: int) -> str:
        """Such as "at 28 cases per million a day", or "with influenza positivity at 45% of tests"."""
        named = self.curves.measure.name in self.curves.unit(place)
        return f"{'' if named else f'with {self.what} '}at {self.level_of(window, place)}"

    def axis_title(self, place: int | None = None) -> str:
        """The unit, with what is measured if the unit does not say."""
        unit = self.curves.unit(place)
        return unit if self.curves.measure.name in unit else f"{self.what}, {unit}"

    # Groups

    def group_name(self, window: int, group: int) -> str:
        return self.analysis.group_name(window, group)

    def groups(self, window: int) -> list[Group]:
        analysis = self.analysis
        medians = analysis.group_medians(window).tolist()
        typical = [number(median) for median in medians]
        if len(set(typical)) < len(typical):
            typical = [significant(median) for median in medians]
        found = []
        for group, written in enumerate(typical, start=1):
            members = np.flatnonzero(analysis.group[window] == group)
            medoid = int(members[analysis.is_medoid[window, members].argmax()])
            found.append(Group(group, self.group_name(window, group), members, medoid, written))
        return found

    def stretches(self, place: int) -> list[tuple[int, int, str]]:
        """A place's path, as runs of windows (first, one past the last) with its group or why it has none."""
        if place not in self._stretches:
            states = zip(self.analysis.group[:, place].tolist(), self.analysis.status[:, place].tolist(), strict=True)
            names = [
                self.group_name(window, group) if group else WHY_GREY[status]
                for window, (group, status) in enumerate(states)
            ]
            changes = [at for at in range(len(names)) if at == 0 or names[at] != names[at - 1]]
            self._stretches[place] = [(start, stop, names[start]) for start, stop in pairwise([*changes, len(names)])]
        return self._stretches[place]

    def states_of(self, place: int) -> list[str]:
        """The groups that it has been in, lowest first, and then its reasons to have none."""
        seen = {name for _, _, name in self.stretches(place)}
        return [name for name in (*self.tier_names, SINGLE, *WHY_GREY.values()) if name in seen]

    def headline(self, window: int, place: int | None = None) -> str:
        return groups_headline(self, window, Focus(place, self._everyone.among, self.scope))

    @cached_property
    def _everyone(self) -> Focus:
        return self.focus()

    def excuse(self, window: int, place: int) -> str:
        """Why a place has no group."""
        status = Status(self.analysis.status[window, place])
        if status is Status.NO_DATA and not self.analysis.fits[window, place]:
            return "Its first record came later than the reference’s, and the data ends before it gets this far."
        return EXCUSES[status]

    def doubt(self, window: int, place: int) -> str:
        """For a place with a group but no count yet. The data cannot tell a true zero from one that nobody counts."""
        series = self.curves.series
        so_far = series.opening[place] + np.nansum(series.values[place, : self.curves.periods(window, place).stop])
        if not self.analysis.group[window, place] or so_far:
            return ""
        return f"It has reported nothing but zeros for {self.what}. It may have none, or they may not be counted here."

    def separation(self, window: int) -> str:
        """How many groups there are, if fewer than asked, and how far to trust them."""
        found, wanted = self.analysis.group_count[window], self.curves.settings.groups
        if found < 2:
            return f"The {self.places} could not be told apart into groups." if found else ""
        fewer = f"Only {found} of {wanted} groups could be told apart. " if found < wanted else ""
        label = strength(self.analysis.window_silhouette[window])
        if not label:
            return f"{fewer}There are too few different curves to say how well the groups stand apart."
        if label == "no structure":
            return f"{fewer}The groups barely stand apart."
        return f"{fewer}The separation between groups is {label}."

    # Dates

    def span(self, window: int, place: int | None = None) -> tuple[np.datetime64, np.datetime64]:
        """A window's first and last day: the place's own, when curves are lined up on a first record."""
        if place is None or not self.aligned:
            return self._first_days[window], self.analysis.ends[window]
        first, last = self.curves.span(self.analysis.own_starts[window, [place]])
        return first[0], last[0]

    @cached_property
    def _first_days(self) -> Days:
        return self.curves.span(self.curves.starts)[0]

    def date(self, last_day: np.datetime64, *, short: bool = True) -> str:
        """The end of a period: its last day, or its month in monthly data."""
        if self.curves.dataset.period is Period.MONTH:
            return period_name(last_day, Period.MONTH, short=short)
        return day(last_day, short=short)

    def dates(self, window: int, place: int | None = None) -> str:
        """Such as "23 Jun to 13 Jul 2020", or "Jun to Aug 2020"."""
        first, last = self.span(window, place)
        if self.curves.dataset.period is not Period.MONTH:
            return between(first, last)
        year = f" {last.astype('datetime64[Y]')}"
        return f"{self.date(first).removesuffix(year)} to {self.date(last)}"

    def when(self, window: int, place: int | None = None) -> str:
        if self.aligned and (place is None or not self.analysis.fits[window, place]):
            return f"window {window + 1} ({self.dates(window)} in {self.reference()})"
        return f"the {self.duration} to {self.date(self.span(window, place)[1], short=False)}"

    def alignment(self) -> str:
        """Whose dates the time axis shows, if not everyone's."""
        if not self.aligned:
            return ""
        marker = f"first reported {FIRST_RECORDS.get(self.curves.settings.align, self.what)}"
        return (
            f"Curves are lined up on each {self.place}’s {marker}, so each has its own dates. "
            f"The slider shows those of {self.reference()}."
        )

    def reference(self) -> str:
        return self.the(self.curves.dataset.find(self.curves.settings.reference) or 0)

    def source(self) -> str:
        dataset = self.curves.dataset
        return f"Source: {dataset.source}, {between(dataset.dates[0], dataset.dates[-1])}."


def _duration(length: int, period: Period) -> str:
    """
    >>> _duration(21, Period.DAY), _duration(7, Period.DAY), _duration(3, Period.MONTH)
    ('3 weeks', '7 days', '3 months')
    """
    weeks, odd_days = divmod(length, Period.WEEK.days)
    if period is Period.DAY and weeks > 1 and not odd_days:
        return f"{weeks} weeks"
    return f"{length} {period.noun}s"
