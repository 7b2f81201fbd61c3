"""What was known on one date: every place's steps, counted back from it and repaired with no later data."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..arrays import Booleans, Floats, Integers, ratio
from ..dataset.dataset import Dataset
from ..dataset.series import SMALLEST_ENDING, Series
from ..repairs.cleaning import Cleaned, Flag, clean
from .steps import periods_in_step
from .units import Units, units_of

STEPS_KEPT = 56  # a year of weeks, and the four before it
ENOUGH_SAMPLES = 30  # A share out of fewer is uncertain by up to 20 points, so earlier steps help to estimate it.
_STEPS_POOLED = 4
_STOOD_IN_FOR = (Flag.INCOMPLETE, Flag.SUPPRESSED, Flag.IMPOSSIBLE)  # What the file gives for these would mislead.


@dataclass(frozen=True, eq=False)
class Recent:
    """One metric, in the models' numbers. A step's value is the sum of its periods'.

    Arrays are (places, STEPS_KEPT, periods in a step) unless noted, and NaN before the data.
    """

    published: Floats
    reported: Floats  # the same, except that reports still to come are estimated
    cleaned: Floats
    flags: Integers
    total: Floats  # (places,): the sum of everything so far
    samples: Floats  # (places, STEPS_KEPT): what a share is out of; NaN if unknown, or not a share

    @cached_property
    def steps(self) -> Floats:
        """(places, STEPS_KEPT), repaired."""
        steps: Floats = self.cleaned.sum(axis=2)
        return steps

    @cached_property
    def reported_steps(self) -> Floats:
        return _steps_as_given(self.reported)

    @cached_property
    def published_steps(self) -> Floats:
        return _steps_as_given(self.published)

    def flagged(self, flag: Flag, *, steps: int = 1) -> Booleans:
        """(places,): whether any period of the last `steps` has this flag."""
        return np.asarray((self.flags[:, -steps:] == flag).any(axis=(1, 2)))

    def of(self, rows: Integers) -> "Recent":
        return Recent(*(getattr(self, item.name)[rows] for item in fields(self)))


def _steps_as_given(periods: Floats) -> Floats:
    """With negative days as zero; NaN where a step has no figure at all."""
    return np.where(np.isnan(periods).all(axis=2), np.nan, np.fmax(periods, 0).sum(axis=2))


@dataclass(frozen=True, eq=False)
class Snapshot:
    repairs: Cleaned  # of the metric that is forecast, in the file's unit
    own: Recent
    companion: Recent  # see `companion_of`; all NaN if the data has none


def companion_of(metric: str) -> str:
    """The metric that says most about this one: deaths follow cases, as most others do."""
    return "deaths" if metric == "cases" else "cases"


def take_snapshot(dataset: Dataset, metric: str, units: Units, late: Floats) -> Snapshot:
    """The snapshot on the dataset's last date. `late` is (places, steps): it multiplies the newest for late reports."""
    published = _as_it_looked(dataset.series[metric])
    companion = companion_of(metric)
    series = {metric: _with_late_reports(published, late.repeat(periods_in_step(dataset.period), axis=1), units)}
    if companion in dataset.series:
        series[companion] = _as_it_looked(dataset.series[companion])
    dataset = replace(dataset, series=series)
    repairs: dict[str, Cleaned] = {}
    for name in sorted(series, key=lambda name: name != "cases"):  # The others' repairs depend on those of cases.
        repairs[name] = clean(dataset, name, cases=repairs.get("cases"), wary=True)
    own = _recent(dataset, metric, published.values, repairs[metric], units)
    if companion not in repairs:
        return Snapshot(repairs[metric], own, replace(own, cleaned=np.full_like(own.cleaned, np.nan)))
    other = _recent(dataset, companion, series[companion].values, repairs[companion], units_of(dataset, companion))
    return Snapshot(repairs[metric], own, other)


