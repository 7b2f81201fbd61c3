"""One place's season over its earlier ones, and beside the earlier seasons that it is most like."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.dataset.measure import PERCENT, Kind, Measure
from waveatlas.analytics.seasons import gaps
from waveatlas.analytics.seasons.peak.quantiles import LIKELY, MEDIAN
from waveatlas.analytics.seasons.peak.result import Peak
from waveatlas.analytics.seasons.result import PlaceSeason, Seasons
from waveatlas.analytics.seasons.similar import Similar
from waveatlas.analytics.seasons.thresholds import Intensity

from ...text.amounts import amount
from ...text.amounts import figure as written
from ...text.formats import period_name, sentence
from ...text.seasons.peak import likely_dates
from ..look import (
    CLEAR,
    Figure,
    Look,
    Trace,
    area,
    axis,
    dates,
    figure,
    hover,
    label,
    legend_above,
    line,
    message,
    text,
    time_axis,
    values,
)
from ..palette import faded
from .colours import intensity_colours

_HEADROOM = 1.08
_BAND_OPACITY = 0.17
_THINNEST_NAMED = 0.04  # of the chart's height: a thinner band has no room for its name


def season_chart(seasons: Seasons, row: int, look: Look, peak: Peak | None = None) -> Figure:
    """The intensity bands lie behind the curves. A `peak` that may still come is a box of its 80% ranges."""
    palette, own, measure = look.palette, seasons.of(row), seasons.measure_of(row)
    if np.isnan(own.values).all() and not own.used.any():
        return message(palette, "There are no reports to draw.")
    scale, thresholds = _scale(measure), seasons.thresholds[row]
    coming = peak if peak and not peak.probably_passed else None
    traces = [*_earlier(own, measure, look), *(_peak_box(coming, seasons, measure, look) if coming else [])]
    traces += _this_season(seasons, own, measure, look)
    if not np.isnat(onset := seasons.onset[row]):
        ring = {"size": 9, "color": palette.surface, "line": {"color": palette.ink, "width": 2}}
        at_onset = values(own.values[own.dates == onset] * scale)
        traces.append(line([str(onset)], at_onset, palette.ink, mode="markers", marker=ring, name="Onset"))

    heights = [*own.values, *own.earlier[own.used].ravel(), thresholds[2], coming.height[LIKELY[1]] if coming else 0]
    top = min(_HEADROOM * np.nanmax(heights), measure.bounds[1]) * scale or 1
    bands, names = _bands(thresholds * scale, top, look)
    return figure(
        palette,
        traces,
        xaxis=_season_axis(own, look),
        yaxis=axis(palette, range=[0, top], showgrid=not bands, ticksuffix=_suffix(measure)),
        shapes=bands,
        annotations=names,
        hovermode="closest",
        **legend_above(palette) | {"margin": {"l": 8, "r": 8, "t": 32, "b": 8}},
    )


def similar_chart(seasons: Seasons, row: int, similar: list[Similar], look: Look) -> Figure:
    """They are in the order, and the colours, of `Palette.lines`."""
    palette, own, measure = look.palette, seasons.of(row), seasons.measure_of(row)
    traces = []
    for each, colour in zip(similar, palette.lines, strict=False):
        name = text(f"{seasons.dataset.places['name'].array[each.row]}, {each.label}")
        curve = values(each.values * _scale(measure))
        traces.append(
            line(dates(own.dates), curve, colour, 1.75, name=name, connectgaps=True, hovertext=name, hoverinfo="text")
        )
    return figure(
        palette,
        [*traces, *_this_season(seasons, own, measure, look)],
        xaxis=_season_axis(own, Look(palette, narrow=True)),
        yaxis=axis(palette, rangemode="tozero", nticks=5, ticksuffix=_suffix(measure)),
        hovermode="closest",
    )


def _scale(measure: Measure) -> float:
    return PERCENT / measure.per if measure.kind is Kind.SHARE else 1


def _suffix(measure: Measure) -> str:
    return "%" if measure.kind is Kind.SHARE else ""


def _season_axis(own: PlaceSeason, look: Look) -> dict[str, Any]:
    """Months with no year, since seasons of many years lie over each other."""
    extent = dates(own.dates[[0, -1]])
    ticks = {"tickformat": "%b", "tickformatstops": [], "dtick": "M2" if look.narrow else "M1"}
    return time_axis(look.palette, range=extent, **ticks)


def _earlier(own: PlaceSeason, measure: Measure, look: Look) -> list[Trace]:
    """The last one stands out, as it is the one that readers remember."""
    used = np.flatnonzero(own.used)
    traces = []
    for season in used:
        name, is_last = own.earlier_labels[season], season == used[-1]
        tips = [f"{name}<br><b>{text(amount(value, measure))}</b>" for value in own.earlier[season]]
        traces.append(
            line(
                dates(own.dates),
                values(own.earlier[season] * _scale(measure)),
                faded(look.palette.muted, 0.95 if is_last else 0.4),
                1.75 if is_last else 1.1,
                name=name if is_last else "Earlier",
                showlegend=bool(season in (used[0], used[-1])),
                legendrank=2 if is_last else 3,
                **hover(tips),
            )
        )
    return traces


def _this_season(seasons: Seasons, own: PlaceSeason, measure: Measure, look: Look) -> list[Trace]:
    reported = np.flatnonzero(np.isfinite(own.values))
    if not len(reported):
        return []
    ink, period = look.palette.ink, seasons.curves.period
    days, heights = own.dates[reported], own.values[reported]
    tips = [
        f"{sentence(period_name(day, period, short=True))}<br><b>{text(amount(value, measure))}</b>"
        for day, value in zip(days, heights, strict=True)
    ]
    curve = values(heights * _scale(measure))
    newest = {"size": 10, "color": ink, "line": {"color": look.palette.surface, "width": 1.5}}
    return [
        line(dates(days), curve, ink, 3, name=own.label, legendrank=1, **hover(tips)),
        line(dates(days[-1:]), curve[-1:], ink, mode="markers", marker=newest, showlegend=False, cliponaxis=False),
    ]


def _peak_box(peak: Peak, seasons: Seasons, measure: Measure, look: Look) -> list[Trace]:
    accent, scale = look.palette.accent, _scale(measure)
    first, last = dates(peak.dates[list(LIKELY)])
    low, high = peak.height[list(LIKELY)]
    outline = values(np.array([low, low, high, high, low]) * scale)
    box = area([first, last, last, first, first], outline, faded(accent, 0.18), name="Peak, 80% ranges", legendrank=4)
    tip = (
        f"<b>Forecast peak</b><br>{likely_dates(peak, seasons.curves.period)}"
        f"<br>{written(low, measure, rough=True)} to {text(amount(high, measure, rough=True))}"
    )
    diamond = {"size": 11, "symbol": "diamond", "color": accent, "line": {"color": look.palette.surface, "width": 1}}
    middle = values([peak.height[MEDIAN] * scale])
    return [
        box,
        line(
            [str(peak.dates[MEDIAN])], middle, CLEAR, mode="markers", marker=diamond, showlegend=False, **hover([tip])
        ),
    ]


def _bands(thresholds: Floats, top: float, look: Look) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """A tint for each intensity, and its name at the right edge."""
    if np.isnan(gaps.highest(thresholds)):
        return [], []
    edges = np.minimum(np.maximum.accumulate([0, *thresholds, np.inf]), top).tolist()
    shapes, names = [], []
    for level, colour, low, high in zip(
        list(Intensity)[1:], intensity_colours(look.palette), edges, edges[1:], strict=False
    ):
        across = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "line": {"width": 0}}
        shapes.append(across | {"y0": low, "y1": high, "fillcolor": faded(colour, _BAND_OPACITY)})
        if high - low >= _THINNEST_NAMED * top:
            corner = {"xref": "paper", "xanchor": "right", "yanchor": "middle", "font": {"size": 11}}
            names.append(label(sentence(level.label), 1, (low + high) / 2, **corner))
    return shapes, names
