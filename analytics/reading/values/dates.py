"""Read dates, weeks and months as people write them."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ...errors import WaveAtlasError, quoted, setting
from ..columns.languages import MONTHS
from ..columns.vocabulary import unaccented
from ..questions import QuestionError

_TIME = re.compile(r"([ t]+|,\s*)\d{1,2}:\d\d.*$")
_RANGE_START = re.compile(r"^\d{4}-\d\d-\d\d/(?=\d{4}-)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_SERIAL = re.compile(r"[2-6]\d{4}(\.0+)?")
_MARK = r"(?P<mark>w|wk|week|kw|s|se|sem|semana|semaine|ew|m)"
_YEAR_AND_NUMBER = (
    re.compile(rf"(?P<year>\d{{4}})(?P<gap>[-/_., ]*){_MARK}?[-. ]?(?P<number>\d\d?)"),
    re.compile(rf"{_MARK}?[. ]?(?P<number>\d\d?)(?P<gap>[-/_., ]+)(?P<year>\d{{4}})"),
)
_WEEKDAY = r"mon|tue|wed|thu|fri|sat|sun|lunes|martes|miercoles|jueves|viernes|sabado|domingo|lundi|mardi|mercredi"
_WEEKDAY += r"|jeudi|vendredi|samedi|dimanche|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag"
_NOISE = re.compile(rf"^({_WEEKDAY})[a-z]*|(?<=\d)(st|nd|rd|th|er|o)\b|\b(de|del|of)\b")
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)
_YEARS = range(1600, 2201)
_CENTURY_TURNS = 50  # A two-digit year below this is in the 2000s.
_MONTHS_IN_A_YEAR = 12
_MOST_WEEKS = 53
_REMEMBERED = 8192  # readings: the files of one publisher have the same dates
_LONGEST = 60  # characters: nothing longer is a date


class Week(NamedTuple):
    year: int
    number: int
    is_iso_notation: bool = False  # written as 2024-W05


class Month(NamedTuple):
    year: int
    number: int


Written = dt.date | Week | Month


def is_date(text: str, unit: str = "", *, serials: bool = False) -> bool:
    """In a column that is known to hold dates, a number may be one.

    That is 202007 if `unit` is "week", "month" or "either", and a spreadsheet's day number if `serials`.
    """
    units = ("month", "week") if unit == "either" else (unit,)
    return any(_read(text, order, each, serials=serials) for each in units for order in ("dmy", "mdy"))


def parse_dates(texts: Sequence[str], *, where: str, order: str = "", unit: str = "") -> list[Written]:
    """What each text says. `unit` is "week" if the header says so; 2020-07 is otherwise a month, where all can be.

    >>> parse_dates(["31 de enero de 2024", "janv. 2018", "2020-W53"], where="")
    [datetime.date(2024, 1, 31), Month(year=2018, number=1), Week(year=2020, number=53, is_iso_notation=True)]
    """
    orders = [order] if order else ["dmy", "mdy"]
    if not any(_YEAR_LAST.match(text.lstrip("'")) for text in texts):
        orders = orders[:1]
    readings = [[_read(text, each, unit or "month", serials=True) for text in texts] for each in orders]
    best = min(readings, key=lambda dates: dates.count(None))
    if None in best and not unit and _are_weeks(texts):
        return parse_dates(texts, where=where, order=order, unit="week")
    if None in best:
        raise WaveAtlasError(
            f"{where} holds {quoted(texts[best.index(None)])}, which is not a date or does not fit the other "
            "dates. Write dates as 2024-01-31, weeks as 2024-W05 and months as 2024-01."
        )
    rivals = [[date for date in reading if date] for reading in readings if None not in reading]
    if monthly := [reading for reading in rivals if _are_months_of_several_years(reading)]:
        return monthly[0]
    if rivals[0] != rivals[-1]:
        example = next(text for text, one, other in zip(texts, *rivals, strict=True) if one != other)
        raise QuestionError(
            f"{where}: every date, such as {quoted(example)}, could be day first or month first. "
            f"Say which with {setting('date_order', 'dmy')} or {setting('date_order', 'mdy')}.",
            date_order="dmy",
        )
    return rivals[0]


def _are_weeks(texts: Sequence[str]) -> bool:
    """A few numbers above 12 are more likely mistyped months."""
    weeks = [_read(text, "dmy", "week", serials=False) for text in texts]
    past_december = sum(isinstance(week, Week) and week.number > _MONTHS_IN_A_YEAR for week in weeks)
    return all(isinstance(week, Week) for week in weeks) and past_december > 1


def _are_months_of_several_years(dates: list[Written]) -> bool:
    """Read the other way, they would be the first days of January, year after year."""
    days = [date for date in dates if isinstance(date, dt.date)]
    return all(day.day == 1 for day in days) and len({day.year for day in days}) > 1 and len(days) > _MONTHS_IN_A_YEAR


@lru_cache(maxsize=_REMEMBERED)
def _read(text: str, order: str, unit: str, *, serials: bool) -> Written | None:
    if len(text) > _LONGEST:
        return None
    text = _TIME.sub("", _RANGE_START.sub("", text.lower())).strip().lstrip("'")
    with suppress(ValueError, OverflowError, KeyError):
        if match := _YEAR_FIRST.fullmatch(text):
            year, month, day = (int(part) for part in match.groups() if part)
            return dt.date(_full_year(year), month, day)
        if match := _YEAR_LAST.fullmatch(text):
            first, second, year = map(int, match.groups())
            day, month = (first, second) if order == "dmy" else (second, first)
            return dt.date(_full_year(year), month, day)
        if _SERIAL.fullmatch(text):
            return _SPREADSHEET_EPOCH + dt.timedelta(days=int(float(text))) if serials else None
        for pattern in _YEAR_AND_NUMBER:
            if match := pattern.fullmatch(text):
                return _week_or_month(match, unit)
        return _with_a_months_name(text)
    return None


def _week_or_month(match: re.Match[str], unit: str) -> Week | Month | None:
    year, number = _full_year(int(match["year"])), int(match["number"])
    if match["mark"]:
        unit = "month" if match["mark"] == "m" else "week"
    elif not match["gap"] and len(match["number"]) == 1:
        return None
    elif not unit and match["gap"] in ("-", "/"):  # Unlike 201801 and 2018.01, these can be no measurement.
        unit = "month"
    if unit == "week" and 1 <= number <= _MOST_WEEKS:
        return Week(year, number, match["mark"] == "w")
    return Month(year, number) if unit == "month" and 1 <= number <= _MONTHS_IN_A_YEAR else None


def _with_a_months_name(text: str) -> dt.date | Month | None:
    parts = re.findall(r"[a-z]+|\d+", _NOISE.sub("", unaccented(text)))
    names = [part for part in parts if part.isalpha()]
    numbers = [part for part in parts if not part.isalpha()]
    if len(names) != 1 or len(numbers) not in (1, 2):
        return None
    month = MONTHS[names[0]]
    if len(numbers[0]) == len("2024"):
        numbers.reverse()
    if len(numbers) == 2:
        return dt.date(_full_year(int(numbers[1])), month, int(numbers[0]))
    # A spreadsheet shows January 2018 as Jan-18, whereas "Jan 18" and "18-Jan" are days that lack their year.
    has_year = len(numbers[0]) == len("2024") or re.fullmatch(r"\w+\.?-\d\d", text)
    return Month(_full_year(int(numbers[0])), month) if has_year else None


def _full_year(year: int) -> int:
    if year < 100:
        return year + (2000 if year < _CENTURY_TURNS else 1900)
    if year not in _YEARS:
        raise ValueError(year)
    return year
