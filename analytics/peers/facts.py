"""What is known of each place apart from its counts: built in, from the World Bank, or from the user's columns."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.countries import country_table
from ..data.dataset import UNDATED, Dataset
from ..data.populations import WORLD_BANK_POPULATION
from ..data.reader import load
from ..data.sources import fetched_file

OLDEST = 10  # years after which a figure no longer describes a place
_WORLD_BANK = {
    "Surface area (sq. km)": "area",
    "GDP (current US$)": "gdp",
    "GDP, PPP (current international $)": "gdp-ppp",
}
_BUILT_IN = {"area": "GeoNames", "gdp": "Natural Earth, mostly 2019"}


@dataclass(frozen=True, eq=False)
class Fact:
    values: Floats  # (places,), NaN where unknown
    source: str


def fetched_version() -> int:
    """Changes whenever `waveatlas data fetch worldbank` runs; 0 until it has."""
    file = fetched_file("worldbank")
    return file.stat().st_mtime_ns if file.is_file() else 0


@lru_cache(maxsize=1)
def _fetched(file: Path, version: int) -> pd.DataFrame:
    return load(file).facts


def facts_of(dataset: Dataset) -> dict[str, Fact]:
    """Area, GDP and GDP at purchasing power where any place has them, and the other facts by their own names.

    A yearly figure is that of the last year to end before the dataset's last date. The dataset's own facts come
    first, then the fetched World Bank indicators, then the built-in table.
    """
    ids, year = dataset.places["id"], int(str(dataset.dates[-1])[:4])
    tables = [dataset.facts]
    if (version := fetched_version()) and dataset.places["code"].ne("").any():
        tables.append(_fetched(fetched_file("worldbank"), version))
    found: dict[str, Fact] = {}

    def add(name: str, values: Floats, source: str) -> None:
        known = found.get(name)
        if known is None:
            found[name] = Fact(values, source)
        elif gaps := int((np.isnan(known.values) & ~np.isnan(values)).sum()):
            merged = np.where(np.isnan(known.values), values, known.values)
            found[name] = Fact(merged, f"{known.source}; {gaps:,} from {source}")

    for facts in filter(len, tables):
        current = facts[facts["year"].between(year - OLDEST, year - 1) | facts["year"].eq(UNDATED)]
        for indicator, rows in current[current["id"].isin(ids)].groupby("indicator", sort=False):
            latest = rows.sort_values("year", kind="stable").drop_duplicates("id", keep="last").set_index("id")
            usual = int(latest["year"].mode().max())
            source = (
                "Your data" if usual == UNDATED else f"World Bank, {'mostly ' * (latest['year'].nunique() > 1)}{usual}"
            )
            if indicator != WORLD_BANK_POPULATION:
                add(
                    _WORLD_BANK.get(str(indicator), str(indicator)),
                    latest["value"].reindex(ids).to_numpy(float),
                    source,
                )
    for name, source in _BUILT_IN.items():
        if (built_in := country_table()[name].reindex(dataset.places["code"])).notna().any():
            add(name, built_in.to_numpy(float), source)
    return found
