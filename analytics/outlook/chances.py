"""The chance that a wave starts."""

import numpy as np
import scipy

from ..arrays import Floats
from .examples import History
from .grouping import rolling_chance
from .scoring import HORIZONS, SUREST, chance_above

_SHARES = np.array([0.6, 0.3, 0.1])  # of the networks' quantiles, their odds, and the analogues
# The first months of an epidemic are unlike the rest, so calibration gets a say only after this many weeks,
# and half of the say this much later.
_FIRST_TRUST, _HALF_TRUST = 26, 104


def wave_chance(history: History, learned: Floats, odds: Floats, analogues: Floats) -> Floats:
    """A blend of three opinions, moved toward what has followed such blends so far."""
    by_networks, by_analogues = (chance_above(each[:, :, -1], history.change_for_wave) for each in (learned, analogues))
    blend = (
        np.dstack([by_networks, scipy.special.expit(odds), np.where(np.isnan(by_analogues), by_networks, by_analogues)])
        @ _SHARES
    )
    calibrated = rolling_chance(scipy.special.logit(blend.clip(1e-4, SUREST))[..., None], history.wave, HORIZONS)
    weeks = (np.arange(len(blend))[:, None] - _FIRST_TRUST).clip(0)
    chance: Floats = np.minimum(blend + np.nan_to_num(calibrated - blend) * weeks / (weeks + _HALF_TRUST), SUREST)
    return chance
