"""Moves between groups, and why each was made."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Floats, Integers
from .curves import FLOOR_SHARE
from .steady import medians


@dataclass(frozen=True, eq=False)
class Moves:
    """Arrays are (windows, places)."""

    direction: Integers  # since the window before: 1 is up, −1 down, and 0 no move
    is_own: Booleans  # whether the place's own change did more for the move than the others' did


def find_moves(tier: Integers, level: Floats) -> Moves:
    """`tier` is 0 for a place with no group, and throughout a window with no distinct groups.

    A move is the place's own if its level went the same way, and further than the two groups came to meet it.
    Changes are measured on the logarithmic scale, and that of a group by its median.

    >>> tier = np.array([[1, 1, 1, 2, 2], [1, 1, 2, 2, 2]])
    >>> surge = find_moves(tier, np.array([[1.0, 2, 30, 90, 99], [1, 2, 80, 90, 99]]))
    >>> others_fell = find_moves(tier, np.array([[1.0, 2, 30, 90, 99], [1, 2, 30, 31, 32]]))
    >>> int(surge.direction[1, 2]), bool(surge.is_own[1, 2]), bool(others_fell.is_own[1, 2])
    (1, True, False)
    """
    direction = np.zeros(tier.shape, dtype=np.int8)
    direction[1:] = np.sign(np.diff(tier, axis=0)) * (tier[1:] > 0) * (tier[:-1] > 0)
    is_own = np.zeros(tier.shape, dtype=bool)
    for window in np.flatnonzero(direction.any(axis=1)):
        pair = slice(window - 1, window + 1)
        levels = level[pair].clip(0)
        before, after = np.log1p(levels / (FLOOR_SHARE * np.nanmean(levels) or 1))
        shift = _tier_medians(tier[window], after, tier[pair]) - _tier_medians(tier[window - 1], before, tier[pair])
        movers = np.flatnonzero(direction[window])
        own_change = (after - before)[movers] * direction[window, movers]
        groups_change = np.nan_to_num(shift[tier[pair, movers]]).mean(axis=0) * direction[window, movers]
        is_own[window, movers] = own_change > np.maximum(-groups_change, 0)
    return Moves(direction, is_own)


def _tier_medians(tier: Integers, values: Floats, all_tiers: Integers) -> Floats:
    """Indexed by tier; NaN for one that is not in use."""
    used, group = np.unique(tier[tier > 0], return_inverse=True)
    found = np.full(all_tiers.max() + 1, np.nan)
    found[used] = medians(group, values[tier > 0])
    return found
