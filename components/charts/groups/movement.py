"""Movement between groups over time: ribbons for all places, and the paper's Fig. 9 for a few."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers

from ...pages.view import View
from ...text.formats import day, number, shortened
from ..look import (
    Figure,
    Trace,
    area,
    axis,
    date_targets,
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

_USUAL_WINDOWS = 24
_DAY = 86_400_000  # A date axis takes milliseconds.
_ALONG = np.linspace(0, 1, 9)
_EASED = (1 - np.cos(np.pi * _ALONG)) / 2


def shown_windows(view: View) -> range:
    """The zoom in the URL, or else a stretch around the date that is short enough to show single flows."""
    if view.zoom:  # It slides along with a date that leaves it.
        first, last = view.zoom
        beyond = max(view.window - last, 0) + min(view.window - first, 0)
        return range(first + beyond, last + beyond + 1)
    total, size = len(view.analysis.ends), _USUAL_WINDOWS // (2 if view.narrow else 1)
    stride = size // 2  # The stretch moves in jumps, so that a click on it rarely moves it.
    stop = total - max(total - 1 - view.window - stride // 2, 0) // stride * stride
    return range(max(stop - size, 0), min(max(stop, size), total))


def ribbons(view: View) -> Figure:
    """Groups are stacked from low to high. A ribbon's thickness is the number of places that take it."""
    windows, palette, names = shown_windows(view), view.palette, view.words.tier_names
    if len(windows) < 2 or not _tiers(view, windows).any():
        return message(palette, "There are too few windows with groups to show movement.")
    tiers, x, k = _tiers(view, windows).astype(int) - 1, _times(view, windows), len(names)
    sizes = (tiers[:, :, None] == np.arange(k)).sum(axis=1)
    gap = sizes.sum(axis=1).max() * 0.1
    floors = np.cumsum(sizes + gap, axis=1) - sizes - gap
    flows = np.zeros((len(x) - 1, k, k))
    step, place = np.nonzero((tiers[:-1] >= 0) & (tiers[1:] >= 0))
    np.add.at(flows, (step, tiers[step, place], tiers[step + 1, place]), 1)
    leaving = floors[:-1, :, None] + np.cumsum(flows, axis=2) - flows
    arriving = floors[1:, None, :] + np.cumsum(flows, axis=1) - flows

    traces = []
    for source, target in sorted(np.ndindex(k, k), key=lambda pair: pair[0] != pair[1]):
        at = np.flatnonzero(flows[:, source, target])
        low = _ease(leaving[at, source, target], arriving[at, source, target])
        colour = faded(palette.groups[names[target]], 0.3 if source == target else 0.75)
        traces.append(_outline(_between(x)[at], low, low + flows[at, source, target, None], colour))
    posts = x[:, None] + np.array([-1, 1]) * (x[1] - x[0]) * 0.07
    for tier, name in enumerate(names):
        low = np.repeat(floors[:, tier, None], 2, axis=1)
        traces.append(_outline(posts, low, low + sizes[:, tier, None], palette.groups[name]))
    if view.place is not None:
        own, steps = tiers[:, view.place], np.arange(len(x) - 1)
        taken = steps, own[:-1], own[1:]
        path = _ease(leaving[taken] + flows[taken] / 2, arriving[taken] + flows[taken] / 2)
        path[(own[:-1] < 0) | (own[1:] < 0)] = np.nan
        # Meet at each window, half-way between the ribbon that arrives and the one that leaves.
        meeting = np.nan_to_num(path[1:, 0] - path[:-1, -1]) / 2
        path[:-1] += np.outer(meeting, _EASED)
        path[1:] -= np.outer(meeting, 1 - _EASED)
        traces += [
            line(values(_between(x), 0), values(path, 2), colour, width)
            for colour, width in ((palette.surface, 5), (palette.ink, 2.25))
        ]

    moves = [""] + [f"<br>{np.triu(flow, 1).sum():.0f} moved up, {np.tril(flow, -1).sum():.0f} down" for flow in flows]
    tips = [
        _heading(view, window)
        + "".join(f"<br>{names[tier]}: {size[tier]}" for tier in reversed(range(k)))
        + move
        + _own(view, window, view.place)
        for window, size, move in zip(windows, sizes, moves, strict=True)
    ]
    sides = [(floors[-1, tier] + sizes[-1, tier] / 2, f"<b>{names[tier]}</b>") for tier in range(k)]
    return _over_time(view, windows, traces, tips, sides, (floors + sizes).max())


def followed(view: View) -> list[int]:
    """The places in the URL or, by default, the most populous; the chosen place is always among them."""
    grouped = np.flatnonzero(view.analysis.group.any(axis=0))
    lines = view.lines or view.words.most_populous(grouped)[:5]
    return lines if view.place is None or view.place in lines else [view.place, *lines]


