"""A wave: at least two of the next four weeks each reach twice the mean of the last two, and a floor."""

import numpy as np

from ..arrays import Floats

HIGHEST_FLOOR = 70.0  # per million a week: the floor for COVID-19 cases
FEWEST_PEOPLE = 10  # a week
OVERDUE = 0.6  # With less than this share of the last two weeks reported, merely resuming would nearly be a wave.
WARNING = 0.4  # the chance from which a place is on the watchlist
_ROUND_NUMBERS = np.outer(10.0 ** np.arange(-3, 2), (1, 2, 5)).ravel()


def _floors(rates: Floats) -> Floats:
    """For each origin of (origins, places): a fifth of the highest rate that a tenth of places have had at once.

    It is rounded down to 1, 2 or 5 times a power of ten, so it seldom changes.
    """
    tops = [np.quantile(row[row >= 0], 0.9) if (row >= 0).any() else 0 for row in rates]
    share = np.maximum.accumulate(tops) / 5
    rounded = _ROUND_NUMBERS[np.maximum(np.searchsorted(_ROUND_NUMBERS, share, side="right") - 1, 0)]
    return np.where(share >= HIGHEST_FLOOR, HIGHEST_FLOOR, rounded)


def thresholds(fortnights: Floats, cleaned: Floats, millions: Floats, floor: float) -> tuple[Floats, Floats]:
    """The floor at each origin, and the weekly count that each place must reach. A `floor` of 0 is from the data.

    A low floor alone would make a wave of one person, so one from the data also asks for `FEWEST_PEOPLE`.
    """
    floors = np.full(len(cleaned), floor) if floor else _floors(cleaned / millions)
    fewest = FEWEST_PEOPLE * ((floors < HIGHEST_FLOOR) & (not floor))
    return floors, np.maximum(fortnights, np.maximum(np.outer(floors, millions), fewest[:, None]))


def second_highest(weeks: Floats) -> Floats:
    """Of the last axis, or NaN if a week is unknown. A wave starts if this reaches the threshold."""
    return np.where(np.isnan(weeks).any(axis=-1), np.nan, np.sort(weeks)[..., -2])


def started(following: Floats, threshold: Floats) -> Floats:
    """1 or 0, and NaN where it is not known yet.

    >>> started(np.array([[90.0, 250, 180, 200], [90, 250, 180, 199]]), np.array([200.0, 200]))
    array([1., 0.])
    """
    level = second_highest(following)
    return np.where(np.isnan(level + threshold), np.nan, level >= threshold)
