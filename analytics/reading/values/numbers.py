"""Read numbers as people and spreadsheets write them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats
from ...errors import WaveAtlasError, quoted, setting
from ..files.tables import Cells
from ..questions import QuestionError

_BLANKS = "|na|n/a|#n/a|nan|null|none|-|--|–|—|.|..|...|:|x|nd|n.d.|n/d|s/d|k.a.|nr|not reported|no data|missing"
MISSING = pa.array(_BLANKS.split("|"))
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$"
_LARGEST = 1e18  # Nothing is counted or measured this high, and sums of such values could overflow.


def parse_numbers(cells: Cells, *, where: str, decimal: str = "", delimiter: str = "", whole: bool = True) -> Floats:
    """Floats, with NaN for a missing value.

    `whole` says that the values count something, which settles most doubts about 1,234. `where` names the
    column in messages.
    """
    if holds_text(cells):
        if pc.all(pc.ascii_is_decimal(cells)).as_py():
            cells = cells.cast(pa.float64())
        else:
            encoded = cells.dictionary_encode()
            cells = _from_text(encoded.dictionary, where, decimal, delimiter, whole).take(encoded.indices)
    values: Floats = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    if (np.abs(values) > _LARGEST).any():
        raise WaveAtlasError(f"{where} holds {np.nanmax(np.abs(values)):g}, which is too large to be right.")
    return values


def mostly_fractional(arrays: list[Floats]) -> bool:
    """Whether over half of the positive numbers are not whole, and so cannot well be counts."""
    fractional = sum(np.count_nonzero(values % 1 > 0) for values in arrays)
    return bool(fractional * 2 > sum(np.count_nonzero(values > 0) for values in arrays))


def holds_text(cells: Cells) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def share_of_numbers(cells: Cells) -> float:
    """How many of the cells that are not empty look like numbers. NaN if all are empty."""
    text = pc.utf8_lower(pc.utf8_trim_whitespace(pc.unique(cells).drop_null().cast(pa.string())))
    text = text.filter(pc.invert(pc.is_in(text, MISSING)))
    numeric = pc.match_substring_regex(text, r"^[<≤]?\s?[+−-]?[.,]?\d[\d.,'’\s\pZ]*(e[+-]?\d+)?%?$")
    return float(pc.sum(numeric).as_py() / len(text)) if len(text) else np.nan


def _from_text(written: Cells, where: str, decimal: str, delimiter: str, whole: bool) -> Cells:
    text = pc.replace_substring(pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(written, "NFKC"))), "−", "-")
    text = pc.replace_substring_regex(text, r"^'|\pZ?%$|[\pZ'’](\d{3})", r"\1")
    text = pc.if_else(pc.is_in(text, MISSING), None, text)
    decimal = decimal or _decimal_mark(text, where, delimiter, whole)
    point = "," if decimal == "comma" else "."
    thousands = "." if decimal == "comma" else ","
    grouped = pc.match_substring_regex(
        text, rf"^[+-]?\d{{1,3}}([{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}([{point}]\d*)?$"
    )
    misplaced = pc.and_(pc.match_substring(text, thousands), pc.invert(grouped))
    text = pc.replace_substring(pc.replace_substring(text, thousands, ""), point, ".")
    wrong = written.filter(pc.or_(misplaced, pc.invert(pc.match_substring_regex(text, _NUMBER))))
    if len(wrong):
        raise WaveAtlasError(
            f"{where} holds {quoted(wrong[0].as_py())}, which is not a number. "
            "Correct it, or empty the cell if the value is unknown."
        )
    return text.cast(pa.float64())


def _decimal_mark(text: Cells, where: str, delimiter: str, whole: bool) -> str:
    def matching(pattern: str) -> Cells:
        return text.filter(pc.match_substring_regex(text, pattern))

    def proves(mark: str, other: str) -> int:
        """Values in which `mark` cannot be a thousands mark, or `other` cannot be a decimal mark."""
        odd_group = rf"[{mark}](\d{{0,2}}|\d{{4,}})$|[{mark}]\d*e"
        return len(matching(rf"{odd_group}|(^[+-]?0?|\d{{4}})[{mark}]|[{other}]\d+[.,]"))

    point, comma = proves(".", ","), proves(",", ".")
    doubtful = matching("[.,]")
    if point or comma or not len(doubtful):
        return "comma" if comma > point else "point"
    # Every mark is followed by exactly three digits.
    example = doubtful[0].as_py()
    european = delimiter == ";"
    if "," in example and (delimiter == "," or (whole and not european)):
        return "point"
    if "." in example and not european and (not whole or len(matching(r"^[+-]?\d{4}"))):
        return "point"
    if european and whole == ("." in example):
        return "comma"
    raise QuestionError(
        f"{where} holds {quoted(example)}, where the mark could separate thousands or decimals. "
        f"Say which is the decimal mark with {setting('decimal', 'point')} or {setting('decimal', 'comma')}.",
        decimal="point",
    )
