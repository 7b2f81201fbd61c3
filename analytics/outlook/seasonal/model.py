"""Train networks and boosted trees on the seasonal features: of the data, of related data and of simulated seasons."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...arrays import Days, Floats
from ...dataset.calendar import Period
from ...dataset.dataset import Dataset
from ..checkpoint import Arrays
from ..examples import History
from ..networks import LONG_AGO, Examples, Learner
from ..public_holidays import days_from_break
from .features import Panel, describe, examples_of
from .related import place_among, related_panels
from .simulation import simulated_seasons
from .trees import tree_forecasts

_OWN_WEIGHT, _RELATED_WEIGHT, _PRACTICE_WEIGHT = 4.0, 1.0, 0.6  # of one example
_FIRST_YEAR_WEIGHT = 0.2  # A simulated place's first year shows how to do without earlier seasons, and nothing more.
_UPDATES, _FIRST_UPDATES = 24, 200  # at each origin, and at the first, which has all of the practice to learn
_WAIT = 10  # origins between two fits of the trees: a few in each season
_WAIT_IF_DAILY = 26  # There the short-term model soon has most of the weight, and the time is better spent on it.


class SeasonalModels:
    """Their forecasts are changes on the seasonal scale: see `as_changes`."""

    def __init__(self, dataset: Dataset, history: History, origins: Days, seed: int) -> None:
        subject, self._seed = history.subject, seed
        self._wait = _WAIT_IF_DAILY if subject.period is Period.DAY else _WAIT
        self._own = Panel(
            subject.step,
            origins,
            np.where(history.usable[..., None], history.curve, np.nan),
            history.outcome,
            days_from_break(subject.countries, origins),
            subject.positions[:, 0],
            np.zeros(len(subject.countries), dtype=int),
        )
        self._inputs = describe(self._own, is_own=True)
        parts = [
            _practice(subject.step, seed),
            examples_of(self._own, self._inputs, np.arange(len(origins)), _OWN_WEIGHT),
        ]
        for panel in related_panels(dataset, subject.metric, origins, subject.step):
            origin = place_among(origins, panel.dates, subject.step)
            parts.append(examples_of(panel, describe(panel, is_own=False), origin, _RELATED_WEIGHT))
        self._examples = Examples.joined(parts)

    def networks(self, earlier: Arrays, tick: Callable[[], None]) -> Arrays:
        updates = np.where(np.arange(len(self._inputs)) == 0, _FIRST_UPDATES, _UPDATES)
        return Learner(self._examples, self._seed).walk(self._inputs, updates, earlier, tick)

    def trees(self, earlier: Arrays, tick: Callable[[], None]) -> Arrays:
        return tree_forecasts(self._examples, self._inputs, self._seed, self._wait, earlier, tick)

    def as_changes(self, forecasts: Floats) -> Floats:
        """In log(1 + n), as the other models give them."""
        return np.log1p(self._own.values_after(forecasts.astype(float))) - np.log1p(self._own.newest)[..., None, None]


@lru_cache(maxsize=2)
def _practice(step: Period, seed: int) -> Examples:
    panel = simulated_seasons(step, np.random.default_rng(seed))
    examples = examples_of(panel, describe(panel, is_own=False), np.arange(len(panel.dates)), _PRACTICE_WEIGHT)
    in_first_year = panel.dates[examples.origin] < panel.dates[0] + np.timedelta64(365, "D")
    weight = examples.weight * np.where(in_first_year, _FIRST_YEAR_WEIGHT, 1)
    return replace(examples, origin=np.full_like(examples.origin, LONG_AGO), weight=weight)
