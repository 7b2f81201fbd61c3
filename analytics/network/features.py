"""Each place's features, after El Mouden et al. (2020): its curves since its first record, their totals, its size."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Floats, Integers, ratio
from ..dataset.measure import Kind, Measure
from .profiles import Profiles, Track, Tracks

# The standard recipe's weights, beside 1 for the leading metric's curve. They were chosen on planted families.
_OTHER_CURVE = 0.5  # Deaths and the like mostly repeat the leading curve.
_MEAN_DATE = 0.75  # DTW alone would match a spring wave with an autumn one, if each began with a first case.
_DURATION = 0.15  # A first record says as much about testing as about the epidemic.
_LEVEL = 0.15  # of its curve's weight: how much is found differs between places more than when it is found
_BARE_TOTAL = 0.04  # the same without populations, where a total mostly gives a place's size
_POPULATION = 0.01  # The paper has it; here it only breaks ties.

_WARP_SHARE = 0.04  # of a curve's length: how far the standard recipe lets DTW shift a wave
_LONGEST_WARP = 61  # days; with more, one season's wave could be matched with another's
_HALF_TRUSTED = 300  # a curve made of this many events has half the weight
_FLOOR_SHARE = 0.1  # of the median: keeps a share or rate of zero from lying infinitely far out on a log scale
_HUNDREDFOLD = math.log(100)  # the least range of a logged feature


@dataclass(frozen=True, eq=False)
class Feature:
    """A number or a curve for each place, mean-normalised."""

    name: str
    values: Floats  # (places,) for a number; (places, points) for a curve
    weight: float
    trust: Floats  # (places,): from 0, where it is unknown, to 1
    starts: Integers | None = None  # (places,): the point at which each curve begins
    band: int | None = None  # if set, DTW shifts a curve by at most this many points, and gives a mean per point


def mean_normalised(values: Floats, least_range: float = 0) -> Floats:
    """(x − mean) ÷ (max − min), over all the known values together. An unknown one becomes 0.

    >>> mean_normalised(np.array([[0.0, 10.0], [np.nan, 5.0]])).tolist()
    [[-0.5, 0.5], [0.0, 0.0]]
    """
    known = values[np.isfinite(values)]
    if not len(known):
        return np.zeros(values.shape)
    width = max(np.ptp(known), least_range) or 1
    normalised: Floats = np.nan_to_num((values - known.mean()) / width)
    return normalised


def as_published(profiles: Profiles, tracks: Tracks) -> list[Feature]:
    """The paper's recipe: raw values, and every feature with the same weight."""
    features = [
        _number("population", tracks.population),
        _number("days since the first record", profiles.days.astype(float)),
    ]
    known = {metric: np.isfinite(track.overall).astype(float) for metric, track in tracks.by_metric.items()}
    for metric, track in tracks.by_metric.items():
        features.append(_curve(f"curve of {metric}", _bridged(track.means, tracks), tracks, known[metric]))
        features.append(_number(f"total {metric}", track.overall))
    if has_fatality({metric: track.measure for metric, track in tracks.by_metric.items()}):
        fatality = np.nan_to_num(ratio(tracks.by_metric["deaths"].means, tracks.by_metric["cases"].means))
        trust = known["cases"] * known["deaths"]
        features.append(_curve("curve of deaths per case", _bridged(fatality, tracks), tracks, trust))
    return features


