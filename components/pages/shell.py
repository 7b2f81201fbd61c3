"""The pages, and the callbacks that keep them in step with the URL.

`assets/state.js` owns the URL. It writes two stores: `request`, when anything but the date changes, and
`view`, which every page draws from. The date is handled in the browser, from the map's timeline.
"""

import zlib
from typing import Any

import orjson
from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from waveatlas.analytics import OutlookOptions, Settings, WaveAtlasError

from ..atlas import Atlas
from ..server.encoding import to_json
from ..server.map_data import timeline_address
from ..work.jobs import PendingError, UnavailableError
from . import (
    brief,
    data_report,
    frame,
    method,
    movement,
    network,
    overview,
    peers,
    record,
    settings_panel,
    table,
    tree,
    upload_form,
)
from .parts import Page, in_browser, on_mount, outputs, place_choices, progress_of

PAGES: dict[str, Page] = {
    module.PAGE.path: module.PAGE
    for module in (overview, brief, movement, tree, table, peers, network, record, data_report, method)
}
PAGE_OPTIONS = tuple(dict.fromkeys(page.options for page in PAGES.values() if page.options))
_WAIT = 2  # seconds that a request waits for a result, before it reports progress instead


def register(app: Dash, atlas: Atlas) -> None:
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
            view = atlas.view(request, wait=_WAIT)
        except PendingError as pending:
            return [{"serial": request["serial"], "pending": progress_of(pending)}, *[no_update] * 6]
        except (WaveAtlasError, UnavailableError) as error:
            return [
                {"serial": request["serial"], "failed": True},
                html.P(str(error), className="notice problem"),
                *[no_update] * 5,
            ]
        words = view.words
        key = timeline_address(view)
        reply = {
            "serial": request["serial"],
            "key": key,
            "corrections": view.corrections,
            "pinned": view.spelled_out(),
            "downloads": {path: [[*page.tables], [*page.files]] for path, page in PAGES.items()},
            "ownSettings": {path: [*page.options.declared()] for path, page in PAGES.items() if page.options},
            "sharedSettings": [*Settings.declared(), *OutlookOptions.declared(), "version"],
            "headlines": [words.headline(window, view.place) for window in range(len(view.analysis.ends))],
            "settings": atlas.setting_names(),
            "ownLead": [path for path, page in PAGES.items() if page.own_lead],
            "untimed": [path for path, page in PAGES.items() if not page.timed],
        }
        if key == request.get("key"):
            return [reply, frame.notices(atlas, view), *[no_update] * 5]
        return [
            reply,
            frame.notices(atlas, view),
            place_choices(view),
            f"Find a {words.place}",
            frame.switchers(atlas, view),
            frame.standfirst(view),
            frame.footer(view),
        ]

    @app.callback(Output("page", "children"), Input("path", "data"), prevent_initial_call=True)
    def open_page(path: str) -> list[Component]:
        page = PAGES.get(path, overview.PAGE)
        return [dcc.Store(id=f"status-{page.path}"), *page.layout()]

    on_mount(app, "start", "slider-slot")
    on_mount(app, "paint", "legend")
    in_browser(app, "receive", "reply.data")
    in_browser(app, "receiveWaves", "wave-layer.data")
    in_browser(app, "applySettings", "command.data")
    in_browser(app, "choosePlace", "search.value")
    in_browser(app, "chooseLines", "lines.value")
    in_browser(app, "revealLeaf", "dendrogram.figure")
    for name in ("ribbons", "paths"):
        in_browser(app, "zoom", f"{name}.relayoutData")
    for page in PAGES.values():
        _register_page(app, atlas, page)
        for slot in (name for name in page.outputs if name.endswith("-html.data")):
            in_browser(app, "showHtml", slot, slot.replace(".data", ".id"))
        for name in page.clickable:
            in_browser(app, "click", f"{name}.clickData", f"{name}.id")
    settings_panel.register(app, atlas, PAGES)
    upload_form.register(app, atlas)


def _register_page(app: Dash, atlas: Atlas, page: Page) -> None:
    status = f"status-{page.path}.data"

    @app.callback(outputs((status, *page.outputs)), Input("view", "data"), State(f"status-{page.path}", "data"))
    def draw(state: dict[str, Any] | None, before: dict[str, Any] | None) -> list[Any]:
        updates: dict[str, Any]
        try:
            updates = page.draw(atlas.view(state, wait=0.3)) if state else {}
        except PendingError as pending:
            updates = {"pending": progress_of(pending)}
        except (WaveAtlasError, UnavailableError) as error:
            updates = {"problem": str(error), "retry": isinstance(error, UnavailableError)}
        told = {name: value for name, value in updates.items() if "." not in name}
        # Drawing takes the browser far longer than it takes the server, so what it already shows is not sent again.
        shown = (before or {}).get("shown", {})
        encoded = {name: to_json(updates[name]) for name in page.outputs if name in updates}
        drawn = {name: zlib.crc32(text.encode()) for name, text in encoded.items()}
        return [
            told | {"path": page.path, "serial": (state or {}).get("serial"), "shown": shown | drawn},
            *(
                orjson.Fragment(encoded[name]) if name in drawn and drawn[name] != shown.get(name) else no_update
                for name in page.outputs
            ),
        ]

    in_browser(app, "receiveStatus", status)
