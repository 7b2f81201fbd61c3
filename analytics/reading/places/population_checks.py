"""Catch populations that are given in thousands or millions, which would make every rate wrong."""

import re

import numpy as np
import pandas as pd

from ...arrays import Booleans
from ...dataset.countries import country_table
from ...dataset.dataset import Note
from ...dataset.measure import Kind
from ...dataset.series import Series
from ...errors import WaveAtlasError, listed, quoted

_ADVICE = "Give populations in people, not in thousands or millions."
_MANY_PER_PERSON = r"test|dose|vaccin|visit|consult|call|specimen"  # Totals of these may pass the population.
_CENSUS_DRIFT = 2  # A country's population is within this factor of the built-in figure in any recent decade.
_LARGEST_IN_THOUSANDS = 100_000  # A typical population above this, times 1,000, would be too large for a place.


def check_populations(places: pd.DataFrame, series: Series) -> list[Note]:
    """Raise if most populations cannot be in people. If only some cannot, return a note that names them."""
    population = places["population"].to_numpy(dtype=float)
    _check_countries(places)
    if series.measure.kind is not Kind.COUNT or not (sized := population > 0).any():
        return []
    counted = np.nansum(series.values, axis=1)
    passed_at_once = np.nan_to_num(series.values).max(axis=1, initial=0) > population
    passed = passed_at_once if re.search(_MANY_PER_PERSON, series.measure.name) else counted > population
    if not passed.any():
        return []

    could_be_thousands = np.median(population[sized]) < _LARGEST_IN_THOUSANDS
    if _most(passed_at_once[sized]) or (could_be_thousands and _most(passed[sized])):
        first = int((passed | passed_at_once).argmax())
        raise WaveAtlasError(
            f"{quoted(places['name'][first])} has a population of {population[first]:,g}, which is less than its "
            f"{counted[first]:,.0f} {series.measure.name}. {_ADVICE}"
        )
    text = f"Less than the {series.measure.name} counted in {listed(places['name'][passed])}. {_ADVICE}"
    return [Note("attention", "Population", text)]


def _check_countries(places: pd.DataFrame) -> None:
    known = country_table()["population"].reindex(places["code"]).to_numpy()
    shortfall = known / places["population"].to_numpy(dtype=float)
    compared = np.isfinite(shortfall)
    for unit in (1_000, 1_000_000):
        in_this_unit = (shortfall > unit / _CENSUS_DRIFT) & (shortfall < unit * _CENSUS_DRIFT)
        if _most(in_this_unit[compared]) and compared.sum() * 2 > len(places):
            name, population = places[["name", "population"]].to_numpy()[in_this_unit.argmax()]
            raise WaveAtlasError(f"{quoted(name)} has a population of {population:,g}. {_ADVICE}")


def _most(flags: Booleans) -> bool:
    return bool(flags.sum() * 2 > len(flags))
