"""Name the metrics of files that have the same headers after the files."""

import re
from collections.abc import Mapping
from dataclasses import replace
import numpy as np
import pandas as pd
from ..dataset.calendar import Calendar, Period
from ..dataset.dataset import Dataset, Note, Stratum
from ..dataset.series import Series
from ..errors import WaveAtlasError, listed, setting
from .columns.meanings import FAMILIES, disease_in
from .columns.vocabulary import LABELS, UNNAMED, in_a_sentence, is_total, words
from .files import limits
from .notes import grid_notes, place_notes, strata_notes
from .options import ReadOptions
from .places.match import Match
from .places.matching import match_places
from .places.place_table import check_populations, place_table, total_rows
from .places.populations import PopulationTable, indexed_by_labels
from .sources.publishers import JOHNS_HOPKINS, is_johns_hopkins
from .stratum_populations import PopulationsOf, own_population, part_of_the_people
from .values.adding_up import common_calendars, stops_short
from .values.blocks import Grid
from .values.calendars import PERIODS
from .values.incomplete import incomplete_periods
from .values.merging import Placed, merge
from .values.strata import EVERYONE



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
