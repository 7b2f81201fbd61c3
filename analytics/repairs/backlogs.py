"""Lone spikes: old cases that were all reported at once or, in weeks and months, perhaps a short outbreak.

A report's *level* is its count for each of the periods that it covers, and its *span* is how many those are.
"""

import numpy as np

from ..arrays import Booleans, Floats, Integers
from ..dataset.calendar import Period
from .flags import Flag
from .ledger import Ledger
from .positive_counts import PositiveCounts
from .thresholds import LONGEST_BATCH_DAYS, PATIENCE_DAYS, SIZEABLE, WEEK_DAYS

BACKLOG_FACTOR = 4  # times its highest neighbour: beyond the weekly rhythm, in which a Monday can be 3 Fridays
_NEIGHBOURS = 10  # reports on each side, so that each weekday is among them
_FEWEST_OTHERS = 4  # reports: fewer give no level to stand out from
_WEEKLY_ALLOWANCE = 2  # An outbreak can multiply in a week as it cannot in a day, so it must stand out this much more.
_NEWEST_FACTOR = 10  # Nothing yet shows whether the newest report will last, so it must stand out much more.
_RISE_REPORTS = 3  # that the last but one is compared with, to see whether the counts were already rising
_PAIR_FACTOR = 10  # times all but one neighbour: a backlog may come in two parts, which would hide each other
_PAIR_FOLLOWED_BY = 3  # reports, at least: with fewer, the two may be the start of a surge

_LARGEST_SHORT_OUTBREAK = 1_000  # cases in a week: more would not come and go without lifting the weeks beside them

_UNCONFIRMED_FACTOR = 2.5  # times what was expected: a lower bar, since the verdict lasts only until the next reports
_UNCONFIRMED_DAYS = 3  # A backlog can take this long to come in, so reports this new cannot bear each other out.
_COMPARED_BEFORE = 7  # reports: one of each weekday
_LARGEST_REBOUND = 3  # times a week that fell, whose reports may only have been late

_RECURRING_SIZES = 2  # Backlogs within this factor of each other are alike.
_RECURRING_DAYS = LONGEST_BATCH_DAYS + WEEK_DAYS  # A monthly batch may be a week late.


def find_spikes(reports: PositiveCounts, levels: Floats, spans: Integers) -> Booleans:
    """Reports far above those on both sides. A surge that lasts has high neighbours, and is left alone."""
    which = _candidates(reports, levels, spans)
    steps = [step for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1) if step]
    neighbours = np.sort(reports.near(levels, which, steps), axis=1)
    highest = neighbours[:, -1]
    second_highest = neighbours[:, -2]

    weekly = reports.in_days(spans[which]) >= WEEK_DAYS
    later_reports = reports.last[which] - which
    newest = later_reports == 0
    factor = np.full(len(which), float(BACKLOG_FACTOR))
    factor[newest] = _NEWEST_FACTOR * _rise_before(reports, levels, which[newest])
    factor[weekly] *= _WEEKLY_ALLOWANCE

    alone = levels[which] > factor * highest
    one_of_a_pair = (levels[which] > _PAIR_FACTOR * second_highest) & (later_reports >= _PAIR_FOLLOWED_BY) & ~weekly
    found = np.zeros(len(reports), dtype=bool)
    found[which] = alone | one_of_a_pair
    return found


def _candidates(reports: PositiveCounts, levels: Floats, spans: Integers) -> Integers:
    """A quick first sieve: a report that is not well above one of the two next to it cannot be a backlog."""
    lower_neighbour = np.minimum(np.roll(levels, 1), np.roll(levels, -1))
    suspect = levels > BACKLOG_FACTOR * lower_neighbour
    suspect[reports.first] = True  # These two have another place's report next to them.
    suspect[reports.last] = True
    has_others = reports.last - reports.first >= _FEWEST_OTHERS
    return np.flatnonzero(suspect & has_others & (levels * spans >= SIZEABLE))


def _rise_before(reports: PositiveCounts, levels: Floats, which: Integers) -> Floats:
    """By what factor the report before each of these was above the few before it, and at least 1."""
    earlier = reports.near(levels, which, np.arange(-1 - _RISE_REPORTS, -1)).max(axis=1)
    rise: Floats = np.maximum(levels[which - 1] / earlier, 1)
    return rise


def among(spikes: Booleans, reports: PositiveCounts, levels: Floats) -> Booleans:
    """The spikes that are backlogs. An outbreak can come and go within a month, and within a week if it is small.

    Where cases are already many, though, no outbreak multiplies them for just one week.
    """
    if reports.period is Period.MONTH:
        return np.zeros_like(spikes)
    backlog = spikes.copy()
    if reports.period is Period.WEEK:
        which = np.flatnonzero(spikes)
        background = reports.near(levels, which, [-1, 1], outside=np.inf).min(axis=1)
        backlog[which] = (background >= SIZEABLE) | (levels[which] > _LARGEST_SHORT_OUTBREAK)
    return backlog


