"""Give each row its period: a day, a week or a month on a regular calendar."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Booleans, Days, Integers
from ...dataset.calendar import Calendar, Period, as_day
from ...dataset.dataset import Note
from ...errors import WaveAtlasError, listed, setting
from ...phrases import counted
from ..columns.date_columns import names_first_day
from ..columns.layout import Layout
from ..files.tables import Table
from ..options import ReadOptions
from .calendars import PERIODS, calendar_for, find_period, last_days, positions_on
from .days import Dated, column_days, header_days

LEFT_OUT = -1
# A row's length in days. An end may be written as the next period's first day.
_LENGTHS = {Period.DAY: (1, 1), Period.WEEK: (7, 8), Period.MONTH: (28, 32)}
_WORTH_KEEPING = 0.05  # of the rows. A longer period with this many is the default, so that they are not left out.
_BEFORE_SINCE = np.timedelta64(62, "D")  # Running totals need the report before the first that is kept.
_MOST_STRAYS = 3  # rows. More than these, far from the rest, are no slip of the hand.
_FEWEST_OTHERS = 10  # rows, from which a stray can be said to stand apart
_STRAY_GAP = 100  # days after the other dates
_STRAY_GAP_OF_A_CASE = 300  # days. A true case may come long before or after the others, but a wrong year is further.
_STRAY_FACTOR = 3  # times the longest gap among the other dates


@dataclass(frozen=True, eq=False)
class Timing:
    """Arrays have an entry for each row or, where the dates are across the table, for each of those columns."""

    calendars: dict[Period, Calendar]  # for each length of row in the table
    period: Integers  # an index into `PERIODS`, or `LEFT_OUT`
    position: Integers  # on that period's calendar
    target: Period  # which shorter rows add up to
    notes: list[Note]


def time_rows(table: Table, layout: Layout, places: Integers, options: ReadOptions) -> Timing:
    """`places` numbers the place of each row."""
    if layout.shape == "dates across":
        dated = header_days(table, layout, options)
        places = np.zeros(len(layout.across), dtype=np.int64)
    else:
        dated = column_days(table, layout.date, places, layout, options)
    where, days = dated.where, dated.days

    kept = days >= as_day(options.since) - _BEFORE_SINCE if options.since else np.ones(len(days), dtype=bool)
    if not kept.any():
        raise WaveAtlasError(
            f"{table.name} has nothing on or after {options.since}. Give an earlier {setting('since')}."
        )
    stray = _strays(days[kept], layout)
    notes = [*dated.notes, *_note_strays(table.name, where, days[kept], stray)]
    kept[kept] = ~stray

    ends, lengths = _lengths(table, layout, places, options) if layout.span else (days, None)
    if lengths is not None and len(np.unique(lengths[kept])) > 1:
        target = _target(lengths[kept], options, where)
        notes.append(_note_mixture(table.name, lengths[kept], target))
        periods = np.where(kept & (lengths <= PERIODS.index(target)), lengths, LEFT_OUT)
    else:
        own, ends = _one_period(dated, kept, places, layout)
        if lengths is not None and own is Period.DAY and lengths[kept][0] != PERIODS.index(own):
            raise WaveAtlasError(f"The periods in {listed(layout.span)} of {table.name} overlap. Give each day once.")
        periods = np.where(kept, PERIODS.index(own), LEFT_OUT)
        target = _target(periods[kept], options, where)

    calendars = {}
    position = np.zeros(len(days), dtype=np.int64)
    for index, period in enumerate(PERIODS):
        if (chosen := periods == index).any():
            calendars[period] = calendar_for(period, ends[chosen], where=where)
            position[chosen] = positions_on(calendars[period], ends[chosen])
    return Timing(calendars, periods, position, target, notes)


def _one_period(dated: Dated, kept: Booleans, places: Integers, layout: Layout) -> tuple[Period, Days]:
    """The period of a table whose rows are all alike, and each row's last day."""
    if dated.period:
        return dated.period, dated.days
    is_line_list = layout.shape == "line list"
    series = np.zeros_like(places) if is_line_list else places
    period = find_period(dated.days[kept], series[kept], where=dated.where, sparse=is_line_list)
    if period is Period.WEEK and layout.date and names_first_day(layout.date[-1]):
        return period, _week_ends(dated.days)
    return period, dated.days


