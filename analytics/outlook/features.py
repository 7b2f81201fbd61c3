"""What the models are told about each place, from one snapshot. Growth is a difference of log(1 + count)."""

import numpy as np
import scipy

from ..arrays import Floats, ratio
from ..dataset.measure import MILLION
from ..repairs.cleaning import Flag
from .snapshot import Weeks

log = np.log1p
_NEIGHBOURS = 45
_MOST_LEADERS = 400


def _mean(values: Floats) -> Floats:
    """Of the known values in each row."""
    return ratio(np.nansum(values, axis=1), np.isfinite(values).sum(axis=1))


def _change_in_last(days: int, periods: Floats, back: int = 1) -> Floats:
    """The last days of a week against the same days a week before. For weekly data, the whole weeks."""
    change: Floats = log(periods[:, -back, -days:].sum(axis=1)) - log(periods[:, -back - 1, -days:].sum(axis=1))
    return change


def _without_backlogs(series: Weeks) -> Floats:
    return np.where(series.flags == Flag.BACKLOG, series.cleaned, np.maximum(series.reported, 0))


def roughness(series: Weeks, weeks: int = 12) -> Floats:
    """How much the reported growth has jumped about from week to week."""
    return _mean(np.abs(np.diff(log(np.nansum(_without_backlogs(series)[:, -weeks - 2 :], axis=2)), 2)))


def _curve(own: Weeks, people: Floats) -> dict[str, Floats]:
    weeks = log(own.weeks)
    now, newest_first = weeks[:, -1], weeks[:, :-27:-1]
    return {
        **{f"growth {back}": weeks[:, -back] - weeks[:, -back - 1] for back in range(1, 7)},
        **{f"change in {span}": now - weeks[:, -span - 1] for span in (2, 3, 4, 8, 12)},
        **{f"mean of {span}": log(_mean(own.weeks[:, -span:])) - now for span in (4, 12)},
        **{f"peak of {span}": np.nanmax(weeks[:, -span:], axis=1) - now for span in (8, 26, 56)},
        **{f"trough of {span}": now - np.nanmin(weeks[:, -span:], axis=1) for span in (8, 20)},
        **{f"chance in {span}": 1 / np.sqrt(1 + _mean(own.weeks[:, -span:])) for span in (1, 4)},
        "season ahead": log(_mean(own.weeks[:, -51:-47])) - log(_mean(own.weeks[:, -55:-51])),
        "season level": log(_mean(own.weeks[:, -52:-46])) - now,
        "acceleration": now - 2 * weeks[:, -2] + weeks[:, -3],
        "since peak": log(np.nanargmax(newest_first, axis=1)),
        "since trough": log(np.nanargmin(newest_first, axis=1)),
        "count": now,
        "rate": now + np.log(MILLION / people),
        "total rate": log(own.total) + np.log(MILLION / people),
        "total": log(own.total) - now,
    }


def _reporting(own: Weeks) -> dict[str, Floats]:
    """The last few days, and how regularly the place reports."""
    reported = _without_backlogs(own)
    weeks, none = np.nansum(reported, axis=2), ~(reported > 0)
    share = np.nansum(reported[:, -5:-1], axis=1) + 0.5  # of each weekday
    share /= share.sum(axis=1, keepdims=True)
    lately = ~none[:, -4:].reshape(len(none), 4 * none.shape[2])[:, ::-1]
    return {
        **{f"reported {back}": log(weeks[:, -back]) - log(own.weeks[:, -back]) for back in (1, 2, 3)},
        **{f"last {days} reported": _change_in_last(days, reported) for days in (1, 2, 3, 5)},
        **{f"last {days}": _change_in_last(days, own.cleaned) for days in (1, 3)},
        "last 3 a week ago": _change_in_last(3, reported, back=2),
        **{
            f"pace of last {days}": log(reported[:, -1, -days:].sum(axis=1) / share[:, -days:].sum(axis=1).clip(0.05))
            - log(own.weeks[:, -1])
            for days in (2, 4)
        },
        **{f"zeros {back}": none[:, -back].mean(axis=1) for back in (1, 2)},
        **{
            f"largest day {back}": np.nan_to_num(reported[:, -back]).max(axis=1) / (weeks[:, -back] + 1)
            for back in (1, 2)
        },
        **{f"roughness of {span}": np.log(0.05 + roughness(own, span)) for span in (4, 12)},
        "zeros": none[:, -4:].mean(axis=(1, 2)),
        "zero weeks": (weeks[:, -12:] == 0).mean(axis=1),
        "since report": log(np.where(lately.any(axis=1), lately.argmax(axis=1), lately.shape[1])),
        "estimated": (own.flags[:, -1] == Flag.ESTIMATED).mean(axis=1),
    }


