"""What the other methods add to the newest period: each place's group and move, and the outlook's chance."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError
from ..groups.analysis import analyze
from ..groups.result import Analysis
from ..outlook.result import Outlook

MOVES = ("down", "", "up")


def standard_groups(dataset: Dataset, metric: str) -> Analysis | None:
    """None if the data cannot be grouped: the rest of the table is of use without."""
    try:
        return analyze(dataset, metric=metric)
    except WaveAtlasError:
        return None


def group_columns(analysis: Analysis | None, date: np.datetime64) -> dict[str, Any]:
    """Each place's group in the last window that ended by `date`, and its move since the window before."""
    if analysis is None:
        return {"group": np.nan, "group_name": "", "move": ""}
    window = analysis.window_on(date)
    has_ended = analysis.ends[window] <= date
    groups, moves = analysis.group[window] * has_ended, analysis.moves.direction[window] * has_ended
    return {
        "group": pd.Series(groups, dtype="Int64").where(groups > 0),
        "group_name": [analysis.group_name(window, group) if group else "" for group in groups],
        "move": np.array(MOVES)[moves + 1],
    }


def wave_chances(outlook: Outlook, date: np.datetime64) -> Floats:
    """(places,): NaN where the outlook gives none."""
    if date < outlook.origins[0]:
        return np.full(len(outlook.dataset.places), np.nan)
    chances: Floats = outlook.wave_probability[outlook.origin_at(date)]
    return chances
