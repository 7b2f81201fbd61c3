"""Recognise small counts that a publisher withholds, and what each could be."""

import math
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Booleans, Floats
from ..files.tables import Cells
from .numbers import holds_text

_NUMBER = r"(\d+(?:[.,]\d+)?)\s*%?"
_BELOW = re.compile(rf"(<=|≤|<|less than|fewer than|under|menos de|moins de)\s*{_NUMBER}")
_BETWEEN = re.compile(r"(\d+)\s*(?:-|–|to|a|à|bis)\s*(\d+)")
_UNSTATED = re.compile(r"\*+|\[?[cs]\]?|(data |value )?(suppressed|withheld|censored|masked|redacted|confidential)")
_HAS_A_MARK = r"[<≤*a-df-zà]|\d\s*[-–]\s*\d"
_USUAL_MOST = 4  # Most publishers withhold counts under 5.
_HIGHEST_MOST = 19  # None withholds counts of 20, so a higher smallest count shows nothing of the rule.
_CODES = (-1, -9, -88, -99, -888, -999, -9999, -99999, -999999, -9999999)
_REPEATED = 3  # times. A correction of exactly the same size is rarely made so often.
_NEVER_A_CORRECTION = -999  # and below, if no other count is negative
_TOO_MANY_CORRECTIONS = 0.05  # of the cells


def take_marks(cells: Cells, *, whole: bool) -> tuple[Cells, Floats | None]:
    """The cells with marks such as <5 blanked, and (2, cells) bounds: NaN for other cells, infinite if not stated."""
    if not holds_text(cells) or pc.all(pc.ascii_is_decimal(cells)).as_py():
        return cells, None
    encoded = cells.dictionary_encode(null_encoding="encode")
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(encoded.dictionary)).fill_null("")
    bounds = np.full((2, len(texts)), np.nan)
    for at in np.flatnonzero(np.asarray(pc.match_substring_regex(texts, _HAS_A_MARK))):
        bounds[:, at] = _bounds(texts[at].as_py(), whole=whole)
    if np.isnan(bounds).all():
        return cells, None
    bounds = bounds[:, np.asarray(encoded.indices)]
    return pc.if_else(pa.array(np.isfinite(bounds[0])), pa.scalar("", cells.type), cells), bounds


def _bounds(text: str, *, whole: bool) -> tuple[float, float]:
    """
    >>> _bounds("<5", whole=True), _bounds("1-9", whole=True), _bounds("<0.1", whole=False)
    ((0, 4.0), (1.0, 9.0), (0, 0.1))
    """
    if match := _BELOW.fullmatch(text):
        limit = float(match[2].replace(",", "."))
        is_excluded = whole and limit >= 1 and match[1] not in ("<=", "≤")
        return 0, limit - 1 if is_excluded else limit
    if (match := _BETWEEN.fullmatch(text)) and int(match[1]) < int(match[2]):
        return float(match[1]), float(match[2])
    return (0, math.inf) if _UNSTATED.fullmatch(text) else (math.nan, math.nan)


def coded(values: Floats) -> Booleans:
    """The cells that hold a code such as -99, as opposed to a correction."""
    negative, times = np.unique(values[values < 0], return_counts=True)
    codes = []
    for value, count in zip(negative, times, strict=True):
        if value not in _CODES:
            continue
        others = times[~np.isin(negative, _CODES)]
        stands_out = count >= _REPEATED * others.max(initial=1)
        if value > _CODES[2]:
            # True corrections of -1 come with counts of 1, which a publisher who withholds small counts never shows.
            is_code = count > 1 and not len(others) and not (values == 1).any()
            is_code |= stands_out and count >= _TOO_MANY_CORRECTIONS * np.isfinite(values).sum()
        else:
            is_code = stands_out or (not len(others) and (count > 1 or value <= _NEVER_A_CORRECTION))
        if is_code:
            codes.append(value)
    return np.isin(values, codes)


def most_withheld(values: Floats) -> float:
    """Where no bound is stated: one less than the smallest count that is shown, if that can be the rule."""
    below_smallest = values[values > 0].min(initial=math.inf) - 1
    return float(below_smallest) if _USUAL_MOST < below_smallest <= _HIGHEST_MOST else _USUAL_MOST
