"""The standard groups as they looked at each origin, and the chance that a place changes group."""

from dataclasses import replace
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..dataset.dataset import Dataset
from ..groups.analysis import analyze_curves
from ..groups.curves import build_curves
from ..groups.options import Settings
from .scoring import FEWEST_EVENTS, SUREST

GROUPING = ("tier", "pull", "pulled_up", "transition_index", "equation_2")
_FEWEST_PERIODS = 2  # in a window
_REFIT_GROWTH = 1.05  # A regression is fitted again when its examples have grown by this factor.
_PULL_SCALE = 10  # Pull varies by tenths. Unscaled, the regression's penalty would flatten its effect.


def window_length(dataset: Dataset) -> int:
    """The periods in a standard window."""
    return max(dataset.period.nearest_to(Settings().window), _FEWEST_PERIODS)


def last_groups(dataset: Dataset, metric: str, repaired: Floats) -> dict[str, NDArray[Any]]:
    """The `GROUPING` of the window that ends on the last date, from values that were `repaired` with nothing later."""
    usual, places = Settings(), len(dataset.places)
    if len(dataset.calendar) < window_length(dataset):
        return {name: np.full(places, 0 if name == "tier" else np.nan) for name in GROUPING}
    needed = window_length(dataset) + dataset.period.nearest_to(usual.smoothing)
    start = max(len(dataset.calendar) - needed, 0)
    series = replace(dataset.series[metric], values=repaired, ended=np.full(places, repaired.shape[1]), incomplete=0)
    recent = replace(
        dataset, calendar=dataset.calendar.part(slice(start, None)), series={metric: series.from_period(start)}
    )
    analysis = analyze_curves(build_curves(recent, replace(usual, clean=False, step=usual.window)))
    found = {name: getattr(analysis, name)[-1] for name in GROUPING}
    if analysis.group_count[-1] <= 1:
        found["tier"] = np.zeros_like(found["tier"])
    return found


def moves(tier: Integers) -> Floats:
    """(origins, places): +1 if the next origin has a higher group, −1 for a lower, and NaN if either has none."""
    known = np.where(tier > 0, tier, np.nan)
    return np.sign(np.diff(known, axis=0, append=np.nan))


def move_chances(tier: Integers, pull: Floats, pulled_up: Floats) -> tuple[Floats, Floats]:
    """The chance of a higher and of a lower group a step later, from pull and its direction."""
    moved, strength = moves(tier), _PULL_SCALE * np.where(tier > 0, pull, np.nan)

    def chance(direction: int, pulled_that_way: Floats, last_tier: int) -> Floats:
        inputs = np.dstack([strength * pulled_that_way, strength * (1 - pulled_that_way), pulled_that_way])
        can_move = tier != last_tier
        events = np.where(np.isfinite(moved) & can_move, moved == direction, np.nan)
        return np.asarray(np.minimum(rolling_chance(inputs, events, 1), SUREST) * can_move)

    up, down = chance(1, pulled_up, Settings().groups), chance(-1, 1 - pulled_up, 1)
    total = np.maximum(up + down, 1)  # NaN unless both are known
    return up / total, down / total


def rolling_chance(inputs: Floats, events: Floats, delay: int) -> Floats:
    """(origins, places): the chance of an event, by logistic regression on the outcomes known at each origin.

    An origin's `events` become known `delay` origins later. The chance is NaN until there are enough of them.
    """
    from sklearn.linear_model import LogisticRegression  # Slow to import, and no cached outlook needs it.

    origin, place = np.nonzero(np.isfinite(inputs).all(axis=2) & np.isfinite(events))
    chances = np.full(events.shape, np.nan)
    model, fitted_on = None, 0
    for now in range(len(events)):
        known = int(np.searchsorted(origin, now - delay, side="right"))
        at = origin[:known], place[:known]
        enough_of_each = FEWEST_EVENTS <= events[at].sum() <= known - FEWEST_EVENTS
        if enough_of_each and known >= fitted_on * _REFIT_GROWTH:
            model, fitted_on = LogisticRegression(solver="newton-cholesky").fit(inputs[at], events[at]), known
        if model is not None:
            chances[now] = scipy.special.expit(inputs[now] @ model.coef_[0] + model.intercept_)
    return chances
