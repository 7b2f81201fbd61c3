"""The dendrogram, and a close-up of the three heights behind one place's transition index."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers
from waveatlas.analytics.groups.folding import open_merges, tips

from ...pages.view import View
from ...text.formats import between, number, shortened
from ..look import Figure, area, axis, figure, hover, label, line, message, rule, spread_out, text, values
from ..palette import faded

ROW = 17  # pixels per leaf
GREEK = ("β", "α", "γ")


def _branches(view: View) -> tuple[Integers, Floats]:
    """The places at the leaves, and the tree with the higher-level branch first in every merge."""
    members, tree = view.analysis.members(view.window), view.analysis.tree(view.window).copy()
    sums, sizes = view.analysis.level[view.window, members].tolist(), [1.0] * len(members)
    for merge in tree:
        left, right = int(merge[0]), int(merge[1])
        if sums[left] / sizes[left] < sums[right] / sizes[right]:
            merge[:2] = right, left
        sums.append(sums[left] + sums[right])
        sizes.append(merge[3])
    return members, tree


def dendrogram(view: View) -> tuple[Figure, Figure, int]:
    """The tree, its height axis as a chart of its own that stays in sight, and the tree's height in pixels.

    Heights are on a square-root scale: most places merge very near the bottom.
    """
    analysis, palette, words, window = view.analysis, view.palette, view.words, view.window
    members, tree = _branches(view)
    n = len(members)
    if n < 2:
        return message(palette, f"A tree needs at least two {words.places}."), message(palette, ""), 200
    heights = np.sqrt(np.concatenate([np.zeros(n), tree[:, 2]])).tolist()
    cut = np.sqrt(np.nan_to_num(analysis.cut[window], nan=np.inf))
    opened = open_merges(tree, cut**2, next(iter(np.flatnonzero(members == view.place).tolist()), None))
    ends = {node: members[leaves] for node, leaves in tips(tree, opened).items()}
    rows = {node: float(row) for row, node in enumerate(ends)}
    groups = {node: int(analysis.group[window, places[0]]) for node, places in ends.items()}
    strokes: dict[int, list[tuple[float, float]]] = {}
    for node in (n + np.flatnonzero(opened)).tolist():
        left, right = tree[node - n, :2].astype(int).tolist()
        rows[node] = (rows[left] + rows[right]) / 2
        groups[node] = groups[left] if groups[left] == groups[right] and heights[node] < cut else 0
        for child in (left, right):
            corners = [(heights[child], rows[child]), (heights[node], rows[child]), (heights[node], rows[node])]
            strokes.setdefault(groups[child], []).extend([*corners, (np.nan, np.nan)])
    colours = {0: palette.muted} | {group.number: palette.groups[group.name] for group in words.groups(window)}
    traces = [
        line(values(np.array(points)[:, 0]), values(np.array(points)[:, 1]), colours[group], 1.5)
        for group, points in strokes.items()
    ]
    folded = [node for node in ends if node >= n]
    if folded:
        x = [corner for node in folded for corner in (0, heights[node], 0, np.nan)]
        y = [rows[node] + shift for node in folded for shift in (-0.35, 0, 0.35, np.nan)]
        traces.append(area(values(x), values(y), faded(palette.muted, 0.3)))
    traces.append(_leaves(view, list(ends.values()), colours))

    top = heights[-1] * 1.03 or 1
    marks, names = ([rule(cut, palette.ink, dash="dash")], [(cut, "Cut")]) if np.isfinite(cut) else ([], [])
    chosen = [row for row, places in enumerate(ends.values()) if places[0] == view.place]
    for row in chosen:
        marks.append(
            {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": row - 0.5, "y1": row + 0.5, "layer": "below"}
            | {"fillcolor": faded(palette.ink, 0.1), "line": {"width": 0}}
        )
        for letter, array in zip(GREEK, (analysis.beta, analysis.alpha, analysis.gamma), strict=True):
            if np.isfinite(height := float(np.sqrt(array[window, view.place]))):
                marks.append(rule(height, palette.indices[3]))
                names.append((height, f"<b>{letter}</b>"))
    ticks = sorted({float(f"{(top * share) ** 2:.1g}") for share in (0, 0.2, 0.45, 0.7, 0.9)})
    scale = axis(
        palette,
        range=[-top * (0.75 if view.narrow else 0.33), top],
        tickvals=np.sqrt(ticks).tolist(),
        ticktext=[f"{tick:,.10g}" for tick in ticks],
        automargin=False,
    )
    margin = {"l": 0, "r": 12, "t": 0, "b": 0}  # The names are left of 0, inside the plot, where clicks count.
    chart = figure(
        palette,
        traces,
        xaxis=scale | {"showticklabels": False},
        yaxis=axis(palette, visible=False, range=[len(ends), -1]),
        shapes=marks,
        margin=margin,
        hovermode="y",
        meta={"focus": [(row + 1) * ROW for row in chosen]},
    )
    spots = spread_out([float(height) for height, _ in names], top * (0.07 if view.narrow else 0.025))
    notes = [
        label(name, spot, 0.5, yref="paper", font={"color": palette.ink, "size": 13})
        for spot, (_, name) in zip(spots, names, strict=True)
    ]
    notes.append(label("Height (distance)", 0, 1, yref="paper", xanchor="right", yanchor="bottom", xshift=-10))
    ruler = figure(
        palette,
        [line([0], [0], palette.grid)],
        xaxis=scale | {"side": "top", "showgrid": False},
        yaxis=axis(palette, visible=False),
        annotations=notes,
        margin=margin | {"t": 24},
    )
    return chart, ruler, (len(ends) + 1) * ROW


def _leaves(view: View, branches: list[Integers], colours: dict[int, str]) -> dict[str, Any]:
    """Names as a text trace, which draws ten times as fast as axis labels. A folded branch has its largest's."""
    analysis, words, window = view.analysis, view.words, view.window
    places, names, notes = [], [], []
    for branch in branches:
        place = words.most_populous(branch)[0] if len(branch) > 1 else int(branch[0])
        more = f" +{len(branch) - 1:,}" * (len(branch) > 1) + "*" * bool(analysis.is_outlier[window, place])
        name = text(shortened(words.names[place], (17 if view.narrow else 27) - len(more)) + more)
        places.append(place)
        names.append(f"<b>{name}</b> " if place == view.place else f"{name} ")
        notes.append(
            f"<b>{text(words.branch(branch))}</b><br>{words.group_name(window, analysis.group[window, place])} "
            f"group, {number(analysis.level[window, branch].mean())}<br>{between(*words.span(window, place))}"
        )
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [0] * len(places),
        "y": list(range(len(places))),
        "text": names,
        "textposition": "middle left",
        "textfont": {"color": view.palette.ink, "size": 12},
        "marker": {"size": 7, "color": [colours[group] for group in analysis.group[window, places].tolist()]},
        "cliponaxis": False,
        "customdata": [view.link("place", place) for place in places],
        **hover(notes),
    }


def close_up(view: View, place: int) -> Figure:
    """The place, the branch that it joins at α, and the branch that they join at γ, to scale."""
    analysis, palette, window = view.analysis, view.palette, view.window
    beta, alpha, gamma = (float(array[window, place]) for array in (analysis.beta, analysis.alpha, analysis.gamma))
    first, *second = analysis.next_branches(window, place)
    top = (gamma if second else alpha) or 1
    traces = [line([0, alpha, alpha], [0, 0, 0.5], palette.ink, 2.5)]
    names = [f"<b>{text(shortened(view.words.names[place], 30))}</b>"]
    for row, (members, height) in enumerate([first, *second], start=1):
        traces.append(area([0, height, 0], [row - 0.14, row, row + 0.14], faded(palette.muted, 0.3)))
        joins = [height, alpha, alpha] if row == 1 else [height, gamma, gamma, alpha]
        traces.append(line(joins, [1, 1, 0.5] if row == 1 else [2, 2, 0.5, 0.5], palette.muted, 1.5))
        names.append(text(view.words.branch(members, 20)))
    marked = [
        (letter, height, words)
        for letter, height, words in zip(GREEK, (beta, alpha, gamma), view.words.heights(window, place), strict=True)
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
