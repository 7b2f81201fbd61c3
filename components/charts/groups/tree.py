"""The dendrogram, and a close-up of the three heights behind one place's transition index."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers
from waveatlas.analytics.groups.folding import open_merges, sole_groups, tips

from ...text.formats import shortened
from ...text.groups.place import heights as written_heights
from ...text.groups.place import level_figure
from ..look import Figure, Trace, area, axis, figure, hover, label, line, message, rule, spread_out, text, values
from ..palette import faded
from .scene import Scene

ROW = 17  # pixels per leaf
_RULER = 24  # pixels for the heights above the tree
GREEK = ("β", "α", "γ")


def _branches(scene: Scene) -> tuple[Integers, Floats]:
    """The places at the leaves, and the tree with the higher-level branch first in every merge."""
    members, tree = scene.analysis.members(scene.window), scene.analysis.tree(scene.window).copy()
    sums, sizes = scene.analysis.level[scene.window, members].tolist(), [1.0] * len(members)
    for merge in tree:
        left, right = int(merge[0]), int(merge[1])
        if sums[left] / sizes[left] < sums[right] / sizes[right]:
            merge[:2] = right, left
        sums.append(sums[left] + sums[right])
        sizes.append(merge[3])
    return members, tree


@dataclass(frozen=True, eq=False)
class _Drawing:
    traces: list[Trace]
    rows: int
    top: float  # the height of the root, with some room
    chosen_row: int | None
    marks: list[dict[str, Any]]  # lines at the cut, β, α and γ
    names: list[tuple[float, str]]  # their heights and names


def dendrogram(scene: Scene) -> tuple[Figure, Figure, int]:
    """The tree, its height axis as a chart of its own that stays in sight, and the tree's height in pixels.

    Heights are on a square-root scale: most places merge very near the bottom.
    """
    palette = scene.palette
    if len(scene.analysis.members(scene.window)) < 2:
        return message(palette, f"A tree needs at least two {scene.words.places}."), message(palette, ""), 200
    drawing = _draw(scene)
    top = drawing.top
    ticks = sorted({float(f"{(top * share) ** 2:.1g}") for share in (0, 0.2, 0.45, 0.7, 0.9)})
    scale = axis(
        palette,
        range=[-top * (0.75 if scene.narrow else 0.33), top],
        tickvals=np.sqrt(ticks).tolist(),
        ticktext=[f"{tick:,.10g}" for tick in ticks],
        automargin=False,
    )
    margin = {"l": 0, "r": 12, "t": 0, "b": 0}  # The names are left of 0, inside the plot, where clicks count.
    chart = figure(
        palette,
        drawing.traces,
        xaxis=scale | {"showticklabels": False},
        yaxis=axis(palette, visible=False, range=[drawing.rows, -1]),
        shapes=drawing.marks,
        margin=margin,
        hovermode="y",
        meta={"focus": [] if drawing.chosen_row is None else [(drawing.chosen_row + 1) * ROW]},
    )
    spots = spread_out([height for height, _ in drawing.names], top * (0.07 if scene.narrow else 0.025))
    notes = [
        label(name, spot, 0.5, yref="paper", font={"color": palette.ink, "size": 13})
        for spot, (_, name) in zip(spots, drawing.names, strict=True)
    ]
    notes.append(label("Height (distance)", 0, 1, yref="paper", xanchor="right", yanchor="bottom", xshift=-10))
    ruler = figure(
        palette,
        [line([0], [0], palette.grid)],
        xaxis=scale | {"side": "top", "showgrid": False},
        yaxis=axis(palette, visible=False),
        annotations=notes,
        margin=margin | {"t": _RULER},
    )
    return chart, ruler, (drawing.rows + 1) * ROW


def with_axis(scene: Scene) -> tuple[Figure, int]:
    """The tree and its ruler as one figure, and its height in pixels."""
    chart, ruler, height = dendrogram(scene)
    if not chart["data"]:
        return chart, height
    *marked, title = ruler["layout"]["annotations"]
    layout = chart["layout"] | {
        "xaxis": ruler["layout"]["xaxis"] | {"showgrid": True},
        "annotations": [*(note | {"y": 1, "yanchor": "top"} for note in marked), title],
        "yaxis": chart["layout"]["yaxis"] | {"range": [height / ROW - 1, -2]},  # with a row for β, α and γ
        "margin": ruler["layout"]["margin"],
    }
    return chart | {"layout": layout}, height + 2 * _RULER


def _draw(scene: Scene) -> _Drawing:
    analysis, palette, window = scene.analysis, scene.palette, scene.window
    members, tree = _branches(scene)
    n = len(members)
    heights = np.sqrt(np.concatenate([np.zeros(n), tree[:, 2]])).tolist()
    cut = float(np.nan_to_num(analysis.cut[window], nan=np.inf))
    leaf = int(np.searchsorted(members, scene.place)) if scene.place is not None and scene.place in members else None
    opened = open_merges(tree, cut, leaf)
    ends = {node: members[leaves] for node, leaves in tips(tree, opened).items()}
    groups = sole_groups(tree, analysis.group[window, members], cut)

    rows = {node: float(row) for row, node in enumerate(ends)}
    strokes: dict[int, list[tuple[float, float]]] = {}
    for node in (n + np.flatnonzero(opened)).tolist():
        left, right = tree[node - n, :2].astype(int).tolist()
        rows[node] = (rows[left] + rows[right]) / 2
        for child in (left, right):
            corners = [(heights[child], rows[child]), (heights[node], rows[child]), (heights[node], rows[node])]
            strokes.setdefault(groups[child], []).extend([*corners, (np.nan, np.nan)])
    colours = {0: palette.muted} | {group.number: palette.groups[group.name] for group in scene.words.groups(window)}
    traces = [
        line(values(np.array(points)[:, 0]), values(np.array(points)[:, 1]), colours[group], 1.5)
        for group, points in strokes.items()
    ]
    if folded := [node for node in ends if node >= n]:
        x = [corner for node in folded for corner in (0, heights[node], 0, np.nan)]
        y = [rows[node] + shift for node in folded for shift in (-0.35, 0, 0.35, np.nan)]
        traces.append(area(values(x), values(y), faded(palette.muted, 0.3)))
    traces.append(_leaves(scene, list(ends.values()), [groups[node] for node in ends], colours))
    chosen_row = None if leaf is None else int(rows[leaf])
    return _Drawing(traces, len(ends), heights[-1] * 1.03 or 1, chosen_row, *_marks(scene, cut, chosen_row))


def _marks(scene: Scene, cut: float, row: int | None) -> tuple[list[dict[str, Any]], list[tuple[float, str]]]:
    analysis, palette = scene.analysis, scene.palette
    marks, names = [], []
    if math.isfinite(cut):
        marks.append(rule(math.sqrt(cut), palette.ink, dash="dash"))
        names.append((math.sqrt(cut), "Cut"))
    if row is not None:
        across = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "line": {"width": 0}}
        marks.append(across | {"y0": row - 0.5, "y1": row + 0.5, "fillcolor": faded(palette.ink, 0.1)})
        for letter, array in zip(GREEK, (analysis.beta, analysis.alpha, analysis.gamma), strict=True):
            if math.isfinite(height := math.sqrt(array[scene.window, scene.place])):
                marks.append(rule(height, palette.indices[3]))
                names.append((height, f"<b>{letter}</b>"))
    return marks, names


def _leaves(scene: Scene, branches: list[Integers], groups: list[int], colours: dict[int, str]) -> Trace:
    """Names as a text trace, which draws ten times as fast as axis labels. A folded branch has its largest's."""
    analysis, words, window = scene.analysis, scene.words, scene.window
    places, names, notes = [], [], []
    for branch, group in zip(branches, groups, strict=True):
        place = words.most_populous(branch)[0]
        more = f" +{len(branch) - 1:,}" if len(branch) > 1 else ""
        if analysis.is_outlier[window, place]:
            more += "*"
        name = text(shortened(words.names[place], (17 if scene.narrow else 27) - len(more)) + more)
        places.append(place)
        names.append(f"<b>{name}</b> " if place == scene.place else f"{name} ")
        standing = f"{words.group_name(window, group)} group" if group else "In more than one group"
        if len(branch) == 1:
            standing += f", {level_figure(words, window, place)}"
        notes.append(f"<b>{text(words.branch(branch))}</b><br>{standing}<br>{words.dates(window, place)}")
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [0] * len(places),
        "y": list(range(len(places))),
        "text": names,
        "textposition": "middle left",
        "textfont": {"color": scene.palette.ink, "size": 12},
        "marker": {"size": 7, "color": [colours[group] for group in groups]},
        "cliponaxis": False,
        "customdata": [scene.link(place) for place in places],
        **hover(notes),
    }


