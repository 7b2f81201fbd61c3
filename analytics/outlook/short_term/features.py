"""What the short-term model is told about each place, from one snapshot. Growth is a difference of log(1 + n).

The numbers in the features' names count steps, except after "last", where they count days.
"""

import numpy as np
import scipy

from ...arrays import Floats, ratio
from ...repairs.cleaning import Flag
from ..snapshot import Recent

Features = dict[str, Floats]
log = np.log1p

_TURN_STEPS = 26  # how far back the last peak and trough are looked for
_HALF_A_CASE = 0.5  # added to both sides of a ratio of counts, so that zeros leave it finite
_LEAST_SHARE = 0.05  # of a week: days that usually hold less say little about the whole of it
_LEAST_ROUGHNESS = 0.05  # keeps the log of a perfectly smooth curve's roughness finite
_NEIGHBOURS = 45  # three times the longer reach, beyond which weights are under 5%
_REACHES = (3, 15)  # a neighbour's weight falls by a factor of e over this many places
_STEEPEST = 1.5  # Steeper growth in a neighbour is more often a fault in reporting than real.
_TRUSTED_COUNT = 200  # From this many a step, chance moves a neighbour's growth by 10% or less.
_NO_WEIGHT = 1e-3  # keeps a mean over no neighbours at 0
_MOST_LEADERS = 400  # the largest places only, so that the work grows in line with the number of places
_LEADER_STEPS = 43  # how much of two curves is compared
_FLATTEST = 0.1  # added to the spread of a curve's growth, so that a flat curve resembles none
_LIKENESS = 12  # A correlation that is higher by 0.1 gives a leader about three times the weight.
_RATE_LIKENESS = 2  # A place at twice the rate gets about 40% of the weight.


def describe(own: Recent, companion: Recent, per_level: Floats, positions: Floats, year: int) -> Features:
    """A column for each feature, NaN where it is unknown. Every place's last step must be known.

    Args:
        own: The metric that is forecast.
        companion: Deaths for cases, and cases for any other.
        per_level: As in `Units`.
        positions: (places, 2): latitude and longitude, or NaN.
        year: The steps in a year.
    """
    to_rate = -np.log(per_level)
    known = _curve(own, to_rate, year) | _reporting(own) | _companion(own, companion, to_rate)
    return known | _neighbours(known, own, positions) | _leaders(known, own)


def roughness(recent: Recent, steps: int = 12) -> Floats:
    """How much the reported growth has jumped about from step to step."""
    reported = np.nansum(_without_backlogs(recent)[:, -steps - 2 :], axis=2)
    return _mean(np.abs(np.diff(log(reported), 2)))


def _mean(values: Floats) -> Floats:
    """Of the known values in each row."""
    return ratio(np.nansum(values, axis=1), np.isfinite(values).sum(axis=1))


def _change_in_last(days: int, periods: Floats, back: int = 1) -> Floats:
    """The last days of a step against the same days of the one before. Where data is not daily, the whole steps."""
    change: Floats = log(periods[:, -back, -days:].sum(axis=1)) - log(periods[:, -back - 1, -days:].sum(axis=1))
    return change


def _without_backlogs(recent: Recent) -> Floats:
    return np.where(recent.flags == Flag.BACKLOG, recent.cleaned, np.maximum(recent.reported, 0))


def _curve(own: Recent, to_rate: Floats, year: int) -> Features:
    logs = log(own.steps)
    now, newest_first = logs[:, -1], logs[:, -_TURN_STEPS:][:, ::-1]

    def a_year_ago(first: int, last: int) -> Floats:
        """The mean of the steps from `first` to `last` after this one, a year earlier."""
        return log(_mean(own.steps[:, first - year - 1 : last - year]))

    return {
        **{f"growth {back}": logs[:, -back] - logs[:, -back - 1] for back in range(1, 7)},
        **{f"change in {span}": now - logs[:, -span - 1] for span in (2, 3, 4, 8, 12)},
        **{f"mean of {span}": log(_mean(own.steps[:, -span:])) - now for span in (4, 12)},
        **{f"peak of {span}": np.nanmax(logs[:, -span:], axis=1) - now for span in (8, 26, 56)},
        **{f"trough of {span}": now - np.nanmin(logs[:, -span:], axis=1) for span in (8, 20)},
        **{f"chance in {span}": 1 / np.sqrt(1 + _mean(own.steps[:, -span:])) for span in (1, 4)},
        "season ahead": a_year_ago(2, 5) - a_year_ago(-2, 1),
        "season level": a_year_ago(1, 6) - now,
        "acceleration": now - 2 * logs[:, -2] + logs[:, -3],
        "since peak": log(np.nanargmax(newest_first, axis=1)),
        "since trough": log(np.nanargmin(newest_first, axis=1)),
        "count": now,
        "rate": now + to_rate,
        "total rate": log(own.total) + to_rate,
        "total": log(own.total) - now,
    }


