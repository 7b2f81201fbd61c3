"""Movement between groups over time: ribbons for all places, and the paper's Fig. 9 for a few."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers

from ...text.formats import shortened
from ...text.groups.place import level_figure, short_reason
from ..look import (
    ALONG,
    Figure,
    Trace,
    area,
    axis,
    date_targets,
    eased,
    figure,
    label,
    line,
    message,
    rule,
    spread_out,
    text,
    time_axis,
    values,
)
from ..palette import faded
from .scene import Scene

_USUAL_WINDOWS = 24
_POST = 0.07  # half the width of a group's bar, as a share of the step between windows
_GAP = 0.1  # between two groups, as a share of all the places


def shown_windows(scene: Scene, zoom: tuple[int, int] | None = None) -> range:
    """The `zoom`'s first window to its last, or else a stretch that is short enough to show single flows."""
    if zoom:  # It slides along with a date that leaves it.
        first, last = zoom
        beyond = max(scene.window - last, 0) + min(scene.window - first, 0)
        return range(first + beyond, last + beyond + 1)
    total = len(scene.analysis.ends)
    size = _USUAL_WINDOWS // 2 if scene.narrow else _USUAL_WINDOWS
    stride = size // 2  # The stretch moves in jumps, so that a click on it rarely moves it.
    later_windows = total - 1 - scene.window
    jumps = max(later_windows - stride // 2, 0) // stride
    stop = min(max(total - jumps * stride, size), total)
    return range(max(stop - size, 0), stop)


def ribbons(scene: Scene, windows: range) -> Figure:
    """Groups are stacked from lower to upper. A ribbon's thickness is the number of places that take it."""
    palette, names = scene.palette, scene.words.tier_names
    tiers = scene.analysis.distinct_tier[windows].astype(int) - 1
    if len(windows) < 2 or (tiers < 0).all():
        return message(palette, "There are too few windows with groups to show movement.")
    x, count = _times(scene, windows), len(names)
    sizes = (tiers[:, :, None] == np.arange(count)).sum(axis=1)
    gap = sizes.sum(axis=1).max() * _GAP
    floors = np.cumsum(sizes + gap, axis=1) - sizes - gap

    # These three are (steps, from, to): each ribbon's thickness, and its lower edge at either end.
    flows = np.zeros((len(x) - 1, count, count))
    step, place = np.nonzero((tiers[:-1] >= 0) & (tiers[1:] >= 0))
    np.add.at(flows, (step, tiers[step, place], tiers[step + 1, place]), 1)
    leaving = floors[:-1, :, None] + np.cumsum(flows, axis=2) - flows
    arriving = floors[1:, None, :] + np.cumsum(flows, axis=1) - flows

    traces = []
    stayers_first = sorted(np.ndindex(count, count), key=lambda pair: pair[0] != pair[1])
    for source, target in stayers_first:
        at = np.flatnonzero(flows[:, source, target])
        low = eased(leaving[at, source, target], arriving[at, source, target])
        colour = faded(palette.groups[names[target]], 0.3 if source == target else 0.75)
        traces.append(_outline(_between(x)[at], low, low + flows[at, source, target, None], colour))
    posts = x[:, None] + np.array([-_POST, _POST]) * (x[1] - x[0])
    for tier, name in enumerate(names):
        low = np.repeat(floors[:, tier, None], 2, axis=1)
        traces.append(_outline(posts, low, low + sizes[:, tier, None], palette.groups[name]))
    if scene.place is not None:
        path = _way_through(tiers[:, scene.place], leaving + flows / 2, arriving + flows / 2)
        for colour, width in ((palette.surface, 5), (palette.ink, 2.25)):
            traces.append(line(values(_between(x), 0), values(path, 2), colour, width))

    tips = [_column_tip(scene, window, size) for window, size in zip(windows, sizes, strict=True)]
    sides = [(floors[-1, tier] + sizes[-1, tier] / 2, f"<b>{name}</b>") for tier, name in enumerate(names)]
    return _over_time(scene, windows, traces, tips, sides, (floors + sizes).max())


def _way_through(tiers: Integers, leaving: Floats, arriving: Floats) -> Floats:
    """One place's path along the middles of the ribbons that it takes."""
    taken = np.arange(len(tiers) - 1), tiers[:-1], tiers[1:]
    path = eased(leaving[taken], arriving[taken])
    path[(tiers[:-1] < 0) | (tiers[1:] < 0)] = np.nan
    # Meet at each window, half-way between the ribbon that arrives and the one that leaves.
    meeting = np.nan_to_num(path[1:, 0] - path[:-1, -1]) / 2
    path[:-1] += eased(np.zeros(len(meeting)), meeting)
    path[1:] -= eased(meeting, 0)
    return path


def _column_tip(scene: Scene, window: int, sizes: Integers) -> str:
    moves, words = scene.analysis.moves, scene.words
    lines = [_heading(scene, window)]
    lines += reversed([f"{name}: {size:,}" for name, size in zip(words.tier_names, sizes, strict=True)])
    for sign, way in ((1, "up"), (-1, "down")):
        movers = moves.direction[window] == sign
        if movers.any():
            lines.append(f"{movers.sum():,} moved {way}, {moves.is_own[window, movers].sum():,} by their own change")
    return "<br>".join(lines) + _own(scene, window, scene.place)


def paths(scene: Scene, windows: range, places: list[int]) -> Figure:
    """A lane for each group, and a line for each place whose width is its level."""
    palette, words = scene.palette, scene.words
    if not places:
        return message(palette, f"Add a {words.place} above to draw its path.")
    tiers = scene.analysis.distinct_tier[windows][:, places]
    if len(windows) < 2 or not tiers.any():
        return message(palette, f"None of these {words.places} has a group in this stretch of time.")
    # A lane is 1 high. Each place has its own track within it, and even the thinnest line stays visible.
    track = 0.9 / len(places)
    offsets = 0.05 + track * (np.arange(len(places))[::-1] + 0.5)
    centres = np.where(tiers > 0, tiers - 1 + offsets, np.nan)
    levels = scene.analysis.level[windows][:, places].clip(0)
    widest, thinnest = min(max(track * 0.9, 0.14), 0.25), 0.007
    halves = np.maximum(levels / (np.nanmax(levels) or 1) * widest, thinnest)

    x, colours = _between(_times(scene, windows)), iter(palette.lines)
    traces, sides = [], []
    for at, place in enumerate(places):
        colour = palette.ink if place == scene.place else next(colours)
        centre, half = (eased(array[:-1, at], array[1:, at]) for array in (centres, halves))
        drawn = ~np.isnan(centre).any(axis=1)
        traces.append(_outline(x[drawn], (centre - half)[drawn], (centre + half)[drawn], faded(colour, 0.8)))
        traces.append(line(values(x, 0), values(centre), colour, 1))
        if tiers[:, at].any():
            name = text(shortened(words.names[place], 13 if scene.narrow else 18))
            last_grouped = np.flatnonzero(tiers[:, at])[-1]
            sides.append((centres[last_grouped, at], f'<b style="color:{colour}">{name}</b>'))
    tips = [_heading(scene, window) + "".join(_own(scene, window, place) for place in places) for window in windows]
    chart = _over_time(scene, windows, traces, tips, sides, len(words.tier_names))
    _add_lanes(chart["layout"], scene)
    return chart


def _add_lanes(layout: dict[str, Any], scene: Scene) -> None:
    layout["margin"]["l"] = 62
    across = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "line": {"width": 0}}
    for tier, name in enumerate(scene.words.tier_names):
        colour = faded(scene.palette.groups[name], 0.16)
        layout["shapes"].append(across | {"y0": tier + 0.02, "y1": tier + 0.98, "fillcolor": colour})
        layout["annotations"].append(
            label(name.replace("-", "-<br>"), 0, tier + 0.5, xref="paper", xanchor="right", align="right")
        )


