"""Two places' curves in one window, joined where DTW matches them."""

import numpy as np

from waveatlas.analytics.groups.dtw import warping_path

from ..look import Figure, axis, figure, fixed_margins, line, values
from ..palette import faded
from .scene import Scene
from .window import day_axis, place_line


def alignment(scene: Scene, place: int, other: int) -> Figure:
    palette, curves = scene.palette, scene.analysis.curves
    window = curves.window(scene.window)
    first, second = np.searchsorted(window.members, [place, other])
    path = np.array(warping_path(window.compared[first], window.compared[second], variant=curves.settings.dtw))
    gap = np.full(len(path), np.nan)
    links = line(
        values(np.column_stack([path + 1, gap])),
        values(np.column_stack([window.levels[first, path[:, 0]], window.levels[second, path[:, 1]], gap])),
        faded(palette.muted, 0.5),
        1,
    )
    traces = [
        links,
        place_line(scene, other, window.levels[second], palette.lines[0]),
        place_line(scene, place, window.levels[first], palette.ink),
    ]
    return figure(
        palette,
        traces,
        xaxis=day_axis(scene),
        yaxis=axis(palette, nticks=5, tickformat=",~r"),
        hovermode="closest",
        margin=fixed_margins(right=22),
    )
