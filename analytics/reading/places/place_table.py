"""Build the table of places from the matched rows of every grid."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Booleans, Floats
from ...dataset.countries import country_table, is_covered
from ...dataset.dataset import Note
from ...dataset.whereabouts import locate
from ...errors import WaveAtlasError, listed, quoted
from ..values.blocks import Grid
from .match import Match
from .population_checks import check_populations
from .populations import PopulationTable

__all__ = ["COLUMNS", "check_populations", "place_table", "total_rows", "with_country_details"]

COLUMNS = ["id", "code", "name", "population", "continent", "lat", "lon", "key"]
BUILT_IN = "the built-in table (UN, 2020)"
# The UN's figure for Serbia, which Johns Hopkins' lookup table repeats, counts Kosovo as well.
_SERBIA_WITH_KOSOVO = 8_737_370
_SUM_OF_OTHERS = "the sum of the other places"
_EXAMPLES = 3  # names from each side of a failed match

Matched = Sequence[tuple[Grid, list[Match]]]


@dataclass
class _Place:
    match: Match
    lat: float
    lon: float
    key: str
    population: float = np.nan
    origin: str = ""  # of the population
    partial: bool = False  # whether it is a country made of only a few of its provinces


def place_table(
    grids: Matched, chosen: list[PopulationTable], found: list[PopulationTable]
) -> tuple[pd.DataFrame, list[Note]]:
    """Places by name. A population comes from `chosen`, the grid, `found` or the built-in table, in that order."""
    places: dict[str, _Place] = {}
    for grid, matches in grids:
        _add_places(places, grid, matches, [*chosen, None, *found])
    if not places:
        reasons = {f"{match.name}: {match.left_out}" for _, matches in grids for match in matches}
        raise WaveAtlasError(f"No row names a place that can be compared: {listed(sorted(reasons))}.")
    _size_totals(places.values())

    rows = [
        {"id": place.match.id, "code": place.match.code, "name": place.match.name, **vars(place)}
        for place in places.values()
    ]
    origins = Counter(place.origin for place in places.values() if place.origin)
    table = with_country_details(pd.DataFrame(rows).reindex(columns=COLUMNS), origins, _not_whole_countries(places))
    is_total = table["id"].isin([name for name, place in places.items() if place.match.total]).to_numpy()
    table[["lat", "lon"]] = locate(table, is_total)[["lat", "lon"]]
    notes = [Note("understood", "Population", f"{count:,} from {origin}") for origin, count in origins.items() if count]
    notes += _notes_on_chosen(chosen, table, origins)
    notes += _notes_on_matches([match for _, matches in grids for match in matches])
    return table, notes


def total_rows(places: pd.DataFrame, grids: Matched) -> tuple[int, ...]:
    """The rows of `places` that are the total of the others."""
    totals = {match.id for _, matches in grids for match in matches if match.total}
    return tuple(row for row, place in enumerate(places["id"]) if place in totals)


def with_country_details(table: pd.DataFrame, origins: Counter[str], unsized: Collection[str] = ()) -> pd.DataFrame:
    """Add continents and marker positions, and the built-in population where there is none, except for `unsized`."""
    details = country_table().reindex(table["code"]).reset_index(drop=True)
    details["population"] = details["population"].mask(table["id"].isin(unsized))
    population = table["population"].astype(float)
    if table["code"].eq("XKX").any():
        population = population.mask(table["code"].eq("SRB") & (population - _SERBIA_WITH_KOSOVO).abs().le(1))
    origins[BUILT_IN] += int((population.isna() & details["population"].notna()).sum())
    table = table.assign(
        population=population.fillna(details["population"]),
        continent=details["continent"].fillna("").astype(str),
        lat=details["lat"].fillna(table["lat"].astype(float)),
        lon=details["lon"].fillna(table["lon"].astype(float)),
        key=table["key"].astype("str").fillna(""),
    )
    by_name = table["name"].str.normalize("NFKD").str.casefold()
    return table.iloc[np.argsort(by_name.to_numpy(), kind="stable")].reset_index(drop=True)


def _add_places(
    places: dict[str, _Place], grid: Grid, matches: list[Match], sources: list[PopulationTable | None]
) -> None:
    """Add a grid's places, each with the population from the first source that has one. None stands for the grid."""
    members: dict[str, list[int]] = {}
    for at, match in enumerate(matches):
        if not match.left_out:
            members.setdefault(match.id, []).append(at)
    details = grid.labels[["lat", "lon", "code"]].to_numpy()
    for place, rows in members.items():
        match = matches[rows[0]]
        lat, lon, code = details[rows[0]]
        added = places.setdefault(place, _Place(match, lat, lon, code or match.key))
        only_parts = all(matches[at].part for at in rows)
        added.partial = only_parts and not is_covered(added.match.code, len(rows))

    reports = grid.reports
    is_part = np.array([match.part for match in matches])
    for source in sources:
        unsized = [places[place] for place in members if not places[place].origin]
        if not unsized:
            return
        sizes = source.sizes_for(grid.labels, matches) if source else grid.labels["population"].to_numpy(dtype=float)
        for each in unsized:
            rows = members[each.match.id]
            # A few provinces must not be divided by the whole country's population.
            whole = source.by_country.get(each.match.code, np.nan) if source and not each.partial else np.nan
            population = _summed_population(sizes[rows], is_part[rows], reports[rows], whole)
            if population > 0:
                each.population = population
                each.origin = source.name if source else grid.name


