"""Editions that list only what changed."""

from dataclasses import replace

import numpy as np

from .blocks import Block

_WHOLE = 0.5  # of the rows that any edition has. A newest edition with fewer lists only changes or recent weeks.


def with_whole_editions(blocks: list[Block]) -> list[Block]:
    """Where editions are partial, each keeps from those before it whatever it has no row for."""
    histories: dict[object, list[Block]] = {}
    for block in blocks:
        histories.setdefault((*block.choice.values(), block.meaning.metric, block.calendar.period), []).append(block)
    whole: list[Block] = []
    for history in histories.values():
        history.sort(key=lambda block: str(block.edition))
        ever = np.any([block.has_row for block in history], axis=0)
        if history[-1].has_row.sum() < _WHOLE * ever.sum():
            for at in range(1, len(history)):
                history[at] = _on_top_of(history[at], history[at - 1])
        whole += reversed(history)
    return whole


def _on_top_of(newer: Block, older: Block) -> Block:
    reported = newer.reported.where(newer.has_row, older.reported)
    return replace(newer, reported=reported, has_row=newer.has_row | older.has_row)
