"""The standard groups as they looked at each origin, and the chance that a place changes group."""

from dataclasses import replace

import numpy as np
import scipy

from ..arrays import Floats, Integers
from ..dataset.dataset import Dataset
from ..groups.analysis import MOST_PLACES, analyze_curves
from ..groups.curves import Curves, Status, build_curves
from ..groups.options import Settings
from ..groups.steady import Previous
from ..repairs.cleaning import Cleaned
from .checkpoint import Arrays
from .scoring import FEWEST_EVENTS, SUREST

GROUPING = ("tier", "pull", "pulled_up", "transition_index", "equation_2")
_FEWEST_PERIODS = 3  # in a standard window
_REFIT_GROWTH = 1.2  # A regression is fitted again when its examples have grown by this factor.
_PULL_SCALE = 10  # Pull varies by tenths. Unscaled, the regression's penalty would flatten its effect.


def last_window(dataset: Dataset, metric: str, repairs: Cleaned) -> Curves | None:
    """The standard curves of the window that ends on the last date, or None if the data is shorter than one."""
    usual, period, periods = Settings(), dataset.period, len(dataset.calendar)
    length = max(period.nearest_to(usual.window), _FEWEST_PERIODS)
    if periods < length:
        return None
    start = max(periods - length - period.nearest_to(usual.smoothing), 0)
    series = replace(dataset.series[metric], values=repairs.values, editions=None, edition_dates=None)
    recent = replace(dataset, series={metric: series}, strata=()).since(dataset.dates[start])
    curves = build_curves(recent, replace(usual, clean=False))
    return replace(curves, flags=repairs.flags[:, start:], starts=curves.starts[-1:])


def grouped(curves: Curves | None, before: Arrays | None, places: int) -> Arrays:
    """The `GROUPING` of that window, carried on from the origin `before`, and who is `not_reporting` in it."""
    found: Arrays = {name: np.full(places, np.nan) for name in (*GROUPING, "group_level")}
    found |= {"tier": np.zeros(places, dtype=np.int8), "not_reporting": np.zeros(places, dtype=bool)}
    if curves is None:
        return found
    found["not_reporting"] = curves.window(0).status == Status.NOT_REPORTING
    if places > MOST_PLACES:
        return found
    analysis = analyze_curves(curves, previous=Previous(before["tier"], before["group_level"]) if before else None)
    carried = analysis.as_previous(0)
    indices = {name: getattr(analysis, name)[0].astype(float) for name in GROUPING if name != "tier"}
    return found | indices | {"tier": carried.tier, "group_level": carried.level}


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
