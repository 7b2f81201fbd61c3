"""Read a user's shapes from GeoJSON, TopoJSON or a zipped shapefile."""

import io
import json
import re
import struct
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats
from ...dataset.shapes import Polygon
from ...errors import WaveAtlasError
from ..files.decoding import likeliest_encoding

MAX_SHAPE_BYTES = 50_000_000  # unpacked
_DECIMALS = 5  # of a degree: about a metre
_SMALLEST_RING = 3  # points
_MOST_POINTS = 5_000_000  # TopoJSON stores a border once, so a small file can stand for more than any GeoJSON holds.
_LONGITUDE_AND_LATITUDE = (360, 90)  # the largest that each can be
_PARTS = ("shp", "shx", "dbf", "prj", "cpg")  # shapes, their index, names, coordinate system, text encoding
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RuntimeError)
_DAMAGED = (OSError, EOFError, struct.error, zipfile.BadZipFile, zlib.error)

Json = dict[str, Any]
Projection = Callable[[Floats], Floats]  # from a file's own coordinates to longitude and latitude


@dataclass(frozen=True)
class Feature:
    properties: Json  # with the feature's id under ""
    polygons: list[Polygon]


def holds_shapes(name: str, content: bytes) -> bool:
    """Whether a file is meant as shapes and not as a table."""
    if name.lower().endswith((".json", ".geojson", ".topojson", ".shp")):
        return True
    try:
        return bool(_shapefiles_in(zipfile.ZipFile(io.BytesIO(content))))
    except zipfile.BadZipFile:
        return False


def read_layers(name: str, content: bytes) -> list[list[Feature]]:
    """The features that have polygons, in each of a file's layers: an archive may hold both states and counties."""
    _check_size(name, len(content))
    if name.lower().endswith(".shp"):
        raise WaveAtlasError(f"{name} is only part of a shapefile. Zip it together with its .dbf and .prj files.")
    try:
        zipped = zipfile.is_zipfile(io.BytesIO(content))
        layers = [
            list(_features(name, features, _projection(name, system)))
            for features, system in (_zipped_layers(name, content) if zipped else _json_layers(name, content))
        ]
    except WaveAtlasError:
        raise
    except (*_MALFORMED, *_DAMAGED) as error:
        raise WaveAtlasError(
            f"{name} is not a GeoJSON FeatureCollection of polygons, TopoJSON or a zipped shapefile."
        ) from error
    if not any(layers):
        raise WaveAtlasError(f"{name} holds no polygons.")
    return [layer for layer in layers if layer]


def _check_size(name: str, size: int) -> None:
    if size > MAX_SHAPE_BYTES:
        raise WaveAtlasError(f"{name} is larger than the limit of {MAX_SHAPE_BYTES // 10**6} MB. Simplify the shapes.")


def _json_layers(name: str, content: bytes) -> Iterator[tuple[list[Json], str]]:
    """Each layer's GeoJSON features, and the coordinate system if the file names one."""
    document = json.loads(content)
    system = (document.get("crs") or {}).get("properties", {}).get("name", "")
    if document.get("type") != "Topology":
        yield document["features"], system
        return
    import topojson.utils

    lengths = [len(arc) for arc in document["arcs"]]
    if _points_in(document["objects"], lengths) > _MOST_POINTS:
        raise WaveAtlasError(f"{name} has more than the limit of {_MOST_POINTS:,} points. Simplify the shapes.")
    arcs = [np.array(arc, dtype=float)[:, :2] for arc in document["arcs"]]
    if transform := document.get("transform"):
        arcs = [np.cumsum(arc, axis=0) * transform["scale"] + transform["translate"] for arc in arcs]
    for layer in document["objects"].values():
        shapes = layer.get("geometries", [layer])
        yield [shape | {"geometry": topojson.utils.geometry(shape, arcs)} for shape in shapes], system


def _points_in(part: object, lengths: list[int]) -> int:
    if isinstance(part, int):
        return lengths[part if part >= 0 else ~part]
    if isinstance(part, dict):
        is_a_shape = isinstance(part.get("type"), str)
        part = part.get("arcs", part.get("geometries", [])) if is_a_shape else list(part.values())
    return sum(_points_in(each, lengths) for each in part) if isinstance(part, list) else 0


