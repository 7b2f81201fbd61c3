"""Recognise a table with a row for each case, and count it. Nothing but the counts leaves this module."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Booleans
from ...dataset.dataset import Note
from ...errors import WaveAtlasError, listed, quoted, setting
from ...phrases import counted
from ..files.tables import Cells, Table
from ..options import ReadOptions
from ..questions import QuestionError
from ..values.numbers import MISSING
from .cells import (
    SAMPLE,
    distinct_texts,
    example_rows,
    find_column,
    is_among,
    is_filled,
    is_numeric,
    keep_rows,
    number_rows,
    sample,
)
from .date_columns import dated_columns, find_date_columns, holds_dates
from .meanings import meaning_of, names_a_metric
from .vocabulary import PLACE_ROLES, ROLES, division_of, english, fits, has, headers_for

COUNT_HEADER = "\0rows"  # No header of a file can be this.
_CASE_ID = r"((case|patient|record|person|report) ?)?(u?id|identifier)|(case|patient|record) (number|no)"
_ABOUT_A_PERSON = r"age|sex|gender|birth|dob|onset|outcome|status|classification|patient|symptoms?"
_ONLY_OF_ONE_PERSON = r"date (of )?birth|birth ?date|dob|(first|last|patient) name|surname|address"
_LABELLING = rf"u?id|code|zip|postcode|phone|year|month|week|day|unnamed|index|{ROLES['lat'][0]}|{ROLES['lon'][0]}"
# The date by which cases are counted, best first. A date of report is complete soonest.
_DATE_ORDER = (r"^date$|report\w*|notif\w*", r"confirm\w*|diagnos\w*", r"specimen|sample|test\w*", r"onset", r"\w+")
_LAST_RESORT = r"entry|entered|death|died|discharge|outcome|recovery"
_WELL_FILLED = 0.95  # of the fullest such column. A better date or a finer place is worth a few cases, but no more.
_STATUS = r"(lab\w* )?(confirmed|discarded|suspected)( case| (by |per )?lab\w*)?"
_UNCONFIRMED = r"suspected|probable|possible|pending|unconfirmed|not confirmed|investiga\w*|unknown|inconclusi\w*"
_NOT_A_CASE = r"discarded|omit\w*|error|not a case|non case|negative|ruled out|excluded|duplicate|deleted"
_YES_OR_NO = r"hospitali[sz](ed|ation)|died|dead|death|admitted|recovered|confirmed"
_CODES_FOR_YES_OR_NO = {"0", "1", "2", "9"}
_TOO_EVEN = 10  # places × dates. Cases do not fall evenly on this many; the rows of a table of counts do.
_MOST_STATUSES = 12  # A column with more values is free text, which may be about a person.


def is_line_list(table: Table, options: ReadOptions) -> bool:
    """Whether each row is a case: the user says so, or there are dates but nothing that could be a count."""
    if options.counts or options.value_column:
        return options.counts == "rows"
    headers = list(table.columns)
    if len(headers) > SAMPLE or len(table) < 2:
        return False
    identified = any(fits(_CASE_ID, header) and _is_unique(table, header) for header in headers)
    about = _ABOUT_A_PERSON if identified else _ONLY_OF_ONE_PERSON
    personal = any(has(about, english(header)) for header in headers)
    dates = []
    for header in headers:
        if holds_dates(table, header):
            dates.append(header)
        elif _could_be_a_count(table, header, personal=personal) and not _is_a_tally(table, header):
            return False
    dates = dates or headers_for("date", headers)
    if not dates:
        return False
    # Without an identifier, only many rows for one date show that this is no table with its numbers missing.
    return identified or not _is_unique(table, dates[0])


def _is_a_tally(table: Table, header: str) -> bool:
    """A column of cases that is 1 in every row, beside people's ages in years."""
    return has_exact_ages(table) and fits("cases?|count|n", header) and distinct_texts(table.columns[header]) == ["1"]


def has_exact_ages(table: Table) -> bool:
    """Tables of counts nearly always have age bands, so ages in years suggest that the rows are people."""
    return any(fits("age( years)?", header) and is_numeric(table, header) for header in table.columns)


def _is_unique(table: Table, header: str) -> bool:
    first = table.columns[header][:SAMPLE]
    return len(pc.unique(first)) > 0.9 * len(first)  # A few cases are always entered twice.


def _could_be_a_count(table: Table, header: str, *, personal: bool) -> bool:
    """If the rows are `personal`, only a column whose header names a measure could."""
    if fits(_CASE_ID, header):
        return False
    meaning = meaning_of(header)
    may_be_yes_or_no = has(_YES_OR_NO, english(header))
    if meaning is not None and meaning.plain and not may_be_yes_or_no:
        return is_numeric(table, header) or not personal
    if personal:
        is_coded = set(distinct_texts(sample(table, header))) <= _CODES_FOR_YES_OR_NO
        is_a_persons_reading = meaning is not None and not meaning.is_events and has_exact_ages(table)
        return names_a_metric(header) and is_numeric(table, header) and not (is_coded or is_a_persons_reading)
    describes = has(f"{_ABOUT_A_PERSON}|{_LABELLING}", english(header)) or headers_for("code", [header])
    is_an_age = has("age", english(header)) and not names_a_metric(header)
    return is_numeric(table, header) and not is_an_age and (meaning is not None or not describes)


