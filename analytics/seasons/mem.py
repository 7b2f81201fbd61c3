"""The Moving Epidemic Method (Vega et al. 2013 and 2015), for many places at once.

Seasons are arrays of (places, seasons, length). A season that is not to be used is all NaN.
"""

from functools import cache

import numpy as np
from scipy.special import ndtri

from ..arrays import Booleans, Floats, Integers, ratio
from . import gaps

LEVELS = np.array([0.4, 0.9, 0.975])  # The share of seasons meant to stay under medium, high and very high.
_EPIDEMIC_LEVEL = 0.95
_LEAST_GAIN = 2.8  # The epidemic ends when another week adds less than this percentage of the season's total.
_POOL = 30  # weekly values, taken evenly from the seasons


def epidemics(seasons: Floats, weeks_per_period: float = 1) -> tuple[Integers, Integers]:
    """The first position of each season's epidemic, and its length. A gap counts as 0.

    >>> epidemics(np.array([0.0, 0, 0, 1, 30, 40, 28, 1, 0, 0, 0, 0]))
    (np.int64(3), np.int64(4))
    """
    length = seasons.shape[-1]
    running = np.cumsum(np.nan_to_num(seasons), axis=-1)
    running = np.concatenate([np.zeros_like(running[..., :1]), running], axis=-1)
    running = np.nan_to_num(ratio(100 * running, running[..., -1:]))
    share = np.zeros_like(running)
    first = np.zeros(running.shape, dtype=int)
    for span in range(1, length + 1):
        # Rounding lets equal totals tie, whatever the order in which they were added.
        totals = (running[..., span:] - running[..., :-span]).round(10)
        share[..., span] = totals.max(axis=-1)
        first[..., span] = totals.argmax(axis=-1)

    smoothed = np.maximum(np.einsum("...j,ij->...i", share, _smoother(length + 1, 1 / weeks_per_period)), 0)
    too_little = np.diff(smoothed, axis=-1) < _LEAST_GAIN * weeks_per_period
    spans = np.where(too_little.any(axis=-1), np.maximum(too_little.argmax(axis=-1), 1), length)
    return np.take_along_axis(first, spans[..., None], axis=-1)[..., 0][()], spans[()]


def published_thresholds(seasons: Floats) -> Floats:
    """(places, 4): the epidemic, medium, high and very high thresholds."""
    first, spans = epidemics(seasons)
    into_epidemic = np.arange(seasons.shape[-1]) - first[..., None]
    within = _pool(seasons, (into_epidemic >= 0) & (into_epidemic < spans[..., None]))
    offset = (within == 0).any(axis=-1, keepdims=True)
    logs = np.log(within + offset)
    intensity = np.exp(gaps.mean(logs)[:, None] + ndtri(LEVELS) * np.sqrt(gaps.variance(logs))[:, None]) - offset
    return np.column_stack([epidemic_threshold(seasons, first), intensity])


def epidemic_threshold(seasons: Floats, first: Integers, weeks_per_period: float = 1) -> Floats:
    """(places,): the level that the highest values before an epidemic seldom reach."""
    before = _pool(seasons, np.arange(seasons.shape[-1]) < first[..., None], weeks_per_period)
    threshold: Floats = gaps.mean(before) + ndtri(_EPIDEMIC_LEVEL) * np.sqrt(gaps.variance(before))
    return threshold


def _pool(seasons: Floats, chosen: Booleans, weeks_per_period: float = 1) -> Floats:
    """(places, seasons × length): each season's few highest chosen values, and NaN for the rest."""
    count = np.maximum(np.isfinite(seasons).any(axis=-1).sum(axis=-1), 1)
    from_each = np.maximum(np.round(_POOL / weeks_per_period / count), 1)
    descending = -np.sort(np.where(chosen, -seasons, np.nan), axis=-1)
    kept = np.arange(seasons.shape[-1]) < from_each[:, None, None]
    return np.where(kept, descending, np.nan).reshape(len(seasons), -1)


@cache
def _smoother(points: int, bandwidth: float) -> Floats:
    """The matrix of a local linear regression with a Gaussian kernel, on evenly spaced points."""
    offsets = np.arange(points) - np.arange(points)[:, None]
    kernel = np.exp(-0.5 * (offsets / bandwidth) ** 2)
    first_moment = (kernel * offsets).sum(axis=1, keepdims=True)
    second_moment = (kernel * offsets**2).sum(axis=1, keepdims=True)
    weights = kernel * (second_moment - offsets * first_moment)
    matrix: Floats = weights / weights.sum(axis=1, keepdims=True)
    return matrix
