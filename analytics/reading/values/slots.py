"""Where each row of a table belongs: its place, its period, its stratum and its edition."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ...arrays import Booleans, Floats, Integers
from ...dataset.calendar import Calendar
from ...errors import WaveAtlasError, setting
from ..columns.cells import example_rows, keep_rows, number_rows
from ..columns.layout import Layout
from ..files import limits
from ..files.tables import Cells, Table
from ..options import ReadOptions
from .calendars import PERIODS
from .days import column_days
from .rows import read_labels, with_every_label
from .timing import LEFT_OUT, Timing, time_rows

NOT_GIVEN = "not given"  # the stratum of rows that leave a switch blank
MOST_STRATA = 1000  # More than this is a list of people, not a set of series.


@dataclass(frozen=True, eq=False)
class Group:
    """What the rows of one block share."""

    choice: dict[str, str]
    edition: np.datetime64 | None
    calendar: Calendar


@dataclass(frozen=True, eq=False)
class Slots:
    """The cells of a (labels, dates) matrix that some rows fill. The indices broadcast to (rows, columns)."""

    label: Integers
    position: Integers
    shape: tuple[int, int]

    @property
    def filled(self) -> Booleans:
        filled = np.zeros(self.shape, dtype=bool)
        filled[self.label, self.position] = True
        return filled

    @property
    def size(self) -> int:
        return np.broadcast(self.label, self.position).size

    def placed(self, cells: Floats) -> Floats:
        matrix = np.full(self.shape, np.nan)
        matrix[self.label, self.position] = cells
        return matrix

    def summed(self, cells: Floats) -> Floats:
        """The same, where several cells may share a slot."""
        matrix = np.where(self.filled, 0, np.nan)
        np.add.at(matrix, (self.label, self.position), cells)
        return matrix


@dataclass(frozen=True, eq=False)
class PlacedRows:
    """A table without the rows, columns and places that its dates leave out."""

    table: Table
    layout: Layout
    timing: Timing
    labels: pd.DataFrame
    label: Integers  # of each row: an index into `labels`
    groups: list[Group]
    group: Integers  # of each row: an index into `groups`

    def slots(self, rows: Integers) -> Slots:
        """Of some rows of one group."""
        shape = (len(self.labels), len(self.groups[self.group[rows[0]]].calendar))
        if self.layout.shape == "dates across":
            return Slots(self.label[rows, None], self.timing.position[None, :], shape)
        if self.layout.shape == "places across":
            return Slots(np.arange(len(self.labels))[None, :], self.timing.position[rows, None], shape)
        return Slots(self.label[rows, None], self.timing.position[rows, None], shape)


def place_rows(table: Table, layout: Layout, options: ReadOptions) -> PlacedRows:
    if layout.shape == "places across":
        label: Integers = np.zeros(len(table), dtype=np.int64)
        labels = with_every_label(pd.DataFrame({"place": layout.across}))
    else:
        label, labels = read_labels(table, layout, options)
    limits.check_size(len(labels), 1)

    timing = time_rows(table, layout, label, options)
    kept = timing.period != LEFT_OUT
    timing = replace(timing, period=timing.period[kept], position=timing.position[kept])
    if layout.shape == "dates across":
        layout = replace(layout, across=tuple(np.array(layout.across)[kept].tolist()))
        period = np.full(len(table), timing.period[0])
    else:
        table = keep_rows(table, kept)
        label = label[kept]
        period = timing.period
    if layout.shape != "places across" and not kept.all():
        used, label = np.unique(label, return_inverse=True)
        labels = labels.iloc[used].reset_index(drop=True)

    groups, group = _grouped(table, layout, timing, period, options)
    limits.check_size(len(labels), sum(len(each.calendar) for each in groups) * len(layout.values))
    return PlacedRows(table, layout, timing, labels, label, groups, group)


def _grouped(
    table: Table, layout: Layout, timing: Timing, period: Integers, options: ReadOptions
) -> tuple[list[Group], Integers]:
    switches = {header: _spelled_alike(table.text(header)) for header in layout.switches}
    group = number_rows(list(switches.values()), pd.factorize(period)[0])
    if group.max() >= MOST_STRATA:
        raise WaveAtlasError(
            f"{table.name} has {group.max() + 1:,} strata; the limit is {MOST_STRATA:,}. Pick some with "
            f"{setting('where')} or, if each row is one case, say {setting('counts', 'rows')}."
        )
    published = None
    if "edition" in layout.roles:
        published = column_days(table, (layout.roles["edition"],), group, layout, options).days
        group = pd.factorize(group * len(table) + pd.factorize(published.astype(np.int64))[0])[0]
    groups = [
        Group(
            {header: cells[row].as_py() or NOT_GIVEN for header, cells in switches.items()},
            None if published is None else published[row],
            timing.calendars[PERIODS[period[row]]],
        )
        for row in example_rows(group).tolist()
    ]
    return groups, group


def _spelled_alike(texts: Cells) -> Cells:
    """ "male" and "Male" are one stratum, under the spelling that comes first."""
    encoded = texts.dictionary_encode()
    first: dict[str, str] = {}
    spellings = [first.setdefault(text.casefold(), text) for text in encoded.dictionary.to_pylist()]
    return pa.array(spellings, pa.string()).take(encoded.indices)
