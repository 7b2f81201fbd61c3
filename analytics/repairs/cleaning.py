"""The one way to repaired values: each repair that a metric's measure allows, in order.

docs/repairs.md gives each rule in words.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Repair
from ..dataset.series import Series
from . import backlogs, batches, silences
from .corrections import settle_corrections
from .flags import Flag
from .gaps import fill_gaps
from .positive_counts import PositiveCounts

__all__ = ["Cleaned", "Flag", "clean"]


@dataclass(frozen=True, eq=False)
class Cleaned:
    values: Floats  # (places, periods), in the unit of the reported values: never negative, NaN if unknown
    flags: Integers  # (places, periods) of `Flag`


def clean(dataset: Dataset, metric: str, *, cases: Cleaned | None = None, wary: bool = False) -> Cleaned:
    """The repaired values of one metric.

    Args:
        dataset: The data as it was reported.
        metric: Which of its series.
        cases: The repaired cases, if they are at hand. Other metrics fall silent with them.
        wary: Whether a jump in the newest reports counts as a backlog until later ones confirm it.
    """
    series = dataset.series[metric]
    has_ended = np.arange(len(dataset.dates)) >= series.ended[:, None]
    values = np.where(has_ended, np.nan, series.values)
    flags = np.zeros(values.shape, dtype=np.int8)

    negative = values < 0
    if Repair.CORRECTIONS in series.measure.repairs:
        _repair_counts(values, flags, series, dataset.period, wary=wary)
    else:
        values[negative] = np.nan
    fill_gaps(values, flags, series.ended, dataset.period)
    flags[negative] = Flag.NEGATIVE
    flags[has_ended] = Flag.ENDED

    if metric != "cases" and "cases" in dataset.series and Repair.SILENCES in series.measure.repairs:
        case_flags = (cases or clean(dataset, "cases")).flags
        silent = silences.silent_with_cases(series.values, case_flags, dataset.period) & ~has_ended
        values[silent] = np.nan
        flags[silent] = Flag.NOT_REPORTING
    flags[np.isnan(values) & (flags == Flag.NONE)] = Flag.MISSING
    return Cleaned(values, flags)


def _repair_counts(counts: Floats, flags: Integers, series: Series, period: Period, *, wary: bool) -> None:
    negative = counts < 0
    blank = negative | np.isnan(counts)
    settle_corrections(counts, negative, series.opening, period)

    # Decide what each report is.
    reports = PositiveCounts.of(counts, series.ended, period)
    spans = batches.batch_spans(reports, blank)
    levels = reports.size / spans
    silent = silences.before_silences(reports, reports.size, spans)
    backlog = backlogs.find_backlogs(reports, levels, spans)
    if wary:
        backlog |= backlogs.find_unconfirmed(reports, levels, spans)
    backlogs.level_out(reports, levels, backlog)
    if silent[backlog].any():  # A backlog just before true zeros must not make them look like a silence.
        silent[backlog] = silences.before_silences(reports, levels * spans, spans)[backlog]

    # Write the counts anew.
    positive = counts > 0
    counts[negative & positive.any(axis=1, keepdims=True)] = np.nan  # A correction hides that period's own cases.
    counts[positive] = levels
    batches.spread_batches(counts, flags, reports, levels, spans)
    silences.mark_silences(counts, flags, reports, silent, levels, spans)
    flags[reports.row[backlog], reports.at[backlog]] = Flag.BACKLOG
    backlogs.spread_recurring(counts, flags, reports, backlog, excess=reports.size - levels * spans)
