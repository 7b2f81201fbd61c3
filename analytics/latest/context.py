"""What the other methods add to the newest period: each place's group and move, and the outlook's chance."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..groups.result import Analysis
from ..outlook.result import Outlook

MOVES = ("down", "", "up")


def group_columns(analysis: Analysis, date: np.datetime64) -> dict[str, Any]:
    """Each place's group in the last window that ended by `date`, and its move since the window before."""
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
