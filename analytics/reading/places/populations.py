"""Populations and other facts about places, from tables that hold no counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...dataset.countries import country_code, uk_nation
from ...dataset.pairing import contradicts, filled_in, pair_by_code, pair_by_name
from ...errors import WaveAtlasError, quoted
from ..columns.layout import Layout
from ..columns.vocabulary import LABELS
from ..files.tables import Table
from ..options import ReadOptions
from ..values.rows import read_labels, read_numbers, without_padding
from .match import Match

WORLD_BANK_POPULATION = "Population, total"


class Entry(NamedTuple):
    name: str  # such as "Cook, Illinois"
    code: str
    size: float


@dataclass(frozen=True, eq=False)
class PopulationTable:
    """Populations to look up by whatever labels a row has."""

    name: str
    by_country: dict[str, float] = field(default_factory=dict)
    by_labels: dict[tuple[str, ...], float] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)

    @property
    def names(self) -> dict[str, float]:
        """The populations, by the table's own spelling of each place."""
        return {entry.name or entry.code: entry.size for entry in self.entries}

    def sizes_for(self, labels: pd.DataFrame, matches: Sequence[Match]) -> Floats:
        """A population, or NaN, for each row of `labels`."""
        rows = [tuple(row) for row in labels[LABELS].to_numpy()]
        codes = {
            match.id: row[-1] or match.key for row, match in zip(rows, matches, strict=True) if _goes_by_name(match)
        }
        by_name = self._by_name_or_code(list(codes), list(codes.values())) if codes and self.entries else {}
        sizes = np.full(len(rows), np.nan)
        for at, (row, match) in enumerate(zip(rows, matches, strict=True)):
            if _key(row) in self.by_labels:
                sizes[at] = self.by_labels[_key(row)]
            elif match.code and not match.part:
                sizes[at] = self.by_country.get(match.code, np.nan)
            elif _goes_by_name(match):
                sizes[at] = by_name.get(match.id, np.nan)
        return sizes

    def _by_name_or_code(self, names: list[str], codes: list[str]) -> dict[str, float]:
        entries = list(dict.fromkeys(self.entries))
        own_names, own_codes = [entry.name for entry in entries], [entry.code for entry in entries]
        pairing = pair_by_name(names, own_names)
        # Either table may give its codes as if they were names.
        for ours, theirs in ((codes, own_codes), (codes, own_names), (names, own_codes), (names, own_names)):
            by_code = pair_by_code(ours, theirs)
            if not contradicts(pairing, by_code):
                pairing = filled_in(pairing, by_code)
        return {name: entries[at].size for name, at in zip(names, pairing, strict=True) if at is not None}


def _goes_by_name(match: Match) -> bool:
    return not (match.code or match.part or match.left_out)


def _key(row: tuple[str, ...]) -> tuple[str, ...]:
    """A row's names or, if it has none, its code."""
    names = row[:-1]
    return tuple(text.casefold() for text in (names if any(names) else row))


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
            named = place or country
            if not uk_nation(named):  # England's figure is not the UK's, whatever its code.
                found.by_country[country_code(named) or country_code(code)] = population
        spelling = ", ".join(filter(None, (district or place, region))) or country
        found.entries.append(Entry(spelling, code, population))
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
