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
from ..errors import WaveAtlasError, listed
from ..settings import ReadOptions
from . import limits
from .countries import country_table
from .counts import Calendar, add_sheet, settle_kinds, shared_calendar, to_counts
from .dataset import Counts, Dataset, Note
from .gazetteer import COLUMNS, check_populations, place_table, with_country_details
from .layout import Layout, column_named, find_layout, guess_columns
from .notes import place_notes, sheet_notes
from .own_columns import OwnColumns, own_facts, read_facts_table, read_own_columns
from .places import match_places
from .populations import PopulationTable, populations_in, read_facts, read_populations
from .sheet import Sheet, read_sheet, select_rows
from .sources import JOHNS_HOPKINS, default_files, embedded_files, is_johns_hopkins, publisher_of
from .tables import NoLayoutError, Table, from_frame, open_path
from .vocabulary import METRICS, Measure, headers_for

Source = str | os.PathLike[str] | pd.DataFrame


def load(
    source: Source | Sequence[Source] | None = None, *, population: Source | None = None, **options: Any
) -> Dataset:
    """Read a file, a folder, a DataFrame, or a list of them.

    With no `source`: the Johns Hopkins archive if it has been fetched, and otherwise the embedded data.
    `population` is a table with a place and a population column. `options` are the fields of `ReadOptions`,
    such as `counts="cumulative"`. Raises `WaveAtlasError` wherever the data leaves a doubt.
    """
    sizes = [] if population is None else _open(population)
    given = default_files() if source is None else source
    dataset = read_tables(_open(given), ReadOptions(**options), sizes)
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
    sheets, found, yearly, own, undated = [], [], [], [], []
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
            sheet = read_sheet(table, layout, options)
            sheets.append(replace(sheet, layout=replace(sheet.layout, unused=unused)))
    skipped = []
    for table, refusal in undated:
        if sheets and (columns := read_facts_table(table, sheets, options)):
            own.append(columns)
        elif table.optional:
            skipped.append((table.name, refusal))
        else:
            raise refusal
    if not (sheets or found or yearly):
        raise (skipped[0][1] if skipped else WaveAtlasError("There is no data to read. Name a file with --data."))

    if sheets:
        calendar = shared_calendar(sheets)
        year = int(str(calendar.dates[0])[:4])
        given = [_population_table(table, options, year) for table in population]
        found += [populations_in(facts, year) for facts in yearly]
        own += [columns for _, columns in given]
        dataset = _assemble(sheets, calendar, options, [sizes for sizes, _ in given], found, list(filter(None, own)))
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
    sheets: list[Sheet],
    calendar: Calendar,
    options: ReadOptions,
    chosen: list[PopulationTable],
    found: list[PopulationTable],
    own: list[OwnColumns],
) -> Dataset:
    kinds = [settle_kinds(sheet, told=bool(options.counts)) for sheet in sheets]
    matched, nouns = [], []
    for sheet in sheets:
        measure, values = next(iter(sheet.values.items()))
        matches, noun = match_places(sheet.labels, sheet.layout, values * (not measure.rate), options.place_kind)
        matched.append((sheet, matches))
        nouns.append(noun)
    places, notes = place_table(matched, chosen, found)
    limits.check_size(len(places), len(calendar.dates))
    rows = {place: row for row, place in enumerate(places["id"])}

    merged: dict[str, tuple[Measure, Floats]] = {}
    for (sheet, matches), kind in zip(matched, kinds, strict=True):
        for measure in sheet.values:
            settled = replace(measure, kind=kind[measure])
            if measure.metric not in merged:
                merged[measure.metric] = settled, np.full((len(places), len(calendar.dates)), np.nan)
            if merged[measure.metric][0] != settled:
                raise WaveAtlasError(
                    f"{sheet.name} gives {measure.metric} in a different form from the other rows or files "
                    "(new, cumulative or rate). Load one form at a time, or pick one with --where COLUMN=VALUE."
                )
            add_sheet(merged[measure.metric][1], sheet, measure, settled.kind, matches, rows, calendar)
    order = [*METRICS, *merged]
    counts: dict[str, Counts] = {
        metric: to_counts(values, measure, measure.kind)
        for metric, (measure, values) in sorted(merged.items(), key=lambda item: order.index(item[0]))
        if not np.isnan(values).all()
    }
    if not counts:
        raise WaveAtlasError(f"{sheets[0].name} holds no counts: every cell is empty.")
    check_populations(places, next(iter(counts.values())))
    names = [sheet.name for sheet in sheets]
    source = JOHNS_HOPKINS if all(map(is_johns_hopkins, names)) else ", ".join(names)
    described = [note for sheet, kind in zip(sheets, kinds, strict=True) for note in sheet_notes(sheet, kind)]
    notes = [*described, *notes, *place_notes(places, [m for _, matches in matched for m in matches], nouns[0])]
    dataset = Dataset(places, calendar.dates, calendar.period, counts, nouns[0], source, tuple(notes))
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
    return Dataset(places, np.array([], dtype="datetime64[D]"), 1, {}, "place" if found else "country", source, (note,))