def _reporting(own: Recent) -> Features:
    """The last few days, and how regularly the place reports."""
    reported = _without_backlogs(own)
    steps, empty = np.nansum(reported, axis=2), ~(reported > 0)
    weekday_shares = np.nansum(reported[:, -5:-1], axis=1) + _HALF_A_CASE
    weekday_shares /= weekday_shares.sum(axis=1, keepdims=True)
    reports_newest_first = ~empty[:, -4:].reshape(len(empty), 4 * empty.shape[2])[:, ::-1]
    since_report = np.where(
        reports_newest_first.any(axis=1), reports_newest_first.argmax(axis=1), reports_newest_first.shape[1]
    )

    def pace(days: int) -> Floats:
        """The week that its last days point to, against the week that it was."""
        usual_share = weekday_shares[:, -days:].sum(axis=1).clip(_LEAST_SHARE)
        return np.asarray(log(reported[:, -1, -days:].sum(axis=1) / usual_share) - log(own.steps[:, -1]))

    def largest_day(back: int) -> Floats:
        return np.asarray(np.nan_to_num(reported[:, -back]).max(axis=1) / (steps[:, -back] + 1))

    return {
        **{f"reported {back}": log(steps[:, -back]) - log(own.steps[:, -back]) for back in (1, 2, 3)},
        **{f"last {days} reported": _change_in_last(days, reported) for days in (1, 2, 3, 5)},
        **{f"last {days}": _change_in_last(days, own.cleaned) for days in (1, 3)},
        "last 3 a week ago": _change_in_last(3, reported, back=2),
        **{f"pace of last {days}": pace(days) for days in (2, 4)},
        **{f"zeros {back}": empty[:, -back].mean(axis=1) for back in (1, 2)},
        **{f"largest day {back}": largest_day(back) for back in (1, 2)},
        **{f"roughness of {span}": np.log(_LEAST_ROUGHNESS + roughness(own, span)) for span in (4, 12)},
        "zeros": empty[:, -4:].mean(axis=(1, 2)),
        "zero steps": (steps[:, -12:] == 0).mean(axis=1),
        "since report": log(since_report),
        "estimated": (own.flags[:, -1] == Flag.ESTIMATED).mean(axis=1),
    }


def _companion(own: Recent, companion: Recent, to_rate: Floats) -> Features:
    """Deaths follow cases by about two weeks, at a ratio that changes slowly."""
    logs = log(companion.steps)
    lately, two_earlier = np.nansum(own.steps[:, -6:], axis=1), np.nansum(companion.steps[:, -8:-2], axis=1)
    usual = (lately + _HALF_A_CASE) / (two_earlier + _HALF_A_CASE)
    return {
        **{f"companion growth {back}": logs[:, -back] - logs[:, -back - 1] for back in range(1, 5)},
        **{f"implied {back}": log(usual * companion.steps[:, -back]) - log(own.steps[:, -1]) for back in (1, 2, 3)},
        "companion count": logs[:, -1],
        "companion rate": logs[:, -1] + to_rate,
        "companion last 3": _change_in_last(3, companion.cleaned),
        "ratio": np.where(np.isnan(logs[:, -1]), np.nan, np.log(usual)),
    }


def _neighbours(known: Features, own: Recent, positions: Floats) -> Features:
    """Means over the nearest places, by how well they report. A place with no position has all as neighbours."""
    changes = ("growth 1", "growth 2", "acceleration", "change in 4", "last 3 reported", "companion growth 1")
    values = np.column_stack([*(known[name].clip(-_STEEPEST, _STEEPEST) for name in changes), known["rate"]])
    large_enough = np.sqrt(np.minimum(_mean(own.steps[:, -2:]) / _TRUSTED_COUNT, 1))
    as_reported = np.exp(-np.abs(known["reported 1"]))
    weights = (large_enough * as_reported)[:, None] * np.isfinite(values)
    weighted = weights * np.nan_to_num(values)

    placed = np.flatnonzero(np.isfinite(positions).all(axis=1))
    ranks = np.arange(1, min(_NEIGHBOURS + 1, len(placed)))
    lat, lon = np.radians(positions[placed]).T
    on_globe = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    # The nearest of all is the place itself.
    nearest = placed[scipy.spatial.KDTree(on_globe).query(on_globe, ranks + 1)[1]] if len(ranks) else None

    found: Features = {}
    for reach in _REACHES:
        means = (weighted.sum(axis=0) - weighted) / (weights.sum(axis=0) - weights + _NO_WEIGHT)
        if nearest is not None:
            fading = np.exp(-ranks / reach)
            means[placed] = fading @ weighted[nearest] / (fading @ weights[nearest] + _NO_WEIGHT)
        means[:, -1] -= known["rate"]
        found |= {f"{name} within {reach}": column for name, column in zip((*changes, "rate"), means.T, strict=True)}
    return found


def _leaders(known: Features, own: Recent) -> Features:
    """The growth of places that have moved with this one, or two steps ahead of it, or that are at its rate."""
    steps = own.steps[:, -_LEADER_STEPS:]
    beyond_chance = 1 - 1 / np.sqrt(1 + steps[:, 1:])
    growth = np.nan_to_num(np.diff(log(steps)).clip(-1, 1) * beyond_chance)
    in_two = growth[:, 1:] + growth[:, :-1]
    scores = (in_two - in_two.mean(axis=1, keepdims=True)) / (in_two.std(axis=1, keepdims=True) + _FLATTEST)
    large, span = np.argsort(known["chance in 4"], kind="stable")[:_MOST_LEADERS], scores.shape[1]
    likeness = {f"lead of {lag}": _LIKENESS * scores[:, lag:] @ scores[large, : span - lag].T / span for lag in (0, 2)}
    likeness["same rate"] = -_RATE_LIKENESS * (known["rate"][:, None] - known["rate"][large]) ** 2

    found: Features = {}
    newest_two = growth[large, :-3:-1]
    for name, alike in likeness.items():
        weights = np.exp(alike)
        weights[large, np.arange(len(large))] = 0  # No place leads itself.
        latest, before = ratio(weights @ newest_two, weights.sum(axis=1, keepdims=True)).T
        found |= {f"growth at {name}": latest, f"acceleration at {name}": latest - before}
    return found
