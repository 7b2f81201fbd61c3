"""Zeros that mean that a place stopped reporting, and not that it had no cases."""

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..dataset.calendar import Period
from .backlogs import BACKLOG_FACTOR
from .flags import Flag
from .ledger import Ledger
from .positive_counts import PositiveCounts
from .runs import Runs
from .thresholds import LONGEST_BATCH_DAYS, PATIENCE_DAYS, WEEK_DAYS

# Transmission was sustained, so that it would not stop of itself, if there were
_SUSTAINED_REPORTS = 2  # this many reports before the last one,
_SUSTAINED_DAILY = 2  # this many cases a day, so that two weeks of zeros are far beyond chance,
_SUBSTANTIAL = 10  # and this many a day, or in the last report: a few a day may be one chain of infections.

# An outbreak may have died out if it had
_TOO_MANY_TO_VANISH = 30  # fewer cases a day than this, and one of three signs.
_BRIEF_DAYS = 28  # 1. It lasted under four weeks, as one cluster does.
_TAPER_REPORTS = 4  # 2. This many last reports each fell,
_TAPER_FACTOR = 3  # by this factor in all, to under `_SUBSTANTIAL` a day.
_REDUCED_FACTOR = 20  # 3. The last report is this many times below the highest
_REDUCED_REPORTS = 10  # of this many.
# In weeks and months there are two more, since a season or a short outbreak does end between two reports.
_UNBROKEN_REPORTS = 3  # 4. It had not run for this many in a row, each `_SUBSTANTIAL`.
_HALVED_REPORTS = 6  # 5. The last report is at most half the highest of this many.

_LUMP = 100  # cases: fewer, after a long gap or in all before it, can be one cluster
_STRAY_REPORTS = 2  # that can come between two long gaps without showing that reporting has resumed


def before_silences(reports: PositiveCounts, sizes: Floats, spans: Integers, blank: Booleans) -> Booleans:
    """Whether the gap after each report is a silence, and not a batch or a true zero."""
    which = reports.before_gaps
    covered_by_next = reports.near(spans, which, 1, outside=1)
    gap_days = reports.in_days(reports.next_at[which] - reports.at[which] - covered_by_next)
    which = which[gap_days > 0]
    gap_days = gap_days[gap_days > 0]

    daily = reports.recent_level(sizes, which) / reports.period.days
    died_out = _died_out(reports, sizes, which)
    if reports.period is not Period.DAY:
        died_out |= _was_ending(reports, sizes, spans, which)
        daily = np.minimum(daily, sizes[which] / reports.in_days(spans[which]))  # The report before may be far higher.
    silent = np.zeros(len(reports), dtype=bool)
    silent[which] = _was_sustained(reports, sizes, which, daily) & ~(died_out & (daily < _TOO_MANY_TO_VANISH))

    if reports.period is Period.DAY:
        silent[_before_lumps(reports, sizes, which[gap_days > LONGEST_BATCH_DAYS])] = True
    else:
        # A place that leaves a blank when it does not report, as in the off season, means the zeros that it writes.
        leaves_a_blank = blank[reports.row[which], reports.at[which] + 1] & (spans[which] == 1)
        silent[which[leaves_a_blank]] = False
    if reports.period is Period.MONTH:  # Months with none between months with a few are how a rare disease looks.
        return silent
    return silent | _with_strays(reports, silent, which[gap_days > PATIENCE_DAYS])


def _was_sustained(reports: PositiveCounts, sizes: Floats, which: Integers, daily: Floats) -> Booleans:
    established = which - reports.first[which] >= _SUSTAINED_REPORTS
    substantial = (sizes[which] >= _SUBSTANTIAL) | (daily >= _SUBSTANTIAL)
    sustained: Booleans = established & (daily >= _SUSTAINED_DAILY) & substantial
    return sustained


def _died_out(reports: PositiveCounts, sizes: Floats, which: Integers) -> Booleans:
    size = sizes[which]
    recent = reports.near(sizes, which, np.arange(1 - _REDUCED_REPORTS, 1))
    much_reduced = size * _REDUCED_FACTOR < recent.max(axis=1)

    last_few = recent[:, -_TAPER_REPORTS:]
    fell_steadily = (np.diff(last_few) < 0).all(axis=1) & (size * _TAPER_FACTOR <= last_few[:, 0])
    tapered = fell_steadily & (size < _SUBSTANTIAL * reports.period.days)

    brief = reports.in_days(reports.at[which] - reports.at[reports.first[which]]) < _BRIEF_DAYS
    died_out: Booleans = brief | tapered | much_reduced
    return died_out


