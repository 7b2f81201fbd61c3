"""Take the numbers out of a table, by its layout."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Booleans, Floats, Integers
from ...dataset.dataset import Note
from ...dataset.measure import Kind
from ...errors import WaveAtlasError, quoted
from ..columns.cells import distinct_texts, is_among, is_filled, keep_rows, sample
from ..columns.known_layouts import ValueColumn
from ..columns.layout import Layout
from ..columns.line_lists import count_rows
from ..columns.meanings import NEW
from ..columns.units import with_unit_of_rows
from ..files.tables import Table
from ..options import ReadOptions
from .absent import with_absent_rows_settled
from .blocks import Block, Grid
from .editions import with_whole_editions
from .everyone import with_sums_over_people
from .forms import with_form_settled
from .implied import implied_population
from .repeats import refuse_repeats
from .reported import Reported, read_reported
from .rows import read_numbers, without_padding
from .slots import PlacedRows, place_rows
from .strata import in_order, indicator_meanings, is_whole, named_by_disease, with_sibling_tests, with_sum_of_sources


def read_grid(table: Table, layout: Layout, options: ReadOptions) -> Grid:
    notes: list[Note] = []
    if layout.shape == "line list":
        table, notes = count_rows(table, [*layout.roles.values(), *layout.diseases], layout.date, options)
    rows = place_rows(without_padding(table, layout), layout, options)
    layout = rows.layout

    blocks, about_metrics = _read_metrics(rows, options)
    blocks = with_whole_editions(with_sibling_tests(blocks, layout))
    blocks, about_zeros = with_absent_rows_settled(blocks, layout, table.name, options)
    blocks = in_order(with_sum_of_sources(blocks, layout), layout)
    blocks, about_sums = with_sums_over_people(blocks, layout, table.name)
    constants = _constants(rows.table, layout)
    blocks = [named_by_disease(block, layout, constants) for block in blocks]
    widest = max(blocks, key=lambda block: sum(is_whole(switch, block.choice) for switch in block.choice))
    labels = rows.labels if widest.population is None else rows.labels.assign(population=widest.population)
    notes += [*rows.timing.notes, *about_metrics, *about_zeros, *about_sums]
    return Grid(table.name, layout, labels, blocks, rows.timing.target, constants, notes)


def _read_metrics(rows: PlacedRows, options: ReadOptions) -> tuple[list[Block], list[Note]]:
    name = rows.table.name
    blocks: list[Block] = []
    notes: list[Note] = []
    refusals = []
    for column, chosen in _metrics(rows.table, rows.layout, options):
        try:
            read, remarks = _read_metric(rows, column, chosen, options)
            read, said = with_form_settled(read, blocks, name, options)
        except WaveAtlasError as error:
            if not column.optional:
                raise
            refusals.append(error)
            notes.append(Note("attention", name, f"{quoted(column.meaning.metric)} is not read. {error.template}"))
            continue
        blocks += read
        notes += said + [Note("attention", name, remark) for remark in remarks]
    if not blocks:
        raise refusals[0]
    return blocks, notes


def _metrics(table: Table, layout: Layout, options: ReadOptions) -> Iterator[tuple[ValueColumn, Booleans]]:
    """Each metric, with the rows that hold it."""
    indicator = layout.roles.get("indicator")
    for column in layout.values:
        if not indicator:
            yield column, np.ones(len(table), dtype=bool)
            continue
        meanings = indicator_meanings(distinct_texts(table.columns[indicator]), column.meaning, layout, options)
        for meaning, values in meanings.items():
            chosen = is_among(table, indicator, values)
            optional = indicator in layout.switches and not (meaning.plain and meaning.kind is Kind.COUNT)
            if not options.counts:
                meaning = with_unit_of_rows(meaning, keep_rows(table, chosen))
            yield replace(column, meaning=meaning, optional=optional), chosen


def _read_metric(
    rows: PlacedRows, column: ValueColumn, chosen: Booleans, options: ReadOptions
) -> tuple[list[Block], list[str]]:
    """A block for each group of the `chosen` rows."""
    layout = rows.layout
    table = keep_rows(rows.table, chosen)
    reported, meaning, remarks = read_reported(table, column, layout.across, options)
    companions = _companions(table, column, layout, options)
    in_table = np.flatnonzero(chosen)
    blocks = []
    for own in _members(rows.group[chosen]):
        members = in_table[own]
        group, slots = rows.groups[rows.group[members[0]]], rows.slots(members)
        has_row = slots.filled
        if layout.shape == "line list":  # One date may be written in two ways.
            numbers = Reported(slots.summed(reported.values[own]))
        elif has_row.sum() < slots.size:
            refuse_repeats(rows.table, layout, members, slots, group.calendar)
        else:
            numbers = reported.rows(own).each(slots.placed)
        block = Block(group.choice, meaning, column, group.calendar, numbers, has_row, group.edition)
        blocks.append(_with_companions(block, {name: slots.placed(cells[own]) for name, cells in companions.items()}))
    return blocks, remarks


def _members(group: Integers) -> list[Integers]:
    """The rows of each group."""
    order = np.argsort(group, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group[order])) + 1)


def _companions(table: Table, column: ValueColumn, layout: Layout, options: ReadOptions) -> dict[str, Floats]:
    """The other columns that say something of a metric's blocks, each as (rows, 1)."""
    meaning = column.meaning
    found = {}
    if column.running_total and meaning.form == NEW and column.header != layout.values[0].header:
        found["totals"] = read_reported(table, ValueColumn(column.running_total, meaning), (), options)[0].values
        found["reporting"] = is_filled(table, layout.values[0].header)[:, None].astype(float)
    if column.rate and meaning.kind is Kind.COUNT:
        rates = ValueColumn(column.rate, replace(meaning, kind=Kind.RATE))
        found["rates"] = read_reported(table, rates, (), options)[0].values
    if "population" in layout.roles and layout.switches:
        found["population"] = read_numbers(table, [layout.roles["population"]], options).T
    return found


def _with_companions(block: Block, companions: dict[str, Floats]) -> Block:
    if "totals" in companions:
        # The WHO leaves deaths blank for none. That is a zero only if their total stands still and cases are reported.
        stands_still = np.diff(companions["totals"], prepend=0) == 0
        is_zero = np.isnan(block.values) & stands_still & (companions["reporting"] == 1)
        block = replace(block, reported=replace(block.reported, values=np.where(is_zero, 0, block.values)))
    if "rates" in companions:
        block = replace(block, implied_population=implied_population(block, companions["rates"]))
    if "population" in companions:
        block = replace(block, population=pd.DataFrame(companions["population"].T).median().to_numpy())
    return block


def _constants(table: Table, layout: Layout) -> dict[str, str]:
    """The one value of each column that could be a switch but has no other."""
    constants = {}
    for header in filter(None, (*layout.unused, *layout.diseases, layout.roles.get("indicator"))):
        if len(distinct_texts(sample(table, header))) <= 1:
            values = distinct_texts(table.columns[header])
            if len(values) == 1:
                constants[header] = values[0]
    return constants
