"""Map shapes for places that are not countries: the user's GeoJSON, matched by name or id."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import WaveAtlasError
from .countries import name_key

MAX_SHAPE_BYTES = 50_000_000
Polygon = list[list[list[float]]]  # rings of [longitude, latitude]


@dataclass(frozen=True)
class Shapes:
    by_place: dict[str, list[Polygon]]  # place id -> polygons, outer rings clockwise
    spare: dict[str, list[Polygon]]  # shapes that match no place, by their own name


def match_shapes(content: bytes, places: pd.DataFrame, *, name: str = "The GeoJSON") -> Shapes:
    """Match features to places by whichever of their properties, or their id, matches the most."""
    if len(content) > MAX_SHAPE_BYTES:
        raise WaveAtlasError(f"{name} is larger than the limit of {MAX_SHAPE_BYTES // 10**6} MB. Simplify the shapes.")
    try:
        features = [
            ({"": feature.get("id"), **(feature.get("properties") or {})}, polygons)
            for feature in json.loads(content)["features"]
            if (polygons := list(_polygons(feature.get("geometry") or {}, name)))
        ]
    except WaveAtlasError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, IndexError, RecursionError) as error:
        raise WaveAtlasError(f"{name} is not a GeoJSON FeatureCollection of polygons.") from error
    if not features:
        raise WaveAtlasError(f"{name} holds no polygons.")

    known = [
        {_key(text): place for text, place in zip(places[column], places["id"], strict=True) if text}
        for column in ("name", "key", "code")
    ]
    trials = [
        (field, [ids.get(_key(properties.get(field))) for properties, _ in features])
        for field in dict.fromkeys(field for properties, _ in features for field in properties)
        for ids in known
    ]
    field, owners = max(trials, key=lambda trial: len(set(trial[1]) - {None}))
    if not any(owners):
        raise WaveAtlasError(f"No shape in {name} has a name or id that matches a place in the data.")
    shapes = Shapes({}, {})
    for (properties, polygons), owner in zip(features, owners, strict=True):
        label = str(properties.get("name") or properties.get(field) or "Unnamed shape")
        (shapes.by_place.setdefault(owner, []) if owner else shapes.spare.setdefault(label, [])).extend(polygons)
    return shapes


def _key(value: object) -> str:
    """Ids match as numbers where they are numbers: 01, 1 and 1.0 are the same."""
    text = "" if value is None else str(value).strip().removesuffix(".0")
    return text.lstrip("0") or text if text.isdecimal() else name_key(text) or text


def _polygons(geometry: dict[str, Any], name: str) -> Iterable[Polygon]:
    for member in geometry.get("geometries", ()):
        yield from _polygons(member, name)
    kind = geometry.get("type")
    for rings in (
        geometry["coordinates"] if kind == "MultiPolygon" else [geometry["coordinates"]] if kind == "Polygon" else ()
    ):
        if rings and len(rings[0]) >= 3:
            yield [_wound(ring, name, clockwise=at == 0) for at, ring in enumerate(rings) if len(ring) >= 3]


def _wound(ring: list[list[float]], name: str, *, clockwise: bool) -> list[list[float]]:
    """plotly fills the whole globe around a ring that winds the other way."""
    points = np.array([point[:2] for point in (ring if ring[0] == ring[-1] else [*ring, ring[0]])], dtype=float).round(
        5
    )
    if not (np.abs(points) <= (360, 90)).all():
        raise WaveAtlasError(f"{name} is not in longitude and latitude. Export it again as WGS 84 (EPSG:4326).")
    x, y = np.unwrap(points[:, 0], period=360), points[:, 1]
    is_clockwise = np.sum(np.diff(x) * (y[1:] + y[:-1])) > 0
    wound: list[list[float]] = (points if is_clockwise == clockwise else points[::-1]).tolist()
    return wound
