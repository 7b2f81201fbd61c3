"""One place over time: its curve, its path through the groups, and its transition index."""

import math
from typing import Any

import numpy as np

from waveatlas.analytics.groups.curves import trailing_mean
from waveatlas.analytics.repairs.cleaning import Flag
from waveatlas.analytics.repairs.tables import REPAIRS

from ...pages.view import View
from ...text.formats import day, percent, sentence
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

_DAY = 86_400_000  # milliseconds
MARKS = {Flag.BACKLOG: "triangle-up", Flag.NEGATIVE: "triangle-down"}


def history(view: View, place: int) -> Figure:
    analysis, palette, words = view.analysis, view.palette, view.words
    curves = analysis.curves
    ends = curves.span(curves.starts + curves.shifts[place])[1]
    first, last = words.span(view.window, place)
    names = [
        f"{name} group" if name in palette.groups else name
        for start, stop, name in words.stretches(place)
        for _ in range(start, stop)
    ]
    indices = analysis.transition_index[:, place]
    tips = [
        f"<b>To {day(end, short=True)}</b><br>{name}"
        + (f"<br>{text(words.amount(level))}<br>Transition index {percent(index)}" if math.isfinite(level) else "")
        for end, name, level, index in zip(
            ends, names, analysis.level[:, place].tolist(), indices.tolist(), strict=True
        )
    ]
    traces = [
        *_curve(view, place),
        *_path(view, place, dates(ends)),
        *window_line(dates(ends), indices, view.window, palette.indices[3], 1.5, yaxis="y3"),
        *(date_targets(dates(ends), 0, analysis.ends, tips, yaxis=name) for name in ("y", "y2", "y3")),
    ]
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
            _title(view, _unit(view, place), 1),
            _title(view, "Group", 0.42),
            _title(view, "Transition index", 0.26),
        ],
        shapes=[band],
        hovermode="x",
        margin=fixed_margins(top=24, bottom=44),
    )


def whole_curve(view: View, place: int) -> Figure:
    """Only the curve and the groups, and only up to the chosen date."""
    palette, curves = view.palette, view.analysis.curves
    ends, last = curves.span(curves.starts + curves.shifts[place])[1], view.words.span(view.window, place)[1]
    smooth = _curve(view, place)[1]
    known = int(np.searchsorted(curves.dataset.dates, last, side="right"))
    smooth |= {"y": smooth["y"][:known], "hovertemplate": "%{y:,.3~r}<extra></extra>"}
    smooth |= {"hoverinfo": "x+y", "fill": "tozeroy", "fillcolor": faded(palette.ink, 0.06)}
    return figure(
        palette,
        [smooth, *_path(view, place, dates(ends))],
        xaxis=time_axis(palette, anchor="y2", range=[smooth["x0"], str(last)], nticks=6),
        yaxis=axis(palette, domain=[0.12, 1], rangemode="tozero", nticks=5, tickformat=",~r"),
        yaxis2=axis(palette, domain=[0, 0.07], visible=False, range=[0, 1]),
        annotations=[_title(view, _unit(view, place), 1)],
        hovermode="x",
        margin={"l": 8, "r": 16, "t": 24, "b": 8},
    )


def _unit(view: View, place: int) -> str:
    words, known = view.words, np.isfinite(view.analysis.curves.to_level[place])
    return text(sentence(words.unit if known else f"{words.metric} a {words.period}"))


def _title(view: View, words: str, y: float) -> dict[str, Any]:
    corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return label(words, 0, y, font={"color": view.palette.ink}, **corner)


def _curve(view: View, place: int) -> list[Trace]:
    curves, palette = view.analysis.curves, view.palette
    scale = np.nan_to_num(curves.to_level[place], nan=1.0)
    reported = curves.dataset.series[curves.metric].values[place]
    days = dates(curves.dataset.dates)
    shown = (reported if view.display.reported else curves.counts[place]) * scale
    smooth = trailing_mean(curves.counts[place, None], curves.smoothing)[0] * scale
    # Far less to send and to read than the dates.
    evenly: dict[str, Any] = {"x0": days[0], "dx": curves.dataset.period.days * _DAY}
    traces = [
        line(None, values(shown), faded(palette.muted, 0.55), 1, **evenly),
        line(None, values(smooth), palette.ink, **evenly),
    ]
    for flag, symbol in MARKS.items():
        if not len(at := np.flatnonzero(curves.flags[place] == flag)):
            continue
        tips = [f"{days[each]}: {reported[each]:,.10g} reported<br>{REPAIRS[flag]}" for each in at]
        marker = {"symbol": symbol, "size": 10, "color": palette.surface, "line": {"color": palette.ink, "width": 1.5}}
        traces.append(
            {"type": "scatter", "mode": "markers", "x": [days[each] for each in at], "y": values(shown[at])}
            | {"marker": marker, "cliponaxis": False, "name": flag.label, **hover(tips)}
        )
    return traces


def _path(view: View, place: int, ends: list[str]) -> list[Trace]:
    """A strip with a stretch of colour for each window, which ends on the window's last day."""
    analysis, palette = view.analysis, view.palette
    step = np.diff(analysis.ends[:2]).sum() or np.timedelta64(analysis.curves.dataset.period.days, "D")
    edges = [str(np.datetime64(ends[0]) - step), *ends]
    outlines: dict[str, list[str | None]] = {}
    for start, stop, name in view.words.stretches(place):
        outlines.setdefault(palette.colour(name), []).extend(
            [edges[start], edges[stop], edges[stop], edges[start], None]
        )
    return [area(x, [0, 0, 1, 1, None] * (len(x) // 5), colour, yaxis="y2") for colour, x in outlines.items()]
