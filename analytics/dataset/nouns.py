"""What a measure is called in a sentence."""

import re

from .measure import Kind, Measure

# Diseases and other words that end in "s" without being plurals.
_SINGULAR = re.compile(r"(is|us|ss|measles|mumps|rabies|shingles|scabies|herpes|aids|sars|mers)$", re.IGNORECASE)


def is_plural(name: str) -> bool:
    """
    >>> [is_plural(name) for name in ("flu cases", "cases of flu", "influenza", "measles", "pertussis")]
    [True, True, False, False, False]
    """
    head = _head(name)
    return head.endswith(("s", "people")) and not _SINGULAR.search(head)


def _head(name: str) -> str:
    """The words up to the noun that a verb agrees with."""
    return re.split(r" (?:of|from|in|with|per|by|for|among) |,| \(", name)[0]


def noun(measure: Measure, count: float = 2) -> str:
    """What is measured. A count that is named only by its disease is of cases.

    >>> noun(Measure("recoveries"), 1), noun(Measure("dengue")), noun(Measure("positivity", Kind.SHARE, 100), 1)
    ('recovery', 'dengue cases', 'positivity')
    """
    if measure.kind is not Kind.COUNT:
        return measure.name
    name = measure.name if is_plural(measure.name) else f"{measure.name} cases"
    if count != 1:
        return name
    head = _head(name)
    one = re.sub("ies$", "y", head).removesuffix("s").replace("people", "person")
    return one + name.removeprefix(head)