def _week_ends(first_days: Days) -> Days:
    return Period.WEEK.after(first_days, 1) - np.timedelta64(1, "D")


def _strays(days: Days, layout: Layout) -> Booleans:
    """The few rows that lie far before or after all others, as a mistyped year does."""
    stray = np.zeros(len(days), dtype=bool)
    if len(days) < _FEWEST_OTHERS + 1:
        return stray
    ordered = np.sort(days)
    gaps = np.diff(ordered).astype(np.int64)
    usual = _STRAY_FACTOR * gaps[_MOST_STRAYS:-_MOST_STRAYS].max()
    after = _STRAY_GAP_OF_A_CASE if layout.shape == "line list" else _STRAY_GAP
    for at in np.flatnonzero(gaps[:_MOST_STRAYS] > max(usual, _STRAY_GAP_OF_A_CASE)):
        stray |= days <= ordered[at]
    for at in np.flatnonzero(gaps[-_MOST_STRAYS:] > max(usual, after)):
        stray |= days >= ordered[at - _MOST_STRAYS]
    return stray


def _note_strays(name: str, where: str, days: Days, stray: Booleans) -> list[Note]:
    if not stray.any():
        return []
    text = (
        f"{where} has {listed(np.unique(days[stray]))}, far from its other dates, which run from "
        f"{days[~stray].min()} to {days[~stray].max()}. That is left out: check for a mistyped year."
    )
    return [Note("attention", name, text)]


def _lengths(table: Table, layout: Layout, places: Integers, options: ReadOptions) -> tuple[Days, Integers]:
    """From its start and its end, each row's last day and its index into `PERIODS`."""
    first, last = (column_days(table, (header,), places, layout, options).days for header in layout.span)
    length = (last - first).astype(np.int64) + 1
    periods = np.full(len(length), LEFT_OUT)
    for period, (shortest, longest) in _LENGTHS.items():
        fitting = (length >= shortest) & (length <= longest)
        periods[fitting] = PERIODS.index(period)
        if period is Period.WEEK:
            last = np.where(fitting, _week_ends(first), last)
        elif period is Period.MONTH:
            last = np.where(fitting, last_days(first + (last - first) // 2), last)
    return last, periods


def _target(periods: Integers, options: ReadOptions, where: str) -> Period:
    rows = np.bincount(periods[periods != LEFT_OUT], minlength=len(PERIODS))
    if not rows.any():
        raise WaveAtlasError(f"{where}: no row covers a day, a week or a month.")
    if not options.period:
        return PERIODS[int(np.flatnonzero(rows >= _WORTH_KEEPING * rows.sum())[-1])]
    shortest = PERIODS[np.flatnonzero(rows)[0]]
    if PERIODS.index(Period(options.period)) < PERIODS.index(shortest):
        raise WaveAtlasError(
            f"{where} is {shortest.adjective}, and a {shortest.noun} cannot be split into {options.period}s. "
            f"Use {setting('period', shortest.noun)}."
        )
    return Period(options.period)


def _note_mixture(name: str, periods: Integers, target: Period) -> Note:
    rows = {period: int((periods == index).sum()) for index, period in enumerate(PERIODS)}
    longer = [
        counted(rows[each], f"{each.adjective} row") for each in PERIODS[PERIODS.index(target) + 1 :] if rows[each]
    ]
    if other := int((periods == LEFT_OUT).sum()):
        longer.append(f"{counted(other, 'row')} of a year or another length")
    text = f"Its rows cover different lengths of time, and are read by {target.noun}."
    if longer:
        text += f" Left out: {' and '.join(longer)}."
    if choices := [setting("period", period.noun) for period in PERIODS if rows[period] and period is not target]:
        text += f" The other choice is {' or '.join(choices)}."
    return Note("attention", name, text)
