"""Train the networks on the short-term features: of the data so far, and of simulated epidemics."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import lru_cache

import numpy as np

from ...arrays import Integers
from ...dataset.calendar import Period
from ..checkpoint import Arrays, packed, part_of
from ..examples import History, Subject, gather
from ..networks import LONG_AGO, Examples, Learner
from ..steps import origins_of
from .simulation import simulated_epidemics

_HALF_LIFE = 39  # steps: variants, testing and reporting change within a year
_PRACTICE_WEIGHT = 0.5  # of a simulated example, against a real one
_SMOOTH = 0.15  # A curve with this roughness, or less, is about as smooth as real ones get.
_ROUGHNESS_POWER = -0.3  # Rough curves are drawn less often: their large errors would drown the others'.
_UPDATES_A_PLACE = 0.4  # at each origin: more places bring more to learn
_FEWEST_UPDATES, _MOST_UPDATES = 16, 64
_FIRST_ORIGINS = 26  # These get the most. However few the places, there is the practice to learn at first.


def short_term_forecasts(
    history: History, metrics: tuple[str, ...], seed: int, earlier: Arrays, tick: Callable[[], None]
) -> Arrays:
    """As `Learner.walk` gives them. `metrics` are those that the dataset holds."""
    subject = history.subject
    stored = part_of(earlier, "practice")
    practice = Examples(**stored) if stored else _practice(subject.period is Period.DAY, subject.metric, metrics, seed)
    learner = Learner(Examples.joined([practice, _examples(history)]), seed, _HALF_LIFE)
    inputs = np.where(history.usable[..., None], history.inputs, np.nan)
    return learner.walk(inputs, _updates(history), earlier, tick) | packed(practice=asdict(practice))


def _updates(history: History) -> Integers:
    updates = np.rint(_UPDATES_A_PLACE * history.usable.sum(axis=1)).clip(_FEWEST_UPDATES, _MOST_UPDATES)
    updates[:_FIRST_ORIGINS] = _MOST_UPDATES
    return np.asarray(updates, dtype=int)


def _examples(history: History) -> Examples:
    at = np.nonzero(history.usable)
    weight = (history.roughness[at] + _SMOOTH) ** _ROUGHNESS_POWER
    return Examples(history.inputs[at].astype(np.float32), history.changes[at].astype(np.float32), at[0], weight)


@lru_cache(maxsize=4)
def _practice(daily: bool, metric: str, metrics: tuple[str, ...], seed: int) -> Examples:
    period = Period.DAY if daily else Period.WEEK  # Weeks stand in for months.
    made_up = simulated_epidemics(period, metric, metrics, np.random.default_rng(seed))
    history = gather(Subject.of(made_up, metric), made_up, origins_of(made_up.calendar), with_groups=False)
    examples = _examples(history)
    return replace(examples, origin=np.full_like(examples.origin, LONG_AGO), weight=_PRACTICE_WEIGHT * examples.weight)
