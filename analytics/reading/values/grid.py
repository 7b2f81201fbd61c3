"""Take the numbers out of a table, by its layout, as a matrix of labelled rows by dates."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Booleans, Days, Floats, Integers
from ...errors import WaveAtlasError, listed, quoted
from ..columns.layout import PLACE_ROLES, Layout, column_named, week_system
from ..columns.vocabulary import Meaning, meaning_of, words
from ..files import limits
from ..files.tables import Cells, Table
from ..options import ReadOptions
from .dates import find_period, parse_dates
from .numbers import parse_numbers

LABELS = [*PLACE_ROLES, "code"]


@dataclass(frozen=True, eq=False)
class Grid:
    """One table's numbers. `labels` has the `LABELS` columns, with `population`, `lat` and `lon`."""

    name: str
    layout: Layout
    labels: pd.DataFrame
    dates: Days
    period: int
    values: dict[Meaning, Floats]  # each (labels, dates)


def select_rows(table: Table, conditions: tuple[str, ...]) -> Table:
    """Apply `--where`. Conditions on one column are alternatives; those on different columns all hold."""
    wanted: dict[str, list[str]] = {}
    for condition in conditions:
        name, equals, value = condition.partition("=")
        if not equals:
            raise WaveAtlasError(f"--where takes COLUMN=VALUE, not {quoted(condition)}.")
        wanted.setdefault(column_named(table, name), []).append(value.strip())
    for header, values in wanted.items():
        text = table.text(header)
        matches = pc.is_in(pc.utf8_lower(text), pa.array([value.lower() for value in values]))
        if not pc.any(matches).as_py():
            raise WaveAtlasError(
                f"No row of {table.name} has {listed(values)} in {quoted(header)}. "
                f"It holds {listed(pc.unique(text).to_pylist())}."
            )
        table = _keep(table, matches)
    return table


