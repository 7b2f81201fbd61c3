"""Parts for charts of a single window, whose x is the position in the window, from 1."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats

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
    days = curves.dates(curves.starts[scene.window] + curves.shifts[place] + np.arange(len(levels)))
    name = text(words.names[place])
    tips = [
        f"<b>{name}</b><br>{words.date(date)}<br>{text(words.amount(level))}"
        for date, level in zip(days, levels.tolist(), strict=True)
    ]
    return line(list(range(1, len(levels) + 1)), values(levels), colour, 2.5, **hover(tips), **more)
