"""Name the metrics of files that have the same headers after the files."""

import re
from dataclasses import replace

import numpy as np

from .columns.meanings import disease_in
from .columns.vocabulary import LABELS, UNNAMED, in_a_sentence, words
from .values.blocks import Grid


def under_their_own_names(grids: list[Grid]) -> list[Grid]:
    """Files with the same headers are different metrics if their names tell diseases apart, as flu.csv and rsv.csv."""
    if len(grids) == 1:
        return grids
    diseases = [disease_in(grid.name) for grid in grids]
    metrics = [{block.meaning.metric for block in grid.blocks} for grid in grids]
    renamed = []
    for grid, disease, own in zip(grids, diseases, metrics, strict=True):
        rivals = [other for other, theirs in enumerate(metrics) if own & theirs and grids[other] is not grid]
        subject = disease if any(diseases[other] != disease for other in rivals) else ""
        if not subject and own == {UNNAMED} and any(_overlap(grid, grids[other]) for other in rivals):
            subject = in_a_sentence(words(re.sub(r"(\.\w+)+$|^.*, sheet ", "", grid.name)))
        blocks = grid.blocks
        if subject and not grid.layout.diseases:
            meanings = [block.meaning.about(subject) for block in blocks]
            blocks = [
                replace(block, meaning=replace(meaning, metric=meaning.measure.name))
                for block, meaning in zip(blocks, meanings, strict=True)
            ]
        renamed.append(replace(grid, blocks=blocks))
    return renamed


def _overlap(one: Grid, other: Grid) -> bool:
    shared_dates = np.intersect1d(one.blocks[0].calendar.dates, other.blocks[0].calendar.dates)
    return (
        len(shared_dates) * 2 > len(one.blocks[0].calendar) and len(one.labels[LABELS].merge(other.labels[LABELS])) > 0
    )