def read_grid(table: Table, layout: Layout, options: ReadOptions) -> Grid:
    table = without_padding(table, layout)
    # Each table row's place and date. A layout with one of them across the columns leaves that one at 0.
    rows: Integers = np.zeros(len(table), dtype=np.int64)
    at = rows
    if layout.shape == "places across":
        labels = _complete(pd.DataFrame({"place": layout.across}))
    else:
        rows, labels = read_labels(table, layout, options)
    limits.check_size(len(labels), 1)

    if layout.shape == "dates across":
        where = f"The header of {table.name}"
        dates = parse_dates(layout.across, where=where, order=options.date_order)
        if len(set(dates)) < len(dates):
            raise WaveAtlasError(f"{where} has the same date twice. Remove one of the columns.")
        layout, dates = (
            replace(layout, across=tuple(layout.across[column] for column in dates.argsort())),
            np.sort(dates),
        )
        period = find_period(dates, np.zeros(len(dates), dtype=np.int64), where=where)
    else:
        where = f"Column {quoted(layout.date[-1])} of {table.name}"
        days = _row_dates(table, layout, options, where)
        period = find_period(days, rows, where=where)
        at, dates = _distinct_days(days + np.timedelta64(period - 1, "D") if _names_first_day(table, layout) else days)
    limits.check_size(len(labels), int(np.ptp(dates).astype(int)) // period + 1)

    values: dict[Meaning, Floats] = {}
    for header, measure in layout.measures.items():
        numbers = read_numbers(table, [header] if header else list(layout.across), options, whole=not measure.rate)
        for each, chosen in _by_indicator(table, layout, measure).items():
            _refuse_repeats(table, layout, np.where(chosen, rows * len(dates) + at, -1))
            matrix = np.full((len(labels), len(dates)), np.nan)
            if layout.shape == "long":
                matrix[rows[chosen], at[chosen]] = numbers[0, chosen]
                # The WHO leaves deaths blank for none. That is a zero only while the place still reports cases.
                if values and header in layout.totals and each.kind == "new" and chosen.all():
                    reporting = ~np.isnan(next(iter(values.values())))
                    matrix[reporting & _implied_zeros(table, layout, header, options, (rows, at), matrix)] = 0
            elif layout.shape == "dates across":
                matrix[rows[chosen]] = numbers.T[chosen]
            else:
                matrix[:, at] = numbers
            values[each] = matrix
    return Grid(table.name, layout, labels, dates, period, values)


def read_numbers(table: Table, headers: list[str], options: ReadOptions, *, whole: bool = True) -> Floats:
    """A (headers, rows) array. Text columns are read together, so that one settles another's decimal mark."""
    where = f"Column {quoted(headers[0])} of {table.name}" if len(headers) == 1 else table.name
    result = np.empty((len(headers), len(table)))
    by_type: dict[object, list[int]] = {}
    for at, header in enumerate(headers):
        by_type.setdefault(table.columns[header].type, []).append(at)
    for chosen in by_type.values():
        cells = pa.concat_arrays([table.columns[headers[at]] for at in chosen])
        numbers = parse_numbers(cells, where=where, decimal=options.decimal, delimiter=table.delimiter, whole=whole)
        result[chosen] = numbers.reshape(len(chosen), -1)
    return result


def read_labels(table: Table, layout: Layout, options: ReadOptions) -> tuple[Integers, pd.DataFrame]:
    """Each row's index into a frame of the distinct places."""
    texts = {role: table.text(layout.roles[role]) for role in LABELS if role in layout.roles}
    rows, first = _distinct(list(texts.values()))
    labels = pd.DataFrame({role: text.take(first).to_pylist() for role, text in texts.items()})
    if labels.eq("").all(axis=None):
        raise WaveAtlasError(f"{table.name} names no place: {listed(layout.roles[role] for role in texts)} is empty.")
    if "population" in layout.roles:
        population = read_numbers(table, [layout.roles["population"]], options)[0]
        labels["population"] = pd.Series(population).groupby(rows).median()
    for role in {"lat", "lon"} & layout.roles.keys():
        text = pc.replace_substring(table.text(layout.roles[role]).take(first), ",", ".")
        labels[role] = pd.to_numeric(pd.Series(text.to_pylist()), errors="coerce")
    return rows, _complete(labels)


def without_padding(table: Table, layout: Layout) -> Table:
    """Drop empty rows, footnotes, repeated headers and a closing row of totals."""
    keys = [*layout.date[-1:], *(layout.roles[role] for role in LABELS if role in layout.roles)]
    first = table.text(keys[0])
    padding = _mask(pc.is_in(pc.utf8_lower(first), pa.array([keys[0].lower(), "grand total"])))
    if layout.date:
        totals = [pc.is_in(pc.utf8_lower(table.text(key)), pa.array(["total", "totals", "sum"])) for key in keys]
        padding |= _mask(totals[0]) | (_mask(pc.equal(first, "")) & np.any([_mask(item) for item in totals], axis=0))
    empty = np.ones(len(table), dtype=bool)
    for header in list(table.columns)[1:]:
        empty &= _mask(pc.equal(table.text(header), ""))
        if not empty.any():
            break
    if layout.shape == "places across":  # A date with no counts is a row; other text is a footnote.
        empty &= ~_mask(pc.match_substring_regex(first, r"^\d"))
    padding |= empty
    if padding.all():
        raise WaveAtlasError(f"{table.name} has a header but no rows.")
    return _keep(table, pa.array(~padding)) if padding.any() else table


def _mask(flags: Cells) -> Booleans:
    return np.array(flags, dtype=bool)


def _keep(table: Table, chosen: Cells) -> Table:
    return replace(table, columns={header: cells.filter(chosen) for header, cells in table.columns.items()})


def _complete(labels: pd.DataFrame) -> pd.DataFrame:
    blanks = dict.fromkeys(LABELS, "") | dict.fromkeys(("population", "lat", "lon"), np.nan)
    return labels.assign(**{name: blank for name, blank in blanks.items() if name not in labels})


def _distinct(columns: list[Cells]) -> tuple[Integers, Integers]:
    """Number the distinct combinations of cells. Returns each row's number, and a row for each number."""
    numbers = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        encoded = column.dictionary_encode()
        numbers = pd.factorize(numbers * len(encoded.dictionary) + np.asarray(encoded.indices))[0]
    example = np.empty(numbers.max() + 1, dtype=np.int64)
    example[numbers] = np.arange(len(numbers))
    return numbers, example


def _distinct_days(days: Days) -> tuple[Integers, Days]:
    at, distinct = pd.factorize(days.astype(np.int64), sort=True)
    return at, distinct.astype("datetime64[D]")


def _row_dates(table: Table, layout: Layout, options: ReadOptions, where: str) -> Days:
    parts = [table.text(header) for header in layout.date]
    rows, example = _distinct(parts)
    texts = ["-".join(cells) for cells in zip(*(part.take(example).to_pylist() for part in parts), strict=True)]
    if "" in texts:
        raise WaveAtlasError(f"{where} is empty in a row that has other values. Fill it in or remove the row.")
    return parse_dates(texts, where=where, order=options.date_order, weeks=week_system(layout.date[-1]))[rows]


def _names_first_day(table: Table, layout: Layout) -> bool:
    header = layout.date[-1]
    starts = re.search(r"start|begin|commenc", words(header))
    return bool(starts) and len(layout.date) == 1 and "w" not in table.text(header)[0].as_py().lower()[4:]


def _implied_zeros(
    table: Table, layout: Layout, header: str, options: ReadOptions, slots: tuple[Integers, Integers], matrix: Floats
) -> Booleans:
    """Blank new counts beside a running total that has not moved."""
    totals = np.full(matrix.shape, np.nan)
    totals[slots] = read_numbers(table, [layout.totals[header]], options)[0]
    implied: Booleans = np.isnan(matrix) & (np.diff(totals, prepend=0) == 0)
    return implied


def _by_indicator(table: Table, layout: Layout, measure: Meaning) -> dict[Meaning, Booleans]:
    """The rows of each metric, where a column says whether a row is cases or deaths."""
    if "indicator" not in layout.roles:
        return {measure: np.ones(len(table), dtype=bool)}
    text = table.text(layout.roles["indicator"])
    chosen: dict[Meaning, Booleans] = {}
    for name in pc.unique(text).to_pylist():
        said = meaning_of(name) or measure
        each = Meaning(said.metric, measure.kind or said.kind, measure.rate or said.rate, measure.per or said.per)
        chosen[each] = chosen.get(each, np.zeros(len(table), dtype=bool)) | _mask(pc.equal(text, name))
    return chosen


def _refuse_repeats(table: Table, layout: Layout, slots: Integers) -> None:
    """Raise if two rows share a slot. A slot of -1 is not in use."""
    taken = np.bincount(slots[slots >= 0])
    if taken.max() <= 1:
        return
    repeats = pa.array(np.flatnonzero(slots == taken.argmax()))
    keys = [*(layout.roles[role] for role in LABELS if role in layout.roles), *layout.date]
    which = ", ".join(filter(None, (table.text(header).take(repeats)[0].as_py() for header in keys)))
    if (
        not any(table.text(layout.roles[role]).take(repeats)[0].as_py() for role in LABELS if role in layout.roles)
        and layout.roles
    ):
        raise WaveAtlasError(f"{table.name} has rows with counts but no place. Fill in the place in every row.")
    problem = f"{table.name} has {len(repeats)} rows for {quoted(which)}."
    others = [header for header in (*layout.unused, layout.roles.get("indicator")) if header]
    # Of the columns that differ, a category has fewer distinct values than a measurement.
    for header in sorted(others, key=lambda header: len(pc.unique(table.columns[header]))):
        values = pc.unique(table.text(header).take(repeats)).to_pylist()
        if len(values) > 1:
            raise WaveAtlasError(
                f"{problem} The column {quoted(header)} tells them apart ({listed(values)}). "
                f'Pick one with --where "{header}={values[0]}".'
            )
    raise WaveAtlasError(f"{problem} No column tells them apart. Remove the repeats, or add them up first.")
