"""Decide whether a place with no row for a date had no cases, or made no report."""

from dataclasses import replace

import numpy as np

from ...arrays import Booleans
from ...dataset.dataset import Note
from ...dataset.measure import Kind
from ...errors import setting
from ..columns.layout import Layout
from ..columns.meanings import NEW
from ..options import ReadOptions
from ..questions import QuestionError
from .blocks import Block
from .calendars import PERIODS

# Counts that often touch 1 would touch 0 as well, so if none does, the zeros were left out.
_MANY_ONES = 0.05  # of the counts
_FEWEST_ONES = 3
_SMALL = 3  # Gaps beside counts no larger than this are where zeros would be.
_MANY_GAPS = 0.1  # of the places and dates. With a few ones and this many gaps, only the user can tell.


def with_absent_rows_settled(
    blocks: list[Block], layout: Layout, name: str, options: ReadOptions
) -> tuple[list[Block], list[Note]]:
    told = options.absent or layout.known.absent or ("zero" if layout.shape == "line list" else "")
    events = [block for block in blocks if block.meaning.is_events and not block.is_blank]
    if told == "missing" or all(block.has_row.all() for block in events):
        return blocks, []
    counts = [block for block in events if block.meaning.kind is Kind.COUNT and block.meaning.form == NEW]
    first = [block for block in counts if block.meaning.metric == counts[0].meaning.metric]
    in_every_stratum = told or _zeros_are_left_out(first, name)
    zeros = _everywhere(events) if in_every_stratum else _beside_other_strata(first, blocks)
    filled = sum(int(zeros[block].sum()) for block in first if block in zeros and block.edition == first[0].edition)
    settled = [replace(block, absent_is_zero=zeros.get(block)) for block in blocks]
    if layout.shape == "line list":
        return settled, []
    if not filled:
        return settled, [] if told else _note_gaps(first, name)
    if told:
        return settled, [Note("understood", name, f"A place with no row for a date had no cases: {filled:,} zeros")]
    if not in_every_stratum:
        text = (
            f"Some strata of {first[0].meaning.metric} are listed only when they have any, so {filled:,} absent rows "
            f"are guessed to be zeros. If they were not reported, say {setting('absent', 'missing')}."
        )
        return settled, [Note("understood" if layout.known.title else "attention", name, text)]
    text = (
        f"Rows with a count of 0 seem to be left out, so {filled:,} absent rows are guessed to be zeros. "
        f"If they were not reported, say {setting('absent', 'missing')}."
    )
    return settled, [Note("attention", name, text)]


def _note_gaps(blocks: list[Block], name: str) -> list[Note]:
    """Some places may leave out their zeros while others give them."""
    if not blocks:
        return []
    has_row = blocks[0].has_row
    begun = np.logical_or.accumulate(has_row, axis=1)
    goes_on = np.logical_or.accumulate(has_row[:, ::-1], axis=1)[:, ::-1]
    gaps = np.mean(~has_row[begun & goes_on])
    if gaps < _MANY_GAPS or np.mean(blocks[0].values[_beside_a_gap(has_row)] <= _SMALL) <= 0.5:
        return []
    text = (
        f"{gaps:.0%} of the rows between places' first and last reports are absent, mostly beside small counts. "
        f"They are taken as not reported. If they had no cases, say {setting('absent', 'zero')}."
    )
    return [Note("attention", name, text)]


def _zeros_are_left_out(blocks: list[Block], name: str = "") -> bool:
    """With the table's `name`, a doubt is a question. Without it, a doubt is a no."""
    if not blocks or any((block.values == 0).any() for block in blocks):
        return False
    has_row = np.concatenate([block.has_row.ravel() for block in blocks])
    values = np.concatenate([block.values[block.has_row] for block in blocks])
    beside_gaps = np.concatenate([block.values[_beside_a_gap(block.has_row)] for block in blocks])
    ones = int((values == 1).sum())
    if not ones:
        return False
    if ones >= _FEWEST_ONES and (ones >= _MANY_ONES * len(values) or np.mean(beside_gaps <= _SMALL) > 0.5):
        return True
    if name and np.mean(~has_row) >= _MANY_GAPS and ones >= _FEWEST_ONES:
        raise QuestionError(
            f"{name} has no count of 0, and no row for {np.mean(~has_row):.0%} of its places and dates. Say whether "
            f"those had no cases, with {setting('absent', 'zero')}, or no report, with {setting('absent', 'missing')}.",
            absent="zero",
        )
    return False


def _beside_a_gap(has_row: Booleans) -> Booleans:
    padded = np.pad(has_row, ((0, 0), (1, 1)), constant_values=True)
    beside: Booleans = has_row & ~(padded[:, :-2] & padded[:, 2:])
    return beside if beside.any() else has_row


def _everywhere(blocks: list[Block]) -> dict[Block, Booleans]:
    """Every date up to an edition's newest. Of rows of several lengths, the shortest take the zeros."""
    shortest = min((block.calendar.period for block in blocks), key=PERIODS.index)
    blocks = [block for block in blocks if block.calendar.period is shortest]
    newest: dict[object, int] = {}
    for block in blocks:
        newest[block.edition] = max(newest.get(block.edition, 0), np.flatnonzero(block.has_row.any(axis=0))[-1])
    return {block: ~block.has_row & (np.arange(len(block.calendar)) <= newest[block.edition]) for block in blocks}


def _beside_other_strata(counts: list[Block], blocks: list[Block]) -> dict[Block, Booleans]:
    """A subtype is often listed only when it is found. It is 0 where a stratum that it belongs to has a count."""
    zeros = {}
    for block in counts:
        if block.choice and _zeros_are_left_out([block]):
            alike = [
                other
                for other in blocks
                if (other.meaning, other.edition, other.calendar) == (block.meaning, block.edition, block.calendar)
            ]
            shared = {
                other: len(other.choice.items() & block.choice.items()) for other in alike if (other.values == 0).any()
            }
            if shared:
                zeros[block] = ~block.has_row & max(shared, key=shared.__getitem__).has_row
    return zeros
