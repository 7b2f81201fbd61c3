"""Make one dataset of the grids of several tables."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..dataset.calendar import Calendar, Period
from ..dataset.dataset import Dataset, Note, Stratum
from ..dataset.series import Series
from ..errors import WaveAtlasError, listed, setting
from .columns.meanings import FAMILIES
from .columns.vocabulary import is_total
from .file_names import under_their_own_names
from .files import limits
from .notes import grid_notes, place_notes, strata_notes
from .options import ReadOptions
from .places.match import Match
from .places.matching import match_places
from .places.place_table import check_populations, place_table, total_rows
from .places.populations import PopulationTable, indexed_by_labels
from .sources.publishers import JOHNS_HOPKINS, is_johns_hopkins
from .stratum_populations import PopulationsOf, own_population, part_of_the_people
from .values.adding_up import common_calendars, stops_short
from .values.blocks import Grid
from .values.calendars import PERIODS
from .values.incomplete import incomplete_periods
from .values.merging import Placed, merge
from .values.strata import EVERYONE

Matched = list[tuple[Grid, list[Match]]]
Choice = tuple[tuple[str, str], ...]


def assemble(
    grids: list[Grid],
    options: ReadOptions,
    chosen: list[PopulationTable],
    found: list[PopulationTable],
    of_strata: PopulationsOf,
) -> tuple[Dataset, Matched]:
    """`chosen` are the user's populations, and `found` those among the data."""
    grids = under_their_own_names(grids)
    calendar, finer = common_calendars(
        [block.calendar for grid in grids for block in grid.blocks], _period(grids), options.weeks
    )
    matched, nouns = [], []
    for grid in grids:
        matches, noun = match_places(
            grid.labels, grid.layout, grid.counts, options.place_kind, summable=grid.is_summable
        )
        matched.append((grid, matches))
        nouns.append(noun)
    places, about_places = place_table(matched, chosen, [*found, *_implied_populations(matched)])
    rows = {place: row for row, place in enumerate(places["id"])}
    pieces = _by_stratum_and_metric(matched)
    limits.check_size(len(places), len(calendar) * sum(map(len, pieces.values())))

    notes = [note for grid, noun in zip(grids, nouns, strict=True) for note in grid_notes(grid, noun)]
    notes += [Note("understood", "Periods", _how_added_up(each.period, calendar.period)) for each in finer.values()]
    strata, unsized = [], []
    for choice, metrics in pieces.items():
        series = {}
        for metric, own in metrics.items():
            made, said = _series(own, places, rows, calendar, finer, options)
            if not np.isnan(made.values).all() or made.withheld is not None:
                series[metric] = made
                notes += said
        every = [piece for own in metrics.values() for piece in own]
        population = places["population"].to_numpy(dtype=float)
        if part_of_the_people(every[0]):
            population = own_population(every, rows, of_strata, chosen)
            if np.isnan(population).all() and any(each.measure.needs_population for each in series.values()):
                unsized.append(", ".join(part_of_the_people(every[0]).values()))
        if series:
            strata.append(Stratum(dict(choice), series, population))
    if not strata:
        raise WaveAtlasError(f"{grids[0].name} holds no counts: every cell is empty.")
    if unsized:
        text = (
            f"{listed(dict.fromkeys(unsized))} cannot be divided by everyone. For their rates, give "
            f"{setting('population')} a table with a row for each place and stratum."
        )
        notes.append(Note("attention", "Strata with no population", text))

    default = strata[0]
    dataset = Dataset(
        places.assign(population=default.population),
        calendar,
        default.series,
        nouns[0],
        _source(grids),
        title=_agreed([grid.layout.known.title for grid in grids]),
        totals=total_rows(places, matched),
        strata=tuple(strata) if default.choice else (),
        showing=default.choice,
    )
    notes += [*strata_notes(dataset), *about_places]
    notes += check_populations(dataset.places, next(iter(default.series.values())))
    notes += place_notes(dataset, [match for _, matches in matched for match in matches], places["population"])
    return replace(dataset, notes=tuple(dict.fromkeys(notes))), matched


