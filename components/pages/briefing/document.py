"""The briefing as one page of HTML, with its style and its charts inside it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...charts.briefing import ahead, past
from ...charts.briefing.canvas import Drawing
from ...charts.briefing.colours import swatch_colour, variables
from ...charts.briefing.map import overview_map
from ...charts.geography import ASSETS, Geography
from ...charts.palette import PALETTES
from ...text.briefing.findings import Findings
from ...text.briefing.overview import overview
from ...text.briefing.place import place_briefing
from .hosting import Hosting
from .newest_table import newest_table

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_ROWS = 250  # A longer table would make the page too heavy to email.


def _nowhere(place: int) -> str:
    return ""


@dataclass(frozen=True)
class Surroundings:
    """Where a page's links lead. A saved file has none.

    Attributes:
        address_of: Of a place's briefing.
        home: Of the briefing on the whole dataset.
        hosting: The navigation and controls of a server.
        every_row: Whether the table lists every place, however many there are.
    """

    address_of: Callable[[int], str] = _nowhere
    home: str = ""
    hosting: Hosting | None = None
    every_row: bool = False


def briefing_page(findings: Findings, place: int | None, geography: Geography, around: Surroundings) -> str:
    """On one place or, with none, on the whole dataset."""
    table = None
    if place is None:
        briefing = overview(findings)
        charts = {"stands": overview_map(findings, geography, around.address_of)}
        table = newest_table(findings, around.address_of, None if around.every_row else _MOST_ROWS)
    else:
        briefing, charts = place_briefing(findings, place), _charts(findings, place)
    return _render(
        "briefing.html",
        findings=findings,
        briefing=briefing,
        charts=charts,
        table=table,
        around=around,
        hosting=around.hosting,
    )


def embedded_chart(findings: Findings, place: int | None, name: str, hosting: Hosting) -> str:
    """One chart of a place's briefing under its headline, for a frame."""
    briefing = overview(findings) if place is None else place_briefing(findings, place)
    chart = None if place is None else _charts(findings, place).get(name)
    return _render("embed.html", findings=findings, briefing=briefing, chart=chart, name=name, hosting=hosting)


def _charts(findings: Findings, place: int) -> dict[str, Drawing]:
    """By the name of the section that each stands beside."""
    charts = {"stands": past.season(findings, place) if findings.has_level(place) else past.history(findings, place)}
    if prospects := findings.prospects(place):
        charts["heading"] = ahead.fan(prospects)
        if prospects.analogues:
            charts["before"] = ahead.analogues(prospects)
    return {name: chart for name, chart in charts.items() if chart}


def _render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader([_TEMPLATES, ASSETS]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "themes": {theme: variables(palette) for theme, palette in PALETTES.items()},
        "logo": "data:image/svg+xml," + quote((ASSETS / "logo.svg").read_text(encoding="utf-8"), safe=""),
        "swatch_colour": swatch_colour,
    }
    return environment
