"""Groups of peers on the map, and as the second layer lays them out."""

from functools import lru_cache

import numpy as np
import scipy

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.peers.result import Peers

from ...pages.view import View
from ...text.formats import shortened
from ...text.peers.sentences import PeerWords, firmness_name
from ..category_map import Category, group_map
from ..look import Figure, Trace, figure, hover, label, legend_below, text, values
from ..palette import ink_on

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_CANVAS = {False: (800, 430), True: (335, 470)}  # pixels that the layout has, roughly, by whether the screen is narrow
_MOST_NAMED = 20  # Up to this many dots have names under them.
_NAME_ROOM = np.array([110, 42])
_DECORATION: Trace = {"type": "scatter", "hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
_LEGIBLE = 11  # pixels: a smaller dot has no room for its group's number


def _categories(view: View, words: PeerWords) -> list[Category]:
    """On a phone, names are cut short enough for two columns."""
    return [
        Category(
            f"{each.group}. {shortened(words.names[each.representative], 14) if view.narrow else words.title(each)}",
            view.palette.category(each.group - 1),
            str(each.group),
        )
        for each in words.peers.profiles
    ]


def _hovers(words: PeerWords) -> list[str]:
    peers = words.peers
    groups = [f"Group {profile.group}: {text(words.title(profile))}" for profile in peers.profiles]
    return [
        f"<b>{text(name)}</b><br>{groups[group - 1]}" + (f"<br>Membership is {firm}" if firm else "")
        for name, group, firm in zip(words.names, peers.group, map(firmness_name, peers.firmness.tolist()), strict=True)
    ]


def peers_map(view: View, words: PeerWords, position: int | None) -> Figure:
    """Every group or, once a place is chosen, its own against the rest."""
    peers, palette = words.peers, view.palette
    categories, kinds = _categories(view, words), peers.group - 1
    if position is not None:
        own = Category(shortened(words.names[position], 18), palette.ink)
        others = Category("Other groups", palette.colour("No population figure"))
        categories = [own, Category("Its peers", palette.categories[0]), others]
        kinds = np.where(kinds == kinds[position], 1, 2)
        kinds[position] = 0
    classes = np.full(len(view.words.names), len(categories))
    classes[peers.selection.rows] = kinds
    hovers = dict(zip(peers.selection.rows.tolist(), _hovers(words), strict=True)) | {
        row: f"<b>{text(view.words.names[row])}</b><br>Left out. {text(why)}"
        for row, why in peers.selection.left_out.items()
    }
    left_out = Category("Left out", palette.colour("Series ended"))
    return group_map(view, classes, [*categories, left_out], [hovers[row] for row in range(len(classes))])


@lru_cache(maxsize=8)
def spaced_out(peers: Peers, narrow: bool) -> tuple[Floats, float]:
    """Positions in pixels at which no dot hides another, and the dots' size.

    Places on one point start as a sunflower around it, group by group; then any that touch push each other away.
    """
    canvas = np.array(_CANVAS[narrow])
    gap = float(np.clip(np.sqrt(0.27 * canvas.prod() / len(peers.group)), 3, 21))
    # With names, the same is done on a shrunken canvas, which is then stretched.
    stretch = _NAME_ROOM / gap if len(peers.group) <= _MOST_NAMED else 1
    canvas = canvas / stretch
    extent = np.ptp(peers.points, axis=0)
    points = (peers.points - peers.points.min(axis=0)) / np.where(extent, extent, 1) * canvas * 0.85
    piles = np.unique(points.round(), axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort((peers.group, piles))
    turn = np.empty(len(order))
    turn[order] = np.arange(len(order)) - np.searchsorted(piles[order], piles[order])
    angle = turn * _GOLDEN_ANGLE
    points += 0.56 * gap * np.sqrt(turn + 0.5)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    for _ in range(40):
        first, second = scipy.spatial.KDTree(points).query_pairs(gap * 0.98, output_type="ndarray").T
        apart = points[first] - points[second]
        push = apart * (gap / np.linalg.norm(apart, axis=1, keepdims=True).clip(1e-6) - 1) / 2
        np.add.at(points, first, push)
        np.subtract.at(points, second, push)
    return points * stretch, gap * 0.92 * min(1, *(canvas / (np.ptp(points, axis=0) + gap)))


def embedding(view: View, words: PeerWords, position: int | None) -> Figure:
    peers, palette, hovers = words.peers, view.palette, _hovers(words)
    points, size = spaced_out(peers, view.narrow)
    ids = peers.places["id"].tolist()
    traces: list[Trace] = []
    notes = []
    for profile, category in zip(peers.profiles, _categories(view, words), strict=True):
        x, y = points[profile.members].T
        font = {"color": ink_on(category.colour), "size": min(max(round(size * 0.6), 8), 12)}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text" if size >= _LEGIBLE else "markers",
                "x": values(x, 1),
                "y": values(y, 1),
                "name": text(category.name),
                "text": category.tag,
                "textfont": font,
                "marker": {"color": category.colour, "size": size, "line": {"width": 0}},
                "customdata": [f"place={ids[member]}" for member in profile.members],
                "cliponaxis": False,
                **hover([hovers[member] for member in profile.members]),
            }
        )
        if size < _LEGIBLE:
            tag = {"font": font | {"size": 12}, "bgcolor": category.colour, "bordercolor": palette.surface}
            centre = points[profile.representative]
            notes.append(label(category.tag, centre[0], centre[1], borderpad=2, **tag))
    named = len(points) <= _MOST_NAMED
    if named:
        names = [text(shortened(name, 16)) for name in words.names]
        where = {"x": values(points[:, 0], 1), "y": values(points[:, 1], 1), "textposition": "bottom center"}
        style = {"marker": {"size": size, "opacity": 0}, "textfont": {"color": palette.ink, "size": 11}}
        traces.append({"mode": "markers+text", "text": names} | where | style | _DECORATION)
    room = _NAME_ROOM * 0.55 if named else size * 0.7
    low, high = points.min(axis=0) - room, points.max(axis=0) + room
    if position is not None:
        at = points[position]
        ring = {"symbol": "circle-open", "size": size + 5, "color": palette.ink, "line": {"width": 2.5}}
        traces.append({"mode": "markers", "x": [at[0]], "y": [at[1]], "marker": ring} | _DECORATION)
    if position is not None and not named:
        across, up = np.where(at < (low + high) / 2, 1, -1).tolist()
        pointer = {"showarrow": True, "arrowhead": 0, "arrowcolor": palette.ink, "standoff": size / 2 + 2}
        pointer |= {"ax": 44 * across, "ay": -40 * up, "xanchor": "left" if across > 0 else "right"}
        name = f"<b>{text(shortened(words.names[position], 22))}</b>"
        box = {"font": {"color": palette.surface}, "bgcolor": palette.ink, "borderpad": 3}
        notes.append(label(name, at[0], at[1], **pointer, **box))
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
