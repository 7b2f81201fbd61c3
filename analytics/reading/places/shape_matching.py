"""Map shapes for places that are not countries: the user's GeoJSON, matched by name or id."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ...dataset.countries import name_key
from ...dataset.shapes import Polygon, Shapes
from ...errors import WaveAtlasError

MAX_SHAPE_BYTES = 50_000_000
_NAMESAKES = 0.01  # Among thousands of places, this share may bear another's name without the codes being wrong.
Owners = list[str | None]  # for each feature, the id of its place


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

    field, owners = _best_match([properties for properties, _ in features], places)
    if not any(owners):
        raise WaveAtlasError(f"No shape in {name} has a name or id that matches a place in the data.")
    shapes = Shapes({}, {})
    for (properties, polygons), owner in zip(features, owners, strict=True):
        label = str(properties.get("name") or properties.get(field) or "Unnamed shape")
        (shapes.by_place.setdefault(owner, []) if owner else shapes.spare.setdefault(label, [])).extend(polygons)
    return shapes


def _best_match(features: list[dict[str, Any]], places: pd.DataFrame) -> tuple[str, Owners]:
    """The property that matches the most places, and each feature's place by it.

    Any column of small numbers, such as a row number, matches official codes by accident. So names are the
    evidence: a match that they contradict is not used, and where a name is sure, it decides.
    """
    fields = list(dict.fromkeys(field for properties in features for field in properties))
    keys = {field: [_key(properties.get(field)) for properties in features] for field in fields}

    def trials(column: str) -> list[tuple[str, Owners]]:
        ids = {_key(text): place for text, place in zip(places[column], places["id"], strict=True) if text}
        return [(field, [ids.get(key) for key in keys[field]]) for field in fields]

    def matched(trial: tuple[str, Owners]) -> int:
        return len(set(trial[1]) - {None})

    by_name = max(trials("name"), key=matched)
    uses = Counter(by_name[1])
    sure = [owner if uses[owner] == 1 else None for owner in by_name[1]]
    by_code = [trial for trial in (*trials("key"), *trials("code")) if not _contradicts(sure, trial[1])]
    field, owners = max([by_name, *by_code], key=matched)
    return field, [named or owner for named, owner in zip(sure, owners, strict=True)]


def _contradicts(by_name: Owners, by_code: Owners) -> bool:
    agreements = [named == coded for named, coded in zip(by_name, by_code, strict=True) if named and coded]
    return agreements.count(False) > _NAMESAKES * len(agreements)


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
