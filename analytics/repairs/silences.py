"""Zeros that mean that a place stopped reporting, and not that it had no cases."""

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..dataset.calendar import Period
from .backlogs import BACKLOG_FACTOR
from .flags import Flag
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

_LUMP = 100  # cases: fewer, after a long gap or in all before it, can be one cluster
_STRAY_REPORTS = 2  # that can come between two long gaps without showing that reporting has resumed


def before_silences(reports: PositiveCounts, sizes: Floats, spans: Integers) -> Booleans:
    """Whether the gap after each report is a silence, and not a batch or a true zero."""
    which = reports.before_gaps
    covered_by_next = reports.near(spans, which, 1, outside=1)
    gap_days = reports.in_days(reports.next_at[which] - reports.at[which] - covered_by_next)
    which = which[gap_days > 0]
    gap_days = gap_days[gap_days > 0]

    daily = reports.recent_level(sizes, which) / reports.period.days
    silent = np.zeros(len(reports), dtype=bool)
    silent[which] = _was_sustained(reports, sizes, which, daily) & ~_died_out(reports, sizes, which, daily)
    silent[_before_lumps(reports, sizes, which[gap_days > LONGEST_BATCH_DAYS])] = True
    return silent | _with_strays(reports, silent, which[gap_days > PATIENCE_DAYS])


def _was_sustained(reports: PositiveCounts, sizes: Floats, which: Integers, daily: Floats) -> Booleans:
    established = which - reports.first[which] >= _SUSTAINED_REPORTS
    substantial = (sizes[which] >= _SUBSTANTIAL) | (daily >= _SUBSTANTIAL)
    sustained: Booleans = established & (daily >= _SUSTAINED_DAILY) & substantial
    return sustained


def _died_out(reports: PositiveCounts, sizes: Floats, which: Integers, daily: Floats) -> Booleans:
    size = sizes[which]
    recent = reports.near(sizes, which, np.arange(1 - _REDUCED_REPORTS, 1))
    much_reduced = size * _REDUCED_FACTOR < recent.max(axis=1)

    last_few = recent[:, -_TAPER_REPORTS:]
    fell_steadily = (np.diff(last_few) < 0).all(axis=1) & (size * _TAPER_FACTOR <= last_few[:, 0])
    tapered = fell_steadily & (size < _SUBSTANTIAL * reports.period.days)

    brief = reports.in_days(reports.at[which] - reports.at[reports.first[which]]) < _BRIEF_DAYS
    died_out: Booleans = (brief | tapered | much_reduced) & (daily < _TOO_MANY_TO_VANISH)
    return died_out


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
        found = just_before.any(axis=1)
    return before_long_silence


def mark_silences(
    counts: Floats, flags: Integers, reports: PositiveCounts, silent: Booleans, levels: Floats, spans: Integers
) -> None:
    """Make the zeros after each `silent` report unknown. Short gaps between two reports are left for `fill_gaps`."""
    which = np.flatnonzero(silent)
    gaps = Runs(reports.row[which], reports.at[which] + 1, reports.next_at[which])
    counts[gaps.cells] = np.nan

    # A place that reports in batches is late only a week after its next one was due.
    patience = np.clip(reports.in_days(spans[which]) + WEEK_DAYS, PATIENCE_DAYS, LONGEST_BATCH_DAYS)
    is_long = reports.in_days(gaps.length) > patience
    long = gaps[is_long]
    # The report that ends a silence covers an unknown part of it, so it is unknown too.
    unknown = Runs(long.row, long.start, np.minimum(long.stop + 1, reports.ended[long.row]))
    counts[unknown.cells] = np.nan
    flags[unknown.cells] = Flag.NOT_REPORTING

    is_due = ~is_long & (which == reports.last[which])
    _hold_level(counts, flags, gaps[is_due], levels[which[is_due]], reports.period)


def _hold_level(counts: Floats, flags: Integers, due: Runs, last_levels: Floats, period: Period) -> None:
    """Where the next report is merely due, assume that the last week's level holds."""
    last_week = due.start[:, None] + np.arange(-period.nearest_to(WEEK_DAYS), 0)
    known = np.where(last_week >= 0, counts[due.row[:, None], last_week.clip(0)], np.nan)
    level = np.nanmean(np.column_stack([known, last_levels]), axis=1)
    counts[due.cells] = due.each_cell(level)
    flags[due.cells] = Flag.ESTIMATED


def silent_with_cases(reported: Floats, case_flags: Integers, period: Period) -> Booleans:
    """When a place stops reporting cases, the zero deaths that follow are a silence too."""
    runs = Runs.of((case_flags == Flag.NOT_REPORTING) & ~(reported > 0))
    silent = np.zeros(reported.shape, dtype=bool)
    silent[runs[runs.length > period.within(PATIENCE_DAYS)].cells] = True
    return silent
