"""Several places' curves on one chart, and one place's series as small multiples."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.compare.places import SideBySide
from waveatlas.analytics.compare.strata import Strata
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.phrases import plural

from ...text.amounts import amount, with_unit
from ...text.compare.sentences import panel_title
from ...text.formats import period_name, sentence, shortened, significant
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
    rule,
    text,
    time_axis,
    values,
)
from ..palette import faded

MOST_PANELS = 12
PANEL_HEIGHT = 210  # pixels
_BEFORE_ONSET = 4  # periods
_GAP_ACROSS = 0.06  # of the chart's width
_TITLE_ROOM, _TICK_ROOM = 26, 54  # pixels above and below each panel


def places_chart(curves: SideBySide, look: Look) -> Figure:
    palette, from_onset, is_log = look.palette, curves.options.line_up == "onset", curves.options.axis == "log"
    when = [sentence(period_name(date, curves.period, short=True)) for date in curves.dates]
    traces = []
    for index, (row, levels, onset) in enumerate(zip(curves.rows, curves.levels, curves.onsets, strict=True)):
        if from_onset and onset < 0:
            continue
        first = max(onset - _BEFORE_ONSET, 0) if from_onset else 0
        x = (np.arange(first, len(levels)) - onset).tolist() if from_onset else dates(curves.dates)
        name = curves.dataset.places["name"].array[row]
        tips = [
            f"<b>{text(name)}</b><br>{date}<br>{text(with_unit(significant(level), curves.unit))}"
            for date, level in zip(when[first:], levels[first:], strict=True)
        ]
        shown = _drawable(levels[first:], is_log=is_log)
        more = hover(tips) | _dots(shown) | {"name": text(shortened(name, 13 if look.narrow else 22))}
        traces.append(line(x, values(shown), palette.lines[index], 2.5, **more))
    if not traces:
        return message(palette, "None of these has had its onset yet." if len(curves.rows) else "No place is chosen.")
    across = time_axis(palette)
    if from_onset:
        title = {"text": f"{sentence(plural(curves.period.noun))} from onset"}
        across = axis(palette, showgrid=False, title=title, tickformat="d")
    return figure(
        palette,
        traces,
        xaxis=across,
        yaxis=_upright(look, is_log=is_log, is_percent=curves.unit.startswith("%")),
        shapes=[rule(0, palette.muted)] if from_onset else [],
        hovermode="closest",
        **legend_above(palette),
    )


def panel_rows(strata: Strata, look: Look) -> int:
    return max(-(-min(len(strata.names), MOST_PANELS) // _columns(strata, look)), 1)


def strata_chart(strata: Strata, look: Look) -> Figure:
    """Rates and shares in one unit share a scale. Counts do not, as they are of different populations or things."""
    palette, is_log = look.palette, strata.options.axis == "log"
    if not strata.names:
        return message(palette, "It has no reports in this span.")
    columns, rows = _columns(strata, look), panel_rows(strata, look)
    scales = {(measure.kind, measure.per, measure.of) for measure in strata.measures}
    shared = len(scales) == 1 and strata.measures[0].kind in (Kind.RATE, Kind.SHARE)
    when = [sentence(period_name(date, strata.period, short=True)) for date in strata.dates]
    traces, titles, axes = [], [], {}
    for index, measure in enumerate(strata.measures[:MOST_PANELS]):
        down, along = divmod(index, columns)
        left = along * (1 + _GAP_ACROSS) / columns
        right = min(left + (1 + _GAP_ACROSS) / columns - _GAP_ACROSS, 1)
        top = 1 - (down + _TITLE_ROOM / PANEL_HEIGHT) / rows
        bottom = 1 - (down + 1 - _TICK_ROOM / PANEL_HEIGHT) / rows
        x, y = (f"{letter}{index + 1}" if index else letter for letter in "xy")

        reported, is_share = strata.values[index], measure.kind is Kind.SHARE
        shown = _drawable(reported * (100 / measure.per if is_share else 1), is_log=is_log)
        tips = [f"{date}<br><b>{text(amount(value, measure))}</b>" for date, value in zip(when, reported, strict=True)]
        filled = not is_log and np.isfinite(shown).all()
        fill = {"fill": "tozeroy", "fillcolor": faded(palette.accent, 0.1)} if filled else {}
        more = hover(tips) | _dots(shown) | fill
        traces.append(line(dates(strata.dates), values(shown), palette.accent, 2, xaxis=x, yaxis=y, **more))

        extent = dates(strata.dates[[0, -1]])
        axes[f"xaxis{x[1:]}"] = time_axis(palette, domain=[left, right], anchor=y, nticks=4, range=extent)
        upright = _upright(look, is_log=is_log, is_percent=is_share) | {
            "domain": [bottom, top],
            "anchor": x,
            "nticks": 4,
        }
        axes[f"yaxis{y[1:]}"] = upright | ({"matches": "y"} if shared and index else {})
        corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        name, unit = panel_title(strata, index)
        title = f"<b>{text(shortened(name, 28))}</b>  {text(shortened(unit, max(44 - len(name), 12)))}"
        titles.append(label(title, left, top, font={"size": 13, "color": palette.ink}, **corner))
    return figure(palette, traces, annotations=titles, hovermode="x", **axes)


def _columns(strata: Strata, look: Look) -> int:
    if look.narrow:
        return 1
    return 2 if len(strata.names) in (2, 4) else min(len(strata.names), 3) or 1


def _drawable(levels: Floats, *, is_log: bool) -> Floats:
    return np.where(levels > 0, levels, np.nan) if is_log else levels


def _dots(shown: Floats) -> dict[str, Any]:
    """A report with no neighbour would otherwise not show."""
    known = np.pad(np.isfinite(shown), 1)
    lone = known[1:-1] & ~known[:-2] & ~known[2:]
    if not lone.any():
        return {}
    return {"mode": "lines+markers", "marker": {"size": (5 * lone).tolist(), "opacity": 1, "line": {"width": 0}}}


def _upright(look: Look, *, is_log: bool, is_percent: bool) -> dict[str, Any]:
    scale = {"type": "log", "minorloglabels": "complete"} if is_log else {"rangemode": "tozero"}
    return axis(look.palette, ticksuffix="%" if is_percent else "", **scale)
