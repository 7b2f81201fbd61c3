"""Set each place's newest report against its own earlier seasons."""

from typing import Any

import numpy as np

from ..arguments import options_for
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError, setting
from ..repairs.cleaning import clean
from ..repairs.reports import marks_of, reports_of
from .cohorts import cohorts_at, starts_of
from .options import SeasonOptions
from .result import Seasons, usable_curves
from .thresholds import thresholds


def find_seasons(dataset: Dataset, options: SeasonOptions | None = None, **keywords: Any) -> Seasons:
    """Each place's thresholds, onset and intensity in the newest week or month, from its earlier seasons only.

    Args:
        dataset: From `load`. Daily data is added up to weeks. For an earlier date, pass `dataset.as_of(date)`.
        options: The settings. By default the standard ones.
        **keywords: Changes to them, such as `metric="deaths"` or `preset="mem"`.
    """
    options = checked(dataset, options, keywords)
    reports = reports_of(dataset, options.metric)
    marks = marks_of(reports, clean(dataset, options.metric, wary=True).flags)
    curves = usable_curves(reports, marks)
    starts = starts_of(curves.first(curves.reviews[-1]), options)
    table = np.full((len(dataset.places), 4), np.nan)
    for cohort in cohorts_at(curves, starts, -1, options):
        table[cohort.rows] = thresholds(cohort, curves, options)
    return Seasons(dataset, options, marks, starts.month, starts.seasonal, table)


def checked(dataset: Dataset, options: SeasonOptions | None, keywords: dict[str, Any]) -> SeasonOptions:
    """The settings, with the metric spelled out."""
    options = options_for(dataset, options, SeasonOptions, keywords)
    if options.published and dataset.period is Period.MONTH:
        raise WaveAtlasError(
            f"The published method needs weekly data, and this is monthly. Use {setting('thresholds', 'calibrated')}."
        )
    return options.changed(metric=dataset.metric(options.metric))
