"""From a URL's parameters to what is on screen. A bad parameter gives a notice, never an error."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from waveatlas.analytics import Outlook, OutlookOptions, Settings, WaveAtlasError
from waveatlas.analytics.errors import quoted
from waveatlas.analytics.groups.result import Analysis
from waveatlas.analytics.options import Options, option

from .geography import REGIONS
from .palette import PALETTES, Palette
from .server.catalog import Catalog, Entry
from .words.formats import day
from .words.groups import Wording
from .work.jobs import Job, analysis_job, outlook_job, work
from .work.results import Results

T = TypeVar("T")
Chosen = TypeVar("Chosen", bound=Options)
SORTS = ("place", "group", "rate", "index", "pull")
MOST_LINES = 8
_TRACKING = ("utm_", "fbclid", "gclid")  # what mail and social sites add to links
_MOST_WORK = 2e11  # DTW cells that a link may ask for: about half a minute on two cores


@dataclass(frozen=True, kw_only=True)
class Display(Options):
    """The URL parameters that choose what to look at. The rest are the fields of `Settings`."""

    data: str = option("", "Data", "A fetched source, or the id of an uploaded dataset.")
    version: str = option("", "Version", "Pins the data as it was when the link was copied.")
    preset: str = option("", "Preset", "The settings to start from: standard, rios2021, riofrio2021 or elmouden2020.")
    place: str = option("", "Place", "The chosen place, by code or name.")
    date: str = option("", "Date", "Shows the last window that ends on or before this date.")
    layer: str = option(
        "group",
        "Map",
        "What the map shows.",
        choices={"group": "Group", "wave": "Wave chance", "rate": "Rate", "index": "Transition index"},
    )
    region: str = option(
        "World", "Zoom to", "The part of the world on the map.", choices={name: name for name in REGIONS}
    )
    compare: str = option("", "Compare with", "The place whose curve is matched with the chosen one.")
    reported: bool = option(False, "As reported", "Show the chosen place’s counts as reported, before repairs.")
    lines: tuple[str, ...] = option((), "Lines", f"Up to {MOST_LINES} places whose paths are drawn.")
    zoom: str = option("", "Zoom", "The stretch of time in the movement charts: all, or DATE..DATE.")
    chart: str = option("", "Chart", "For /embed: the page and the chart, such as tree.silhouette, or .map.")
    sort: str = option(
        "-rate",
        "Sort by",
        "The table’s order; a minus sign reverses it.",
        choices={sign + name: name for name in SORTS for sign in ("", "-")},
    )


@dataclass(frozen=True)
class Notice:
    problem: str
    instead: str = ""

    @property
    def text(self) -> str:
        return f"{self.problem} {self.instead}".strip()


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

    def options(self, kind: type[Chosen]) -> Chosen:
        """A page's own settings: those of the URL's preset, with its parameters on top."""
        return cast(Chosen, self.page_options[kind])

    def result(self, job: Job[T]) -> T:
        """Raises `PendingError` if it takes a while. The page's frame then shows progress, and asks again."""
        return self.results.get(job, keep=not self.entry.stored, wait=self.wait)

    def outlook_job(self) -> Job[Outlook]:
        return outlook_job(self.entry.dataset, replace(self.options(OutlookOptions), metric=self.words.metric))

    def spelled_out(self) -> dict[str, str]:
        """The parameters that keep a link the same when the data is refreshed or a default changes."""
        chosen = *self.page_options.values(), self.analysis.curves.settings
        return {name: text for each in chosen for name, text in each.spelled().items()} | {
            "version": self.entry.version
        }

    @cached_property
    def _ids(self) -> list[str]:
        return self.entry.dataset.places["id"].tolist()

    def link(self, name: str, place: int) -> str:
        """The change of URL that a click on a place makes."""
        return f"{name}={self._ids[place]}"

    def date_links(self) -> list[str]:
        return [f"date={date}" for date in self.analysis.ends]


@dataclass
class _Reading:
    """The parameters of one URL, and what was wrong with them."""

    params: Mapping[str, str]
    notices: list[Notice] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)

    def take(self, name: str, parse: Callable[[str], T], fallback: T) -> T:
        try:
            return parse(self.params[name]) if name in self.params else fallback
        except WaveAtlasError as error:
            self.refuse(error, name)
            return fallback

    def refuse(self, error: WaveAtlasError, *names: str) -> None:
        self.notices.append(Notice(str(error), "Showing the default instead."))
        self.corrections |= dict.fromkeys(names, "")

    def options(self, start: Options) -> dict[str, Any]:
        return {name: self.take(name, item.parse, getattr(start, name)) for name, item in start.declared().items()}


