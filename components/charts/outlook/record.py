"""The charts of the track record."""

import numpy as np
import pandas as pd

from waveatlas.analytics.outlook.record import Record

from ...text.formats import day, shortened
from ...text.seasons.names import spelled
from ..look import (
    Figure,
    Look,
    axis,
    dates,
    figure,
    hover,
    label,
    legend_above,
    line,
    message,
    place_link,
    rule,
    text,
    time_axis,
    values,
)
from ..palette import faded

_FEWEST_IN_BAND = 10  # A frequency from fewer stated chances is mostly noise.
_SMOOTHING = 9  # origins in the running mean
_MOST_SHOWN = 0.98  # of the origins' scores: the worst few would flatten the rest
_BEST, _WORST, _COLUMN = 0.3, 1.5, 0.02  # the ends of the axis of places' scores, and the width of a stack of dots
_MANY_PLACES = 500
_LOWEST_STACK = 8  # so that a few dots do not spread over the whole height
_RATIO = "Error, against no change"


def _titled(words: str) -> dict[str, object]:
    return {"title": {"text": words, "standoff": 8, "font": {"size": 12}}}


def reliability(record: Record, look: Look) -> Figure:
    palette = look.palette
    traces = [line([0, 1], [0, 1], palette.muted, 1, dash="dot", name="Perfect")]
    kinds = (
        ("Waves", record.waves, palette.waves[-2], "circle"),
        ("Changes of group", record.moves, palette.accent, "square"),
    )
    for name, stated, colour, symbol in kinds:
        bands = record.reliability(*stated).query(f"count >= {_FEWEST_IN_BAND}")
        if bands.empty:
            continue
        tips = [
            f"Stated {said:.0%}, happened {seen:.0%}<br>{count:,.0f} times" for said, seen, count in bands.to_numpy()
        ]
        traces.append(
            line(values(bands["stated"]), values(bands["followed"]), colour, name=name, cliponaxis=False, **hover(tips))
            | {"mode": "lines+markers", "marker": {"size": 8, "symbol": symbol}}
        )
    scale = {"range": [0, 1], "tickformat": ".0%", "dtick": 0.25}
    return figure(
        palette,
        traces,
        xaxis=axis(palette, **scale, **_titled("The chance that was stated")),
        yaxis=axis(palette, **scale, **_titled("How often it happened")),
        **legend_above(palette),
    )


def score_over_time(record: Record, look: Look) -> Figure:
    palette, scores = look.palette, pd.Series(record.relative_score("origin")).dropna()
    if scores.empty:
        return message(palette, "Nothing to score yet")
    origins, step = record.outlook.origins[scores.index], record.outlook.step
    tips = [f"{day(origin, short=True)}: {score:.2f}" for origin, score in zip(origins, scores, strict=True)]
    smooth = scores.rolling(_SMOOTHING, center=True, min_periods=1).mean()
    traces = [
        line(dates(origins), values(scores), palette.accent, name=f"Each {step.noun}", **hover(tips))
        | {"mode": "markers", "marker": {"size": 5, "color": faded(palette.accent, 0.4)}},
        line(dates(origins), values(smooth), palette.accent, 2.5, name=f"Mean of {spelled(_SMOOTHING, step.noun)}"),
    ]
    level = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": 1,
        "y1": 1,
        "line": {"color": palette.ink, "width": 1.25, "dash": "dot"},
    }
    return figure(
        palette,
        traces,
        xaxis=time_axis(palette),
        yaxis=axis(palette, range=[0, max(1.25, float(scores.quantile(_MOST_SHOWN)) * 1.1)], **_titled(_RATIO)),
        shapes=[level],
        annotations=[label("No better", 0, 1, xref="paper", xanchor="left", yanchor="bottom")],
        **legend_above(palette),
    )


def score_by_place(record: Record, place: int | None, look: Look) -> Figure:
    """A dot for each place, stacked by its score."""
    palette, dataset, scores = look.palette, record.outlook.dataset, record.relative_score("place")
    names, scored = dataset.places["name"].array, np.flatnonzero(np.isfinite(scores)).tolist()
    if not scored:
        return message(palette, "Nothing to score yet")
    columns = np.rint(scores[scored].clip(_BEST, _WORST) / _COLUMN) * _COLUMN
    heights = pd.Series(columns).groupby(columns).cumcount().to_numpy() + 1
    dots = line(
        values(columns),
        heights.tolist(),
        palette.accent,
        customdata=[place_link(dataset, row) for row in scored],
        **hover([f"<b>{text(names[row])}</b>: {scores[row]:.2f}" for row in scored]),
    )
    marker = {"size": _dot_size(len(scored), look), "color": faded(palette.accent, 0.7)}
    top = max(int(heights.max()), _LOWEST_STACK) * 1.15 + 1
    notes = [label("No better", 1, 0.9, yref="paper", xanchor="left", xshift=4)]
    if place is not None and place in scored:
        at, words = scored.index(place), f"<b>{text(shortened(names[place], 24))}</b> {scores[place]:.2f}"
        arrow = {"showarrow": True, "arrowcolor": palette.ink, "arrowwidth": 1.25, "ax": 0, "ay": top, "ayref": "y"}
        name = label(words, float(columns[at]), int(heights[at]), font={"color": palette.ink}, yanchor="bottom")
        notes.append(name | arrow)
    return figure(
        palette,
        [dots | {"mode": "markers", "marker": marker}],
        xaxis=axis(
            palette,
            range=[_BEST - 1.5 * _COLUMN, _WORST + 1.5 * _COLUMN],
            showgrid=False,
            tickvals=[_BEST, 0.5, 0.75, 1, 1.25, _WORST],
            ticktext=[f"≤{_BEST}", "0.5", "0.75", "1", "1.25", f"≥{_WORST}"],
            **_titled(_RATIO),
        ),
        yaxis=axis(palette, visible=False, range=[0, top * 1.1]),
        shapes=[rule(1, palette.ink)],
        annotations=notes,
        hovermode="closest",
    )


def _dot_size(places: int, look: Look) -> int:
    if places > _MANY_PLACES:
        return 3
    return 5 if look.narrow else 7
