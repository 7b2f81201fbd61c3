"""The distance between every two places, over all their features."""

import numpy as np
import scipy

from ..arrays import Floats
from ..progress import Progress, unwatched
from .features import Feature

_PAIRS_AT_ONCE = 4000  # between two reports of progress
_NEAREST = 4  # the neighbour whose distance says how crowded a place's surroundings are
_NEGLIGIBLE = 0.06  # in the standard recipe: about what noise alone puts between two copies of a curve


def distances(features: list[Feature], *, progress: Progress = unwatched) -> Floats:
    """The weighted Euclidean distance, with DTW in place of the difference between two curves.

    Two places are compared on the features that both have, scaled up to the full weight. So a place with no tests
    is not taken for one that did none.
    """
    places = len(features[0].values)
    first, second = np.triu_indices(places, 1)
    squares, weights = np.zeros(len(first)), np.zeros(len(first))
    for done, feature in enumerate(features):
        longest = max(map(len, feature.values))
        if longest == 1:
            apart = scipy.spatial.distance.pdist(np.array(feature.values))
        else:
            parts, rows = [], max(_PAIRS_AT_ONCE // places, 1)
            for start in range(0, places - 1, rows):
                progress(done * places + start, len(features) * places)
                parts.append(_warped(feature, start, min(start + rows, places)))
            apart = np.concatenate(parts)
        weight = feature.weight * np.minimum(feature.trust[first], feature.trust[second])
        squares += weight * apart**2 / (1 if feature.band is None else longest)
        weights += weight
    full = sum(feature.weight for feature in features if feature.trust.any())
    return scipy.spatial.distance.squareform(np.sqrt(squares / weights * full))


def _warped(feature: Feature, start: int, stop: int) -> Floats:
    """DTW from each of some places to all later ones."""
    from dtaidistance import dtw

    window = None if feature.band is None else feature.band + 1
    block = (start, stop), (0, len(feature.values))
    # Only unbanded tables are large enough to repay the threads, and some builds have no OpenMP.
    parallel = window is None and dtw.dtw_cc_omp is not None
    return np.asarray(
        dtw.distance_matrix(feature.values, block=block, compact=True, use_c=True, window=window, parallel=parallel)
    )


def reach(distance: Floats) -> Floats:
    """For each place, the distance to its fourth nearest, or to a nearer one if there are few places."""
    return np.sort(distance, axis=1)[:, min(_NEAREST, max(len(distance) // 4, 1))]


def locally_scaled(distance: Floats) -> Floats:
    """Each distance in units of the two places' own reach, after Zelnik-Manor and Perona (2004).

    Otherwise one threshold links nearly all of the usual epidemics, and none of the less usual. A reach is kept from 1
    to 2.5 times the median, so that close copies are not parted by chance, nor odd places linked for being odd.
    """
    own = reach(distance)
    usual = max(float(np.median(own)), _NEGLIGIBLE)
    own = own.clip(usual, 2.5 * usual)
    return distance / np.sqrt(np.outer(own, own))
