"""A map of groups that have no order, drawn whole on the server."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers

from ..pages.view import View
from .geography import REGIONS, Geography
from .groups.timeline import base_map, region_frame
from .look import Figure, Trace, legend_below, text
from .palette import ink_on

_ABSENT = "Not in the data"
_TAGGED_SHARE = 0.0008  # of the map's area: a smaller shape has no room for a tag
_MOST_TAGS = 60


@dataclass(frozen=True)
class Category:
    name: str  # plain text, for the legend
    colour: str  # "#rrggbb"
    tag: str = ""  # a character or two written on its large shapes, so that colour is not the only signal


def group_map(view: View, classes: Integers, categories: Sequence[Category], hovers: Sequence[str]) -> Figure:
    """`classes` and `hovers` have an item for each of the dataset's places.

    A class is an index into `categories`; the legend lists those in use. Hovers are plotly's HTML, so users' text
    in them must have passed through `common.text`.
    """
    geography, palette = view.entry.geography, view.palette
    base = base_map(view.entry, palette)
    shapes, outline, dots, names, *borders = base["data"]
    shaped, markers = geography.shaped, list(geography.markers)
    kinds = [*categories, Category(_ABSENT, palette.colour(_ABSENT))]
    filled = [*classes[shaped].tolist(), *[len(categories)] * len(geography.spare)]
    shapes |= {
        "z": filled,
        "zmin": 0,
        "zmax": len(categories),
        "colorscale": [[at / len(categories), kind.colour] for at, kind in enumerate(kinds)],
        "hovertext": [hovers[row] for row in shaped]
        + [f"<b>{text(name)}</b><br>{_ABSENT}" for name in geography.spare],
        "customdata": [view.link("place", row) for row in shaped],
    }
    outlined = [str(at) for at, row in enumerate(shaped) if row == view.place]
    outline |= {"locations": outlined, "z": [0] * len(outlined)}
    dots |= {
        "hovertext": [hovers[row] for row in markers],
        "customdata": [view.link("place", row) for row in markers],
        "marker": {
            "color": [kinds[classes[row]].colour for row in markers],
            "opacity": 1,
            "size": [(5 if view.narrow else 7) + 5 * (row == view.place) for row in markers],
            "line": {
                "color": [palette.ink if row == view.place else palette.surface for row in markers],
                "width": [2 if row == view.place else 0.75 for row in markers],
            },
        },
    }
    names |= _writing(view, names, [kinds[at] for at in classes[shaped]])
    used = sorted({*filled, *classes[markers].tolist()})
    traces = [trace | {"showlegend": False} for trace in (shapes, *borders, outline, dots, names)]
    layout = base["layout"]
    if geography.kind == "world":
        layout["geo"] |= region_frame(*REGIONS["World"])
    layout |= legend_below(palette)
    return {"data": [*traces, *(_key(kinds[at]) for at in used)], "layout": layout}


def _key(kind: Category) -> Trace:
    """A trace with no points, for its entry in the legend."""
    marker = {"color": kind.colour, "size": 12, "symbol": "square"}
    name = text(kind.name)
    return {"type": "scattergeo", "mode": "markers", "lon": [None], "lat": [None], "name": name, "marker": marker}


def _writing(view: View, names: Trace, kinds: list[Category]) -> Trace:
    """Tiles' names with their tags, or else tags on the shapes with room for one. `kinds` is by shape."""
    if names["text"]:
        words = [
            f"{name}<br>{text(kind.tag)}" if kind.tag else name for name, kind in zip(names["text"], kinds, strict=True)
        ]
        where = {}
    else:
        lon, lat, share = _middles(view.entry.geography).T
        roomy = [at for at in np.argsort(-share)[:_MOST_TAGS] if share[at] >= _TAGGED_SHARE * (3 if view.narrow else 1)]
        kinds = [kinds[at] for at in roomy]
        words = [text(kind.tag) for kind in kinds]
        where = {"lon": lon[roomy].round(3).tolist(), "lat": lat[roomy].round(3).tolist()}
    font = {"size": 9 if view.narrow else 12, "color": [ink_on(kind.colour) for kind in kinds]}
    return {"text": words, "textfont": font, **where}


@lru_cache(maxsize=4)
def _middles(geography: Geography) -> Floats:
    """For each place's shape: the centroid of its largest part, and that part's share of the map."""
    found = np.zeros((len(geography.shaped), 3))
    for middle, feature in zip(found, geography.geojson["features"], strict=False):
        for polygon in feature["geometry"]["coordinates"]:
            ring = np.array(polygon[0], dtype=float)
            cross = ring[:-1, 0] * ring[1:, 1] - ring[1:, 0] * ring[:-1, 1]
            if (area := abs(cross.sum()) / 2) > middle[2]:
                middle[:] = *(cross @ (ring[:-1] + ring[1:]) / (3 * cross.sum())), area
    found[:, 2] /= np.ptp(geography.box[0]) * np.ptp(geography.box[1])
    return found
