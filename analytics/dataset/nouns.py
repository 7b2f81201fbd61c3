"""What a measure is called in a sentence."""

from ..phrases import singular
from .measure import Kind, Measure


def noun(measure: Measure, count: float = 2) -> str:
    """What is measured. For a count, it agrees with the number.

    >>> noun(Measure("recoveries"), 1), noun(Measure("dengue")), noun(Measure("positivity", Kind.SHARE, 100), 1)
    ('recovery', 'dengue cases', 'positivity')
    """
    return singular(measure.noun) if count == 1 and measure.kind is Kind.COUNT else measure.noun
