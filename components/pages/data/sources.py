"""A button for each public source. `assets/datasets.js` asks the server to fetch it."""

import datetime as dt

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.reading.sources.publishers import SOURCES, fetched_file

from ...text.formats import day
from ..parts import attributes, card, heading


def layout() -> Component:
    """It is shown only to whoever may upload."""
    return card(
        *heading(
            "Or fetch a public source", "The server downloads it from its publisher, and lists it for all readers."
        ),
        html.Ul([_source(name) for name in SOURCES], className="listing"),
        id="sources",
        className="wide",
        hidden=True,
    )


def _source(name: str) -> Component:
    source = SOURCES[name]
    fetched = _fetched_on(name)
    opening = attributes(data_act="open-source")
    buttons = [] if source.paged else [html.Button("Open", className="link", hidden=not fetched, **opening)]
    fetching = attributes(data_act="fetch", aria_label=f"Fetch {source.title}")
    buttons.append(html.Button("Fetch", className="button", **fetching))
    words = [
        html.Strong(source.title),
        html.Small(html.A(source.publisher, href=source.link, title=source.credit, target="_blank", rel="noreferrer")),
        html.Small(role="status", **attributes(data_state=f"Fetched on {fetched}" if fetched else "")),
    ]
    return html.Li([html.Div(words), *buttons], **attributes(data_source=name))


def _fetched_on(name: str) -> str:
    if not fetched_file(name).is_file():
        return ""
    return day(np.datetime64(dt.date.fromtimestamp(fetched_file(name).stat().st_mtime)))
