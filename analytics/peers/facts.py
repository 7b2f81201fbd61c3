"""What is known of each place apart from its counts: built in, from the World Bank, or from the user's columns."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..dataset.countries import country_table
from ..dataset.dataset import UNDATED, Dataset
from ..reading.loading import load
from ..reading.places.populations import WORLD_BANK_POPULATION
from ..reading.sources.publishers import fetched_file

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


def facts_of(dataset: Dataset) -> tuple[dict[str, Fact], dict[str, Fact]]:
    """Whichever of `area`, `gdp` and `gdp-ppp` any place has, and the other facts by their own names.

    A yearly figure is that of the last year to end before the dataset's last date. The dataset's own facts come
    first, then the fetched World Bank indicators, then the built-in table. A user's column has an unknown unit,
    so no other source fills its gaps.
    """
    ids, year = dataset.places["id"], dataset.dates[-1].item().year
    codes = dataset.places["code"].mask(dataset.is_total, "")  # A nation among its regions has a code, but no peers.
    tables = [dataset.facts]
    if (version := fetched_version()) and codes.ne("").any():
        tables.append(_fetched(fetched_file("worldbank"), version))
    usual: dict[str, Fact] = {}
    others: dict[str, Fact] = {}
    for facts in filter(len, tables):
        current = facts[facts["year"].between(year - OLDEST, year - 1) | facts["year"].eq(UNDATED)]
        for indicator, rows in current[current["id"].isin(ids)].groupby("indicator", sort=False):
            latest = rows.sort_values("year", kind="stable").drop_duplicates("id", keep="last").set_index("id")
            fact = Fact(latest["value"].reindex(ids).to_numpy(float), _source(latest["year"]))
            if name := _WORLD_BANK.get(str(indicator)):
                usual[name] = _filled(usual.get(name), fact)
            elif indicator != WORLD_BANK_POPULATION:
                others[str(indicator)] = fact
    for name, source in _BUILT_IN.items():
        if (built_in := country_table()[name].reindex(codes)).notna().any():
            usual[name] = _filled(usual.get(name), Fact(built_in.to_numpy(float), source))
    return usual, others


def _source(years: "pd.Series[int]") -> str:
    year = int(years.mode().max())
    if year == UNDATED:
        return "A column of the data"
    return f"World Bank, mostly {year}" if years.nunique() > 1 else f"World Bank, {year}"


def _filled(known: Fact | None, more: Fact) -> Fact:
    if known is None:
        return more
    gaps = np.isnan(known.values) & ~np.isnan(more.values)
    source = f"{known.source}; {gaps.sum():,} from {more.source}" if gaps.any() else known.source
    return Fact(np.where(gaps, more.values, known.values), source)
