"""The one way to repaired values: each repair that a metric's measure allows, in order.

docs/repairs.md gives each rule in words.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Repair
from ..dataset.series import Series
from . import backlogs, batches, silences
from .corrections import settle_corrections
from .flags import Flag
from .gaps import fill_gaps
from .incomplete import estimate_incomplete, incomplete_periods
from .ledger import Ledger, cells_of
from .positive_counts import PositiveCounts

__all__ = ["Cleaned", "Flag", "clean"]


@dataclass(frozen=True, eq=False)
class Cleaned:
    """For each place, the sum of its reported values plus its `changes` is the sum of these `values`."""

    values: Floats  # (places, periods), in the unit of the reported values: within the measure's bounds, or NaN
    flags: Integers  # (places, periods) of `Flag`
    changes: Floats  # (flags, places): what each kind of repair added to each place's sum; negative if it removed
    incomplete: int  # how many of the newest periods are still being reported


def clean(dataset: Dataset, metric: str, *, cases: Cleaned | None = None, wary: bool = False) -> Cleaned:
    """The repaired values of one metric. They depend on nothing dated later than the dataset's last period.

    Args:
        dataset: The data as it was reported.
        metric: Which of its series.
        cases: The repaired cases, if they are at hand. Other counts fall silent with them.
        wary: Whether a jump in the newest reports counts as a backlog until later ones confirm it.
    """
    series = dataset.series[metric]
    period = dataset.period
    ledger = Ledger(series.values)
    _set_aside_ended(ledger, series)
    withheld = _stand_in_for_withheld(ledger, series)

    incomplete = incomplete_periods(series, period)
    complete = len(dataset.dates) - incomplete
    ended = np.minimum(series.ended, complete)  # The low counts of incomplete periods must not pass for other faults.
    if Repair.CORRECTIONS in series.measure.repairs:
        _repair_counts(ledger, series, withheld, ended, period, wary=wary)
    else:
        _set_aside_impossible(ledger, series)
    fill_gaps(ledger, ended, period)
    if incomplete:
        estimate_incomplete(ledger, complete, series, period)

    if metric != "cases" and "cases" in dataset.series and Repair.SILENCES in series.measure.repairs:
        case_flags = (cases or clean(dataset, "cases")).flags
        ledger.rewrite(silences.silent_with_cases(series.values, case_flags, period).cells, np.nan, Flag.NOT_REPORTING)
    # What the file itself says of these periods outranks whatever a rule made of them.
    _stand_in_for_withheld(ledger, series)
    _set_aside_ended(ledger, series)
    ledger.flags[np.isnan(ledger.values) & (ledger.flags == Flag.NONE)] = Flag.MISSING
    return Cleaned(ledger.values, ledger.flags, ledger.changes, incomplete)


def _set_aside_ended(ledger: Ledger, series: Series) -> None:
    periods = series.values.shape[1]
    if (series.ended < periods).any():
        has_ended = np.arange(periods) >= series.ended[:, None]
        ledger.change(cells_of(has_ended & ~np.isnan(ledger.values)), np.nan, Flag.ENDED)
        ledger.flags[has_ended] = Flag.ENDED


def _stand_in_for_withheld(ledger: Ledger, series: Series) -> Booleans:
    """Give each suppressed value the middle of its bounds. Returns where they are."""
    if series.withheld is None:
        return np.zeros(series.values.shape, dtype=bool)
    middle = series.withheld.mean(axis=0)
    before_the_end = np.arange(middle.shape[1]) < series.ended[:, None]
    withheld: Booleans = np.isfinite(middle) & np.isnan(series.values) & before_the_end
    ledger.rewrite(cells_of(withheld), middle[withheld], Flag.SUPPRESSED)
    return withheld


def _set_aside_impossible(ledger: Ledger, series: Series) -> None:
    """Values outside the measure's bounds, such as more positives than tests, are gaps."""
    most = np.full(len(ledger.values), float(series.measure.bounds[1]))
    for row, measure in series.other_measures.items():
        most[row] = measure.bounds[1]
    ledger.rewrite(cells_of(ledger.values < 0), np.nan, Flag.NEGATIVE)
    ledger.rewrite(cells_of(ledger.values > most[:, None]), np.nan, Flag.IMPOSSIBLE)


def _repair_counts(
    ledger: Ledger, series: Series, withheld: Booleans, ended: Integers, period: Period, *, wary: bool
) -> None:
    counts = ledger.values[:, : ended.max(initial=0)]  # a view, which follows the ledger's changes
    blank = ~(counts >= 0)
    negative = cells_of(counts < 0)
    settle_corrections(ledger, negative, series.opening, period)

    # Decide what each report is.
    reports = PositiveCounts.of(counts, ended, period)
    is_exact = ~withheld[reports.row, reports.at] if series.withheld is not None else np.True_
    spans = np.where(is_exact, batches.batch_spans(reports, blank), 1)
    levels = reports.size / spans
    spikes = backlogs.find_spikes(reports, levels, spans)
    backlog = backlogs.among(spikes, reports, levels)
    if wary:
        backlog |= backlogs.find_unconfirmed(reports, levels, spans)
    usual_levels = backlogs.levelled(reports, levels, backlog)
    silent = silences.before_silences(reports, reports.size, spans, blank)
    if silent[backlog].any():  # A backlog just before true zeros must not make them look like a silence.
        silent[backlog] = silences.before_silences(reports, usual_levels * spans, spans, blank)[backlog]

    # Write the counts anew. A correction hides that period's own cases, if the place ever had any.
    ledger.rewrite(negative, np.where(np.isin(negative[0], reports.row), np.nan, 0), Flag.NEGATIVE)
    batches.spread_batches(ledger, reports, spans)
    ledger.flags[negative] = Flag.NEGATIVE
    before_due = silences.mark_silences(ledger, reports, silent & is_exact, spans)
    backlogs.set_aside(ledger, reports, backlog, usual_levels, spans)
    silences.hold_level(ledger, reports, before_due, usual_levels)
    backlogs.mark(ledger, reports, backlog, spikes)
    backlogs.spread_recurring(ledger, reports, backlog, excess=reports.size - usual_levels * spans)
    ledger.flags[negative] = Flag.NEGATIVE
