"""The rule to beat: no change from the last step."""

import numpy as np
import scipy

from ..arrays import Floats
from .scoring import HORIZONS, MEDIAN, QUANTILES, STEPS_AHEAD

_STEPS = 26  # of errors: enough to show the outer quantiles, and few enough to be recent
_UPPER = QUANTILES[MEDIAN + 1 :]


def no_change(cleaned: Floats, reported: Floats) -> Floats:
    """(places, HORIZONS, QUANTILES) from (places, steps): changes in log(1 + n) around 0.

    They are the errors that this rule has lately made in the place, mirrored, and never less than counting noise.
    """
    starts, outcomes = np.log1p(cleaned), np.log1p(reported)
    spreads = np.empty((len(cleaned), HORIZONS, len(_UPPER)))
    for horizon, steps in enumerate(STEPS_AHEAD):
        errors = np.sort(np.abs(outcomes[:, -_STEPS:] - starts[:, -_STEPS - steps : -steps]))
        known = np.isfinite(errors).sum(axis=1, keepdims=True)
        ranks = np.ceil((known - 1) * (2 * _UPPER - 1)).astype(int).clip(0)
        spreads[:, horizon] = np.take_along_axis(errors, ranks, axis=1)
    last = cleaned[:, -1, None, None]
    counting_noise = scipy.special.ndtri(_UPPER) * np.sqrt(last) / (1 + last)
    spreads = np.fmax(np.fmax.accumulate(spreads, axis=1), counting_noise)
    return np.dstack([-spreads[..., ::-1], np.zeros_like(spreads[..., :1]), spreads])
