"""Places and values as they stand in the sentences about seasons and the newest period."""

from collections.abc import Sequence

import numpy as np

from waveatlas.analytics.arrays import Booleans, Integers
from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.phrases import counted, joined, plural, with_article

from ..amounts import amount, figure
from ..formats import sentence

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def in_words(count: int) -> str:
    return _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else f"{count:,}"


def spelled(count: int, noun: str) -> str:
    """
    >>> spelled(1, "week"), spelled(3, "week"), spelled(12, "week")
    ('one week', 'three weeks', '12 weeks')
    """
    return f"{in_words(count)} {plural(noun, count)}"


def titled(measure: Measure, unit: str = "") -> str:
    """What is measured and its unit, to open a caption.

    >>> titled(Measure("positivity", Kind.SHARE, 100, "tests")), titled(Measure("flu", Kind.RATE, 100_000))
    ('Positivity, in % of tests', 'Flu per 100,000')
    """
    unit = unit or measure.unit
    if measure.kind is Kind.SHARE:
        unit = unit.replace("fraction", "%")  # Shares are always written as percentages.
    return sentence(unit if measure.name in unit else f"{measure.name}, in {unit}")


def the(dataset: Dataset, row: int) -> str:
    return with_article(dataset.places["name"].array[row], "country" if row in dataset.totals else dataset.place_noun)


def value_of(value: float, measure: Measure, *, rough: bool = False) -> str:
    """An amount in a sentence that has already said what is counted.

    >>> value_of(60, Measure("cases")), value_of(60, Measure("cases", Kind.RATE, 100_000))
    ('60', '60 per 100,000')
    """
    if measure.kind is Kind.RATE:
        return figure(value, measure, rough=rough) + measure.unit.removeprefix(measure.name)
    return (figure if measure.kind is Kind.COUNT else amount)(value, measure, rough=rough)


def named(dataset: Dataset, rows: Sequence[int] | Integers, *, most: int = 4) -> str:
    """The first few, and how many more. One more is named rather than counted."""
    shown = rows if len(rows) <= most + 1 else rows[:most]
    rest = [f"{len(rows) - len(shown):,} more"] if len(shown) < len(rows) else []
    return joined([*(the(dataset, row) for row in shown), *rest])


def largest_first(dataset: Dataset, chosen: Booleans) -> Integers:
    """The rows of the `chosen` places, by population where that is known."""
    rows = np.flatnonzero(chosen)
    return rows[np.argsort(-np.nan_to_num(dataset.population[rows]), kind="stable")]


def out_of(dataset: Dataset, some: int, whole: int) -> str:
    """Such as "3 of 16 states", "all 16 states" or "none of 16 states"."""
    places = counted(whole, dataset.place_noun)
    if some == whole:
        return f"all {places}" if whole > 1 else f"one {dataset.place_noun}"
    return f"{some:,} of {places}" if some else f"none of {places}"


def compared(dataset: Dataset, among: Booleans | None) -> Booleans:
    """The places that a count is out of: those chosen, and no totals."""
    return ~dataset.is_total if among is None else among & ~dataset.is_total
