"""One distribution is behind the fan, a hub's quantiles and the chance of a wave.

It passes through the seven quantiles of log(1 + n). Between them it is normal, and beyond them its tails are heavier.
"""

import numpy as np
import scipy

from ..arrays import Floats
from .scoring import MEDIAN, QUANTILES, SUREST
from .waves import second_highest

_TAIL = 3  # Past the outer quantiles, a normal score grows only as the log of the distance, on this scale.
_SCORES = scipy.special.ndtri(QUANTILES)
_APART = 0.001 * (np.arange(len(QUANTILES)) - MEDIAN)  # keeps equal quantiles from dividing by zero


def chance_above(quantiles: Floats, value: Floats) -> Floats:
    """The chance of exceeding `value`, from quantiles along the last axis.

    >>> chance_above(np.tile(np.arange(7.0), (2, 1)), np.array([3.0, 5])).round(2)
    array([0.5, 0.1])
    """
    points = quantiles + _APART
    below = ((points < value[..., None]).sum(axis=-1) - 1).clip(0, len(QUANTILES) - 2)
    low, high = (np.take_along_axis(points, below[..., None] + step, axis=-1)[..., 0] for step in (0, 1))
    score = _SCORES[below] + (value - low) / (high - low) * np.diff(_SCORES)[below]
    inside = score.clip(_SCORES[0], _SCORES[-1])
    return np.asarray(scipy.special.ndtr(-inside - np.arcsinh(_TAIL * (score - inside)) / _TAIL))


def quantiles_at(quantiles: Floats, levels: Floats) -> Floats:
    """The same distribution's quantiles at other `levels`, which lie between 0 and 1.

    >>> quantiles_at(np.arange(7.0), np.array([0.01, 0.1, 0.4])).round(2)
    array([-0.66,  1.  ,  2.62])
    """
    wanted = scipy.special.ndtri(levels)
    inside = wanted.clip(_SCORES[0], _SCORES[-1])
    scores = inside + np.sinh(_TAIL * (wanted - inside)) / _TAIL
    below = (np.searchsorted(_SCORES, scores) - 1).clip(0, len(QUANTILES) - 2)
    low, high = quantiles[..., below], quantiles[..., below + 1]
    return np.asarray(low + (high - low) * (scores - _SCORES[below]) / np.diff(_SCORES)[below])


def wave_chance(quantiles: Floats, threshold: Floats) -> Floats:
    """The chance that two of the horizons reach `threshold`, from (…, HORIZONS, QUANTILES).

    A curve that runs high does so at every horizon, so this is the second highest of the horizons' own chances. It is
    therefore over a half exactly when the median reaches the threshold twice.
    """
    return np.minimum(second_highest(chance_above(quantiles, threshold[..., None])), SUREST)
