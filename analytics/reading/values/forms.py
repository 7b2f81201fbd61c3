"""Tell new counts from running totals, and find where totals start again."""

import datetime as dt
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers, carry_forward
from ...dataset.calendar import Calendar, Period
from ...dataset.dataset import Note
from ...dataset.measure import Kind
from ...dataset.series import SMALLEST_ENDING
from ...errors import WaveAtlasError, quoted, setting
from ...phrases import joined
from ..columns.meanings import CUMULATIVE, NEW, metrics_in
from ..columns.vocabulary import UNNAMED, english, has
from ..options import ReadOptions
from ..questions import QuestionError
from .blocks import Block

# New counts fall about as often as they rise. Running totals fall only when they are corrected.
_RISES_PER_FALL_IF_NEW = 4  # at most
_RISES_PER_FALL_IF_TOTALS = 50  # at least
_FEWEST_FALLS = 3  # One or two may be corrections.
_LEVEL_PER_MOVE = 10  # Numbers that stand still this much more than they move are steady counts.
_FEWEST_RISES = 100  # An epidemic's growth also rises for a while, so totals need this many rises,
_FEWEST_DATES = 30  # over this many dates.
_RISES_PER_FALL_IF_FOLLOWING = 10  # at least, for a small metric to follow the first in being a total
_RISES_PER_FALL_IF_CONTRADICTED = 3  # A header's "total" is doubted at this many or fewer,
_FALLS_TO_CONTRADICT = 10  # with this many falls.
_USUAL_RATE = 100_000

_RESTART_FALL = 0.5  # A total that starts again falls below this part of itself,
_RESTART_PLACES = 0.6  # in this share of the places. A correction is one place's.
_LONE_RESTART_FALL = 0.1  # With too few places to compare, and not at New Year, it must fall below this.
_FEWEST_TO_COMPARE = 3
_NEW_YEAR_SLACK = dt.timedelta(days=7)  # A year's first week may start this far on either side of 1 January.
_SHORTEST_SEASON = 150  # days. Counts that collapse more often than this are new counts with weekends.


class _Moves(NamedTuple):
    rises: int
    falls: int
    level: int  # above zero


def with_form_settled(
    blocks: list[Block], earlier: list[Block], name: str, options: ReadOptions
) -> tuple[list[Block], list[Note]]:
    """The blocks of one metric, as new counts or as totals that never start again. `earlier` are of other metrics."""
    meaning, column = blocks[0].meaning, blocks[0].column
    newest = max(str(block.edition) for block in blocks)
    current = [block for block in blocks if str(block.edition) == newest]
    if meaning.kind is Kind.RATE and not meaning.per and options.counts != "rate":
        raise QuestionError(
            f"{name} has rates in {quoted(column.header)}, but not per how many people. "
            f"Say so, as with {setting('rate_per', _USUAL_RATE)}.",
            rate_per=_USUAL_RATE,
        )
    if not options.counts:
        _check_kind(current, name)
    restarts = {block: _restarts(block.values, block.calendar) for block in blocks if meaning.form != NEW}
    continued = {block: _continued(block.values, at) for block, at in restarts.items()}
    form = meaning.form
    if form != NEW and not (form and options.counts):
        first = earlier[0].meaning.form if earlier else ""
        dates = len(current[0].calendar)
        said = form
        form = _judged(said, first, _moves(current, restarts), dates)
        if form != CUMULATIVE:  # Then what looked like restarts are falls like any other.
            form = _judged(said, first, _moves(current, {}), dates)
        if not form:
            raise QuestionError(
                f"Cannot tell whether the {meaning.metric} in {name} are new counts or running totals. "
                f"Say which with {setting('counts', NEW)} or {setting('counts', CUMULATIVE)}.",
                counts=NEW,
            )
    subject = meaning.metric[0].upper() + meaning.metric[1:]
    if column.header.isprintable() and column.header:
        subject += f" in {quoted(column.header)}"
    why = "" if meaning.form else ", judging by how the numbers move"
    notes = [Note("understood", name, f"{subject}: {_described(blocks[0], form)}{why}")]
    if meaning.kind is Kind.RATE and not meaning.per:
        notes.append(
            Note("attention", name, f"The rates are taken as per million people. If not, give {setting('rate_per')}.")
        )
    says_count = has("counts?|number|n|total", english(column.header)) or meaning.family != UNNAMED
    if _is_vague(blocks[0]) and not says_count and not options.counts:
        text = f"{subject}: guessed to be counts, as the numbers are whole. If not, say what with {setting('counts')}."
        notes.append(Note("attention", name, text))
    if meaning.metric == UNNAMED and not meaning.is_events:
        meaning = replace(meaning, metric=meaning.kind.value)
    blocks = [replace(block, meaning=replace(meaning, form=form)) for block in blocks]
    if form == NEW:
        return blocks, notes
    if days := sorted({str(day) for block in current for day in block.calendar.dates[restarts[block]]}):
        notes.append(Note("understood", name, f"{subject}: the totals start again from 0 on {joined(days)}"))
    totals = zip(blocks, continued.values(), strict=True)
    return [replace(block, reported=replace(block.reported, values=values)) for block, values in totals], notes


def _described(block: Block, form: str) -> str:
    measure = block.meaning.measure
    if measure.kind is Kind.LEVEL:
        return "a level, which is neither added up nor divided by the population"
    if measure.kind is Kind.SHARE:
        whole = f", out of {quoted(block.column.out_of)}" if block.column.out_of else ""
        return f"a share ({measure.unit}){whole}"
    described = "running totals" if form == CUMULATIVE else "new in each period"
    return f"{described} ({measure.unit})" if measure.kind is Kind.RATE else described


