"""Read a place's future from the earlier moments, anywhere, that looked most like its present."""

from collections.abc import Callable

import numpy as np
import scipy

from ..arrays import Integers, carry_forward
from ..groups.dtw import dtw_each
from .checkpoint import COMPACT, Arrays
from .examples import History
from .scoring import HORIZONS, QUANTILES

SHOWN = 3
_CANDIDATES, _KEPT = 120, 60  # With fewer kept, the outer quantiles would rest on a single moment.
# A rough summary finds candidates quickly, and DTW then ranks them. The newest changes weigh most.
_SUMMARY = {"growth 1": 1.5, "change in 2": 1, "change in 3": 0.7, "change in 4": 0.5, "change in 8": 0.25}
_SIZE = {"rate": 0.15, "count": 0.15}
_SIZE_WEIGHT = 4  # against the DTW distance
_SLACK = 1  # The k-d tree may return candidates up to twice as far as the nearest, which is much faster.
_TAKEN, _OWN_PAST, _ANOTHER_PLACE = range(3)  # how much a moment is wanted for showing


def find_analogues(history: History, earlier: Arrays, tick: Callable[[], None]) -> Arrays:
    """At every origin after the `earlier` ones.

    Returns:
        `changes`, the (origins, places, HORIZONS, QUANTILES) that followed the analogues, and `nearest`, the origin and
        place of each as (origins, places, SHOWN, 2), with −1 for none.
    """
    shape = history.standing.shape
    changes = np.full((*shape, HORIZONS, len(QUANTILES)), np.nan, dtype=COMPACT)
    nearest = np.full((*shape, SHOWN, 2), -1, dtype=np.int32)
    done = len(earlier["changes"]) if earlier else 0
    if earlier:
        changes[:done], nearest[:done] = earlier["changes"], earlier["nearest"]

    summaries = np.nan_to_num(
        np.dstack([history.feature(name) * weight for name, weight in (_SUMMARY | _SIZE).items()])
    )
    curves = np.log1p(history.curve) - history.anchor[..., None]
    curves = carry_forward(curves[..., ::-1])[..., ::-1]  # An unknown step takes the value of the next.
    past = np.argwhere(history.usable & np.isfinite(history.changes).all(axis=2) & ~history.subject.is_total)
    for now in range(done, shape[0]):
        tick()
        library = past[: np.searchsorted(past[:, 0], now - HORIZONS, side="right")]
        places = np.flatnonzero(history.usable[now])
        if not len(library) or not len(places):
            continue
        tree = scipy.spatial.KDTree(summaries[*library.T], balanced_tree=False)
        ranks = np.arange(min(_CANDIDATES, len(library))) + 1
        moments = library[tree.query(summaries[now, places], ranks, eps=_SLACK)[1]]
        at = moments[..., 0], moments[..., 1]
        size_gaps = np.abs(summaries[at] - summaries[now, places, None])[..., -len(_SIZE) :].sum(axis=2)
        distances = dtw_each(curves[now, places], curves[at]) + _SIZE_WEIGHT * size_gaps
        moments = np.take_along_axis(moments, np.argsort(distances, kind="stable")[:, :_KEPT, None], axis=1)
        followed = np.sort(history.changes[moments[..., 0], moments[..., 1]], axis=1)
        changes[now, places] = followed[:, np.rint(QUANTILES * (moments.shape[1] - 1)).astype(int)].mT
        nearest[now, places] = _from_different_places(moments, places)
    return {"changes": changes, "nearest": nearest}


def _from_different_places(moments: Integers, places: Integers) -> Integers:
    """The nearest moments, one for each place. A place's own past comes only after all others."""
    every, where = np.arange(len(places)), moments[..., 1]
    preference = np.where(where == places[:, None], _OWN_PAST, _ANOTHER_PLACE)
    picks = []
    for _ in range(SHOWN):
        best = preference.argmax(axis=1)
        picks.append(np.where(preference[every, best, None] != _TAKEN, moments[every, best], -1))
        preference[where == where[every, best, None]] = _TAKEN
    return np.stack(picks, axis=1)