def _times(scene: Scene, windows: range) -> Floats:
    """A date axis takes milliseconds."""
    return scene.analysis.ends[windows].astype("datetime64[ms]").astype(np.float64)


def _between(x: Floats) -> Floats:
    return x[:-1, None] + np.outer(np.diff(x), ALONG)


def _outline(x: Floats, low: Floats, high: Floats, colour: str) -> Trace:
    gap = np.full((len(x), 1), np.nan)
    return area(values(np.hstack([x, x[:, ::-1], gap]), 0), values(np.hstack([low, high[:, ::-1], gap]), 3), colour)


def _heading(scene: Scene, window: int) -> str:
    if scene.words.aligned:
        return f"<b>Window {window + 1}</b>"
    return f"<b>To {scene.words.date(scene.analysis.ends[window])}</b>"


def _own(scene: Scene, window: int, place: int | None) -> str:
    words, analysis = scene.words, scene.analysis
    if place is None or not analysis.group[window, place]:
        return ""
    parts = [words.group_name(window, analysis.group[window, place]).lower(), level_figure(words, window, place)]
    if words.aligned:
        parts.append(f"to {words.date(analysis.own_ends[window, place])}")
    if reason := short_reason(words, window, place):
        parts.append(f"moved because {reason}")
    return f"<br>{text(words.names[place])}: {', '.join(parts)}"


def _over_time(
    scene: Scene, windows: range, traces: list[Trace], tips: list[str], sides: list[tuple[Any, str]], top: float
) -> Figure:
    palette, x = scene.palette, _times(scene, windows)
    heights = spread_out([float(height) for height, _ in sides], top * 0.045)
    style = {"xref": "paper", "xanchor": "left", "xshift": 4, "font": {"color": palette.ink}}
    return figure(
        palette,
        [*traces, date_targets(x.tolist(), top / 2, scene.analysis.ends[windows], tips)],
        xaxis=time_axis(palette, range=[x[0], x[-1]], fixedrange=False, **scene.whose_dates()),
        yaxis=axis(palette, visible=False, range=[min(0, min(heights) - top * 0.02), max(top, *heights) * 1.02]),
        shapes=[rule(str(scene.analysis.ends[scene.window]), palette.ink)],
        annotations=[label(name, 1, height, **style) for height, (_, name) in zip(heights, sides, strict=True)],
        hovermode="x",
        hoverdistance=-1,
        dragmode=False if scene.narrow else "zoom",
        margin={"l": 14, "r": 94 if scene.narrow else 130, "t": 8, "b": 8},
    )
