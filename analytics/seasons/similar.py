"""The earlier seasons, of any place, that looked most like a place's season does now."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, ratio
from . import gaps
from .result import Seasons, Status

_COMPARED_WEEKS = 8
_FEWEST_PERIODS = 3
_FLOOR = 0.05  # of the usual peak, added before the log so that near-empty weeks do not decide the match
_SHOWN = 3


@dataclass(frozen=True, eq=False)
class Similar:
    row: int
    label: str
    values: Floats  # (length,) the whole season, scaled from that place's usual peak to this one's
    wait: int  # periods from this point of that season to its peak
    factor: float  # its peak over its value at this point


def similar_seasons(seasons: Seasons, row: int) -> list[Similar]:
    """By the last eight weeks, as shares of each place's usual peak and at the same time of year.

    Each is from a different year, since neighbours in one year tell the same story.
    """
    cohort, place = seasons.cohort_of(row)
    position = int(cohort.grid.positions[seasons.newest[row]])
    if seasons.status[row] != Status.OK or position < 0 or seasons.newest[row] < seasons.first_period[row]:
        return []
    usual = np.where(cohort.seasonal, seasons.usual_peak[cohort.rows], np.nan)
    shares = ratio(cohort.past, usual[:, None, None])
    span = slice(max(position + 1 - max(seasons.curves.periods(_COMPARED_WEEKS), _FEWEST_PERIODS), 0), position + 1)
    ours = cohort.current[place, span] / usual[place]
    apart = np.log(shares[..., span] + _FLOOR) - np.log(ours + _FLOOR)
    comparable = (np.isfinite(apart).sum(axis=-1) == np.isfinite(ours).sum()) & (shares[..., position] > 0)
    distance = np.where(comparable, gaps.mean(apart**2), np.inf)

    nearest = distance.argmin(axis=0)
    found = []
    for season in np.argsort(distance.min(axis=0), kind="stable")[:_SHOWN]:
        other = nearest[season]
        if np.isfinite(distance[other, season]):
            curve = shares[other, season] * usual[place]
            found.append(
                Similar(
                    row=int(cohort.rows[other]),
                    label=cohort.grid.label(int(cohort.years[season])),
                    values=np.minimum(curve, seasons.curves.ceiling),
                    wait=int(np.nanargmax(curve)) - position,
                    factor=float(np.nanmax(curve) / curve[position]),
                )
            )
    return found
