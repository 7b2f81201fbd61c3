"""Boosted trees, pooled over places and horizons: one set for the change, and one for the size of its error.

A set for each of the 28 quantiles would be several times slower to fit.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ...arrays import Floats, Integers
from ..checkpoint import COMPACT, Arrays
from ..networks import Examples, Singles
from ..scoring import HORIZONS, QUANTILES, STEPS_AHEAD

FIRST_FIT = 26  # origins. Before this the data shows no season, and the networks know the practice as well.
_WAIT_GROWTH = 0.08  # In a long history, a fit lasts until there is this much more of it.
_SAMPLE = 30_000  # outcomes in a fit
_LARGEST_CHANGE = 1.2  # a step. A larger one is mostly a fault in reporting, and would sway a squared error.
_NOISE = 0.2  # added to the inputs, in standard deviations, which smooths the trees' steps
_TREES = {"max_leaf_nodes": 20, "min_samples_leaf": 60, "max_features": 0.25, "max_bins": 63, "early_stopping": False}
_FOR_CHANGE = {"max_iter": 80, "learning_rate": 0.12}
_FOR_ERROR = {"max_iter": 20, "learning_rate": 0.3, "loss": "poisson"}  # This loss keeps the size above 0.
_OPTIMISM = 1.15  # Errors on the examples that were fitted are this much smaller than on new ones.
_LEAST_ERROR = 1e-3


def tree_forecasts(
    examples: Examples, inputs: Singles, seed: int, wait: int, earlier: Arrays, tick: Callable[[], None]
) -> Arrays:
    """`changes` as (origins, places, HORIZONS, QUANTILES), going on from `earlier` ones. NaN before `FIRST_FIT`.

    A fit serves for at least `wait` origins.
    """
    changes = np.full((*inputs.shape[:2], HORIZONS, len(QUANTILES)), np.nan, dtype=COMPACT)
    done = len(earlier["changes"]) if earlier else 0
    if earlier:
        changes[:done] = earlier["changes"]
    for _ in range(done, min(FIRST_FIT, len(inputs))):
        tick()
    for fitted, stop in _fits(len(inputs), wait):
        served = slice(max(fitted, done), stop)
        wanted = np.isfinite(inputs[served]).any(axis=2)
        if wanted.any():
            changes[served][wanted] = _forecast(examples, fitted, seed, inputs[served][wanted])
        for _ in inputs[served]:
            tick()
    return {"changes": changes}


def _fits(origins: int, wait: int) -> Iterator[tuple[int, int]]:
    """The origin of each fit, and that of the next."""
    fitted = FIRST_FIT
    while fitted < origins:
        following = fitted + max(wait, round(_WAIT_GROWTH * fitted))
        yield fitted, following
        fitted = following


def _forecast(examples: Examples, fitted: int, seed: int, inputs: Singles) -> Floats:
    # Slow to import, and no cached outlook needs it. It must be loaded before its threads can be limited.
    from sklearn.ensemble import HistGradientBoostingRegressor

    with threadpool_limits(1, "openmp"):  # One thread gives the same sums on any machine, and is safe after a fork.
        return _Trees(HistGradientBoostingRegressor, examples, fitted, seed).predict(inputs)


class _Trees:
    """Changes are divided by the root of the horizon, so that all horizons can share the trees."""

    def __init__(self, regressor: Any, examples: Examples, now: int, seed: int) -> None:
        rng = np.random.default_rng([seed, now])
        known = examples.known_changes(slice(examples.before(now)), now)
        row, horizon = np.nonzero(np.isfinite(known))
        drawn = _drawn_once(examples.weight[row], rng)
        row, horizon = row[drawn], horizon[drawn]

        inputs = examples.inputs[row]
        inputs += _NOISE * np.nanstd(inputs, axis=0) * rng.standard_normal(inputs.shape, dtype=np.float32)
        inputs = np.column_stack([inputs, horizon])
        changes = (known[row, horizon] / np.sqrt(STEPS_AHEAD[horizon])).clip(-_LARGEST_CHANGE, _LARGEST_CHANGE)
        self._change = regressor(**_TREES, **_FOR_CHANGE, random_state=seed).fit(inputs, changes)
        errors = changes - self._change.predict(inputs)
        self._error = regressor(**_TREES, **_FOR_ERROR, random_state=seed)
        self._error.fit(inputs, np.abs(errors) + _LEAST_ERROR)
        self._quantiles = _OPTIMISM * np.quantile(errors / self._error.predict(inputs), QUANTILES)

    def predict(self, inputs: Singles) -> Floats:
        """(rows, HORIZONS, QUANTILES)"""
        each = np.column_stack([inputs.repeat(HORIZONS, axis=0), np.tile(np.arange(HORIZONS), len(inputs))])
        quantiles = self._change.predict(each)[:, None] + np.outer(self._error.predict(each), self._quantiles)
        return np.asarray(quantiles.reshape(len(inputs), HORIZONS, -1) * np.sqrt(STEPS_AHEAD)[:, None])


def _drawn_once(weights: Floats, rng: np.random.Generator) -> Integers:
    """A weighted sample without replacement: the first to arrive, if each comes at a rate that is its weight."""
    arrivals = rng.exponential(size=len(weights)) / weights
    return np.sort(np.argpartition(arrivals, min(_SAMPLE, len(weights) - 1))[:_SAMPLE])
