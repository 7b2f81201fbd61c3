"""Building blocks that the pages share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from waveatlas.analytics.dataset.countries import other_names

from ..charts.palette import css_colour
from ..work.jobs import PendingError
from .view import View

Updates = dict[str, Any]  # "id.property" -> value
FIND_PLACES = {"function": "findPlaces"}
_CHART_CONFIG: Any = {
    "displayModeBar": False,
    "showSendToCloud": False,
    "scrollZoom": False,
    "showTips": False,
    "doubleClick": False,
    "topojsonURL": "basemap/",  # Otherwise plotly fetches a base map from another host.
}


@dataclass(frozen=True)
class Page:
    """A fixed `layout`, which `draw` fills in for each view through the `outputs`.

    With `own_lead`, `draw` also gives a "headline" and a "standfirst", as plain text, in place of the atlas's.
    If it raises a `WaveAtlasError`, the message is shown instead of the page.
    """

    layout: Callable[[], list[Component]]
    outputs: tuple[str, ...]
    draw: Callable[[View], Updates]
    clickable: tuple[str, ...] = ()  # charts whose points change the URL
    timed: bool = True  # whether the chosen place and date apply
    own_lead: bool = False
    handlers: Mapping[str, str] = field(default_factory=dict)  # by "id.property": the function of `assets/*.js` to call


def _parts(name: str) -> tuple[str, str]:
    element, _, prop = name.partition(".")
    return element, prop


def outputs(names: tuple[str, ...]) -> list[Output]:
    return [Output(*_parts(name)) for name in names]


def in_browser(app: Dash, function: str, *inputs: str) -> None:
    """Call a function of `assets/*.js` whenever one of the "id.property" inputs changes."""
    sources = (Input(*_parts(name)) for name in inputs)
    app.clientside_callback(f"(...a) => {{ WaveAtlas.{function}(...a); }}", *sources, prevent_initial_call=True)


def on_mount(app: Dash, function: str, element: str) -> None:
    """Call a function of `assets/*.js` when an element appears. Dash does so only for a callback with an output."""
    script = f"(id) => {{ WaveAtlas.whenDrawn(id, WaveAtlas.{function}); return dash_clientside.no_update; }}"
    app.clientside_callback(script, Output(element, "lang"), Input(element, "id"))


def chart(name: str, *, menu: bool = True) -> Component:
    """A plotly chart, sized by the stylesheet. Its `menu` saves it under the title of its card."""
    hidden = {"visible": False}
    blank = {
        "layout": {"xaxis": hidden, "yaxis": hidden, "paper_bgcolor": "rgba(0,0,0,0)", "plot_bgcolor": "rgba(0,0,0,0)"}
    }
    graph = dcc.Graph(id=name, figure=blank, config=_CHART_CONFIG, responsive=True, style={"height": "100%"})
    about = attributes(data_menu=name, aria_label="Download or embed this chart", aria_haspopup="dialog")
    button = html.Button(html.Span(className="icon save"), className="chart-menu", title="Download or embed", **about)
    return html.Div([graph, button] if menu else graph, className=f"chart chart-{name}")


def card(*children: Any, className: str, **more: Any) -> Component:
    return html.Section(list(children), className=f"card {className}", **more)


def heading(title: str, explanation: Any = None) -> list[Component]:
    return [html.H2(title), *([html.P(explanation, className="explain")] if explanation else [])]


def attributes(**named: str) -> dict[str, Any]:
    """`data-` and `aria-` attributes, written with underscores."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def action(
    children: Any, change: str, *, style: str = "link", pressed: bool | None = None, also: str = ""
) -> Component:
    """A button that makes a change to the URL, such as "place=ESP", and perhaps `also` another."""
    state = {} if pressed is None else attributes(aria_pressed=str(pressed).lower())
    return html.Button(
        children, className=style, **attributes(data_set=change), **state, **attributes(data_also=also) if also else {}
    )


def download_link(children: Any, file: str) -> Component:
    """A link to one of the pages' `files`, or to one of their `tables` with an extension, for the current view."""
    return html.A(children, href=f"download/{file}", download=file, **attributes(data_download=file))


def page_link(children: Any, path: str, **more: Any) -> Component:
    """A link to another page that keeps the place, the date and the settings."""
    return html.A(children, href=path or "./", **attributes(data_page=path), **more)


def progress_of(pending: PendingError) -> dict[str, Any]:
    return {"title": pending.title, "fraction": pending.fraction}


def progress_bar(pending: PendingError) -> Component:
    """For a part of a page that comes later than the rest."""
    done = None if pending.fraction is None else f"{pending.fraction:.2f}"
    bar = html.Progress(value=done, **attributes(aria_label=pending.title))
    return html.Div([f"{pending.title}…", bar], className="waiting-part")


def figure_row(name: str, value: str) -> Component:
    return html.Div([html.H3(name), html.Strong(value)], className="figure")


def simple_table(headers: list[str], rows: list[list[Any]]) -> Component:
    """The first cell of each row names it."""
    body = [html.Tr([html.Th(first, scope="row"), *map(html.Td, rest)]) for first, *rest in rows]
    return html.Table(
        [html.Thead(html.Tr([html.Th(name, scope="col") for name in headers])), html.Tbody(body)], className="simple"
    )


def html_slot(name: str, **more: Any) -> Component:
    """Filled by the output "<name>-html.data", with HTML in which the server has escaped every value."""
    return html.Div([dcc.Store(id=f"{name}-html"), html.Div(id=name)], **more)


def swatch(name: str) -> Component:
    """The colour of a group, or of a reason to have none."""
    return html.Span(className="swatch", style={"background": css_colour(name)})


def place_choices(view: View) -> list[dict[str, Any]]:
    """Options for a search box. `assets/search.js` also looks through their other names."""
    places = view.entry.dataset.places[["id", "name", "code"]].to_numpy()
    return [{"value": place, "label": name, "also": other_names(code) if code else []} for place, name, code in places]


def group_of(view: View, place: int) -> str:
    return view.words.group_name(view.window, view.analysis.group[view.window, place])
