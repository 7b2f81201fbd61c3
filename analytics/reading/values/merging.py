"""Put grids on one calendar, and turn running totals into new counts."""

import re

import numpy as np

from ...arrays import Days, Floats, Integers, carry_forward
from ...dataset.calendar import Calendar, Period
from ...dataset.measure import MILLION, Kind, Measure
from ...dataset.series import SMALLEST_ENDING, Series
from ...errors import WaveAtlasError, quoted
from ..columns.vocabulary import Meaning, words
from ..files import limits
from ..places.matching import Match
from .grid import Grid

_COMMON = 0.1  # of the commonest weekday's reports. A rarer one is taken for reports that came late.


def _positions(calendar: Calendar, dates: Days) -> Integers:
    """The nearest period for each date: a weekly report may come a day early or late."""
    days: Integers = (dates - calendar.dates[0]).astype(np.int64)
    return (days + calendar.period.days // 2) // calendar.period.days


def shared_calendar(grids: list[Grid]) -> Calendar:
    period = grids[0].period
    if other := next((grid for grid in grids if grid.period != period), None):
        daily, weekly = sorted((grids[0], other), key=lambda grid: grid.period)
        raise WaveAtlasError(f"{daily.name} is daily but {weekly.name} is weekly. Load them one at a time.")
    days = np.concatenate([grid.dates for grid in grids]).astype(np.int64)
    if np.ptp(days) > limits.MAX_DAYS:
        raise WaveAtlasError(f"Together the files span more than the limit of {limits.MAX_DAYS // 366} years.")
    reports = np.concatenate([np.isfinite([*grid.values.values()]).sum(axis=(0, 1)) for grid in grids])
    used = np.bincount(days % period, reports, period)
    # Where places' weeks end on different days, the last of those dates the week, so that none is known too early.
    around = (used.argmax() + np.arange(period // 2 + 1)) % period
    weekday = around[used[around] >= _COMMON * used.max()][-1]
    first, last = ((day - weekday + period // 2) // period * period + weekday for day in (days.min(), days.max()))
    return Calendar(
        Period.DAY if period == 1 else Period.WEEK, np.arange(first, last + 1, period).astype("datetime64[D]")
    )


def _moves(values: Floats) -> tuple[int, int, int]:
    """How often the numbers rise, fall, and stay level above zero."""
    steps = np.diff(carry_forward(values), axis=1)
    return int((steps > 0).sum()), int((steps < 0).sum()), int(((steps == 0) & (values[:, 1:] > 0)).sum())


def kind_from_values(values: Floats) -> str:
    """Gives "new" or "cumulative" if the way the numbers move leaves no doubt, and otherwise ""."""
    rises, falls, level = _moves(values)
    if rises == 0 or (falls * 4 >= rises and (falls >= 3 or level >= 10 * (rises + falls))):
        return "new"
    return "cumulative" if rises >= 100 and falls * 50 <= rises and values.shape[1] >= 30 else ""


def settle_kinds(grid: Grid, *, told: bool) -> dict[Meaning, str]:
    """Whether each measure is new or cumulative. Unless the user has `told`, any doubt is an error."""
    kinds: dict[Meaning, str] = {}
    headers = {measure.metric: header for header, measure in grid.layout.measures.items()}
    for measure, values in grid.values.items():
        kinds[measure] = measure.kind or kind_from_values(values)
        if told:
            continue
        rises, falls, _ = _moves(values)
        subject, header = f"the {measure.metric} in {grid.name}", words(headers.get(measure.metric, ""))
        # Deaths that are too few to tell by themselves follow the cases, if they can.
        first = next(iter(kinds.values()))
        if not kinds[measure] and (falls > 0 if first == "new" else falls * 10 <= rises):
            kinds[measure] = first
        if not kinds[measure] or (kinds[measure] == "cumulative" and falls >= 10 and falls * 3 >= rises):
            raise WaveAtlasError(
                f"Cannot tell whether {subject} are new counts or running totals. "
                "Say which with --counts new or --counts cumulative."
            )
        vague = not measure.rate and not measure.kind and re.fullmatch(r"values?|.*incidence.*", header)
        if vague and np.count_nonzero(values % 1 > 0) * 2 > np.count_nonzero(values > 0):
            raise WaveAtlasError(
                f"Cannot tell whether {subject} are counts or rates: they are not whole numbers. "
                "Say which with --counts new or --counts rate."
            )
        if "weekly" in header.split() and grid.period == 1 and np.mean(values > 0) > 0.5:
            raise WaveAtlasError(
                f"There is a weekly figure for every day for {subject}, so they overlap. "
                "Choose daily counts with --value-column or, if these are daily, say --counts new."
            )
    return kinds


def add_grid(
    into: Floats,
    grid: Grid,
    measure: Meaning,
    kind: str,
    matches: list[Match],
    rows: dict[str, int],
    calendar: Calendar,
) -> None:
    """Write a grid's values into a (places, periods) matrix. Parts are summed; other repeats are refused."""
    values, columns = grid.values[measure], _positions(calendar, grid.dates)
    wholes: list[tuple[Match, Floats]] = []
    parts: dict[str, list[Floats]] = {}
    for match, row in zip(matches, values, strict=True):
        if match.part:
            parts.setdefault(match.id, []).append(row)
        elif not match.left_out:
            wholes.append((match, row))
    if parts and measure.rate:
        raise WaveAtlasError(f"{grid.name} has rates for parts of countries, and rates cannot be added up. Use counts.")
    for place, members in parts.items():
        stack = np.array(members + [row for match, row in wholes if match.id == place])
        unreported = np.isnan(stack).all(axis=0)
        total = np.nansum(carry_forward(stack) if kind == "cumulative" else stack, axis=0)
        wholes = [whole for whole in wholes if whole[0].id != place]
        wholes.append((next(match for match in matches if match.id == place), np.where(unreported, np.nan, total)))
    for match, row in wholes:
        known = ~np.isnan(row)
        target, at = into[rows[match.id]], columns[known]
        clash = ~np.isnan(target[at])
        if calendar.period is not Period.DAY:
            clash[1:] |= at[1:] == at[:-1]
        if clash.any():
            raise WaveAtlasError(
                f"{quoted(match.name)} has two counts of {measure.metric} for {calendar.dates[at[clash.argmax()]]}: "
                f"one in {grid.name}, and one in another file or under another name. Remove one."
            )
        target[at] = row[known]


def to_counts(values: Floats, measure: Meaning, kind: str) -> Series:
    places, periods = values.shape
    made = Measure(measure.metric, Kind.RATE, measure.per or MILLION) if measure.rate else Measure(measure.metric)
    if kind == "new":
        return Series.plain(made, values)
    # A running total that drops to 0 for good has ended; it has not had one huge negative day.
    positive = values > 0
    after_last = periods - positive[:, ::-1].argmax(axis=1)
    zeroed = (np.arange(periods) >= after_last[:, None]) & (values == 0)
    ended = np.where(zeroed.any(axis=1), zeroed.argmax(axis=1), periods)
    # When it has ended for nine places in ten, the publisher has ended it, whatever the rest still show.
    everywhere = np.quantile(ended, 0.9, method="higher")
    ended = np.minimum(np.where((values >= SMALLEST_ENDING).any(axis=1), ended, periods), everywhere)
    totals = np.where(np.arange(periods) >= ended[:, None], np.nan, values)
    new = np.empty_like(totals)
    new[:, 0] = np.nan
    new[:, 1:] = totals[:, 1:] - carry_forward(totals)[:, :-1]
    # The first total covers an unknown stretch of time, so it is no period's count, unless it is 0.
    every, first = np.arange(places), (~np.isnan(totals)).argmax(axis=1)
    opening = totals[every, first]
    new[every, first] = np.where(opening == 0, 0, np.nan)
    return Series(made, new, np.nan_to_num(opening), ended)
