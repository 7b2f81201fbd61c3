"""`load`: from files or a DataFrame to a dataset."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..dataset.calendar import Calendar, Period
from ..dataset.countries import country_table
from ..dataset.dataset import Dataset, Note
from ..errors import WaveAtlasError, listed, setting
from .assembly import assemble
from .columns.cells import find_column
from .columns.known_layouts import UNKNOWN
from .columns.layout import Layout, find_layout, guess_columns
from .columns.reshaping import with_dates_in_rows
from .files.opening import open_path
from .files.tables import NoLayoutError, Table, from_frame
from .notes import encoding_notes
from .options import ReadOptions
from .places.own_columns import OwnColumns, own_facts, read_facts_table, read_own_columns
from .places.place_table import COLUMNS, with_country_details
from .places.populations import PopulationTable, populations_in, read_facts
from .population_tables import populations_of_stratum, read_population_table, whole_populations
from .questions import asking_once
from .sources.publishers import default_files, embedded_files, publisher_of
from .values.blocks import Grid
from .values.grid import read_grid
from .values.rows import OR, select_rows, split_condition

Source = str | os.PathLike[str] | pd.DataFrame
_YEAR_OF_BUILT_IN_POPULATIONS = 2020


def load(
    source: Source | Sequence[Source] | None = None,
    *,
    population: Source | None = None,
    learn_from: Source | Dataset | Sequence[Source | Dataset] = (),
    **options: Any,
) -> Dataset:
    """Read a file, a folder, a DataFrame, or a list of them.

    Args:
        source: The data. By default the Johns Hopkins archive if it has been fetched, and otherwise the embedded data.
        population: A table with a place column and a population column, and a column for any stratum that it divides.
        learn_from: Other data that the outlook may learn from. Each file is read by itself, with no options; for one
            that needs them, pass its dataset.
        options: The fields of `ReadOptions`, for whatever the data does not make plain: `counts="cumulative"`,
            `where="age=0-4"`, `period="week"`.

    Raises:
        WaveAtlasError: Wherever the data leaves a doubt. One message names every option that is needed.
    """
    chosen = ReadOptions().changed(**options)
    sizes = [] if population is None else _open(population, chosen.encoding)
    given = default_files() if source is None else source
    dataset = read_tables(_open(given, chosen.encoding), chosen, sizes)
    if publisher := publisher_of(given):
        dataset = replace(dataset, source=chosen.publisher or publisher, embedded=bool(given == embedded_files()))
    others: Sequence[Any] = learn_from if isinstance(learn_from, list | tuple) else [learn_from]
    return replace(dataset, related=tuple(other if isinstance(other, Dataset) else load(other) for other in others))


def _open(source: Source | Sequence[Source], encoding: str) -> list[Table]:
    if isinstance(source, pd.DataFrame):
        return [from_frame(source)]
    if isinstance(source, str | os.PathLike):
        return list(open_path(Path(source).expanduser(), encoding))
    if not isinstance(source, list | tuple):
        raise WaveAtlasError(f"Give a path, a DataFrame or a list of them, not a {type(source).__name__}.")
    return [table for each in source for table in _open(each, encoding)]


def read_tables(tables: list[Table], options: ReadOptions, population: Iterable[Table] = ()) -> Dataset:
    """Make one dataset of tables of counts, populations, yearly indicators and other facts."""
    sizes = list(population)
    tables = [with_dates_in_rows(table) for table in tables]
    dataset = asking_once(lambda supposed: _showing_a_stratum(tables, supposed, sizes), options)
    if options.since and dataset.series:
        dataset = dataset.since(options.since)
    return replace(
        dataset,
        title=options.title.strip() or dataset.title,
        source=options.publisher.strip() or dataset.source,
        notes=(*dataset.notes, *encoding_notes([*tables, *sizes])),
    )


def _showing_a_stratum(tables: list[Table], options: ReadOptions, sizes: list[Table]) -> Dataset:
    """A `where` on a switch chooses what is shown, and keeps the other strata, unless they cannot be read."""
    choice = _chosen_stratum(tables, options)
    if choice:
        filters = tuple(condition for condition in options.where if condition not in choice)
        with suppress(WaveAtlasError):
            dataset = _read(tables, replace(options, where=filters), sizes)
            return dataset.where(dict(choice.values()))
    return _read(tables, options, sizes)


def _chosen_stratum(tables: list[Table], options: ReadOptions) -> dict[str, tuple[str, str]]:
    """The conditions that name one value of a switch, each with that switch and value."""
    conditions = {condition: split_condition(condition) for condition in options.where}
    choice = {}
    for table in tables if conditions else ():
        with suppress(WaveAtlasError):
            layout = find_layout(table, options)
            headers = [find_column(table, name) for name, _ in conditions.values()]
            # What the user says of the numbers is meant for one indicator, and would be wrong for the others.
            is_told = (options.counts or options.rate_per or options.label) and not layout.known.indicators
            switches = set(layout.switches) - {layout.roles.get("indicator") if is_told else ""}
            for header, (condition, (_, value)) in zip(headers, conditions.items(), strict=True):
                if header in switches and headers.count(header) == 1 and OR not in value:
                    choice[condition] = (header, value)
    return choice


@dataclass
class _Sorted:
    """What the tables turned out to be."""

    grids: list[Grid] = field(default_factory=list)
    populations: list[Table] = field(default_factory=list)
    yearly: list[pd.DataFrame] = field(default_factory=list)
    own: list[OwnColumns | None] = field(default_factory=list)
    skipped: list[tuple[str, WaveAtlasError]] = field(default_factory=list)


def _read(tables: list[Table], options: ReadOptions, sizes: list[Table]) -> Dataset:
    read = _sort(tables, options)
    found = [whole_populations(table, options) for table in read.populations]
    if read.grids:
        year = min(block.calendar.dates[0] for grid in read.grids for block in grid.blocks).item().year
        given = [read_population_table(table, options, year) for table in sizes]
        found += [populations_in(facts, year) for facts in read.yearly]

        def of_strata(choice: Mapping[str, str]) -> list[PopulationTable]:
            return populations_of_stratum([*sizes, *read.populations], choice, options)

        dataset, matched = assemble(read.grids, options, [table for table, _ in given], found, of_strata)
        for columns in filter(None, [*read.own, *(columns for _, columns in given)]):
            facts, said = own_facts(columns, matched)
            dataset = _with_facts(dataset, [facts], said)
    elif found or read.yearly:
        dataset = _facts_only(found, read.yearly, tables)
    elif read.skipped:
        raise read.skipped[0][1]
    else:
        raise WaveAtlasError(f"There is no data to read. Name a file with {setting('data')}.")
    return _with_facts(
        dataset, read.yearly, [Note("left out", name, "not a table of counts") for name, _ in read.skipped]
    )


def _sort(tables: list[Table], options: ReadOptions) -> _Sorted:
    read = _Sorted()
    undated = []
    for whole in tables:
        try:
            table, layout = _prepare(whole, options)
        except NoLayoutError as error:
            if "date" in guess_columns(whole, ReadOptions()).values():
                raise
            undated.append((whole, error))
            continue
        own = read_own_columns(table, layout, options) if layout.known is UNKNOWN else None
        read.own.append(own)
        if layout.shape == "population":
            read.populations.append(table)
        elif layout.shape == "years across":
            read.yearly.append(read_facts(table, layout, options))
        else:
            grid = read_grid(table, layout, options)
            unused = tuple(header for header in layout.unused if not (own and header in own.values))
            read.grids.append(replace(grid, layout=replace(grid.layout, unused=unused)))
    for table, refusal in undated:
        if read.grids and (columns := read_facts_table(table, read.grids, options)):
            read.own.append(columns)
        elif table.optional:
            read.skipped.append((table.name, refusal))
        else:
            raise refusal
    return read


def _prepare(table: Table, options: ReadOptions) -> tuple[Table, Layout]:
    """Column options describe the counts, so a table of populations or indicators beside them is exempt."""
    try:
        selected = select_rows(table, options.where)
        return selected, find_layout(selected, options)
    except NoLayoutError:
        if options != ReadOptions():
            with suppress(WaveAtlasError):
                if (layout := find_layout(table, ReadOptions())).shape in ("population", "years across"):
                    return table, layout
        raise


def _with_facts(dataset: Dataset, tables: Iterable[pd.DataFrame], notes: Iterable[Note]) -> Dataset:
    filled = [facts for facts in (dataset.facts, *tables) if len(facts)]
    facts = pd.concat(filled, ignore_index=True) if filled else dataset.facts
    return replace(dataset, notes=(*dataset.notes, *notes), facts=facts)


def _facts_only(found: list[PopulationTable], yearly: list[pd.DataFrame], tables: list[Table]) -> Dataset:
    """A dataset with places and no counts, so that a table of facts can be checked on its own."""
    known = country_table()["name"]
    codes = sorted({code for facts in yearly for code in facts["id"]})
    sizes: dict[str, float] = {}
    for facts in yearly:
        sizes |= populations_in(facts, _YEAR_OF_BUILT_IN_POPULATIONS).by_country
    rows = [{"id": code, "code": code, "name": known[code], "population": sizes.get(code)} for code in codes]
    rows += [
        {"id": name, "code": "", "name": name, "population": size}
        for table in found
        for name, size in table.names.items()
    ]
    if not rows:
        raise WaveAtlasError(f"{tables[0].name} holds no counts by date, and no figure for any known place.")
    places = with_country_details(pd.DataFrame(rows).reindex(columns=COLUMNS), Counter())
    indicators = [name for facts in yearly for name in facts["indicator"].unique()]
    if found:
        indicators.append("Population")
    source = ", ".join(table.name for table in tables)
    note = Note("understood", source, f"Facts about places, with no counts: {listed(indicators)}")
    no_dates = Calendar(Period.DAY, np.array([], dtype="datetime64[D]"))
    return Dataset(places, no_dates, {}, "place" if found else "country", source, (note,))
