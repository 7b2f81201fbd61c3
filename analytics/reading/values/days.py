"""The day of each row, or of each column, however its date is written."""

import datetime as dt
from dataclasses import dataclass

import numpy as np

from ...arrays import Days, Integers
from ...dataset.calendar import Period
from ...dataset.dataset import Note
from ...errors import WaveAtlasError, listed, quoted, setting
from ..columns.cells import example_rows, number_rows
from ..columns.date_columns import unit_of
from ..columns.layout import Layout
from ..columns.vocabulary import english, has
from ..files.tables import Table
from ..options import ReadOptions
from .calendars import last_days
from .dates import Month, Week, Written, parse_dates
from .weeks import SYSTEMS, find_system, in_their_own_years, week_end


@dataclass(frozen=True, eq=False)
class Dated:
    days: Days  # A week or a month gives its last day.
    period: Period | None  # if they are written as weeks or months
    where: str  # for messages
    notes: list[Note]


@dataclass(frozen=True, eq=False)
class _Texts:
    name: str  # of the table
    where: str
    header: str
    distinct: list[str]
    rows: Integers  # which of them each row has
    places: Integers  # the place of each row


def header_days(table: Table, layout: Layout, options: ReadOptions) -> Dated:
    where = f"The header of {table.name}"
    columns = np.arange(len(layout.across))
    dated = _dated(_Texts(table.name, where, "", list(layout.across), columns, np.zeros_like(columns)), layout, options)
    if len(np.unique(dated.days)) < len(columns):
        raise WaveAtlasError(f"{where} has the same date twice. Remove one of the columns.")
    return dated


def column_days(
    table: Table, headers: tuple[str, ...], places: Integers, layout: Layout, options: ReadOptions
) -> Dated:
    """`headers` are those of one date's parts, and `places` numbers the place of each row."""
    where = f"Column {quoted(headers[-1])} of {table.name}"
    parts = [table.text(header) for header in headers]
    rows = number_rows(parts)
    example = example_rows(rows)
    # A column with a blank in it is often saved with decimals: 2024.0, 5.0.
    cells = [[cell.removesuffix(".0") for cell in part.take(example).to_pylist()] for part in parts]
    texts = ["-".join(row) for row in zip(*cells, strict=True)]
    if any("" in part for part in cells):
        raise WaveAtlasError(f"{where} is empty in a row that has other values. Fill it in or remove the row.")
    return _dated(_Texts(table.name, where, " ".join(headers), texts, rows, places), layout, options)


def _dated(texts: _Texts, layout: Layout, options: ReadOptions) -> Dated:
    unit = unit_of(texts.header) or ("week" if options.weeks else "")
    written = parse_dates(texts.distinct, where=texts.where, order=options.date_order, unit=unit)
    kinds = {type(each): text for each, text in zip(written, texts.distinct, strict=True)}
    if len(kinds) > 1:
        raise WaveAtlasError(
            f"{texts.where} mixes days, weeks or months, such as {listed(kinds.values())}. "
            "Write them alike, or give each row a start date and an end date."
        )
    if weeks := [each for each in written if isinstance(each, Week)]:
        years_are_right = bool(layout.known.weeks) or has("(iso|epi|mmwr) year", english(texts.header))
        return _week_ends(weeks, texts, options.weeks or layout.known.weeks, years_are_right=years_are_right)
    days = np.array([_first_day(each) for each in written], dtype="datetime64[D]")[texts.rows]
    if Month in kinds:
        return Dated(last_days(days), Period.MONTH, texts.where, [])
    return Dated(days, None, texts.where, [])


def _first_day(written: Written) -> dt.date:
    return written if isinstance(written, dt.date) else dt.date(written.year, written.number, 1)


def _week_ends(weeks: list[Week], texts: _Texts, told: str, *, years_are_right: bool) -> Dated:
    written_years = np.array([week.year for week in weeks])[texts.rows]
    numbers = np.array([week.number for week in weeks])[texts.rows]
    years = written_years
    if not years_are_right:
        years = in_their_own_years(written_years, numbers, texts.places, where=texts.where)
    notes = []
    for at in np.flatnonzero(years != written_years)[:1]:
        text = f"By the order of the rows, {written_years[at]}, week {numbers[at]} is read as that week of {years[at]}."
        notes.append(Note("attention", texts.name, text))

    _, example, which = np.unique(years * 100 + numbers, return_index=True, return_inverse=True)
    is_iso_notation = all(week.is_iso_notation for week in weeks)
    settled = [Week(int(years[at]), int(numbers[at]), is_iso_notation) for at in example]
    system, is_assumed = find_system(settled, texts.header, told, where=texts.where)
    if is_assumed:
        advice = f"If they are {SYSTEMS['cdc']}, say {setting('weeks', 'cdc')}."
        notes.append(Note("attention", texts.name, f"The weeks are assumed to be {SYSTEMS[system]}. {advice}"))
    else:
        notes.append(Note("understood", texts.name, f"Numbered in {SYSTEMS[system]}"))
    ends = np.array([week_end(week.year, week.number, system) for week in settled], dtype="datetime64[D]")
    return Dated(ends[which], Period.WEEK, texts.where, notes)
