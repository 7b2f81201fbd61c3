"""The forecast to beat: no change from last week."""

import numpy as np
import scipy

from ..arrays import Floats
from .scoring import HORIZONS, MEDIAN, QUANTILES

_WEEKS = 26


def no_change(cleaned: Floats, reported: Floats) -> Floats:
    """(places, HORIZONS, QUANTILES) from (places, weeks): the last cleaned week, give or take the errors that
    this rule has made in the place's last half year, on the log scale and mirrored.

    Counting noise is the least that a spread can be.
    """
    starts, outcomes = np.log1p(cleaned), np.log1p(reported)
    spreads = np.empty((len(cleaned), HORIZONS, MEDIAN))
    for step in range(1, HORIZONS + 1):
        errors = np.sort(np.abs(outcomes[:, -_WEEKS:] - starts[:, -_WEEKS - step : -step]))
        known = np.isfinite(errors).sum(axis=1, keepdims=True)
        ranks = np.ceil((known - 1) * (2 * QUANTILES[MEDIAN + 1 :] - 1)).astype(int).clip(0)
        spreads[:, step - 1] = np.take_along_axis(errors, ranks, axis=1)
    last = cleaned[:, -1, None, None]
    noise = scipy.special.ndtri(QUANTILES[MEDIAN + 1 :]) * np.sqrt(last) / (1 + last)
    spreads = np.fmax(np.fmax.accumulate(spreads, axis=1), noise)
    changes = np.dstack([-spreads[..., ::-1], np.zeros_like(spreads[..., :1]), spreads])
    return as_counts(np.log1p(last) + changes)


def as_counts(logs: Floats) -> Floats:
    """Whole counts from log(1 + count)."""
    counts: Floats = np.expm1(logs.clip(0, 23)).round().astype(np.float32)
    return counts