def _zipped_layers(name: str, content: bytes) -> Iterator[tuple[list[Json], str]]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = {member.filename.lower(): member for member in archive.infolist()}
    _check_size(name, sum(member.file_size for member in members.values()))
    stems = _shapefiles_in(archive)
    if not stems:
        raise WaveAtlasError(f"{name} holds no shapefile (.shp).")
    for stem in stems:
        parts = {kind: archive.read(members[file]) for kind in _PARTS if (file := f"{stem}.{kind}") in members}
        if "dbf" not in parts:
            raise WaveAtlasError(f"{name} lacks the shapefile's .dbf file, which names the shapes. Zip it in too.")
        yield _shapefile_features(name, parts), parts.get("prj", b"").decode(errors="replace")


def _shapefiles_in(archive: zipfile.ZipFile) -> list[str]:
    files = [file.lower() for file in archive.namelist() if not file.startswith("__MACOSX")]
    return [file.removesuffix(".shp") for file in files if file.endswith(".shp")]


def _shapefile_features(name: str, parts: dict[str, bytes]) -> list[Json]:
    import shapefile

    files = {kind: io.BytesIO(parts[kind]) for kind in ("shp", "shx", "dbf") if kind in parts}
    try:
        with warnings.catch_warnings(action="ignore"):
            reader = shapefile.Reader(**files, encoding=_encoding_of(parts), encodingErrors="replace")
            drawn = [item for item in reader.iterShapeRecords() if item.shape.points]
            return [item.__geo_interface__ for item in drawn]
    except shapefile.ShapefileException as error:
        raise WaveAtlasError(f"The shapefile in {name} is damaged. Export it again.") from error


def _encoding_of(parts: dict[str, bytes]) -> str:
    """A .cpg file names it, often by number alone, as "1252" or "ANSI 1252"."""
    named = parts.get("cpg", b"").decode(errors="replace").strip()
    if number := re.fullmatch(r"(?:ANSI |OEM )?(\d{3,4})", named):
        return f"cp{number[1]}"
    if named:
        return re.sub(r"^8859-?", "iso8859-", named)
    header_bytes = int.from_bytes(parts["dbf"][8:10], "little")  # The records after the header are text.
    return likeliest_encoding(b" ".join(parts["dbf"][header_bytes:].rstrip(b"\x1a").replace(b"\0", b" ").split()))


def _projection(name: str, system: str) -> Projection:
    if not system.strip():
        return lambda points: points
    import pyproj

    pyproj.network.set_network_enabled(False)  # type: ignore[attr-defined]
    try:
        transformer = pyproj.Transformer.from_crs(system, "EPSG:4326", always_xy=True)
    except pyproj.exceptions.ProjError as error:
        raise _not_in_degrees(name) from error
    return lambda points: np.column_stack(transformer.transform(*points.T))


def _not_in_degrees(name: str) -> WaveAtlasError:
    return WaveAtlasError(f"{name} is not in longitude and latitude. Export it again as WGS 84 (EPSG:4326).")


def _features(name: str, features: list[Json], projection: Projection) -> Iterator[Feature]:
    for feature in features:
        polygons = [
            [_wound(name, ring, projection, clockwise=at == 0) for at, ring in enumerate(rings)]
            for rings in _polygons(feature.get("geometry") or {})
        ]
        if polygons:
            yield Feature({"": feature.get("id"), **(feature.get("properties") or {})}, polygons)


def _polygons(geometry: Json) -> Iterator[list[Any]]:
    """The rings of each polygon that has an area."""
    for member in geometry.get("geometries", ()):
        yield from _polygons(member)
    kind = geometry.get("type")
    if kind in ("Polygon", "MultiPolygon"):
        for rings in [geometry["coordinates"]] if kind == "Polygon" else geometry["coordinates"]:
            if len(rings) and len(rings[0]) >= _SMALLEST_RING:
                yield [ring for ring in rings if len(ring) >= _SMALLEST_RING]


def _wound(name: str, ring: list[Any], projection: Projection, *, clockwise: bool) -> list[list[float]]:
    """Closed, and in the given direction: plotly fills the whole globe around a ring that winds the other way."""
    points = projection(np.array([point[:2] for point in ring], dtype=float)).round(_DECIMALS)
    if not (np.abs(points) <= _LONGITUDE_AND_LATITUDE).all():
        raise _not_in_degrees(name)
    if (points[0] != points[-1]).any():
        points = np.vstack([points, points[:1]])
    lon, lat = np.unwrap(points[:, 0], period=360), points[:, 1]
    is_clockwise = np.sum(np.diff(lon) * (lat[1:] + lat[:-1])) > 0
    wound: list[list[float]] = (points if is_clockwise == clockwise else points[::-1]).tolist()
    return wound
