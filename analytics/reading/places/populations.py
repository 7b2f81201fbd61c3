"""Populations and other facts about places, from tables that hold no counts."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...dataset.countries import country_code, country_table, name_key
from ...errors import WaveAtlasError, quoted
from ..columns.layout import Layout
from ..files.tables import Table
from ..options import ReadOptions
from ..values.grid import LABELS, read_labels, read_numbers, without_padding
from .matching import Match

WORLD_BANK_POPULATION = "Population, total"
# The UN's figure for Serbia, which Johns Hopkins' lookup table repeats, counts Kosovo as well.
SERBIA_WITH_KOSOVO = 8_737_370


@dataclass(frozen=True, eq=False)
class PopulationTable:
    """Populations to look up by whatever labels a row has."""

    name: str
    by_country: dict[str, float] = field(default_factory=dict)
    by_labels: dict[tuple[str, ...], float] = field(default_factory=dict)
    by_text: dict[str, float] = field(default_factory=dict)
    names: dict[str, float] = field(default_factory=dict)  # as the table spells them

    def lookup(self, row: tuple[str, ...], match: Match) -> float:
        """`row` holds the `LABELS` of one row of counts."""
        if (key := _key(row)) in self.by_labels or match.part:
            return self.by_labels.get(key, np.nan)
        if match.code:
            return self.by_country.get(match.code, np.nan)
        texts = (name_key(text) or text for text in (match.name, row[-1]) if text)
        return next((self.by_text[text] for text in texts if text in self.by_text), np.nan)


def _key(row: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(text.casefold() for text in (row[:-1] if any(row[:-1]) else row))


def read_populations(table: Table, layout: Layout, options: ReadOptions) -> PopulationTable:
    table = without_padding(table, layout)
    rows, labels = read_labels(table, layout, options)
    given = pd.Series(read_numbers(table, [layout.roles["population"]], options)[0]).groupby(rows).nunique()
    if given.max() > 1:
        which = ", ".join(filter(None, labels[LABELS].to_numpy()[given.to_numpy().argmax()]))
        raise WaveAtlasError(
            f"{table.name} has more than one population for {quoted(which)}. Keep one row for each place."
        )
    return indexed_by_labels(table.name, labels, labels["population"].to_numpy())


def indexed_by_labels(name: str, labels: pd.DataFrame, sizes: Floats) -> PopulationTable:
    """A positive number for each row of `labels`, to be found again by any spelling of its place."""
    found = PopulationTable(name)
    for row, population in zip(map(tuple, labels[LABELS].to_numpy()), sizes.tolist(), strict=True):
        if not population > 0:
            continue
        country, place, region, district, code = row
        found.by_labels[_key(row)] = population
        if not district and not region:
            found.by_country[country_code(place or country) or country_code(code)] = population
        finest = ", ".join(filter(None, (district, region))) or place or country
        found.names[finest or code] = population
        found.by_text.update({name_key(text) or text: population for text in (code, finest) if text})
    return found


def read_facts(table: Table, layout: Layout, options: ReadOptions) -> pd.DataFrame:
    """World Bank indicators as `id, indicator, year, value`, for countries only."""
    table = without_padding(table, layout)
    header = next(layout.roles[role] for role in ("code", *LABELS) if role in layout.roles)
    facts = pd.DataFrame(
        {
            "id": [country_code(text) for text in table.text(header).to_pylist()] * len(layout.across),
            "indicator": table.text(layout.roles["indicator"]).to_pylist() * len(layout.across),
            "year": np.repeat([int(year) for year in layout.across], len(table)),
            "value": read_numbers(table, list(layout.across), options, whole=False).ravel(),
        }
    )
    return facts[facts["id"].ne("") & facts["value"].notna()].reset_index(drop=True)


def populations_in(facts: pd.DataFrame, year: int) -> PopulationTable:
    """Each country's population in the year nearest to `year`."""
    rows = facts[facts["indicator"] == WORLD_BANK_POPULATION]
    nearest = rows.assign(gap=(rows["year"] - year).abs()).sort_values("gap").drop_duplicates("id")
    return PopulationTable("the World Bank indicator", dict(zip(nearest["id"], nearest["value"], strict=True)))


def built_in() -> PopulationTable:
    known = country_table()["population"].dropna()
    return PopulationTable("the built-in table (UN, 2020)", dict(zip(known.index, known, strict=True)))
