"""The map, with every window's colours and words, so that the browser can scrub without the server."""

from typing import Any

import numpy as np

from ...text.amounts import with_unit
from ...text.formats import number, sentence
from ...text.groups.sentences import Wording
from ..base_map import BaseMap, blank_map, region_frames
from ..geography import REGIONS
from ..look import Look, text
from ..palette import PALETTES
from .layers import LAYERS


def timeline(words: Wording, base: BaseMap) -> dict[str, Any]:
    """Everything that `assets/map.js` needs for any window and theme, with the layers that come from the groups."""
    analysis, geography = words.analysis, base.geography
    windows = range(len(analysis.ends))
    opening = next((name for name, box in REGIONS.items() if box == geography.box), "")
    return {
        "ends": [str(end) for end in analysis.ends],
        "dates": [words.date(end) for end in analysis.ends],
        "spans": [words.dates(window) for window in windows],
        "latest": analysis.latest,
        "whose": f"in {words.reference()}" if words.aligned else "",
        "ownEnds": _own_ends(words) if words.aligned else None,
        "ids": base.dataset.places["id"].tolist(),
        "names": [text(name) for name in words.names],
        "shaped": geography.shaped,
        "markers": list(geography.markers),
        "spare": len(geography.spare),
        "levelName": sentence(words.measure),
        "unit": text(with_unit("", words.unit)),
        "otherUnits": {
            str(place): text(with_unit("", words.curves.unit(place))) for place in words.curves.series.other_measures
        },
        "levels": ["|".join(_levels(words, window)) for window in windows],
        "layers": {name: layer(words).for_browser() for name, layer in LAYERS.items()},
        "figures": {theme: blank_map(base, Look(palette)) for theme, palette in PALETTES.items()},
        "region": words.curves.settings.continent or opening,
        "regions": region_frames(geography),
    }


def _levels(words: Wording, window: int) -> list[str]:
    """Each place's, or blank. An estimate is followed by "~" and the reported level."""
    levels = words.analysis.own_level[window]
    written = ["" if level != level else number(level) for level in levels.tolist()]
    for place in np.flatnonzero(words.analysis.is_estimate[window]).tolist():
        if reported := words.reported_instead(window, place):
            written[place] += f"~{reported}"
    return written


def _own_ends(words: Wording) -> dict[str, Any]:
    """Each period's name, the last period of each window, and how much later each place's own is."""
    curves = words.curves
    return {
        "names": [words.date(date) for date in curves.dataset.dates],
        "lasts": (curves.starts + curves.length - 1).tolist(),
        "shifts": curves.shifts.tolist(),
    }
