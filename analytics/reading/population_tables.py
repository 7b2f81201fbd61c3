"""Tables of populations, which may have a row for each age band or sex."""

from collections.abc import Mapping

import numpy as np

from ..errors import WaveAtlasError, listed
from .columns.cells import distinct_texts, find_column, is_among, keep_rows, number_rows
from .columns.layout import Layout, find_layout
from .columns.vocabulary import division_of, headers_for, is_total
from .files.tables import Table
from .options import ReadOptions
from .places.own_columns import OwnColumns, read_own_columns
from .places.populations import PopulationTable, indexed_by_labels, populations_in, read_facts, read_populations
from .values.rows import read_labels, read_numbers, without_padding


def read_population_table(table: Table, options: ReadOptions, year: int) -> tuple[PopulationTable, OwnColumns | None]:
    """The table that the user gave for the populations, and its other facts. `year` picks among yearly figures."""
    has_column = find_column(table, options.population_column) or headers_for("population", list(table.columns))
    if not has_column and not find_column(table, "Indicator Name"):
        raise WaveAtlasError(f"{table.name} needs a column called population. It has {listed(table.columns)}.")
    layout = _layout(table, options)
    if layout.shape == "years across":
        return populations_in(read_facts(table, layout, options), year), None
    return whole_populations(table, options), read_own_columns(table, layout, options)


def whole_populations(table: Table, options: ReadOptions) -> PopulationTable:
    return _populations(table, {}, options)


def populations_of_stratum(
    tables: list[Table], choice: Mapping[str, str], options: ReadOptions
) -> list[PopulationTable]:
    """From each table that has every one of the stratum's switches and values."""
    found = []
    for table in tables:
        own = {_column_for(table, switch): value for switch, value in choice.items()}
        if "" not in own and np.all([is_among(table, header, [value]) for header, value in own.items()], axis=0).any():
            found.append(_populations(table, own, options))
    return found


def _column_for(table: Table, switch: str) -> str:
    """The column of this name or, as "age" for "age group", the one with its first word."""
    alike = [header for header in table.columns if division_of(header) and header[:3].lower() == switch[:3].lower()]
    return find_column(table, switch) or next(iter(alike), "")


def _layout(table: Table, options: ReadOptions) -> Layout:
    place, population = (find_column(table, name) for name in (options.place_column, options.population_column))
    return find_layout(table, ReadOptions(place_column=place, population_column=population))


def _populations(table: Table, choice: Mapping[str, str], options: ReadOptions) -> PopulationTable:
    """Of the people with these values. For any other division, its total is taken, or else its rows are summed."""
    layout = _layout(table, options)
    table = without_padding(table, layout)
    summed = []
    for header in [header for header in table.columns if header in choice or division_of(header) == "people"]:
        wanted = [choice[header]] if header in choice else list(filter(is_total, distinct_texts(table.columns[header])))
        if wanted:
            table = keep_rows(table, is_among(table, header, wanted))
        else:
            summed.append(header)
    if not len(table):
        return PopulationTable(table.name)
    keys = [*layout.place_headers, *summed]
    if not summed or number_rows([table.text(header) for header in keys]).max() + 1 < len(table):
        return read_populations(table, layout, options)  # It refuses repeats that disagree.
    rows, labels = read_labels(table, layout, options)
    sizes = read_numbers(table, [layout.roles["population"]], options)[0]
    return indexed_by_labels(table.name, labels, np.bincount(rows, sizes).astype(float))
