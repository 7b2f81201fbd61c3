"""Groups of peers on the map, and as the second layer lays them out."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.groups.curves import Status

from ...text.formats import shortened
from ...text.groups.names import WHY_GREY
from ...text.peers.sentences import PeerWords, firmness_name
from ..base_map import BaseMap
from ..category_map import Category, category_map
from ..look import Figure, Look, Trace, figure, hover, label, legend_below, place_link, text, values
from ..palette import Palette, ink_on
from .spacing import MOST_NAMED, NAME_ROOM, spaced_out

_DECORATION: Trace = {"type": "scatter", "hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
_LEGIBLE = 11  # pixels: a smaller dot has no room for its group's number
_NARROW_NAME = 12  # characters: a phone's legend needs two columns


def group_colour(palette: Palette, group: int) -> str:
    """Groups count from 1."""
    return palette.category(group - 1)


def group_map(words: PeerWords, base: BaseMap, row: int | None, look: Look) -> Figure:
    """Every group or, once the place in a `row` is chosen, its own against the rest."""
    peers, palette, position = words.peers, look.palette, words.peers.position(row)
    categories, compared = _categories(words, look), peers.group - 1
    if position is not None:
        group = int(peers.group[position])
        categories = [
            Category(shortened(words.names[position], 18), palette.ink),
            Category("Its peers", group_colour(palette, group)),
            Category("Other groups", palette.colour(WHY_GREY[Status.NOT_SELECTED])),
        ]
        compared = np.where(peers.group == group, 1, 2)
        compared[position] = 0
    names = words.dataset.places["name"].tolist()
    classes = np.full(len(names), len(categories))
    classes[peers.selection.rows] = compared
    categories.append(Category("Left out", palette.silent))
    hovers = dict(zip(peers.selection.rows.tolist(), _hovers(words), strict=True))
    hovers |= {at: f"<b>{text(names[at])}</b><br>Left out. {text(why)}" for at, why in peers.selection.left_out.items()}
    return category_map(base, classes, categories, [hovers[at] for at in range(len(names))], row, look)


def group_layout(words: PeerWords, position: int | None, look: Look) -> Figure:
    peers, palette, hovers = words.peers, look.palette, _hovers(words)
    points, size = spaced_out(peers, look.narrow)
    traces: list[Trace] = []
    notes = []
    for profile, category in zip(peers.profiles, _categories(words, look), strict=True):
        font = {"color": ink_on(category.colour), "size": int(np.clip(round(size * 0.6), 8, 12))}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text" if size >= _LEGIBLE else "markers",
                **_at(points[profile.members]),
                "name": text(category.name),
                "text": category.tag,
                "textfont": font,
                "marker": {"color": category.colour, "size": size, "line": {"width": 0}},
                "customdata": [place_link(words.dataset, row) for row in peers.selection.rows[profile.members]],
                "cliponaxis": False,
                **hover([hovers[member] for member in profile.members]),
            }
        )
        if size < _LEGIBLE:
            tag = {"font": font | {"size": 12}, "bgcolor": category.colour, "bordercolor": palette.surface}
            x, y = points[profile.representative]
            notes.append(label(category.tag, x, y, borderpad=2, **tag))

    all_named = len(points) <= MOST_NAMED
    room = NAME_ROOM * 0.55 if all_named else size * 0.7
    low, high = points.min(axis=0) - room, points.max(axis=0) + room
    if all_named:
        traces.append(_names(words, points, size, palette))
    if position is not None:
        ring = {"symbol": "circle-open", "size": size + 5, "color": palette.ink, "line": {"width": 2.5}}
        traces.append({"mode": "markers", "marker": ring} | _at(points[[position]]) | _DECORATION)
        if not all_named:
            notes.append(_pointer(words.names[position], points[position], (low + high) / 2, size, palette))
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        palette,
        traces,
        xaxis=hidden | {"range": [low[0], high[0]]},
        yaxis=hidden | {"range": [low[1], high[1]]},
        annotations=notes,
        hovermode="closest",
        **legend_below(palette),
    )


def _categories(words: PeerWords, look: Look) -> list[Category]:
    categories = []
    for each in words.peers.profiles:
        name = shortened(words.names[each.representative], _NARROW_NAME) if look.narrow else words.title(each)
        categories.append(Category(f"{each.group}. {name}", group_colour(look.palette, each.group), str(each.group)))
    return categories


def _hovers(words: PeerWords) -> list[str]:
    peers, hovers = words.peers, []
    groups = {profile.group: f"Group {profile.group}: {text(words.title(profile))}" for profile in peers.profiles}
    for name, group, firmness in zip(words.names, peers.group.tolist(), peers.firmness.tolist(), strict=True):
        lines = [f"<b>{text(name)}</b>", groups[group]]
        if firm := firmness_name(firmness):
            lines.append(f"Membership is {firm}")
        hovers.append("<br>".join(lines))
    return hovers


def _at(points: Floats) -> Trace:
    return {"x": values(points[:, 0], 1), "y": values(points[:, 1], 1)}


def _names(words: PeerWords, points: Floats, size: float, palette: Palette) -> Trace:
    return {
        "mode": "markers+text",
        "text": [text(shortened(name, 16)) for name in words.names],
        "textposition": "bottom center",
        "textfont": {"color": palette.ink, "size": 11},
        "marker": {"size": size, "opacity": 0},
        **_at(points),
        **_DECORATION,
    }


def _pointer(name: str, point: Floats, middle: Floats, size: float, palette: Palette) -> dict[str, Any]:
    """A name at the end of a line, on the side of the chart's middle, where there is room."""
    across, up = np.where(point < middle, 1, -1).tolist()
    return label(
        f"<b>{text(shortened(name, 22))}</b>",
        point[0],
        point[1],
        showarrow=True,
        arrowhead=0,
        arrowcolor=palette.ink,
        standoff=size / 2 + 2,
        ax=44 * across,
        ay=-40 * up,
        xanchor="left" if across > 0 else "right",
        font={"color": palette.surface},
        bgcolor=palette.ink,
        borderpad=3,
    )
