"""What the map is made of: the world, a country's divisions, US counties, the user's shapes, or a grid of tiles."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from waveatlas.analytics.arrays import Booleans, Floats
from waveatlas.analytics.dataset.countries import country_table
from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.dataset.divisions import DivisionMap
from waveatlas.analytics.dataset.pairing import Pairing
from waveatlas.analytics.dataset.shapes import Polygon, Position, Shapes, mainland, middle
from waveatlas.analytics.dataset.us_places import STATE_DIGITS, us_counties, us_places
from waveatlas.analytics.dataset.whereabouts import counties_of, divisions_of, whereabouts
from waveatlas.analytics.phrases import joined

from ..text.formats import shortened

ASSETS = Path(__file__).parents[2] / "assets"
Shape = list[Polygon]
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
_WIDEST_VIEW = (140, 135)  # degrees of longitude and latitude. Places that spread further get the whole world.
_NARROWEST_VIEW = 16  # degrees. Any closer, and the world map's outlines look crude.
_MARGIN = 0.06  # around countries, as a share of their extent
_WHOLE_MAP = 0.25  # Places that span this share of their map's area are shown on all of it.
_FEW_PLACES = 120  # Up to this many, tiles have names and tiny shapes have dots.
_TINY = 1 / 90  # of the map's length: a few pixels, too few to see or tap
# Tiles make a grid that is 10 degrees wide, near the equator, where the projection does not distort them.
_GRID_WIDTH = 10
_TILE_HEIGHT = 0.55  # of its width
_TILE_GAP = 0.04
_LETTERS_ACROSS = 72  # that fit in a row of tiles
_SHORTEST_LABEL = 6

_US_INSETS = ("Alaska", "Hawaii", "Puerto Rico")
# The other territories are dots beside those insets.
_US_DOTS: dict[str, Position] = {
    "United States Virgin Islands": (-85.2, 25.9),
    "Commonwealth of the Northern Mariana Islands": (-101.5, 26.0),
    "Guam": (-101.5, 24.8),
    "American Samoa": (-100.0, 24.8),
}
_NO_VIEW = "Boundaries are from Natural Earth and imply no view on any territory’s status."
_NOTES = {
    "world": f"{_NO_VIEW} Crimea is drawn in Ukraine; Kosovo and Taiwan are shown as the sources report them. "
    "Dots are places too small to draw.",
    "divisions": f"{_NO_VIEW} Some divisions have since been redrawn.",
    "states": "Shapes: US Census Bureau.",
    "counties": "Shapes: US Census Bureau.",
    "shapes": "Boundaries are as supplied with the data.",
    "tiles": "There are no map shapes for these places, so each is a tile. For a map, load them with a file of shapes.",
}


@dataclass(frozen=True, eq=False)
class Geography:
    """`kind` is "world", "divisions", "states", "counties", "shapes" or "tiles". The map opens on `box`.

    Feature ids are positions in `shaped + spare`. Any further features are borders, to be drawn over them.
    A total is not on the map, and is not `missing` from it.
    """

    kind: str
    geojson: dict[str, Any]
    box: Box
    shaped: list[int]  # rows of the places that have a shape
    spare: list[str]  # names of the shapes that have no place in the data
    markers: dict[int, Position] = field(default_factory=dict)  # row -> where its dot goes
    missing: list[int] = field(default_factory=list)  # rows of the places that are not on the map
    labels: list[tuple[float, float, str]] = field(default_factory=list)  # longitude, latitude, text
    moved: list[str] = field(default_factory=list)  # names of the far-off places that are drawn beside the rest

    @property
    def note(self) -> str:
        """Where the shapes come from, and what to know when reading them."""
        if not self.moved:
            return _NOTES[self.kind]
        verb = "is" if len(self.moved) == 1 else "are"
        return f"{_NOTES[self.kind]} {joined(self.moved)} {verb} moved and not to scale."


def geography_of(dataset: Dataset, shapes: Shapes | None = None) -> Geography:
    """The user's `shapes` if there are any, and otherwise the built-in map that fits the places."""
    places = dataset.places.assign(**whereabouts(dataset)[["lat", "lon"]])[~dataset.is_total]
    if shapes:
        drawn = {row: shapes.by_place[place] for row, place in _rows(places["id"]) if place in shapes.by_place}
        return _from_shapes("shapes", places, drawn, shapes.spare)
    if places["code"].ne("").any():
        return _world(places)
    if division_map := divisions_of(dataset.places, dataset.is_total):
        return _us_states(places, division_map) if division_map.country == "USA" else _divisions(places, division_map)
    if (counties := counties_of(places)) is not None:
        return _us_counties(places, counties)
    return _tiles(places)


