"""Growth and trend from reports that may be incomplete, withheld or unusual."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Integers
from ..dataset.dataset import Dataset
from ..dataset.measure import Measure
from ..trend import HISTORY, UNCLEAR, UNKNOWN, Observed, observe
from .reports import Mark, marks_of, reports_of

UNKNOWN_VALUE = (Mark.NOT_REPORTED, Mark.SUPPRESSED, Mark.INCOMPLETE)
_DOUBTFUL = (Mark.UNUSUAL, Mark.CORRECTION)


def newest_change(dataset: Dataset, metric: str, flags: Integers) -> Observed:
    """Each place's, in the newest week or month. `flags` are those of `clean(dataset, metric, wary=True)`."""
    reports = reports_of(dataset, metric)
    recent = np.s_[:, -(HISTORY + 1) :]
    return change(reports.values[recent], reports.events[recent], marks_of(reports, flags)[recent], reports.measure)


def change(values: Floats, events: Floats, marks: Integers, measure: Measure) -> Observed:
    """At the last period of (places, periods) arrays.

    A value that is not all there has no growth. If more of it is still to come, the trend is that of the last
    complete period. Beside a backlog or a correction the growth is as reported, but the trend is unclear.
    """
    known = np.where(np.isin(marks, UNKNOWN_VALUE), np.nan, values)
    seen = observe(known[:, -HISTORY:], events[:, -HISTORY:], most=measure.bounds[1])
    trend = np.where(np.isin(marks[:, -2:], _DOUBTFUL).any(axis=1) & (seen.trend != UNKNOWN), UNCLEAR, seen.trend)
    unfinished = marks[:, -1] == Mark.INCOMPLETE
    if unfinished.any() and values.shape[1] > 1:
        before = np.s_[unfinished, :-1]
        trend[unfinished] = change(values[before], events[before], marks[before], measure).trend
    return replace(seen, trend=trend)
