"""The one builder of maps: the frame, the traces, and their colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Integers
from waveatlas.analytics.dataset.dataset import Dataset

from .geography import REGIONS, Box, Geography, geography_of
from .look import CLEAR, Figure, Look, Trace, figure, place_link, text, values
from .palette import ink_on

ABSENT = "Not in the data"
_MANY_SHAPES = 500  # With more, borders of the usual width would hide the colours.
_PADDING = 0.03  # around the shapes, as a share of their extent
_MERCATOR_LIMIT = 85  # degrees of latitude
_SIZES = (7, 13)  # of dots and of tiles' names, in pixels
_NARROW_SIZES = (5, 10)


@dataclass(frozen=True, eq=False)
class BaseMap:
    """A dataset's places as shapes and dots. A figure holds the shapes, unless it can fetch them from an `address`."""

    dataset: Dataset
    geography: Geography
    address: str = ""

    @staticmethod
    def of(dataset: Dataset) -> "BaseMap":
        """For a figure that needs no server."""
        return BaseMap(dataset, geography_of(dataset))


def blank_map(base: BaseMap, look: Look) -> Figure:
    """Every trace, not yet coloured: shapes, borders, the chosen shape's outline, dots, the chosen dot's ring, names.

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
    dots = _points(
        list(geography.markers.values()),
        marker={"coloraxis": "coloraxis", "opacity": 1, "size": dot_size, "line": edge},
        hoverinfo="text",
        customdata=[place_link(base.dataset, row) for row in geography.markers],
    )
    ring = _points([], marker={"color": CLEAR, "size": 12, "line": {"color": palette.ink, "width": 2}})
    names = _points(
        [(lon, lat) for lon, lat, _ in geography.labels],
        mode="text",
        text=[text(name) for _, _, name in geography.labels],
        textfont={"size": name_size},
    )
    borders = _outlines(base, ids[filled:], palette.surface, 0.9)
    traces = [shapes, borders, _outlines(base, [], palette.ink, 1.75), dots, ring, names]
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
    shapes, _, outline, dots, ring, names = chart["data"]
    shaped, markers, absent = geography.shaped, list(geography.markers), len(colours)
    scale = [[at / absent, colour] for at, colour in enumerate([*colours, look.palette.colour(ABSENT)])]
    chart["layout"]["coloraxis"] |= {"cmax": absent, "colorscale": scale}
    shapes["z"] = classes[shaped].tolist() + [absent] * len(geography.spare)
    shapes["hovertext"][: len(shaped)] = [hovers[row] for row in shaped]
    dots["marker"]["color"] = classes[markers].tolist()
    dots["hovertext"] = [hovers[row] for row in markers]
    if geography.labels:
        names["textfont"]["color"] = [ink_on(colours[at]) for at in classes[shaped]]
    if place is not None and place in shaped:
        outline |= _outlines(base, [str(shaped.index(place))], look.palette.ink, 1.75)
    if place is not None and place in markers:
        lon, lat = geography.markers[place]
        ring |= {"lon": [lon], "lat": [lat]}
    return chart


def region_frames(geography: Geography) -> dict[str, dict[str, Any]]:
    """The projection and bounds of each part of the world that the map can zoom to."""
    return {name: _world_frame(box) for name, box in REGIONS.items()} if geography.kind == "world" else {}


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
    lat = max(south, -_MERCATOR_LIMIT), min(north, _MERCATOR_LIMIT)
    # plotly would centre the mean latitude, and Mercator then cuts off the poleward edge.
    middle = np.arcsinh(np.tan(np.radians(lat))).mean()
    return _frame((lon, lat), "mercator") | {"center": {"lat": float(np.degrees(np.arctan(np.sinh(middle))))}}


def _padded(low: float, high: float) -> tuple[float, float]:
    padding = (high - low) * _PADDING
    return low - padding, high + padding


def _world_frame(box: Box) -> dict[str, Any]:
    if box == REGIONS["World"]:
        return _frame(box, "natural earth") | {"showframe": False}
    frame = _frame(box, "azimuthal equal area") | {"showframe": True}
    frame["projection"]["rotation"]["lat"] = sum(box[1]) / 2
    return frame


def _frame(box: Box, projection: str) -> dict[str, Any]:
    lon, lat = box
    centred = {"type": projection, "rotation": {"lon": sum(lon) / 2}}
    return {"projection": centred, "lonaxis": {"range": lon}, "lataxis": {"range": lat}, "fitbounds": False}
