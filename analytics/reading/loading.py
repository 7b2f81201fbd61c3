"""`load`: from files or a DataFrame to a dataset."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..dataset.calendar import Calendar, Period
from ..dataset.countries import country_table
from ..dataset.dataset import Dataset, Note
from ..dataset.series import Series
from ..errors import WaveAtlasError, listed
from .columns.layout import Layout, column_named, find_layout, guess_columns
from .columns.vocabulary import METRICS, Meaning, headers_for
from .files import limits
from .files.tables import NoLayoutError, Table, from_frame, open_path
from .notes import grid_notes, place_notes
from .options import ReadOptions
from .places.matching import match_places
from .places.own_columns import OwnColumns, own_facts, read_facts_table, read_own_columns
from .places.place_table import COLUMNS, check_populations, place_table, with_country_details
from .places.populations import PopulationTable, populations_in, read_facts, read_populations
from .sources.publishers import JOHNS_HOPKINS, default_files, embedded_files, is_johns_hopkins, publisher_of
from .values.grid import Grid, read_grid, select_rows
from .values.merging import add_grid, settle_kinds, shared_calendar, to_counts

Source = str | os.PathLike[str] | pd.DataFrame


def load(
    data: Source | Sequence[Source] | None = None,
    *,
    population: Source | None = None,
    learn_from: Source | Sequence[Source] = (),
    **options: Any,
) -> Dataset:
    """Read a file, a folder, a DataFrame, or a list of them.

    With no `data`: the Johns Hopkins archive if it has been fetched, and otherwise the embedded data.
    `population` is a table with a place and a population column. `options` are the fields of `ReadOptions`,
    such as `counts="cumulative"`. Raises `WaveAtlasError` wherever the data leaves a doubt.
    """
    if data is None:
        data = options.pop("source", None)
    sizes = [] if population is None else _open(population)
    given = default_files() if data is None else data
    dataset = read_tables(_open(given), ReadOptions().changed(**options), sizes)
    others = learn_from if isinstance(learn_from, list | tuple) else [learn_from]
    dataset = replace(dataset, related=tuple(load(other) for other in others))
    if publisher := publisher_of(given):
        return replace(dataset, source=publisher, embedded=bool(given == embedded_files()))
    return dataset


def _open(source: Source | Sequence[Source]) -> list[Table]:
    if isinstance(source, pd.DataFrame):
        return [from_frame(source)]
    if isinstance(source, str | os.PathLike):
        return list(open_path(Path(source).expanduser()))
    if not isinstance(source, list | tuple):
        raise WaveAtlasError(f"Give a path, a DataFrame or a list of them, not a {type(source).__name__}.")
    return [table for each in source for table in _open(each)]


def read_tables(tables: list[Table], options: ReadOptions, population: Iterable[Table] = ()) -> Dataset:
    """Make one dataset of tables of counts, populations, yearly indicators and other facts."""
    grids, found, yearly, own, undated = [], [], [], [], []
    for table in tables:
        try:
            table, layout = _prepare(table, options)
        except NoLayoutError as error:
            if "date" in guess_columns(table, ReadOptions()).values():
                raise
            undated.append((table, error))
            continue
        own.append(read_own_columns(table, layout, options))
        if layout.shape == "population":
            found.append(read_populations(table, layout, options))
        elif layout.shape == "years across":
            yearly.append(read_facts(table, layout, options))
        else:
            unused = tuple(header for header in layout.unused if not (own[-1] and header in own[-1].values))
            grid = read_grid(table, layout, options)
            grids.append(replace(grid, layout=replace(grid.layout, unused=unused)))
    skipped = []
    for table, refusal in undated:
        if grids and (columns := read_facts_table(table, grids, options)):
            own.append(columns)
        elif table.optional:
            skipped.append((table.name, refusal))
        else:
            raise refusal
    if not (grids or found or yearly):
        raise (skipped[0][1] if skipped else WaveAtlasError("There is no data to read. Name a file with --data."))

    if grids:
        calendar = shared_calendar(grids)
        year = int(str(calendar.dates[0])[:4])
        given = [_population_table(table, options, year) for table in population]
        found += [populations_in(facts, year) for facts in yearly]
        own += [columns for _, columns in given]
        dataset = _assemble(grids, calendar, options, [sizes for sizes, _ in given], found, list(filter(None, own)))
    else:
        dataset = _facts_only(found, yearly, tables)
    notes = tuple(Note("left out", name, "not a table of counts") for name, _ in skipped)
    return _with_facts(dataset, yearly, notes)


def _with_facts(dataset: Dataset, tables: Iterable[pd.DataFrame], notes: Iterable[Note]) -> Dataset:
    filled = [facts for facts in (dataset.facts, *tables) if len(facts)]
    facts = pd.concat(filled, ignore_index=True) if filled else dataset.facts
    return replace(dataset, notes=(*dataset.notes, *notes), facts=facts)


def _prepare(table: Table, options: ReadOptions) -> tuple[Table, Layout]:
    """Column options describe the counts, so a table of populations or indicators beside them is exempt."""
    try:
        table = select_rows(table, options.where)
        return table, find_layout(table, options)
    except NoLayoutError as error:
        if options != ReadOptions():
            try:
                if (layout := find_layout(table, ReadOptions())).shape in ("population", "years across"):
                    return table, layout
            except WaveAtlasError:
                pass
        raise error


def _population_table(table: Table, options: ReadOptions, year: int) -> tuple[PopulationTable, OwnColumns | None]:
    def present(name: str) -> str:
        try:
            return name and column_named(table, name)
        except NoLayoutError:
            return ""

    columns = ReadOptions(
        place_column=present(options.place_column), population_column=present(options.population_column)
    )
    if not (columns.population_column or headers_for("population", list(table.columns))) and not present(
        "Indicator Name"
    ):
        raise WaveAtlasError(f"{table.name} needs a column called population. It has {listed(table.columns)}.")
    layout = find_layout(table, columns)
    if layout.shape == "years across":
        return populations_in(read_facts(table, layout, options), year), None
    return read_populations(table, layout, options), read_own_columns(table, layout, options)


def _assemble(
    grids: list[Grid],
    calendar: Calendar,
    options: ReadOptions,
    chosen: list[PopulationTable],
    found: list[PopulationTable],
    own: list[OwnColumns],
) -> Dataset:
    kinds = [settle_kinds(grid, told=bool(options.counts)) for grid in grids]
    matched, nouns = [], []
    for grid in grids:
        measure, values = next(iter(grid.values.items()))
        matches, noun = match_places(grid.labels, grid.layout, values * (not measure.rate), options.place_kind)
        matched.append((grid, matches))
        nouns.append(noun)
    places, notes = place_table(matched, chosen, found)
    limits.check_size(len(places), len(calendar.dates))
    rows = {place: row for row, place in enumerate(places["id"])}

    merged: dict[str, tuple[Meaning, Floats]] = {}
    for (grid, matches), kind in zip(matched, kinds, strict=True):
        for measure in grid.values:
            settled = replace(measure, kind=kind[measure])
            if measure.metric not in merged:
                merged[measure.metric] = settled, np.full((len(places), len(calendar.dates)), np.nan)
            if merged[measure.metric][0] != settled:
                raise WaveAtlasError(
                    f"{grid.name} gives {measure.metric} in a different form from the other rows or files "
                    "(new, cumulative or rate). Load one form at a time, or pick one with --where COLUMN=VALUE."
                )
            add_grid(merged[measure.metric][1], grid, measure, settled.kind, matches, rows, calendar)
    order = [*METRICS, *merged]
    counts: dict[str, Series] = {
        metric: to_counts(values, measure, measure.kind)
        for metric, (measure, values) in sorted(merged.items(), key=lambda item: order.index(item[0]))
        if not np.isnan(values).all()
    }
    if not counts:
        raise WaveAtlasError(f"{grids[0].name} holds no counts: every cell is empty.")
    check_populations(places, next(iter(counts.values())))
    names = [grid.name for grid in grids]
    source = JOHNS_HOPKINS if all(map(is_johns_hopkins, names)) else ", ".join(names)
    described = [note for grid, kind in zip(grids, kinds, strict=True) for note in grid_notes(grid, kind)]
    notes = [*described, *notes, *place_notes(places, [m for _, matches in matched for m in matches], nouns[0])]
    dataset = Dataset(places, calendar, counts, nouns[0], source, tuple(notes))
    for columns in own:
        facts, said = own_facts(columns, matched)
        dataset = _with_facts(dataset, [facts], said)
    return dataset


def _facts_only(found: list[PopulationTable], yearly: list[pd.DataFrame], tables: list[Table]) -> Dataset:
    """A dataset with places and no counts, so that a table of facts can be checked on its own."""
    known = country_table()["name"]
    codes = sorted({code for facts in yearly for code in facts["id"]})
    sizes = {code: size for facts in yearly for code, size in populations_in(facts, 2020).by_country.items()}
    rows = [{"id": code, "code": code, "name": known[code], "population": sizes.get(code)} for code in codes]
    rows += [
        {"id": name, "code": "", "name": name, "population": size}
        for table in found
        for name, size in table.names.items()
    ]
    if not rows:
        raise WaveAtlasError(f"{tables[0].name} holds no counts by date, and no figure for any known place.")
    places = with_country_details(pd.DataFrame(rows).reindex(columns=COLUMNS), Counter())
    indicators = [name for facts in yearly for name in facts["indicator"].unique()] + ["Population"] * bool(found)
    source = ", ".join(table.name for table in tables)
    note = Note("understood", source, f"Facts about places, with no counts: {listed(indicators)}")
    return Dataset(
        places,
        Calendar(Period.DAY, np.array([], dtype="datetime64[D]")),
        {},
        "place" if found else "country",
        source,
        (note,),
    )
