"""What the newest steps will come to once late reports are in, by how earlier ones were revised."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Floats
from .steps import CURVE_STEPS

LATE_STEPS = 4  # how many of the newest steps are corrected
_MEMORY = 60  # origins: a year of revisions, so that those of last season count after a summer with no editions
_HALF_LIFE = 8  # origins: reporting habits change within a season
_SETTLING = 3  # Most of a revision is in after this many more editions. Until then it counts for less.
_SMALL_COUNT = 20  # A revision of so few counts half, since one late report is 5% of it.
_OUTLIER = 0.5  # A log revision further than this from the median is one place's mishap, and is capped there.
_POOLED_WEIGHT = 4  # how many of a place's own revisions those of all places are worth
_NO_REVISION_WEIGHT = 2  # and how many of all places' the assumption of none is worth
_NEGLIGIBLE = 0.02  # A smaller correction is not worth turning a reported number into an estimate.
_LEAST_SPREAD = 0.01  # of a place's log revisions: none is taken to be certain
RANGE = (0.01, 0.99)  # of past errors. New ones are larger, so this holds about 95% of them.


@dataclass(frozen=True, eq=False)
class Revisions:
    factors: Floats  # (origins, places, LATE_STEPS): multiplies each of the newest steps, the newest last
    limits: Floats  # (origins, places, 2): the `RANGE` of the newest step's factor; NaN until there is a record

    @staticmethod
    def none(origins: int, places: int) -> "Revisions":
        return Revisions(np.ones((origins, places, LATE_STEPS)), np.full((origins, places, len(RANGE)), np.nan))


def learn_revisions(curves: Floats, own_edition: Booleans) -> Revisions:
    """Each place's recent ratio of later to first reports, shrunk toward that of all places.

    Args:
        curves: (origins, places, CURVE_STEPS), as published at each origin, in the models' numbers.
        own_edition: (origins,): whether that is from the origin's own edition. No other is corrected or learned from.
    """
    found = Revisions.none(*curves.shape[:2])
    published = np.flatnonzero(own_edition)
    for now in published.tolist():
        earlier = published[(published < now) & (published >= now - _MEMORY)]
        for age in range(LATE_STEPS):
            waited = np.minimum(now - earlier, CURVE_STEPS - 1 - age)
            first, later = curves[earlier, :, -1 - age], curves[earlier + waited, :, -1 - age - waited]
            size = np.nan_to_num(first + later) / 2
            recency = 0.5 ** ((now - earlier) / _HALF_LIFE) * np.minimum(waited / _SETTLING, 1)
            weights = recency[:, None] * _steadiness(size)
            if not weights.any():
                continue
            revisions = np.nan_to_num(np.log1p(later) - np.log1p(first))
            usual = _usual_revision(revisions, weights)
            found.factors[now, :, -1 - age] = np.exp(np.where(np.abs(usual) < _NEGLIGIBLE, 0, usual))
            if age == 0:
                found.limits[now] = (
                    _limits(revisions - usual, size, weights, curves[now, :, -1]) * np.exp(usual)[:, None]
                )
    return found


def _steadiness(size: Floats) -> Floats:
    return size / (size + _SMALL_COUNT)


def _weighted_quantile(values: Floats, weights: Floats, levels: float | tuple[float, ...]) -> Floats:
    return np.asarray(np.quantile(values.ravel(), levels, weights=weights.ravel(), method="inverted_cdf"))


def _usual_revision(revisions: Floats, weights: Floats) -> Floats:
    """(places,) from (origins, places)."""
    median = _weighted_quantile(revisions, weights, 0.5)
    weighted = weights * revisions.clip(median - _OUTLIER, median + _OUTLIER)
    pooled = weighted.sum() / (weights.sum() + _NO_REVISION_WEIGHT)
    return np.asarray((weighted.sum(axis=0) + _POOLED_WEIGHT * pooled) / (weights.sum(axis=0) + _POOLED_WEIGHT))


def _limits(errors: Floats, sizes: Floats, weights: Floats, newest: Floats) -> Floats:
    """(places, 2): the `RANGE` of all places' errors, scaled to each place's own errors and to its size now."""
    errors = errors * np.sqrt(_steadiness(sizes))
    pooled = np.average(np.abs(errors), weights=weights)
    spread = ((weights * np.abs(errors)).sum(axis=0) + _POOLED_WEIGHT * pooled) / (weights.sum(axis=0) + _POOLED_WEIGHT)
    spread = np.maximum(spread, _LEAST_SPREAD)
    reach = spread / np.sqrt(_steadiness(newest + 1))
    return np.asarray(np.exp(np.outer(reach, _weighted_quantile(errors / spread, weights, RANGE))))
