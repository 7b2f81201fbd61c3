"""Take the numbers out of a table, by its layout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from ...arrays import Booleans, Floats, Integers
from ...dataset.dataset import Note
from ...dataset.measure import Kind
from ...errors import WaveAtlasError, quoted, setting
from ..columns.cells import distinct_texts, example_rows, is_among, keep_rows, number_rows, sample
from ..columns.known_layouts import ValueColumn
from ..columns.layout import Layout
from ..columns.line_lists import count_rows
from ..columns.meanings import NEW, Meaning
from ..files import limits
from ..files.tables import Table
from ..options import ReadOptions
from .absent import with_absent_rows_settled
from .blocks import Block, Grid
from .calendars import PERIODS
from .editions import with_whole_editions
from .forms import with_form_settled
from .implied import implied_population
from .repeats import refuse_repeats
from .reported import read_reported
from .rows import read_labels, read_numbers, with_every_label, without_padding
from .strata import NOT_GIVEN, disease_of, in_order, indicator_meanings, with_sibling_tests, with_sum_of_sources
from .timing import LEFT_OUT, Timing, column_days, time_rows

MOST_STRATA = 1000  # More than this is a list of people, not a set of series.


@dataclass(frozen=True, eq=False)
class _Rows:
    """Where each row of a table belongs."""

    table: Table
    layout: Layout
    timing: Timing
    labels: int  # how many there are
    label: Integers  # of each row
    group: Integers  # of each row: its stratum, edition and length of period
    edition: list[np.datetime64 | None]  # of each group
    population: Floats | None  # of each row

    def slots(self, rows: Integers) -> tuple[Integers, Integers]:
        """The label and the position of each cell of these rows, to be broadcast to (rows, columns)."""
        if self.layout.shape == "dates across":
            return self.label[rows, None], self.timing.position[None, :]
        position = self.timing.position[rows, None]
        return np.arange(self.labels)[None, :] if self.layout.shape == "places across" else self.label[
            rows, None
        ], position


def read_grid(table: Table, layout: Layout, options: ReadOptions) -> Grid:
    notes: list[Note] = []
    if layout.shape == "line list":
        keys = [*layout.place_headers, *layout.diseases, layout.roles.get("population", "")]
        table, notes = count_rows(table, list(filter(None, keys)), layout.date, options)
    table = without_padding(table, layout)
    rows, labels = _place_rows(table, layout, options)
    notes += rows.timing.notes
    layout = rows.layout

    blocks: list[Block] = []
    refusals = []
    for column, meaning, chosen in _metrics(rows, options):
        try:
            read, remarks = _read_metric(rows, column, meaning, chosen, options)
            read, said = with_form_settled(read, blocks, table.name, options)
        except WaveAtlasError as error:
            if not column.optional:
                raise
            refusals.append(error)
            notes.append(Note("attention", table.name, f"{quoted(meaning.metric)} is not read. {error.template}"))
            continue
        blocks += read
        notes += said + [Note("attention", table.name, remark) for remark in remarks]
    if not blocks:
        raise refusals[0]

    blocks = with_whole_editions(with_sibling_tests(blocks, layout))
    blocks, said = with_absent_rows_settled(blocks, layout, table.name, options)
    blocks = in_order(with_sum_of_sources(blocks, layout), layout)
    blocks = [
        replace(block, meaning=block.meaning.about(disease_of(block.choice, rows.table, layout))) for block in blocks
    ]
    if blocks[0].population is not None:
        labels = labels.assign(population=blocks[0].population)
    constants = {
        header: values[0]
        for header in (*layout.unused, *layout.diseases, *filter(None, [layout.roles.get("indicator")]))
        if len(distinct_texts(sample(table, header))) == 1 and len(values := distinct_texts(table.columns[header])) == 1
    }
    return Grid(table.name, layout, labels, blocks, rows.timing.target, constants, notes + said)


def _place_rows(table: Table, layout: Layout, options: ReadOptions) -> tuple[_Rows, pd.DataFrame]:
    if layout.shape == "places across":
        label: Integers = np.zeros(len(table), dtype=np.int64)
        labels = with_every_label(pd.DataFrame({"place": layout.across}))
    else:
        label, labels = read_labels(table, layout, options)
    limits.check_size(len(labels), 1)

    timing = time_rows(table, layout, label, options)
    kept = timing.period != LEFT_OUT
    if not kept.all():
        timing = replace(timing, period=timing.period[kept], position=timing.position[kept])
        if layout.shape == "dates across":
            layout = replace(layout, across=tuple(np.array(layout.across)[kept].tolist()))
        else:
            table, label = keep_rows(table, kept), label[kept]
        if layout.shape not in ("dates across", "places across"):
            used, label = np.unique(label, return_inverse=True)
            labels = labels.iloc[used].reset_index(drop=True)

    group = np.zeros(len(table), dtype=np.int64) if layout.shape == "dates across" else pd.factorize(timing.period)[0]
    group = number_rows([table.text(header) for header in layout.switches], group)
    if group.max() >= MOST_STRATA:
        raise WaveAtlasError(
            f"{table.name} has {group.max() + 1:,} strata; the limit is {MOST_STRATA:,}. Pick some with "
            f"{setting('where')} or, if each row is one case, say {setting('counts', 'rows')}."
        )
    edition: list[np.datetime64 | None] = [None] * (group.max() + 1)
    if "edition" in layout.roles:
        published = column_days(table, (layout.roles["edition"],), label, layout, options, [])[0]
        group = pd.factorize(group * len(table) + pd.factorize(published.astype(np.int64))[0])[0]
        edition = list(published[example_rows(group)])
    limits.check_size(len(labels), max(map(len, timing.calendars.values())) * len(edition) * len(layout.values))
    population = None
    if "population" in layout.roles and layout.switches:
        population = read_numbers(table, [layout.roles["population"]], options)[0]
    return _Rows(table, layout, timing, len(labels), label, group, edition, population), labels


def _metrics(rows: _Rows, options: ReadOptions) -> Iterator[tuple[ValueColumn, Meaning, Booleans]]:
    """Each metric, with the rows that hold it."""
    table, layout = rows.table, rows.layout
    for column in layout.values:
        if "indicator" not in layout.roles:
            yield column, column.meaning, np.ones(len(table), dtype=bool)
            continue
        header = layout.roles["indicator"]
        meanings = indicator_meanings(distinct_texts(table.columns[header]), column.meaning, layout, options)
        for meaning, values in meanings.items():
            optional = header in layout.switches and not meaning.plain
            yield replace(column, optional=optional), meaning, is_among(table, header, values)


def _read_metric(
    rows: _Rows, column: ValueColumn, meaning: Meaning, chosen: Booleans, options: ReadOptions
) -> tuple[list[Block], list[str]]:
    layout = rows.layout
    table = keep_rows(rows.table, chosen)
    reported, meaning, remarks = read_reported(table, column, meaning, layout.across, options)
    totals = rates = None
    if column.running_total and meaning.form == NEW:
        totals = read_reported(table, ValueColumn(column.running_total, meaning), meaning, (), options)[0].values
    if column.rate and meaning.kind is Kind.COUNT:
        as_rate = replace(meaning, kind=Kind.RATE)
        rates = read_reported(table, ValueColumn(column.rate, as_rate), as_rate, (), options)[0].values

    blocks = []
    in_table = np.flatnonzero(chosen)
    for own in pd.Series(in_table).groupby(rows.group[chosen]).indices.values():
        members = in_table[own]
        first = int(members[0])
        calendar = rows.timing.calendars[PERIODS[rows.timing.period[0 if layout.shape == "dates across" else first]]]
        slots = rows.slots(members)
        shape = (rows.labels, len(calendar))
        has_row = np.zeros(shape, dtype=bool)
        has_row[slots] = True
        if layout.shape != "line list" and has_row.sum() < len(members) * reported.values.shape[1]:
            refuse_repeats(rows.table, layout, members, slots, calendar)
        spread = partial(_spread, own=own, slots=slots, shape=shape, add=layout.shape == "line list")
        choice = {
            header: str(rows.table.columns[header][first].cast("string").as_py() or "").strip() or NOT_GIVEN
            for header in layout.switches
        }
        block = Block(
            choice, meaning, column, calendar, reported.each(spread), has_row, rows.edition[rows.group[first]]
        )
        if rows.population is not None:
            by_label = pd.Series(rows.population[members]).groupby(rows.label[members]).median()
            block = replace(block, population=by_label.reindex(range(rows.labels)).to_numpy())
        if rates is not None:
            block = replace(block, implied_population=implied_population(block, spread(rates)))
        if totals is not None and column is not layout.values[0]:
            block = _with_implied_zeros(block, spread(totals), spread(_reports_first_metric(table, layout)))
        blocks.append(block)
    return blocks, remarks


def _spread(
    cells: Floats, own: Integers, slots: tuple[Integers, Integers], shape: tuple[int, int], add: bool
) -> Floats:
    """Lay the `own` rows of `cells` out as (labels, dates). If they `add`, several may share a slot."""
    matrix = np.full(shape, np.nan)
    if add:
        matrix[slots] = 0
        np.add.at(matrix, slots, cells[own])
    else:
        matrix[slots] = cells if len(own) == len(cells) else cells[own]
    return matrix


def _reports_first_metric(table: Table, layout: Layout) -> Floats:
    return np.where(is_among(table, layout.values[0].header, ["", "na"]), np.nan, 0.0)[:, None]


def _with_implied_zeros(block: Block, totals: Floats, first_metric: Floats) -> Block:
    """The WHO leaves deaths blank for none. That is a zero only if their total stands still and cases are reported."""
    implied = np.isnan(block.values) & (np.diff(totals, prepend=0) == 0) & ~np.isnan(first_metric)
    return replace(block, reported=replace(block.reported, values=np.where(implied, 0, block.values)))
