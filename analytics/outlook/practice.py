"""Simulated epidemics, for the networks to practise on while real examples are few.

They teach only what holds for any disease: growth persists for a while and then turns, small counts are noisy,
one count lags another, and some places report in batches.
"""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.dataset import Counts, Dataset

_PLACES, PRACTICE_WEEKS = 500, 26
_DELAY = 14  # days from cases to deaths


def simulated_like(dataset: Dataset, metric: str, rng: np.random.Generator) -> Dataset:
    """It has the cadence and the kinds of count of `dataset`, and none of its numbers."""
    days = 7 * PRACTICE_WEEKS
    shape = _PLACES, days + 200
    # Each log curve is a damped swing, pushed about at random.
    turns, memory = 2 * np.pi / rng.uniform(120, 300, _PLACES), np.exp(-1 / rng.uniform(15, 45, _PLACES))
    swings = rng.standard_t(4, shape)
    for day in range(1, shape[1]):
        swings[:, day] += 2 * memory * np.cos(turns) * swings[:, day - 1] - memory**2 * swings[:, day - 2] * (day > 1)
    swings *= rng.uniform(0.4, 1.8, (_PLACES, 1)) / swings.std(axis=1, keepdims=True)
    people = np.exp(rng.uniform(11, 18.5, _PLACES))
    expected = np.exp(swings + rng.normal(-12.5, 2, (_PLACES, 1))) * people[:, None]
    means = {
        "cases": expected[:, -days:],
        "deaths": expected[:, -days - _DELAY : -_DELAY] * np.exp(rng.normal(-3.5, 1, (_PLACES, 1))),
    }
    steadiness, weekdays = (
        np.exp(rng.uniform(0, 4, (_PLACES, 1))),
        np.tile(rng.lognormal(0, 0.2, (_PLACES, 7)), PRACTICE_WEEKS),
    )
    reports = rng.random((_PLACES, days)) < rng.uniform(0.1, 2.3, (_PLACES, 1))

    def counts(mean: Floats) -> Counts:
        daily = rng.poisson(mean * weekdays * rng.gamma(steadiness, 1 / steadiness, mean.shape)).astype(float)
        daily = np.diff(np.maximum.accumulate(daily.cumsum(axis=1) * reports, axis=1), prepend=0)
        values = daily.reshape(_PLACES, -1, dataset.period).sum(axis=2)
        return Counts(values, np.zeros(_PLACES), np.full(_PLACES, values.shape[1]))

    follows = metric != "cases" and "cases" in dataset.counts
    kinds = {name: name for name in means if name in dataset.counts} | {metric: "deaths" if follows else "cases"}
    places = pd.DataFrame({"population": people, "lat": np.nan, "lon": np.nan})
    dates = np.datetime64("2000-01-01") + np.arange(0, days, dataset.period)
    return Dataset(places, dates, dataset.period, {name: counts(means[kind]) for name, kind in kinds.items()})
