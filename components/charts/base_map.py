"""The one builder of maps: the frame, the traces, and their colours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers
from waveatlas.analytics.dataset.dataset import Dataset

from ..text.groups.names import ABSENT
from .geography import REGIONS, Box, Geography, geography_of
from .look import CLEAR, Figure, Look, Trace, figure, place_link, text, values
from .palette import ink_on

_MANY_SHAPES = 500  # With more, borders of the usual width would hide the colours.
_PADDING = 0.03  # around the shapes, as a share of their extent
_MERCATOR_LIMIT = 73  # degrees of latitude. Mercator would stretch Canada or Russia beyond recognition.
_POLE = 89
_SIZES = (7, 13)  # of dots and of tiles' names, in pixels
_NARROW_SIZES = (5, 10)
_REACH = 6  # pixels: a click this near a dot would choose it
_WIDTH, _NARROW_WIDTH = 700, 366  # pixels: of the smallest map on a desktop, and of one on a phone


@dataclass(frozen=True, eq=False)
class BaseMap:
    """A dataset's places as shapes and dots. A figure holds the shapes, unless it can fetch them from an `address`."""

    dataset: Dataset
    geography: Geography
    address: str = ""

    @staticmethod
    def of(dataset: Dataset, *, continent: str = "") -> "BaseMap":
        """For a figure that needs no server. A map of countries can open on a `continent`."""
        geography = geography_of(dataset)
        if continent and geography.kind == "world":
            geography = replace(geography, box=REGIONS[continent])
        return BaseMap(dataset, geography)


def blank_map(base: BaseMap, look: Look) -> Figure:
    """Every trace, not yet coloured.

    In order: shapes, borders, the chosen shape's outline, dots, their targets, the chosen dot's ring, and names.
    `painted_map` fills it in, and so does `assets/map.js` for each window that the slider passes.
    """
    geography, palette = base.geography, look.palette
    ids = [feature["id"] for feature in geography.geojson["features"]]
    filled = len(geography.shaped) + len(geography.spare)
    dot_size, name_size = _NARROW_SIZES if look.narrow else _SIZES
    shapes = {
        "type": "choropleth",
        "geojson": base.address or geography.geojson,
        "locations": ids[:filled],
        "coloraxis": "coloraxis",
        "marker": {"line": {"color": palette.surface, "width": 0.5 if filled < _MANY_SHAPES else 0.1}},
        "hoverinfo": "text",
        "hovertext": [""] * len(geography.shaped) + [f"<b>{text(name)}</b><br>{ABSENT}" for name in geography.spare],
        "customdata": [place_link(base.dataset, row) for row in geography.shaped],
    }
    edge = {"color": palette.surface, "width": 0.75}
    spots = list(geography.markers.values())
    dots = _points(spots, marker={"coloraxis": "coloraxis", "opacity": 1, "size": dot_size, "line": edge})
    targets = _points(
        spots,
        marker={"color": CLEAR, "size": dot_size},
        hoverinfo="text",
        customdata=[place_link(base.dataset, row) for row in geography.markers],
    )
    for crowded in crowded_dots(geography, geography.box, narrow=look.narrow):
        targets["lon"][crowded] = None
    ring = _points([], marker={"color": CLEAR, "size": 12, "line": {"color": palette.ink, "width": 2}})
    names = _points(
        [(lon, lat) for lon, lat, _ in geography.labels],
        mode="text",
        text=[text(name) for _, _, name in geography.labels],
        textfont={"size": name_size},
    )
    borders = _outlines(base, ids[filled:], palette.surface, 0.9)
    traces = [shapes, borders, _outlines(base, [], palette.ink, 1.75), dots, targets, ring, names]
    hidden = dict.fromkeys(("showframe", "showcoastlines", "showlakes"), False)
    return figure(
        palette,
        [trace | {"showlegend": False} for trace in traces],
        geo=hidden | {"framecolor": palette.grid, "bgcolor": CLEAR} | _opening_frame(geography),
        coloraxis={"cmin": 0, "showscale": False},
        margin=dict.fromkeys("lrtb", 0),
        meta={"narrowSizes": _NARROW_SIZES},
        hoverdistance=2,
    )


