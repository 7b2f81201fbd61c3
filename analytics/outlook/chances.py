"""The chance that a wave starts, and that a place changes group."""

import numpy as np
import scipy

from ..arrays import Floats, Integers
from ..groups.options import Settings
from .calibration import rolling_chance
from .examples import History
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


def moves(tier: Integers) -> Floats:
    """(origins, places): +1 if the next origin has a higher group, −1 for a lower, and NaN if either has none."""
    known = np.where(tier > 0, tier, np.nan)
    return np.sign(np.diff(known, axis=0, append=np.nan))


def move_chances(history: History) -> tuple[Floats, Floats]:
    """The chance of a higher and of a lower group a week later, from pull and its direction."""
    tier, pull, upward = (history.grouping[name] for name in ("tier", "pull", "pulled_up"))
    moved, pull = moves(tier), np.where(tier > 0, pull, np.nan)
    chances = []
    for sign, toward, edge in ((1, upward, Settings().groups), (-1, 1 - upward, 1)):
        inputs = np.dstack([10 * pull * toward, 10 * pull * (1 - toward), toward])
        events = np.where(np.isnan(moved) | (tier == edge), np.nan, moved == sign)
        chance = rolling_chance(inputs, events, 1)
        chances.append(np.minimum(chance, SUREST) * (tier != edge))
    total = np.maximum(chances[0] + chances[1], 1)  # NaN unless both are known
    return chances[0] / total, chances[1] / total