def _check_kind(blocks: list[Block], name: str) -> None:
    """Refuse numbers that are called counts only for want of a better word, and do not look like them."""
    meaning, header = blocks[0].meaning, english(blocks[0].column.header)
    if not meaning.is_events:
        return
    positive = sum(np.count_nonzero(block.values > 0) for block in blocks)
    if _is_vague(blocks[0]) and sum(np.count_nonzero(block.values % 1 > 0) for block in blocks) * 2 > positive:
        raise QuestionError(
            f"Cannot tell what the numbers in {quoted(blocks[0].column.header or meaning.metric)} of {name} are: they "
            f"are not whole. Say which with {setting('counts', 'rate')} and {setting('rate_per')}, "
            f"{setting('counts', 'percent')}, {setting('counts', 'fraction')}, {setting('counts', 'level')} "
            f"or {setting('counts', NEW)}.",
            counts="level",
        )
    is_weekly_by_day = "weekly" in header.split() and blocks[0].calendar.period is Period.DAY
    if is_weekly_by_day and positive and _comes_every_day(blocks):
        raise WaveAtlasError(
            f"There is a weekly figure for every day for the {meaning.metric} in {name}, so they overlap. Choose "
            f"daily counts with {setting('value_column')} or, if these are daily, say {setting('counts', NEW)}."
        )


def _is_vague(block: Block) -> bool:
    """Whether it is taken for a count with no word such as "cases" to say so."""
    if block.meaning.kind is not Kind.COUNT or block.meaning.form:
        return False
    header = english(block.column.header)
    return has("values?|incidence", header) or not metrics_in(f"{header} {block.meaning.metric}")


def _comes_every_day(blocks: list[Block]) -> bool:
    """Whether most positive numbers are followed by another."""
    positive = np.concatenate([block.values > 0 for block in blocks if block.calendar is blocks[0].calendar])
    return bool((positive[:, :-1] & positive[:, 1:]).sum() * 2 >= positive.sum())


def _moves(blocks: list[Block], restarts: dict[Block, Integers]) -> _Moves:
    """How often the numbers rise, fall and stand still, apart from where they start again."""
    rises = falls = level = 0
    for block in blocks:
        values = block.values
        steps = np.diff(carry_forward(values), axis=1)
        if block in restarts:
            steps[:, restarts[block] - 1] = np.nan
        rises += int((steps > 0).sum())
        falls += int((steps < 0).sum())
        level += int(((steps == 0) & (values[:, 1:] > 0)).sum())
    return _Moves(rises, falls, level)


def _judged(said: str, first: str, moves: _Moves, dates: int) -> str:
    """The form, or "" if there is a doubt. `said` is by the header, and `first` is the form of the first metric."""
    rises, falls, level = moves
    if said:
        return "" if falls >= _FALLS_TO_CONTRADICT and rises <= falls * _RISES_PER_FALL_IF_CONTRADICTED else said
    is_settled = falls >= _FEWEST_FALLS or level >= _LEVEL_PER_MOVE * (rises + falls)
    if rises == 0 or (rises <= falls * _RISES_PER_FALL_IF_NEW and is_settled):
        return NEW
    if rises >= max(_FEWEST_RISES, falls * _RISES_PER_FALL_IF_TOTALS) and dates >= _FEWEST_DATES:
        return CUMULATIVE
    # Deaths that are too few to tell by themselves follow the cases, if they can.
    can_follow = falls > 0 if first == NEW else rises >= falls * _RISES_PER_FALL_IF_FOLLOWING
    return first if can_follow else ""


def _restarts(totals: Floats, calendar: Calendar) -> Integers:
    """The positions at which the running totals start again, as each January or each season."""
    known = carry_forward(totals)
    before, after = known[:, :-1], totals[:, 1:]
    compared = (before >= SMALLEST_ENDING) & np.isfinite(after)
    fell = compared & (after < _RESTART_FALL * before)
    found = []
    for at in np.flatnonzero(fell.any(axis=0) & (fell.sum(axis=0) >= _RESTART_PLACES * compared.sum(axis=0))):
        places = fell[:, at]
        later = known[places, at + 1 :]
        has_ended = np.mean((later > 0).any(axis=1)) < _RESTART_PLACES  # It dropped to 0 for good.
        bounces_back = later.shape[1] > 1 and np.mean(later[:, 1] >= before[places, at]) >= _RESTART_PLACES
        first_day = calendar.first_days(at + 1).item()
        is_new_year = (first_day + _NEW_YEAR_SLACK).timetuple().tm_yday <= 2 * _NEW_YEAR_SLACK.days
        is_plain = (
            places.sum() >= _FEWEST_TO_COMPARE
            or is_new_year
            or (later[:, 0] < _LONE_RESTART_FALL * before[places, at]).all()
        )
        if is_plain and not has_ended and not bounces_back:
            found.append(at + 1)
    positions = np.array(found, dtype=np.int64)
    is_seasonal = (np.diff(positions) >= calendar.period.within(_SHORTEST_SEASON)).all()
    return positions if is_seasonal else positions[:0]


def _continued(totals: Floats, restarts: Integers) -> Floats:
    """Totals that carry on where they started again."""
    if not len(restarts):
        return totals
    continued = totals.copy()
    for at in restarts:
        continued[:, at:] = totals[:, at:] + np.nan_to_num(carry_forward(continued[:, :at])[:, -1:])
    return continued
