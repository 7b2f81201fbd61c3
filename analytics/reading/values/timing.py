"""Give each row its period: a day, a week or a month on a regular calendar."""

import datetime as dt
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Booleans, Days, Integers
from ...dataset.calendar import Calendar, Period, as_day
from ...dataset.dataset import Note
from ...errors import WaveAtlasError, listed, quoted, setting
from ...phrases import counted
from ..columns.cells import example_rows, number_rows
from ..columns.date_columns import names_first_day, unit_of
from ..columns.layout import Layout
from ..files.tables import Table
from ..options import ReadOptions
from .calendars import PERIODS, calendar_for, find_period, last_days, positions_on
from .dates import Month, Week, Written, parse_dates
from .weeks import SYSTEMS, find_system, in_their_own_years, week_end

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
    notes: list[Note] = field(default_factory=list)


def time_rows(table: Table, layout: Layout, places: Integers, options: ReadOptions) -> Timing:
    """`places` numbers the place of each row."""
    notes: list[Note] = []
    if layout.shape == "dates across":
        where = f"The header of {table.name}"
        places = np.zeros(len(layout.across), dtype=np.int64)
        days, said = _days(list(layout.across), np.arange(len(places)), places, "", where, layout, options, notes)
        if len(np.unique(days)) < len(days):
            raise WaveAtlasError(f"{where} has the same date twice. Remove one of the columns.")
    else:
        where = f"Column {quoted(layout.date[-1])} of {table.name}"
        days, said = column_days(table, layout.date, places, layout, options, notes)

    kept = days >= as_day(options.since) - _BEFORE_SINCE if options.since else np.ones(len(days), dtype=bool)
    if not kept.any():
        raise WaveAtlasError(
            f"{table.name} has nothing on or after {options.since}. Give an earlier {setting('since')}."
        )
    kept[kept] = ~_strays(days[kept], layout, where, notes)

    lengths = _lengths(table, layout, places, options) if layout.span else None
    if lengths and len(np.unique(lengths[1][kept])) > 1:
        days, periods = lengths
        target = _target(periods[kept], options, where)
        usable = (periods != LEFT_OUT) & (periods <= PERIODS.index(target))
        _note_mixture(table.name, periods[kept], target, notes)
        periods = np.where(kept & usable, periods, LEFT_OUT)
    else:
        series = np.zeros_like(places) if layout.shape == "line list" else places
        own = said or find_period(days[kept], series[kept], where=where, sparse=layout.shape == "line list")
        if lengths and own is Period.DAY and lengths[1][kept][0] != PERIODS.index(own):
            raise WaveAtlasError(f"The periods in {listed(layout.span)} of {table.name} overlap. Give each day once.")
        if own is Period.WEEK and not said and layout.date and names_first_day(layout.date[-1]):
            days = own.after(days, 1) - np.timedelta64(1, "D")
        periods = np.where(kept, PERIODS.index(own), LEFT_OUT)
        target = _target(periods[kept], options, where)

    calendars, position = {}, np.zeros(len(days), dtype=np.int64)
    for index, period in enumerate(PERIODS):
        if (chosen := periods == index).any():
            calendars[period] = calendar_for(period, days[chosen], where=where)
            position[chosen] = positions_on(calendars[period], days[chosen])
    notes = [Note(note.kind, table.name, note.text) for note in dict.fromkeys(notes)]
    return Timing(calendars, periods, position, target, notes)


def column_days(
    table: Table, headers: tuple[str, ...], places: Integers, layout: Layout, options: ReadOptions, notes: list[Note]
) -> tuple[Days, Period | None]:
    """The day of each row, from a date's columns, and the period if they are written as weeks or months."""
    where = f"Column {quoted(headers[-1])} of {table.name}"
    parts = [table.text(header) for header in headers]
    rows = number_rows(parts)
    example = example_rows(rows)
    texts = ["-".join(cells) for cells in zip(*(part.take(example).to_pylist() for part in parts), strict=True)]
    if "" in texts:
        raise WaveAtlasError(f"{where} is empty in a row that has other values. Fill it in or remove the row.")
    return _days(texts, rows, places, " ".join(headers), where, layout, options, notes)


