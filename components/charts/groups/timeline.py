"""The map, with every window's colours and words, so that the browser can scrub without the server."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Integers
from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.groups.result import Analysis
from waveatlas.analytics.outlook.examples import Standing
from waveatlas.analytics.outlook.result import Outlook
from waveatlas.analytics.outlook.waves import WARNING

from ...text.formats import between, day, number, percent, sentence
from ...text.groups.sentences import SINGLE, WHY_GREY, Wording
from ...text.outlook.sentences import shown_standing, wave_caveat, who_is_warned
from ...work.catalog import Entry
from ..base_map import BaseMap, blank_map, region_frames
from ..look import Look, text
from ..palette import PALETTES, ink_on

_ROUND_NUMBERS = np.outer(10.0 ** np.arange(-6, 8), (1, 3)).ravel()
_WAVE_EDGES = (10, 20, 40, 60)  # per cent
_FIRST_CODE = 48  # A class is sent as one character, from "0" on.


@dataclass(frozen=True, eq=False)
class _Layer:
    title: str
    labels: list[str]
    colours: dict[str, list[str]]  # by theme
    classes: Integers  # (windows, places): an index into `labels`
    always_shown: int = 0  # how many classes the legend lists even when no place is in them


def timeline(entry: Entry, analysis: Analysis) -> dict[str, Any]:
    """Everything that `assets/map.js` needs for any window, layer and theme."""
    words, geography = Wording(analysis), entry.geography
    windows = range(len(analysis.ends))
    base = BaseMap(entry.dataset, geography, f"shapes/{entry.version}.json?data={entry.name}")
    layers = {"group": _groups(words), "rate": _rates(words), "index": _indices(words)}
    ranges = [{group.name: group.range for group in words.groups(window)} for window in windows]
    return {
        "ends": [str(end) for end in analysis.ends],
        "dates": [day(end, short=True) for end in analysis.ends],
        "latest": analysis.latest,
        "whose": f"in {words.reference()}" if words.aligned else "",
        "region": analysis.curves.settings.continent or "World",
        "spans": [between(*words.span(window)) for window in windows],
        "notes": [words.separation(window) for window in windows],
        "ids": entry.dataset.places["id"].tolist(),
        "names": [text(name) for name in words.names],
        "spare": [text(name) for name in geography.spare],
        "shaped": geography.shaped,
        "markers": list(geography.markers),
        "shifts": (analysis.curves.shifts * entry.dataset.period.days).tolist() if words.aligned else None,
        "unit": text(words.unit if words.by_shape else f" {words.unit}"),
        "levels": ["|".join(map(number, row)) for row in analysis.level.tolist()],
        "indices": ["|".join(map(percent, row)) for row in analysis.transition_index.tolist()],
        "groups": len(words.tier_names) + 1,
        "ranges": ranges,
        "layers": {
            name: _with_greys(layer, analysis.status, list(WHY_GREY.values())) for name, layer in layers.items()
        },
        "figures": {theme: blank_map(base, Look(palette)) for theme, palette in PALETTES.items()},
        "regions": region_frames(geography),
    }


def _groups(words: Wording) -> _Layer:
    analysis, names = words.analysis, [*words.tier_names, SINGLE]
    classes = np.where(analysis.group_count[:, None] == 1, len(names), analysis.tier) - 1
    colours = {theme: [palette.groups[name] for name in names] for theme, palette in PALETTES.items()}
    return _Layer(f"Groups, with their range in {words.unit}", names, colours, classes)


def _rates(words: Wording) -> _Layer:
    """Seven classes on round numbers, the same for every window."""
    levels = words.analysis.level
    top = np.quantile(levels[levels > 0], 0.97) if (levels > 0).any() else 1
    last = int(np.searchsorted(_ROUND_NUMBERS, top).clip(6, len(_ROUND_NUMBERS)))
    edges = np.array([2, 5, 10, 25, 50, 75]) if words.by_shape else _ROUND_NUMBERS[last - 6 : last]
    marks = [f"{edge:,.10g}" if edge >= 0.001 else number(edge) for edge in edges]
    labels = [f"Under {marks[0]}", *(f"{low} to {high}" for low, high in pairwise(marks)), f"{marks[-1]} or more"]
    colours = {theme: list(palette.rates) for theme, palette in PALETTES.items()}
    return _Layer(sentence(words.unit), labels, colours, np.searchsorted(edges, levels, side="right"), len(labels))


def _indices(words: Wording) -> _Layer:
    index = words.analysis.transition_index
    labels = [*(f"{low} to {low + 20}%" for low in range(0, 100, 20)), "Index undefined"]
    colours = {theme: [*palette.indices, palette.colour(labels[-1])] for theme, palette in PALETTES.items()}
    classes = np.where(np.isnan(index), 5, (np.nan_to_num(index) * 5).clip(0, 4)).astype(np.int8)
    return _Layer(
        "Transition index: how loosely each sits in its branch of the tree. Not a forecast.",
        labels,
        colours,
        classes,
        5,
    )


def wave_layer(words: Wording, outlook: Outlook) -> dict[str, Any]:
    """One more layer for `timeline`, sent when it is ready. Each window shows the outlook at its end."""
    analysis = words.analysis
    origins = [outlook.origin_at(end) for end in analysis.ends]
    percents = np.nan_to_num(outlook.wave_probability[origins] * 100).round().astype(int)
    labels = [
        f"Under {_WAVE_EDGES[0]}%",
        *(f"{low} to {high}%" for low, high in pairwise(_WAVE_EDGES)),
        f"{_WAVE_EDGES[-1]}% or more",
    ]
    colours = {theme: list(palette.waves) for theme, palette in PALETTES.items()}
    classes = np.searchsorted(np.array(_WAVE_EDGES) / 100, outlook.wave_probability[origins], side="right")
    layer = _Layer(
        f"The chance that a wave of {outlook.metric} starts within four weeks", labels, colours, classes, len(labels)
    )
    greys = [*(sentence(standing.label) for standing in list(Standing)[1:]), WHY_GREY[Status.NOT_SELECTED]]
    standing = shown_standing(analysis.status, outlook.standing[origins])
    status = np.where(analysis.status == Status.NOT_SELECTED, len(greys), standing)
    warnings = (outlook.warned[origins] & (status == 0)).sum(axis=1)
    headlines = [
        f"On {day(outlook.origins[at])}, {who_is_warned(words, int(warned), given)} had a "
        f"{WARNING:.0%} or higher chance of a wave of {outlook.metric} within four weeks."
        if given.any()
        else f"On {day(outlook.origins[at])}, the outlook could not say where a wave of {outlook.metric} was likely."
        for at, warned, given in zip(origins, warnings, standing == 0, strict=True)
    ]
    return _with_greys(layer, status, greys) | {
        "percents": [",".join(map(str, row)) for row in percents.tolist()],
        "notes": [f"From data up to {day(outlook.origins[at])}. {wave_caveat(outlook, at)}".strip() for at in origins],
        "headlines": headlines,
    }


def _with_greys(layer: _Layer, status: Integers, reasons: list[str]) -> dict[str, Any]:
    """Add a class for each reason to be grey, and last, one for shapes that the data does not mention."""
    classes = np.where(status > 0, len(layer.labels) - 1 + status, layer.classes)
    greys = [*reasons, "Not in the data"]
    colours = {theme: own + [PALETTES[theme].colour(name) for name in greys] for theme, own in layer.colours.items()}
    return {
        "title": layer.title,
        "labels": layer.labels + greys,
        "colours": colours,
        "inks": {theme: [ink_on(colour) for colour in own] for theme, own in colours.items()},
        "alwaysShown": layer.always_shown,
        "classes": [row.tobytes().decode() for row in (classes + _FIRST_CODE).astype(np.uint8)],
    }
