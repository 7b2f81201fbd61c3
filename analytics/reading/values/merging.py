"""Make one series of a metric's blocks: by place, on one calendar, and as new counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Booleans, Floats, carry_forward
from ...dataset.calendar import Calendar, Period
from ...dataset.measure import Kind
from ...dataset.series import Series
from ...errors import WaveAtlasError, quoted, setting
from ..columns.meanings import CUMULATIVE, Meaning
from ..places.match import Match
from .adding_up import added_up, shorter_under_longer
from .blocks import Block, Grid
from .calendars import PERIODS, positions_on
from .reported import Reported, with_withheld_parts
from .running_totals import new_counts


@dataclass(frozen=True, eq=False)
class Placed:
    """A block, with the place of each of its rows."""

    grid: Grid
    block: Block
    matches: list[Match]


def merge(
    pieces: Sequence[Placed], rows: Mapping[str, int], calendar: Calendar, finer: Mapping[Period, Calendar]
) -> Series:
    """`rows` gives each place's row. `finer` has a calendar for each shorter period that is to be added up."""
    meaning = pieces[0].block.meaning
    for piece in pieces:
        other = piece.block.meaning
        if (other.kind, other.form, other.per) != (meaning.kind, meaning.form, meaning.per):
            raise WaveAtlasError(
                f"{piece.grid.name} gives {meaning.metric} in a different form from the other rows or files "
                f"(new, cumulative, rate or share). Load one form at a time, or pick one with {setting('where')}."
            )

    def edition(date: np.datetime64 | None) -> Series:
        current = _current(pieces, date)
        layers = []
        for period in PERIODS:
            if own := [piece for piece in current if piece.block.calendar.period is period]:
                own_calendar = finer.get(period, calendar)
                series = _as_series(_by_place(own, rows, own_calendar), meaning)
                layers.append(added_up(series, own_calendar, calendar) if period in finer else series)
        return shorter_under_longer(layers)

    dates = sorted({piece.block.edition for piece in pieces if piece.block.edition is not None})
    if not dates:
        return edition(None)
    editions = np.stack([edition(date).values for date in dates])
    return replace(edition(dates[-1]), editions=editions, edition_dates=np.array(dates, dtype="datetime64[D]"))


def _current(pieces: Sequence[Placed], date: np.datetime64 | None) -> list[Placed]:
    """Of each table, the edition that was its newest on `date`."""
    newest: dict[Grid, np.datetime64] = {}
    for piece in pieces:
        published = piece.block.edition
        if published is not None and date is not None and published <= date:
            newest[piece.grid] = max(published, newest.get(piece.grid, published))
    return [piece for piece in pieces if piece.block.edition is None or piece.block.edition == newest.get(piece.grid)]


def _by_place(pieces: Sequence[Placed], rows: Mapping[str, int], calendar: Calendar) -> Reported:
    """(places, periods). Parts of a place are summed; other repeats are refused."""
    shape = (len(rows), len(calendar))
    given = [piece.block.reported for piece in pieces]
    merged = Reported(
        np.full(shape, np.nan),
        np.full(shape, np.nan) if any(each.denominators is not None for each in given) else None,
        np.full((2, *shape), np.nan) if any(each.withheld is not None for each in given) else None,
    )
    absent = np.zeros(shape, dtype=bool)
    for piece in pieces:
        start = int(positions_on(calendar, piece.block.calendar.dates[:1])[0])
        dates = slice(start, start + len(piece.block.calendar))
        for place, members in _members(piece).items():
            row = rows[place]
            for reported in _of_one_place(piece, members):
                known = ~np.isnan(reported.values)
                if (clash := known & ~np.isnan(merged.values[row, dates])).any():
                    raise WaveAtlasError(
                        f"{quoted(piece.matches[members[0]].name)} has two counts of {piece.block.meaning.metric} for "
                        f"{calendar.dates[dates][clash.argmax()]}: one in {piece.grid.name}, and one in another file "
                        "or under another name. Remove one."
                    )
                for name, array in vars(reported).items():
                    if array is not None:
                        np.copyto(getattr(merged, name)[..., row, dates], array, where=~np.isnan(array))
            if piece.block.absent_is_zero is not None:
                absent[row, dates] |= piece.block.absent_is_zero[members].any(axis=0)
    return _with_zeros(merged, absent, pieces[0].block.meaning) if absent.any() else merged


def _members(piece: Placed) -> dict[str, list[int]]:
    members: dict[str, list[int]] = {}
    for at, match in enumerate(piece.matches):
        if not match.left_out:
            members.setdefault(match.id, []).append(at)
    return members


def _of_one_place(piece: Placed, members: list[int]) -> list[Reported]:
    """The rows of a place: each by itself if they are spellings of it, or their sum if any is a part of it."""
    reported, meaning = piece.block.reported, piece.block.meaning
    has_parts = any(piece.matches[at].part for at in members)
    if not has_parts and piece.grid.layout.shape != "line list":
        return [reported.rows(at) for at in members]
    parts = reported.rows(members)
    if meaning.kind is not Kind.COUNT and parts.denominators is None:
        if piece.block.meaning.metric == piece.grid.blocks[0].meaning.metric:
            raise WaveAtlasError(
                f"{piece.grid.name} has {meaning.metric} for parts of countries, which cannot be added up. "
                f"Use counts, or keep the parts with {setting('place_kind', 'regions')}."
            )
        return []
    if parts.denominators is not None:
        weights = np.where(np.isnan(parts.values), np.nan, parts.denominators)
        return [Reported(meaning.measure.over_places(parts.values, weights), _sum(weights))]
    known = carry_forward(parts.values) if meaning.form == CUMULATIVE else parts.values
    total = np.where(np.isnan(parts.values).all(axis=0), np.nan, np.nansum(known, axis=0))
    return [with_withheld_parts(total, parts.each(_sum).withheld)]


def _sum(parts: Floats) -> Floats:
    return np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))


def _with_zeros(reported: Reported, absent: Booleans, meaning: Meaning) -> Reported:
    """Where there is no row, nothing was added."""
    absent = absent & np.isnan(reported.values)
    if reported.withheld is not None:
        absent &= np.isnan(reported.withheld[0])
    nothing_new = np.nan_to_num(carry_forward(reported.values)) if meaning.form == CUMULATIVE else 0
    return replace(reported, values=np.where(absent, nothing_new, reported.values))


def _as_series(reported: Reported, meaning: Meaning) -> Series:
    if meaning.form != CUMULATIVE:
        return Series.plain(
            meaning.measure, reported.values, denominators=reported.denominators, withheld=reported.withheld
        )
    return new_counts(reported, meaning)
