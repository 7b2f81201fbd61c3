"""A unit at the head of a chart or a table."""

from waveatlas.analytics.dataset.measure import Measure

from .formats import sentence


def unit_heading(measure: Measure, unit: str) -> str:
    """With the measure's name, if the unit lacks it.

    >>> unit_heading(Measure("cases"), "cases a day"), unit_heading(Measure("positivity"), "% of tests")
    ('Cases a day', 'Positivity, % of tests')
    """
    return sentence(unit if measure.name in unit else f"{measure.name}, {unit}")
