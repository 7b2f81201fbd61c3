"""One place over time: its curve, its path through the groups, and its transition index."""

import math
from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers
from waveatlas.analytics.groups.curves import trailing_mean
from waveatlas.analytics.repairs.cleaning import Flag
from waveatlas.analytics.repairs.tables import described

from ...text.amounts import amount
from ...text.formats import percent, sentence
from ..look import (
    Figure,
    Trace,
    area,
    axis,
    date_targets,
    dates,
    figure,
    fixed_margins,
    hover,
    label,
    line,
    rule,
    text,
    time_axis,
    values,
    window_line,
)
from ..palette import faded
from .scene import Scene

MARKS = {
    Flag.BACKLOG: "triangle-up",
    Flag.NEGATIVE: "triangle-down",
    Flag.UNUSUAL: "diamond",
    Flag.INCOMPLETE: "circle",
}


def history(scene: Scene, place: int, *, reported: bool = False) -> Figure:
    """With `reported`, the thin line is the values before any repair."""
    analysis, palette, words = scene.analysis, scene.palette, scene.words
    curves, fits = analysis.curves, analysis.fits[:, place]
    ends, links = dates(analysis.own_ends[fits, place]), analysis.ends[fits]
    first, last = words.span(scene.window, place)
    indices, tips = analysis.transition_index[fits, place], _tips(scene, place)[: len(ends)]
    traces = [*_curve(scene, place, reported=reported), *_path(scene, place)]
    if fits[scene.window]:
        traces += window_line(ends, indices, scene.window, palette.indices[3], 1.5, yaxis="y3")
    traces += [date_targets(ends, 0, links, tips, yaxis=name) for name in ("y", "y2", "y3")]
    band = rule(str(first), palette.ink) | {
        "type": "rect",
        "x1": str(last),
        "fillcolor": faded(palette.ink, 0.08),
        "line": {"width": 0},
    }
    return figure(
        palette,
        traces,
        xaxis=time_axis(palette, anchor="y3", range=dates(curves.dates(np.array([-1, len(curves.dataset.dates) + 1])))),
        yaxis=axis(palette, domain=[0.52, 1], rangemode="tozero", nticks=5, tickformat=",~r"),
        yaxis2=axis(palette, domain=[0.36, 0.42], visible=False, range=[0, 1]),
        yaxis3=axis(palette, domain=[0, 0.26], range=[-0.08, 1.08], tickvals=[0, 0.5, 1], tickformat=".0%"),
        annotations=[
            _title(scene, _unit(scene, place), 1),
            _title(scene, "Group", 0.42),
            _title(scene, "Transition index", 0.26),
        ],
        shapes=[band] if fits[scene.window] else [],
        hovermode="x",
        margin=fixed_margins(top=24, bottom=44),
    )


def _tips(scene: Scene, place: int) -> list[str]:
    analysis, words = scene.analysis, scene.words
    tips = []
    for start, stop, name in words.stretches(place):
        for window in range(start, stop):
            lines = [f"<b>To {words.date(analysis.own_ends[window, place])}</b>"]
            lines.append(f"{name} group" if name in scene.palette.groups else name)
            if math.isfinite(analysis.own_level[window, place]):
                lines.append(text(sentence(words.level_of(window, place))))
            if math.isfinite(index := analysis.transition_index[window, place]):
                lines.append(f"Transition index {percent(index)}")
            tips.append("<br>".join(lines))
    return tips


def _unit(scene: Scene, place: int) -> str:
    words = scene.words
    has_level = np.isfinite(words.curves.to_level[place])
    return text(sentence(words.axis_title(place) if has_level else f"{words.what} a {words.period}"))


def _title(scene: Scene, words: str, y: float) -> dict[str, Any]:
    corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return label(words, 0, y, font={"color": scene.palette.ink}, **corner)


def _curve(scene: Scene, place: int, *, reported: bool) -> list[Trace]:
    curves, palette = scene.analysis.curves, scene.palette
    dataset, as_reported = curves.dataset, curves.series.values[place]
    has_level = np.isfinite(curves.to_level[place])
    scale = curves.to_level[place] if has_level else 1.0
    shown = (as_reported if reported else curves.values[place]) * scale
    smooth = curves.smooth[place] if has_level else trailing_mean(curves.values[place, None], curves.smoothing)[0]
    days, weak = dates(dataset.dates), curves.is_weak(place)
    # Even steps are far less to send and to read than the dates.
    steps = np.unique(np.diff(dataset.dates).astype("timedelta64[ms]").astype(np.int64))
    along: dict[str, Any] = {"x0": days[0], "dx": int(steps[0])} if len(steps) == 1 else {"x": days}
    traces = [
        line(None, values(shown), faded(palette.muted, 0.55), 1) | along,
        line(None, values(np.where(weak, np.nan, smooth)), palette.ink) | along,
    ]
    if weak.any():
        dots = {"mode": "markers", "marker": {"size": 4, "color": palette.muted}}
        traces.append(line(dates(dataset.dates[weak]), values(shown[weak]), palette.muted) | dots)
    if len(incomplete := np.flatnonzero(curves.flags[place] == Flag.INCOMPLETE)):
        first = int(incomplete[0])
        joined = slice(max(first - 1, 0), None)
        traces.append(line(days[joined], values(smooth[joined]), palette.ink, dash="dot"))
        traces[1]["y"] = traces[1]["y"][:first]
    for flag, symbol in MARKS.items():
        if len(at := np.flatnonzero(curves.flags[place] == flag)):
            heights = as_reported * scale if flag is Flag.INCOMPLETE else shown
            traces.append(_marks(scene, place, at, heights[at], flag, symbol))
    return traces


def _marks(scene: Scene, place: int, periods: Integers, heights: Floats, flag: Flag, symbol: str) -> Trace:
    curves, palette = scene.analysis.curves, scene.palette
    measure, days = curves.series.measure_of(place), curves.dataset.dates[periods]
    tips = [
        text(f"{scene.words.date(date)}: {amount(value, measure)} reported") + f"<br>{described(flag, measure)}"
        for date, value in zip(days, curves.series.values[place, periods].tolist(), strict=True)
    ]
    size = 7 if flag is Flag.INCOMPLETE else 10
    marker = {"symbol": symbol, "size": size, "color": palette.surface, "line": {"color": palette.ink, "width": 1.5}}
    points = {"type": "scatter", "mode": "markers", "x": dates(days), "y": values(heights), "cliponaxis": False}
    return points | {"marker": marker, "name": flag.label, **hover(tips)}


def _path(scene: Scene, place: int) -> list[Trace]:
    """A strip with a stretch of colour for each window, which ends on the window's last day."""
    curves, palette = scene.analysis.curves, scene.palette
    lasts = curves.starts + curves.shifts[place] + curves.length - 1
    step = lasts[1] - lasts[0] if len(lasts) > 1 else 1
    edges = dates(curves.dates(np.minimum([lasts[0] - step, *lasts], len(curves.dataset.dates) - 1)))
    outlines: dict[str, list[str | None]] = {}
    for start, stop, name in scene.words.stretches(place):
        corners = [edges[start], edges[stop], edges[stop], edges[start], None]
        outlines.setdefault(palette.colour(name), []).extend(corners)
    return [area(x, [0, 0, 1, 1, None] * (len(x) // 5), colour, yaxis="y2") for colour, x in outlines.items()]
