"""The outlook moves in *steps*: months in monthly data, and otherwise weeks. A step ends on an *origin*."""

import numpy as np

from ..arrays import Days
from ..dataset.calendar import Calendar, Period
from ..errors import WaveAtlasError
from ..phrases import counted

SATURDAY = 5  # The forecast hubs' weeks end on it.
FEWEST_STEPS = 7  # three to forecast from, and four more until that forecast has been checked
CURVE_STEPS = 8  # how much of a curve is kept at each origin, and matched with the past
_DAYS_IN_YEAR = 365.25


def step_of(period: Period) -> Period:
    return Period.MONTH if period is Period.MONTH else Period.WEEK


def periods_in_step(period: Period) -> int:
    return period.nearest_to(step_of(period).mean_days)


def steps_in_year(period: Period) -> int:
    return step_of(period).nearest_to(_DAYS_IN_YEAR)


def origins_of(calendar: Calendar, weekday: int | None = None) -> Days:
    """The last day of every step, counted back from the last date or, in daily data, from the last such `weekday`.

    >>> origins_of(Calendar.starting(Period.DAY, "2021-01-01", 17), SATURDAY).astype(str).tolist()
    ['2021-01-02', '2021-01-09', '2021-01-16']
    """
    stride, last = periods_in_step(calendar.period), len(calendar) - 1
    if calendar.period is Period.DAY and weekday is not None:
        last -= (calendar.dates[last].item().weekday() - weekday) % stride
    return calendar.dates[np.arange(last % stride, last + 1, stride)]


def require_history(calendar: Calendar) -> None:
    if len(calendar) < FEWEST_STEPS * periods_in_step(calendar.period):
        raise WaveAtlasError(
            f"There is too little history for an outlook: it needs "
            f"{counted(FEWEST_STEPS, step_of(calendar.period).noun)}, "
            f"and the data runs from {calendar.dates[0]} to {calendar.dates[-1]}."
        )
