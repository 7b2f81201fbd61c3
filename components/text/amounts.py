"""A value of any measure in words, with its unit. Every sentence, tile and hover takes its amounts from here."""

import math

from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.dataset.measure import PERCENT, Kind, Measure
from waveatlas.analytics.dataset.nouns import noun as noun
from waveatlas.analytics.phrases import is_plural as is_plural

from .formats import number, roughly, significant


def was(measure: Measure) -> str:
    """The verb that agrees with `noun(measure)`."""
    return "were" if is_plural(noun(measure)) else "was"


def figure(value: float, measure: Measure, *, rough: bool = False) -> str:
    """A value in the file's own unit, as a bare number. A share is always a percentage. `rough` is for estimates.

    >>> figure(4321, Measure("cases")), figure(4321, Measure("cases"), rough=True)
    ('4,321', '4,300')
    >>> figure(0.094, Measure("visits", Kind.SHARE, 1)), figure(32.57, Measure("cases", Kind.RATE, 100_000))
    ('9.4%', '32.6')
    """
    if math.isnan(value):
        return number(value)
    write = roughly if rough else significant
    if measure.kind is Kind.SHARE:
        return f"{write(value * PERCENT / measure.per)}%"
    return write(round(value) if measure.kind is Kind.COUNT else value)


def amount(value: float, measure: Measure, *, rough: bool = False) -> str:
    """The `figure` with its unit.

    >>> amount(1, Measure("cases")), amount(76.1, Measure("positivity", Kind.SHARE, 100, "tests"))
    ('1 case', '76.1% of tests')
    >>> amount(32.57, Measure("cases", Kind.RATE, 100_000)), amount(100, Measure("beds occupied", Kind.LEVEL))
    ('32.6 cases per 100,000', '100 beds occupied')
    """
    written = figure(value, measure, rough=rough)
    if measure.kind is Kind.COUNT:
        return f"{written} {noun(measure, 1 if written == '1' else 2)}"
    if measure.kind is Kind.SHARE:
        return f"{written} of {measure.of}" if measure.of else written
    return f"{written} {measure.unit}"


def each(measure: Measure, period: Period) -> str:
    """What follows an amount for one period: " a week", or nothing for what does not add up over time."""
    return f" a {period.noun}" if measure.is_incidence else ""


def level_amount(level: float, measure: Measure, period: Period) -> str:
    """A level, as `Measure.to_level` gives it, with its unit.

    >>> level_amount(27.5, Measure("cases"), Period.DAY), level_amount(9.4, Measure("flu", Kind.SHARE, 1), Period.WEEK)
    ('28 cases per million a day', '9.4%')
    """
    return with_unit(number(level), measure.level_unit(period))


def with_unit(written: str, unit: str) -> str:
    return f"{written}{unit}" if unit.startswith("%") else f"{written} {unit}"
