"""The size and the axes that the briefing's curves share."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from waveatlas.analytics.arrays import Days, Floats
from waveatlas.analytics.dataset.measure import Kind, Measure

from ...text.formats import significant
from ..outlook.fan import drawn_scale
from .canvas import Canvas

SIZE = (380, 196)
MARGINS = (48, 26, 22, 8)
_MOST_DATES = 5
_MONTHS_APART = (1, 2, 3, 6, 12, 24, 60)  # the spacings that fall on the same months every year
_ABBREVIATED = ((1e6, 1e6, "m"), (1e5, 1e3, "k"))  # from this top, by this divisor


def positions(days: Days) -> Floats:
    return days.astype("datetime64[D]").astype(float)


def value_axis(canvas: Canvas, top: float, measure: Measure) -> None:
    """From 0 to `top`, in the file's own unit."""
    scale = drawn_scale(measure)
    locator = MaxNLocator(4, steps=[1, 2, 2.5, 5, 10], integer=measure.kind is Kind.COUNT)
    ticks = [float(tick) for tick in locator.tick_values(0, top * scale) if 0 <= tick <= top * scale]
    divisor, suffix = next(((by, letter) for least, by, letter in _ABBREVIATED if top * scale >= least), (1, ""))
    unit = "%" if measure.kind is Kind.SHARE else ""
    canvas.axes.set_ylim(0, top)
    canvas.side_labels({tick / scale: f"{significant(tick / divisor)}{suffix if tick else ''}{unit}" for tick in ticks})


def month_names(first: np.datetime64, last: np.datetime64, *, years: bool = True) -> dict[float, str]:
    """A few evenly spaced firsts of the month, by position.

    >>> list(month_names(np.datetime64("2020-01-22"), np.datetime64("2020-07-27")).values())
    ['Mar 2020', 'May', 'Jul']
    """
    months = np.arange(first.astype("datetime64[M]"), last.astype("datetime64[M]") + 1)
    months = months[months >= first]
    apart = next((each for each in _MONTHS_APART if len(months) <= each * _MOST_DATES), _MONTHS_APART[-1])
    names: dict[float, str] = {}
    for month in months[months.astype(int) % apart == 0]:
        date = month.item()
        if apart >= 12:
            name = f"{date:%Y}"
        else:
            name = f"{date:%b %Y}" if years and (date.month == 1 or not names) else f"{date:%b}"
        names[float(positions(month))] = name
    return names
