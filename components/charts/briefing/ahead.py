"""Where a place is heading: the fan, and the earlier curves that it is like."""

import numpy as np

from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.outlook.scoring import HORIZONS, MEDIAN

from ...text.formats import sentence
from ...text.outlook.prospects import Prospects
from ..outlook.analogues import Matches
from ..outlook.fan import BANDS, Fan
from .canvas import Canvas, Drawing, Key, canvas
from .colours import ACCENT, INK, MUTED, WAVE, line_colour
from .scales import MARGINS, SIZE, positions, value_axis

_DATES_APART = 4  # steps, so that the origin and the last horizon are both named


def fan(prospects: Prospects) -> Drawing:
    shape = Fan(prospects)
    days = np.concatenate([shape.past_days, shape.days_ahead[1:]])
    form = "{0:%b %Y}" if prospects.step is Period.MONTH else "{0.day} {0:%b}"
    with canvas("heading", SIZE, MARGINS) as chart:
        chart.axes.set_xlim(*positions(days[[0, -1]]))
        value_axis(chart, shape.top, prospects.measure)
        chart.foot_labels({float(positions(each)): form.format(each.item()) for each in days[::-_DATES_APART]})
        keys = _draw_past(chart, shape) + _draw_ahead(chart, shape)
        title = f"{prospects.unit}, and the forecast"
        return chart.drawing(title, keys, description=f"Chart: {prospects.fan_title()}. {prospects.expected()}")


def _draw_past(chart: Canvas, shape: Fan) -> list[Key]:
    x, ink, settled = positions(shape.past_days), chart.colour(INK), shape.settled
    chart.axes.plot(x[:settled], shape.past[:settled], color=ink, linewidth=2, clip_on=False, zorder=3)
    keys = [Key("Estimate" if shape.has_estimates else "Reported", INK)]
    if settled < len(x):
        joined = slice(max(settled - 1, 0), None)
        chart.axes.plot(x[joined], shape.past[joined], ":", color=ink, linewidth=2, zorder=3)
        keys.append(Key("Estimate, with late reports", INK, "dotted"))
    if (marked := shape.marked).any():
        chart.axes.plot(
            x[marked], shape.reported[marked], "o", color=chart.colour(MUTED), markersize=4.5, clip_on=False
        )
        keys.append(Key("Reported" if shape.has_estimates else "Reported so far", MUTED, "dot"))
    return keys


def _draw_ahead(chart: Canvas, shape: Fan) -> list[Key]:
    axes, x, accent = chart.axes, positions(shape.days_ahead), chart.colour(ACCENT)
    for low, opacity in enumerate(BANDS.values()):
        axes.fill_between(x, shape.path(low), shape.path(-1 - low), color=accent, alpha=opacity, linewidth=0)
    axes.plot(x, shape.path(MEDIAN), color=accent, linewidth=2, dashes=(3, 2))
    ranges = "50, 80 and 95% ranges" + (", cut off at the top" if shape.runs_off_the_top else "")
    keys = [Key("Forecast", ACCENT, "dashed"), Key(ranges, f"color-mix(in srgb, {ACCENT} 30%, transparent)", "block")]
    if shape.wave_level is not None:
        axes.plot(x[[0, -1]], [shape.wave_level] * 2, ":", color=chart.colour(WAVE), linewidth=2)
        keys.append(Key("Wave level", WAVE, "dotted"))
    if np.isfinite(shape.happened).any():
        chart.rings(x[1:], shape.happened, INK)
        keys.append(Key("What happened", INK, "ring"))
    return keys


def analogues(prospects: Prospects) -> Drawing:
    matches = Matches(prospects)
    low, high = matches.extent
    padding = (high - low) * 0.05
    left, bottom, _, top = MARGINS
    with canvas("before", (SIZE[0], SIZE[1] - 30), (left, bottom, 30, top)) as chart:
        chart.axes.set(xlim=(matches.steps[0], HORIZONS), ylim=(low - padding, high + padding))
        chart.side_labels(dict(matches.height_names.items()))
        chart.foot_labels(dict(matches.step_names.items()))
        chart.axes.axvspan(0, HORIZONS, color=chart.colour(INK), alpha=0.06, linewidth=0)
        chart.axes.plot(matches.steps[:-HORIZONS], matches.own, color=chart.colour(INK), linewidth=2.5, zorder=3)
        keys = [Key(f"{sentence(prospects.name)} now", INK)]
        for at, (analogue, heights) in enumerate(zip(prospects.analogues, matches.others, strict=True)):
            chart.axes.plot(matches.steps, heights, color=chart.colour(line_colour(at)), linewidth=1.6)
            keys.append(Key(sentence(prospects.moment(analogue)), line_colour(at)))
        title = "Each curve, against its own level at the match"
        return chart.drawing(title, keys, description=f"Chart: the curve of {prospects.name} and those most like it")
