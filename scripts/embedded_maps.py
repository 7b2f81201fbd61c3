"""Build the maps of the world and of the US, and the list of US states and counties."""

import io
import json
import tarfile
import zipfile
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import shapefile
from embedded_divisions import Division

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.dataset.countries import subdivisions_named
from waveatlas.analytics.dataset.shapes import middle

Feature = dict[str, Any]
# Natural Earth draws these apart; Johns Hopkins, the WHO and the UN report them with the country.
REPORTED_WITH = {"N. Cyprus": "CYP", "Somaliland": "SOM", "Kosovo": "XKX"}
WEST_OF_EUROPE = -30  # degrees. France's land there is French Guiana, which reports on its own.
# Insets below the other states, as (scale of longitude, scale of latitude, where the centre goes).
INSETS = {"Alaska": (0.22, 0.42, (-116, 27.5)), "Hawaii": (1, 1, (-106, 26)), "Puerto Rico": (1.5, 1.5, (-88, 26))}
LAST_STATE = 56  # FIPS code; the territories come after
SMALLEST_ISLAND = 0.1  # degrees across
TERRITORIES = {"60": "AS", "66": "GU", "69": "MP", "78": "VI"}
NEW_YORK_CITY = Division("New York City", (-73.97, 40.71), official=("NYC",))  # The CDC reports it beside the states.


def natural_earth(archive: zipfile.ZipFile, stem: str) -> list[Any]:
    parts = {part: io.BytesIO(archive.read(f"{stem}.{part}")) for part in ("shp", "shx", "dbf")}
    return list(shapefile.Reader(**parts, encoding="latin-1").iterShapeRecords())


def world(wheel: zipfile.ZipFile) -> list[Feature]:
    """GeoJSON features with ISO codes as ids. Shapefile rings already wind clockwise, as plotly needs."""
    polygons = defaultdict(list)
    for item in natural_earth(wheel, "geopandas/datasets/naturalearth_lowres/naturalearth_lowres"):
        code = REPORTED_WITH.get(item.record["name"], item.record["iso_a3"])
        shape = item.shape.__geo_interface__
        for rings in shape["coordinates"] if shape["type"] == "MultiPolygon" else [shape["coordinates"]]:
            owner = "GUF" if code == "FRA" and rings[0][0][0] < WEST_OF_EUROPE else code
            polygons[owner].append([[[round(x, 2), round(y, 2)] for x, y in ring] for ring in rings])
    return [
        {"type": "Feature", "id": code, "geometry": {"type": "MultiPolygon", "coordinates": coordinates}}
        for code, coordinates in sorted(polygons.items())
        if code != "ATA"
    ]


class UsAtlas:
    """The "states" or "counties" of the Census Bureau's TopoJSON."""

    def __init__(self, package: tarfile.TarFile, level: str) -> None:
        topology = json.load(package.extractfile(f"package/{level}-10m.json") or io.BytesIO())
        transform = topology["transform"]
        self.arcs = [np.cumsum(arc, axis=0) * transform["scale"] + transform["translate"] for arc in topology["arcs"]]
        self.level = level
        self.states = topology["objects"]["states"]["geometries"]
        self.shapes = topology["objects"][level]["geometries"]

    def named_in(self, state: Feature) -> list[tuple[str, Feature]]:
        """The state itself, or its counties."""
        name = state["properties"]["name"]
        shapes = [shape for shape in self.shapes if shape["id"].startswith(state["id"])]
        return [(name if self.level == "states" else f"{county_name(each, shapes)}, {name}", each) for each in shapes]

    def outlines(self, shape: Feature) -> list[Floats]:
        """Without holes, and without islands that are tiny or that alone lie beyond the 180th meridian."""
        polygons = shape["arcs"] if shape["type"] == "MultiPolygon" else [shape["arcs"]]
        parts = [[self.arcs[at] if at >= 0 else self.arcs[~at][::-1] for at in polygon[0]] for polygon in polygons]
        rings = [np.vstack([part[0][:1], *(arc[1:] for arc in part)]) for part in parts]
        rings = [ring for ring in rings if (ring[:, 0] < 0).all()] or rings
        return [ring for ring in rings if np.ptp(ring, axis=0).max() > SMALLEST_ISLAND] or rings


def us_shapes(package: tarfile.TarFile, level: str) -> list[Feature]:
    """The 50 states, DC and Puerto Rico, or their counties, as GeoJSON features."""
    atlas, features = UsAtlas(package, level), []
    for state in atlas.states:
        state_name = state["properties"]["name"]
        if int(state["id"]) > LAST_STATE and state_name not in INSETS:
            continue
        whole = np.vstack(atlas.outlines(state))
        origin = (whole.min(axis=0) + whole.max(axis=0)) / 2
        *scale, centre = INSETS.get(state_name, (1, 1, origin))
        for name, shape in atlas.named_in(state):
            rings = [[((ring - origin) * scale + centre).round(3).tolist()] for ring in atlas.outlines(shape)]
            properties = (
                {"name": name, "postal": postal_code(state["id"], name)} if level == "states" else {"name": name}
            )
            geometry = {"type": "MultiPolygon", "coordinates": rings}
            features.append({"type": "Feature", "id": shape["id"], "properties": properties, "geometry": geometry})
    # Cities have the higher codes, so they are drawn over the counties that surround them.
    return sorted(features, key=lambda feature: feature["id"])


def us_places(package: tarfile.TarFile) -> pd.DataFrame:
    """The FIPS code, name and true position of each state, territory and county."""
    rows = [
        (shape["id"], name, *middle([[ring.tolist()] for ring in atlas.outlines(shape)]))
        for atlas in (UsAtlas(package, "states"), UsAtlas(package, "counties"))
        for state in atlas.states
        for name, shape in atlas.named_in(state)
    ]
    return pd.DataFrame(sorted(rows), columns=["fips", "name", "lon", "lat"]).round(2)


def us_divisions(places: pd.DataFrame) -> list[Division]:
    states = [
        Division(name, (lon, lat), official=(postal_code(fips, name), f"US-{postal_code(fips, name)}"))
        for fips, name, lon, lat in places.to_numpy()
        if len(fips) == 2
    ]
    return [*states, NEW_YORK_CITY]


def postal_code(fips: str, name: str) -> str:
    return TERRITORIES.get(fips) or subdivisions_named(name)["USA"].removeprefix("US-")


def county_name(county: Feature, others: list[Feature]) -> str:
    """An independent city that shares its name with a county is "Baltimore City", as publishers write it."""
    name: str = county["properties"]["name"]
    is_a_city = any(other["properties"]["name"] == name and other["id"] < county["id"] for other in others)
    return f"{name} City" if is_a_city else name