def standard(profiles: Profiles, tracks: Tracks) -> list[Feature]:
    """The same features, but a curve gives only its shape and a total only its rate, so that size counts once.

    Each has a least range, or normalising would blow up differences that are only noise.
    """
    lead = profiles.metrics[0]
    band = max(round(min(len(profiles.dates) * _WARP_SHARE, _LONGEST_WARP / tracks.point_days)), 1)
    features = [
        _number("population", np.log(tracks.population), _POPULATION, least_range=2 * _HUNDREDFOLD),
        _number("days since the first record", profiles.days.astype(float), _DURATION, profiles.days.max()),
        _number(f"mean date of {lead}", _mean_date(tracks.by_metric[lead].means), _MEAN_DATE, least_range=1),
    ]
    for metric, track in tracks.by_metric.items():
        weight = 1 if metric == lead else _OTHER_CURVE
        trust = np.ones(len(track.overall)) if metric == lead else _trust(track)
        features.append(_curve(f"curve of {metric}", _shapes(track, tracks), tracks, trust, weight, band))
        level_weight = weight * (_LEVEL if track.has_levels else _BARE_TOTAL)
        features.append(_number(f"total {metric}", _log_level(track), level_weight, _HUNDREDFOLD))
    if has_fatality({metric: track.measure for metric, track in tracks.by_metric.items()}):
        cases, deaths = tracks.by_metric["cases"], tracks.by_metric["deaths"]
        # The cases that are added keep the first few deaths from making a spike.
        fatality = np.sqrt(ratio(deaths.running, cases.running + _HALF_TRUSTED).clip(0, 1))
        trust = _trust(cases) * _trust(deaths)
        curves = _bridged(fatality, tracks)
        features.append(_curve("curve of deaths per case", curves, tracks, trust, _OTHER_CURVE, band))
    return features


def has_fatality(measures: Mapping[str, Measure]) -> bool:
    """Whether these metrics give deaths per case."""
    return all(name in measures and measures[name].kind is Kind.COUNT for name in ("cases", "deaths"))


def _mean_date(means: Floats) -> Floats:
    """Where each curve's weight lies, from 0 at the first point to 1 at the last."""
    known = np.nan_to_num(means)
    return ratio(known @ np.linspace(0, 1, known.shape[1]), known.sum(axis=1))


def _trust(track: Track) -> Floats:
    """Few events make a noisy curve. Where their number is not known, a curve that is reported is trusted."""
    by_events = track.events / (track.events + _HALF_TRUSTED)
    return np.where(np.isnan(by_events), np.isfinite(track.overall), by_events)


def _shapes(track: Track, tracks: Tracks) -> Floats:
    """The square root of the share of each place's own peak, which lets its smaller waves count too."""
    curves = _bridged(track.means, tracks).clip(0)
    peaks = np.nanmax(curves, axis=1, keepdims=True)
    shapes: Floats = np.sqrt(curves / np.where(peaks > 0, peaks, 1))
    return shapes


def _log_level(track: Track) -> Floats:
    whole = np.maximum(track.overall, 0)
    positive = whole[whole > 0]
    is_count = track.measure.kind is Kind.COUNT
    floor = 1 if is_count or not len(positive) else _FLOOR_SHARE * np.median(positive)
    logged: Floats = np.log((whole + floor) * track.to_level)
    return logged


def _bridged(values: Floats, tracks: Tracks) -> Floats:
    """Each row from its own start, with its gaps bridged, and NaN before that.

    After its last report it holds that level, but no more than its median, since that report is often a backlog.
    """
    points = np.arange(values.shape[1])
    begun: Booleans = points >= tracks.starts[:, None]
    curves = values.copy()
    for row in np.flatnonzero((np.isnan(values) & begun).any(axis=1)):
        known = np.flatnonzero(np.isfinite(values[row]))
        if len(known):
            reports = values[row, known]
            curves[row] = np.interp(points, known, reports, right=min(reports[-1], np.median(reports)))
        else:
            curves[row] = 0
    return np.where(begun, curves, np.nan)


def _number(name: str, values: Floats, weight: float = 1, least_range: float = 0) -> Feature:
    return Feature(name, mean_normalised(values, least_range), weight, np.isfinite(values).astype(float))


def _curve(
    name: str, curves: Floats, tracks: Tracks, trust: Floats, weight: float = 1, band: int | None = None
) -> Feature:
    trusted = np.where(trust[:, None] > 0, curves, np.nan)
    least_range = 0 if band is None else 1  # The standard recipe's curves are shares, which run from 0 to 1.
    return Feature(name, mean_normalised(trusted, least_range), weight, trust, tracks.starts, band)
