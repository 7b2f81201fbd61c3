"""What was known on one date: every place's weeks, counted back from it and cleaned with no later data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..dataset.dataset import Dataset
from ..dataset.measure import MILLION
from ..dataset.series import SMALLEST_ENDING, Series
from ..repairs.cleaning import Cleaned, Flag, clean

WEEKS = 56  # how far a snapshot looks back


@dataclass(frozen=True, eq=False)
class Weeks:
    """One metric, in numbers of people. Arrays are (places, WEEKS, periods in a week), and NaN before the data."""

    reported: Floats
    cleaned: Floats
    flags: Integers
    total: Floats  # (places,): the sum of everything so far

    @cached_property
    def weeks(self) -> Floats:
        weeks: Floats = self.cleaned.sum(axis=2)
        return weeks

    @property
    def reported_weeks(self) -> Floats:
        """With negative days as zero; NaN where a week has no figure at all."""
        return np.where(np.isnan(self.reported).all(axis=2), np.nan, np.fmax(self.reported, 0).sum(axis=2))

    def of(self, rows: Integers) -> "Weeks":
        return Weeks(self.reported[rows], self.cleaned[rows], self.flags[rows], self.total[rows])


@dataclass(frozen=True, eq=False)
class Snapshot:
    repairs: Cleaned  # of the metric that is forecast
    own: Weeks
    other: Weeks  # deaths for cases, and cases for any other metric; all NaN if the data has none


def people_of(dataset: Dataset) -> Floats:
    """Populations. A place with none counts as a million, so that its rate is its count, or if it has only a rate,
    as so many that none of that rate is lost to rounding."""
    rates_only = any(counts.measure.per for counts in dataset.series.values())
    return dataset.places["population"].fillna(100 * MILLION if rates_only else MILLION).to_numpy(dtype=float)


def units_of(dataset: Dataset, metric: str) -> Floats:
    """(places,): turns the models' numbers into counts or, for a rate with no population, back into that rate."""
    per = dataset.series[metric].measure.per
    return np.where(dataset.places["population"].isna() & bool(per), per / people_of(dataset), 1)


def take_snapshot(dataset: Dataset, metric: str) -> Snapshot:
    """The snapshot on the dataset's last date."""
    other = "deaths" if metric == "cases" else "cases"
    names = sorted({metric, other} & dataset.series.keys(), key=lambda name: name != "cases")
    dataset = replace(dataset, series={name: _as_it_looked(dataset.series[name]) for name in names})
    repairs: dict[str, Cleaned] = {}
    for name in names:
        repairs[name] = clean(dataset, name, cases=repairs.get("cases"), wary=True)
    series = {name: _series(dataset, name, repairs[name]) for name in names}
    own = series[metric]
    return Snapshot(repairs[metric], own, series.get(other) or replace(own, cleaned=own.cleaned * np.nan))


def _as_it_looked(counts: Series) -> Series:
    """Only later data shows whether a total that has dropped to 0 stays there, so for now it has ended."""
    values, ended = counts.values, counts.ended.copy()
    rows = np.flatnonzero((values < 0).any(axis=1))
    totals = np.nancumsum(np.column_stack([counts.opening[rows], values[rows]]), axis=1)
    for row in rows[np.isclose(totals[:, -1], 0) & (totals.max(axis=1) >= SMALLEST_ENDING)]:
        ended[row] = min(ended[row], np.flatnonzero(np.nan_to_num(values[row]))[-1])
    return replace(counts, values=np.where(np.arange(values.shape[1]) < ended[:, None], values, np.nan), ended=ended)


def _series(dataset: Dataset, metric: str, repairs: Cleaned) -> Weeks:
    counts, per_week = dataset.series[metric], 7 // dataset.period.days
    scale = people_of(dataset) / counts.measure.per if counts.measure.per else np.ones(len(counts.values))

    def by_week(values: NDArray[Any], before: float) -> NDArray[Any]:
        recent = values[:, -WEEKS * per_week :]
        padded = np.pad(recent, ((0, 0), (WEEKS * per_week - recent.shape[1], 0)), constant_values=before)
        return padded.reshape(len(values), WEEKS, per_week)

    return Weeks(
        by_week(counts.values, np.nan) * scale[:, None, None],
        by_week(repairs.values, np.nan) * scale[:, None, None],
        by_week(repairs.flags, Flag.MISSING),
        np.nansum(repairs.values, axis=1) * scale,
    )
