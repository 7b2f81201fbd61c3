"""Drop a file, check the guessed columns, and analyse it. `assets/upload.js` sends the files."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, dcc, html, set_props
from dash.development.base_component import Component

from waveatlas.analytics import ReadOptions, WaveAtlasError
from waveatlas.analytics.dataset import store
from waveatlas.analytics.errors import listed
from waveatlas.analytics.reading.columns.layout import guess_columns
from waveatlas.analytics.reading.columns.vocabulary import UNNAMED
from waveatlas.analytics.reading.files import limits
from waveatlas.analytics.reading.files.tables import Table

from ...charts.geography import geography_of
from ...work.drafts import Draft, delete_upload, remove_copies
from ...work.jobs import PendingError, UnavailableError
from ..controls import control, form_state, form_values
from ..links import Site
from ..naming import on_page
from ..parts import attributes, card, heading, in_browser, on_mount

_MAIN = ("place_column", "date_column", "value_column", "population_column", "counts", "label")
_ROWS, _COLUMNS = 5, 14


def layout() -> Component:
    drop = html.Button(
        [
            html.Strong("Drop a file here, or choose one"),
            html.Small(f"CSV, TSV, Excel or Parquet, also zipped; up to {limits.MAX_BYTES // 10**6} MB"),
        ],
        className="drop",
        **attributes(data_upload="counts"),
    )
    extras = [
        html.Button("Add populations", className="button", **attributes(data_upload="population")),
        html.Button("Add map shapes (GeoJSON)", className="button", **attributes(data_upload="shapes")),
        html.Button("Analyse", id="analyse", className="button primary"),
    ]
    return card(
        *heading(
            "Use your own data",
            "Daily or weekly counts of any disease, for any set of places. Only people with its link can see it.",
        ),
        html.P(
            "This server is read-only. Run Wave Atlas on your own computer to load a file.", id="read-only", hidden=True
        ),
        html.Div(
            dmc.PasswordInput(id="token", label="Upload token", description="From whoever runs this server."),
            id="token-field",
            hidden=True,
        ),
        html.Div(drop, id="drop", hidden=True),
        html.Div(
            [html.Div(id="preview"), html.Div(id="verdict", role="status"), html.Div(extras, className="actions")],
            id="draft-form",
            hidden=True,
        ),
        html.Div(
            [html.Progress(id="upload-bar", max="1"), html.Span(id="upload-step")], id="upload-progress", hidden=True
        ),
        html.P(id="upload-error", className="notice problem", role="alert"),
        html.Div(id="mine"),
        html.Div(id="choosers", hidden=True),
        *(dcc.Store(id=name) for name in ("draft", "draft-extras", "receipt", "discard", "discarded")),
        className="wide",
    )


def _preview(table: Table) -> list[Component]:
    roles = guess_columns(table, ReadOptions())
    headers = sorted(table.columns, key=lambda header: header not in roles)[:_COLUMNS]
    cells = [table.text(header)[:_ROWS].to_pylist() for header in headers]
    grid = html.Table(
        [
            html.Thead(html.Tr([html.Th(header, className="guessed" * (header in roles)) for header in headers])),
            html.Tbody([html.Tr([html.Td(cell[:40]) for cell in row]) for row in zip(*cells, strict=True)]),
        ]
    )
    fields = {}
    for name, option in ReadOptions.declared().items():
        guessed = [header for header, role in roles.items() if name == f"{role}_column"]
        blank = (
            f"Guessed: {listed(guessed, most=2)}"
            if guessed
            else "Not found"
            if name.endswith("_column")
            else "Work it out"
        )
        columns = {header: header for header in list(table.columns)[:2000]} if name.endswith("_column") else None
        fields[name] = control(
            "read", option, option.default, choices=columns, blank="" if name in ("where", "label") else blank
        )
        if name in ("where", "label", "rate_per"):
            fields[name].debounce = 600
    return [
        html.H3(f"{table.name}: {len(table):,} rows"),
        html.Div(grid, className="sample", tabIndex=0),
        html.Div([fields[name] for name in _MAIN], className="fields across"),
        html.Details(
            [
                html.Summary("More options"),
                html.Div([field for name, field in fields.items() if name not in _MAIN], className="fields across"),
            ],
            id="more-options",
        ),
    ]


def _options() -> ReadOptions:
    given = {name: value for name, value in form_values("read").items() if value}
    conditions = [condition for condition in given.pop("where", "").split(";") if condition.strip()]
    return ReadOptions(**given, where=tuple(conditions))


def in_page_words(message: str) -> str:
    """Messages name command-line flags; on the page, name the fields instead."""
    for option in sorted(ReadOptions.declared().values(), key=lambda option: -len(option.flag)):
        for value, name in (option.choices or {}).items():
            message = message.replace(f"{option.flag} {value}", f"“{option.label}: {name}”")
        message = message.replace(option.flag, f"the field “{option.label}”")
    return message


def _verdict(draft: Draft) -> list[Component]:
    dataset = draft.read(_options())
    shapes, problem = draft.shapes(dataset)
    geography, names = geography_of(dataset, shapes), dataset.places["name"]
    lines = [f"{note.subject}: {in_page_words(note.text)}" for note in dataset.notes if note.kind == "attention"]
    if dataset.places["population"].isna().all():
        lines = ["There are no populations. Add them to compare rates; without them you can compare only shapes."]
    if left_out := [note.subject for note in dataset.notes if note.kind == "left out"]:
        lines.append(f"Left out: {listed(left_out, most=5)}. The report gives the reasons.")
    if UNNAMED in dataset.series:
        lines.append("Fill in “What is counted”, so that the charts can name it.")
    if problem:
        lines.append(problem)
    if geography.kind == "tiles":
        lines.append("These places will be drawn as tiles. Add map shapes to get a map.")
    elif geography.missing:
        lines.append(f"No shape for {listed(names[row] for row in geography.missing)}")
    if shapes:
        lines.append(
            f"{len(shapes.by_place):,} places have a shape."
            + f" Unmatched shapes: {listed(shapes.spare)}" * bool(shapes.spare)
        )
    return [
        html.Div(
            [html.Strong(f"Ready: {dataset.summary()}."), html.Ul([html.Li(line) for line in lines])],
            className="notice",
        )
    ]


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("preview", "children"),
        Output("draft-form", "hidden"),
        Output("upload-error", "children"),
        Input("draft", "data"),
        prevent_initial_call=True,
    )
    def preview(name: str) -> tuple[Any, bool, str]:
        try:
            return _preview(max(Draft(name).tables("counts"), key=len)), False, ""
        except WaveAtlasError as error:
            return [], True, str(error)

    @app.callback(
        Output("verdict", "children"),
        Output("analyse", "disabled"),
        Input({"read": ALL}, "value"),
        Input("draft-extras", "data"),
        State("draft", "data"),
    )
    def check(_values: object, _extras: object, name: str | None) -> tuple[Any, bool]:
        try:
            return (_verdict(Draft(name)), False) if name else ([], True)
        except WaveAtlasError as error:
            if any(item.flag in str(error) for key, item in ReadOptions.declared().items() if key not in _MAIN):
                set_props("more-options", {"open": True})
            return html.P(in_page_words(on_page(error)), className="notice problem"), True

    @app.callback(
        Output("receipt", "data"),
        Input("analyse", "n_clicks"),
        State("draft", "data"),
        *form_state("read"),
        running=[
            (Output("upload-progress", "hidden"), False, True),
            (Output("draft-form", "className"), "waiting", ""),
        ],
        prevent_initial_call=True,
    )
    def analyse(_clicks: int, name: str, *_: object) -> dict[str, str]:
        receipt = None
        try:
            draft = Draft(name)
            dataset = draft.read(_options())
            receipt = store.save(dataset, draft.shapes(dataset)[0], files_sha256=draft.digests())
            with suppress(PendingError, UnavailableError):  # The dataset's own page shows these.
                site.view({"params": {"data": receipt.id}}, wait=2)
        except (WaveAtlasError, OSError) as error:
            if receipt:
                store.delete(receipt)
            return {
                "error": in_page_words(on_page(error))
                if isinstance(error, WaveAtlasError)
                else "The server could not store the dataset."
            }
        remove_copies(draft.digests())
        return asdict(receipt) | {"title": dataset.source}

    @app.callback(Output("discarded", "data"), Input("discard", "data"), prevent_initial_call=True)
    def delete(receipt: dict[str, str]) -> dict[str, str]:
        try:
            delete_upload(store.Receipt(str(receipt["id"]), str(receipt["owner_key"])))
        except WaveAtlasError as error:
            return {"error": str(error)}
        return {"id": receipt["id"]}

    on_mount(app, "upload.start", "drop")
    in_browser(app, "upload.stored", "receipt.data")
    in_browser(app, "upload.deleted", "discarded.data")
