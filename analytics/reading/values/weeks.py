"""Turn numbered weeks into dates: which system numbers them, and which year a week at the turn belongs to."""

import datetime as dt
from collections.abc import Sequence

import numpy as np

from ...arrays import Integers
from ...errors import WaveAtlasError, setting
from ..columns.vocabulary import english, has
from .dates import Week

SYSTEMS = {"iso": "ISO weeks, Monday to Sunday", "cdc": "the CDC's weeks, Sunday to Saturday"}
LAST_WEEKDAY = {"iso": 6, "cdc": 5}  # Monday is 0.
_LAST_WEEK = 52
_EXTRA_WEEK = 53
_QUARTER = 13  # weeks
_IN_ORDER = 0.9  # of the steps from row to row. With fewer in one direction, the order of the rows shows nothing.


def week_end(year: int, number: int, system: str) -> dt.date | None:
    """None if the year has no such week. In both systems week 1 holds 4 January, and a week's fourth day its year.

    >>> str(week_end(2025, 53, "cdc")), week_end(2025, 53, "iso")
    ('2026-01-03', None)
    """
    fourth = dt.date(year, 1, 4)
    last_day = fourth + dt.timedelta(days=(LAST_WEEKDAY[system] - fourth.weekday()) % 7, weeks=number - 1)
    return last_day if (last_day - dt.timedelta(days=3)).year == year else None


def find_system(weeks: Sequence[Week], header: str, told: str, *, where: str) -> tuple[str, bool]:
    """ "iso" or "cdc", and whether that is only assumed."""
    extra = sorted({week.year for week in weeks if week.number == _EXTRA_WEEK})
    lacking = {system: [year for year in extra if not week_end(year, _EXTRA_WEEK, system)] for system in SYSTEMS}
    possible = [system for system in SYSTEMS if not lacking[system]]
    if told and told not in possible and possible:
        raise WaveAtlasError(
            f"{where} has a week 53 in {lacking[told][0]}, and {SYSTEMS[told]}, have none. "
            f"It fits {setting('weeks', possible[0])}."
        )
    if not possible:
        year = min(lacking.values(), key=len)[0]
        raise WaveAtlasError(
            f"{where} has a week 53 in {year}, which does not fit the calendar. If it is the week that spans "
            f"New Year's Day of {year}, write it as {year - 1}, week 53."
        )
    if told or len(possible) == 1:
        return told or possible[0], False
    text = english(header)
    if has(r"mmwr\w*|epi|epiweek|cdc", text):
        return "cdc", False
    return "iso", not (has(r"iso\w*", text) or all(week.is_iso_notation for week in weeks))


def in_their_own_years(years: Integers, numbers: Integers, series: Integers, *, where: str) -> Integers:
    """Each row's year, put right where a calendar year was written beside a week of the year before or after.

    Thus 2 January 2022 may be written as 2022, week 52. It shows by standing between 2021's week 51 and 2022's week 1.
    `series` numbers the place of each row.
    """
    order = np.argsort(series, kind="stable")
    rows = np.stack([series, years, numbers])[:, order]
    starts_run = np.concatenate([[True], (np.diff(rows, axis=1) != 0).any(axis=0)])
    place, year, number = rows[:, starts_run]
    same_place = np.diff(place) == 0
    steps = np.diff(year * _EXTRA_WEEK + number)[same_place]
    corrected = years.copy()
    for direction in (1, -1):  # Oldest first, or newest first.
        if len(steps) and np.mean(steps * direction > 0) >= _IN_ORDER - 2 / len(steps):
            settled = _by_their_neighbours(place[::direction], year[::direction], number[::direction])[::direction]
            corrected[order] = settled[np.cumsum(starts_run) - 1]
            if (corrected != years).any():
                break
    _refuse_stranded(corrected, numbers, where)
    return corrected


def _by_their_neighbours(place: Integers, year: Integers, number: Integers) -> Integers:
    """The years of weeks that are listed oldest first."""
    year = year.copy()
    late = number >= _LAST_WEEK
    # The year seems to run backwards from each of these rows to the next, so one of the two is mislabelled.
    turns = np.flatnonzero((np.diff(place) == 0) & (np.diff(year) == 0) & late[:-1] & (number[1:] <= _QUARTER))
    for at in turns:
        before = year[at - 1] if at > 0 and place[at - 1] == place[at] else None
        after = year[at + 2] if at + 2 < len(year) and place[at + 2] == place[at] else None
        if before == year[at] - 1 or (before is None and after == year[at]):
            year[at] -= 1
        elif number[at + 1] == 1 and (after == year[at] + 1 or (after is None and before == year[at])):
            year[at + 1] += 1
    return year


def _refuse_stranded(years: Integers, numbers: Integers, where: str) -> None:
    """Where sorting has hidden the order, such a week is left alone at the far end of the first or last year."""
    first, last = int(years.min()), int(years.max())
    newest, oldest = np.unique(numbers[years == last]), np.unique(numbers[years == first])
    ends_early = newest[newest < _LAST_WEEK]
    starts_late = oldest[oldest > 1]
    if newest[-1] >= _LAST_WEEK and len(ends_early) > 1 and newest[0] == 1 and ends_early[-1] < _LAST_WEEK - _QUARTER:
        year, number, meant = last, newest[-1], last - 1
    elif oldest[0] == 1 and len(starts_late) > 1 and oldest[-1] >= _LAST_WEEK and starts_late[0] > _QUARTER:
        year, number, meant = first, 1, first + 1
    else:
        return
    raise WaveAtlasError(
        f"{where} has {year}, week {number}, far from the other weeks of {year}. If it is the week that spans "
        f"New Year's Day, write it as {meant}, week {number}."
    )
