"""Whether a place has a yearly season, and the month in which it starts."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..arrays import Booleans, Floats, Integers, ratio
from . import gaps
from .curves import Curves

_YEARS = 12  # Ten seasons to learn from, and two that may be left out.
_FEWEST_MONTHS = 6  # Many systems report only from October to May.
_LEAST_LIKENESS = 0.25  # Below this, the time of year says too little about the level to be of use.
_CHANCE_LIKENESS = 0.9  # With this over the root of the pairs of years, under a tenth of wandering curves pass.
_LEAST_SWING = 0.2  # in logs, from the usual year's quietest month to its busiest
_MOSTLY_SEASONAL = 0.4  # With this share of places seasonal, the disease is, and the others need less proof:
_LIKE_THE_REST = 0.5  # only that their usual year correlates this well with those places'.
_SHARED_WITHIN = 2  # months. A start this near the commonest is moved to it, so that neighbours can be compared.


@dataclass(frozen=True)
class Starts:
    month: Integers  # (places,) 1 to 12
    seasonal: Booleans  # (places,)


def find_starts(curves: Curves) -> Starts:
    """A season starts in the month furthest from the place's usual activity, if its years are alike at all."""
    places = len(curves.values)
    if not len(curves.dates):
        return Starts(np.ones(places, dtype=int), np.zeros(places, dtype=bool))
    levels = _monthly_levels(curves)
    swings = _swings(levels)
    seasonal = _years_are_alike(swings) & _swings_enough(swings)
    seasonal |= _like_the_seasonal(swings.sum(axis=1), seasonal)

    calendar_months = (curves.months[-1] + 1 + np.arange(12)) % 12
    activity = _activity(levels[..., np.argsort(calendar_months)])
    own = activity.argmin(axis=1)
    voters = seasonal if seasonal.any() else np.ones(places, dtype=bool)
    common = _commonest(own[voters], activity[voters])
    shares_start = (_months_apart(own, common) <= _SHARED_WITHIN) | ~seasonal
    return Starts(np.where(shares_start, common, own) + 1, seasonal)


def _monthly_levels(curves: Curves) -> Floats:
    """(places, years, 12): the mean of each month, ending with the newest."""
    first_month = curves.months[-1] + 1 - 12 * _YEARS
    recent = curves.months >= first_month
    months, firsts = np.unique(curves.months[recent], return_index=True)
    values = curves.values[:, recent]
    totals, counts = (
        np.add.reduceat(each, firsts, axis=1) for each in (np.nan_to_num(values), np.isfinite(values) * 1.0)
    )
    levels = np.full((len(values), 12 * _YEARS), np.nan)
    levels[:, months - first_month] = ratio(totals, counts)
    return levels.reshape(len(values), _YEARS, 12)


def _swings(levels: Floats) -> Floats:
    """Each month's log level against the year around it, so that a long rise does not pass for a season."""
    flat = levels.reshape(len(levels), -1)
    offset = 0.2 * gaps.mean(flat)[:, None]  # Keeps the noise of near-empty months small.
    logs = np.log(ratio(flat + offset, offset))
    known = np.isfinite(logs)
    around = ratio(
        uniform_filter1d(np.nan_to_num(logs), 13, mode="constant"), uniform_filter1d(known * 1.0, 13, mode="constant")
    )
    swings = (logs - around).reshape(levels.shape)
    swings[np.isfinite(swings).sum(axis=-1) < _FEWEST_MONTHS] = np.nan
    return np.nan_to_num(swings - gaps.mean(swings)[..., None]).round(9)


def _years_are_alike(swings: Floats) -> Booleans:
    """By the mean correlation between pairs of years, in which a year with hardly any swing hardly counts."""
    sizes = np.linalg.norm(swings, axis=-1)
    own = (sizes**2).sum(axis=1)
    likeness = ratio((swings.sum(axis=1) ** 2).sum(axis=1) - own, sizes.sum(axis=1) ** 2 - own)
    years = (sizes > 0).sum(axis=1)
    pairs = np.maximum(years * (years - 1) / 2, 1)
    alike: Booleans = (years >= 2) & (likeness >= np.maximum(_LEAST_LIKENESS, _CHANCE_LIKENESS / np.sqrt(pairs)))
    return alike


def _swings_enough(swings: Floats) -> Booleans:
    """What is left of a steady rise is tiny, but the same in every year."""
    usual = gaps.median(np.where(swings == 0, np.nan, swings).transpose(0, 2, 1))
    enough: Booleans = gaps.highest(usual) + gaps.highest(-usual) >= _LEAST_SWING
    return enough


def _like_the_seasonal(usual: Floats, seasonal: Booleans) -> Booleans:
    """A few noisy winters prove little alone, but enough beside many places with the same pattern."""
    sizes = np.linalg.norm(usual, axis=1)
    if seasonal.sum() <= _MOSTLY_SEASONAL * (sizes > 0).sum():
        return seasonal
    common = (usual[seasonal] / sizes[seasonal, None]).sum(axis=0)
    alike: Booleans = ratio(usual @ common, sizes * np.linalg.norm(common)) >= _LIKE_THE_REST
    return alike


def _activity(levels: Floats) -> Floats:
    """(places, 12): the usual activity around each month's first day. A month never reported counts as quiet."""
    shapes = ratio(levels, gaps.highest(levels)[..., None])
    usual = np.nan_to_num(gaps.mean(shapes, axis=1))
    apart = (np.arange(12)[:, None] + 0.5 - np.arange(12) + 6) % 12 - 6
    nearness = np.exp(-0.5 * (apart / 2.5) ** 2)  # Wide enough to find the middle of a long, empty summer.
    activity: Floats = usual @ nearness
    return activity


def _commonest(own: Integers, activity: Floats) -> int:
    """The quietest month of the largest set of places whose own starts are close together."""
    near = _months_apart(np.arange(12)[:, None], own) <= _SHARED_WITHIN
    largest_set = near[near.sum(axis=1).argmax()]
    return int(activity[largest_set].sum(axis=0).argmin())


def _months_apart(first: Integers, second: Integers | int) -> Integers:
    apart: Integers = np.abs((first - second + 6) % 12 - 6)
    return apart
