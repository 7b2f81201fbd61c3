"""The positive counts of every place in one flat list, and the rules that say what each of them is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Booleans, Floats, Integers

LONGEST_BATCH = 31  # days that one report can cover
PATIENCE = 14  # days with no report that are a delay, not yet a silence
NEIGHBOURS = 10  # reports on each side that a report is compared with
BACKLOG_FACTOR, UNCONFIRMED_FACTOR = 4, 2.5
FEW = 5  # fewer expected counts than this can be absent by chance


@dataclass(frozen=True, eq=False)
class Reports:
    """In order of place, then time. A report is named by its position in these arrays."""

    row: Integers
    at: Integers  # the period
    size: Floats
    ended: Integers  # (places,): the number of periods in each series
    period: int

    @cached_property
    def first(self) -> Integers:
        """For each report, its place's first."""
        per_place = np.bincount(self.row)
        return np.repeat(np.cumsum(per_place) - per_place, per_place)

    @cached_property
    def last(self) -> Integers:
        per_place = np.bincount(self.row)
        return np.repeat(np.cumsum(per_place) - 1, per_place)

    @cached_property
    def before_gaps(self) -> Integers:
        """The reports that are followed by a period with none."""
        following = np.append(self.at[1:], 0)
        following[self.last] = self.ended[self.row]
        return np.flatnonzero(following - self.at > 1)

    def near(self, values: NDArray[Any], which: Integers, steps: Any, outside: Any = 0) -> NDArray[Any]:
        """The `values` of the reports that are `steps` later in the same place. A list of steps gives columns."""
        origin = which[:, None] if np.ndim(steps) else which
        other = origin + np.asarray(steps)
        inside = (other >= self.first[origin]) & (other <= self.last[origin])
        found: NDArray[Any] = np.where(inside, values.take(other, mode="clip"), outside)
        return found


