"""Check that numbers are of the kind that their header makes them seem."""

import numpy as np

from ...dataset.measure import Kind
from ...errors import quoted, setting
from ..columns.meanings import NEW, days_covered, metrics_in
from ..columns.vocabulary import UNNAMED, english, has
from ..options import ReadOptions
from ..questions import QuestionError
from .blocks import Block
from .numbers import mostly_fractional

_USUAL_RATE = 100_000


def check_kind(blocks: list[Block], name: str, options: ReadOptions) -> list[str]:
    """Ask wherever the blocks of a metric could be read in the wrong unit. Returns whatever is only guessed."""
    first = blocks[0]
    lacks_unit = first.meaning.kind is Kind.RATE and not first.meaning.per
    if lacks_unit and options.counts == "rate":
        return [f"the rates are taken as per million people. If not, give {setting('rate_per')}."]
    if not options.counts:
        _check_overlap(first, name)
    if lacks_unit:
        raise QuestionError(
            f"{name} has rates in {quoted(first.column.header)}, but not per how many people. "
            f"Say so, as with {setting('rate_per', _USUAL_RATE)}.",
            rate_per=_USUAL_RATE,
        )
    if options.counts or not _is_vague(first):
        return []
    _check_whole(blocks, name)
    if first.meaning.family != UNNAMED or has("counts?|number|n|total", english(first.column.header)):
        return []
    return [f"guessed to be counts, as the numbers are whole. If not, say what with {setting('counts')}."]


def _check_whole(blocks: list[Block], name: str) -> None:
    meaning = blocks[0].meaning
    if mostly_fractional([block.values for block in blocks]):
        raise QuestionError(
            f"Cannot tell what the numbers in {quoted(blocks[0].column.header or meaning.metric)} of {name} are: they "
            f"are not whole. Say which with {setting('counts', 'rate')} and {setting('rate_per')}, "
            f"{setting('counts', 'percent')}, {setting('counts', 'fraction')}, {setting('counts', 'level')} "
            f"or {setting('counts', NEW)}.",
            counts="level",
        )


def _is_vague(block: Block) -> bool:
    """Whether it is taken for a count with no word such as "cases" to say so."""
    if block.meaning.kind is not Kind.COUNT or block.meaning.form:
        return False
    header = english(block.column.header)
    return has("values?|incidence", header) or not metrics_in(f"{header} {block.meaning.metric}")


def _check_overlap(block: Block, name: str) -> None:
    """A 7-day sum that is given every day holds each case seven times."""
    days = days_covered(block.column.header)
    positive = block.values > 0
    in_a_row = np.count_nonzero(positive[:, :-1] & positive[:, 1:])
    if block.meaning.is_events and days > block.calendar.period.days + 1 and 0 < positive.sum() <= 2 * in_a_row:
        raise QuestionError(
            f"Each number in {quoted(block.column.header)} of {name} covers {days} days, so they overlap. Keep them as "
            f"they are with {setting('counts', 'level')}, choose other numbers with {setting('value_column')} or, if "
            f"each is for one {block.calendar.period.noun}, say {setting('counts', NEW)}.",
            counts="level",
        )
