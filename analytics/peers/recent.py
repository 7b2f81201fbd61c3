"""How a place and its peers have been faring lately."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Days, Floats, Integers
from ..dataset.calendar import Date
from ..dataset.dataset import Dataset
from ..dataset.measure import Measure
from ..dataset.overall import trailing_means
from ..groups.curves import FEWEST_IN_SAMPLE, Curves
from ..repairs.cleaning import Flag

_SHOWN_DAYS = 182  # half a year: a whole wave
_FEWEST_SHOWN = 24  # periods, so that monthly data shows two seasons
_ENOUGH_KNOWN = 2 / 3  # of a window, as for the groups


@dataclass(frozen=True, eq=False)
class Recent:
    """Arrays have the chosen place first and then its peers, most alike first. NaN is not reporting."""

    dataset: Dataset
    rows: Integers  # of the dataset
    measure: Measure
    unit: str  # of a level or, if the chosen place has no population, of a count
    dates: Days
    curves: Floats  # (places, dates): repaired and smoothed
    reported_curves: Floats  # (places, dates)
    now: Floats  # the repaired mean over the last window
    reported_now: Floats
    before: Floats  # the repaired mean over the window before that

    def to_frame(self) -> pd.DataFrame:
        """A row for each place and date."""
        places = self.dataset.places.iloc[self.rows.repeat(len(self.dates))].reset_index(drop=True)
        return pd.DataFrame(
            {
                "code": places["code"],
                "place": places["name"],
                "date": np.tile(self.dates, len(self.rows)),
                "reported": self.reported_curves.ravel(),
                "smoothed_estimate": self.curves.ravel(),
                "unit": self.unit,
            }
        )


def recent_levels(curves: Curves, rows: Integers, date: Date) -> Recent:
    """Of these rows up to `date`, with the groups' repairs, smoothing and window, but always on the calendar."""
    dataset, window = curves.dataset, curves.length
    series, period = dataset.series[curves.metric], dataset.period
    measure = series.measure
    to_level, unit = measure.to_level(dataset.population[rows]), measure.level_unit(period)
    if np.isnan(to_level[0]):
        to_level, unit = np.ones(len(rows)), f"{measure.unit} a {period.noun}"
    to_level[np.isin(rows, list(series.other_measures))] = np.nan

    def levels(values: Floats, ends: Integers, length: int) -> Floats:
        return trailing_means(series, values, rows, ends, length, fewest_tested=FEWEST_IN_SAMPLE) * to_level[:, None]

    def window_level(values: Floats, stop: int) -> Floats:
        known = np.isfinite(values[rows, max(stop - window, 0) : max(stop, 0)]).sum(axis=1)
        level = levels(values, np.array([max(stop - 1, 0)]), window)[:, 0]
        return np.where(known >= _ENOUGH_KNOWN * window, level, np.nan)

    stop = dataset.calendar.ended_by(date)
    shown = np.arange(max(stop - max(period.within(_SHOWN_DAYS), _FEWEST_SHOWN), 0), stop)
    repaired = curves.values
    smoothed = np.where(np.isnan(repaired[np.ix_(rows, shown)]), np.nan, levels(repaired, shown, curves.smoothing))
    # A batch reports the blank periods before it too.
    reported = np.where(curves.flags == Flag.BATCHED, np.nan_to_num(series.values), series.values)
    reported[np.isnan(repaired)] = np.nan
    return Recent(
        dataset=dataset,
        rows=rows,
        measure=measure,
        unit=unit,
        dates=dataset.dates[shown],
        curves=smoothed,
        reported_curves=series.values[np.ix_(rows, shown)] * to_level[:, None],
        now=window_level(repaired, stop),
        reported_now=levels(reported, shown[-1:], window)[:, 0],
        before=window_level(repaired, stop - window),
    )
