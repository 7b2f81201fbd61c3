"""What is on screen: the results, and the place, date and layer that a link chooses."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

import numpy as np

from waveatlas.analytics import Settings
from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.groups.result import Analysis
from waveatlas.analytics.options import Options, option

from ..charts.base_map import BaseMap
from ..charts.geography import REGIONS
from ..charts.look import Look
from ..charts.palette import Palette
from ..methods.method import Query
from ..text.groups.sentences import Wording
from ..work.catalog import Entry
from ..work.jobs import Job
from ..work.results import Results
from .groups.layers import LAYERS
from .latest.sorts import SORTS, USUAL_SORT
from .parameters import Notice

T = TypeVar("T")
Chosen = TypeVar("Chosen", bound=Options)
MOST_LINES = 8
NO_LINES = ("none",)
_GLANCE = 0.02  # seconds: long enough to read a result from the cache


@dataclass(frozen=True, kw_only=True)
class Display(Options):
    """The URL parameters that choose what to look at. The rest are the fields of `Settings`."""

    data: str = option("", "Data", "A fetched source, or the id of an uploaded dataset.")
    version: str = option("", "Version", "Pins the data as it was when the link was copied.")
    where: tuple[str, ...] = option(
        (), "Series", "For data with strata: which to show, as COLUMN=VALUE for each switch."
    )
    preset: str = option("", "Preset", "The settings to start from: standard, rios2021, riofrio2021 or elmouden2020.")
    place: str = option("", "Place", "The chosen place, by code or name.")
    date: str = option("", "Date", "Shows the last window that ends on or before this date.")
    layer: str = option(
        "group", "Map", "What the map shows.", choices={name: layer.title for name, layer in LAYERS.items()}
    )
    region: str = option(
        "World", "Zoom to", "The part of the world on the map.", choices={name: name for name in REGIONS}
    )
    compare: str = option("", "Compare with", "The place whose curve is matched with the chosen one.")
    reported: bool = option(False, "As reported", "Show the chosen place’s counts as reported, before repairs.")
    lines: tuple[str, ...] = option((), "Lines", f"Up to {MOST_LINES} places whose paths are drawn, or none.")
    zoom: str = option("", "Zoom", "The stretch of time in the movement charts: all, or DATE..DATE.")
    chart: str = option("", "Chart", "For /embed: the page and the chart, such as tree.silhouette, or .map.")
    sort: str = option(
        USUAL_SORT,
        "Sort by",
        "The table’s order; a minus sign reverses it.",
        choices={sign + name: name for name in SORTS for sign in ("", "-")},
    )


@dataclass(frozen=True, eq=False)
class View:
    entry: Entry
    base: Settings  # what the URL's settings go on top of
    analysis: Analysis
    words: Wording
    display: Display
    window: int
    place: int | None
    compare: int | None
    lines: list[int]
    zoom: tuple[int, int] | None  # first and last window
    palette: Palette
    narrow: bool
    notices: list[Notice]
    corrections: dict[str, str]  # what to change in the URL; "" removes a parameter
    results: Results
    wait: float | None  # how many seconds a result is waited for; None is until it is ready
    page_options: Mapping[type[Options], Options]

    @property
    def date(self) -> np.datetime64:
        """The last day of the chosen window."""
        return cast(np.datetime64, self.analysis.ends[self.window])

    @property
    def look(self) -> Look:
        return Look(self.palette, self.narrow)

    @property
    def base_map(self) -> BaseMap:
        entry = self.entry
        return BaseMap(entry.dataset, entry.geography, f"shapes/{entry.version}.json?data={entry.name}")

    @cached_property
    def query(self) -> Query:
        """What the link asks of a method."""
        curves = self.analysis.curves
        chosen = {**self.page_options, Settings: curves.settings}
        among = self.analysis.status[self.window] != Status.NOT_SELECTED
        return Query(curves.dataset, curves.metric, self.date, chosen, self.result, self.place, among)

    def options(self, kind: type[Chosen]) -> Chosen:
        """A method's settings: those of the URL's preset, with its parameters on top."""
        return self.query.options(kind)

    def if_ready(self, job: Job[T]) -> T:
        """The same as `result`, for a part that the rest of the page does not wait for."""
        return self.results.get(job, keep=not self.entry.stored, wait=None if self.wait is None else _GLANCE)

    def result(self, job: Job[T]) -> T:
        """Raises `PendingError` if it takes a while. The page's frame then shows progress, and asks again."""
        return self.results.get(job, keep=not self.entry.stored, wait=self.wait)

    def spelled_out(self) -> dict[str, str]:
        """The parameters that keep a link the same when the data is refreshed or a default changes."""
        chosen = *self.page_options.values(), self.analysis.curves.settings
        settings = {name: text for each in chosen for name, text in each.spelled().items()}
        return settings | self.entry.params

    @cached_property
    def _ids(self) -> list[str]:
        return self.entry.dataset.places["id"].tolist()

    def link(self, name: str, place: int) -> str:
        """The change of URL that a click on a place makes."""
        return f"{name}={self._ids[place]}"

    def date_links(self) -> list[str]:
        return [f"date={date}" for date in self.analysis.ends]
