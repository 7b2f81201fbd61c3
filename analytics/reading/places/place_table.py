"""Build the table of places from the matched rows of every grid."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd

from ...dataset.countries import country_table, is_covered
from ...dataset.dataset import Note
from ...dataset.series import Series
from ...errors import WaveAtlasError, listed
from ..values.grid import LABELS, Grid
from .matching import Match
from .populations import SERBIA_WITH_KOSOVO, PopulationTable, built_in

COLUMNS = ["id", "code", "name", "population", "continent", "lat", "lon", "key"]


def place_table(
    grids: list[tuple[Grid, list[Match]]], chosen: list[PopulationTable], found: list[PopulationTable]
) -> tuple[pd.DataFrame, list[Note]]:
    """Places by name. A population comes from `chosen`, the grid, `found` or the built-in table, in that order."""
    places: dict[str, dict[str, object]] = {}
    origins: Counter[str] = Counter()
    unsized: set[str] = set()
    for grid, matches in grids:
        labels = [tuple(row) for row in grid.labels[LABELS].to_numpy()]
        positions = grid.labels[["lat", "lon"]].to_numpy()
        own = grid.labels["population"].to_numpy()
        reports = np.any([(values > 0).any(axis=1) for values in grid.values.values()], axis=0)
        members: dict[str, list[int]] = {}
        for at, match in enumerate(matches):
            if not match.left_out:
                members.setdefault(match.id, []).append(at)

        for place, rows in members.items():
            match = matches[rows[0]]
            lat, lon = positions[rows[0]]
            entry = places.setdefault(
                place,
                {
                    "id": place,
                    "code": match.code,
                    "name": match.name,
                    "lat": lat,
                    "lon": lon,
                    "key": labels[rows[0]][-1],
                },
            )
            # A few provinces must not be divided by the whole country's population.
            partial = all(matches[at].part for at in rows) and not is_covered(match.code, len(rows))
            for source in () if "population" in entry else (*chosen, None, *found):
                sizes = {at: source.lookup(labels[at], matches[at]) if source else own[at] for at in rows}
                whole = source.by_country.get(match.code, np.nan) if source and not partial else np.nan
                if (population := _population(sizes, matches, reports.tolist(), whole)) > 0:
                    entry["population"] = population
                    origins[source.name if source else grid.name] += 1
                    break
            if partial and "population" not in entry:
                unsized.add(place)
    if not places:
        reasons = {f"{match.name}: {match.left_out}" for _, matches in grids for match in matches}
        raise WaveAtlasError(f"No row names a place that can be compared: {listed(sorted(reasons))}.")

    table = pd.DataFrame(places.values()).reindex(columns=COLUMNS)
    table = with_country_details(table, origins, unsized)
    notes = [Note("understood", "Population", f"{count:,} from {origin}") for origin, count in origins.items() if count]
    if chosen and (
        absent := int(table["population"].notna().sum()) - sum(origins[name] for name in {each.name for each in chosen})
    ):
        notes.append(
            Note(
                "attention",
                chosen[0].name,
                f"It lacks {absent:,} of the places, so their populations come from elsewhere.",
            )
        )
    return table, notes


def with_country_details(table: pd.DataFrame, origins: Counter[str], unsized: Collection[str] = ()) -> pd.DataFrame:
    """Add continents and marker positions, and the built-in population where there is none, except for `unsized`."""
    details = country_table().reindex(table["code"]).reset_index(drop=True)
    details["population"] = details["population"].mask(table["id"].isin(unsized))
    population = table["population"].astype(float)
    if table["code"].eq("XKX").any():
        population = population.mask(table["code"].eq("SRB") & (population - SERBIA_WITH_KOSOVO).abs().le(1))
    origins[built_in().name] += int((population.isna() & details["population"].notna()).sum())
    table = table.assign(
        population=population.fillna(details["population"]),
        continent=details["continent"].fillna("").astype(str),
        lat=details["lat"].fillna(table["lat"].astype(float)),
        lon=details["lon"].fillna(table["lon"].astype(float)),
        key=table["key"].astype("str").fillna(""),
    )
    by_name = table["name"].str.normalize("NFKD").str.casefold()
    return table.iloc[np.argsort(by_name.to_numpy(), kind="stable")].reset_index(drop=True)


def check_populations(places: pd.DataFrame, counts: Series) -> None:
    """Populations in thousands or millions would make every rate wrong."""
    too_small = (counts.values > places["population"].to_numpy()[:, None]).any(axis=1)
    if not counts.measure.per and too_small.mean() > 0.5:
        name, population = places[["name", "population"]].to_numpy()[too_small.argmax()]
        raise WaveAtlasError(
            f"{listed([name])} has a population of {population:g}, which is less than its counts. "
            "Give populations in people, not in thousands or millions."
        )


def _population(sizes: dict[int, float], matches: list[Match], reports: list[bool], whole: float) -> float:
    """The population that matches what was summed into one place."""
    national = [size for at, size in sizes.items() if not matches[at].part]
    parts = [size for at, size in sizes.items() if matches[at].part and size > 0 and (reports[at] or not national)]
    if national:
        return next((size for size in national if size > 0), np.nan) + sum(parts)
    # Rows such as "Unknown" have no population of their own, but most provinces must.
    return sum(parts) if len(parts) * 2 > len(sizes) else whole
