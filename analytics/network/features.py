"""Each place's features, after El Mouden et al. (2020): its curves since its first case, their sums, and its size."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Days, Floats, Integers, ratio
from ..dataset.dataset import Dataset
from ..dataset.measure import MILLION
from ..errors import WaveAtlasError
from ..repairs.cleaning import clean
from .options import NetworkOptions

FEWEST_PLACES = 4
MOST_PLACES = 1000
_MOST_POINTS = {"standard": 80, "paper": 160}  # in a curve: a longer one is averaged over several periods
_ALL_POINTS = 40_000  # in all places' curves together, since DTW's work grows as the square of this
_WARP_SHARE = 0.04  # of a curve's length: how far the standard recipe lets DTW shift a wave
_HALF_TRUSTED = 300  # a curve made of this many counts has half the weight
_HUNDREDFOLD = math.log(100)


@dataclass(frozen=True, eq=False)
class Feature:
    """A number or a curve for each place, mean-normalised."""

    name: str
    values: list[Floats]  # by place; a number is a curve of one point
    weight: float
    trust: Floats  # (places,): from 0, where it is unknown, to 1
    band: int | None = None  # if set, DTW shifts a curve by at most this many points, and gives a mean per point


@dataclass(frozen=True, eq=False)
class Profiles:
    """What is known of the places that are compared, in the units that people read."""

    rows: Integers  # (places,) of the dataset
    days: Integers  # (places,): contamination days, since the first record
    metrics: tuple[str, ...]  # the leading one first
    sums: Floats  # (metrics, places); NaN where unknown
    people: Floats  # (places,); NaN where unknown
    dates: Days  # (points,)
    daily: Floats  # (places, points): the leading metric's mean count a day, on the calendar
    unused: tuple[str, ...]  # why any metric is left out, as sentences

    @property
    def per_million(self) -> bool:
        return bool(np.isfinite(self.people).mean() >= 0.5)

    @property
    def levels(self) -> Floats:
        """The leading metric's total, in the unit of `scale`."""
        levels: Floats = self.sums[0] * self.scale
        return levels

    def median_level(self, places: Integers) -> float:
        """NaN if none of them has one."""
        return float(pd.Series(self.levels[places]).median())

    @property
    def scale(self) -> Floats:
        """Multiplies a count into a rate per million or, if most places have no population, leaves it alone."""
        return MILLION / self.people if self.per_million else np.ones(len(self.rows))


def mean_normalised(curves: list[Floats], least_range: float = 0) -> list[Floats]:
    """(x − mean) ÷ (max − min), over all places' values together.

    >>> mean_normalised([np.array([0.0, 10.0]), np.array([5.0])])
    [array([-0.5,  0.5]), array([0.])]
    """
    known = np.concatenate(curves)
    known = known[np.isfinite(known)]
    mean, width = (known.mean(), max(np.ptp(known), least_range) or 1) if len(known) else (0, 1)
    return [np.nan_to_num((curve - mean) / width) for curve in curves]