def _world(places: pd.DataFrame) -> Geography:
    shapes, names, present = _built_in("world"), country_table()["name"], set(places["id"])
    drawn = {row: shapes[place] for row, place in _rows(places["id"]) if place in shapes}
    spare = {names[code]: shape for code, shape in shapes.items() if code not in present}
    located = places[places["lat"] > REGIONS["World"][1][0]]  # The map stops short of Antarctica.
    markers = _dots(located, drawn)
    missing = [row for row in places.index if row not in drawn and row not in markers]
    geojson = _collection([*drawn.values(), *spare.values()])
    return Geography("world", geojson, _world_box(located, drawn), list(drawn), list(spare), markers, missing)


def _world_box(places: pd.DataFrame, drawn: dict[int, Shape]) -> Box:
    """The countries' mainlands, cut to a continent if their largest towns are all in one: Russia is in Europe."""
    towns = places[["lon", "lat"]].to_numpy()
    if not len(towns):
        return REGIONS["World"]
    box = _bounds(np.vstack([towns, *(mainland(shape)[0] for shape in drawn.values())]))
    continents = [each for name, each in REGIONS.items() if name != "World" and _holds(each, towns).all()]
    if continents:
        box = _overlap(box, min(continents, key=_area))
    if any(high - low > widest for (low, high), widest in zip(box, _WIDEST_VIEW, strict=True)):
        return REGIONS["World"]
    return _widened(box[0]), _widened(box[1])


def _widened(extent: tuple[float, float]) -> tuple[float, float]:
    low, high = extent
    margin = max((high - low) * _MARGIN, (_NARROWEST_VIEW - (high - low)) / 2)
    return low - margin, high + margin


def _divisions(places: pd.DataFrame, division_map: DivisionMap) -> Geography:
    shapes, found = division_map.shapes(), division_map.find(places["name"].tolist())
    drawn = {row: shapes[at] for row, at in zip(places.index, found, strict=True) if at is not None and shapes[at]}
    unused = set(range(len(shapes))) - set(found) - set(division_map.insets)
    spare = {division_map.names[at]: shapes[at] for at in sorted(unused) if shapes[at]}
    moved = [name for name, at in zip(places["name"], found, strict=True) if at in division_map.insets]
    return replace(_from_shapes("divisions", places, drawn, spare), moved=moved)


def _us_states(places: pd.DataFrame, division_map: DivisionMap) -> Geography:
    names = us_places()["name"]
    shapes = {names[fips]: shape for fips, shape in _built_in("us_states").items()}
    found = division_map.find(places["name"].tolist())
    states = {row: division_map.names[at] for row, at in zip(places.index, found, strict=True) if at is not None}
    drawn = {row: shapes[state] for row, state in states.items() if state in shapes}
    spare = {state: shape for state, shape in shapes.items() if state not in states.values()}
    dots = {row: _US_DOTS[state] for row, state in states.items() if state in _US_DOTS}
    places = places.copy()
    for row, position in dots.items():
        places.loc[row, ["lon", "lat"]] = position
    moved = [*_US_INSETS, "the smaller territories"] if dots else list(_US_INSETS)
    return replace(_from_shapes("states", places, drawn, spare, whole=True), moved=moved)


def _us_counties(places: pd.DataFrame, found: Pairing) -> Geography:
    """Only their own states are drawn."""
    shapes, names, all_codes = _built_in("us_counties"), us_places()["name"].to_dict(), us_counties().index
    codes = {row: all_codes[at] for row, at in zip(places.index, found, strict=True) if at is not None}
    # Cities have the higher codes, so in this order they are drawn over the counties that surround them.
    drawn = {row: shapes[codes[row]] for row in sorted(codes, key=codes.__getitem__) if codes[row] in shapes}
    if not drawn:
        return _tiles(places)
    used = {codes[row] for row in drawn}
    states = sorted({code[:STATE_DIGITS] for code in used})
    spare = {names[code]: shape for code, shape in shapes.items() if code[:STATE_DIGITS] in states and code not in used}
    borders = [_built_in("us_states")[state] for state in states] if len(states) > 1 else []
    moved = [names[state] for state in states if names[state] in _US_INSETS] if borders else []
    return replace(_from_shapes("counties", places, drawn, spare, borders, whole=True), moved=moved)


