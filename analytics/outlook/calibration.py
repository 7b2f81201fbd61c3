"""Correct the models by their own record so far, and use them only while that record beats the baseline's."""

import numpy as np
import scipy

from ..arrays import Booleans, Floats
from .scoring import HORIZONS, MEDIAN

# Errors come in spells, so past errors understate the next ones. The widest interval aims a little high.
_COVERAGE = np.array([0.5, 0.8, 0.955])
_USUAL_WIDENING, _USUAL_WEIGHT = 1.2, 100  # before there is a record, and how many outcomes that is worth
_WIDENING_WEEKS = 26
_REFIT_GROWTH = 1.05  # A regression is fitted again when its examples have grown by this factor.
FEWEST_EVENTS = 10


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


def rolling_chance(inputs: Floats, events: Floats, delay: int) -> Floats:
    """(origins, places): the chance of an event, by logistic regression on the outcomes known at each origin.

    An origin's `events` become known `delay` origins later. The chance is NaN until there are enough of them.
    """
    from sklearn.linear_model import LogisticRegression  # Slow to import, and no cached outlook needs it.

    usable = np.isfinite(inputs).all(axis=2)
    origin, place = np.nonzero(usable & np.isfinite(events))
    chances, model, fitted_on = np.full(events.shape, np.nan), None, 0
    for now in range(len(events)):
        known = int(np.searchsorted(origin, now - delay, side="right"))
        at = origin[:known], place[:known]
        if known >= fitted_on * _REFIT_GROWTH and FEWEST_EVENTS <= events[at].sum() <= known - FEWEST_EVENTS:
            model, fitted_on = LogisticRegression(solver="newton-cholesky").fit(inputs[at], events[at]), known
        if model is not None:
            chances[now] = scipy.special.expit(inputs[now] @ model.coef_[0] + model.intercept_)
    return chances


def known_sum(values: Floats, delay: int) -> Floats:
    """At each origin: the sum over places and over the origins that are at least `delay` older."""
    return np.concatenate([np.zeros(delay), np.nansum(values, axis=1).cumsum()])[: len(values)]


def ahead_so_far(gains: Floats, delays: list[int]) -> Booleans:
    """At each origin: whether the `gains` (origins, places, delays) that were known by then add up to a gain."""
    total = sum(known_sum(gains[..., column], delay) for column, delay in enumerate(delays))
    return np.asarray(total) > 0
