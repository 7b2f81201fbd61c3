"""Parts for charts of a single window, whose x is the position in the window, from 1."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats

from ...pages.view import View
from ...text.formats import day
from ..look import Trace, axis, hover, line, text, values


def day_axis(view: View) -> dict[str, Any]:
    """Dates on the calendar, and day numbers when each place has its own dates."""
    curves = view.analysis.curves
    ticks = np.unique(np.linspace(0, curves.length - 1, 3 if view.narrow else 5).round().astype(int))
    if view.words.aligned:
        labels = [f"{view.words.period.capitalize()} {tick + 1}" for tick in ticks]
    else:
        labels = [day(date, short=True)[:-5] for date in curves.dates(curves.starts[view.window] + ticks)]
    return axis(
        view.palette,
        showgrid=False,
        tickvals=(ticks + 1).tolist(),
        ticktext=labels,
        showline=True,
        linecolor=view.palette.grid,
    )


def place_line(view: View, place: int, levels: Floats, colour: str, **more: Any) -> Trace:
    """A place's curve, with its own dates in the hover."""
    curves, words = view.analysis.curves, view.words
    days = curves.dates(curves.starts[view.window] + curves.shifts[place] + np.arange(len(levels)))
    name = text(words.names[place])
    tips = [
        f"<b>{name}</b><br>{day(date, short=True)}<br>{text(words.amount(level))}"
        for date, level in zip(days, levels.tolist(), strict=True)
    ]
    return line(list(range(1, len(levels) + 1)), values(levels), colour, 2.5, **hover(tips), **more)
