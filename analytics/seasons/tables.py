"""The numbers behind the charts of seasons."""

import numpy as np
import pandas as pd

from .cohorts import Use
from .columns import labels, place_columns, units
from .result import Seasons
from .similar import similar_seasons
from .thresholds import Intensity


def curves_frame(seasons: Seasons, row: int) -> pd.DataFrame:
    """One place's seasons, a row for each report. `position` counts periods from the season's start."""
    cohort, place = seasons.cohort_of(row)
    season, position = np.nonzero(np.isfinite(cohort.values[place]))
    rows = np.full(len(season), row)
    use = np.append(labels(Use, cohort.use[place]), "this season")
    return pd.DataFrame(
        place_columns(seasons.dataset, rows)
        | {
            "season": [cohort.grid.label(int(year)) for year in cohort.years[season]],
            "position": position + 1,
            "date": seasons.curves.dates[cohort.periods[season, position]],
            "value": cohort.values[place, season, position],
            "unit": units(seasons.dataset, seasons.options.metric, rows),
            "use": use[season],
        }
    )


def intensity_frame(seasons: Seasons) -> pd.DataFrame:
    """A row for each report of this season, in each place that has thresholds."""
    periods = len(seasons.curves.dates)
    first = int(seasons.first_period.min())
    levels = seasons.intensities(periods - first)
    rows, at = np.nonzero((levels != Intensity.NONE) & (np.arange(first, periods) >= seasons.first_period[:, None]))
    return pd.DataFrame(
        place_columns(seasons.dataset, rows)
        | {
            "date": seasons.curves.dates[first + at],
            "value": seasons.curves.values[rows, first + at],
            "unit": units(seasons.dataset, seasons.options.metric, rows),
            "intensity": labels(Intensity, levels[rows, at]),
        }
    )


def similar_frame(seasons: Seasons, row: int) -> pd.DataFrame:
    """A row for each period of each similar season, on this season's dates and scaled to this place."""
    similar, dates = similar_seasons(seasons, row), seasons.of(row).dates
    each = np.repeat(np.arange(len(similar)), len(dates))
    table = pd.DataFrame(
        place_columns(seasons.dataset, np.array([one.row for one in similar], dtype=int)[each])
        | {
            "season": np.array([one.label for one in similar], dtype=object)[each],
            "date": np.tile(dates, len(similar)),
            "scaled_value": np.ravel([one.values for one in similar]),
            "unit": units(seasons.dataset, seasons.options.metric, np.full(len(each), row)),
        }
    )
    return table.dropna(subset="scaled_value").reset_index(drop=True)
