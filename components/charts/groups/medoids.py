"""Each group's most typical curve and its spread, with the chosen place on top."""

import numpy as np

from ...pages.view import View
from ...text.formats import shortened
from ..look import Figure, area, axis, figure, fixed_margins, label, message, spread_out, text, values
from ..palette import faded
from .window import day_axis, place_line


def medoids(view: View) -> Figure:
    palette, words = view.palette, view.words
    window = view.analysis.curves.window(view.window)
    if not len(window.members):
        return message(palette, f"No {words.place} has a curve in this window.")
    levels = dict(zip(window.members.tolist(), window.levels, strict=True))
    x = list(range(1, window.levels.shape[1] + 1))
    bands, lines, names, top = [], [], [], 0.0
    for group in words.groups(view.window):
        colour = palette.groups[group.name]
        low, high = np.quantile([levels[place] for place in group.members], [0.25, 0.75], axis=0)
        bands.append(area(x + x[::-1], values([*low, *high[::-1]]), faded(colour, 0.2)))
        lines.append(
            place_line(
                view, group.medoid, levels[group.medoid], colour, customdata=[view.link("place", group.medoid)] * len(x)
            )
        )
        names.append(
            (
                levels[group.medoid][-1],
                f'<span style="color:{colour}">●</span> <b>{group.name}</b><br>'
                + text(_short(words.names[group.medoid], view)),
            )
        )
        top = max(top, high.max(), levels[group.medoid].max())
    if view.place is not None and view.place in levels and not view.analysis.is_medoid[view.window, view.place]:
        lines.append(place_line(view, view.place, levels[view.place], palette.ink, dash="dot"))
        names.append((levels[view.place][-1], f"··· <b>{text(_short(words.names[view.place], view))}</b>"))
        top = max(top, levels[view.place].max())

    top = top * 1.06 or 1
    bottom = min(0, *(min(trace["y"]) for trace in lines)) - top * 0.03
    heights = spread_out([float(height) for height, _ in names], (top - bottom) * 0.12)
    lift = max(bottom + (top - bottom) * 0.05 - min(heights), 0)
    side = {"xref": "paper", "xanchor": "left", "align": "left", "xshift": 4, "font": {"color": palette.ink}}
    return figure(
        palette,
        bands + lines,
        xaxis=day_axis(view) | {"range": [1, len(x)]},
        yaxis=axis(palette, range=[bottom, max(top, max(heights) + lift + top * 0.05)], nticks=6, tickformat=",~r"),
        annotations=[label(name, 1, height + lift, **side) for height, (_, name) in zip(heights, names, strict=True)],
        margin=fixed_margins(right=104 if view.narrow else 140),
        hovermode="closest",
    )


def _short(name: str, view: View) -> str:
    return shortened(name, 13 if view.narrow else 20)
