"""Tell new counts from running totals."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Integers, carry_forward
from ...dataset.dataset import Note
from ...dataset.measure import Kind
from ...errors import quoted, setting
from ...phrases import joined
from ..columns.line_lists import COUNT_HEADER
from ..columns.meanings import CUMULATIVE, NEW
from ..columns.vocabulary import UNNAMED
from ..options import ReadOptions
from ..questions import QuestionError
from .blocks import Block
from .kinds import check_kind
from .running_totals import continued, find_restarts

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
    guesses = check_kind(current, name, options)
    restarts = {} if meaning.form == NEW else _restarts(blocks, current)
    is_settled = meaning.form == NEW or (meaning.form and options.counts)
    form = meaning.form if is_settled else _form_of(current, restarts, earlier, name)

    subject = meaning.metric[0].upper() + meaning.metric[1:]
    if column.header not in ("", COUNT_HEADER):
        subject += f" in {quoted(column.header)}"
    why = "" if meaning.form else ", judging by how the numbers move"
    notes = [Note("understood", name, f"{subject}: {_described(blocks[0], form)}{why}")]
    notes += [Note("attention", name, f"{subject}: {guess}") for guess in guesses]
    if meaning.metric == UNNAMED and not meaning.is_events:
        meaning = replace(meaning, metric=meaning.kind.value)
    meaning = replace(meaning, form=form)
    if form == NEW:
        return [replace(block, meaning=meaning) for block in blocks], notes

    if days := sorted({str(day) for block in current for day in block.calendar.dates[restarts[block]]}):
        notes.append(Note("understood", name, f"{subject}: the totals start again from 0 on {joined(days)}"))
    return [
        replace(
            block, meaning=meaning, reported=replace(block.reported, values=continued(block.values, restarts[block]))
        )
        for block in blocks
    ], notes


def _restarts(blocks: list[Block], current: list[Block]) -> dict[Block, Integers]:
    """Strata start again together, so that the large ones show it for the small."""
    found = {
        calendar: find_restarts(
            np.concatenate([each.values for each in current if each.calendar is calendar]), calendar
        )
        for calendar in {block.calendar for block in current}
    }
    return {block: found.get(block.calendar, np.array([], dtype=np.int64)) for block in blocks}


def _form_of(blocks: list[Block], restarts: dict[Block, Integers], earlier: list[Block], name: str) -> str:
    meaning, dates = blocks[0].meaning, len(blocks[0].calendar)
    first = earlier[0].meaning.form if earlier else ""
    if _judged(meaning.form, first, _moves(blocks, restarts), dates) == CUMULATIVE:
        return CUMULATIVE
    # Otherwise what looked like restarts are falls like any other.
    if form := _judged(meaning.form, first, _moves(blocks, {}), dates):
        return form
    raise QuestionError(
        f"Cannot tell whether the {meaning.measure.noun} in {name} are new counts or running totals. "
        f"Say which with {setting('counts', NEW)} or {setting('counts', CUMULATIVE)}.",
        counts=NEW,
    )


def _described(block: Block, form: str) -> str:
    measure = block.meaning.measure
    if measure.kind is Kind.LEVEL:
        return "a level, which is neither added up nor divided by the population"
    if measure.kind is Kind.SHARE:
        whole = f", out of {quoted(block.column.out_of)}" if block.column.out_of else ""
        return f"a share ({measure.unit}){whole}"
    described = "running totals" if form == CUMULATIVE else "new in each period"
    return f"{described} ({measure.unit})" if measure.kind is Kind.RATE else described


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
