"""Steady groups: cut the tree into small branches, and sort those by level, moving no place without good reason.

A plain cut into three jumps about from window to window. Here each branch goes, whole, to the group that costs least:

    cost = (variance of the places' positions that stays within groups) / (all of their variance)
           + MOVE_COST × share of places that change group
           + CONTRARY_COST × share that do so against the change in their own level

So a window depends only on itself and the one before. The constants were chosen on the Johns Hopkins archive.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from .cut import smallest_group
from .dtw import run_kernel
from .names import tiers

BRANCHES = 80  # With half as many, a place is twice as often carried to another group by its branch, and back.
MOVE_COST = 0.25
CONTRARY_COST = 0.35
SURGE = 2  # A place whose level is multiplied by more than this from one window to the next moves up at no cost.
# These two are in standard deviations of the places' mean levels, on the scale that is compared.
_WIDEST_BRANCH = 0.5  # A branch whose levels differ by more is split, since it might straddle two groups.
_FURTHEST_FROM_LEVEL = 0.7  # The smoothed curve lags, and must not carry a place far from the level that is shown.


@dataclass(frozen=True, eq=False)
class Previous:
    """The window before, by place."""

    tier: Integers  # 0 where it had no group, or there were no distinct groups
    level: Floats

    @staticmethod
    def none(places: int) -> "Previous":
        return Previous(np.zeros(places, dtype=np.int8), np.full(places, np.nan))

    def of(self, rows: Integers) -> "Previous":
        return Previous(self.tier[rows], self.level[rows])


def small_branches(tree: Floats, means: Floats) -> Integers:
    """Each leaf's branch, from 0: the highest merges are undone, and any other that joins unlike `means`.

    Zero is unlike any other level, and identical curves are never split.
    """
    n = len(means)
    top = np.arange(2 * n - 1)
    run_kernel()("branches", tree, means, BRANCHES, _WIDEST_BRANCH * means.std(), top)
    return np.unique(top[:n], return_inverse=True)[1]


def positions(compared: Floats, means: Floats) -> Floats:
    """How high each curve runs. `means` are the places' levels on the same scale."""
    reach = _FURTHEST_FROM_LEVEL * means.std()
    near_level: Floats = compared.mean(axis=1).clip(means - reach, means + reach)
    return np.where(means == 0, 0, near_level)


def sort_branches(
    branch: Integers, position: Floats, level: Floats, previous: Previous, wanted: int, min_share: float
) -> Integers:
    """Each branch's group, from 0 for the lowest. The arrays are by place.

    There are fewer groups than `wanted` if that many cannot each hold `min_share` of the places, with their
    median levels in order.
    """
    sizes = np.bincount(branch)
    fewest = smallest_group(len(branch), min_share)
    spread = position.std()
    if spread == 0:
        return np.zeros(len(sizes), dtype=np.int64)
    # With this scaling, sums of squares are shares of the variance.
    scaled = (position - position.mean()) / (spread * math.sqrt(len(branch)))
    sums = np.bincount(branch, scaled).astype(np.float64)
    for count in range(min(wanted, len(sizes)), 1, -1):
        moving = _costs_of_moving(branch, level, previous, tiers(count, wanted))
        bands = _best_bands(sizes, sums, moving, fewest)
        if bands is None:
            continue
        # A branch just past a boundary stays where it was, if moving would cost more than it explains.
        centres = np.bincount(bands, sums) / np.bincount(bands, sizes)
        settled = (sizes * (sums / sizes - centres[:, None]) ** 2 + moving).argmin(axis=0)
        for groups in (settled, bands):
            if _in_order(groups[branch], level, count, fewest):
                corrected = _within_medians(groups, branch, level)
                if np.array_equal(corrected, groups):
                    return groups
                return corrected if _in_order(corrected[branch], level, count, fewest) else groups
    return np.zeros(len(sizes), dtype=np.int64)


def _costs_of_moving(branch: Integers, level: Floats, previous: Previous, group_tiers: list[int]) -> Floats:
    """(groups, branches): what it costs to put each branch in each group."""
    direction = np.sign(np.array(group_tiers)[:, None] - previous.tier) * (previous.tier > 0)
    contrary = direction != np.sign(level - previous.level)
    surges = (direction > 0) & (level > SURGE * previous.level)
    by_place = ((direction != 0) & ~surges) * (MOVE_COST + CONTRARY_COST * contrary) / len(branch)
    return np.array([np.bincount(branch, costs) for costs in by_place])


def _best_bands(sizes: Integers, sums: Floats, moving: Floats, fewest: int) -> Integers | None:
    """Put the branches in order of position, and find the boundaries of least cost, by dynamic programming."""
    order = np.argsort(sums / sizes, kind="stable")
    running = np.zeros((len(moving) + 2, len(order) + 1))
    running[:, 1:] = np.vstack([sizes, sums, moving])[:, order].cumsum(axis=1)
    # [i, j] is for a group of the branches from i up to j. What it explains of the variance is sum² / size.
    size, total = (row - row[:, None] for row in running[:2])
    unexplained = np.where(size >= fewest, -(total**2) / np.maximum(size, 1), np.inf)

    least = unexplained[0] + running[2]  # [j]: the least cost of the groups so far, if they end at j
    best_starts = []
    for moved in running[3:]:
        costs = (least - moved)[:, None] + unexplained
        best_starts.append(costs.argmin(axis=0))
        least = costs.min(axis=0) + moved
    if np.isinf(least[-1]):
        return None
    bands, boundary = np.zeros(len(order), dtype=np.int64), len(order)
    for starts in reversed(best_starts):
        boundary = starts[boundary]
        bands[order[boundary:]] += 1
    return bands


def _within_medians(groups: Integers, branch: Integers, level: Floats) -> Integers:
    """A branch whose level lies past a neighbouring group's median belongs to that group, whatever it costs."""
    typical, own = medians(groups[branch], level), np.bincount(branch, level) / np.bincount(branch)
    highest_passed = np.searchsorted(typical, own, side="right") - 1
    lowest_not_passed = np.searchsorted(typical, own, side="left")
    return groups.clip(highest_passed.clip(0), lowest_not_passed.clip(max=len(typical) - 1))


def _in_order(group: Integers, level: Floats, count: int, fewest: int) -> bool:
    """Whether each group is large enough, and has a higher median than the one below."""
    if np.bincount(group, minlength=count).min() < fewest:
        return False
    return bool((np.diff(medians(group, level)) > 0).all())


def medians(group: Integers, level: Floats) -> Floats:
    """The median level in each group, from 0. None may be empty.

    >>> medians(np.array([1, 0, 1, 0, 0]), np.array([8.0, 3, 6, 1, 2])).tolist()
    [2.0, 7.0]
    """
    ranked, sizes = level[np.lexsort((level, group))], np.bincount(group)
    firsts = sizes.cumsum() - sizes
    middle: Floats = (ranked[firsts + (sizes - 1) // 2] + ranked[firsts + sizes // 2]) / 2
    return middle
