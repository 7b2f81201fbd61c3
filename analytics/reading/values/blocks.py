"""One table's numbers, as matrices of its own rows of places by dates."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Booleans, Floats
from ...dataset.calendar import Calendar, Period
from ...dataset.dataset import Note
from ...dataset.measure import Kind
from ..columns.known_layouts import ValueColumn
from ..columns.layout import Layout
from ..columns.meanings import Meaning
from .reported import Reported


@dataclass(frozen=True, eq=False)
class Block:
    """One metric of one stratum, in one edition and at one length of period. Arrays are (labels, dates).

    Attributes:
        choice: Its value of each switch.
        meaning: What the numbers are.
        column: Where they come from.
        calendar: Their dates.
        reported: The numbers.
        has_row: Whether the table has a row for each.
        edition: The date on which they were published, if the table says.
        absent_is_zero: Where the lack of a row means a count of 0.
        population: (labels,): from the population column of these rows.
        implied_population: (labels,): from these counts and their rates.
    """

    choice: Mapping[str, str]
    meaning: Meaning
    column: ValueColumn
    calendar: Calendar
    reported: Reported
    has_row: Booleans
    edition: np.datetime64 | None = None
    absent_is_zero: Booleans | None = None
    population: Floats | None = None
    implied_population: Floats | None = None

    @property
    def values(self) -> Floats:
        return self.reported.values

    @property
    def is_blank(self) -> bool:
        withheld = self.reported.withheld
        return bool(np.isnan(self.values).all() and (withheld is None or np.isnan(withheld).all()))


@dataclass(frozen=True, eq=False)
class Grid:
    """What was read from one table.

    Attributes:
        name: The table's.
        layout: The table's.
        labels: A row for each of its places, with the `LABELS` columns, `population`, `lat` and `lon`.
        blocks: Its numbers, starting with the default stratum's default metric in the newest edition.
        period: What its rows are to be added up to.
        constants: The value of each column that has only one, for when another file has that column as a switch.
        notes: What was decided.
    """

    name: str
    layout: Layout
    labels: pd.DataFrame
    blocks: list[Block]
    period: Period
    constants: Mapping[str, str]
    notes: list[Note]

    @property
    def reports(self) -> Booleans:
        """(labels,): whether each has any number above 0."""
        return np.asarray(np.any([(block.values > 0).any(axis=1) for block in self.blocks], axis=0))

    @property
    def counts(self) -> Floats:
        """(labels, dates): numbers by which a total can be recognised. They are 0 where the table has no counts."""
        first = self.blocks[0]
        counts = (block for block in self.blocks if block.meaning.kind is Kind.COUNT and block.choice == first.choice)
        block = next(counts, None)
        return block.values if block else first.values * 0

    @property
    def is_summable(self) -> bool:
        """Whether its default metric can be added up over places."""
        first = self.blocks[0]
        return first.meaning.kind is Kind.COUNT or first.reported.denominators is not None
