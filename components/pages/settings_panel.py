"""The settings panel."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, html, no_update
from dash.development.base_component import Component

from waveatlas.analytics import Settings, WaveAtlasError
from waveatlas.analytics.groups.options import FIRST_RECORDS
from waveatlas.analytics.options import Options

from ..work.jobs import PendingError, UnavailableError
from .controls import control, form_state, form_values
from .links import Site
from .naming import on_page
from .navigation import TABS
from .parts import action, attributes
from .view import View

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
    choices = {"metric": {name: name.capitalize() for name in dataset.series}, "reference": places, "places": places}

    lacking = [name for name, metric in FIRST_RECORDS.items() if metric not in dataset.series]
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
    return [html.Div(presets, className="presets"), html.Div(controls, className="fields"), _footer()]


def page_form(view: View, kind: type[Options]) -> list[Component]:
    """The controls of a page that has settings of its own."""
    values = vars(view.options(kind))
    controls = [
        control("setting", option, values[name]) for name, option in kind.declared().items() if name != "metric"
    ]
    return [html.Div(controls, className="fields"), _footer()]


def _footer() -> Component:
    return html.Div(html.Button("Apply", id="apply", className="button primary"), className="form-footer")


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("settings-form", "children"),
        Output("settings", "opened"),
        Input("open-settings", "n_clicks"),
        State("view", "data"),
        State("path", "data"),
        prevent_initial_call=True,
    )
    def open_panel(_: int, state: dict[str, Any], path: str) -> tuple[Any, bool]:
        try:
            view, kind = site.view(state, wait=0), TABS[path].options
            return page_form(view, kind) if kind else form(view), True
        except PendingError:
            return html.P("The last change is still being worked out. Try again when it is done."), True
        except (WaveAtlasError, UnavailableError) as error:
            return html.P(on_page(error)), True

    @app.callback(
        Output("command", "data"),
        Input("apply", "n_clicks"),
        State("view", "data"),
        State("path", "data"),
        *form_state("setting"),
        prevent_initial_call=True,
    )
    def apply(clicks: int | None, state: dict[str, Any], path: str, *_: object) -> Any:
        """Put into the URL whatever differs from the preset."""
        if not clicks:
            return no_update
        view, kind, changes = site.view(state, wait=2), TABS[path].options, {}
        base = kind.presets().get(view.display.preset, kind()) if kind else view.base
        usual = vars(base)
        for name, value in form_values("setting").items():
            option = base.declared()[name]
            if value in (None, ""):
                value = usual[name] if option.bounds else ""
            if isinstance(option.default, tuple):
                value = option.parse(value) if isinstance(value, str) else tuple(value)
            changes[name] = None if value == usual[name] else option.spell(value)
        return changes
