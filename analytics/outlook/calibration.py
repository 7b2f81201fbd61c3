"""Correct the models by their own record so far, and use them only while that record beats the baseline's."""

import numpy as np

from ..arrays import Booleans, Floats
from .scoring import FEWEST_EVENTS as FEWEST_EVENTS
from .scoring import HORIZONS, MEDIAN

# Errors come in spells, so past errors understate the next ones. The widest interval aims a little high.
_COVERAGE = np.array([0.5, 0.8, 0.955])
_USUAL_WIDENING, _USUAL_WEIGHT = 1.2, 100  # before there is a record, and how many outcomes that is worth
_WIDENING_WEEKS = 26


def widened(quantiles: Floats, observed: Floats, counted: Booleans) -> Floats:
    """Stretch each interval about the median, by the factor that would have given it its coverage lately.

    `quantiles` is (origins, places, HORIZONS, QUANTILES). Only the forecasts that are `counted` teach the factor.
    """
    median = quantiles[..., MEDIAN, None]
    error, reach = observed[..., None] - median, quantiles - median
    needed = np.abs(error) / np.where(error > 0, reach[..., MEDIAN + 1 :], -reach[..., MEDIAN - 1 :: -1]).clip(0.02)
    scored = counted[..., None] & np.isfinite(needed[..., 0])
    factors = np.full((len(quantiles), 1, HORIZONS, MEDIAN), _USUAL_WIDENING)
    for now, step in np.ndindex(len(quantiles), HORIZONS):
        lately = slice(max(now - step - _WIDENING_WEEKS, 0), max(now - step, 0))
        if len(past := np.sort(needed[lately, :, step][scored[lately, :, step]], axis=0)):
            found = past[(_COVERAGE * len(past)).astype(int), np.arange(MEDIAN)].clip(max=4)
            factors[now, 0, step] += (found - _USUAL_WIDENING) * len(past) / (len(past) + _USUAL_WEIGHT)
    stretch = np.concatenate([factors[..., ::-1], factors[..., :1], factors], axis=-1)
    return np.sort(median + reach * stretch)


def known_sum(values: Floats, delay: int) -> Floats:
    """At each origin: the sum over places and over the origins that are at least `delay` older."""
    return np.concatenate([np.zeros(delay), np.nansum(values, axis=1).cumsum()])[: len(values)]


def ahead_so_far(gains: Floats, delays: list[int]) -> Booleans:
    """At each origin: whether the `gains` (origins, places, delays) that were known by then add up to a gain."""
    total = sum(known_sum(gains[..., column], delay) for column, delay in enumerate(delays))
    return np.asarray(total) > 0
