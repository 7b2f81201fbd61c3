"""Simulated epidemics, for the networks to practise on while real examples are few.

They teach only what holds for any disease: a new one grows exponentially, growth persists for a while and then turns,
neighbours move together, small counts are noisy, one count lags another, and some places report in batches.
"""

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..dataset.calendar import Calendar, Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Measure
from ..dataset.series import Series

_PLACES, PRACTICE_WEEKS = 500, 26
_REGION = 10  # places
_RUN_UP = 200  # days before the first that is kept
_DELAY = 14  # days from cases to deaths


def simulated_like(dataset: Dataset, metric: str, rng: np.random.Generator) -> Dataset:
    """It has the cadence and the kinds of count of `dataset`, and none of its numbers."""
    period = Period.DAY if dataset.period is Period.DAY else Period.WEEK  # Weeks stand in for months.
    days, days_in_period = Period.WEEK.days * PRACTICE_WEEKS, period.days
    region = np.arange(_PLACES) // _REGION * _REGION  # Each takes its region's traits from its first place.
    people = np.exp(rng.uniform(11, 18.5, _PLACES))
    curves = _swings(region, days + _RUN_UP, rng) + _outbreaks(region, days + _RUN_UP, rng)
    expected = np.exp(curves + rng.normal(-11.5, 2, (_PLACES, 1))) * people[:, None]
    expected += rng.lognormal(-4.5, 1.5, (_PLACES, 1))  # stray cases from elsewhere
    means = {
        "cases": expected[:, -days:],
        "deaths": expected[:, -days - _DELAY : -_DELAY] * np.exp(rng.normal(-3.5, 1, (_PLACES, 1))),
    }
    steadiness, weekdays = (
        np.exp(rng.uniform(0, 4, (_PLACES, 1))),
        np.tile(rng.lognormal(0, 0.2, (_PLACES, 7)), PRACTICE_WEEKS),
    )
    reports = rng.random((_PLACES, days)) < rng.uniform(0.1, 2.3, (_PLACES, 1))

    def counts(mean: Floats) -> Series:
        daily = rng.poisson(mean * weekdays * rng.gamma(steadiness, 1 / steadiness, mean.shape)).astype(float)
        daily = np.diff(np.maximum.accumulate(daily.cumsum(axis=1) * reports, axis=1), prepend=0)
        values = daily.reshape(_PLACES, -1, days_in_period).sum(axis=2)
        return Series.plain(Measure(metric), values)

    follows = metric != "cases" and "cases" in dataset.series
    kinds = {name: name for name in means if name in dataset.series} | {metric: "deaths" if follows else "cases"}
    lat, lon = (rng.uniform(-most, most, _PLACES)[region] + rng.normal(size=_PLACES) for most in (60, 180))
    places = pd.DataFrame({"population": people, "lat": lat, "lon": lon})
    calendar = Calendar.starting(period, "2000-01-01", days // days_in_period)
    return Dataset(places, calendar, {name: counts(means[kind]) for name, kind in kinds.items()})


def _swings(region: Integers, days: int, rng: np.random.Generator) -> Floats:
    """Log curves: damped swings that are pushed about at random. Each partly follows its region's, some days late."""
    turns, memory = 2 * np.pi / rng.uniform(120, 300, _PLACES), np.exp(-1 / rng.uniform(15, 45, _PLACES))
    swings = rng.standard_t(4, (_PLACES, days))
    for day in range(1, days):
        swings[:, day] += 2 * memory * np.cos(turns) * swings[:, day - 1] - memory**2 * swings[:, day - 2] * (day > 1)
    swings /= swings.std(axis=1, keepdims=True)
    shared = swings[region[:, None], (np.arange(days) - rng.integers(0, 15, (_PLACES, 1))).clip(0)]
    share = rng.uniform(0, 0.9, (_PLACES, 1))[region]
    mixed: Floats = np.sqrt(share) * shared + np.sqrt(1 - share) * np.roll(swings, 1, axis=0)
    return mixed * rng.uniform(0.4, 1.8, (_PLACES, 1))


def _outbreaks(region: Integers, days: int, rng: np.random.Generator) -> Floats:
    """To add to log curves: in some regions the disease is new. It grows exponentially, then levels off or dies out."""
    new = rng.random((_PLACES, 1))[region] < 0.4
    growth = np.exp(rng.uniform(np.log(0.04), np.log(0.3), (_PLACES, 1)))[region]  # a day
    decline = growth * rng.uniform(0.3, 1, (_PLACES, 1))
    since_turn = np.arange(days) - rng.uniform(_RUN_UP, days, (_PLACES, 1))[region] - rng.normal(0, 10, (_PLACES, 1))
    before, after = (2 * np.logaddexp(0, slope / 2) for slope in (-growth * since_turn, decline * (since_turn - 10)))
    outbreaks: Floats = -(before + after * (rng.random((_PLACES, 1)) < 0.5)) * new
    return outbreaks
