"""Read a place's future from the earlier moments, anywhere, that looked most like its present."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from ..arrays import Floats, Integers, carry_forward
from ..groups.dtw import dtw_each
from .examples import History
from .scoring import HORIZONS, QUANTILES

SHOWN = 3
_CANDIDATES, _KEPT = 120, 60
# A rough summary finds candidates quickly. DTW then ranks them.
_SUMMARY = {"growth 1": 1.5, "change in 2": 1, "change in 3": 0.7, "change in 4": 0.5, "change in 8": 0.25}
_SIZE = {"rate": 0.15, "count": 0.15}
_SIZE_WEIGHT = 4  # against the DTW distance


@dataclass(frozen=True, eq=False)
class Analogues:
    changes: Floats  # (origins, places, HORIZONS + 1, QUANTILES): what followed them, as in `History.changes`
    nearest: Integers  # (origins, places, SHOWN, 2): the origin and place of each; -1 for none


def find_analogues(history: History, tick: Callable[[], None]) -> Analogues:
    shape = history.standing.shape
    found = Analogues(
        np.full((*shape, HORIZONS + 1, len(QUANTILES)), np.nan, dtype=np.float32),
        np.full((*shape, SHOWN, 2), -1, dtype=np.int32),
    )
    columns = [history.feature(name) * weight for name, weight in (_SUMMARY | _SIZE).items()]
    summaries = np.nan_to_num(np.dstack(columns))
    curves = np.log1p(history.curve) - history.anchor[..., None]
    curves = carry_forward(curves[..., ::-1])[..., ::-1]
    past = np.argwhere(history.usable & np.isfinite(history.changes).all(axis=2))
    for origin, usable in enumerate(history.usable):
        tick()
        library, places = past[: np.searchsorted(past[:, 0], origin - HORIZONS, side="right")], np.flatnonzero(usable)
        if not len(library) or not len(places):
            continue
        tree = scipy.spatial.KDTree(summaries[*library.T], balanced_tree=False)
        moments = library[
            tree.query(summaries[origin, places], np.arange(min(_CANDIDATES, len(library))) + 1, eps=1)[1]
        ]
        at = moments[..., 0], moments[..., 1]
        sizes = np.abs(summaries[at] - summaries[origin, places, None])[..., -len(_SIZE) :].sum(axis=2)
        distances = dtw_each(curves[origin, places], curves[at]) + _SIZE_WEIGHT * sizes
        moments = np.take_along_axis(moments, np.argsort(distances, kind="stable")[:, :_KEPT, None], axis=1)
        followed = np.sort(history.changes[moments[..., 0], moments[..., 1]], axis=1)
        found.changes[origin, places] = followed[:, np.rint(QUANTILES * (moments.shape[1] - 1)).astype(int)].mT
        found.nearest[origin, places] = _from_different_places(moments, places)
    return found


def _from_different_places(moments: Integers, places: Integers) -> Integers:
    """The nearest moments, one for each place. A place's own past comes only after all others."""
    every, where = np.arange(len(places)), moments[..., 1]
    preference = np.where(where == places[:, None], 1, 2)
    picks = []
    for _ in range(SHOWN):
        best = preference.argmax(axis=1)
        picks.append(np.where(preference[every, best, None] > 0, moments[every, best], -1))
        preference[where == where[every, best, None]] = 0
    return np.stack(picks, axis=1)
