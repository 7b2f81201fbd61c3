"""Parts for charts of a single window, whose x is the position in the window, from 1."""

import math
from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats

from ...text.formats import number
from ..look import Trace, axis, hover, line, text, values
from .scene import Scene


def day_axis(scene: Scene) -> dict[str, Any]:
    """Dates on the calendar, and day numbers when each place has its own dates."""
    curves = scene.analysis.curves
    ticks = np.unique(np.linspace(0, curves.length - 1, 3 if scene.narrow else 5).round().astype(int))
    if scene.words.aligned:
        labels = [f"{scene.words.period.capitalize()} {tick + 1}" for tick in ticks]
    else:
        days = curves.dates(curves.starts[scene.window] + ticks)
        labels = [scene.words.date(date).rpartition(" ")[0] for date in days]  # without the year
    return axis(
        scene.palette,
        showgrid=False,
        tickvals=(ticks + 1).tolist(),
        ticktext=labels,
        showline=True,
        linecolor=scene.palette.grid,
    )


def place_line(scene: Scene, place: int, levels: Floats, colour: str, **more: Any) -> Trace:
    """A place's curve, with its own dates in the hover."""
    curves, words = scene.analysis.curves, scene.words
    periods = curves.starts[scene.window] + curves.shifts[place] + np.arange(len(levels))
    reported = np.where(periods < 0, 0, curves.series.values[place, periods]) * curves.to_level[place]
    tips = []
    for date, level, stated in zip(curves.dates(periods), levels.tolist(), reported.tolist(), strict=True):
        amount = words.amount(level)
        if number(stated) != number(level):
            amount = f"An estimated {amount} ({'none' if math.isnan(stated) else number(stated)} as reported)"
        tips.append(f"<b>{text(words.names[place])}</b><br>{words.date(date)}<br>{text(amount)}")
    return line(list(range(1, len(levels) + 1)), values(levels), colour, 2.5, **hover(tips), **more)
