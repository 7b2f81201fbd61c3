"""Repair the faults of surveillance data: corrections, batched reports, backlogs and silences.

docs/data.md gives each rule in words.
"""

from dataclasses import dataclass
from statistics import median

import numpy as np

from ..arrays import Booleans, Floats, Integers, ratio
from ..dataset.dataset import Dataset
from ..dataset.measure import MILLION
from ..phrases import Labelled
from .positive_counts import LONGEST_BATCH, PATIENCE, Reports, backlogs, batch_spans, before_silences, unconfirmed

_THINLY = 0.02  # the most of each earlier count that a correction takes, if there are enough of them


class Flag(Labelled):
    """Why a cleaned count differs from the reported one."""

    NONE = 0
    NEGATIVE = 1
    BACKLOG = 2
    BATCHED = 3
    ESTIMATED = 4
    NOT_REPORTING = 5
    ENDED = 6
    MISSING = 7


@dataclass(frozen=True, eq=False)
class Cleaned:
    values: Floats  # (places, periods), in the unit of the reported values: never negative, NaN if unknown
    flags: Integers  # (places, periods) of `Flag`


def clean(dataset: Dataset, metric: str, *, cases: Cleaned | None = None, wary: bool = False) -> Cleaned:
    """The repaired counts of one metric. Other metrics depend on the repaired `cases`, which may be at hand.

    If `wary`, a jump in the newest reports counts as a backlog until later ones confirm it.
    """
    counts = dataset.series[metric]
    # The rules weigh numbers of people, so rates are turned back into counts.
    people = (
        dataset.places["population"].fillna(MILLION).to_numpy() / counts.measure.per
        if counts.measure.per
        else np.ones(len(dataset.places))
    )
    values = counts.values * people[:, None]
    over = np.arange(values.shape[1]) >= counts.ended[:, None]
    values[over] = np.nan
    flags = np.zeros(values.shape, dtype=np.int8)
    _repair(values, flags, counts.opening * people, counts.ended, dataset.period.days, wary)
    flags[over] = Flag.ENDED

    # When a place stops reporting cases, the zero deaths that follow are silence too.
    if metric != "cases" and "cases" in dataset.series:
        no_cases = (cases or clean(dataset, "cases")).flags == Flag.NOT_REPORTING
        silent = _long_runs(no_cases & ~(counts.values > 0), dataset.period.days) & ~over
        values[silent], flags[silent] = np.nan, Flag.NOT_REPORTING
    flags[np.isnan(values) & (flags == Flag.NONE)] = Flag.MISSING
    return Cleaned(values / people[:, None], flags)


def _runs(marked: Booleans) -> tuple[Integers, Integers, Integers]:
    """The row, start and stop of each run of True."""
    width = marked.shape[1] + 1
    edges = np.flatnonzero(np.diff(marked, axis=1, prepend=False, append=False))
    return edges[::2] // width, edges[::2] % width, edges[1::2] % width


def _cells(row: Integers, start: Integers, stop: Integers) -> tuple[Integers, tuple[Integers, Integers]]:
    """For each cell of some runs: which run it is in, and its row and period."""
    run = np.repeat(np.arange(len(row)), stop - start)
    return run, (row[run], (stop - np.cumsum(stop - start))[run] + np.arange(len(run)))


def _long_runs(marked: Booleans, period: int) -> Booleans:
    """Keep the runs of True that outlast `PATIENCE`."""
    row, start, stop = _runs(marked)
    long, kept = (stop - start) * period > PATIENCE, np.zeros_like(marked)
    kept[_cells(row[long], start[long], stop[long])[1]] = True
    return kept


def _repair(values: Floats, flags: Integers, opening: Floats, ended: Integers, period: int, wary: bool) -> None:
    negative, blank = values < 0, ~(values >= 0)
    deficits = -values[negative]
    values[negative] = 0
    for (row, at), deficit in zip(np.argwhere(negative).tolist(), deficits.tolist(), strict=True):
        _settle_correction(values[row], at, deficit, opening[row], period)
    positive = values > 0
    places, periods = np.nonzero(positive)
    reports = Reports(places, periods, values[positive], ended, period)
    spans = batch_spans(reports, blank)
    levels = reports.size / spans
    silent, backlog = before_silences(reports, reports.size, spans), backlogs(reports, levels, spans)
    if wary:
        backlog |= unconfirmed(reports, levels, spans)
    rows = np.unique(reports.row[backlog])
    own = [slice(*ends) for ends in np.searchsorted(reports.row, rows[:, None] + [0, 1]).tolist()]
    for part in own:
        times, found = reports.at[part], backlog[part]
        levels[part][found] = np.interp(times[found], times[~found], levels[part][~found])
    if silent[backlog].any():  # A backlog just before true zeros must not make them look like a silence.
        silent[backlog] = before_silences(reports, levels * spans, spans)[backlog]

    values[negative & positive.any(axis=1, keepdims=True)] = np.nan
    values[positive] = levels
    batches = np.flatnonzero(spans > 1)
    run, covered = _cells(reports.row[batches], reports.at[batches] + 1 - spans[batches], reports.at[batches] + 1)
    values[covered], flags[covered] = levels[batches][run], Flag.BATCHED
    _mark_silences(values, flags, reports, np.flatnonzero(silent), levels, spans)
    flags[reports.row[backlog], reports.at[backlog]] = Flag.BACKLOG
    for row, part in zip(rows, own, strict=True):
        if len(found := part.start + np.flatnonzero(backlog[part])) > 1:
            excess = reports.size[found] - levels[found] * spans[found]
            _spread_recurring(values[row], flags[row], reports.at[found], excess, period)
    _bridge_blanks(values, flags, ended, period)
    flags[negative] = Flag.NEGATIVE


