"""Spread the second layer's points, many of which coincide, so that no dot hides another. Sizes are in pixels."""

from functools import lru_cache

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers
from waveatlas.analytics.nudging import nudged_apart
from waveatlas.analytics.peers.result import Peers

MOST_NAMED = 20  # Up to this many dots have names under them.
NAME_ROOM = np.array([110, 42])
_CANVAS, _NARROW_CANVAS = (800, 430), (335, 470)  # roughly what the stylesheet gives
_COVERED = 0.27  # of the canvas, by the dots: more would leave no space between the groups
_SMALLEST_GAP, _LARGEST_GAP = 3, 21  # between two dots' middles
_INSIDE = 0.85  # of the canvas is spanned at first, which leaves room for the piles to open
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_PACKING = 0.56  # about 1/√π: a sunflower with this step gives each seed one gap squared
_NUDGES, _NUDGE = 40, 0.5
_DOT = 0.92  # of the gap, which leaves a hairline between dots


@lru_cache(maxsize=8)
def spaced_out(peers: Peers, narrow: bool) -> tuple[Floats, float]:
    """The dots' positions and their diameter.

    Places on one point start as a sunflower around it, group by group; then any that touch push each other away.
    """
    canvas = np.array(_NARROW_CANVAS if narrow else _CANVAS)
    gap = float(np.clip(np.sqrt(_COVERED * canvas.prod() / len(peers.group)), _SMALLEST_GAP, _LARGEST_GAP))
    # With names, the same is done on a shrunken canvas, which is then stretched.
    stretch = NAME_ROOM / gap if len(peers.group) <= MOST_NAMED else 1
    canvas = canvas / stretch
    extent = np.ptp(peers.points, axis=0)
    points = (peers.points - peers.points.min(axis=0)) / np.where(extent, extent, 1) * canvas * _INSIDE
    points += gap * _sunflower(_turns(points, peers.group))
    for _ in range(_NUDGES):
        points = nudged_apart(points, gap, _NUDGE)
    shrinking = min(1, *(canvas / (np.ptp(points, axis=0) + gap)))  # if they have outgrown the canvas
    return points * stretch, gap * _DOT * shrinking


def _turns(points: Floats, groups: Integers) -> Integers:
    """Each point's number, from 0, among those on the same pixel, in the order of their groups."""
    piles = np.unique(points.round(), axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort((groups, piles))
    pile_starts = np.searchsorted(piles[order], piles[order])
    turns = np.empty(len(order), dtype=np.int64)
    turns[order] = np.arange(len(order)) - pile_starts
    return turns


def _sunflower(turns: Integers) -> Floats:
    """(points, 2): offsets from the middle, in gaps."""
    angle, radius = turns * _GOLDEN_ANGLE, _PACKING * np.sqrt(turns + 0.5)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
