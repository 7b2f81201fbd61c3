"""A map of groups that have no order, with its legend."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from waveatlas.analytics.arrays import Integers

from ..text.groups.names import ABSENT
from .base_map import BaseMap, middles, painted_map
from .geography import Geography
from .look import Figure, Look, Trace, legend_below, text
from .map_layer import Layer
from .palette import ink_on

_TAGGED_SHARE = 0.0008  # of the map's area: a smaller shape has no room for a tag
_NARROW_TAGGED_SHARE = 0.0024
_MOST_TAGS = 60


@dataclass(frozen=True)
class Category:
    name: str  # plain text, for the legend
    colour: str  # "#rrggbb"
    tag: str = ""  # a character or two written on its large shapes, so that colour is not the only signal


def category_map(
    base: BaseMap,
    classes: Integers,
    categories: Sequence[Category],
    hovers: Sequence[str],
    place: int | None,
    look: Look,
) -> Figure:
    """`classes` and `hovers` have an item for each of the dataset's places, and `place` is outlined.

    A class is an index into `categories`; the legend lists those in use. Hovers are plotly's HTML, so users' text
    in them must have passed through `look.text`.
    """
    geography = base.geography
    chart = painted_map(base, classes, [each.colour for each in categories], hovers, place, look)
    names = chart["data"][-1]
    names |= _tags(geography, names["text"], [categories[at] for at in classes[geography.shaped]], look)
    used = [categories[at] for at in np.unique(classes[[*geography.shaped, *geography.markers]])]
    if geography.spare:
        used.append(Category(ABSENT, look.palette.colour(ABSENT)))
    return {"data": [*chart["data"], *map(_key, used)], "layout": chart["layout"] | legend_below(look.palette)}


def layer_map(base: BaseMap, layer: Layer, window: int, notes: Sequence[str], place: int | None, look: Look) -> Figure:
    """One window of a layer. `notes` are a last line for each place's hover, as plotly's HTML."""
    captions = layer.captions[window] if layer.captions else {}
    categories = [
        Category(f"{label}, {captions[label]}" if label in captions else label, colour)
        for label, colour in zip(layer.all_labels, layer.all_colours(look.palette), strict=True)
    ]
    hovers = [
        "<br>".join(filter(None, (f"<b>{text(name)}</b>", text(said), note)))
        for name, said, note in zip(base.dataset.places["name"], layer.said(window), notes, strict=True)
    ]
    return category_map(base, layer.all_classes[window], categories, hovers, place, look)


def _key(kind: Category) -> Trace:
    """A trace with no points, for its entry in the legend."""
    marker = {"color": kind.colour, "size": 12, "symbol": "square"}
    name = text(kind.name)
    return {"type": "scattergeo", "mode": "markers", "lon": [None], "lat": [None], "name": name, "marker": marker}


def _tags(geography: Geography, tile_names: list[str], kinds: list[Category], look: Look) -> Trace:
    """Tiles' names with their tags, or else tags on the shapes with room for one. `kinds` is by shape."""
    if tile_names:
        named = zip(tile_names, kinds, strict=True)
        return {"text": [f"{name}<br>{text(kind.tag)}" if kind.tag else name for name, kind in named]}
    if not any(kind.tag for kind in kinds):
        return {}
    lon, lat, share = middles(geography).T
    smallest = _NARROW_TAGGED_SHARE if look.narrow else _TAGGED_SHARE
    roomy = [at for at in np.argsort(-share)[:_MOST_TAGS] if share[at] >= smallest]
    return {
        "text": [text(kinds[at].tag) for at in roomy],
        "textfont": {"size": 9 if look.narrow else 12, "color": [ink_on(kinds[at].colour) for at in roomy]},
        "lon": lon[roomy].round(3).tolist(),
        "lat": lat[roomy].round(3).tolist(),
    }