@dataclass(frozen=True)
class Atlas:
    """Everything that a server shows."""

    catalog: Catalog
    results: Results
    preset: str = "standard"
    changes: Mapping[str, Any] = field(default_factory=dict)  # the host's own, for the host's own data
    page_options: tuple[type[Options], ...] = ()

    def view(self, state: Mapping[str, Any], *, wait: float | None = None) -> View:
        """`state` is what the browser sends: `params`, `theme` and `narrow`."""
        reading = _Reading({str(name): str(value) for name, value in (state.get("params") or {}).items()})
        display = Display(**reading.options(Display()))
        entry = reading.take("data", self.catalog.get, self.catalog.get(""))
        if display.version:
            try:
                entry = self.catalog.get(display.data, display.version)
            except WaveAtlasError as error:
                reading.corrections["version"] = ""
                if "data" not in reading.corrections:
                    reading.notices.append(
                        Notice(str(error), "This is the latest data instead, so the figures may differ.")
                    )

        def find(text: str) -> int:
            if (row := entry.dataset.find(text)) is None:
                raise WaveAtlasError(f"The data has no place called {quoted(text)}.")
            return row

        place, compare = (
            reading.take(name, find, None) if getattr(display, name) else None for name in ("place", "compare")
        )
        lines: list[int] = reading.take(
            "lines", lambda _: list(dict.fromkeys(map(find, display.lines[:MOST_LINES]))), []
        )
        base, analysis = self._analyse(reading, entry, place, wait)
        page_options = {
            kind: kind(**reading.options(kind.presets().get(display.preset, kind()))) for kind in self.page_options
        }
        known = {*Display.declared(), *self.setting_names()}
        for name in sorted(reading.params.keys() - known):
            reading.corrections[name] = ""
            if not name.startswith(_TRACKING):
                reading.notices.append(
                    Notice(f"The link has a parameter {quoted(name)}, which the atlas does not know.")
                )
        window = _window(reading, analysis)
        if place is not None:
            reading.corrections["place"] = entry.dataset.places["id"].iat[place]
        return View(
            entry,
            base,
            analysis,
            Wording(analysis),
            display,
            window,
            place,
            compare,
            lines,
            reading.take("zoom", lambda text: _zoom(text, analysis), None),
            PALETTES["dark" if state.get("theme") == "dark" else "light"],
            bool(state.get("narrow")),
            reading.notices,
            reading.corrections,
            self.results,
            wait,
            page_options,
        )

    def background_jobs(self) -> list[Job[Any]]:
        """What readers of the host's own data will soon ask for, most wanted first."""
        view = self.view({})
        dataset, settings = view.entry.dataset, view.analysis.curves.settings
        analyses = [analysis_job(dataset, replace(settings, metric=metric)) for metric in dataset.counts]
        outlooks = [outlook_job(dataset, OutlookOptions(metric=metric)) for metric in list(dataset.counts)[:2]]
        return [*analyses, view.outlook_job(), *outlooks]

    def titles(self, view: View) -> dict[str, str]:
        """Of the datasets that a reader may switch between, by name."""
        return {view.entry.name: view.entry.dataset.source} | self.catalog.public()

    def setting_names(self) -> list[str]:
        return [*Settings.declared(), *(name for kind in self.page_options for name in kind.declared())]

    def _analyse(
        self, reading: _Reading, entry: Entry, place: int | None, wait: float | None
    ) -> tuple[Settings, Analysis]:
        """Try the URL's settings, then without each one of them in turn, then with none."""
        given = [name for name in ("preset", *Settings.declared()) if name in reading.params and name != "metric"]
        first_error = None
        for dropped in ([], *([name] for name in reversed(given)), given):
            trial = _Reading({name: text for name, text in reading.params.items() if name not in dropped})
            try:
                base, settings = self._settings(trial, entry, place)
                analysis = self.results.get(analysis_job(entry.dataset, settings), keep=not entry.stored, wait=wait)
            except WaveAtlasError as error:
                first_error = first_error or error
                continue
            if first_error:
                reading.refuse(first_error, *dropped)
            reading.notices += trial.notices
            reading.corrections |= trial.corrections
            return base, analysis
        raise cast(WaveAtlasError, first_error)

    def _settings(self, reading: _Reading, entry: Entry, place: int | None) -> tuple[Settings, Settings]:
        """What the URL's settings go on top of, and the result."""
        dataset = entry.dataset
        usual = Settings() if entry.name else Settings.from_preset(self.preset, **self.changes)
        # A new outbreak may have less data than one window.
        usual = replace(usual, window=max(min(usual.window, len(dataset.dates) * dataset.period), 3))
        others = {name for kind in self.page_options for name in kind.presets()} - Settings.presets().keys()
        base = reading.take("preset", lambda name: usual if name in others else Settings.from_preset(name), usual)
        base = replace(base, metric=dataset.metric(base.metric))
        settings = replace(
            Settings(**reading.options(base)), metric=reading.take("metric", dataset.metric, base.metric)
        )
        if settings.align != "calendar" and not settings.reference:
            row = (
                place if place is not None else int(np.nansum(dataset.counts[settings.metric].values, axis=1).argmax())
            )
            reading.corrections["reference"] = dataset.places["id"].iat[row]
            settings = replace(settings, reference=reading.corrections["reference"])
        if work(entry.dataset, settings) > max(_MOST_WORK, 2 * work(entry.dataset, usual)):
            raise WaveAtlasError("These settings would take too long. Use a shorter window or a longer step.")
        return base, settings


def _date(text: str) -> np.datetime64:
    try:
        return np.datetime64(dt.date.fromisoformat(text))
    except ValueError as error:
        raise WaveAtlasError(f"{quoted(text)} is not a date such as 2020-07-15.") from error


def _window_at(date: np.datetime64, analysis: Analysis) -> int:
    return max(int(np.searchsorted(analysis.ends, date, side="right")) - 1, 0)


def _window(reading: _Reading, analysis: Analysis) -> int:
    ends, dates = analysis.ends, analysis.curves.dataset.dates
    date = reading.take("date", _date, None)
    if date is None:
        return analysis.latest
    window = _window_at(date, analysis)
    reading.corrections["date"] = str(date)
    if not ends[0] <= date <= dates[-1]:
        reading.notices.append(
            Notice(f"Windows end from {day(ends[0])} to {day(ends[-1])}.", f"Showing the nearest to {day(date)}.")
        )
        reading.corrections["date"] = str(ends[window])
    return window


def _zoom(text: str, analysis: Analysis) -> tuple[int, int]:
    if text == "all":
        return 0, len(analysis.ends) - 1
    first, _, last = text.partition("..")
    start, stop = sorted(_window_at(_date(part), analysis) for part in (first, last))
    return start, min(stop + (start == stop), len(analysis.ends) - 1)
