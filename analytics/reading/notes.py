"""Say what the reader understood and left out."""

from collections.abc import Iterable, Iterator

import pandas as pd

from ..dataset.dataset import Dataset, Note
from ..errors import listed, quoted, setting
from ..phrases import counted
from .files.tables import Table
from .places.match import Match
from .values.blocks import Grid

_MOST_COLUMNS = 20
_MOST_PLACES = 50


def encoding_notes(tables: Iterable[Table]) -> Iterator[Note]:
    for table in tables:
        if table.encoding:
            text = f"Its text is guessed to be in {table.encoding}. If names look wrong, give {setting('encoding')}."
            yield Note("attention", table.name, text)


def grid_notes(grid: Grid, place_noun: str) -> Iterator[Note]:
    layout = grid.layout
    if layout.known.title:
        yield Note("understood", grid.name, f"A known layout: {layout.known.title}, {layout.known.publisher}")
    roles = [f"{role} in {quoted(header)}" for role, header in layout.roles.items() if role not in ("lat", "lon")]
    roles.append(f"date in {listed(layout.span or layout.date)}" if layout.date else "a column per date")
    if layout.shape == "places across":
        roles.append("a column per place")
    calendars = {block.calendar.period: block.calendar for block in grid.blocks}
    cadence = " and ".join(period.adjective for period in calendars).capitalize()
    first = min(calendar.dates[0] for calendar in calendars.values())
    last = max(calendar.dates[-1] for calendar in calendars.values())
    yield Note("understood", grid.name, f"{cadence}, {first} to {last}; {', '.join(roles)}")
    if layout.place_is_guessed:
        yield Note(
            "attention",
            grid.name,
            f"No header names the places, so they are guessed to be in {quoted(layout.roles['place'])}: "
            f"{listed(grid.labels['place'], most=3)}. If not, name the column with {setting('place_column')}.",
        )
    if layout.shape == "places across" and place_noun == "place":
        text = f"Its columns are guessed to be places: {listed(layout.across, most=3)}."
        yield Note("attention", grid.name, f"{text} If they are metrics, name them with {setting('value_column')}.")
    if editions := {block.edition for block in grid.blocks} - {None}:
        text = f"{counted(len(editions), 'edition')}. The newest, of {max(map(str, editions))}, is the data"
        yield Note("understood", grid.name, text)
    yield from grid.notes
    if layout.known.may_repeat and layout.switches:
        text = (
            f"The rows marked {layout.known.may_repeat} may repeat the others of their week, so “all” is the larger "
            "of those rows and the others' sum"
        )
        yield Note("understood", grid.name, text)
    if layout.unused:
        yield Note("understood", grid.name, f"Columns not used: {listed(layout.unused, most=_MOST_COLUMNS)}")


def strata_notes(dataset: Dataset) -> Iterator[Note]:
    for switch, values in dataset.switches.items():
        example = setting("where", f"{switch}={values[-1]}")
        yield Note(
            "understood", switch, f"A series for each of {listed(values, most=_MOST_COLUMNS)}. Choose as with {example}"
        )


def place_notes(dataset: Dataset, matches: list[Match], population: "pd.Series[float]") -> Iterator[Note]:
    for name, why in dict.fromkeys((match.name, match.left_out) for match in matches if match.left_out):
        yield Note("left out", name, why)
    for name in dict.fromkeys(match.name for match in matches if match.part):
        yield Note("understood", name, "Provinces with no ISO code of their own are summed into the country")
    places = dataset.places[~dataset.is_total]
    unknown = places["name"][places["code"] == ""]
    if dataset.place_noun == "country" and len(unknown):
        text = f"Kept under their own names: {listed(unknown, most=_MOST_PLACES)}"
        yield Note("attention", "Not recognised as countries", text)
    unsized = places["name"][population[~dataset.is_total].isna()]
    if len(unsized) and dataset.measure().needs_population:
        yield Note("attention", "No population", listed(unsized))
