"""A user's own facts about places, such as median age: columns of numbers that do not change with the date."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ...dataset.dataset import FACT_COLUMNS, UNDATED, Note
from ...errors import WaveAtlasError, listed
from ..columns.layout import Layout, find_layout
from ..columns.value_columns import is_plain_measure
from ..columns.vocabulary import LABELS, ROLES, words
from ..files.tables import Cells, Table
from ..options import ReadOptions
from ..values.blocks import Grid
from ..values.numbers import share_of_numbers
from ..values.rows import read_labels, read_numbers, without_padding
from .match import Match
from .populations import indexed_by_labels

_SAMPLE = 5000  # rows that rule out most columns before all are read
_MOSTLY = 0.5  # of a column's cells, for it to be one of numbers
# Numbers that label or locate a place, or repeat what is already read, and so do not describe it.
_NOT_FACTS = "|".join(
    [
        r"(.* )?(u?id|key|code ?\d*|fips|iso ?\d*|zip|postcode|m49)( .*)?",
        r"total|sum|no|nr|number|row",
        *(pattern for role, patterns in ROLES.items() if role != "place" for pattern in patterns),
    ]
)


@dataclass(frozen=True, eq=False)
class OwnColumns:
    name: str  # of the table
    labels: pd.DataFrame
    values: dict[str, Floats]  # by header: a number or NaN for each row of `labels`
    problems: list[str]


def read_own_columns(table: Table, layout: Layout, options: ReadOptions) -> OwnColumns | None:
    """The columns that the layout does not use and that hold one number for each place."""
    headers = [
        header
        for header in layout.unused
        if not re.fullmatch(_NOT_FACTS, words(header))
        and not is_plain_measure(header)
        and not share_of_numbers(table.columns[header][:_SAMPLE]) <= _MOSTLY
    ]
    if not headers or layout.shape == "places across":
        return None
    table = without_padding(table, layout)
    rows, labels = read_labels(table, layout, options)
    found = OwnColumns(table.name, labels, {}, [])
    steady = [
        header
        for header in headers
        if all(_is_steady(table.columns[header][:size], rows[:size]) for size in (_SAMPLE, len(rows)))
    ]
    columns: dict[str, Floats] = {}
    with suppress(WaveAtlasError):  # Read together, one column settles another's decimal mark.
        columns = dict(zip(steady, read_numbers(table, steady, options, whole=False), strict=True))
    for header in steady:
        try:
            numbers = columns[header] if columns else read_numbers(table, [header], options, whole=False)[0]
        except WaveAtlasError as error:
            found.problems.append(f"{error} Until then, the column is not used to find peers.")
            continue
        if (by_place := pd.Series(numbers).groupby(rows).first()).nunique() > 1:
            found.values[header] = by_place.to_numpy()
    return found if found.values or found.problems else None


def read_facts_table(table: Table, grids: Sequence[Grid], options: ReadOptions) -> OwnColumns | None:
    """A table with no dates and no populations. If no header marks its places, the names in `grids` do."""
    names = {name for grid in grids for name in grid.labels[LABELS].to_numpy().ravel().tolist()} - {""}
    shared = {header: len(names.intersection(table.text(header)[:_SAMPLE].to_pylist())) for header in table.columns}
    likeliest = [header for header in sorted(shared, key=shared.__getitem__)[-1:] if shared[header]]
    for place_column in ("", *likeliest):
        with suppress(WaveAtlasError):
            layout = find_layout(table, ReadOptions(place_column=place_column), beside_counts=True)
            return read_own_columns(table, layout, options)
    return None


def _is_steady(cells: Cells, rows: Integers) -> bool:
    """Whether no place has two different values. Blanks do not count."""
    encoded = cells.dictionary_encode()
    blank = [at for at, cell in enumerate(encoded.dictionary[:_SAMPLE].to_pylist()) if cell == "" or cell != cell]
    codes = encoded.indices.fill_null(-1).to_numpy()
    filled = ~np.isin(codes, [-1, *blank])
    one_each = np.zeros(rows.max() + 1, dtype=codes.dtype)
    one_each[rows[filled]] = codes[filled]
    return bool((one_each[rows[filled]] == codes[filled]).all())


def own_facts(own: OwnColumns, grids: Sequence[tuple[Grid, list[Match]]]) -> tuple[pd.DataFrame, list[Note]]:
    """The columns as facts of the grids' places. A province's figure is never taken for its country's."""
    index = indexed_by_labels(own.name, own.labels, np.arange(1.0, len(own.labels) + 1))
    rows: dict[str, int] = {}
    for grid, matches in grids:
        for own_number, match in zip(index.sizes_for(grid.labels, matches), matches, strict=True):
            number = index.by_country.get(match.code or match.id, np.nan) if match.part else own_number
            if number > 0 and not match.left_out:
                rows.setdefault(match.id, int(number) - 1)
    facts = pd.DataFrame(
        [(place, header, UNDATED, values[row]) for header, values in own.values.items() for place, row in rows.items()],
        columns=FACT_COLUMNS,
    ).dropna()
    notes = [Note("attention", own.name, problem) for problem in own.problems]
    if len(facts):
        read = f"Facts about {facts['id'].nunique():,} of the places, for finding peers: {listed(own.values, most=20)}"
        notes.append(Note("understood", own.name, read))
    elif own.values:
        notes.append(Note("attention", own.name, "It names none of the places that have counts, so it is not used."))
    return facts, notes
