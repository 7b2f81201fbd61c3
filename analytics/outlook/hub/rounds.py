"""Which of a hub's rounds a forecast belongs to. A tasks.json lists their dates, but does not say how they are counted.

The day of the week tells, in the three ways that hubs count:

    a round is dated on the day that weeks end   it is the end of the first week to forecast, which is horizon 0
    one or two days after that day               the week that has just begun is horizon 1
    later in the week                            the week that has just ended is not yet reported, and is horizon 1
"""

from dataclasses import dataclass

import numpy as np

from ...dataset.calendar import Period
from .tasks import END_DATE, HORIZON, Target

_REPORTING_DAYS = 2  # A round this soon after the end of a week takes that week to be known.


@dataclass(frozen=True)
class Round:
    date: np.datetime64
    first_horizon: int  # the hub's number for the first step after the origin


def round_after(origin: np.datetime64, step: Period, target: Target) -> Round | None:
    """The round of a forecast from data up to `origin`, if the hub has one."""
    first_end = step.after(origin, np.arange(2))[1]
    ends = target.columns[END_DATE].values if END_DATE in target.columns else ()
    if ends and str(first_end) not in ends:
        return None
    counts_from_zero = 0 in target.columns[HORIZON].values
    candidates = [Round(first_end, 0) if counts_from_zero else Round(origin, 1)]
    for days in range(1, step.days):
        week_is_known = days <= _REPORTING_DAYS or step is Period.MONTH
        candidates.append(Round((origin if week_is_known else first_end) + days, 1))
    dates = target.columns[target.round_column].values
    return next((each for each in candidates if str(each.date) in dates), None)
