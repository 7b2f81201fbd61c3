"""Running totals: where they start again, where they end, and the new counts in them."""

import datetime as dt

import numpy as np

from ...arrays import Floats, Integers, carry_forward
from ...dataset.calendar import Calendar
from ...dataset.series import SMALLEST_ENDING, Series
from ..columns.meanings import Meaning
from .reported import Reported

_RESTART_FALL = 0.5  # A total that starts again falls below this part of itself,
_RESTART_PLACES = 0.6  # in this share of the places. A correction is one place's.
_LONE_RESTART_FALL = 0.1  # With too few places to compare, and not at New Year, it must fall below this.
_FEWEST_TO_COMPARE = 3
_NEW_YEAR_SLACK = dt.timedelta(days=7)  # A year's first week may start this far on either side of 1 January.
_SHORTEST_SEASON = 150  # days. Counts that collapse more often than this are new counts with weekends.
_ENDED_EVERYWHERE = 0.9  # of the places. Then the publisher has ended the series, whatever the rest still show.


def find_restarts(totals: Floats, calendar: Calendar) -> Integers:
    """The positions at which the running totals start again, as each January or each season."""
    known = carry_forward(totals)
    before, after = known[:, :-1], totals[:, 1:]
    compared = (before >= SMALLEST_ENDING) & np.isfinite(after)
    fell = compared & (after < _RESTART_FALL * before)
    found = []
    for at in np.flatnonzero(fell.any(axis=0) & (fell.sum(axis=0) >= _RESTART_PLACES * compared.sum(axis=0))):
        places = fell[:, at]
        later = known[places, at + 1 :]
        has_ended = np.mean((later > 0).any(axis=1)) < _RESTART_PLACES  # It dropped to 0 for good.
        bounces_back = later.shape[1] > 1 and np.mean(later[:, 1] >= before[places, at]) >= _RESTART_PLACES
        first_day: dt.date = calendar.first_days(np.array([at + 1])).tolist()[0]
        is_new_year = (first_day + _NEW_YEAR_SLACK).timetuple().tm_yday <= 2 * _NEW_YEAR_SLACK.days
        is_plain = (
            places.sum() >= _FEWEST_TO_COMPARE
            or is_new_year
            or (later[:, 0] < _LONE_RESTART_FALL * before[places, at]).all()
        )
        if is_plain and not has_ended and not bounces_back:
            found.append(at + 1)
    positions = np.array(found, dtype=np.int64)
    is_seasonal = (np.diff(positions) >= calendar.period.within(_SHORTEST_SEASON)).all()
    return positions if is_seasonal else positions[:0]


def continued(totals: Floats, restarts: Integers) -> Floats:
    """Totals that carry on where they started again."""
    if not len(restarts):
        return totals
    continued = totals.copy()
    for at in restarts:
        continued[:, at:] = totals[:, at:] + np.nan_to_num(carry_forward(continued[:, :at])[:, -1:])
    return continued


def new_counts(reported: Reported, meaning: Meaning) -> Series:
    places, periods = reported.values.shape
    ended = _endings(reported.values)
    totals = np.where(np.arange(periods) >= ended[:, None], np.nan, reported.values)
    new = np.empty_like(totals)
    new[:, 0] = np.nan
    new[:, 1:] = totals[:, 1:] - carry_forward(totals)[:, :-1]
    # The first total covers an unknown stretch of time, so it is no period's count, unless it is 0.
    every = np.arange(places)
    first = (~np.isnan(totals)).argmax(axis=1)
    opening = totals[every, first]
    new[every, first] = np.where(opening == 0, 0, np.nan)
    withheld = reported.withheld
    if withheld is not None:  # A withheld total may not have moved at all.
        withheld = np.stack([withheld[0] * 0, withheld[1]])
    return Series(meaning.measure, new, np.nan_to_num(opening), ended, withheld=withheld)


def _endings(totals: Floats) -> Integers:
    """A running total that drops to 0 for good has ended; it has not had one huge negative day."""
    periods = totals.shape[1]
    after_last_positive = periods - (totals > 0)[:, ::-1].argmax(axis=1)
    zeroed = (np.arange(periods) >= after_last_positive[:, None]) & (totals == 0)
    ended = np.where(zeroed.any(axis=1), zeroed.argmax(axis=1), periods)
    everywhere = np.quantile(ended, _ENDED_EVERYWHERE, method="higher")
    endings: Integers = np.minimum(np.where((totals >= SMALLEST_ENDING).any(axis=1), ended, periods), everywhere)
    return endings
