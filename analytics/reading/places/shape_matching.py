"""Match a user's shapes to the places of a dataset, by name or id."""

from typing import NamedTuple

import pandas as pd

from ...dataset.pairing import Pairing, code_key, contradicts, pair_by_code, pair_by_name
from ...dataset.shapes import Shapes
from ...errors import WaveAtlasError, listed
from .shape_files import Feature, read_layers

_EXAMPLES = 3  # names from each side of a failed match


class _Trial(NamedTuple):
    """One way to match: a property, and by it the row of each feature's place."""

    field: str
    owners: Pairing

    @property
    def matched(self) -> int:
        return len(set(self.owners) - {None})


def match_shapes(content: bytes, places: pd.DataFrame, *, name: str = "The GeoJSON") -> Shapes:
    """Match features to places by whichever of their properties, or their id, matches the most.

    `content` is GeoJSON, TopoJSON or a zipped shapefile. Of several layers, the one that matches the most is used.
    """
    layers = [(layer, _best_match(layer, places)) for layer in read_layers(name, content)]
    features, best = max(layers, key=lambda pair: (pair[1].matched, -len(pair[0])))
    labels = [
        str(each.properties.get("name") or each.properties.get(best.field) or "Unnamed shape") for each in features
    ]
    if not best.matched:
        theirs = [text for text in features[0].properties.values() if isinstance(text, str) and text]
        raise WaveAtlasError(
            f"No shape in {name} has a name or id that matches a place in the data. The first has "
            f"{listed(theirs, most=_EXAMPLES) or 'no name'}, and the data has {listed(places['name'], most=_EXAMPLES)}."
        )
    shapes, ids = Shapes({}, {}), places["id"].tolist()
    for feature, label, row in zip(features, labels, best.owners, strict=True):
        polygons = shapes.spare.setdefault(label, []) if row is None else shapes.by_place.setdefault(ids[row], [])
        polygons.extend(feature.polygons)
    return shapes


def _best_match(features: list[Feature], places: pd.DataFrame) -> _Trial:
    """Names are the evidence: a match by code that they contradict is not used, and a name that is sure decides."""
    fields = dict.fromkeys(field for feature in features for field in feature.properties)
    texts = {field: [_text(feature.properties.get(field)) for feature in features] for field in fields}
    names = places["name"].tolist()

    by_name = max((_Trial(field, _by_name(texts[field], names)) for field in fields), key=lambda trial: trial.matched)
    sure = _only_once(by_name.owners)
    by_code = [
        _Trial(field, _by_code(texts[field], places[column].tolist()))
        for column in ("key", "code", "name")
        for field in fields
    ]
    believable = [trial for trial in by_code if not contradicts(sure, trial.owners)]
    best = max([by_name, *believable], key=lambda trial: trial.matched)
    owners = [owner if named is None else named for named, owner in zip(sure, best.owners, strict=True)]
    return _Trial(best.field, owners)


def _by_name(texts: list[str], names: list[str]) -> Pairing:
    """Features of one name are one place's islands if the name is whole, and otherwise may be namesakes."""
    rows = pair_by_name(texts, names)
    whole = _by_code(texts, names)
    return [exact if row is None else row for row, exact in zip(rows, whole, strict=True)]


def _by_code(texts: list[str], codes: list[str]) -> Pairing:
    keys = [code_key(text) for text in texts]
    distinct = list(dict.fromkeys(keys))
    rows = dict(zip(distinct, pair_by_code(distinct, codes), strict=True))
    return [rows[key] for key in keys]


def _only_once(owners: Pairing) -> Pairing:
    repeated = pd.Series(owners, dtype=float).duplicated(keep=False)
    return [None if is_repeated else owner for owner, is_repeated in zip(owners, repeated, strict=True)]


def _text(value: object) -> str:
    return "" if value is None else str(value)
