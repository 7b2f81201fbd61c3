"""The rules to beat: for counts, no change from last week, and for waves, that recent growth carries on."""

import numpy as np
import scipy

from ..arrays import Floats
from .scoring import HORIZONS, MEDIAN, QUANTILES, SUREST
from .units import Units

_STEPS = 26  # of errors: enough to show the outer quantiles, and few enough to be recent


def no_change(cleaned: Floats, reported: Floats, units: Units) -> Floats:
    """(places, HORIZONS, QUANTILES) from (places, weeks): the last cleaned week, give or take the errors that
    this rule has made in the place's last half year, on the log scale and mirrored.

    Counting noise is the least that a spread can be.
    """
    starts, outcomes = np.log1p(cleaned), np.log1p(reported)
    spreads = np.empty((len(cleaned), HORIZONS, MEDIAN))
    for step in range(1, HORIZONS + 1):
        errors = np.sort(np.abs(outcomes[:, -_STEPS:] - starts[:, -_STEPS - step : -step]))
        known = np.isfinite(errors).sum(axis=1, keepdims=True)
        ranks = np.ceil((known - 1) * (2 * QUANTILES[MEDIAN + 1 :] - 1)).astype(int).clip(0)
        spreads[:, step - 1] = np.take_along_axis(errors, ranks, axis=1)
    last = cleaned[:, -1, None, None]
    noise = scipy.special.ndtri(QUANTILES[MEDIAN + 1 :]) * np.sqrt(last) / (1 + last)
    spreads = np.fmax(np.fmax.accumulate(spreads, axis=1), noise)
    changes = np.dstack([-spreads[..., ::-1], np.zeros_like(spreads[..., :1]), spreads])
    return units.from_logs(np.log1p(last) + changes)


def wave_by_growth(curve: Floats, needed: Floats) -> Floats:
    """The chance that log(1 + count) rises by `needed`, from the last two weeks' growth. Few counts mean less.

    Here a wave takes 4,000 a week, and one place has been doubling while the other has been steady:

    >>> wave_by_growth(np.array([[650.0, 1300, 2600], [2000, 2000, 2000]]), np.log([4000 / 2600, 2])).round(2)
    array([0.61, 0.16])
    """
    last = curve[..., -1]
    growth = np.nan_to_num(np.diff(np.log1p(curve[..., -3:]))) @ np.array([0.2, 0.5]) * last / (last + 10)
    spread = np.sqrt(0.35**2 + 0.5 / (last + 3))
    chance: Floats = np.minimum(scipy.special.expit((0.1 + growth - needed) / spread), SUREST)
    return chance