def _settle_correction(series: Floats, at: int, deficit: float, opening: float, period: int) -> None:
    """Take a negative count from the excess that it reverses, and the rest thinly from earlier periods."""
    reach = max(PATIENCE // period, 3)
    reports = (series > 0).nonzero()[0]
    split = int(reports.searchsorted(at))
    near = reports[max(split - reach, 0) : split + reach]
    if len(near):
        largest = near[series[near].argmax()]
        others = sorted(series[near].tolist())[:-1] or [0]
        excess = series[largest] - median(others)
        adjacent = abs(largest - at) <= reach or (split < len(reports) and largest == reports[split])
        if adjacent and excess >= deficit / 2 and series[largest] >= 2 * others[-1]:
            series[largest] -= min(excess, deficit)
            deficit -= min(excess, deficit)
    # Reaching no further back than need be leaves older windows as they were, so a refresh can reuse them.
    totals = np.fmax(series[:at], 0)[::-1].cumsum()
    back = max(int(totals.searchsorted(deficit / _THINLY)), reach)
    earlier = totals[back] if back < at else totals[-1:].sum() + opening
    if 0 < deficit <= earlier / 2:  # A larger one is a reset, such as a new season's, or reaches back before the data.
        series[max(at - 1 - back, 0) : at] *= 1 - deficit / earlier


def _spread_recurring(series: Floats, flags: Integers, times: Integers, excess: Floats, period: int) -> None:
    """Like-sized backlogs within a few weeks are batches among a daily trickle, so their counts are kept."""
    intervals = np.diff(times)
    alike = np.maximum(excess[1:], excess[:-1]) <= 2 * np.minimum(excess[1:], excess[:-1])
    pairs = np.flatnonzero(alike & (intervals * period >= 7) & (intervals * period <= LONGEST_BATCH + 7))
    for at, span in {each: intervals[pair] for pair in pairs for each in (pair, pair + 1)}.items():
        covered = slice(max(times[at] - span + 1, 0), times[at] + 1)
        series[covered] += excess[at] / span
        flags[covered] = np.where(np.isnan(series[covered]), flags[covered], Flag.BATCHED)


def _mark_silences(
    values: Floats, flags: Integers, reports: Reports, which: Integers, levels: Floats, spans: Integers
) -> None:
    row, start, period = reports.row[which], reports.at[which] + 1, reports.period
    stop = reports.near(reports.at, which, 1, reports.ended[row])
    long = (stop - start) * period > np.clip(spans[which] * period + 7, PATIENCE, LONGEST_BATCH)
    values[_cells(row, start, stop)[1]] = np.nan
    # The report that ends a silence covers an unknown part of it.
    _, cells = _cells(row[long], start[long], np.minimum(stop + 1, reports.ended[row])[long])
    values[cells], flags[cells] = np.nan, Flag.NOT_REPORTING
    # Where the next report is merely due, assume that the last week's level holds.
    due = ~long & (which == reports.last[which])
    week = start[due, None] - np.arange(max(7 // period, 1), 0, -1)
    recent = np.column_stack([np.where(week >= 0, values[row[due, None], week.clip(0)], np.nan), levels[which[due]]])
    run, cells = _cells(row[due], start[due], stop[due])
    values[cells], flags[cells] = np.nanmean(recent, axis=1)[run], Flag.ESTIMATED


def _mean_at(values: Floats, row: Integers, at: Integers) -> Floats:
    """For each row, the mean of its known values at several periods, which may lie outside the data."""
    inside = (at >= 0) & (at < values.shape[1])
    found = np.where(inside, values[row[:, None], at * inside], np.nan)
    return ratio(np.nansum(found, axis=1), np.isfinite(found).sum(axis=1))


def _bridge_blanks(values: Floats, flags: Integers, ended: Integers, period: int) -> None:
    """Interpolate short runs of unknown periods. Longer ones are a silence; those at the start stay unknown."""
    row, start, stop = _runs(np.isnan(values))
    row, start, stop = row[start > 0], start[start > 0], np.minimum(stop, ended[row])[start > 0]
    short = (stop - start) * period <= PATIENCE
    # One day is no level to go by: it may be the only report in weeks.
    week = np.arange(7 // period)
    before, after = (_mean_at(values, row, at) for at in (start[:, None] - 1 - week, stop[:, None] + week))
    slope = np.where(short, np.nan_to_num(after - before) / (stop - start + 1), np.nan)
    run, cells = _cells(row, start, stop)
    values[cells] = slope[run] * (cells[1] - start[run] + 1) + before[run]
    flags[cells] = np.where(short, Flag.ESTIMATED, Flag.NOT_REPORTING)[run]