def _recent_level(reports: Reports, sizes: Floats, which: Integers) -> Floats:
    """The mean per period since the last report that is at least a week older."""
    week, at = max(7 // reports.period, 2), reports.at[which]
    steps = np.arange(-week, 1)
    times = reports.near(reports.at, which, steps, -week - 1)
    recent = times > at[:, None] - week
    since = np.where(recent, -week - 1, times).max(axis=1)
    since = np.where(since >= 0, since, reports.at[reports.first[which]] - 1)
    total = (reports.near(sizes, which, steps) * recent).sum(axis=1)
    level: Floats = total / np.minimum(at - since, LONGEST_BATCH // reports.period)
    return level


def batch_spans(reports: Reports, blank: Booleans) -> Integers:
    """How many periods each report covers: more than one if it closes a batch."""
    at, sizes, period = reports.at, reports.size, reports.period
    before = reports.before_gaps[reports.before_gaps < reports.last[reports.before_gaps]]
    gap, level, closing = at[before + 1] - at[before] - 1, _recent_level(reports, sizes, before), sizes[before + 1]
    # The zeros before it were improbable, and it makes up for some of them.
    expected = level * (gap + 1)
    batch = ((gap + 1) * period <= LONGEST_BATCH) & (expected >= FEW)
    batch &= (gap * period <= PATIENCE) | (closing >= expected / 4)
    # After blanks or many zeros, a report of the usual size covers only itself: the gap is simply unknown.
    blanks, row = np.cumsum(blank, axis=1, dtype=np.int32), reports.row[before]
    all_blank = blanks[row, at[before + 1]] - blanks[row, at[before]] == gap
    regular = np.where(before == reports.first[before], gap == 1, at[before] - at[before - 1] == 1)
    skipped = regular & (all_blank | ((gap >= 4) & (level >= 4 * FEW)))
    batch &= ~(skipped & (closing < level * np.sqrt(gap + 1)))
    spans = np.ones(len(at), dtype=np.int64)
    spans[before[batch] + 1] = gap[batch] + 1

    first = before[before == reports.first[before]]  # These may be in batches from the very start.
    second, third = reports.near(spans, first, [1, 2]).T
    alike = (second == third) & (at[first] + 1 >= second) & (sizes[first] * 2 >= sizes[first + 1])
    spans[first[alike]] = second[alike]
    return spans


def before_silences(reports: Reports, sizes: Floats, spans: Integers) -> Booleans:
    """Whether the gap after each report is a silence, and not a batch or a true zero."""
    at, period, which = reports.at, reports.period, reports.before_gaps
    following = reports.near(at, which, 1, reports.ended[reports.row[which]])
    days_after = (following - at[which] - reports.near(spans, which, 1, 1)) * period
    which, days_after = which[days_after > 0], days_after[days_after > 0]
    size, first, daily = sizes[which], reports.first[which], _recent_level(reports, sizes, which) / period
    # An outbreak that dies out is brief, or ends in small, steadily falling or much reduced reports.
    recent = reports.near(sizes, which, np.arange(-9, 1))
    tapering = (np.diff(recent[:, -4:]) < 0).all(axis=1) & (size * 3 <= recent[:, -4]) & (size < 10 * period)
    brief = (at[which] - at[first]) * period < 28
    died_out = (tapering | brief | (size * 20 < recent.max(axis=1))) & (daily < 30)
    sustained = (which - first >= 2) & (daily >= 2) & ((size >= 10) | (daily >= 10))
    silent = np.zeros(len(at), dtype=bool)
    silent[which] = sustained & ~died_out
    # A long gap that ends in one lump was a silence too.
    lump, after = reports.near(sizes, which, 1), reports.near(sizes, which, 2, np.inf)
    for report in which[(days_after > LONGEST_BATCH) & (lump >= 100) & (lump > BACKLOG_FACTOR * after)]:
        silent[report] |= sizes[reports.first[report] : report + 1].sum() >= 100
    # A stray report in the middle of a silence does not end it.
    long, stray = np.zeros_like(silent), which[days_after > PATIENCE]
    found = silent[stray]
    while found.any():
        long[stray[found]], stray = True, stray[~found]
        found = reports.near(long, stray, [-2, -1], False).any(axis=1)
    return silent | long


def backlogs(reports: Reports, levels: Floats, spans: Integers) -> Booleans:
    """Reports far above those on both sides. A surge that lasts has high neighbours, and is left alone."""
    # One that is not well above one of the two next to it cannot qualify.
    suspect = levels > BACKLOG_FACTOR * np.minimum(np.roll(levels, 1), np.roll(levels, -1))
    suspect[reports.first] = suspect[reports.last] = True
    which = np.flatnonzero(suspect & (levels * spans >= 4 * FEW) & (reports.last - reports.first >= 4))
    around = reports.near(levels, which, np.delete(np.arange(-NEIGHBOURS, NEIGHBOURS + 1), NEIGHBOURS))
    # An outbreak can multiply in a week as it cannot in a day. And nothing yet shows whether the newest
    # report will last, so it must stand out much more, and more still if the counts were already rising.
    weekly, later = spans[which] * reports.period >= 7, reports.last[which] - which
    factor, before = np.where(weekly, 2.0, 1.0), around[later == 0, NEIGHBOURS - 4 : NEIGHBOURS]
    factor[later > 0] *= BACKLOG_FACTOR
    factor[later == 0] *= 10 * np.maximum(before[:, -1] / before[:, :-1].max(axis=1), 1)
    second, highest = np.sort(around, axis=1)[:, -2:].T
    found = np.zeros(len(levels), dtype=bool)
    found[which] = (levels[which] > factor * highest) | ((levels[which] > 10 * second) & (later > 2) & ~weekly)
    return found


def unconfirmed(reports: Reports, levels: Floats, spans: Integers) -> Booleans:
    """Reports from the last three days that jump far above the others nearby. Only later ones can bear them out."""
    days_ago = (reports.ended[reports.row] - 1 - reports.at) * reports.period
    newest = (days_ago < 3) | (np.arange(len(levels)) == reports.last) & (days_ago <= PATIENCE)
    which = np.flatnonzero(newest & (levels * spans >= 4 * FEW) & (np.arange(len(levels)) - reports.first >= 4))
    steps = [*range(-7, 0), 1, 2]
    around = reports.near(levels, which, steps)
    # A week is compared with where the weeks before it were heading, give or take chance. A rise may be gathering
    # pace, and a fall may have been a late report.
    growth = around[:, 6] / around[:, 5]
    heading = around[:, 6] * np.maximum(growth**2, np.minimum(1 / growth, 3))
    by_week = np.maximum(heading + np.sqrt(heading / spans[which]), around[:, 7])
    # A backlog may come in over two or three days, so those can bear each other out only so far.
    older = (around * (reports.near(days_ago, which, steps) >= 3)).max(axis=1)
    by_day = np.minimum(around.max(axis=1), UNCONFIRMED_FACTOR * older)
    expected = np.where(spans[which] * reports.period >= 7, by_week, by_day)
    found = np.zeros(len(levels), dtype=bool)
    found[which] = levels[which] > UNCONFIRMED_FACTOR * expected
    return found
