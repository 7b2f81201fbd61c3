"""Bring two ways of dating a table into the usual one: a column for each month of a year, and weeks of a season."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Integers
from ...errors import WaveAtlasError, quoted
from ..files.tables import Table
from .cells import distinct_texts, is_among, is_numeric, keep_rows
from .languages import MONTHS
from .vocabulary import english, fits, headers_for, is_total, unaccented

_FEWEST_ACROSS = 3  # columns. One or two may be places or metrics that look like months.
_MOST_COLUMNS = 100  # A wider table has more than a year's weeks across it.
_WEEK_HEADER = re.compile(r"(?:epi |iso )?(?:week|wk|w|se|s|kw|ew) ?(\d\d?)")
_SEASON = re.compile(r"(\d{4}) ?[-/–] ?(\d\d|\d{4})")
# Seasons start at some week between these, so any other week's year is plain.
_EARLIEST_START = 21
_LATEST_START = 40


def with_dates_in_rows(table: Table) -> Table:
    if len(table.columns) > _MOST_COLUMNS:
        return table
    if years := headers_for("year", list(table.columns)):
        return _stacked(table, years[0])
    return _with_years_of_seasons(table)


def _stacked(table: Table, year: str) -> Table:
    """A row for each place and year, with a column for each month or week, gets a row for each of those."""
    months = {header: MONTHS.get(unaccented(header).lower().rstrip(".")) for header in table.columns}
    weeks = {header: (match := _WEEK_HEADER.fullmatch(english(header))) and int(match[1]) for header in table.columns}
    for unit, numbers in (("month", months), ("week", weeks)):
        across = [header for header, number in numbers.items() if number]
        if len(across) < _FEWEST_ACROSS or headers_for("date", list(table.columns)):
            continue
        rows = np.tile(np.arange(len(table)), len(across))
        others = [header for header in table.columns if header not in across and not is_total(header)]
        columns = {header: table.columns[header].take(rows) for header in others}
        columns[unit] = pa.array(np.repeat([str(numbers[header]) for header in across], len(table)))
        same_type = len({table.columns[header].type for header in across}) == 1
        columns["value"] = pa.concat_arrays([table.columns[each] if same_type else table.text(each) for each in across])
        stacked = replace(table, columns=columns)
        # The rest of the newest year is blank, as is week 53 in most years.
        return keep_rows(stacked, ~is_among(stacked, "value", [""]) & ~is_among(stacked, year, [""]))
    return table


def _with_years_of_seasons(table: Table) -> Table:
    """Week 45 of the season 2023/24 is in 2023, and week 5 in 2024."""
    seasons = [header for header in table.columns if fits("season", header)]
    dates = headers_for("date", list(table.columns))
    if not seasons or len(dates) != 1 or "week" not in english(dates[0]) or not is_numeric(table, dates[0]):
        return table
    written = pc.all(pc.match_substring_regex(table.text(dates[0]), r"^\d\d?$")).as_py()
    if not written or not all(_SEASON.fullmatch(text) for text in distinct_texts(table.columns[seasons[0]])):
        return table
    table = keep_rows(table, ~is_among(table, seasons[0], [""]))
    week = np.asarray(table.text(dates[0]).cast(pa.int64()))
    first_year = np.asarray(pc.utf8_slice_codeunits(table.text(seasons[0]), 0, 4).cast(pa.int64()))
    start = _first_week(week, first_year)
    if start is None:
        raise WaveAtlasError(
            f"Cannot tell at which week each {quoted(seasons[0])} of {table.name} starts. Add a column of years."
        )
    return replace(table, columns={**table.columns, "year": pa.array((first_year + (week < start)).astype(str))})


def _first_week(week: Integers, season: Integers) -> int | None:
    """Where it matters, it shows where the season changes from one row to the next, or else in the first row."""
    if not ((week >= _EARLIEST_START) & (week < _LATEST_START)).any():
        return _LATEST_START
    runs_on = (np.abs(np.diff(season)) == 1) & (np.diff(season) == np.diff(week))
    starts = set(np.maximum(week[:-1], week[1:])[runs_on].tolist())
    steps = np.diff(week)
    if not starts and (steps == 1).sum() > (steps == -1).sum():
        starts = {int(week[0])}
    return starts.pop() if len(starts) == 1 and _EARLIEST_START <= min(starts) <= _LATEST_START else None
