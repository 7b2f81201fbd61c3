"""Correct the blend by its own errors so far: for a drift that all places share, and for the width of its ranges.

Quantiles are (origins, places, HORIZONS, QUANTILES) and outcomes (origins, places, HORIZONS). Only the forecasts
that are `counted`, which is (origins, places), are learned from.
"""

import numpy as np

from ..arrays import Booleans, Floats
from .scoring import HORIZONS, MEDIAN, STEPS_AHEAD, fading_sum

_DRIFT_HALF_LIFE = 1  # step
_LARGEST_ERROR = 0.5  # A larger error in one place is more likely its reporting than a drift.
_FEW_PLACES = 5  # The mean error of so few is halved, since chance explains much of it.
_USUAL_PERSISTENCE = 0.7  # the share of a drift that is still there a step later, before there is a record
_PERSISTENCE_WEIGHT = 0.1  # what that is worth, as a sum of squared drifts: ten steps with a drift of 10%
_PERSISTENCE_HALF_LIFE = 52  # steps
_DRIFT_GROWTH = STEPS_AHEAD**0.8  # A drift adds up over the horizons, but fades as it does.

# Errors come in spells, so past errors understate the next ones. The widest interval aims a little high.
_COVERAGE = (0.5, 0.8, 0.955)
_USUAL_WIDENING, _USUAL_WEIGHT = 1.05, 100  # before there is a record, and how many outcomes that is worth
_WIDENING_STEPS, _WIDENING_HALF_LIFE = 26, 3
_MOST_WIDENING = 4
_NARROWEST = 0.02  # An interval that reaches less far than this is taken to reach this far.


def undrifted(quantiles: Floats, observed: Floats, counted: Booleans) -> Floats:
    """When most places have just come in above or below their forecasts, the next ones tend to as well."""
    errors = (observed[..., 0] - quantiles[:, :, 0, MEDIAN]).clip(-_LARGEST_ERROR, _LARGEST_ERROR)
    scored = counted & np.isfinite(errors)
    mean_errors = np.array(
        [row[known].sum() / (known.sum() + _FEW_PLACES) for row, known in zip(errors, scored, strict=True)]
    )
    just_seen = _a_step_later(mean_errors)
    drift = fading_sum(just_seen, _DRIFT_HALF_LIFE) * (1 - 0.5 ** (1 / _DRIFT_HALF_LIFE))
    # By regression of each error on the drift before it.
    products = fading_sum(_a_step_later(drift) * just_seen, _PERSISTENCE_HALF_LIFE)
    squares = fading_sum(_a_step_later(drift) ** 2, _PERSISTENCE_HALF_LIFE)
    persistence = ((products + _PERSISTENCE_WEIGHT * _USUAL_PERSISTENCE) / (squares + _PERSISTENCE_WEIGHT)).clip(0, 1)
    return np.asarray(
        quantiles + np.outer(persistence * drift, _DRIFT_GROWTH)[:, None, :, None] * counted[..., None, None]
    )


def _a_step_later(values: Floats) -> Floats:
    return np.append(0, values[:-1])


def widened(quantiles: Floats, observed: Floats, counted: Booleans) -> Floats:
    """Stretch each interval about the median, by the factor that would have given it its coverage lately."""
    median = quantiles[..., MEDIAN, None]
    error, reach = observed[..., None] - median, quantiles - median
    reach_that_way = np.where(error > 0, reach[..., MEDIAN + 1 :], -reach[..., MEDIAN - 1 :: -1])
    needed = np.abs(error) / reach_that_way.clip(_NARROWEST)
    scored = counted[..., None] & np.isfinite(needed[..., 0])
    factors = np.full((len(quantiles), 1, HORIZONS, MEDIAN), _USUAL_WIDENING)
    for now, horizon in np.ndindex(len(quantiles), HORIZONS):
        stop = max(now - horizon, 0)
        start = max(stop - _WIDENING_STEPS, 0)
        origin, place = np.nonzero(scored[start:stop, :, horizon])
        if len(origin):
            weights = 0.5 ** ((stop - 1 - start - origin) / _WIDENING_HALF_LIFE)
            found = _weighted_quantiles(needed[start + origin, place, horizon], weights).clip(max=_MOST_WIDENING)
            factors[now, 0, horizon] += (found - _USUAL_WIDENING) * weights.sum() / (weights.sum() + _USUAL_WEIGHT)
    stretch = np.concatenate([factors[..., ::-1], factors[..., :1], factors], axis=-1)
    return np.sort(median + reach * stretch)


def _weighted_quantiles(needed: Floats, weights: Floats) -> Floats:
    """Of each interval's column, at that interval's coverage."""
    order = np.argsort(needed, axis=0)
    ranks = (weights[order].cumsum(axis=0) < weights.sum() * np.array(_COVERAGE)).sum(axis=0)
    intervals = np.arange(MEDIAN)
    return np.asarray(needed[order[ranks, intervals], intervals])
