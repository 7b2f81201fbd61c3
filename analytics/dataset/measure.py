"""What a metric's numbers are. This is the only code that multiplies or divides them by a population."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..arrays import Floats, ratio
from ..phrases import is_plural
from .calendar import Period

MILLION = 1_000_000
PERCENT = 100


class Kind(StrEnum):
    COUNT = "count"  # people or events in the period
    RATE = "rate"  # the same, per so many people, or per so many of something else
    SHARE = "share"  # a part of a whole, such as the tests that were positive
    LEVEL = "level"  # a reading, such as a viral load or the beds occupied


class Repair(StrEnum):
    CORRECTIONS = "corrections"  # a negative count is taken from earlier ones
    BATCHES = "batches"  # a report after zeros is spread over them
    BACKLOGS = "backlogs"  # a lone spike is set aside
    SILENCES = "silences"  # zeros after a high count are unknown
    GAPS = "gaps"  # a few blanks are filled from the values beside them


@dataclass(frozen=True)
class Measure:
    """What a metric is, its unit, and how it may be added up and repaired.

    Attributes:
        name: What is measured, as it stands in a sentence: "cases", "influenza positivity".
        kind: A count, a rate, a share or a level.
        per: For a rate, per how many. For a share, what the whole is written as: 100 or 1.
        of: For a rate, what `per` counts if that is not people: "consultations". For a share, the whole: "tests".
            For a level, its unit if that is known: "copies per litre".

    >>> Measure("influenza", Kind.RATE, 100_000).level_unit(Period.WEEK)
    'influenza per 100,000 a week'
    >>> Measure("positivity", Kind.SHARE, 100, "tests").unit
    '% of tests'
    """

    name: str
    kind: Kind = Kind.COUNT
    per: int = 0
    of: str = ""

    @property
    def is_incidence(self) -> bool:
        """Whether it counts events among a population, so that it adds up over time and has a rate per million."""
        return self.kind is Kind.COUNT or (self.kind is Kind.RATE and not self.of)

    @property
    def needs_population(self) -> bool:
        """Whether places can be compared only if their populations are known."""
        return self.kind is Kind.COUNT

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that an estimate or a forecast may be."""
        return 0, self.per if self.kind is Kind.SHARE else math.inf

    @property
    def repairs(self) -> frozenset[Repair]:
        """Only in a count does a zero or a spike say something about the reporting."""
        return frozenset(Repair) if self.kind is Kind.COUNT else frozenset({Repair.GAPS})

    @property
    def noun(self) -> str:
        """The name, except that a count that is named only by its disease is of cases."""
        return f"{self.name} cases" if self.kind is Kind.COUNT and not is_plural(self.name) else self.name

    @property
    def unit(self) -> str:
        """Of the values as the file gives them."""
        if self.kind is Kind.RATE:
            per = "million" if self.per == MILLION else f"{self.per:,}"
            return f"{self.name} per {per} {self.of}".rstrip()
        if self.kind is Kind.SHARE:
            return self._of_the_whole("%" if self.per == PERCENT else "fraction")
        return self.of or self.noun

    def level_unit(self, period: Period) -> str:
        """Of a *level*: a value as people read it and as places are compared on it. See `to_level`."""
        if self.kind is Kind.COUNT:
            return f"{self.noun} per million a {period.noun}"
        if self.kind is Kind.SHARE:
            return self._of_the_whole("%")
        return f"{self.unit} a {period.noun}" if self.is_incidence else self.unit

    def _of_the_whole(self, part: str) -> str:
        return f"{part} of {self.of}" if self.of else part

    def to_level(self, population: Floats) -> Floats:
        """For each place, what multiplies a value into a level: a count is per million, and a share in per cent."""
        if self.kind is Kind.COUNT:
            return MILLION / population
        return np.full(population.shape, PERCENT / self.per if self.kind is Kind.SHARE else 1.0)

    def to_per_million(self, population: Floats) -> Floats:
        """For each place, what multiplies a value into events per million people. NaN unless it `is_incidence`."""
        if self.kind is Kind.COUNT:
            return MILLION / population
        return np.full(population.shape, MILLION / self.per if self.is_incidence else np.nan)

    def to_daily_rate(self, population: Floats, period: Period) -> Floats:
        """The same, per million people a day."""
        return self.to_per_million(population) / period.mean_days

    def to_people(self, population: Floats) -> Floats:
        """For each place, what multiplies a value into a number of people. NaN unless it `is_incidence`."""
        if self.kind is Kind.COUNT:
            return np.ones(population.shape)
        return population / self.per if self.is_incidence else np.full(population.shape, np.nan)

    def over_time(self, values: Floats, denominators: Floats | None = None) -> Floats:
        """One value for the periods along the last axis: their sum, or else their mean, weighted by `denominators`.

        A sum is unknown if any period is, and a mean only if all are.

        >>> float(Measure("positivity", Kind.SHARE, 100).over_time(np.array([50.0, 10]), np.array([2.0, 98])))
        10.8
        """
        return np.asarray(values.sum(axis=-1)) if self.is_incidence else _mean(values, denominators, axis=-1)

    def over_places(self, values: Floats, weights: Floats | None = None) -> Floats:
        """One value for the places along the first axis: a count's sum, or else the mean.

        The `weights` of a rate are the populations, and those of a share its denominators.
        """
        if self.kind is Kind.COUNT:
            return np.where(np.isnan(values).all(axis=0), np.nan, np.nansum(values, axis=0))
        return _mean(values, weights, axis=0)


def _mean(values: Floats, weights: Floats | None, *, axis: int) -> Floats:
    used = np.isfinite(values) * (1.0 if weights is None else np.nan_to_num(weights))
    return ratio(np.asarray(np.nansum(values * used, axis=axis)), np.asarray(used.sum(axis=axis)))
