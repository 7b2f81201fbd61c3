"""The frame around every page, and the callbacks that keep it in step with the URL.

`assets/state.js` owns the URL. It writes two stores: `request`, when anything but the date changes, and
`view`, which every page draws from. The date is handled in the browser, from the map's timeline.
"""

import zlib
from contextlib import suppress
from typing import Any

import dash_mantine_components as dmc
import orjson
from dash import Dash, Input, Output, State, dcc, html, no_update
from dash.development.base_component import Component

from waveatlas.analytics import OutlookOptions, Settings, WaveAtlasError
from waveatlas.analytics.groups.curves import Status

from ..figures.common import FONT
from ..server.encoding import to_json
from ..server.map_data import timeline_address
from ..view import Atlas, View
from ..words.formats import between, day, sentence
from ..work.jobs import PendingError, UnavailableError
from . import (
    brief,
    data_report,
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
from .parts import (
    FIND_PLACES,
    Page,
    action,
    attributes,
    in_browser,
    on_mount,
    outputs,
    page_link,
    place_choices,
    progress_of,
)

PAGES: dict[str, Page] = {
    module.PAGE.path: module.PAGE
    for module in (overview, brief, movement, tree, table, peers, network, record, data_report, method)
}
PAGE_OPTIONS = tuple(dict.fromkeys(page.options for page in PAGES.values() if page.options))
_WAIT = 2  # seconds that a request waits for a result, before it reports progress instead
_STATED_ELSEWHERE = ("metric", "window", "align", "reference", "continent")
_BLUES = ["#eef5fb", "#d9e7f4", "#b0cde8", "#8fc0ea", "#6aa3d4", "#4a89b5", "#1d4f7c", "#1a466e", "#3b7cb0", "#12314d"]
_THEME = {"fontFamily": FONT, "primaryColor": "atlas", "colors": {"atlas": _BLUES}, "defaultRadius": 8}


def _icon_button(icon: str, name: str, element: str, **more: Any) -> Component:
    return html.Button(
        [html.Span(className=f"icon {icon}"), html.Span(name, className="label")],
        id=element,
        className="button",
        title=name,
        **more,
    )


def layout() -> Any:
    header = html.Header(
        [
            page_link([html.Span(className="logo"), "Wave Atlas"], "", className="brand"),
            html.Nav([page_link(page.title, path) for path, page in PAGES.items()]),
            html.Div(
                [
                    _icon_button("sliders", "Settings", "open-settings"),
                    _icon_button("chain", "Copy link", "copy-link", **attributes(aria_haspopup="dialog")),
                    _icon_button("moon", "Light or dark", "theme"),
                ],
                className="buttons",
            ),
        ]
    )
    search = dmc.Select(
        id="search",
        data=[],
        searchable=True,
        clearable=True,
        allowDeselect=False,
        clearSearchOnFocus=True,
        selectFirstOptionOnChange=True,
        limit=300,
        filter=FIND_PLACES,
        size="md",
        comboboxProps={"keepMounted": False},
        nothingFoundMessage="No match",
        leftSection=html.Span(className="icon lens"),
        clearButtonProps=attributes(aria_label="Clear the choice"),
        **attributes(aria_label="Find a place"),
    )
    when = html.Div(
        [_icon_button("play", "Play", "play"), html.Div(id="slider-slot"), html.Output(id="date", htmlFor="slider")],
        className="when",
    )
    return dmc.MantineProvider(
        [
            *(dcc.Store(id=name) for name in ("request", "reply", "view", "path", "command")),
            header,
            html.Main(
                [
                    html.Div(id="notices", role="status"),
                    html.Div(
                        [
                            html.Div(id="switchers"),
                            html.H1("Loading the atlas…", id="headline"),
                            html.P(id="standfirst"),
                            html.P(id="own-standfirst"),
                        ],
                        className="lead timed",
                    ),
                    html.Div([search, when], className="controls timed"),
                    html.Div(id="progress", role="status"),
                    html.Div(id="page"),
                ]
            ),
            html.Footer(id="source"),
            settings_panel.layout(),
        ],
        id="mantine",
        theme=_THEME,
    )


def _switchers(atlas: Atlas, view: View) -> list[Component]:
    dataset = view.entry.dataset
    titles = atlas.titles(view)
    options = [html.Option(title, value=name, selected=name == view.entry.name) for name, title in titles.items()]
    metrics = [
        action(sentence(name), f"metric={name}", style="segment", pressed=name == view.words.metric)
        for name in dataset.counts
    ]
    return [
        html.Select(options, id="dataset", **attributes(aria_label="Dataset"))
        if len(options) > 1
        else html.Span(titles[""], className="eyebrow"),
        html.Div(
            metrics if len(metrics) > 1 else [], className="segments", role="group", **attributes(aria_label="Metric")
        ),
    ]


def _standfirst(view: View) -> list[Any]:
    dataset, words = view.entry.dataset, view.words
    text: list[Any] = [f"{sentence(words.places)} are grouped by how alike their curves are. {words.alignment()} "]
    settings = view.analysis.curves.settings
    changed = [
        f"{option.label.lower()}: {option.spell(getattr(settings, name))}"
        for name, option in Settings.declared().items()
        if getattr(settings, name) != option.default and name not in _STATED_ELSEWHERE
    ]
    if settings == Settings.from_preset("rios2021", metric=settings.metric):
        text.append("This is the recipe of Rios et al. (2021), on raw counts. ")
    elif changed:
        text.append(f"Settings differ from the standard ({'; '.join(changed)}). ")
    if dataset.embedded:
        text += [
            f"The built-in data covers {between(dataset.dates[0], dataset.dates[-1])}; for the rest, run ",
            html.Code("waveatlas data fetch jhu"),
            ".",
        ]
    return text


def _notices(atlas: Atlas, view: View) -> list[Component]:
    notices: list[Component] = [html.P(notice.text, className="notice passing") for notice in view.notices]
    with suppress(WaveAtlasError):  # The source is no longer served, so there is nothing newer.
        if view.display.version and view.entry.version != atlas.catalog.get(view.entry.name).version:
            pinned = f"This link shows the data as of {day(view.entry.dataset.dates[-1])}. It has since been updated. "
            notices.append(html.P([pinned, action("See the latest", "version=", also="date=")], className="notice"))
    if (view.analysis.status[view.window] == Status.NO_POPULATION).any() and not view.analysis.group.any():
        remedy: list[Any] = ["Load it again with them, or ", action("compare only the shapes", "scale=shape"), "."]
        notices.append(
            html.P(
                ["Comparing rates needs populations, and this data has none. ", *remedy], className="notice of-groups"
            )
        )
    return notices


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
            return [reply, _notices(atlas, view), *[no_update] * 5]
        source = [
            html.Span(f"{words.source()} ", id="credit"),
            html.Button(
                "Download this page’s data", className="link", **attributes(data_menu="", aria_haspopup="dialog")
            ),
            " · ",
            page_link("About the data", "data"),
            " · ",
            page_link("Method and credits", "method"),
        ]
        return [
            reply,
            _notices(atlas, view),
            place_choices(view),
            f"Find a {words.place}",
            _switchers(atlas, view),
            _standfirst(view),
            source,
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
