"""The trend and the intensity of every place in every week or month, for the map."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Days, Floats, Integers
from ..repairs.change import change
from ..repairs.reports import Mark
from ..seasons.cohorts import cut, grids, starts_of
from ..seasons.result import UNUSABLE, Seasons
from ..seasons.thresholds import intensity, thresholds
from ..trend import HISTORY

_ROWS_AT_ONCE = 50_000  # Bounds the memory that their histories take.


@dataclass(frozen=True, eq=False)
class History:
    """Arrays are (periods, places). A backlog is judged with hindsight; all else is as it stood at the time."""

    dates: Days
    trend: Integers
    growth: Floats
    intensity: Integers
    marks: Integers


def history(seasons: Seasons) -> History:
    reports, marks = seasons.reports, seasons.marks
    places, periods = marks.shape
    trend, growth = np.empty(marks.shape, dtype=np.int8), np.empty(marks.shape, dtype=np.float32)
    parts = ((reports.values, np.nan), (reports.events, np.nan), (marks, Mark.NOT_REPORTED))
    padded = [np.pad(part, ((0, 0), (HISTORY, 0)), constant_values=fill) for part, fill in parts]
    step = max(_ROWS_AT_ONCE // periods, 1)
    for first in range(0, places, step):
        rows = slice(first, first + step)
        stretches = [sliding_window_view(part[rows], HISTORY + 1, axis=1) for part in padded]
        values, events, marked = (each.reshape(-1, HISTORY + 1) for each in stretches)
        seen = change(values, events, marked, reports.measure)
        trend[rows], growth[rows] = seen.trend.reshape(-1, periods), seen.growth.reshape(-1, periods)
    return History(reports.dates, trend.T, growth.T.astype(float), _intensities(seasons).T, marks.T)


def _intensities(seasons: Seasons) -> Integers:
    curves, options = seasons.curves, seasons.options
    levels = np.zeros(curves.values.shape, dtype=np.int8)
    for review, end in curves.review_years:
        starts = starts_of(curves.first(review), options)
        for rows, grid in grids(curves, starts, options):
            for year in np.unique(grid.years[review:end]):
                periods = review + np.flatnonzero(grid.years[review:end] == year)
                table = thresholds(cut(curves, rows, starts, grid, int(year), options), curves, options)
                levels[np.ix_(rows, periods)] = intensity(curves.at(rows, periods), table)
    return np.where(np.isin(seasons.marks, UNUSABLE), 0, levels)