def _from_shapes(
    kind: str,
    places: pd.DataFrame,
    drawn: dict[int, Shape],
    spare: dict[str, Shape],
    borders: Sequence[Shape] = (),
    *,
    whole: bool = False,
) -> Geography:
    """It opens on the places' own shapes, unless they take up much of the map or it is to be shown `whole`."""
    if not drawn and not spare:
        return _tiles(places)
    box = _box_of([*drawn.values(), *spare.values()])
    markers = _dots(places[_holds(box, places[["lon", "lat"]].to_numpy())], drawn)
    if drawn and not markers and not whole and _area(own := _box_of(drawn.values())) < _WHOLE_MAP * _area(box):
        box = own
    if len(drawn) <= _FEW_PLACES:
        for row, shape in drawn.items():
            if _length(_box_of([[mainland(shape)]])) < _TINY * _length(box):
                markers[row] = middle(shape)
    missing = [row for row in places.index if row not in drawn and row not in markers]
    geojson = _collection([*drawn.values(), *spare.values(), *borders])
    return Geography(kind, geojson, box, list(drawn), list(spare), markers, missing)


def _tiles(places: pd.DataFrame) -> Geography:
    """A tile for each place: from north-west to south-east if positions are known, and otherwise by name."""
    columns = math.ceil(math.sqrt(len(places)))
    southward = places.sort_values("lat", ascending=False, kind="stable")
    ordered = southward.assign(line=np.arange(len(places)) // columns).sort_values(["line", "lon"], kind="stable")
    width = _GRID_WIDTH / columns
    height, gap = width * _TILE_HEIGHT, width * _TILE_GAP
    room = max(_LETTERS_ACROSS // columns, _SHORTEST_LABEL)
    shapes: list[Shape] = []
    labels = []
    for at, name in enumerate(ordered["name"]):
        line, column = divmod(at, columns)
        left, top = column * width, -line * height
        right, bottom = left + width - gap, top - height + gap
        shapes.append([[[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]]])
        if len(places) <= _FEW_PLACES:
            labels.append(((left + right) / 2, (top + bottom) / 2, shortened(name, room)))
    return Geography("tiles", _collection(shapes), _box_of(shapes), ordered.index.tolist(), [], labels=labels)


@cache
def _built_in(name: str) -> dict[str, Shape]:
    features = json.loads((ASSETS / f"{name}.json").read_bytes())["features"]
    return {feature["id"]: feature["geometry"]["coordinates"] for feature in features}


def _collection(shapes: list[Shape]) -> dict[str, Any]:
    features = [
        {"type": "Feature", "id": str(at), "geometry": {"type": "MultiPolygon", "coordinates": shape}}
        for at, shape in enumerate(shapes)
    ]
    return {"type": "FeatureCollection", "features": features}


def _rows(column: "pd.Series[str]") -> Iterable[tuple[int, str]]:
    return zip(column.index.tolist(), column, strict=True)


def _dots(places: pd.DataFrame, drawn: dict[int, Shape]) -> dict[int, Position]:
    """For the places that have no shape."""
    positions = zip(places.index.tolist(), places["lon"], places["lat"], strict=True)
    return {row: (lon, lat) for row, lon, lat in positions if row not in drawn}


def _box_of(shapes: Iterable[Shape]) -> Box:
    return _bounds(np.vstack([polygon[0] for shape in shapes for polygon in shape]))


def _bounds(points: Floats) -> Box:
    """Measured across the 180th meridian if that is the shorter way."""
    lon, lat = points.T
    if np.ptp(lon % 360) < np.ptp(lon) - 1:
        lon = lon % 360
    return (float(lon.min()), float(lon.max())), (float(lat.min()), float(lat.max()))


def _holds(box: Box, points: Floats) -> Booleans:
    (west, east), (south, north) = box
    lon, lat = points.T
    inside: Booleans = ((lon - west) % 360 <= east - west) & (south <= lat) & (lat <= north)
    return inside


def _overlap(box: Box, limit: Box) -> Box:
    """The boxes may count longitude a whole turn apart."""
    turn = round((sum(limit[0]) - sum(box[0])) / 2 / 360) * 360
    lon = max(box[0][0] + turn, limit[0][0]), min(box[0][1] + turn, limit[0][1])
    return lon, (max(box[1][0], limit[1][0]), min(box[1][1], limit[1][1]))


def _area(box: Box) -> float:
    return float(np.ptp(box[0]) * np.ptp(box[1]))


def _length(box: Box) -> float:
    return float(np.ptp(box, axis=1).max())
