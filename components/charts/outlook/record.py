"""The charts of the track record."""

import numpy as np
import pandas as pd

from waveatlas.analytics.outlook.record import Record

from ...pages.view import View
from ...text.formats import day, shortened
from ..look import Figure, axis, dates, figure, hover, label, legend_above, line, message, rule, text, time_axis, values
from ..palette import faded

_FEWEST_IN_BAND = 10
_RATIO = "Error, against no change"


def _titled(words: str) -> dict[str, object]:
    return {"title": {"text": words, "standoff": 8, "font": {"size": 12}}}


def reliability(view: View, record: Record) -> Figure:
    palette = view.palette
    traces = [line([0, 1], [0, 1], palette.muted, 1, dash="dot", name="Perfect")]
    kinds = (
        ("Waves", record.waves, palette.waves[-2], "circle"),
        ("Changes of group", record.moves, palette.accent, "square"),
    )
    for name, stated, colour, symbol in kinds:
        bands = record.reliability(*stated).query(f"count >= {_FEWEST_IN_BAND}")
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


def score_over_time(view: View, record: Record) -> Figure:
    palette, scores = view.palette, pd.Series(record.relative_score("origin")).dropna()
    origins = record.outlook.origins[scores.index]
    tips = [f"{day(origin, short=True)}: {score:.2f}" for origin, score in zip(origins, scores, strict=True)]
    smooth = scores.rolling(9, center=True, min_periods=1).mean()
    traces = [
        line(dates(origins), values(scores), palette.accent, name="Each week’s forecasts", **hover(tips))
        | {"mode": "markers", "marker": {"size": 5, "color": faded(palette.accent, 0.4)}},
        line(dates(origins), values(smooth), palette.accent, 2.5, name="Nine-week mean"),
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
        yaxis=axis(palette, range=[0, max(1.25, float(scores.quantile(0.98)) * 1.1)], **_titled(_RATIO)),
        shapes=[level],
        annotations=[label("No better", 0, 1, xref="paper", xanchor="left", yanchor="bottom")],
        **legend_above(palette),
    )


def score_by_place(view: View, record: Record) -> Figure:
    """A dot for each place, stacked by its score."""
    palette, scores = view.palette, record.relative_score("place")
    places = np.flatnonzero(np.isfinite(scores))
    if not len(places):
        return message(palette, "Nothing to score yet")
    columns = np.rint(scores[places].clip(0.3, 1.5) * 50) / 50
    heights = pd.Series(columns).groupby(columns).cumcount().to_numpy() + 1
    chosen = places == view.place
    dots = line(
        values(columns),
        heights.tolist(),
        palette.accent,
        customdata=[view.link("place", int(place)) for place in places],
    )
    dots |= hover([f"<b>{text(view.words.names[place])}</b>: {scores[place]:.2f}" for place in places])
    marker = {"size": 3 if len(places) > 500 else 5 if view.narrow else 7, "color": faded(palette.accent, 0.7)}
    ink, top = {"color": palette.ink}, max(int(heights.max()), 8) * 1.15 + 1
    notes = [label("No better", 1, 0.9, yref="paper", xanchor="left", xshift=4)]
    notes += [
        label(f"<b>{text(shortened(view.words.names[place], 24))}</b> {scores[place]:.2f}", float(x), int(y), font=ink)
        | {
            "showarrow": True,
            "arrowcolor": palette.ink,
            "arrowwidth": 1.25,
            "ax": 0,
            "ay": top,
            "ayref": "y",
            "yanchor": "bottom",
        }
        for place, x, y in zip(places[chosen], columns[chosen], heights[chosen], strict=True)
    ]
    return figure(
        palette,
        [dots | {"mode": "markers", "marker": marker}],
        xaxis=axis(
            palette,
            range=[0.27, 1.53],
            showgrid=False,
            tickvals=[0.3, 0.5, 0.75, 1, 1.25, 1.5],
            ticktext=["≤0.3", "0.5", "0.75", "1", "1.25", "≥1.5"],
            **_titled(_RATIO),
        ),
        yaxis=axis(palette, visible=False, range=[0, top * 1.1]),
        shapes=[rule(1, palette.ink)],
        annotations=notes,
        hovermode="closest",
    )