def painted_map(
    base: BaseMap, classes: Integers, colours: Sequence[str], hovers: Sequence[str], place: int | None, look: Look
) -> Figure:
    """`classes`, which index `colours`, and `hovers` have an item for each place. The chosen `place` is outlined."""
    geography, chart = base.geography, blank_map(base, look)
    shapes, _, outline, dots, targets, ring, names = chart["data"]
    shaped, markers, absent = geography.shaped, list(geography.markers), len(colours)
    scale = [[at / absent, colour] for at, colour in enumerate([*colours, look.palette.colour(ABSENT)])]
    chart["layout"]["coloraxis"] |= {"cmax": absent, "colorscale": scale}
    shapes["z"] = classes[shaped].tolist() + [absent] * len(geography.spare)
    shapes["hovertext"][: len(shaped)] = [hovers[row] for row in shaped]
    dots["marker"]["color"] = classes[markers].tolist()
    targets["hovertext"] = [hovers[row] for row in markers]
    if geography.labels:
        names["textfont"]["color"] = [ink_on(colours[at]) for at in classes[shaped]]
    if place is not None and place in shaped:
        outline |= _outlines(base, [str(shaped.index(place))], look.palette.ink, 1.75)
    if place is not None and place in markers:
        lon, lat = geography.markers[place]
        ring |= {"lon": [lon], "lat": [lat]}
    return chart


def region_frames(geography: Geography) -> dict[str, dict[str, Any]]:
    """Each view that the map can zoom to, with "" for the one it opens on: its frame, and its crowded dots."""
    boxes = {"": geography.box} | (REGIONS if geography.kind == "world" else {})
    return {
        name: {
            "geo": _world_frame(box) if name else _opening_frame(geography),
            "isWorld": box == REGIONS["World"],
            "crowded": [crowded_dots(geography, box, narrow=narrow) for narrow in (False, True)],
        }
        for name, box in boxes.items()
    }


def crowded_dots(geography: Geography, box: Box, *, narrow: bool) -> list[int]:
    """The dots that, at this zoom, would take the clicks meant for the middle of another place's shape.

    They are drawn but cannot be chosen, or a tap on Italy would give the Vatican.
    """
    if not geography.markers or not geography.shaped:
        return []
    (west, east), latitudes = box
    degrees_across = (east - west) * np.cos(np.radians(np.mean(latitudes)))
    reach = _REACH * degrees_across / (_NARROW_WIDTH if narrow else _WIDTH)
    lon, lat = np.array(list(geography.markers.values())).T[..., None]
    middle_lon, middle_lat, _ = middles(geography).T
    apart = np.hypot((lon - middle_lon) * np.cos(np.radians(lat)), lat - middle_lat)
    is_other = np.not_equal.outer(list(geography.markers), geography.shaped)
    crowded: list[int] = np.flatnonzero(((apart < reach) & is_other).any(axis=1)).tolist()
    return crowded


def _points(positions: list[tuple[float, float]], **more: Any) -> Trace:
    lon, lat = np.reshape(positions, (-1, 2)).T
    return {
        "type": "scattergeo",
        "mode": "markers",
        "lon": values(lon),
        "lat": values(lat),
        "hoverinfo": "skip",
        **more,
    }


def _outlines(base: BaseMap, ids: list[str], colour: str, width: float) -> Trace:
    features = base.geography.geojson["features"]
    return {
        "type": "choropleth",
        "geojson": base.address or {"type": "FeatureCollection", "features": [features[int(at)] for at in ids]},
        "locations": ids,
        "z": [0] * len(ids),
        "colorscale": [[0, CLEAR], [1, CLEAR]],
        "showscale": False,
        "marker": {"line": {"color": colour, "width": width}},
        "hoverinfo": "skip",
    }


def _opening_frame(geography: Geography) -> dict[str, Any]:
    if geography.kind == "world":
        return _world_frame(geography.box)
    lon, (south, north) = (_padded(*extent) for extent in geography.box)
    if max(north, -south) > _MERCATOR_LIMIT:
        return _azimuthal((lon, (max(south, -_POLE), min(north, _POLE))))
    lat = south, north
    # plotly would centre the mean latitude, and Mercator then cuts off the poleward edge.
    middle = np.arcsinh(np.tan(np.radians(lat))).mean()
    return _frame((lon, lat), "mercator") | {"center": {"lat": float(np.degrees(np.arctan(np.sinh(middle))))}}


def _padded(low: float, high: float) -> tuple[float, float]:
    padding = (high - low) * _PADDING
    return low - padding, high + padding


def _world_frame(box: Box) -> dict[str, Any]:
    if box == REGIONS["World"]:
        return _frame(box, "natural earth") | {"showframe": False}
    return _azimuthal(box) | {"showframe": True}


def _azimuthal(box: Box) -> dict[str, Any]:
    frame = _frame(box, "azimuthal equal area")
    frame["projection"]["rotation"]["lat"] = sum(box[1]) / 2
    return frame


def _frame(box: Box, projection: str) -> dict[str, Any]:
    lon, lat = box
    centred = {"type": projection, "rotation": {"lon": sum(lon) / 2}}
    return {"projection": centred, "lonaxis": {"range": lon}, "lataxis": {"range": lat}, "fitbounds": False}


@lru_cache(maxsize=4)
def middles(geography: Geography) -> Floats:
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