def _other_metric(own: Weeks, other: Weeks, people: Floats) -> dict[str, Floats]:
    """Deaths follow cases by some weeks, at a ratio that changes slowly."""
    weeks = log(other.weeks)
    usual = (np.nansum(own.weeks[:, -6:], axis=1) + 0.5) / (np.nansum(other.weeks[:, -8:-2], axis=1) + 0.5)
    return {
        **{f"other growth {back}": weeks[:, -back] - weeks[:, -back - 1] for back in range(1, 5)},
        **{f"implied {back}": log(usual * other.weeks[:, -back]) - log(own.weeks[:, -1]) for back in (1, 2, 3)},
        "other count": weeks[:, -1],
        "other rate": weeks[:, -1] + np.log(MILLION / people),
        "other last 3": _change_in_last(3, other.cleaned),
        "ratio": np.where(np.isnan(weeks[:, -1]), np.nan, np.log(usual)),
    }


def _neighbours(known: dict[str, Floats], own: Weeks, positions: Floats) -> dict[str, Floats]:
    """Means over the nearest places, by how well they report. A place with no position has all as neighbours."""
    names = ("growth 1", "growth 2", "acceleration", "change in 4", "last 3 reported", "other growth 1")
    values = np.column_stack([*(known[name].clip(-1.5, 1.5) for name in names), known["rate"]])
    trust = np.sqrt(np.minimum(_mean(own.weeks[:, -2:]) / 200, 1)) * np.exp(-np.abs(known["reported 1"]))
    weights = trust[:, None] * np.isfinite(values)
    weighted, placed = weights * np.nan_to_num(values), np.flatnonzero(np.isfinite(positions).all(axis=1))
    ranks = np.arange(1, min(_NEIGHBOURS + 1, len(placed)))
    lat, lon = np.radians(positions[placed]).T
    points = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    nearest = placed[scipy.spatial.KDTree(points).query(points, ranks + 1)[1]] if len(ranks) else None
    found: dict[str, Floats] = {}
    for reach in (3, 15):
        means = (weighted.sum(axis=0) - weighted) / (weights.sum(axis=0) - weights + 1e-3)
        if nearest is not None:
            fading = np.exp(-ranks / reach)
            means[placed] = fading @ weighted[nearest] / (fading @ weights[nearest] + 1e-3)
        means[:, -1] -= known["rate"]
        found |= {f"{name} within {reach}": column for name, column in zip((*names, "rate"), means.T, strict=True)}
    return found


def _leaders(known: dict[str, Floats], own: Weeks) -> dict[str, Floats]:
    """The growth of places that have moved with this one, or two weeks ahead of it, or that are at its rate."""
    weeks = own.weeks[:, -43:]
    growth = np.nan_to_num(np.diff(log(weeks)).clip(-1, 1) * (1 - 1 / np.sqrt(1 + weeks[:, 1:])))
    fortnights = growth[:, 1:] + growth[:, :-1]
    scores = (fortnights - fortnights.mean(axis=1, keepdims=True)) / (fortnights.std(axis=1, keepdims=True) + 0.1)
    large = np.argsort(known["chance in 4"], kind="stable")[:_MOST_LEADERS]
    span = scores.shape[1]
    likeness = {f"lead of {lag}": 12 * scores[:, lag:] @ scores[large, : span - lag].T / span for lag in (0, 2)}
    likeness["same rate"] = -2 * (known["rate"][:, None] - known["rate"][large]) ** 2
    found: dict[str, Floats] = {}
    for name, alike in likeness.items():
        weights = np.exp(alike)
        weights[large, np.arange(len(large))] = 0
        latest, before = ratio(weights @ growth[large, :-3:-1], weights.sum(axis=1, keepdims=True)).T
        found |= {f"growth at {name}": latest, f"acceleration at {name}": latest - before}
    return found


def describe(own: Weeks, other: Weeks, people: Floats, positions: Floats) -> dict[str, Floats]:
    """A column for each feature, NaN where it is unknown. Every place's last week must be known."""
    known = _curve(own, people) | _reporting(own) | _other_metric(own, other, people)
    return known | _neighbours(known, own, positions) | _leaders(known, own)
