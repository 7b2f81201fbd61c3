"""Lists of places in a sentence."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from waveatlas.analytics.phrases import counted, joined

if TYPE_CHECKING:
    import pandas as pd

_MOST_NAMED = 100
_WHOLE_WORLD = 150  # places: a set of countries this large has territories among them


def everyone(places: "pd.DataFrame", noun: str) -> str:
    """Such as "212 countries and territories", or "16 states"."""
    size = counted(len(places), noun)
    return f"{size} and territories" if noun == "country" and len(places) >= _WHOLE_WORLD else size


def some(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    """
    >>> some(["Chad", "Mali", "Niger", "Togo"], 2)
    'Chad, Mali and 2 more'
    """
    return joined(names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"])


def by_reason(places: "pd.DataFrame", reasons: Mapping[int, str], most: int = _MOST_NAMED) -> dict[str, str]:
    """For each reason, `some` of the places whose rows have it."""
    names = places["name"].tolist()
    named: dict[str, list[str]] = {}
    for row, reason in reasons.items():
        named.setdefault(reason, []).append(names[row])
    return {reason: some(each, most) for reason, each in named.items()}


def lowered(reason: str) -> str:
    """A reason as it follows a colon."""
    return reason[:1].lower() + reason[1:]
