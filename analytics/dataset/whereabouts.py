"""Which country each place is in, and where it lies."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Booleans, Floats
from .dataset import Dataset
from .divisions import DivisionMap, map_of
from .pairing import Pairing, contradicts, filled_in, pair_by_code, pair_by_name
from .shapes import Shapes, middle
from .us_places import are_in_states, us_counties


def whereabouts(dataset: Dataset) -> pd.DataFrame:
    """A row for each place: `country` (ISO alpha-3, or ""), `lat` and `lon` (NaN where unknown).

    Positions that the dataset has are kept. The others come from the built-in maps.
    """
    return locate(dataset.places, dataset.is_total)


def locate(places: pd.DataFrame, is_total: Booleans) -> pd.DataFrame:
    """The same, for a table of places that is not yet a dataset."""
    found = pd.DataFrame({"country": places["code"], "lat": places["lat"], "lon": places["lon"]})
    regions = places[~is_total]
    if regions["code"].ne("").any():
        return found

    country = _nation(places, is_total)
    known = np.full((len(regions), 2), np.nan)
    if division_map := divisions_of(places, is_total):
        country = division_map.country
        known = _positions(division_map.find(regions["name"].tolist()), division_map.positions)
    elif (counties := counties_of(regions)) is not None:
        country = "USA"
        known = _positions(counties, us_counties()[["lon", "lat"]].to_numpy().tolist())
    built_in = pd.DataFrame(known, index=regions.index, columns=["lon", "lat"])
    return found.fillna(built_in).assign(country=found["country"].where(found["country"] != "", country))


def divisions_of(places: pd.DataFrame, is_total: Booleans) -> DivisionMap | None:
    """The built-in map of one country's divisions that the places are on, if there is one."""
    return map_of(places["name"][~is_total].tolist(), _nation(places, is_total))


def counties_of(regions: pd.DataFrame) -> Pairing | None:
    """Each place's row in `us_counties`, if most are counties with their state."""
    names = regions["name"].tolist()
    if not are_in_states(names):
        return None
    pairing = pair_by_name(names, us_counties()["name"].tolist())
    by_code = pair_by_code(regions["key"].tolist(), us_counties().index.tolist())
    if not contradicts(pairing, by_code):
        pairing = filled_in(pairing, by_code)
    return pairing if pairing.count(None) * 2 < len(names) else None


def with_positions(dataset: Dataset, shapes: Shapes | None) -> Dataset:
    """The dataset with the middle of its shape as the position of each place that has none."""
    places = dataset.places
    unplaced = places["id"][places["lat"].isna() | places["lon"].isna()]
    middles = {
        row: middle(shapes.by_place[place]) for row, place in unplaced.items() if shapes and place in shapes.by_place
    }
    if not middles:
        return dataset
    return replace(dataset, places=places.fillna(pd.DataFrame.from_dict(middles, "index", columns=["lon", "lat"])))


def _nation(places: pd.DataFrame, is_total: Booleans) -> str:
    """The country whose total stands among the places."""
    codes = set(places["code"][is_total]) - {""}
    return codes.pop() if len(codes) == 1 else ""


def _positions(pairing: Pairing, positions: list[list[float]]) -> Floats:
    return np.array([(np.nan, np.nan) if at is None else positions[at] for at in pairing], dtype=float)
