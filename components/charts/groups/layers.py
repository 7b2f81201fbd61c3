"""The map's layers that come from the groups: group, level and transition index."""

from functools import partial
from itertools import pairwise

import numpy as np

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.dataset.measure import PERCENT
from waveatlas.analytics.groups.names import SINGLE

from ...text.formats import number, percent, sentence
from ...text.groups.headlines import groups_headline, index_headline, level_headline
from ...text.groups.names import NO_INDEX, WHY_GREY
from ...text.groups.sentences import Wording
from ..map_layer import Layer

_GREYS = list(WHY_GREY.values())  # in the order of `Status`
_EDGES = 6  # between the seven colours for levels
_POWERS = 10.0 ** np.arange(-9, 13)
_FINE_STEPS, _COARSE_STEPS = (np.outer(_POWERS, steps).ravel() for steps in ((1, 2, 5), (1, 3)))
_PERCENT_STEPS = np.array([*_FINE_STEPS[_FINE_STEPS <= 20], 30, 40, 50, 75])
_BULK = (0.15, 0.97)  # the quantiles of the levels that the classes should span
_SHAPE_EDGES = (2, 5, 10, 25, 50, 75)  # per cent of a place's own peak
_INDEX_CLASSES = 5


def group_layer(words: Wording) -> Layer:
    analysis, names = words.analysis, [*words.tier_names, SINGLE]
    windows = range(len(analysis.ends))
    percent_sign = "%" if words.unit.startswith("%") else ""
    return Layer(
        title=f"{sentence(words.places)} ranked against each other: {words.axis_title()}",
        labels=names,
        colours=lambda palette: [palette.groups[name] for name in names],
        classes=np.where(analysis.group_count[:, None] == 1, len(names), analysis.tier) - 1,
        greys=_GREYS,
        grey=analysis.status,
        headline=partial(groups_headline, words),
        hover="{label} group",
        notes=[words.separation(window) for window in windows],
        captions=[
            {group.name: f"typically {group.typical}{percent_sign}" for group in words.groups(window)}
            for window in windows
        ],
    )


def level_layer(words: Wording) -> Layer:
    """Seven classes on round numbers, the same for every window."""
    levels = words.analysis.level
    edges = np.array(_SHAPE_EDGES) if words.by_shape else _round_edges(levels[levels > 0], words.unit)
    marks = [f"{edge:,.10g}" if edge >= 1 else number(edge).rstrip("0") for edge in edges]
    return Layer(
        title=f"{sentence(words.axis_title())}, over {words.duration}",
        labels=[f"Under {marks[0]}", *(f"{low} to {high}" for low, high in pairwise(marks)), f"{marks[-1]} or more"],
        colours=lambda palette: palette.rates,
        classes=np.searchsorted(edges, levels, side="right"),
        greys=_GREYS,
        grey=words.analysis.status,
        headline=partial(level_headline, words),
        hover="",
    )


def _round_edges(levels: Floats, unit: str) -> Floats:
    """Steps of 1, 2, 5 if six of them span the bulk of the levels, and otherwise of 1, 3. Percentages differ."""
    low, high = np.quantile(levels, _BULK) if len(levels) else (1, 1)
    for steps in (_PERCENT_STEPS,) if unit.startswith("%") else (_FINE_STEPS, _COARSE_STEPS):
        stop = max(int(np.searchsorted(steps, high)), _EDGES)
        edges: Floats = steps[stop - _EDGES : stop]
        if edges[0] <= low:
            break
    return edges


def index_layer(words: Wording) -> Layer:
    analysis = words.analysis
    index, width = analysis.transition_index, PERCENT // _INDEX_CLASSES
    undefined = np.isnan(index) & (analysis.group > 0)
    return Layer(
        title="Transition index: how loosely each sits in its branch of the tree. Not a forecast.",
        labels=[f"{low} to {low + width}%" for low in range(0, PERCENT, width)],
        colours=lambda palette: palette.indices,
        classes=(np.nan_to_num(index) * _INDEX_CLASSES).clip(0, _INDEX_CLASSES - 1).astype(np.int8),
        greys=[*_GREYS, NO_INDEX],
        grey=np.where(undefined, len(_GREYS) + 1, analysis.status),
        headline=partial(index_headline, words),
        hover="Transition index {value}",
        values=[[percent(each) for each in row] for row in index.tolist()],
    )


LAYERS = {"group": group_layer, "rate": level_layer, "index": index_layer}
