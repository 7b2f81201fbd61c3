"""The models work on log(1 + n), where n is a number of people. This turns any measure into such a number.

A count is one already, and a rate becomes one through its population. A share or a level is magnified until 1 is
about the smallest difference that it can show.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Floats
from ..dataset.dataset import Dataset
from ..dataset.measure import MILLION, Kind, Measure
from ..dataset.series import Series

# What stands in for an unknown population. With a million, a count is its own rate.
_PEOPLE_BEHIND_A_COUNT = MILLION
_PEOPLE_BEHIND_A_RATE = 100 * MILLION  # so many that the 1 in log(1 + n) hides none of a small rate
_FEWEST_PARTS, _MOST_PARTS = 100, 10_000  # in the whole of a share: it is read to between 1% and 0.01%
_FIRST_LEVEL = 100  # A place's first level above 0 is magnified to at least this, which leaves it room to fall.
_HIGHEST_LOG = 23  # about the population of the world
_PER_MILLION = Measure("", Kind.RATE, MILLION)


@dataclass(frozen=True, eq=False)
class Units:
    """Arrays are (places,). They follow from a place's first reports, so later data does not change them."""

    measure: Measure
    to_model: Floats  # multiplies a value into the models' number
    per_level: Floats  # the models' number at 1 per million people or, for other measures, at a level of 1
    highest: Floats  # the most that the models' number can be
    in_same_unit: Booleans  # False for a place that reports in a unit of its own

    @property
    def is_whole(self) -> bool:
        return self.measure.kind is Kind.COUNT

    def from_logs(self, logs: Floats) -> Floats:
        """(…, places, horizons, quantiles): the models' numbers from log(1 + n), within bounds. Counts are whole."""
        numbers = np.minimum(np.expm1(logs.clip(0, _HIGHEST_LOG)), self.highest[:, None, None])
        return np.asarray(numbers.round() if self.is_whole else numbers, dtype=np.float32)

    def in_own_unit(self, numbers: Floats) -> Floats:
        """(origins, places, …): back from the models' numbers."""
        to_model = self.to_model.reshape(-1, *[1] * (numbers.ndim - 2))
        return np.asarray(numbers / to_model, dtype=numbers.dtype)


def units_of(dataset: Dataset, metric: str) -> Units:
    series = dataset.series[metric]
    to_model, per_level = _scales(series.measure, series, dataset.population)
    highest = series.measure.bounds[1] * to_model
    in_same_unit = np.ones(len(to_model), dtype=bool)
    for row, measure in series.other_measures.items():
        to_model[row], per_level[row] = (scale[row] for scale in _scales(measure, series, dataset.population))
        highest[row] = measure.bounds[1] * to_model[row]
        in_same_unit[row] = False
    return Units(series.measure, to_model, per_level, highest, in_same_unit)


def _scales(measure: Measure, series: Series, population: Floats) -> tuple[Floats, Floats]:
    if measure.is_incidence:
        stand_in = _PEOPLE_BEHIND_A_COUNT if measure.kind is Kind.COUNT else _PEOPLE_BEHIND_A_RATE
        people = np.where(np.isnan(population), stand_in, population)
        return measure.to_people(people), _PER_MILLION.to_people(people)
    if measure.kind is Kind.SHARE:
        to_model = _parts_of_the_whole(series) / measure.bounds[1]
    else:
        first = _first_positive(series.values, otherwise=_FIRST_LEVEL)
        counts_things = (measure.kind is Kind.LEVEL) & (first % 1 == 0)  # such as occupied beds
        to_model = np.where(counts_things, 1, _next_power_of_ten(_FIRST_LEVEL / first))
    return to_model, to_model / measure.to_level(population)


def _parts_of_the_whole(series: Series) -> Floats:
    """About as many as a place's share is out of, where the file says."""
    if series.denominators is None:
        return np.full(len(series.values), float(_MOST_PARTS))
    first = _first_positive(series.denominators, otherwise=_MOST_PARTS)
    return _next_power_of_ten(first).clip(_FEWEST_PARTS, _MOST_PARTS)


def _first_positive(values: Floats, *, otherwise: float) -> Floats:
    positive = values > 0
    return np.where(positive.any(axis=1), values[np.arange(len(values)), positive.argmax(axis=1)], otherwise)


def _next_power_of_ten(values: Floats) -> Floats:
    powers: Floats = 10 ** np.ceil(np.log10(values))
    return powers