def describe(dataset: Dataset, options: NetworkOptions) -> tuple[Profiles, list[Feature]]:
    """The features of every place that has a first record."""
    paper = options.recipe == "paper"
    lead = dataset.metric(options.metric)
    metrics = dict.fromkeys([lead, *map(dataset.metric, options.curves or dataset.series)])
    recorded = dataset.series[lead].values > 0
    rows = np.flatnonzero(recorded.any(axis=1))
    _check_size(dataset, lead, len(rows))
    unused = []
    if len(rows) > MOST_PLACES:
        unused.append(
            f"A network holds {MOST_PLACES:,} places, so these are the ones with the most {lead}, of {len(rows):,}."
        )
        rows = np.sort(
            rows[np.argsort(-np.nansum(dataset.series[lead].values[rows], axis=1), kind="stable")[:MOST_PLACES]]
        )
    first, periods = recorded[rows].argmax(axis=1), len(dataset.dates)
    since_first = np.arange(periods) >= first[:, None]
    people = dataset.places["population"].to_numpy(dtype=float)[rows]
    if dataset.series[lead].measure.per:
        people = np.nan_to_num(people, nan=MILLION)

    counts, sums = {}, {}
    for metric in metrics:
        source = dataset.series[metric]
        to_count = people / source.measure.per if source.measure.per else np.ones(len(rows))
        values = (source.values if paper else clean(dataset, metric).values)[rows] * to_count[:, None]
        total = np.nansum(values, axis=1) + source.opening[rows] * to_count
        # No deaths at all may be true, but no tests or recoveries at all means that they are not reported.
        known = ((np.isfinite(values) & since_first).sum(axis=1) * 2 >= since_first.sum(axis=1)) & (
            (total > 0) | (metric == "deaths")
        )
        ended = source.ended[rows] < periods
        if metric != lead and ended.mean() > 0.5:
            last = dataset.dates[max(int(np.median(source.ended[rows])) - 1, 0)]
            unused.append(f"Reports of {metric} ended on {last}, so they are left out.")
        elif metric != lead and (known & ~ended).sum() < 2:
            unused.append(f"Too few places report {metric}, so they are left out.")
        else:
            counts[metric], sums[metric] = values, np.where((known & ~ended) | (metric == lead), total, np.nan)

    span = periods - int(first.min())
    step = math.ceil(span / min(_MOST_POINTS[options.recipe], _ALL_POINTS // len(rows)))
    ends = np.arange(periods - 1, first.min() - 1, -step)[::-1]
    week = max(step, 7 // dataset.period.days)
    means = {metric: _means(values, ends, step if paper else week) for metric, values in counts.items()}
    daily = np.where(ends >= first[:, None], _means(counts[lead], ends, week) / dataset.period.days, 0)
    days = (periods - first) * dataset.period.days
    profiles = Profiles(
        rows, days, tuple(sums), np.array([*sums.values()]), people, dataset.dates[ends], daily, tuple(unused)
    )
    starts = np.searchsorted(ends, first)
    if paper:
        return profiles, _as_published(profiles, means, starts)
    running = {metric: np.nancumsum(values, axis=1)[:, ends] for metric, values in counts.items()}
    return profiles, _standard(profiles, means, running, starts)


def _check_size(dataset: Dataset, metric: str, places: int) -> None:
    if places < FEWEST_PLACES:
        raise WaveAtlasError(
            f"A network needs at least {FEWEST_PLACES} places with {metric}, and by {dataset.dates[-1]} the data has "
            f"{places}. Compare up to a later date, or use data with more places."
        )


def _means(values: Floats, ends: Integers, length: int) -> Floats:
    """The mean of the known values in the `length` periods up to each of `ends`."""
    stretches = np.pad(values, ((0, 0), (length - 1, 0)), constant_values=np.nan)[:, ends[:, None] + np.arange(length)]
    return ratio(np.nansum(stretches, axis=2), np.isfinite(stretches).sum(axis=2))


def _since(values: Floats, starts: Integers) -> list[Floats]:
    """Each row from its own start, with its gaps bridged.

    After its last report it holds that level, but no more than its median, since that report is often a backlog.
    """
    curves = []
    for row, start in zip(values, starts, strict=True):
        known = np.flatnonzero(np.isfinite(row))
        wanted = np.arange(start, len(row))
        after = min(row[known[-1]], np.median(row[known])) if len(known) else 0
        curves.append(np.interp(wanted, known, row[known], right=after) if len(known) else np.zeros(len(wanted)))
    return curves


def _number(name: str, values: Floats, weight: float = 1, least_range: float = 0) -> Feature:
    return Feature(name, mean_normalised(list(values[:, None]), least_range), weight, np.isfinite(values) * 1.0)


def _curve(name: str, curves: list[Floats], trust: Floats, weight: float = 1, band: int | None = None) -> Feature:
    known = [curve if trusted else curve * np.nan for curve, trusted in zip(curves, trust, strict=True)]
    return Feature(name, mean_normalised(known, least_range=band is not None), weight, trust, band)


def _as_published(profiles: Profiles, means: dict[str, Floats], starts: Integers) -> list[Feature]:
    """Raw counts, and every feature with the same weight."""
    features = [
        _number("population", profiles.people),
        _number("days since the first record", profiles.days.astype(float)),
    ]
    known = dict(zip(profiles.metrics, np.isfinite(profiles.sums) * 1.0, strict=True))
    for metric, total in zip(profiles.metrics, profiles.sums, strict=True):
        features.append(_curve(f"curve of {metric}", _since(means[metric], starts), known[metric]))
        features.append(_number(f"total {metric}", total))
    if {"cases", "deaths"} <= means.keys():
        fatality = np.nan_to_num(ratio(means["deaths"], means["cases"]))
        features.append(_curve("curve of deaths per case", _since(fatality, starts), known["cases"] * known["deaths"]))
    return features


def _standard(
    profiles: Profiles, means: dict[str, Floats], running: dict[str, Floats], starts: Integers
) -> list[Feature]:
    """The same features, but a curve gives only its shape and a sum only its rate, so that size counts once.

    Each has a least range, or normalising would blow up differences that are only noise.
    """
    band = max(round(len(profiles.dates) * _WARP_SHARE), 1)
    lead = np.nan_to_num(means[profiles.metrics[0]])
    mean_date = ratio(lead @ np.linspace(0, 1, lead.shape[1]), lead.sum(axis=1))
    # Without populations, a total says as much about a place's size as about its epidemic.
    share = 0.15 if profiles.per_million else 0.04
    features = [
        _number("population", np.log(profiles.people), 0.01, 2 * _HUNDREDFOLD),
        _number("days since the first record", profiles.days.astype(float), 0.15, profiles.days.max()),
        # DTW alone would match a spring wave with an autumn one, if each began with its place's first case.
        _number(f"mean date of {profiles.metrics[0]}", mean_date, 0.75, 1),
    ]
    trusts = {}
    for metric, total in zip(profiles.metrics, np.maximum(profiles.sums, 0), strict=True):
        leads = metric == profiles.metrics[0]
        weight = 1 if leads else 0.5
        trusts[metric] = np.nan_to_num(total / (total + _HALF_TRUSTED))
        shapes = [np.sqrt(curve / (curve.max() or 1)) for curve in _since(means[metric], starts)]
        trust = np.ones(len(total)) if leads else trusts[metric]
        features.append(_curve(f"curve of {metric}", shapes, trust, weight, band))
        features.append(_number(f"total {metric}", np.log((total + 1) * profiles.scale), weight * share, _HUNDREDFOLD))
    if {"cases", "deaths"} <= means.keys():
        fatality = np.sqrt(ratio(running["deaths"], running["cases"] + _HALF_TRUSTED).clip(0, 1))
        trust = trusts["cases"] * trusts["deaths"]
        features.append(_curve("curve of deaths per case", _since(fatality, starts), trust, 0.5, band))
    return features