def paths(view: View) -> Figure:
    """A lane for each group, and a line for each place whose width is its rate."""
    windows, palette, words, places = shown_windows(view), view.palette, view.words, followed(view)
    tiers = _tiers(view, windows)[:, places]
    if len(windows) < 2 or not tiers.any():
        return message(palette, f"None of these {words.places} has a group in this stretch of time.")
    levels = view.analysis.level[windows][:, places].clip(0)
    slot = 0.9 / len(places)
    centres = np.where(tiers > 0, tiers - 1 + 0.05 + slot * (np.arange(len(places))[::-1] + 0.5), np.nan)
    halves = np.maximum(levels / (np.nanmax(levels) or 1) * max(slot * 0.9, 0.14), 0.007)
    x, colours = _between(_times(view, windows)), iter(palette.lines)
    traces, sides = [], []
    for at, place in enumerate(places):
        colour = palette.ink if place == view.place else next(colours)
        centre, half = (_ease(array[:-1, at], array[1:, at]) for array in (centres, halves))
        drawn = ~np.isnan(centre).any(axis=1)
        traces.append(_outline(x[drawn], (centre - half)[drawn], (centre + half)[drawn], faded(colour, 0.8)))
        traces.append(line(values(x, 0), values(centre), colour, 1))
        if tiers[:, at].any():
            name = text(shortened(words.names[place], 13 if view.narrow else 18))
            sides.append((centres[np.flatnonzero(tiers[:, at])[-1], at], f'<b style="color:{colour}">{name}</b>'))
    tips = [_heading(view, window) + "".join(_own(view, window, place) for place in places) for window in windows]
    chart = _over_time(view, windows, traces, tips, sides, len(words.tier_names))
    chart["layout"]["margin"]["l"] = 62
    for tier, name in enumerate(words.tier_names):
        lane = {
            "type": "rect",
            "xref": "paper",
            "x0": 0,
            "x1": 1,
            "y0": tier + 0.02,
            "y1": tier + 0.98,
            "layer": "below",
        }
        chart["layout"]["shapes"].append(lane | {"fillcolor": faded(palette.groups[name], 0.16), "line": {"width": 0}})
        chart["layout"]["annotations"].append(
            label(name.replace("-", "-<br>"), 0, tier + 0.5, xref="paper", xanchor="right", align="right")
        )
    return chart


def _tiers(view: View, windows: range) -> Integers:
    """With no distinct groups, a window has no low or high to draw."""
    return view.analysis.tier[windows] * (view.analysis.group_count[windows, None] > 1)


def _times(view: View, windows: range) -> Floats:
    days: Floats = view.analysis.ends[windows].astype(np.int64).astype(float)
    return days * _DAY


def _between(x: Floats) -> Floats:
    return x[:-1, None] + np.outer(np.diff(x), _ALONG)


def _ease(start: Floats, end: Floats) -> Floats:
    eased: Floats = start[:, None] + np.outer(end - start, _EASED)
    return eased


def _outline(x: Floats, low: Floats, high: Floats, colour: str) -> Trace:
    gap = np.full((len(x), 1), np.nan)
    return area(values(np.hstack([x, x[:, ::-1], gap]), 0), values(np.hstack([low, high[:, ::-1], gap]), 3), colour)


def _heading(view: View, window: int) -> str:
    return (
        f"<b>Window {window + 1}</b>"
        if view.words.aligned
        else f"<b>To {day(view.analysis.ends[window], short=True)}</b>"
    )


def _own(view: View, window: int, place: int | None) -> str:
    if place is None or not view.analysis.group[window, place]:
        return ""
    words, analysis = view.words, view.analysis
    when = f", to {day(words.span(window, place)[1], short=True)}" if words.aligned else ""
    name = words.group_name(window, analysis.group[window, place]).lower()
    return f"<br>{text(words.names[place])}: {name}, {number(analysis.level[window, place])}{when}"


def _over_time(
    view: View, windows: range, traces: list[Trace], tips: list[str], sides: list[tuple[Any, str]], top: float
) -> Figure:
    palette, x = view.palette, _times(view, windows)
    heights = spread_out([float(height) for height, _ in sides], top * 0.045)
    style = {"xref": "paper", "xanchor": "left", "xshift": 4, "font": {"color": palette.ink}}
    return figure(
        palette,
        [*traces, date_targets(x.tolist(), top / 2, view.analysis.ends[windows], tips)],
        xaxis=time_axis(palette, range=[x[0], x[-1]], fixedrange=False),
        yaxis=axis(palette, visible=False, range=[min(0, min(heights) - top * 0.02), max(top, *heights) * 1.02]),
        shapes=[rule(str(view.analysis.ends[view.window]), palette.ink)],
        annotations=[label(name, 1, height, **style) for height, (_, name) in zip(heights, sides, strict=True)],
        hovermode="x",
        hoverdistance=-1,
        dragmode=False if view.narrow else "zoom",
        margin={"l": 14, "r": 94 if view.narrow else 130, "t": 8, "b": 8},
    )
