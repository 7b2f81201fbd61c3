"""The map's intensity layer."""

import numpy as np

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.repairs.reports import Mark
from waveatlas.analytics.seasons.thresholds import Intensity

from ...charts.map_layer import Layer
from ...charts.seasons.colours import intensity_colours
from ...text.formats import sentence
from ...text.groups.focus import Focus
from ...text.seasons import sentences
from ..latest.windows import ByWindow
from ..view import View

_GREYS = ("No full report", "No usual season to go by")


def layer(view: View) -> Layer:
    windows = ByWindow.of(view)
    seasons, levels = windows.seasons, windows.take(windows.history.intensity, Intensity.NONE)
    if not levels.any():
        raise WaveAtlasError(sentences.headline(seasons))
    marks = windows.take(windows.history.marks, Mark.NOT_REPORTED)
    unusable = np.isin(marks, (Mark.NOT_REPORTED, Mark.SUPPRESSED, Mark.INCOMPLETE, Mark.FEW_TESTS))

    def headline(window: int, focus: Focus) -> str:
        when = windows.when(window, focus.place)
        if focus.place is None:
            return sentences.levels_headline(seasons, levels[window, focus.among], when, focus.scope)
        return sentences.level_of(seasons, focus.place, levels[window, focus.place], when)

    return Layer(
        title="Intensity, against each place’s own earlier seasons",
        labels=[sentence(level.label) for level in list(Intensity)[1:]],
        colours=intensity_colours,
        classes=levels - Intensity.BASELINE,
        greys=_GREYS,
        grey=np.select([levels != Intensity.NONE, unusable], [0, 1], default=2),
        headline=headline,
    )
