"""Read dates and weeks, and find whether a table is daily or weekly."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...arrays import Days, Integers
from ...errors import WaveAtlasError, quoted
from ..files import limits

_TIME = re.compile(r"([ T]+|,\s*)\d{1,2}:\d\d.*$", re.IGNORECASE)
_RANGE_START = re.compile(r"^\d{4}-\d\d-\d\d/(?=\d{4}-)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_WEEK = re.compile(r"(\d{4})[-/_ ]?(w|wk|week)?[ ]?(\d\d?)", re.IGNORECASE)
_WORDS = re.compile(r"(?:([a-z]{3,9}) (\d\d?)|(\d\d?) ([a-z]{3,9})) (\d{4}|\d\d)")
_NOISE = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)


def is_date(text: str, *, weeks: str = "") -> bool:
    return any(_read(text, order, weeks, serials=False) for order in ("dmy", "mdy"))


def parse_dates(texts: Sequence[str], *, where: str, order: str = "", weeks: str = "") -> Days:
    """The date of each text. A week gives its last day.

    `weeks` is "iso" or "mmwr" if the column is known to hold weeks, so that 2020-07 is not a month.
    """
    orders = [order] if order else ["dmy", "mdy"]
    readings = [[_read(text, each, weeks, serials=True) for text in texts] for each in orders]
    best = min(readings, key=lambda dates: dates.count(None))
    if None in best:
        raise WaveAtlasError(
            f"{where} holds {quoted(texts[best.index(None)])}, which is not a date or does not fit the other "
            "dates. Write dates as 2024-01-31 and weeks as 2024-W05."
        )
    for other in readings:
        if other != best and None not in other:
            example = next(text for text, a, b in zip(texts, best, other, strict=True) if a != b)
            raise WaveAtlasError(
                f"{where}: every date, such as {quoted(example)}, could be day first or month first. "
                "Say which with --date-order dmy or --date-order mdy."
            )
    return np.array(best, dtype="datetime64[D]")


def find_period(days: Days, rows: Integers, *, where: str) -> int:
    """1 or 7: the days between reports. `rows` says which place each date belongs to."""
    span = int((days.max() - days.min()).astype(int))
    if span > limits.MAX_DAYS:
        raise WaveAtlasError(
            f"{where} runs from {days.min()} to {days.max()}; the limit is {limits.MAX_DAYS // 366} years. "
            "Check for a mistyped year."
        )
    stride = 2 * limits.MAX_DAYS + 1
    gaps = np.diff(np.sort(rows.astype(np.int64) * stride + (days - days.min()).astype(np.int64), kind="stable"))
    gaps = gaps[(gaps > 0) & (gaps <= limits.MAX_DAYS)]
    if not len(gaps) or gaps.min() < 4:
        return 1
    if np.mean(gaps % 7 == 0) >= 0.8 and (gaps == 7).any():
        return 7
    raise WaveAtlasError(
        f"{where} has dates about {np.median(gaps):.0f} days apart. Wave Atlas needs daily or weekly rows."
    )


def _read(text: str, order: str, weeks: str, *, serials: bool) -> dt.date | None:
    text = _TIME.sub("", _RANGE_START.sub("", text)).strip().lstrip("'")
    with suppress(ValueError, OverflowError):
        if match := _YEAR_FIRST.fullmatch(text):
            return _date(*(int(part) for part in match.groups() if part))
        if match := _YEAR_LAST.fullmatch(text):
            first, second, year = map(int, match.groups())
            return _date(year, second, first) if order == "dmy" else _date(year, first, second)
        if serials and re.fullmatch(r"[2-6]\d{4}(\.0+)?", text):
            return _SPREADSHEET_EPOCH + dt.timedelta(days=int(text[:5]))
        if (match := _WEEK.fullmatch(text)) and (weeks or match[2]):
            return _week_end(int(match[1]), int(match[3]), weeks)
        if match := _WORDS.fullmatch(" ".join(re.findall(r"\w+", _NOISE.sub("", text.lower())))):
            return _date(int(match[5]), _MONTHS.index((match[1] or match[4])[:3]) + 1, int(match[2] or match[3]))
    return None


def _date(year: int, month: int, day: int) -> dt.date | None:
    if year < 100:
        year += 2000 if year <= 49 else 1900
    return dt.date(year, month, day) if 1600 <= year <= 2200 else None


def _week_end(year: int, week: int, system: str) -> dt.date | None:
    if system != "mmwr":
        return dt.date.fromisocalendar(year, week, 7)
    # The CDC's weeks run from Sunday to Saturday, and week 1 holds 4 January.
    fourth = dt.date(year, 1, 4)
    saturday = fourth + dt.timedelta(days=(5 - fourth.weekday()) % 7, weeks=week - 1)
    return saturday if (saturday - dt.timedelta(days=3)).year == year else None
