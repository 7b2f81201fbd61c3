"""The map shapes of a dataset's places."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

Polygon = list[list[list[float]]]  # rings of [longitude, latitude]
Position = tuple[float, float]  # longitude, latitude


@dataclass(frozen=True)
class Shapes:
    by_place: dict[str, list[Polygon]]  # place id -> polygons, outer rings clockwise
    spare: dict[str, list[Polygon]]  # shapes that match no place, by their own name


def mainland(shape: Sequence[Polygon]) -> Polygon:
    """The largest of a shape's polygons."""
    if len(shape) == 1:
        return shape[0]
    return max(shape, key=lambda polygon: abs(_slices(polygon)[0].sum()))


def middle(shape: Sequence[Polygon]) -> Position:
    """The centre of gravity of the mainland.

    >>> middle([[[[10, 50], [10, 52], [14, 52], [14, 50], [10, 50]]]])
    (12.0, 51.0)
    """
    polygon = mainland(shape)
    areas, centres = _slices(polygon)
    lon, lat = areas @ centres / areas.sum() if areas.sum() else polygon[0][0]
    return round(float(lon + 180) % 360 - 180, 3), round(float(lat), 3)


def _slices(polygon: Polygon) -> tuple[Floats, Floats]:
    """The signed areas and the centres of the triangles from the outer ring's first point to each of its edges."""
    ring = np.array(polygon[0], dtype=float)
    ring[:, 0] = np.unwrap(ring[:, 0], period=360)
    x, y = (ring - ring[0]).T
    return (x[:-1] * y[1:] - x[1:] * y[:-1]) / 2, (ring[0] + ring[:-1] + ring[1:]) / 3