def _summed_population(sizes: Floats, is_part: Booleans, reports: Booleans, whole: float) -> float:
    """The population that matches the rows which were summed into one place."""
    known = sizes > 0
    if is_part.all():
        # Rows such as "Unknown" have no population of their own, but most provinces must.
        return float(sizes[known].sum()) if known.sum() * 2 > len(sizes) else whole
    national = sizes[known & ~is_part]
    outlying = sizes[known & is_part & reports]
    return float(national[0] + outlying.sum()) if len(national) else np.nan


def _size_totals(places: Collection[_Place]) -> None:
    """A total whose counts are the sum of the other places' has the sum of their populations."""
    built_in = country_table()["population"].to_dict()
    everyone = sum(
        place.population if place.origin or place.partial else built_in.get(place.match.code, np.nan)
        for place in places
        if not place.match.total
    )
    for place in places:
        if place.match.adds_up and not place.origin and everyone > 0:
            place.population = everyone
            place.origin = _SUM_OF_OTHERS


def _not_whole_countries(places: dict[str, _Place]) -> list[str]:
    """The places that get no built-in population. Among regions that have none, their total has none either."""
    regions_have_none = not any(place.origin or place.match.code for place in places.values() if not place.match.total)
    return [name for name, place in places.items() if place.partial or (place.match.total and regions_have_none)]


def _notes_on_chosen(chosen: list[PopulationTable], places: pd.DataFrame, origins: Counter[str]) -> Iterator[Note]:
    if not chosen:
        return
    used = sum(origins[name] for name in {table.name for table in chosen})
    if not used:
        theirs = [name for table in chosen for name in table.names or table.by_country]
        has = f"It has {listed(theirs, most=_EXAMPLES)}" if theirs else "It has no population above 0"
        raise WaveAtlasError(
            f"{chosen[0].name} matches none of the places. {has}, and the data has "
            f"{listed(places['name'], most=_EXAMPLES)}. Use the same names or codes in both."
        )
    from_elsewhere = int(places["population"].notna().sum()) - used - origins[_SUM_OF_OTHERS]
    if from_elsewhere:
        text = f"It lacks {from_elsewhere:,} of the places, so their populations come from elsewhere."
        yield Note("attention", chosen[0].name, text)


def _notes_on_matches(matches: list[Match]) -> Iterator[Note]:
    for name in dict.fromkeys(match.name for match in matches if match.total):
        yield Note("understood", name, "A total: it has its own curve and outlook, and is compared with no other place")
    for slip, name in dict.fromkeys((match.slip, match.name) for match in matches if match.slip):
        text = f"Likely a slip for {quoted(name)}, which has no row for those dates, so it is read as that place."
        yield Note("attention", slip, text)
    for name, like in dict.fromkeys((match.name, match.looks_like) for match in matches if match.looks_like):
        text = f"Likely a slip for {quoted(like)}. It is kept as a place of its own; if it is a slip, correct the file."
        yield Note("attention", name, text)
