"""Pick a table's rows, and read what they say of places and numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Booleans, Floats, Integers
from ...errors import WaveAtlasError, listed, quoted, setting
from ..columns.cells import column_named, example_rows, is_among, keep_rows, mask, number_rows
from ..columns.layout import Layout
from ..columns.vocabulary import LABELS
from ..files.tables import Table
from ..options import ReadOptions
from .numbers import parse_numbers

OR = "|"  # between the values that a `where` accepts
_TOTAL = ("total", "totals", "sum", "gesamt", "summe")


def split_condition(condition: str) -> tuple[str, str]:
    """The column and the value of a `where`."""
    name, equals, value = condition.partition("=")
    if not equals:
        raise WaveAtlasError(f"{setting('where')} takes COLUMN=VALUE, not {quoted(condition)}.")
    return name.strip(), value.strip()


def select_rows(table: Table, conditions: Sequence[str]) -> Table:
    """Conditions on one column are alternatives; those on different columns all hold."""
    wanted: dict[str, list[str]] = {}
    for name, value in map(split_condition, conditions):
        wanted.setdefault(column_named(table, name), []).extend(
            dict.fromkeys([value, *map(str.strip, value.split(OR))])
        )
    for header, values in wanted.items():
        matches = is_among(table, header, values)
        if not matches.any():
            raise WaveAtlasError(
                f"No row of {table.name} has {listed(values)} in {quoted(header)}. "
                f"It holds {listed(pc.unique(table.text(header)).to_pylist())}."
            )
        table = keep_rows(table, matches)
    return table


def without_padding(table: Table, layout: Layout) -> Table:
    """Drop empty rows, footnotes, repeated headers and a closing row of totals."""
    keys = [*layout.date[-1:], *layout.place_headers]
    padding = is_among(table, keys[0], [keys[0], "grand total"])
    if layout.date:
        padding |= _totals_over_time(table, layout)
    empty = np.ones(len(table), dtype=bool)
    for header in list(table.columns)[1:]:
        empty &= mask(pc.equal(table.text(header), ""))
        if not empty.any():
            break
    if layout.shape == "places across":  # A date with no counts is a row; other text is a footnote.
        empty &= ~mask(pc.match_substring_regex(table.text(keys[0]), r"^\d"))
    padding |= empty
    if padding.all():
        raise WaveAtlasError(f"{table.name} has a header but no rows.")
    return keep_rows(table, ~padding)


def _totals_over_time(table: Table, layout: Layout) -> Booleans:
    """The rows that say "total" in place of their date, or elsewhere while they lack part of it."""
    in_date = np.any([is_among(table, header, _TOTAL) for header in layout.date], axis=0)
    undated = np.any([is_among(table, header, [""]) for header in layout.date], axis=0)
    if undated.any():
        others = [*layout.place_headers, next(iter(table.columns))]
        in_date |= undated & np.any([is_among(table, header, _TOTAL) for header in others], axis=0)
    return np.asarray(in_date)


def read_labels(table: Table, layout: Layout, options: ReadOptions) -> tuple[Integers, pd.DataFrame]:
    """Each row's index into a frame of the distinct places."""
    texts = {role: table.text(layout.roles[role]) for role in LABELS if role in layout.roles}
    rows = number_rows(list(texts.values()))
    example = example_rows(rows)
    labels = pd.DataFrame({role: text.take(example).to_pylist() for role, text in texts.items()})
    if labels.eq("").all(axis=None):
        raise WaveAtlasError(f"{table.name} names no place: {listed(layout.place_headers)} is empty.")
    if "population" in layout.roles:
        population = read_numbers(table, [layout.roles["population"]], options)[0]
        labels["population"] = pd.Series(population).groupby(rows).median()
    for role in {"lat", "lon"} & layout.roles.keys():
        text = pc.replace_substring(table.text(layout.roles[role]).take(example), ",", ".")
        labels[role] = pd.to_numeric(pd.Series(text.to_pylist()), errors="coerce")
    return rows, with_every_label(labels)


def with_every_label(labels: pd.DataFrame) -> pd.DataFrame:
    blanks = dict.fromkeys(LABELS, "") | dict.fromkeys(("population", "lat", "lon"), np.nan)
    return labels.assign(**{name: blank for name, blank in blanks.items() if name not in labels})


def read_numbers(table: Table, headers: list[str], options: ReadOptions, *, whole: bool = True) -> Floats:
    """A (headers, rows) array. Text columns are read together, so that one settles another's decimal mark."""
    where = f"Column {quoted(headers[0])} of {table.name}" if len(headers) == 1 else table.name
    result = np.empty((len(headers), len(table)))
    for chosen in by_type(table, headers):
        cells = pa.concat_arrays([table.columns[headers[at]] for at in chosen])
        numbers = parse_numbers(cells, where=where, decimal=options.decimal, delimiter=table.delimiter, whole=whole)
        result[chosen] = numbers.reshape(len(chosen), -1)
    return result


def by_type(table: Table, headers: list[str]) -> list[list[int]]:
    """The positions of `headers`, in a list for the columns of text and one for those of numbers."""
    groups: dict[object, list[int]] = {}
    for at, header in enumerate(headers):
        groups.setdefault(table.columns[header].type, []).append(at)
    return list(groups.values())