def close_up(scene: Scene, place: int) -> Figure:
    """The place, the branch that it joins at α, and the branch that they join at γ, to scale."""
    analysis, palette, window = scene.analysis, scene.palette, scene.window
    beta, alpha, gamma = (float(array[window, place]) for array in (analysis.beta, analysis.alpha, analysis.gamma))
    first, *second = analysis.next_branches(window, place)
    top = (gamma if second else alpha) or 1
    traces = [line([0, alpha, alpha], [0, 0, 0.5], palette.ink, 2.5)]
    names = [f"<b>{text(shortened(scene.words.names[place], 30))}</b>"]
    for row, (members, height) in enumerate([first, *second], start=1):
        traces.append(area([0, height, 0], [row - 0.14, row, row + 0.14], faded(palette.muted, 0.3)))
        joins = [height, alpha, alpha] if row == 1 else [height, gamma, gamma, alpha]
        traces.append(line(joins, [1, 1, 0.5] if row == 1 else [2, 2, 0.5, 0.5], palette.muted, 1.5))
        names.append(text(scene.words.branch(members, 20)))
    marked = [
        (letter, height, words)
        for letter, height, words in zip(
            GREEK, (beta, alpha, gamma), written_heights(scene.words, window, place), strict=True
        )
        if np.isfinite(height)
    ]
    gap, before = top * 0.26, np.arange(len(marked))
    spots = np.clip(
        spread_out([height for _, height, _ in marked], gap), top * 0.04 + before * gap, top - before[::-1] * gap
    ).tolist()
    accent = {"color": palette.ink, "size": 12}
    notes = [
        label(f"<b>{letter}</b> {words}", spot, 1, yref="paper", yanchor="bottom", font=accent)
        for spot, (letter, _, words) in zip(spots, marked, strict=True)
    ]
    notes += [
        label(name, 0, row - 0.12, xanchor="left", yanchor="bottom", font=accent, bgcolor=faded(palette.surface, 0.85))
        for row, name in enumerate(names)
    ]
    return figure(
        palette,
        traces,
        xaxis=axis(palette, visible=False, range=[-top * 0.04, top * 1.16]),
        yaxis=axis(palette, visible=False, range=[2.25, -0.75]),
        shapes=[rule(height, palette.indices[3], layer="below") for _, height, _ in marked],
        annotations=notes,
        margin={"l": 0, "r": 4, "t": 20, "b": 0},
        hovermode=False,
    )
