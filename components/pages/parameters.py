"""What a browser sends, and what was wrong with a link's parameters."""

import datetime as dt
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from werkzeug.exceptions import BadRequest

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import quoted
from waveatlas.analytics.options import Options

from .naming import on_page

T = TypeVar("T")
_TRACKING = ("utm_", "fbclid", "gclid")  # what mail and social sites add to links


@dataclass(frozen=True)
class BrowserState:
    """As `assets/state.js` writes it."""

    params: Mapping[str, str]
    shown: Mapping[str, str]  # the `data` and `version` that the tab has on screen, if any
    theme: str
    narrow: bool

    @staticmethod
    def parse(sent: object) -> "BrowserState":
        if not isinstance(sent, Mapping):
            raise BadRequest
        theme = "dark" if sent.get("theme") == "dark" else "light"
        return BrowserState(_texts(sent.get("params")), _texts(sent.get("shown")), theme, bool(sent.get("narrow")))


def _texts(sent: object) -> dict[str, str]:
    if not isinstance(sent, Mapping | None):
        raise BadRequest
    return {str(name): str(value) for name, value in (sent or {}).items()}


@dataclass(frozen=True)
class Notice:
    problem: str
    instead: str = ""

    @property
    def text(self) -> str:
        return f"{self.problem} {self.instead}".strip()


@dataclass
class Parameters:
    """Those of one URL. Reading one that is wrong gives a fallback, a notice and a correction."""

    params: Mapping[str, str]
    notices: list[Notice] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)  # what to change in the URL; "" removes a parameter

    def take(self, name: str, parse: Callable[[str], T], fallback: T) -> T:
        try:
            return parse(self.params[name]) if name in self.params else fallback
        except WaveAtlasError as error:
            self.refuse(error, name)
            return fallback

    def options(self, start: Options) -> dict[str, Any]:
        return {name: self.take(name, item.parse, getattr(start, name)) for name, item in start.declared().items()}

    def notify(self, problem: str, instead: str = "") -> None:
        """A problem is told once."""
        if all(notice.problem != problem for notice in self.notices):
            self.notices.append(Notice(problem, instead))

    def refuse(self, error: WaveAtlasError, *names: str, instead: str = "Showing the default instead.") -> None:
        self.notify(on_page(error), instead)
        self.corrections |= dict.fromkeys(names, "")

    def refuse_all_but(self, known: Collection[str]) -> None:
        for name in sorted(name for name in self.params if name not in known):
            self.corrections[name] = ""
            if not name.startswith(_TRACKING):
                self.notify(f"The link has a parameter {quoted(name)}, which the atlas does not know.")

    def without(self, names: Collection[str]) -> "Parameters":
        """A fresh reading, whose notices count only if it is adopted."""
        return Parameters({name: text for name, text in self.params.items() if name not in names})

    def adopt(self, trial: "Parameters") -> None:
        self.notices += trial.notices
        self.corrections |= trial.corrections


def parse_date(text: str) -> np.datetime64:
    try:
        return np.datetime64(dt.date.fromisoformat(text))
    except ValueError as error:
        raise WaveAtlasError(f"{quoted(text)} is not a date such as 2020-07-15.") from error


def parse_choice(conditions: tuple[str, ...]) -> dict[str, str]:
    """
    >>> parse_choice(("age=0-4", "pathogen=RSV"))
    {'age': '0-4', 'pathogen': 'RSV'}
    """
    return {name: value for name, _, value in (condition.partition("=") for condition in conditions)}
