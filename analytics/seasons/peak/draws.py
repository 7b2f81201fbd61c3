"""Forecasts of one cohort's peaks, from the model and from each place's own history."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from .. import gaps
from ..cohorts import Cohort
from ..curves import Curves
from ..rows import stacked
from .features import describe, futures, offsets, top_so_far
from .model import Model
from .quantiles import QUANTILES

_OWN_DRAWS = 50  # beside the forests' 280
_OWN_SHIFT_WEEKS = np.array([0, -1, 1, -2, 2])  # An earlier season might as well have come this much sooner or later.
_OWN_CARRY = 0.5  # How much of today's lead over an earlier season, in logs, lasts until the peak.
_ROWS_AT_ONCE = 5_000  # Bounds the memory that the draws take.


@dataclass(frozen=True)
class Answers:
    """A row for each place and origin."""

    height: Floats  # (rows, QUANTILES) in the data's unit
    wait: Floats  # (rows, QUANTILES) periods from the origin to the highest one; negative if that is past
    passed: Floats  # (rows,)
    top: Floats  # (rows,) the highest value so far
    since_top: Integers  # (rows,) periods


def from_own_history(cohort: Cohort, place: Integers, position: Integers) -> Answers:
    """Each earlier season plays out the rest of this one. This is what the model is scored against."""
    ahead = futures(cohort.past)
    later_top = np.nan_to_num(ahead.top[place, :, position], nan=-np.inf)
    later_top[~cohort.used[place]] = np.nan
    return _summarise(cohort, place, position, later_top, ahead.wait[place, :, position])


def from_model(model: Model, cohort: Cohort, curves: Curves, place: Integers, position: Integers) -> Answers:
    offset = offsets(cohort, curves)
    logs, earlier = np.log(cohort.current + offset[:, None]), np.log(cohort.past + offset[:, None, None])
    described = describe(logs[:, None], earlier, cohort.grid.core, curves, learning=False)
    features = np.nan_to_num(np.column_stack([feature[place, 0, position] for feature in described.values()]))
    ahead = futures(earlier)
    used_first = np.argsort(~cohort.used, axis=1, kind="stable")
    shifts = np.repeat(np.round(_OWN_SHIFT_WEEKS / curves.weeks_per_period), _OWN_DRAWS // len(_OWN_SHIFT_WEEKS))

    parts = []
    for start in range(0, len(place), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        who, now = place[rows, None], position[rows, None]
        today = logs[who, now]
        drawn = model.draw(features[rows])

        season = used_first[who, np.arange(_OWN_DRAWS) % cohort.used.sum(axis=1)[who]]
        then = (now + shifts.astype(int)).clip(0, cohort.grid.length - 1)
        own_top = ahead.top[who, season, then] + _OWN_CARRY * (today - earlier[who, season, then])

        later_logs = np.column_stack([today + model.moments.rise[drawn], own_top])
        later_top = np.minimum(np.exp(later_logs) - offset[who], curves.ceiling)
        wait = np.column_stack([model.moments.wait[drawn], ahead.wait[who, season, then]])
        parts.append(_summarise(cohort, place[rows], position[rows], later_top, wait))
    return stacked(parts)


def _summarise(cohort: Cohort, place: Integers, position: Integers, later_top: Floats, wait: Floats) -> Answers:
    """From (rows, draws) of the highest value still to come. A draw of NaN does not count."""
    tops, whens = top_so_far(cohort.current)
    top, when = tops[place, position][:, None], whens[place, position][:, None]
    periods_left = cohort.grid.length - 1 - position[:, None]
    passed = (later_top <= top) | (periods_left == 0)
    counts = ~np.isnan(later_top)
    heights = np.where(passed, top, later_top)
    waits = np.where(passed, when - position[:, None], np.minimum(wait, periods_left))
    return Answers(
        height=gaps.quantiles(np.where(counts, heights, np.nan), QUANTILES),
        wait=gaps.quantiles(np.where(counts, waits, np.nan), QUANTILES).round(),
        passed=gaps.mean(np.where(counts, passed, np.nan)),
        top=top[:, 0],
        since_top=position - when[:, 0],
    )
