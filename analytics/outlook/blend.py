"""Average the models' quantiles, with weights that follow each one's record on this dataset so far."""

import numpy as np

from ..arrays import Floats, ratio
from ..dataset.calendar import Period
from .scoring import fading_sum, known_by_origin, pinball_score

MODELS = ("short-term networks", "analogues", "seasonal networks", "seasonal trees")
# Before there is a record. Only the short-term networks see single days, so they start higher on daily data.
_FIRST_WEIGHTS_DAILY = np.array([0.4, 0.04, 0.28, 0.28])
_FIRST_WEIGHTS = np.array([0.16, 0.04, 0.4, 0.4])
_HALF_LIFE = 26  # steps: long enough to take in both sides of a peak
_SHARPNESS = 12  # With a long record, a model whose error is 6% larger gets half of the weight.
_HALF_TRUST = 8  # origins with outcomes, at which the record has half of that say


def record_weights(forecasts: Floats, observed: Floats, period: Period) -> Floats:
    """(origins, MODELS), adding up to 1: the first weight × (the best error / its own error) ^ sharpness.

    Args:
        forecasts: (MODELS, origins, places, HORIZONS, QUANTILES), NaN where a model has none.
        observed: (origins, places, HORIZONS).
        period: Of the data.
    """
    scores = np.array([pinball_score(each, observed) for each in forecasts])
    # Where a model gave nothing it is scored as the first, which forecasts every place.
    scores = np.where(np.isnan(scores), scores[0], scores)
    errors = fading_sum(np.column_stack([known_by_origin(each) for each in scores]), _HALF_LIFE)
    steps_scored = fading_sum((known_by_origin(np.isfinite(scores[0])) > 0).astype(float), _HALF_LIFE)
    sharpness = _SHARPNESS * steps_scored / (steps_scored + _HALF_TRUST)
    merit = np.nan_to_num(ratio(errors.min(axis=1, keepdims=True), errors), nan=1) ** sharpness[:, None]
    has_forecasts = np.isfinite(forecasts[..., 0, 0]).any(axis=2).T
    weights = (_FIRST_WEIGHTS_DAILY if period is Period.DAY else _FIRST_WEIGHTS) * merit * has_forecasts
    return ratio(weights, weights.sum(axis=1, keepdims=True))


def blended(forecasts: Floats, weights: Floats) -> Floats:
    """A model that has no forecast for a place leaves its weight to the first."""
    first = forecasts[0].astype(float)
    blend: Floats = first.copy()
    for other, weight in zip(forecasts[1:], weights.T[1:], strict=True):
        blend += np.nan_to_num(weight[:, None, None, None] * (other - first))
    return blend
