"""Find the columns that date a row."""

from ...errors import listed, setting
from ..files.tables import Table
from ..options import ReadOptions
from ..questions import QuestionError
from ..values.dates import is_date
from .cells import column_named, distinct_texts, sample
from .vocabulary import english, has, headers_for

_TRIED_CELLS = 40
_TRIED_COLUMNS = 200
_START = r"\w*(start|begin|commenc)\w*|from|ini"
_END = r"(week)?end(ing|date)?|to|until"
_NOT_AN_EVENT = r"modified|updated?|birth|dob|extract\w*|created|issue"


def unit_of(header: str) -> str:
    """ "week" or "month" if the header says that its column numbers them, and otherwise ""."""
    text = english(header)
    if "week" in text or has("wk", text):
        return "week"
    return "month" if "month" in text else ""


def names_first_day(header: str) -> bool:
    return has(_START, english(header))


def holds_dates(table: Table, header: str) -> bool:
    texts = distinct_texts(sample(table, header))[:_TRIED_CELLS]
    unit = unit_of(header) or ("either" if headers_for("date", [header]) else "")
    serials = has("date", english(header)) and not has("by|to date", english(header))
    return sum(is_date(text, unit, serials=serials) for text in texts) * 2 > len(texts)


def dated_columns(table: Table, headers: list[str]) -> list[str]:
    """The columns of dates, without those such as a date of birth unless there are no others."""
    found = [header for header in headers[:_TRIED_COLUMNS] if holds_dates(table, header)]
    return [header for header in found if not has(_NOT_AN_EVENT, english(header))] or found


def find_date_columns(table: Table, headers: list[str], options: ReadOptions) -> tuple[str, ...]:
    """One header, or those of the year and the week or month, or of the year, month and day. Empty if none."""
    named = [column_named(table, options.date_column)] if options.date_column else headers_for("date", headers)
    year = headers_for("year", headers)[:1]
    by_word = {english(header): header for header in headers}
    in_three_parts = year and "month" in by_word and "day" in by_word
    if in_three_parts and not options.date_column and not any(holds_dates(table, header) for header in named):
        return (*year, by_word["month"], by_word["day"])
    for header in named:
        if holds_dates(table, header):
            return (header,)
        if year and unit_of(header) == "week":
            return (*year, header)
    months = [header for header in named if unit_of(header) == "month"]
    if options.date_column:
        return (*year, *months) if months else tuple(named)
    found = dated_columns(table, headers)
    if len(found) > 1 and (span := find_span(table, found)):
        return span[1:]
    if len(found) > 1:
        raise QuestionError(
            f"{table.name} has dates in {listed(found)}. Choose one, as with {setting('date_column', found[0])}.",
            date_column=found[0],
        )
    if not found and year and months:
        return (*year, months[0])
    return tuple(found or named[:1])


def find_span(table: Table, headers: list[str]) -> tuple[str, ...]:
    """The columns of each row's first and last day, if there are both."""
    starts = [header for header in headers if names_first_day(header) and holds_dates(table, header)]
    ends = [header for header in headers if has(_END, english(header)) and holds_dates(table, header)]
    return (starts[0], ends[0]) if starts and ends and starts[0] != ends[0] else ()
