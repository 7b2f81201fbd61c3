"""What surrounds every page: the header, the headline, the search box and slider, notices and the source."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from waveatlas.analytics import Settings
from waveatlas.analytics.groups.curves import Status

from ..charts.look import FONT
from ..methods.method import Section
from ..text.formats import between, day, sentence
from . import settings_panel
from .links import Site
from .navigation import TABS
from .parts import FIND_PLACES, action, attributes, page_link
from .view import View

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


def _section(section: Section) -> Component:
    """A choice in the header. The stylesheet shows its tabs while one of them is open."""
    tabs = [tab for tab in TABS.values() if tab.section is section]
    links = [page_link(tab.title, tab.path) for tab in tabs]
    below = [html.Div(links, className="tabs")] if len(tabs) > 1 else []
    return html.Div([page_link(section.value, tabs[0].path), *below], className="section")


def layout() -> Any:
    header = html.Header(
        [
            page_link([html.Span(className="logo"), "Wave Atlas"], "", className="brand"),
            html.Nav([_section(section) for section in Section]),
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


def standfirst(view: View) -> list[Any]:
    dataset, words = view.entry.dataset, view.words
    text: list[Any] = [
        f"{sentence(words.places)} are ranked against each other, in groups of alike curves. ",
        f"A group is not an intensity. {words.alignment()} ",
    ]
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


def notices(site: Site, view: View) -> list[Component]:
    found: list[Component] = [html.P(notice.text, className="notice passing") for notice in view.notices]
    if site.catalog.has_newer(view.entry):
        pinned = f"This shows the data as of {day(view.entry.dataset.dates[-1])}. It has since been updated. "
        found.append(
            html.P([pinned, html.Button("See the latest", id="see-latest", className="link")], className="notice")
        )
    if (view.analysis.status[view.window] == Status.NO_POPULATION).any() and not view.analysis.group.any():
        remedy: list[Any] = ["Load it again with them, or ", action("compare only the shapes", "scale=shape"), "."]
        found.append(
            html.P(
                ["Comparing rates needs populations, and this data has none. ", *remedy], className="notice of-groups"
            )
        )
    return found


def footer(view: View) -> list[Any]:
    return [
        html.Span(f"{view.words.source()} ", id="credit"),
        html.Button("Download this page’s data", className="link", **attributes(data_menu="", aria_haspopup="dialog")),
        " · ",
        page_link("About the data", "data"),
        " · ",
        page_link("Method and credits", "method"),
    ]
