"""The page of movement between groups."""

import dash_mantine_components as dmc
import numpy as np
from dash import html
from dash.development.base_component import Component

from ...charts.groups.movement import paths, ribbons, shown_windows
from ...text.groups import captions
from ..parts import FIND_PLACES, Page, Updates, action, attributes, card, chart, heading, place_choices
from ..view import MOST_LINES, View
from .scene import scene_of

_USUAL_LINES = 5
_ZOOMS = {"3 months": 91, "1 year": 364, "5 years": 1820}  # days, in whole weeks
_FEWEST_STEPS = 4  # between windows, for a zoom to be worth offering


def layout() -> list[Component]:
    chooser = dmc.MultiSelect(
        id="lines",
        data=[],
        searchable=True,
        maxValues=MOST_LINES,
        limit=300,
        filter=FIND_PLACES,
        placeholder="Add…",
        **attributes(aria_label="Places to draw"),
    )
    return [
        card(html.Div(id="ribbons-heading"), chart("ribbons"), className="wide"),
        card(html.Div(id="paths-heading"), chooser, chart("paths"), className="wide"),
    ]


def draw(view: View) -> Updates:
    words, ids, scene = view.words, view.entry.dataset.places["id"].tolist(), scene_of(view)
    windows, places = shown_windows(scene, view.zoom), _followed(view)
    title, explanation = captions.ribbons(words, windows, view.place)
    gestures = "Tap to set the date." if view.narrow else "Click to set the date, and drag to zoom."
    title_line, explained = heading(title, f"{explanation} {gestures}")
    about_paths = f"Each line runs through the groups, and is as wide as its {words.measure}."
    if widest := np.nan_to_num(view.analysis.level[windows][:, places]).max(initial=0):
        about_paths += f" The widest is about {words.amount(widest)}."
    return {
        "ribbons-heading.children": [
            html.Div([title_line, _zoom_buttons(view, windows)], className="tools"),
            explained,
        ],
        "ribbons.figure": ribbons(scene, windows),
        "paths-heading.children": heading(f"The paths of a few {words.places}", about_paths),
        "lines.data": place_choices(view),
        "lines.value": [ids[place] for place in places],
        "paths.figure": paths(scene, windows, places),
    }


def _followed(view: View) -> list[int]:
    """The places that the link lists or, if it lists none, the chosen place and the most populous."""
    if view.display.lines:
        return view.lines
    largest = view.words.most_populous(np.flatnonzero(view.analysis.group.any(axis=0)))[:_USUAL_LINES]
    return largest if view.place is None or view.place in largest else [view.place, *largest]


def _zoom_buttons(view: View, shown: range) -> Component:
    ends = view.analysis.ends
    middle = ends[view.window if view.window in shown else shown[len(shown) // 2]]
    buttons = []
    for name, days in _ZOOMS.items():
        length = np.timedelta64(days, "D")
        if length < ends[-1] - ends[0] and length >= _FEWEST_STEPS * (step := ends[1] - ends[0]):
            start = min(max(middle - length // 2, ends[0]), ends[-1] - length)
            in_use = abs(ends[shown[-1]] - ends[shown[0]] - length) <= step
            buttons.append(action(name, f"zoom={start}..{start + length}", style="segment", pressed=bool(in_use)))
    buttons.append(action("All", "zoom=all", style="segment", pressed=len(shown) == len(ends)))
    return html.Div(buttons, className="segments", role="group", **attributes(aria_label="Zoom"))


PAGE = Page(
    layout,
    (
        "ribbons-heading.children",
        "ribbons.figure",
        "paths-heading.children",
        "lines.data",
        "lines.value",
        "paths.figure",
    ),
    draw,
    clickable=("ribbons", "paths"),
    handlers={"lines.value": "chooseLines", "ribbons.relayoutData": "zoom", "paths.relayoutData": "zoom"},
)
