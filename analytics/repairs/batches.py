"""Reports that hold the cases of several periods, as when a daily series turns weekly."""

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..dataset.calendar import Period
from .flags import Flag
from .ledger import Ledger
from .positive_counts import PositiveCounts
from .thresholds import FEW, LONGEST_BATCH_DAYS, PATIENCE_DAYS, SIZEABLE

_LEAST_CATCHING_UP = 0.25  # of the cases expected in a long gap: a report with fewer does not cover it
_MANY_ZEROS = 4  # periods: more than a long weekend, after which the next report may well cover only itself
_LEAST_FIRST_BATCH = 0.5  # of the second batch: a smaller first report is the start of the outbreak


def batch_spans(reports: PositiveCounts, blank: Booleans) -> Integers:
    """How many periods each report covers: more than one if it closes a batch. A month's count is always its own."""
    spans = np.ones(len(reports), dtype=np.int64)
    if reports.period is Period.MONTH:
        return spans
    before_gaps = reports.before_gaps
    before = before_gaps[before_gaps < reports.last[before_gaps]]  # those whose gap ends in a report
    closing = before + 1
    span = reports.at[closing] - reports.at[before]
    if reports.period is Period.DAY:
        is_batch = _catches_up(reports, before, span, blank)
    else:
        is_batch = _plainly_catches_up(reports, before, span)
    spans[closing[is_batch]] = span[is_batch]
    _include_first_reports(reports, before[before == reports.first[before]], spans)
    return spans


def _catches_up(reports: PositiveCounts, before: Integers, span: Integers, blank: Booleans) -> Booleans:
    """Whether the zeros after each of these reports were improbable, and the next report makes up for them."""
    gap = span - 1
    closing_size = reports.size[before + 1]
    level = reports.recent_level(reports.size, before)
    expected = level * span
    improbable = (expected >= FEW) & (reports.in_days(span) <= LONGEST_BATCH_DAYS)
    makes_up = (reports.in_days(gap) <= PATIENCE_DAYS) | (closing_size >= expected * _LEAST_CATCHING_UP)

    # Where a place that reports in every period leaves blanks or many zeros, it may simply have skipped them.
    is_first = before == reports.first[before]
    was_regular = np.where(is_first, gap == 1, reports.at[before] - reports.at[before - 1] == 1)
    many_zeros = (gap >= _MANY_ZEROS) & (level >= SIZEABLE)
    may_have_skipped = was_regular & (_gap_is_blank(reports, before, blank) | many_zeros)
    covers_only_itself = closing_size < _midway(level, span)
    is_batch: Booleans = improbable & makes_up & ~(may_have_skipped & covers_only_itself)
    return is_batch


def _plainly_catches_up(reports: PositiveCounts, before: Integers, span: Integers) -> Booleans:
    """The same for weeks, in which a zero is usually true, so that the evidence must be plain on both sides."""
    closing = before + 1
    gap = span - 1
    level_before = reports.recent_level(reports.size, before)
    improbable = (level_before * gap >= SIZEABLE) & (reports.in_days(gap) < LONGEST_BATCH_DAYS)
    level_after = reports.near(reports.size, closing, 1) / (reports.next_at[closing] - reports.at[closing])
    makes_up: Booleans = reports.size[closing] >= _midway(np.maximum(level_before, level_after), span)
    return improbable & makes_up


def _midway(level: Floats, span: Integers) -> Floats:
    """Halfway, on a log scale, between one period's cases and those of the whole span."""
    return level * np.sqrt(span)


def _gap_is_blank(reports: PositiveCounts, before: Integers, blank: Booleans) -> Booleans:
    blanks_so_far = np.cumsum(blank, axis=1, dtype=np.int32)
    row = reports.row[before]
    opens = reports.at[before]
    closes = reports.at[before + 1]
    all_blank: Booleans = blanks_so_far[row, closes] - blanks_so_far[row, opens] == closes - opens - 1
    return all_blank


def _include_first_reports(reports: PositiveCounts, first: Integers, spans: Integers) -> None:
    """A place whose second and third reports are like batches was reporting that way from its first."""
    second_span = reports.near(spans, first, 1)
    same_rhythm = second_span == reports.near(spans, first, 2)
    fits_the_calendar = reports.at[first] + 1 >= second_span
    like_sized = reports.size[first] >= reports.size[first + 1] * _LEAST_FIRST_BATCH
    is_batch = same_rhythm & fits_the_calendar & like_sized
    spans[first[is_batch]] = second_span[is_batch]


def spread_batches(ledger: Ledger, reports: PositiveCounts, spans: Integers) -> None:
    """Share each batch evenly among the periods that it covers."""
    batches = np.flatnonzero(spans > 1)
    covered = reports.covered_by(batches, spans)
    ledger.rewrite(covered.cells, covered.each_cell(reports.size[batches] / spans[batches]), Flag.BATCHED)
