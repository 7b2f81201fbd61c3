"""Repair the faults of surveillance data: corrections, batched reports, backlogs and silences.

docs/data.md gives each rule in words.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Booleans, Floats, Integers
from .dataset import MILLION, Dataset

LONGEST_BATCH = 31  # days that one report can cover
PATIENCE = 14  # days with no report that are a delay, not yet a silence
NEIGHBOURS = 10  # reports on each side that a report is compared with
BACKLOG_FACTOR = 4
FEW = 5  # fewer expected counts than this can be absent by chance


class Flag(IntEnum):
    """Why a cleaned count differs from the reported one."""

    NONE = 0
    NEGATIVE = 1
    BACKLOG = 2
    BATCHED = 3
    ESTIMATED = 4
    NOT_REPORTING = 5
    ENDED = 6
    MISSING = 7

    @property
    def label(self) -> str:
        return "" if self is Flag.NONE else self.name.lower().replace("_", " ")


@dataclass(frozen=True, eq=False)
class Cleaned:
    values: Floats  # (places, periods), in the unit of the reported values: never negative, NaN if unknown
    flags: Integers  # (places, periods) of `Flag`


def clean(dataset: Dataset, metric: str) -> Cleaned:
    """The repaired counts of one metric."""
    counts = dataset.counts[metric]
    # The rules weigh numbers of people, so rates are turned back into counts.
    people = (
        dataset.places["population"].fillna(MILLION).to_numpy() / counts.per
        if counts.per
        else np.ones(len(dataset.places))
    )
    values = counts.values * people[:, None]
    flags = np.zeros(values.shape, dtype=np.int8)
    for series, marks, opening, ended in zip(values, flags, counts.opening * people, counts.ended, strict=True):
        _clean_series(series[:ended], marks[:ended], opening, dataset.period)
        marks[ended:] = Flag.ENDED

    # When a place stops reporting cases, the zero deaths that follow are silence too.
    if metric != "cases" and "cases" in dataset.counts:
        silent = _long_runs(
            (clean(dataset, "cases").flags == Flag.NOT_REPORTING) & ~(counts.values > 0), dataset.period
        )
        silent &= flags != Flag.ENDED
        values[silent], flags[silent] = np.nan, Flag.NOT_REPORTING
    flags[np.isnan(values) & (flags == Flag.NONE)] = Flag.MISSING
    return Cleaned(values / people[:, None], flags)


def _long_runs(marked: Booleans, period: int) -> Booleans:
    """Keep the runs of True that outlast `PATIENCE`."""
    edges = np.diff(np.pad(marked, ((0, 0), (1, 1))).astype(np.int8), axis=1)
    kept = np.zeros_like(marked)
    for (row, start), (_, stop) in zip(np.argwhere(edges == 1), np.argwhere(edges == -1), strict=True):
        kept[row, start:stop] = (stop - start) * period > PATIENCE
    return kept


def _clean_series(series: Floats, flags: Integers, opening: float, period: int) -> None:
    negative = np.flatnonzero(series < 0)
    reported = series.copy()
    series[negative] = 0
    for at in negative.tolist():
        _settle_correction(series, at, -reported[at], opening, period)
    blank = np.isnan(reported)
    blank[negative] = True
    reports = np.flatnonzero(series > 0)
    if len(reports):
        sizes = series[reports]
        spans = _spans(reports, sizes, blank, period)
        levels = sizes / spans
        silent = _silences(reports, sizes, spans, len(series), period)
        backlog = _backlogs(levels, spans, period)
        if backlog.any():
            levels[backlog] = np.interp(reports[backlog], reports[~backlog], levels[~backlog])
            # A backlog just before true zeros must not make them look like a silence.
            silent[backlog] = _silences(reports, levels * spans, spans, len(series), period)[backlog]

        owner = np.repeat(np.arange(len(reports)), spans)
        covered = reports[owner] - (np.cumsum(spans)[owner] - 1 - np.arange(len(owner)))
        series[negative] = np.nan
        series[covered] = levels[owner]
        flags[covered[spans[owner] > 1]] = Flag.BATCHED
        _mark_silences(series, flags, reports, levels, spans, silent, period)
        flags[reports[backlog]] = Flag.BACKLOG
        _spread_recurring(series, flags, reports[backlog], (sizes - levels * spans)[backlog], period)
    _bridge_blanks(series, flags, period)
    flags[negative] = Flag.NEGATIVE


def _settle_correction(series: Floats, at: int, deficit: float, opening: float, period: int) -> None:
    """Take a negative count from the excess that it reverses, and the rest from all earlier periods."""
    reach = max(PATIENCE // period, 3)
    reports = np.flatnonzero(series > 0)
    split = int(np.searchsorted(reports, at))
    near = reports[max(split - reach, 0) : split + reach]
    if len(near):
        largest = near[series[near].argmax()]
        others = series[near[near != largest]]
        excess = series[largest] - (np.median(others) if len(others) else 0)
        adjacent = abs(largest - at) <= reach or (split < len(reports) and largest == reports[split])
        if adjacent and excess >= deficit / 2 and series[largest] >= 2 * others.max(initial=0):
            series[largest] -= min(excess, deficit)
            deficit -= min(excess, deficit)
    earlier = np.nansum(series[:at]) + opening
    if 0 < deficit <= earlier / 2:  # A larger one is a reset, such as a new season's, or reaches back before the data.
        series[:at] *= 1 - deficit / earlier


def _recent_level(reports: Integers, sizes: Floats, period: int) -> Floats:
    """At each report: the mean per period since the last report that is at least a week older."""
    running = np.concatenate([[0], np.cumsum(sizes)])
    base = np.searchsorted(reports, reports - max(7 // period, 2), side="right") - 1
    since = np.where(base >= 0, reports[base], reports[0] - 1)
    level: Floats = (running[1:] - running[base + 1]) / np.minimum(reports - since, LONGEST_BATCH // period)
    return level


def _spans(reports: Integers, sizes: Floats, blank: Booleans, period: int) -> Integers:
    """How many periods each report covers: more than one if it closes a batch."""
    gap, level, closing = np.diff(reports) - 1, _recent_level(reports, sizes, period)[:-1], sizes[1:]
    # The zeros before it were improbable, and it makes up for some of them.
    expected = level * (gap + 1)
    batch = (gap > 0) & ((gap + 1) * period <= LONGEST_BATCH) & (expected >= FEW)
    batch &= (gap * period <= PATIENCE) | (closing >= expected / 4)
    # After blanks or many zeros, a report of the usual size covers only itself: the gap is simply unknown.
    all_blank = np.diff(np.cumsum(blank)[reports]) == gap
    regular = np.concatenate([gap[:1] == 1, gap[:-1] == 0])
    skipped = regular & (all_blank | ((gap >= 4) & (level >= 4 * FEW)))
    batch &= ~(skipped & (closing < level * np.sqrt(gap + 1)))
    spans = np.concatenate([[1], np.where(batch, gap + 1, 1)])
    if len(reports) > 2 and spans[1] == spans[2] and reports[0] + 1 >= spans[1] > 1 and sizes[0] * 2 >= sizes[1]:
        spans[0] = spans[1]  # In batches from the very start.
    return spans


def _silences(reports: Integers, sizes: Floats, spans: Integers, periods: int, period: int) -> Booleans:
    """Whether the gap after each report is a silence, and not a batch or a true zero."""
    days_after = (np.diff(reports, append=periods) - np.append(spans[1:], 1)) * period
    daily = _recent_level(reports, sizes, period) / period
    # An outbreak that dies out is brief, or ends in small, steadily falling or much reduced reports.
    recent = sliding_window_view(np.pad(sizes, (9, 0)), 10)
    tapering = (np.diff(recent[:, -4:]) < 0).all(axis=1) & (sizes * 3 <= recent[:, -4]) & (sizes < 10 * period)
    brief = (reports - reports[0]) * period < 28
    died_out = (tapering | brief | (sizes * 20 < recent.max(axis=1))) & (daily < 30)
    sustained = (np.arange(len(reports)) >= 2) & (daily >= 2) & ((sizes >= 10) | (daily >= 10))
    silent: Booleans = (days_after > 0) & sustained & ~died_out
    # A long gap that ends in one lump was a silence too.
    following = np.append(sizes[2:], np.inf)[: len(sizes) - 1]
    lump = (sizes[1:] >= 100) & (sizes[1:] > BACKLOG_FACTOR * following) & (np.cumsum(sizes)[:-1] >= 100)
    silent[:-1] |= (days_after[:-1] > LONGEST_BATCH) & lump
    # A stray report in the middle of a silence does not end it.
    long = silent & (days_after > PATIENCE)
    for at in np.flatnonzero((days_after > PATIENCE) & ~silent):
        long[at] = silent[at] = long[max(at - 2, 0) : at].any()
    return silent


def _backlogs(levels: Floats, spans: Integers, period: int) -> Booleans:
    """Reports far above those on both sides. A surge that lasts has high neighbours, and is left alone."""
    if len(levels) < 5:
        return np.zeros(len(levels), dtype=bool)
    # An outbreak can multiply in a week as it cannot in a day. And nothing yet shows whether the newest
    # report will last, so it must stand out much more, and more still if the counts were already rising.
    days = spans * period
    factor = np.where(days >= 7, 2.0, 1.0) * BACKLOG_FACTOR
    factor[-1] = (20 if days[-1] >= 7 else 10) * max(levels[-2] / levels[-5:-2].max(), 1)
    around = sliding_window_view(np.pad(levels, NEIGHBOURS), 2 * NEIGHBOURS + 1)
    # A report that is not well above one of the two next to it cannot qualify.
    rows = np.flatnonzero(levels > BACKLOG_FACTOR * np.minimum(around[:, NEIGHBOURS - 1], around[:, NEIGHBOURS + 1]))
    ranked = np.sort(np.delete(around[rows], NEIGHBOURS, axis=1), axis=1)
    alone = levels[rows] > factor[rows] * ranked[:, -1]
    one_of_two = (levels[rows] > 10 * ranked[:, -2]) & (rows < len(levels) - 3) & (days[rows] < 7)
    found = np.zeros(len(levels), dtype=bool)
    found[rows] = (alone | one_of_two) & (levels[rows] * spans[rows] >= 4 * FEW)
    return found


def _spread_recurring(series: Floats, flags: Integers, backlogs: Integers, excess: Floats, period: int) -> None:
    """Like-sized backlogs within a few weeks are batches among a daily trickle, so their counts are kept."""
    intervals = np.diff(backlogs)
    alike = np.maximum(excess[1:], excess[:-1]) <= 2 * np.minimum(excess[1:], excess[:-1])
    pairs = np.flatnonzero(alike & (intervals * period >= 7) & (intervals * period <= LONGEST_BATCH + 7))
    for at, span in {each: intervals[pair] for pair in pairs for each in (pair, pair + 1)}.items():
        covered = slice(max(backlogs[at] - span + 1, 0), backlogs[at] + 1)
        series[covered] += excess[at] / span
        flags[covered] = np.where(np.isnan(series[covered]), flags[covered], Flag.BATCHED)


def _mark_silences(
    series: Floats, flags: Integers, reports: Integers, levels: Floats, spans: Integers, silent: Booleans, period: int
) -> None:
    for at in np.flatnonzero(silent):
        last = at == len(reports) - 1
        start, stop = reports[at] + 1, len(series) if last else reports[at + 1]
        if (stop - start) * period > max(PATIENCE, min(spans[at] * period + 7, LONGEST_BATCH)):
            # The report that ends a silence covers an unknown part of it.
            series[start : stop + 1], flags[start : stop + 1] = np.nan, Flag.NOT_REPORTING
        elif last:  # The next report is merely due: assume that the last week's level holds.
            week = series[max(start - max(7 // period, 1), 0) : start]
            series[start:], flags[start:] = np.nanmean(np.append(week, levels[at])), Flag.ESTIMATED
        else:
            series[start:stop] = np.nan


def _bridge_blanks(series: Floats, flags: Integers, period: int) -> None:
    """Interpolate short runs of unknown periods. Longer ones are a silence; those at the start stay unknown."""
    known = np.flatnonzero(~np.isnan(series))
    if len(known) in (0, len(series)):
        return
    unknown = np.flatnonzero(np.isnan(series))
    unknown = unknown[unknown > known[0]]
    following = np.searchsorted(known, unknown)
    run = np.append(known, len(series))[following] - known[following - 1] - 1
    short = run * period <= PATIENCE
    series[unknown[short]] = np.interp(unknown[short], known, series[known])
    flags[unknown] = np.where(short, Flag.ESTIMATED, Flag.NOT_REPORTING)
