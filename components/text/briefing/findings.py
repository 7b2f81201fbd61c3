"""What a briefing is written from, and what it consists of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waveatlas.analytics import Analysis, Dataset, Measure, Outlook, Record
from waveatlas.analytics.latest.result import Latest
from waveatlas.analytics.reading.columns.vocabulary import is_total
from waveatlas.analytics.seasons.peak.result import Peak, Peaks
from waveatlas.analytics.seasons.result import Seasons, Status

from ..amounts import noun
from ..formats import sentence
from ..groups.focus import Focus
from ..groups.sentences import Wording
from ..outlook.prospects import Prospects
from ..outlook.watchlist import Watchlist


@dataclass(frozen=True, eq=False)
class Findings:
    """Every method's result on one date. A forecast is None if it cannot be made, or is still being worked out."""

    title: str  # the dataset's
    words: Wording
    window: int
    focus: Focus
    latest: Latest
    outlook: Outlook | None
    record: Record | None
    peaks: Peaks | None
    excuse: str = ""  # why there is no outlook
    is_pending: bool = False

    @property
    def analysis(self) -> Analysis:
        return self.words.analysis

    @property
    def dataset(self) -> Dataset:
        return self.analysis.curves.dataset

    @property
    def seasons(self) -> Seasons:
        return self.latest.seasons

    @property
    def date(self) -> np.datetime64:
        return self.latest.date

    @property
    def when(self) -> str:
        """Its day or, in monthly data, its month."""
        return self.words.date(self.date, short=False)

    @cached_property
    def watchlist(self) -> Watchlist | None:
        return None if self.outlook is None else Watchlist(self.outlook, self.analysis, self.window, self.focus)

    def prospects(self, place: int) -> Prospects | None:
        """None unless the place has an outlook."""
        return None if self.watchlist is None or self.watchlist.why_none(place) else self.watchlist.of(place)

    def peak(self, place: int) -> Peak | None:
        return None if self.peaks is None else self.peaks.of(place, self.date)

    def has_level(self, place: int) -> bool:
        """Whether it can be set against its own earlier seasons."""
        return bool(self.seasons.status[place] == Status.OK)

    @property
    def subject(self) -> list[str]:
        """The dataset, the metric and the stratum."""
        measure = self.latest.reports.measure
        return [self.title, sentence(noun(measure)), *stratum_names(self.dataset, measure)]


def stratum_names(dataset: Dataset, measure: Measure) -> list[str]:
    """Each switch that narrows the data, unless the measure's name already says how."""
    alike = [each for each in dataset.strata if any(own.measure.name == measure.name for own in each.series.values())]
    return [
        f"{sentence(switch)}: {value}"
        for switch, value in dataset.showing.items()
        if not is_total(value) and any(each.choice[switch] != value for each in alike)
    ]


@dataclass(frozen=True)
class Tile:
    label: str
    value: str
    note: str
    swatch: str = ""  # the name of a group or an intensity, for its colour


@dataclass(frozen=True)
class Section:
    name: str  # a word that also names its chart
    title: str
    paragraphs: tuple[str, ...] = ()
    items: tuple[str, ...] = ()


@dataclass(frozen=True)
class Briefing:
    title: str
    lead: tuple[str, ...]  # the finding, and perhaps a sentence on what is to come
    standfirst: str
    tiles: tuple[Tile, ...]
    sections: tuple[Section, ...]

    @property
    def headline(self) -> str:
        return " ".join(self.lead)


def present(*texts: str) -> tuple[str, ...]:
    """Those that are not blank."""
    return tuple(filter(None, texts))
