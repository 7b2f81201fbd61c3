"""The settings panel."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, html, no_update
from dash.development.base_component import Component

from waveatlas.analytics import Settings, WaveAtlasError
from waveatlas.analytics.settings import FIRST_RECORDS

from ..view import Atlas, View
from .controls import control, form_state, form_values
from .parts import action, attributes

_PRESETS = {
    "standard": ("Standard", "Every place, on the calendar, with repaired counts."),
    "rios2021": ("The paper’s recipe", "Rios et al. 2021: up to 17 countries, raw counts, lined up on Brazil."),
}
_BLANKS = {"reference": "The chosen place", "continent": "All", "places": "All"}


def layout() -> Any:
    return dmc.Drawer(
        html.Div(id="settings-form"),
        id="settings",
        title="Settings",
        position="right",
        size=440,
        overlayProps={"backgroundOpacity": 0.25},
        closeButtonProps=attributes(aria_label="Close"),
    )


def form(view: View) -> list[Component]:
    dataset, settings = view.entry.dataset, view.analysis.curves.settings
    ids = dataset.places["id"].tolist()
    places = dict(zip(ids, view.words.names, strict=True))
    choices = {"metric": {name: name.capitalize() for name in dataset.counts}, "reference": places, "places": places}

    lacking = [name for name, metric in FIRST_RECORDS.items() if metric not in dataset.counts]
    choices["align"] = {
        key: name for key, name in (Settings.declared()["align"].choices or {}).items() if key not in lacking
    }

    def known(texts: tuple[str, ...]) -> list[str]:
        return [ids[row] for row in map(dataset.find, filter(None, texts)) if row is not None]

    values = vars(settings) | {"places": known(settings.places), "reference": "".join(known((settings.reference,)))}
    presets = [
        action(
            [html.Strong(title), html.Small(text)],
            f"preset={name}",
            style="chip",
            pressed=settings == Settings.from_preset(name, metric=settings.metric),
        )
        for name, (title, text) in _PRESETS.items()
        if name == "standard" or dataset.find("BRA") is not None
    ]
    controls = [
        control("setting", option, values[name], choices=choices.get(name), blank=_BLANKS.get(name, ""))
        for name, option in Settings.declared().items()
        if name != "continent" or dataset.place_noun == "country"
    ]
    footer = html.Div(html.Button("Apply", id="apply", className="button primary"), className="form-footer")
    return [html.Div(presets, className="presets"), html.Div(controls, className="fields"), footer]


def register(app: Dash, atlas: Atlas) -> None:
    @app.callback(
        Output("settings-form", "children"),
        Output("settings", "opened"),
        Input("open-settings", "n_clicks"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def open_panel(_: int, state: dict[str, Any]) -> tuple[Any, bool]:
        try:
            return form(atlas.view(state)), True
        except WaveAtlasError as error:
            return html.P(str(error)), True

    @app.callback(
        Output("command", "data"),
        Input("apply", "n_clicks"),
        State("view", "data"),
        *form_state("setting"),
        prevent_initial_call=True,
    )
    def apply(clicks: int | None, state: dict[str, Any], *_: object) -> Any:
        """Put into the URL whatever differs from the preset."""
        if not clicks:
            return no_update
        view, changes = atlas.view(state), {}
        usual = vars(view.base)
        for name, value in form_values("setting").items():
            option = Settings.declared()[name]
            if value in (None, ""):
                value = usual[name] if option.bounds else ""
            value = tuple(value) if isinstance(option.default, tuple) else value
            changes[name] = None if value == usual[name] else option.spell(value)
        return changes
