"""What is forecast, and how a forecast is scored."""

import numpy as np

from ..arrays import Booleans, Floats

QUANTILES = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
MEDIAN = 3  # its place in QUANTILES
HORIZONS = 4  # steps
STEPS_AHEAD = np.arange(1, HORIZONS + 1)
FEWEST_EVENTS = 10  # With fewer, a rate of success or a regression is mostly chance.
SUREST = 0.98  # No chance is stated as higher than this: reporting can always fail.


def pinball_score(quantiles: Floats, observed: Floats) -> Floats:
    """Twice the mean pinball loss over the last axis, which is the weighted interval score."""
    error = observed[..., None] - quantiles
    score: Floats = 2 * np.maximum(QUANTILES * error, (QUANTILES - 1) * error).mean(axis=-1)
    return score


def interval_score(quantiles: Floats, observed: Floats) -> Floats:
    """The weighted interval score of log(1 + n).

    >>> round(float(interval_score(np.zeros(7), np.expm1(np.float64(2)))), 6)
    2.0
    """
    return pinball_score(np.log1p(quantiles), np.log1p(observed))


def ahead(steps: Floats) -> Floats:
    """From (origins, places) to (origins, places, HORIZONS): the following steps, and NaN past the end."""
    padded = np.pad(steps, ((0, HORIZONS), (0, 0)), constant_values=np.nan)
    return np.stack([padded[step : step + len(steps)] for step in STEPS_AHEAD], axis=-1)


def known_by_origin(scores: Floats | Booleans) -> Floats:
    """(origins,) from (origins, places, HORIZONS): the sum of the scores whose outcome comes in at each origin."""
    origin, place, horizon = np.nonzero(np.isfinite(scores))
    sums = np.bincount(origin + STEPS_AHEAD[horizon], scores[origin, place, horizon], len(scores))
    return np.asarray(sums[: len(scores)], dtype=float)


def fading_sum(values: Floats, half_life: float) -> Floats:
    """Along the first axis: each value, and the earlier ones with a weight that halves every `half_life`.

    >>> fading_sum(np.array([4.0, 0, 1]), 1)
    array([4., 2., 2.])
    """
    sums = values.astype(float)
    for now in range(1, len(sums)):
        sums[now] += 0.5 ** (1 / half_life) * sums[now - 1]
    return sums