def find_unconfirmed(reports: PositiveCounts, levels: Floats, spans: Integers) -> Booleans:
    """The newest reports that jump far above the others nearby. Only later ones can bear them out."""
    found = np.zeros(len(reports), dtype=bool)
    if reports.period is Period.MONTH:
        return found
    position = np.arange(len(reports))
    days_ago = reports.in_days(reports.ended[reports.row] - 1 - reports.at)
    is_latest = (position == reports.last) & (days_ago <= PATIENCE_DAYS)
    is_new = (days_ago < _UNCONFIRMED_DAYS) | is_latest
    has_others = position - reports.first >= _FEWEST_OTHERS
    which = np.flatnonzero(is_new & has_others & (levels * spans >= SIZEABLE))

    weekly = reports.in_days(spans[which]) >= WEEK_DAYS
    by_week = _expected_of_a_week(reports, levels, spans, which)
    by_day = _expected_of_a_day(reports, levels, days_ago, which)
    found[which] = levels[which] > _UNCONFIRMED_FACTOR * np.where(weekly, by_week, by_day)
    return found


def _expected_of_a_week(reports: PositiveCounts, levels: Floats, spans: Integers, which: Integers) -> Floats:
    """Where the two reports before were heading, give or take chance, unless a later one is higher."""
    previous = levels[which - 1]
    growth = previous / levels[which - 2]
    gathering_pace = growth**2
    rebound = np.minimum(1 / growth, _LARGEST_REBOUND)
    heading = previous * np.maximum(gathering_pace, rebound)
    chance = np.sqrt(heading / spans[which])
    expected: Floats = np.maximum(heading + chance, reports.near(levels, which, 1))
    return expected


def _expected_of_a_day(reports: PositiveCounts, levels: Floats, days_ago: Integers, which: Integers) -> Floats:
    """The highest report nearby. Those that are themselves new count only up to a multiple of the older ones."""
    steps = [*range(-_COMPARED_BEFORE, 0), *range(1, _UNCONFIRMED_DAYS)]
    nearby = reports.near(levels, which, steps)
    is_older = reports.near(days_ago, which, steps) >= _UNCONFIRMED_DAYS
    highest_older = np.where(is_older, nearby, 0).max(axis=1)
    expected: Floats = np.minimum(nearby.max(axis=1), _UNCONFIRMED_FACTOR * highest_older)
    return expected


def levelled(reports: PositiveCounts, levels: Floats, backlog: Booleans) -> Floats:
    """The levels, with each backlog's on the line between the ordinary reports on either side."""
    usual = levels.copy()
    for _, own in reports.by_place(np.flatnonzero(backlog)):
        times = reports.at[own]
        found = backlog[own]
        usual[own][found] = np.interp(times[found], times[~found], levels[own][~found])
    return usual


def set_aside(ledger: Ledger, reports: PositiveCounts, backlog: Booleans, usual: Floats, spans: Integers) -> None:
    """Bring each backlog down to the `usual` level. Nothing says when its cases arose, so they are dropped."""
    which = np.flatnonzero(backlog)
    covered = reports.covered_by(which, spans)
    in_a_silence = np.isnan(ledger.values[covered.cells])
    ledger.change(covered.cells, np.where(in_a_silence, np.nan, covered.each_cell(usual[which])), Flag.BACKLOG)


def mark(ledger: Ledger, reports: PositiveCounts, backlog: Booleans, spikes: Booleans) -> None:
    """Flag the backlogs, and as unusual the weeks and months that stand out but are kept."""
    ledger.flags[reports.row[backlog], reports.at[backlog]] = Flag.BACKLOG
    if reports.period is Period.DAY:
        return
    counts = ledger.values
    unusual = np.zeros(counts.shape, dtype=bool)
    higher_neighbour = np.maximum(counts[:, :-2], counts[:, 2:])
    unusual[:, 1:-1] = counts[:, 1:-1] > BACKLOG_FACTOR * _WEEKLY_ALLOWANCE * higher_neighbour
    unusual[reports.row[spikes], reports.at[spikes]] = True
    ledger.flags[unusual & (counts >= SIZEABLE) & (ledger.flags == Flag.NONE)] = Flag.UNUSUAL


def spread_recurring(ledger: Ledger, reports: PositiveCounts, backlog: Booleans, excess: Floats) -> None:
    """Like-sized backlogs within a few weeks are batches among a daily trickle, so their `excess` is given back."""
    for row, own in reports.by_place(np.flatnonzero(backlog)):
        found = own.start + np.flatnonzero(backlog[own])
        for each, span in _recurring_spans(reports.at[found], excess[found], reports.period).items():
            stop = reports.at[found[each]] + 1
            periods = np.arange(max(stop - span, 0), stop)
            periods = periods[np.isfinite(ledger.values[row, periods])]
            covered = (np.full_like(periods, row), periods)
            ledger.change(covered, ledger.values[covered] + excess[found[each]] / span, Flag.BACKLOG)
            ledger.flags[covered] = Flag.BATCHED


def _recurring_spans(times: Integers, excess: Floats, period: Period) -> dict[int, int]:
    """Those of one place's backlogs that recur, each with the periods that it covers."""
    spans = {}
    for earlier in range(len(times) - 1):
        interval = int(times[earlier + 1] - times[earlier])
        smaller, larger = sorted(excess[earlier : earlier + 2])
        if larger <= _RECURRING_SIZES * smaller and WEEK_DAYS <= interval * period.days <= _RECURRING_DAYS:
            spans[earlier] = interval
            spans[earlier + 1] = interval
    return spans