def _days(
    texts: list[str],
    rows: Integers,
    places: Integers,
    header: str,
    where: str,
    layout: Layout,
    options: ReadOptions,
    notes: list[Note],
) -> tuple[Days, Period | None]:
    """`rows` says which of the `texts` each row has. A week or a month gives its last day."""
    unit = unit_of(header) or ("week" if options.weeks else "")
    written = parse_dates(texts, where=where, order=options.date_order, unit=unit)
    kinds = {type(each): text for each, text in zip(written, texts, strict=True)}
    if len(kinds) > 1:
        raise WaveAtlasError(
            f"{where} mixes days, weeks or months, such as {listed(kinds.values())}. "
            "Write them alike, or give each row a start date and an end date."
        )
    if weeks := [each for each in written if isinstance(each, Week)]:
        return _week_ends(weeks, rows, places, header, where, options.weeks or layout.known.weeks, notes), Period.WEEK
    days = np.array([_first_day(each) for each in written], dtype="datetime64[D]")[rows]
    return (last_days(days), Period.MONTH) if Month in kinds else (days, None)


def _first_day(written: Written) -> dt.date:
    return written if isinstance(written, dt.date) else dt.date(written.year, written.number, 1)


def _week_ends(
    weeks: list[Week], rows: Integers, places: Integers, header: str, where: str, told: str, notes: list[Note]
) -> Days:
    written_years, numbers, _ = np.array(weeks, dtype=np.int64)[rows].T
    years = in_their_own_years(written_years, numbers, places, where=where)
    for at in np.flatnonzero(years != written_years)[:1]:
        text = f"By the order of the rows, {written_years[at]}, week {numbers[at]} is read as that week of {years[at]}."
        notes.append(Note("attention", "", text))
    distinct, which = np.unique(years * 100 + numbers, return_inverse=True)
    is_iso_notation = all(week.is_iso_notation for week in weeks)
    settled = [Week(*divmod(code, 100), is_iso_notation) for code in distinct.tolist()]
    system, assumed = find_system(settled, header, told, where=where)
    if assumed:
        advice = f"If they are {SYSTEMS['cdc']}, say {setting('weeks', 'cdc')}."
        notes.append(Note("attention", "", f"The weeks are assumed to be {SYSTEMS[system]}. {advice}"))
    else:
        notes.append(Note("understood", "", f"Numbered in {SYSTEMS[system]}"))
    return np.array([week_end(week.year, week.number, system) for week in settled], dtype="datetime64[D]")[which]


def _strays(days: Days, layout: Layout, where: str, notes: list[Note]) -> Booleans:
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
    if stray.any():
        text = (
            f"{where} has {listed(np.unique(days[stray]))}, far from its other dates, which run from "
            f"{days[~stray].min()} to {days[~stray].max()}. That is left out: check for a mistyped year."
        )
        notes.append(Note("attention", "", text))
    return stray


def _lengths(table: Table, layout: Layout, places: Integers, options: ReadOptions) -> tuple[Days, Integers]:
    """From its start and its end, each row's last day and its index into `PERIODS`."""
    first, last = (column_days(table, (header,), places, layout, options, [])[0] for header in layout.span)
    length = (last - first).astype(np.int64) + 1
    periods = np.full(len(length), LEFT_OUT)
    for period, (shortest, longest) in _LENGTHS.items():
        fitting = (length >= shortest) & (length <= longest)
        periods[fitting] = PERIODS.index(period)
        if period is Period.WEEK:
            last = np.where(fitting, period.after(first, 1) - np.timedelta64(1, "D"), last)
        elif period is Period.MONTH:
            last = np.where(fitting, last_days(first + (last - first) // 2), last)
    return last, periods


def _target(periods: Integers, options: ReadOptions, where: str) -> Period:
    rows = np.bincount(periods[periods != LEFT_OUT], minlength=len(PERIODS))
    if not rows.any():
        raise WaveAtlasError(f"{where}: no row covers a day, a week or a month.")
    if not options.period:
        return PERIODS[np.flatnonzero(rows >= _WORTH_KEEPING * rows.sum())[-1]]
    shortest = PERIODS[np.flatnonzero(rows)[0]]
    if PERIODS.index(Period(options.period)) < PERIODS.index(shortest):
        raise WaveAtlasError(
            f"{where} is {shortest.adjective}, and a {shortest.noun} cannot be split into {options.period}s. "
            f"Use {setting('period', shortest.noun)}."
        )
    return Period(options.period)


def _note_mixture(name: str, periods: Integers, target: Period, notes: list[Note]) -> None:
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
    notes.append(Note("attention", name, text))
