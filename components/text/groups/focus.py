"""Whom a headline is about."""

from dataclasses import dataclass

from waveatlas.analytics.arrays import Booleans


@dataclass(frozen=True, eq=False)
class Focus:
    """One `place` if it is chosen, and otherwise those `among` which the reader is looking."""

    place: int | None
    among: Booleans  # (places,): the selected ones on the continent in view, and no totals
    scope: str  # " in Europe", or "" if that is everywhere
