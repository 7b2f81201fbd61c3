"""Drop a file, check how it is read, and analyse it.

`assets/upload.js` keeps the user's work and talks to the upload routes. It writes the store `draft` when the files
change, which draws the fields, and `answers` when anything changes, which draws the verdict.
"""

from collections.abc import Mapping
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component
from werkzeug.exceptions import BadRequest

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import settings_in
from waveatlas.analytics.reading.files import limits
from waveatlas.analytics.reading.files.tables import Table

from ...charts.geography import geography_of
from ...text import upload as sentences
from ...work import uploading
from ...work.drafts import Draft, Role
from ..parts import attributes, card, heading, in_browser, on_mount
from . import fields
from .naming import with_advice


def layout() -> Component:
    return card(
        *heading(
            "Use your own data",
            "Counts, rates, percentages or a line list, by day, week or month, for any disease and any places. "
            "Only people with its link can see it.",
        ),
        html.P(
            "This server is read-only. Run Wave Atlas on your own computer to load a file.", id="read-only", hidden=True
        ),
        html.Div(
            dmc.PasswordInput(id="token", label="Upload token", description="From whoever runs this server."),
            id="token-field",
            hidden=True,
        ),
        html.Div(_drop_box(), id="drop", hidden=True),
        html.Div(id="attached"),
        html.Div(id="upload-status"),
        html.Div(id="upload-error", className="notice problem", role="alert"),
        html.Div(_draft_form(), id="draft-form", hidden=True),
        html.Div(id="mine"),
        html.Div(id="choosers", hidden=True),
        *(dcc.Store(id=name) for name in ("draft", "answers", "checked")),
        id="upload",
        className="wide",
    )


def _drop_box() -> Component:
    kinds = f"CSV, TSV, Excel or Parquet, also zipped; up to {limits.MAX_BYTES // 10**6} MB"
    words = [html.Strong("Drop a file here, or choose one"), html.Small(kinds)]
    return html.Button(words, className="drop", **attributes(data_upload="counts"))


def _draft_form() -> list[Component]:
    shapes = "GeoJSON, TopoJSON or a zipped shapefile"
    more_files = [
        html.Button("Add another file", className="button", **attributes(data_upload="more")),
        html.Button("Add populations", className="button", **attributes(data_upload="population")),
        html.Button("Add map shapes", className="button", title=shapes, **attributes(data_upload="shapes")),
        html.Button("Start again", className="link", **attributes(data_act="discard")),
    ]
    analyse = html.Button("Analyse", id="analyse", className="button primary", **attributes(data_act="analyse"))
    return [
        html.Div(more_files, className="actions"),
        html.Div([html.Div(id="verdict", role="status"), analyse], className="verdict-row"),
        html.Div(id="preview"),
    ]


def _work(sent: object) -> tuple[str, Mapping[str, Any]]:
    """The draft's name and the fields, as the browser sent them."""
    if not (isinstance(sent, dict) and isinstance(sent.get("draft"), str) and isinstance(sent.get("fields"), dict)):
        raise BadRequest
    return sent["draft"], sent["fields"]


def _preview(draft: Draft, kept: Mapping[str, Any]) -> list[Component]:
    def largest(role: Role) -> list[Table]:
        """One table, or none."""
        try:
            tables = draft.tables(role, str(kept.get("encoding") or ""))
        except WaveAtlasError:  # The verdict says that the chosen encoding is wrong, and its field must stay.
            tables = draft.tables(role)
        return sorted(tables, key=len)[-1:]

    parts = [fields.names_part(kept)]
    for table in largest(Role.POPULATION):
        parts += fields.populations_part(table, kept)
    for table in largest(Role.COUNTS):
        parts += fields.reading_part(table, kept)
    return parts


def _ready(reading: uploading.Reading, answers: uploading.Answers) -> tuple[Component, list[str]]:
    """The verdict on a draft that can be analysed, and the messages in it that may name a field."""
    dataset = reading.dataset
    remarks = sentences.remarks(dataset)
    if reading.shapes_problem:
        remarks.append(f"{reading.shapes_problem.template} These shapes will not be used.")
    geography = geography_of(dataset, reading.shapes)
    remarks += sentences.about_the_map(dataset, reading.shapes, geography.missing, tiles=geography.kind == "tiles")
    parts = [
        html.Strong(f"Ready: {dataset.summary()}."),
        html.P(sentences.what_was_guessed(dataset, reading.columns, answers.reading)),
        html.Ul([html.Li(with_advice(remark)) for remark in remarks]),
    ]
    return html.Div(parts, className="notice"), remarks


def _problem(error: WaveAtlasError) -> Component:
    return html.Div([html.P(with_advice(line)) for line in error.template.splitlines()], className="notice problem")


def register(app: Dash) -> None:
    @app.callback(Output("preview", "children"), Input("draft", "data"), prevent_initial_call=True)
    def preview(sent: object) -> list[Component]:
        name, kept = _work(sent)
        try:
            return _preview(Draft(name), kept)
        except WaveAtlasError:  # The verdict says why.
            return []

    @app.callback(
        Output("verdict", "children"), Output("checked", "data"), Input("answers", "data"), prevent_initial_call=True
    )
    def check(sent: Any) -> tuple[Component, dict[str, Any]]:
        name, given = _work(sent)
        checked = {"serial": sent.get("serial")}
        try:
            answers = uploading.Answers.of(given)
            verdict, remarks = _ready(uploading.read(Draft(name), answers), answers)
        except WaveAtlasError as error:
            return _problem(error), checked | {"ready": False, "asked": settings_in(error.template)}
        return verdict, checked | {"ready": True, "asked": settings_in(" ".join(remarks))}

    every_field = {fields.FORM: ALL}
    app.clientside_callback(
        "(...a) => { WaveAtlas.upload.edited(...a); }", Input(every_field, "value"), State(every_field, "id")
    )
    on_mount(app, "upload.start", "drop")
    in_browser(app, "upload.checked", "checked.data")
