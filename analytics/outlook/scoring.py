"""What is forecast, and how a forecast is scored."""

import numpy as np
import scipy

from ..arrays import Floats

QUANTILES = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
MEDIAN = 3  # its place in QUANTILES
HORIZONS = 4  # steps
FEWEST_EVENTS = 10  # With fewer, a rate of success or a regression is mostly chance.
SUREST = 0.98  # No chance is stated as higher than this.


def interval_score(quantiles: Floats, observed: Floats) -> Floats:
    """The weighted interval score of log(1 + count): twice the mean pinball loss over the last axis.

    >>> round(float(interval_score(np.zeros(7), np.expm1(np.float64(2)))), 6)
    2.0
    """
    error = np.log1p(observed)[..., None] - np.log1p(quantiles)
    score: Floats = 2 * np.maximum(QUANTILES * error, (QUANTILES - 1) * error).mean(axis=-1)
    return score


def chance_above(quantiles: Floats, value: Floats) -> Floats:
    """The chance of exceeding `value`, with normal scores interpolated between the quantiles and beyond them."""
    scores, spread = scipy.special.ndtri(QUANTILES), np.sort(quantiles) + 0.01 * np.arange(len(QUANTILES))
    below = ((spread < value[..., None]).sum(axis=-1) - 1).clip(0, len(QUANTILES) - 2)
    low, high = (np.take_along_axis(spread, below[..., None] + step, axis=-1)[..., 0] for step in (0, 1))
    score = scores[below] + (value - low) / (high - low) * np.diff(scores)[below]
    chance: Floats = scipy.special.ndtr(-2 * np.arcsinh(score / 2)).clip(
        1e-12, 1 - 1e-12
    )  # Tails are heavier than normal.
    return chance


def ahead(steps: Floats) -> Floats:
    """From (origins, places) to (origins, places, HORIZONS): the following steps, and NaN past the end."""
    padded = np.pad(steps, ((0, HORIZONS), (0, 0)), constant_values=np.nan)
    return np.stack([padded[step : step + len(steps)] for step in range(1, HORIZONS + 1)], axis=-1)