def _period(grids: list[Grid]) -> Period:
    ordered = sorted(grids, key=lambda grid: PERIODS.index(grid.period))
    shortest, longest = ordered[0], ordered[-1]
    if shortest.period is not longest.period:
        raise WaveAtlasError(
            f"{shortest.name} is {shortest.period.adjective} but {longest.name} is {longest.period.adjective}. "
            f"Add them up alike with {setting('period', longest.period.noun)}, or load them one at a time."
        )
    return longest.period


def _how_added_up(shorter: Period, longer: Period) -> str:
    text = f"{shorter.adjective.capitalize()} rows are added up by {longer.noun}, from whichever are reported"
    return f"{text}. A week belongs to the month that has most of its days" if shorter is Period.WEEK else text


def _implied_populations(matched: Matched) -> list[PopulationTable]:
    tables = []
    for grid, matches in matched:
        for block in grid.blocks:
            if block.implied_population is not None and not part_of_the_people(Placed(grid, block, matches)):
                tables.append(
                    indexed_by_labels(f"the counts and rates in {grid.name}", grid.labels, block.implied_population)
                )
                break
    return tables


def _by_stratum_and_metric(matched: Matched) -> dict[Choice, dict[str, list[Placed]]]:
    """A file that lacks another's switch belongs to that switch's total."""
    undivided: dict[str, str] = {}
    for grid, _ in matched:
        for block in grid.blocks:
            for switch, value in block.choice.items():
                if undivided.get(switch, EVERYONE) == EVERYONE:
                    undivided[switch] = value if is_total(value) else EVERYONE
    pieces: dict[Choice, dict[str, list[Placed]]] = {}
    for grid, matches in matched:
        for block in grid.blocks:
            own = {**grid.constants, **block.choice}
            choice = tuple((switch, own.get(switch, total)) for switch, total in undivided.items())
            pieces.setdefault(choice, {}).setdefault(block.meaning.metric, []).append(Placed(grid, block, matches))
    if len(matched) == 1:
        return pieces

    def by_family(item: tuple[str, list[Placed]]) -> int:
        return FAMILIES.index(item[1][0].block.meaning.family)

    return {choice: dict(sorted(metrics.items(), key=by_family)) for choice, metrics in pieces.items()}


def _series(
    pieces: list[Placed],
    places: pd.DataFrame,
    rows: Mapping[str, int],
    calendar: Calendar,
    finer: Mapping[Period, Calendar],
    options: ReadOptions,
) -> tuple[Series, list[Note]]:
    series = merge(pieces, rows, calendar, finer)
    grid, block = pieces[0].grid, pieces[0].block
    periods = {piece.block.calendar.period for piece in pieces}
    part_filled = calendar.period not in periods and any(stops_short(finer[period], calendar) for period in periods)
    incomplete, notes = incomplete_periods(grid, block, calendar.period, options, part_filled=part_filled)
    other_measures = {
        rows[code]: replace(series.measure, per=per, of=of)
        for code, (per, of) in grid.layout.known.other_units.get(block.meaning.metric, {}).items()
        if code in rows
    }
    for row, measure in other_measures.items():
        text = f"Its rates are per {measure.per:,} {measure.of}, so it is compared with no other place"
        notes.append(Note("understood", places["name"][row], text))
    return replace(series, incomplete=incomplete, other_measures=other_measures), notes


def _source(grids: list[Grid]) -> str:
    names = [grid.name for grid in grids]
    if all(map(is_johns_hopkins, names)):
        return JOHNS_HOPKINS
    return _agreed([grid.layout.known.publisher for grid in grids]) or ", ".join(names)


def _agreed(texts: list[str]) -> str:
    return texts[0] if len(set(texts)) == 1 else ""
