"""From a URL's parameters to a `View`. A bad parameter gives a notice, never an error."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

import numpy as np

from waveatlas.analytics import OutlookOptions, Settings, WaveAtlasError
from waveatlas.analytics.errors import quoted
from waveatlas.analytics.groups.result import Analysis
from waveatlas.analytics.options import Options

from ..charts.palette import PALETTES
from ..methods import OPTIONS
from ..methods.groups import analysis_job, work
from ..methods.outlook import OUTLOOK, outlook_job
from ..text.formats import day
from ..text.groups.sentences import Wording
from ..work.catalog import Catalog, Entry
from ..work.jobs import Job
from ..work.results import Results
from .naming import on_page
from .view import MOST_LINES, Display, Notice, View

T = TypeVar("T")
_PAGE_OPTIONS = tuple(kind for kind in OPTIONS if kind is not Settings)
_TRACKING = ("utm_", "fbclid", "gclid")  # what mail and social sites add to links
_MOST_WORK = 2e11  # DTW cells that a link may ask for: about half a minute on two cores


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
        self.notices.append(Notice(on_page(error), "Showing the default instead."))
        self.corrections |= dict.fromkeys(names, "")

    def options(self, start: Options) -> dict[str, Any]:
        return {name: self.take(name, item.parse, getattr(start, name)) for name, item in start.declared().items()}


@dataclass(frozen=True)
class Site:
    """Everything that a server shows."""

    catalog: Catalog
    results: Results
    preset: str = "standard"
    changes: Mapping[str, Any] = field(default_factory=dict)  # the host's own, for the host's own data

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
                        Notice(on_page(error), "This is the latest data instead, so the figures may differ.")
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
            kind: kind(**reading.options(kind.presets().get(display.preset, kind()))) for kind in _PAGE_OPTIONS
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
        analyses = [analysis_job(dataset, replace(settings, metric=metric)) for metric in dataset.series]
        outlooks = [outlook_job(dataset, OutlookOptions(metric=metric)) for metric in list(dataset.series)[:2]]
        return [*analyses, OUTLOOK.job(view.query), *outlooks]

    def titles(self, view: View) -> dict[str, str]:
        """Of the datasets that a reader may switch between, by name."""
        return {view.entry.name: view.entry.dataset.source} | self.catalog.public()

    def setting_names(self) -> list[str]:
        return [*Settings.declared(), *(name for kind in _PAGE_OPTIONS for name in kind.declared())]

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
        usual = replace(usual, window=max(min(usual.window, len(dataset.dates) * dataset.period.days), 3))
        others = {name for kind in _PAGE_OPTIONS for name in kind.presets()} - Settings.presets().keys()
        base = reading.take("preset", lambda name: usual if name in others else Settings.from_preset(name), usual)
        base = replace(base, metric=dataset.metric(base.metric))
        settings = replace(
            Settings(**reading.options(base)), metric=reading.take("metric", dataset.metric, base.metric)
        )
        if settings.align != "calendar" and not settings.reference:
            row = (
                place if place is not None else int(np.nansum(dataset.series[settings.metric].values, axis=1).argmax())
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
