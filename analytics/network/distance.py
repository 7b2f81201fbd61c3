"""The distance between every two places, over all their features."""

import numpy as np

from ..arrays import Floats
from ..progress import Progress, unwatched
from .features import Feature
from .stages import stage

_NEAREST = 4  # the neighbour whose distance says how crowded a place's surroundings are
_NEGLIGIBLE = 0.06  # in the standard recipe: about what noise alone puts between two copies of a curve
_WIDEST_REACH = 2.5  # times the median: with more, odd places would be linked for being odd


def distances(features: list[Feature], *, progress: Progress = unwatched) -> Floats:
    """(places, places): the weighted Euclidean distance, with DTW in place of the difference between two curves.

    Two places are compared on the features that both have, scaled up to the full weight. So a place with no tests
    is not taken for one that did none.
    """
    places = len(features[0].values)
    squares, weights = np.zeros((places, places)), np.zeros((places, places))
    for done, feature in enumerate(features):
        apart = _apart(feature, stage(progress, done / len(features), (done + 1) / len(features)))
        weight = feature.weight * np.minimum.outer(feature.trust, feature.trust)
        points = 1 if feature.band is None else feature.values.shape[1]
        squares += weight * apart**2 / points
        weights += weight
    full_weight = sum(feature.weight for feature in features if feature.trust.any())
    distance: Floats = np.sqrt(squares / weights * full_weight)
    return distance


def _apart(feature: Feature, progress: Progress) -> Floats:
    from . import warping  # It imports numba, which showing a stored network does not need.

    if feature.starts is None:
        gaps: Floats = np.subtract.outer(feature.values, feature.values)
        return gaps
    if feature.band is None:
        return warping.unbanded(feature.values, feature.starts, progress)
    return warping.banded(feature.values, feature.starts, feature.band, progress)


def distance_to_nearest(distance: Floats, rank: int) -> Floats:
    """For each place, the distance to its nearest other if `rank` is 1, its second nearest if 2, and so on."""
    return np.partition(distance, rank, axis=1)[:, rank]


def reach(distance: Floats) -> Floats:
    """For each place, the distance to its fourth nearest, or to a nearer one if there are few places."""
    return distance_to_nearest(distance, min(_NEAREST, max(len(distance) // _NEAREST, 1)))


def locally_scaled(distance: Floats) -> Floats:
    """Each distance in units of the two places' own reach, after Zelnik-Manor and Perona (2004).

    Otherwise one threshold links nearly all of the usual epidemics, and none of the less usual. No reach is taken
    as less than the median, so that close copies are not parted by chance.
    """
    own = reach(distance)
    usual = max(float(np.median(own)), _NEGLIGIBLE)
    own = own.clip(usual, _WIDEST_REACH * usual)
    return distance / np.sqrt(np.outer(own, own))
