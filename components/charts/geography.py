"""What the map is made of: the world, US states or counties, the user's shapes, or a grid of tiles."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.dataset.countries import country_table, subdivisions_named
from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.dataset.shapes import Polygon, Shapes
from waveatlas.analytics.reading.places.matching import home_country
from waveatlas.analytics.reading.places.shape_matching import match_shapes

from ..text.formats import shortened

ASSETS = Path(__file__).parents[2] / "assets"
Box = tuple[tuple[float, float], tuple[float, float]]  # longitudes, latitudes
# The parts of the world that the map zooms to.
REGIONS: dict[str, Box] = {
    "World": ((-170, 190), (-62, 82)),
    "Africa": ((-28, 62), (-37, 39)),
    "Asia": ((25, 150), (-12, 57)),
    "Europe": ((-25, 47), (33, 71)),
    "North America": ((-140, -48), (5, 66)),
    "Oceania": ((110, 215), (-49, 17)),
    "South America": ((-95, -30), (-56, 15)),
}
_FEW_PLACES = 120  # Up to this many, tiles have names and tiny shapes have dots.


@dataclass(frozen=True, eq=False)
class Geography:
    """`kind` is "world", "states", "counties", "shapes" or "tiles".

    Feature ids are positions in `shaped + spare`. Any further features are borders, to be drawn over them.
    """

    kind: str
    geojson: dict[str, Any]
    box: Box
    shaped: list[int]  # rows of the places that have a shape
    spare: list[str]  # names of the shapes that have no place in the data
    markers: dict[int, tuple[float, float]] = field(default_factory=dict)  # row -> where its dot goes
    missing: list[int] = field(default_factory=list)  # rows of the places that are not on the map
    labels: list[tuple[float, float, str]] = field(default_factory=list)  # longitude, latitude, text


def geography_of(dataset: Dataset, shapes: Shapes | None = None) -> Geography:
    if shapes:
        return _from_shapes("shapes", dataset, shapes)
    if dataset.places["code"].ne("").any():
        ids, names = set(dataset.places["id"]), country_table()["name"]
        known = {code: shape for code, shape in _world().items() if code in ids}
        spare = {names[code]: shape for code, shape in _world().items() if code not in ids}
        return _from_shapes("world", dataset, Shapes(known, spare))
    names = dataset.places["name"]
    if home_country(names) == "USA":
        return _from_shapes("states", dataset, _us_states(names, dataset.places["id"]))
    in_states = home_country(names.str.rpartition(", ")[2]) == "USA"
    return (in_states and _us_counties(dataset)) or _tiles(dataset)


def _us_states(names: "pd.Series[str]", ids: "pd.Series[str]") -> Shapes:
    postal = [subdivisions_named(name).get("USA", "").removeprefix("US-") for name in names]
    places = pd.DataFrame({"id": ids, "name": names, "key": postal, "code": ""})
    return match_shapes((ASSETS / "us_states.json").read_bytes(), places)


def _us_counties(dataset: Dataset) -> Geography | None:
    """For places named like "Autauga, Alabama", unless most are not counties. Only their own states are drawn."""
    try:
        counties = match_shapes((ASSETS / "us_counties.json").read_bytes(), dataset.places)
    except WaveAtlasError:
        return None
    if len(counties.by_place) * 2 <= len(dataset.places):
        return None
    found = dataset.places["name"][dataset.places["id"].isin(list(counties.by_place))]
    names = found.str.rpartition(", ")[2].drop_duplicates()
    states = _us_states(names, names)
    spare = {name: shape for name, shape in counties.spare.items() if name.rpartition(", ")[2] not in states.spare}
    borders = [*states.by_place.values()] * (len(states.by_place) > 1)
    return _from_shapes("counties", dataset, Shapes(counties.by_place, spare), borders)


@cache
def _world() -> dict[str, list[Polygon]]:
    features = json.loads((ASSETS / "world.json").read_bytes())["features"]
    return {feature["id"]: feature["geometry"]["coordinates"] for feature in features}


def _collection(shapes: list[list[Polygon]]) -> dict[str, Any]:
    features = [
        {"type": "Feature", "id": str(at), "geometry": {"type": "MultiPolygon", "coordinates": shape}}
        for at, shape in enumerate(shapes)
    ]
    return {"type": "FeatureCollection", "features": features}


def _from_shapes(kind: str, dataset: Dataset, shapes: Shapes, borders: Sequence[list[Polygon]] = ()) -> Geography:
    places = dataset.places
    drawn = {row: shapes.by_place[place] for row, place in enumerate(places["id"]) if place in shapes.by_place}
    rest = [row for row in range(len(places)) if row not in drawn]
    if kind == "world":  # The map stops short of Antarctica.
        box = REGIONS["World"]
        inside = places["lat"] > box[1][0]
        markers = {}
    else:
        box = _box([*drawn.values(), *shapes.spare.values()])
        inside = places["lon"].between(*box[0]) & places["lat"].between(*box[1])
        boxes = {row: _box([shape]) for row, shape in drawn.items() if len(drawn) <= _FEW_PLACES}
        markers = {
            row: (sum(lon) / 2, sum(lat) / 2) for row, (lon, lat) in boxes.items() if np.ptp(lon) * 150 < np.ptp(box[0])
        }
    markers |= {row: (places["lon"][row], places["lat"][row]) for row in rest if inside[row]}
    geojson = _collection([*drawn.values(), *shapes.spare.values(), *borders])
    return Geography(
        kind, geojson, box, list(drawn), list(shapes.spare), markers, [row for row in rest if row not in markers]
    )


def _box(shapes: list[list[Polygon]]) -> Box:
    """The bounds of some shapes, measured across the 180th meridian if that is the shorter way."""
    lon, lat = np.vstack([polygon[0] for shape in shapes for polygon in shape]).T
    lon = lon % 360 if np.ptp(lon % 360) < np.ptp(lon) - 1 else lon
    return (float(lon.min()), float(lon.max())), (float(lat.min()), float(lat.max()))


def _tiles(dataset: Dataset) -> Geography:
    """A tile for each place: from north-west to south-east if positions are known, and otherwise by name."""
    places = dataset.places
    columns = math.ceil(math.sqrt(len(places)))
    order = np.argsort(-places["lat"].fillna(-90).to_numpy(), kind="stable")
    order = order[np.lexsort((places["lon"].fillna(180).to_numpy()[order], np.arange(len(order)) // columns))]
    width = 10 / columns
    height, gap = width * 0.55, width * 0.04
    shapes: list[list[Polygon]] = []
    labels = []
    for at, row in enumerate(order):
        left, top = at % columns * width, -(at // columns) * height
        right, bottom = left + width - gap, top - height + gap
        shapes.append([[[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]]])
        if len(places) <= _FEW_PLACES:
            name, room = places["name"][row], max(72 // columns, 6)
            labels.append(((left + right) / 2, (top + bottom) / 2, shortened(name, room)))
    return Geography("tiles", _collection(shapes), _box(shapes), order.tolist(), [], labels=labels)
