"""What the other methods add to the newest period: each place's group and move, and the outlook's chance."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..dataset.calendar import Period
from ..groups.result import Analysis
from ..outlook.result import Outlook

MOVES = ("down", "", "up")


@dataclass(frozen=True, eq=False)
class Grouping:
    """Arrays are (places,)."""

    window: int
    group: Integers  # 0 for none
    move: Integers  # −1, 0 or 1, since the window that ended a period earlier


def grouping_on(analysis: Analysis, date: np.datetime64, period: Period) -> Grouping:
    window, earlier = np.searchsorted(analysis.ends, [date, period.after(date, -1)], side="right") - 1
    if window < 0:
        nobody = np.zeros_like(analysis.group[0])
        return Grouping(0, nobody, nobody)
    now, before = analysis.tier[window], analysis.tier[max(earlier, 0)]
    return Grouping(int(window), analysis.group[window], np.sign(now - before) * ((now > 0) & (before > 0)))


def wave_chances(outlook: Outlook, date: np.datetime64) -> Floats:
    """(places,): NaN where the outlook gives none."""
    if date < outlook.origins[0]:
        return np.full(len(outlook.dataset.places), np.nan)
    chances: Floats = outlook.wave_probability[outlook.origin_at(date)]
    return chances