def _was_ending(reports: PositiveCounts, sizes: Floats, spans: Integers, which: Integers) -> Booleans:
    last_few = np.arange(1 - _UNBROKEN_REPORTS, 1)
    periods_between = np.diff(reports.near(reports.at, which, last_few))
    in_a_row = (periods_between == reports.near(spans, which, last_few[1:])).all(axis=1)
    unbroken = in_a_row & (reports.near(sizes, which, last_few) >= _SUBSTANTIAL).all(axis=1)
    highest = reports.near(sizes, which, np.arange(1 - _HALVED_REPORTS, 1)).max(axis=1)
    ending: Booleans = ~unbroken | (sizes[which] <= highest / 2)
    return ending


def _before_lumps(reports: PositiveCounts, sizes: Floats, before_long_gaps: Integers) -> list[int]:
    """A long gap that ends in one lump of cases was a silence, however gently it began."""
    lump = reports.near(sizes, before_long_gaps, 1)
    after_it = reports.near(sizes, before_long_gaps, 2, outside=np.inf)
    ends_in_a_lump = (lump >= _LUMP) & (lump > BACKLOG_FACTOR * after_it)
    candidates = before_long_gaps[ends_in_a_lump].tolist()
    return [report for report in candidates if sizes[reports.first[report] : report + 1].sum() >= _LUMP]


def _with_strays(reports: PositiveCounts, silent: Booleans, before_long_gaps: Integers) -> Booleans:
    """The reports before long silences, and the stray ones in the middle of a silence, which do not end it."""
    before_long_silence = np.zeros_like(silent)
    undecided = before_long_gaps
    found = silent[undecided]
    while found.any():
        before_long_silence[undecided[found]] = True
        undecided = undecided[~found]
        just_before = reports.near(before_long_silence, undecided, np.arange(-_STRAY_REPORTS, 0), outside=False)
        found = np.asarray(just_before.any(axis=1))
    return before_long_silence


def mark_silences(ledger: Ledger, reports: PositiveCounts, silent: Booleans, spans: Integers) -> Integers:
    """Make the zeros after each `silent` report unknown. Short gaps between two reports are left for `fill_gaps`.

    Returns those of the reports that are their place's last, and whose successor is merely due.
    """
    which = np.flatnonzero(silent)
    gaps = reports.gaps_after(which)
    ledger.change(gaps.cells, np.nan, Flag.NOT_REPORTING)

    # A place that reports in batches is late only a week after its next one was due.
    patience = np.clip(reports.in_days(spans[which]) + WEEK_DAYS, PATIENCE_DAYS, LONGEST_BATCH_DAYS)
    is_long = (reports.in_days(gaps.length) > patience) | (reports.period is Period.MONTH)  # too long to estimate
    long = gaps[is_long]
    if reports.period is Period.DAY:  # The day that ends a silence covers an unknown part of it, so it is unknown too.
        long = Runs(long.row, long.start, np.minimum(long.stop + 1, reports.ended[long.row]))
    ledger.stand_in(long.cells, np.nan, Flag.NOT_REPORTING)
    before_due: Integers = which[~is_long & (which == reports.last[which])]
    return before_due


def hold_level(ledger: Ledger, reports: PositiveCounts, which: Integers, levels: Floats) -> None:
    """After these reports, assume that the last week's level holds."""
    due = reports.gaps_after(which)
    last_week = due.start[:, None] + np.arange(-reports.period.nearest_to(WEEK_DAYS), 0)
    known = np.where(last_week >= 0, ledger.values[due.row[:, None], last_week.clip(0)], np.nan)
    level = np.nanmean(np.column_stack([known, levels[which]]), axis=1)
    ledger.stand_in(due.cells, due.each_cell(level), Flag.ESTIMATED)


def silent_with_cases(reported: Floats, case_flags: Integers, period: Period) -> Runs:
    """When a place stops reporting cases, the zero deaths that follow are a silence too."""
    runs = Runs.of((case_flags == Flag.NOT_REPORTING) & ~(reported > 0))
    return runs[runs.length > period.within(PATIENCE_DAYS)]
