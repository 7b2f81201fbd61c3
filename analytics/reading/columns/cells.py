"""Questions about a table's columns that every part of the reader asks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Booleans, Integers
from ...errors import listed, quoted
from ..files.tables import Cells, NoLayoutError, Table
from ..values.numbers import MISSING, share_of_numbers
from .known_layouts import header_key

SAMPLE = 2000  # rows: enough to tell what a column holds


def find_column(table: Table, name: str) -> str:
    """The header that is meant by `name`, or ""."""
    if name in table.columns or not name:
        return name
    return next((header for header in table.columns if header_key(header) == header_key(name)), "")


def column_named(table: Table, name: str) -> str:
    """The same, for a column that must be there."""
    if header := find_column(table, name):
        return header
    raise NoLayoutError(f"{table.name} has no column {quoted(name)}. Its columns are {listed(table.columns, most=14)}.")


def sample(table: Table, header: str) -> Cells:
    """Cells from all over a column, since a sorted table may start with years of blanks."""
    cells = table.columns[header]
    return cells if len(cells) <= SAMPLE else cells.take(np.linspace(0, len(cells) - 1, SAMPLE).astype(int))


def is_numeric(table: Table, header: str) -> bool:
    return share_of_numbers(sample(table, header)) > 0.5


def is_text(table: Table, header: str) -> bool:
    """An empty column is neither text nor numeric."""
    return share_of_numbers(sample(table, header)) <= 0.5


def distinct_texts(cells: Cells) -> list[str]:
    """In the order in which they first appear, without blanks and words such as NA."""
    texts = pc.utf8_trim_whitespace(pc.unique(cells).drop_null().cast(pa.string()))
    filled: list[str] = pc.unique(texts.filter(pc.invert(pc.is_in(pc.utf8_lower(texts), MISSING)))).to_pylist()
    return filled


def variety(table: Table, header: str) -> int:
    """How many different cells a column has."""
    return len(pc.unique(table.columns[header]))


def mask(flags: Cells) -> Booleans:
    return np.array(flags, dtype=bool)


def is_among(table: Table, header: str, values: Iterable[str]) -> Booleans:
    """For each row, whether its cell is one of `values`, in any case."""
    encoded = table.columns[header].dictionary_encode(null_encoding="encode")
    texts = pc.utf8_lower(pc.utf8_trim_whitespace(encoded.dictionary.cast(pa.string()))).fill_null("")
    wanted = pa.array([value.lower() for value in values], pa.string())
    return mask(pc.is_in(texts, wanted).take(encoded.indices))


def is_filled(table: Table, header: str) -> Booleans:
    return ~is_among(table, header, MISSING.to_pylist())


def keep_rows(table: Table, chosen: Booleans) -> Table:
    if chosen.all():
        return table
    flags = pa.array(chosen)
    return replace(table, columns={header: cells.filter(flags) for header, cells in table.columns.items()})


def number_rows(columns: Sequence[Cells], start: Integers | None = None) -> Integers:
    """Number the distinct combinations of cells from 0, in order of appearance. `start` is a numbering to refine."""
    numbers = np.zeros(len(columns[0]), dtype=np.int64) if start is None else start
    for column in columns:
        encoded = column.dictionary_encode(null_encoding="encode")
        numbers = pd.factorize(numbers * len(encoded.dictionary) + np.asarray(encoded.indices))[0]
    return numbers


def example_rows(numbers: Integers) -> Integers:
    """A row for each number of such a numbering."""
    example = np.empty(numbers.max() + 1, dtype=np.int64)
    example[numbers] = np.arange(len(numbers))
    return example
