"""Find a table's header below its titles."""

import statistics
from collections.abc import Sequence
from typing import Any

SAMPLE_ROWS = 60  # more than any publisher's titles and notes take
_FOOTNOTE_STARTS = ("#", "*", "source", "note", "©")


def header_row(rows: Sequence[Sequence[Any]]) -> int:
    """The first row that is as full as the typical one, and so below any titles."""
    filled = [len(row) - list(map(str.strip, map(str, row))).count("") for row in rows]
    typical = statistics.median_high([count for count in filled if count > 1] or [0])
    for at, (row, count) in enumerate(zip(rows, filled, strict=True)):
        has_unnamed_first_column = count > 1 and row[0] == ""
        width = count + 1 if has_unnamed_first_column else count
        is_a_note = bool(row) and is_footnote(str(row[0])) and count < max(filled)
        if width >= typical and not is_a_note:
            return at
    return 0


def is_footnote(line: str) -> bool:
    return line.lstrip('" ').lower().startswith(_FOOTNOTE_STARTS)
