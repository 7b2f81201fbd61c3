"""An analysis as a table. docs/reference.md describes the columns."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Integers
from .names import NAMES, SINGLE
from .silhouette import strength
from .status import Status

if TYPE_CHECKING:
    from .result import Analysis

_MEASURES = ("transition_index", "beta", "alpha", "gamma", "equation_2", "pull")
_DIRECTIONS = ["", "up", "down"]  # by their sign
_REASONS = ["", "own change", "others' change"]


def groups_table(analysis: "Analysis", only: int | None) -> pd.DataFrame:
    curves, places = analysis.curves, analysis.curves.dataset.places
    wanted = True if only is None else np.arange(len(analysis.ends))[:, None] == only
    window, place = at = np.nonzero((analysis.status != Status.NOT_SELECTED) & wanted)
    group, toward = analysis.group[at], analysis.pull_toward[at]
    start, end = curves.span(curves.starts[window] + curves.shifts[place])
    start[~analysis.fits[at]] = end[~analysis.fits[at]] = np.datetime64("NaT")
    names = ["", *NAMES[curves.settings.groups], SINGLE]
    is_single = (group > 0) & (analysis.group_count[window] == 1)
    pulled = np.where(np.isnan(analysis.pull[at]), 0, np.sign(toward - group))
    moved = analysis.moves.direction[at]
    return pd.DataFrame(
        {
            "window": window + 1,
            "start": start,
            "end": end,
            "code": places["code"].array.take(place),
            "place": places["name"].array.take(place),
            "status": _texts([status.label for status in Status], analysis.status[at]),
            "group": pd.arrays.IntegerArray(group.astype(np.int64), group == 0),
            "rate": analysis.rate[at],
            "is_medoid": analysis.is_medoid[at],
            "is_outlier": analysis.is_outlier[at],
            **{name: getattr(analysis, name)[at] for name in _MEASURES},
            "pull_direction": _texts(_DIRECTIONS, pulled),
            "pull_group": pd.arrays.IntegerArray(toward.astype(np.int64), pulled == 0),
            "silhouette": analysis.silhouette[at],
            "window_groups": analysis.group_count[window].astype(np.int64),
            "window_silhouette": analysis.window_silhouette[window],
            "window_strength": _texts([strength(value) for value in analysis.window_silhouette], window),
            "group_name": _texts(names, np.where(is_single, len(names) - 1, analysis.tier[at])),
            "level": analysis.own_level[at],
            "unit": _texts([curves.unit(row) for row in range(len(places))], place),
            "is_estimate": analysis.is_estimate[at],
            "reported_level": analysis.reported_level[at],
            "move": _texts(_DIRECTIONS, moved),
            "move_reason": _texts(_REASONS, np.select([moved == 0, analysis.moves.is_own[at]], [0, 1], 2)),
        }
    )


def _texts(choices: list[str], picks: Integers) -> Any:
    return pd.array(choices, dtype="str").take(picks)
