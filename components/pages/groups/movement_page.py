"""The page of movement between groups."""

import dash_mantine_components as dmc
import numpy as np
from dash import html
from dash.development.base_component import Component

from ...charts.groups.movement import followed, paths, ribbons, shown_windows
from ..parts import FIND_PLACES, Page, Updates, action, attributes, card, chart, heading, place_choices
from ..view import MOST_LINES, View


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
    words, ids = view.words, view.entry.dataset.places["id"].tolist()
    traced = "" if view.place is None else f" The bold line is {words.the(view.place)}."
    traced += " A gap is a window with no distinct groups." * bool(
        (view.analysis.group_count[shown_windows(view)] < 2).any()
    )
    gestures = " Tap to set the date." if view.narrow else " Click to set the date, and drag to zoom."
    widest = np.nan_to_num(view.analysis.level[shown_windows(view)][:, followed(view)]).max(initial=0)
    title, explanation = heading(
        f"How {words.places} move between groups",
        f"Each bar is a group in one window, and a ribbon is as thick as the number of {words.places} that take "
        f"it. Groups are relative, so a thick ribbon can mean that the boundary moved.{traced}{gestures}",
    )
    return {
        "ribbons-heading.children": [html.Div([title, _zoom_buttons(view)], className="tools"), explanation],
        "ribbons.figure": ribbons(view),
        "paths-heading.children": heading(
            f"The paths of a few {words.places}",
            f"Each line runs through the groups, and is as wide as its {words.measure}. "
            f"The widest is {words.amount(widest)}.",
        ),
        "lines.data": place_choices(view),
        "lines.value": [ids[place] for place in followed(view)],
        "paths.figure": paths(view),
    }


def _zoom_buttons(view: View) -> Component:
    ends, shown = view.analysis.ends, shown_windows(view)
    middle = ends[view.window if view.window in shown else shown[len(shown) // 2]]
    buttons = []
    for name, days in (("3 months", 91), ("1 year", 364)):
        length = np.timedelta64(days, "D")
        if length < ends[-1] - ends[0]:
            start = min(max(middle - length // 2, ends[0]), ends[-1] - length)
            in_use = abs(ends[shown[-1]] - ends[shown[0]] - length) <= np.timedelta64(7, "D")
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
)
