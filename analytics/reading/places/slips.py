"""Find a place's name that was mistyped in a row or two."""

import difflib
import re
from dataclasses import replace

from ...arrays import Booleans
from ...dataset.countries import name_key, subdivisions_named
from .match import Match

_MOST_SLIPS = 2  # Nobody makes the same slip on more dates than this.
_TIMES_AS_COMMON = 3  # The right spelling has at least this many times the rows.
_ALIKE = 0.8  # by difflib's ratio: one letter in five
_MOST_COMPARISONS = 2_000_000  # Where so many places are rare, being rare says nothing.


def with_slips_named(matches: list[Match], present: Booleans) -> list[Match]:
    """Mark each rare, unknown name that is nearly a common one. `present` is (rows, dates).

    If it only fills holes among that place's dates, it is that place. Otherwise it stays a place of its own.
    """
    dates = present.sum(axis=1)
    whole = [at for at, match in enumerate(matches) if not (match.left_out or match.part)]
    rare = [at for at in whole if 0 < dates[at] <= _MOST_SLIPS and not matches[at].code and not matches[at].total]
    common = {name_key(matches[at].name): at for at in whole if dates[at] > _MOST_SLIPS}
    if len(rare) * len(common) > _MOST_COMPARISONS:
        return matches
    named, present = list(matches), present.copy()
    for at in rare:
        meant = _meant(matches[at].name, common)
        if meant is None or dates[meant] < _TIMES_AS_COMMON * dates[at] or matches[meant].id == matches[at].id:
            continue
        same_letters = name_key(matches[at].name) == name_key(matches[meant].name)
        has_room = not (present[at] & present[meant]).any()
        # In a table with gaps everywhere, a free date is no evidence.
        fills_the_holes = present.any(axis=0).sum() - present[meant].sum() <= _MOST_SLIPS
        if has_room and (same_letters or fills_the_holes):
            named[at] = replace(matches[meant], slip=matches[at].name)
            present[meant] |= present[at]
        else:
            named[at] = replace(matches[at], looks_like=matches[meant].name)
    return named


def _meant(name: str, common: dict[str, int]) -> int | None:
    """Numbers and lone letters tell places apart, as in "Ward 11" and "Zone B", and a known region is no slip."""
    key = name_key(name)
    if key in common:
        return common[key]
    if subdivisions_named(name):
        return None
    alike = [other for other in difflib.get_close_matches(key, common, cutoff=_ALIKE) if _marks(other) == _marks(key)]
    return common[alike[0]] if alike else None


def _marks(key: str) -> list[str]:
    return re.findall(r"\d+|\b\w\b|\b[ivx]+\b", key)
