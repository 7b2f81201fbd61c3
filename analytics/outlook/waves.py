"""A wave: at least two of the next four steps each reach twice the mean of the last two, and a floor."""

import re

import numpy as np

from ..arrays import Booleans, Floats
from ..dataset.calendar import Period
from ..dataset.measure import Measure
from .units import Units

HIGHEST_FLOOR = 70.0  # per million a week: the floor for COVID-19 cases
FEWEST_PEOPLE = 10  # a step. A low floor alone would make a wave of one person.
SMALL_WAVE = 20  # people a step. Waves of fewer come last on the watchlist.
OVERDUE = 0.6  # With less than this share of the last two steps reported, merely resuming would nearly be a wave.
WARNING = 0.4  # the chance from which a place is on the watchlist
_HIGH_PLACES = 0.9  # The floor follows the level that a tenth of the places exceed, which no one outlier can move.
_FLOOR_DIVISOR = 5  # A rise that ends under a fifth of that level is no wave.
_ROUND_NUMBERS = np.outer(10.0 ** np.arange(-3, 13), (1, 2, 5)).ravel()
_NOT_ILLNESS = re.compile(r"recover|vaccin|\b(doses?|tests?|tested|specimens?|providers?)\b")
_ILLNESS = re.compile(r"positiv|detect|cases")


def has_waves(measure: Measure) -> bool:
    """A rise in recoveries, tests or vaccinations is not a wave of disease.

    >>> [has_waves(Measure(name)) for name in ("cases", "recoveries", "new_tests", "positive tests")]
    [True, False, False, True]
    """
    name = measure.name.casefold().replace("_", " ")
    return bool(_ILLNESS.search(name)) or not _NOT_ILLNESS.search(name)


def highest_floor(measure: Measure, step: Period) -> float:
    """Per million a step. A share or a level has none."""
    return HIGHEST_FLOOR * step.mean_days / Period.WEEK.mean_days if measure.is_incidence else np.inf


def floors_from(newest: Floats, units: Units, step: Period, is_total: Booleans) -> Floats:
    """(origins,) from (origins, places): a fifth of the highest level that a tenth of places have had at once.

    It is rounded down to 1, 2 or 5 times a power of ten, so it seldom changes.
    """
    levels = (newest / units.per_level)[:, units.in_same_unit & ~is_total]
    high = [np.quantile(row[row >= 0], _HIGH_PLACES) if (row >= 0).any() else 0 for row in levels]
    exact = np.maximum.accumulate(high) / _FLOOR_DIVISOR
    rounded = _ROUND_NUMBERS[np.maximum(np.searchsorted(_ROUND_NUMBERS, exact, side="right") - 1, 0)]
    highest = highest_floor(units.measure, step)
    return np.where(exact >= highest, highest, rounded)


def lowest_waves(floors: Floats, units: Units, needs_people: Booleans) -> Floats:
    """(origins, places): the floors in the models' numbers, and at least `FEWEST_PEOPLE` where that is needed."""
    fewest = np.where(needs_people, FEWEST_PEOPLE, 0)
    return np.maximum(np.outer(floors, units.per_level * units.in_same_unit), fewest[:, None])


def second_highest(steps: Floats) -> Floats:
    """Of the last axis, or NaN if a step is unknown. A wave starts if this reaches the threshold."""
    return np.where(np.isnan(steps).any(axis=-1), np.nan, np.sort(steps)[..., -2])


def started(following: Floats, threshold: Floats) -> Floats:
    """1 or 0, and NaN where it is not known yet.

    >>> started(np.array([[90.0, 250, 180, 200], [90, 250, 180, 199]]), np.array([200.0, 200]))
    array([1., 0.])
    """
    level = second_highest(following)
    return np.where(np.isnan(level + threshold), np.nan, level >= threshold)
