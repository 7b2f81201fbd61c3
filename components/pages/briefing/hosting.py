"""What a server adds around a briefing: the way back into the dashboard, and a form to choose another."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import urlencode

from waveatlas.analytics import OutlookOptions, Settings
from waveatlas.analytics.seasons.options import SeasonOptions

from ...methods import DOWNLOADS
from ...methods.method import Section
from ...text.amounts import noun
from ...text.formats import sentence
from ...work.catalog import spell_choice
from ..navigation import TABS
from ..view import View

PATH = "brief"
SCRIPT = Path(__file__).with_name("templates") / "hosted.js"
_SETTINGS = {name for kind in (Settings, OutlookOptions, SeasonOptions) for name in kind.declared()}


@dataclass(frozen=True)
class Choice:
    """A field of the form. With no `options` it is a date."""

    name: str
    label: str
    value: str
    options: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Hosting:
    """Addresses are relative, so they hold under any prefix."""

    view: View
    given: Mapping[str, str]  # the link's parameters
    url: str  # the link itself
    has_newer: bool

    @cached_property
    def params(self) -> dict[str, str]:
        """The link's, without any that were wrong, and with the version that is on screen."""
        corrected = {**self.given, **self.view.corrections, "version": self.view.entry.version}
        dropped = {"chart", *(name for name, value in self.view.corrections.items() if not value)} - {"version"}
        return {name: value for name, value in corrected.items() if name not in dropped}

    def address(self, path: str = PATH, **changes: str | None) -> str:
        """None removes a parameter."""
        params = {name: value for name, value in {**self.params, **changes}.items() if value is not None}
        return (path or "./") + (f"?{urlencode(params, safe=',')}" if params else "")

    def pinned(self, path: str = PATH, **changes: str | None) -> str:
        """With the date and every setting spelled out, so that it never changes its meaning."""
        entry = self.view.entry
        spelled = {
            name: value for name, value in self.view.spelled_out().items() if name in {*_SETTINGS, *entry.params}
        }
        return self.address(path, **{**spelled, "date": str(self.view.date), **changes})

    @property
    def live(self) -> str:
        return self.address(date=None, version=None, zoom=None)

    def address_of(self, place: int) -> str:
        return self.address(place=self.view.entry.dataset.places["id"].array[place])

    @property
    def sections(self) -> dict[str, str]:
        """The dashboard's choices, each with the path of its first page."""
        return {section: next(tab.path for tab in TABS.values() if tab.section is section) for section in Section}

    @property
    def downloads(self) -> dict[str, str]:
        """The numbers behind the charts: each table's name and title."""
        return {name: DOWNLOADS[name][1].title for name in TABS[PATH].downloads}

    @cached_property
    def choices(self) -> list[Choice]:
        view, dataset = self.view, self.view.entry.dataset
        by_name = dataset.places.sort_values("name", key=lambda names: names.str.casefold())
        places = {"": f"All {view.words.places}"} | dict(zip(by_name["id"], by_name["name"], strict=True))
        metrics = {name: sentence(noun(series.measure)) for name, series in dataset.series.items()}
        strata = {spell_choice(each.choice): ", ".join(each.choice.values()) for each in dataset.strata}
        optional = [
            Choice("metric", "Metric", view.query.metric, metrics),
            Choice("where", "Series", spell_choice(dataset.showing), strata),
        ]
        return [
            Choice("place", sentence(view.words.place), self.params.get("place", ""), places),
            Choice("date", "Date", str(view.date), {}),
            *(choice for choice in optional if len(choice.options) > 1),
        ]

    @property
    def kept(self) -> dict[str, str]:
        """What the form passes on unchanged."""
        chosen = {choice.name for choice in self.choices}
        return {name: value for name, value in self.params.items() if name not in chosen}
