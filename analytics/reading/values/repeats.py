"""Say why a table has two rows for one place and date."""

from typing import NoReturn

import numpy as np
import pyarrow.compute as pc

from ...arrays import Integers
from ...dataset.calendar import Calendar
from ...errors import WaveAtlasError, listed, quoted, setting
from ..columns.cells import is_numeric, variety
from ..columns.date_columns import holds_dates, unit_of
from ..columns.layout import Layout
from ..columns.switches import is_within_places
from ..columns.vocabulary import english, has
from ..files.tables import Table
from ..questions import QuestionError
from .slots import Slots

_TURN_OF_THE_YEAR = ("1", "01", "52", "53")


def refuse_repeats(table: Table, layout: Layout, rows: Integers, slots: Slots, calendar: Calendar) -> NoReturn:
    """`slots` are those of `rows`, and some are the same."""
    slot = (slots.label * len(calendar) + slots.position)[:, 0]
    taken = np.bincount(slot)
    if taken.max() == 1:
        raise WaveAtlasError(f"The header of {table.name} has two dates in one {calendar.period.noun}. Remove one.")
    repeats = rows[slot == taken.argmax()]

    def cells(header: str) -> list[str]:
        return list(pc.unique(table.text(header).take(repeats)).to_pylist())

    if layout.place_headers and not any(cells(header)[0] for header in layout.place_headers):
        raise WaveAtlasError(f"{table.name} has rows with counts but no place. Fill in the place in every row.")
    which = ", ".join(filter(None, (cells(header)[0] for header in (*layout.place_headers, *layout.date))))
    problem = f"{table.name} has {len(repeats)} rows for {quoted(which)}."
    if layout.date and len(cells(layout.date[-1])) > 1:
        dates = listed(cells(layout.date[-1]))
        raise WaveAtlasError(
            f"{problem} Their dates, {dates}, are in one {calendar.period.noun}. Correct or add them up."
        )

    # Of the columns that differ, a category has fewer distinct values than a measurement.
    others = [header for header in (*layout.unused, layout.roles.get("indicator")) if header]
    differing = sorted((header for header in others if len(cells(header)) > 1), key=lambda each: variety(table, each))
    for header in differing:
        apart = f"{problem} The column {quoted(header)} tells them apart ({listed(cells(header))})."
        if holds_dates(table, header):
            raise WaveAtlasError(f"{apart} If it says when each was published, rename it as_of. Otherwise add them up.")
        if is_numeric(table, header) and not has("id|code|fips", english(header)):
            continue
        if layout.place_headers and is_within_places(table, header, layout.place_headers):
            raise QuestionError(
                f"{apart} If it names the places, say {setting('place_column', header)}.", place_column=header
            )
        raise WaveAtlasError(f"{apart} Correct the one that is wrong, or add them up if both are right.")
    if len(layout.date) > 1 and unit_of(layout.date[-1]) == "week" and cells(layout.date[-1])[0] in _TURN_OF_THE_YEAR:
        problem += " A week that spans New Year's Day takes one year: 2 January 2022 is in week 52 of 2021."
    raise WaveAtlasError(
        f"{problem} No column tells them apart. Remove the repeats or add them up first, "
        f"or if each row is one case, say {setting('counts', 'rows')}."
    )
