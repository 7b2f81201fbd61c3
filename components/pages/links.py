"""From a URL's parameters to a `View`. A bad parameter gives a notice, never an error."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from waveatlas.analytics import Analysis, Dataset, Settings, WaveAtlasError

from ..charts.palette import PALETTES
from ..methods import METHODS, OPTIONS
from ..methods.groups import analysis_job, work
from ..text.formats import day
from ..text.groups.sentences import Wording
from ..work.catalog import Catalog, Entry, title_of
from ..work.jobs import Job
from ..work.results import Results
from .parameters import BrowserState, Parameters, parse_choice, parse_date
from .view import MOST_LINES, NO_LINES, Display, View

_PAGE_OPTIONS = tuple(kind for kind in OPTIONS if kind is not Settings)
_OTHER_PRESETS = {name for kind in _PAGE_OPTIONS for name in kind.presets()} - Settings.presets().keys()
SETTING_NAMES = list(dict.fromkeys(name for kind in OPTIONS for name in kind.declared()))
_MOST_WORK = 2e11  # DTW cells that a link may ask for: about half a minute on two cores
_SHORTEST_WINDOW = 3  # days
_METRICS_AHEAD = 2  # how many metrics get the slow methods before anybody asks


@dataclass(frozen=True)
class Site:
    """Everything that a server shows."""

    catalog: Catalog
    results: Results
    preset: str = "standard"
    changes: Mapping[str, Any] = field(default_factory=dict)  # the host's own, for the host's own data

    def view(self, sent: Mapping[str, Any], *, wait: float | None = None) -> View:
        """`sent` holds the fields of a `BrowserState`."""
        state = BrowserState.parse(sent)
        link = Parameters(state.params)
        display = Display(**link.options(Display()))
        entry = self._entry(link, display, state)
        dataset = entry.dataset
        place = link.take("place", dataset.row_of, None) if display.place else None
        compare = link.take("compare", dataset.row_of, None) if display.compare else None
        named_lines = () if display.lines == NO_LINES else display.lines[:MOST_LINES]
        lines: list[int] = link.take("lines", lambda _: _rows(dataset, named_lines), [])
        base, analysis = self._analyse(link, entry, place, wait)
        page_options = {
            kind: kind(**link.options(kind.presets().get(display.preset, kind()))) for kind in _PAGE_OPTIONS
        }
        link.refuse_all_but({*Display.declared(), *SETTING_NAMES})
        if place is not None:
            link.corrections["place"] = dataset.places["id"].iat[place]
        return View(
            entry=entry,
            base=base,
            analysis=analysis,
            words=Wording(analysis),
            display=display,
            window=_window(link, analysis),
            place=place,
            compare=compare,
            lines=lines,
            zoom=link.take("zoom", lambda text: _zoom(text, analysis), None),
            palette=PALETTES[state.theme],
            narrow=state.narrow,
            notices=link.notices,
            corrections=link.corrections,
            results=self.results,
            wait=wait,
            page_options=page_options,
        )

    def background_jobs(self) -> list[Job[Any]]:
        """What readers of the host's own data will soon ask for, most wanted first."""
        query = self.view({}).query
        metrics = list(dict.fromkeys([query.metric, *query.dataset.series]))
        jobs = []
        for rank, metric in enumerate(metrics):
            for method in (each for each in METHODS if each.ahead):
                with suppress(WaveAtlasError):  # Its page says why this data does not allow it.
                    job = method.job(replace(query, metric=metric))
                    if job.instant or rank < _METRICS_AHEAD:
                        jobs.append(job)
        return sorted(jobs, key=lambda job: job.slow)

    def titles(self, view: View) -> dict[str, str]:
        """Of the datasets that a reader may switch between, by name."""
        return {view.entry.name: title_of(view.entry.dataset)} | self.catalog.public()

    def _entry(self, link: Parameters, display: Display, state: BrowserState) -> Entry:
        """The link's version or, if it pins none, the one that the tab already shows."""
        is_open = state.shown.get("data") == display.data
        version = display.version or (state.shown.get("version", "") if is_open else "")
        try:
            entry = self.catalog.get(display.data, version)
        except WaveAtlasError as gone:
            # No other data may take the place of a dataset that is on screen.
            latest = self.catalog.get(display.data) if is_open else link.take("data", self.catalog.get, None)
            entry = latest or self.catalog.get("")
            if version:
                link.refuse(gone, "version", instead="This is the latest data instead, so the figures may differ.")
        return link.take("where", lambda _: entry.where(parse_choice(display.where)), entry)

    def _analyse(
        self, link: Parameters, entry: Entry, place: int | None, wait: float | None
    ) -> tuple[Settings, Analysis]:
        """Try the URL's settings, then without each one of them in turn, then with none."""
        given = [name for name in ("preset", *Settings.declared()) if name in link.params and name != "metric"]
        first_error = None
        for dropped in ([], *([name] for name in reversed(given)), given):
            trial = link.without(dropped)
            try:
                base, settings = self._settings(trial, entry, place)
                analysis = self.results.get(analysis_job(entry.dataset, settings), keep=not entry.stored, wait=wait)
            except WaveAtlasError as error:
                first_error = first_error or error
                continue
            if first_error:
                link.refuse(first_error, *dropped)
            link.adopt(trial)
            return base, analysis
        raise cast(WaveAtlasError, first_error)

    def _settings(self, link: Parameters, entry: Entry, place: int | None) -> tuple[Settings, Settings]:
        """What the URL's settings go on top of, and the result."""
        dataset = entry.dataset
        usual = self._usual_settings(entry)
        base = link.take("preset", lambda name: usual if name in _OTHER_PRESETS else Settings.from_preset(name), usual)
        known = {metric.casefold() for metric in dataset.series}
        base = replace(base, metric=dataset.metric(base.metric if base.metric.casefold() in known else ""))
        settings = replace(Settings(**link.options(base)), metric=link.take("metric", dataset.metric, base.metric))
        if settings.align != "calendar" and not settings.reference:
            largest = int(np.nansum(dataset.series[settings.metric].values, axis=1).argmax())
            link.corrections["reference"] = dataset.places["id"].iat[largest if place is None else place]
            settings = replace(settings, reference=link.corrections["reference"])
        if work(dataset, settings) > max(_MOST_WORK, 2 * work(dataset, usual)):
            raise WaveAtlasError("These settings would take too long. Use a shorter window or a longer step.")
        return base, settings

    def _usual_settings(self, entry: Entry) -> Settings:
        """A new outbreak may have less data than one window."""
        usual = Settings() if entry.name else Settings.from_preset(self.preset, **self.changes)
        days = int(entry.dataset.calendar.lengths.sum())
        return replace(usual, window=max(days, _SHORTEST_WINDOW)) if days < usual.window else usual


def _rows(dataset: Dataset, names: tuple[str, ...]) -> list[int]:
    return list(dict.fromkeys(map(dataset.row_of, names)))


def _window_at(date: np.datetime64, analysis: Analysis) -> int:
    return max(int(np.searchsorted(analysis.ends, date, side="right")) - 1, 0)


def _window(link: Parameters, analysis: Analysis) -> int:
    ends, dates = analysis.ends, analysis.curves.dataset.dates
    date = link.take("date", parse_date, None)
    if date is None:
        return analysis.latest
    window = _window_at(date, analysis)
    link.corrections["date"] = str(date)
    if not ends[0] <= date <= dates[-1]:
        link.notify(f"Windows end from {day(ends[0])} to {day(ends[-1])}.", f"Showing the nearest to {day(date)}.")
        link.corrections["date"] = str(ends[window])
    return window


def _zoom(text: str, analysis: Analysis) -> tuple[int, int]:
    """The first and last window, which are never the same if there are two."""
    last = len(analysis.ends) - 1
    if text == "all":
        return 0, last
    start, stop = sorted(_window_at(parse_date(part), analysis) for part in text.partition("..")[::2])
    return start, min(max(stop, start + 1), last)
