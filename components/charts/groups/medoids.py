"""Each group's most typical curve and its spread, with the chosen place on top."""

import numpy as np

from ...text.formats import shortened
from ..look import Figure, area, axis, figure, fixed_margins, label, message, spread_out, text, values
from ..palette import faded
from .scene import Scene
from .window import day_axis, place_line

_LABEL_ROOM = 0.12  # of the chart's height, for a name of two lines
_EDGE = 0.05  # of the height, kept clear above and below the names


def medoids(scene: Scene) -> Figure:
    palette, words, place = scene.palette, scene.words, scene.place
    window = scene.analysis.curves.window(scene.window)
    if not len(window.members):
        return message(palette, f"No {words.place} has a curve in this window.")
    levels = dict(zip(window.members.tolist(), window.levels, strict=True))
    x = list(range(1, window.levels.shape[1] + 1))
    bands, lines = [], []
    names: dict[int, str] = {}  # by the place whose line it labels
    top = 0.0
    for group in words.groups(scene.window):
        colour, medoid = palette.groups[group.name], group.medoid
        low, high = np.quantile([levels[member] for member in group.members], [0.25, 0.75], axis=0)
        bands.append(area(x + x[::-1], values([*low, *high[::-1]]), faded(colour, 0.2)))
        lines.append(place_line(scene, medoid, levels[medoid], colour, customdata=[scene.link(medoid)] * len(x)))
        names[medoid] = f'<span style="color:{colour}">●</span> <b>{group.name}</b><br>{_name(scene, medoid)}'
        top = max(top, high.max())
    if place is not None and place in levels and place not in names:
        lines.append(place_line(scene, place, levels[place], palette.ink, dash="dot"))
        names[place] = f"··· <b>{_name(scene, place)}</b>"

    drawn = np.array([levels[each] for each in names])
    top = max(top, drawn.max()) * 1.06 or 1
    bottom = min(0, drawn.min()) - top * 0.03
    heights = np.array(spread_out(drawn[:, -1].tolist(), (top - bottom) * _LABEL_ROOM))
    heights += max(bottom + (top - bottom) * _EDGE - heights.min(), 0)
    side = {"xref": "paper", "xanchor": "left", "align": "left", "xshift": 4, "font": {"color": palette.ink}}
    return figure(
        palette,
        bands + lines,
        xaxis=day_axis(scene) | {"range": [1, len(x)]},
        yaxis=axis(palette, range=[bottom, max(top, heights.max() + top * _EDGE)], nticks=6, tickformat=",~r"),
        annotations=[label(name, 1, y, **side) for y, name in zip(heights.tolist(), names.values(), strict=True)],
        margin=fixed_margins(right=104 if scene.narrow else 140),
        hovermode="closest",
    )


def _name(scene: Scene, place: int) -> str:
    return text(shortened(scene.words.names[place], 13 if scene.narrow else 20))