def place_headers(table: Table) -> list[str]:
    """The headers that may name a place. In a line list, "name" and "id" are the person's."""
    private = rf"name|{_CASE_ID}|code|{ROLES['lat'][0]}|{ROLES['lon'][0]}"
    return [header for header in table.columns if not fits(private, header) and not _holds_statuses(table, header)]


def well_filled(table: Table, roles: dict[str, str], options: ReadOptions) -> dict[str, str]:
    """Without the levels of place that many cases lack, such as the town in a list of countries' cases."""
    filled = {role: is_filled(table, header).sum() for role, header in roles.items() if role in PLACE_ROLES}
    if options.place_column or not filled:
        return roles
    sparse = {role for role, rows in filled.items() if rows < _WELL_FILLED * max(filled.values())}
    return {role: header for role, header in roles.items() if role not in sparse}


def _holds_statuses(table: Table, header: str) -> bool:
    values = distinct_texts(sample(table, header))
    return len(values) <= _MOST_STATUSES and any(fits(_STATUS, value) for value in values)


def case_rows(table: Table, options: ReadOptions) -> tuple[Booleans, list[Note]]:
    """The rows to count: the confirmed cases if a column marks them, unless the user has chosen by that column."""
    every = np.ones(len(table), dtype=bool)
    chosen = {find_column(table, condition.partition("=")[0]) for condition in options.where}
    statuses = [header for header in table.columns if _holds_statuses(table, header)]
    if not statuses or chosen.intersection(statuses):
        return every, []
    header = statuses[0]
    values = distinct_texts(table.columns[header])
    cases = [value for value in values if not has(_NOT_A_CASE, english(value))]
    sure = [value for value in cases if not has(_UNCONFIRMED, english(value))]
    has_confirmed = any(has("confirmed", english(value)) for value in sure)
    used = sure if has_confirmed else cases
    kept = is_among(table, header, used if has_confirmed else [*used, *MISSING.to_pylist()])
    if kept.all() or not kept.any():
        return every, []
    text = f"Only the rows with {listed(used)} in {quoted(header)} are counted, which leaves out {(~kept).sum():,}."
    if used != cases and len(cases) <= _MOST_STATUSES:
        condition = f"{header}={'|'.join(cases)}"
        text += f" To count more, give {setting('where', condition)}."
    return kept, [Note("attention", table.name, text)]


def date_of_cases(table: Table, options: ReadOptions) -> tuple[str, ...]:
    """The best of the date columns that nearly every case has."""
    headers = list(table.columns)
    dates = [] if options.date_column else dated_columns(table, headers)
    if not dates:
        return find_date_columns(table, headers, options)
    cases = case_rows(table, options)[0]
    filled = {header: int((cases & is_filled(table, header)).sum()) for header in dates}
    usable = [header for header in dates if filled[header] >= _WELL_FILLED * max(filled.values())]

    def rank(header: str) -> tuple[bool, int]:
        text = english(header)
        return has(_LAST_RESORT, text), next((at for at, kind in enumerate(_DATE_ORDER) if has(kind, text)), 0)

    return (min(usable, key=rank),)


def disease_headers(table: Table) -> list[str]:
    """Cases of two diseases are never added together. Any finer division could point to a person."""
    return [header for header in table.columns if division_of(header) and fits("pathogen|disease|virus", header)]


def count_rows(table: Table, keys: list[str], date: tuple[str, ...], options: ReadOptions) -> tuple[Table, list[Note]]:
    """A table of the `keys` and the `date`, with the number of rows that each combination has."""
    cases, about_status = case_rows(table, options)
    table = keep_rows(replace(table, columns={header: table.columns[header] for header in (*keys, *date)}), cases)
    dated = is_filled(table, date[-1])
    if not dated.any():
        raise WaveAtlasError(f"No row of {table.name} has a date in {quoted(date[-1])}.")
    table = keep_rows(table, dated)
    columns = {header: table.text(header) for header in table.columns}
    columns[date[-1]] = _without_times(columns[date[-1]])
    groups = number_rows(list(columns.values()))
    example = example_rows(groups)
    counts = {header: cells.take(example) for header, cells in columns.items()}
    rows = np.bincount(groups)
    if not options.counts and len(rows) >= _TOO_EVEN and rows.min() == rows.max() and _is_complete(counts):
        raise QuestionError(
            f"{table.name} has the same number of rows for every place and date, but no column that is plainly their "
            f"counts. Name it with {setting('value_column')} or, if each row is one case, "
            f"say {setting('counts', 'rows')}.",
            counts="rows",
        )
    counts[COUNT_HEADER] = pa.array(rows.astype(float))
    text = f"A row for each case: {counted(len(table), 'row')} counted by {listed(date)}. No other detail is kept"
    notes = [Note("understood", table.name, text), *about_status]
    if not dated.all():
        missing = f"{counted(int((~dated).sum()), 'row')} with no date in {quoted(date[-1])} could not be counted."
        notes.append(Note("attention", table.name, f"{missing} Choose another date with {setting('date_column')}."))
    return replace(table, columns=counts), notes


def _is_complete(columns: dict[str, Cells]) -> bool:
    """Whether every value of the last column, the date, has as many rows as any other."""
    rows = np.bincount(number_rows(list(columns.values())[-1:]))
    return bool(rows.min() == rows.max() > 1)


def _without_times(texts: Cells) -> Cells:
    """With their times of day, a million dates would all differ and each be read by itself."""
    if not pc.any(pc.match_substring(texts, ":")).as_py():
        return texts
    return pc.replace_substring_regex(texts, r"[ T,]+\d\d?:\d\d.*$", "")
