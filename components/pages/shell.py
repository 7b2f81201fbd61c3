"""The pages, and the callbacks that keep them in step with the URL.

`assets/state.js` owns the URL. It writes two stores: `request`, when anything but the date changes, and
`view`, which every page draws from. The date is handled in the browser, from the map's timeline.
"""

import zlib
from typing import Any

import orjson
from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component
from werkzeug.exceptions import BadRequest

from waveatlas.analytics import OutlookOptions, Settings, WaveAtlasError

from ..methods import DOWNLOADS
from ..methods.method import Table
from ..work.jobs import PendingError, UnavailableError
from . import frame, settings_panel
from .data import upload_form
from .groups.timeline import timeline_address
from .links import SETTING_NAMES, Site
from .naming import on_page
from .navigation import PAGES, TABS
from .parts import Page, in_browser, on_mount, outputs, place_choices, progress_of
from .switchers import switchers
from .to_json import to_json

_DOWNLOAD_MENUS = {
    path: [
        {"name": name, "title": DOWNLOADS[name][1].title, "table": isinstance(DOWNLOADS[name][1], Table)}
        for name in tab.downloads
    ]
    for path, tab in TABS.items()
}
_PAGE_WAIT = 0.3  # the same as below, for a page, which can show its progress itself
_WAIT = 2  # seconds that a request waits for a result, before it reports progress instead


def register(app: Dash, site: Site) -> None:
    filled = (
        "reply.data",
        "notices.children",
        "search.data",
        "search.placeholder",
        "switchers.children",
        "standfirst.children",
        "source.children",
    )

    @app.callback(outputs(filled), Input("request", "data"), prevent_initial_call=True)
    def resolve(request: dict[str, Any]) -> list[Any]:
        try:
            view = site.view(request, wait=_WAIT)
        except PendingError as pending:
            return [{"serial": request.get("serial"), "pending": progress_of(pending)}, *[no_update] * 6]
        except (WaveAtlasError, UnavailableError) as error:
            return [
                {"serial": request.get("serial"), "failed": True},
                html.P(on_page(error), className="notice problem"),
                *[no_update] * 5,
            ]
        words = view.words
        key = timeline_address(view)
        reply = {
            "serial": request.get("serial"),
            "key": key,
            "shown": {"data": view.entry.name, "version": view.entry.version},
            "stale": site.catalog.has_newer(view.entry),
            "corrections": view.corrections,
            "pinned": view.spelled_out(),
            "downloads": _DOWNLOAD_MENUS,
            "ownSettings": {path: [*tab.options.declared()] for path, tab in TABS.items() if tab.options},
            "sharedSettings": [*Settings.declared(), *OutlookOptions.declared(), "version", "where"],
            "headlines": [words.headline(window, view.place) for window in range(len(view.analysis.ends))],
            "settings": SETTING_NAMES,
            "wholePages": [path for path in TABS if path not in PAGES],
            "ownLead": [path for path, page in PAGES.items() if page.own_lead],
            "untimed": [path for path, page in PAGES.items() if not page.timed],
        }
        if key == request.get("key"):
            return [reply, frame.notices(site, view), *[no_update] * 5]
        return [
            reply,
            frame.notices(site, view),
            place_choices(view),
            f"Find a {words.place}",
            switchers(site, view),
            frame.standfirst(view),
            frame.footer(view),
        ]

    @app.callback(Output("page", "children"), Input("path", "data"), prevent_initial_call=True)
    def open_page(path: str) -> list[Component]:
        if not isinstance(path, str):
            raise BadRequest
        path = path if path in PAGES else ""
        return [dcc.Store(id=f"status-{path}"), *PAGES[path].layout()]

    on_mount(app, "start", "slider-slot")
    on_mount(app, "paint", "legend")
    in_browser(app, "receive", "reply.data")
    in_browser(app, "applySettings", "command.data")
    in_browser(app, "choosePlace", "search.value")
    for path, page in PAGES.items():
        _register_page(app, site, path, page)
        for slot in (name for name in page.outputs if name.endswith("-html.data")):
            in_browser(app, "showHtml", slot, slot.replace(".data", ".id"))
        for source, function in page.handlers.items():
            in_browser(app, function, source)
        for name in page.clickable:
            in_browser(app, "click", f"{name}.clickData", f"{name}.id")
    settings_panel.register(app, site)
    upload_form.register(app)


def _drawn(site: Site, page: Page, state: dict[str, Any]) -> dict[str, Any]:
    view = site.view(state, wait=_PAGE_WAIT)
    return page.draw(view) | {"version": view.entry.version, "stale": site.catalog.has_newer(view.entry)}


def _register_page(app: Dash, site: Site, path: str, page: Page) -> None:
    status = f"status-{path}.data"

    @app.callback(outputs((status, *page.outputs)), Input("view", "data"), State(f"status-{path}", "data"))
    def draw(state: dict[str, Any] | None, before: dict[str, Any] | None) -> list[Any]:
        updates: dict[str, Any]
        try:
            updates = _drawn(site, page, state) if state else {}
        except PendingError as pending:
            updates = {"pending": progress_of(pending)}
        except (WaveAtlasError, UnavailableError) as error:
            updates = {"problem": on_page(error), "retry": isinstance(error, UnavailableError)}
        told = {name: value for name, value in updates.items() if "." not in name}
        # Drawing takes the browser far longer than it takes the server, so what it already shows is not sent again.
        shown = before.get("shown") if isinstance(before, dict) else None
        shown = shown if isinstance(shown, dict) else {}
        encoded = {name: to_json(updates[name]) for name in page.outputs if name in updates}
        drawn = {name: zlib.crc32(text.encode()) for name, text in encoded.items()}
        return [
            told | {"path": path, "serial": (state or {}).get("serial"), "shown": shown | drawn},
            *(
                orjson.Fragment(encoded[name]) if name in drawn and drawn[name] != shown.get(name) else no_update
                for name in page.outputs
            ),
        ]

    in_browser(app, "receiveStatus", status)