def _with_late_reports(series: Series, factors: Floats, units: Units) -> Series:
    if (factors == 1).all():
        return series
    values = series.values.copy()
    newest = values[:, -factors.shape[1] :]
    corrected = np.minimum(newest * factors[:, -newest.shape[1] :], (units.highest / units.to_model)[:, None])
    newest[:] = corrected.round() if units.is_whole else corrected
    return replace(series, values=values, incomplete=0)


def _as_it_looked(series: Series) -> Series:
    """Only later data shows whether a running total that has dropped to 0 stays there, so for now it has ended."""
    values, ended = series.values, series.ended.copy()
    corrected = np.flatnonzero((values < 0).any(axis=1))
    totals = np.nancumsum(np.column_stack([series.opening[corrected], values[corrected]]), axis=1)
    dropped_to_zero = np.isclose(totals[:, -1], 0) & (totals.max(axis=1) >= SMALLEST_ENDING)
    for row in corrected[dropped_to_zero]:
        last_change = np.flatnonzero(np.nan_to_num(values[row]))[-1]
        ended[row] = min(ended[row], last_change)
    running = np.arange(values.shape[1]) < ended[:, None]
    return replace(series, values=np.where(running, values, np.nan), ended=ended)


def _recent(dataset: Dataset, metric: str, as_published: Floats, repairs: Cleaned, units: Units) -> Recent:
    series, per_step = dataset.series[metric], periods_in_step(dataset.period)

    def by_step(values: NDArray[Any], before: float = np.nan) -> NDArray[Any]:
        kept = values[:, -STEPS_KEPT * per_step :]
        padded = np.pad(kept, ((0, 0), (STEPS_KEPT * per_step - kept.shape[1], 0)), constant_values=before)
        return padded.reshape(len(values), STEPS_KEPT, per_step)

    published, cleaned, flags = by_step(as_published), by_step(repairs.values), by_step(repairs.flags, Flag.MISSING)
    reported = np.where(np.isin(flags, _STOOD_IN_FOR), cleaned, by_step(series.values))
    samples = np.full(reported.shape[:2], np.nan)
    if not series.measure.is_incidence:
        denominators = np.full_like(reported, np.nan) if series.denominators is None else by_step(series.denominators)
        samples = np.where(np.isnan(denominators).all(axis=2), np.nan, np.nansum(denominators, axis=2))
        published, reported = (_parts_of_the_mean(each, denominators) for each in (published, reported))
        cleaned = _steadied(_parts_of_the_mean(cleaned, denominators), samples)
    to_model = units.to_model[:, None, None]
    total = np.nansum(repairs.values, axis=1) * units.to_model
    return Recent(published * to_model, reported * to_model, cleaned * to_model, flags, total, samples)


def _parts_of_the_mean(values: Floats, denominators: Floats) -> Floats:
    """Weigh a step's periods so that they add up to their mean, as shares and levels do not add up themselves."""
    weights = np.isfinite(values) * np.fmax(denominators, 1)
    return np.nan_to_num(values) * ratio(weights, weights.sum(axis=2, keepdims=True))


def _steadied(parts: Floats, samples: Floats) -> Floats:
    """Make up the samples that a share lacks with the share of the last few steps together."""
    shares = parts.sum(axis=2)
    weights = np.nan_to_num(samples) * np.isfinite(shares)

    def pooled(values: Floats) -> Floats:
        padded = np.pad(values, ((0, 0), (_STEPS_POOLED - 1, 0)))
        return np.asarray(sliding_window_view(padded, _STEPS_POOLED, axis=1).sum(axis=2))

    lately = ratio(pooled(weights * np.nan_to_num(shares)), pooled(weights))
    lacking = 1 - np.fmin(samples / ENOUGH_SAMPLES, 1)[..., None]
    spread_evenly = np.where(np.isnan(lately), shares, lately)[..., None] / parts.shape[2]
    return np.asarray((1 - lacking) * parts + lacking * spread_evenly)
