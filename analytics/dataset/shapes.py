"""The map shapes of a dataset's places."""

from dataclasses import dataclass

Polygon = list[list[list[float]]]  # rings of [longitude, latitude]


@dataclass(frozen=True)
class Shapes:
    by_place: dict[str, list[Polygon]]  # place id -> polygons, outer rings clockwise
    spare: dict[str, list[Polygon]]  # shapes that match no place, by their own name
