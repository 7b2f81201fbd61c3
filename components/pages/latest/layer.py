"""The map's trend layer."""

import numpy as np

from waveatlas.analytics.repairs.reports import Mark
from waveatlas.analytics.trend import TRENDS, UNCLEAR, UNKNOWN

from ...charts.map_layer import Layer
from ...charts.seasons.colours import trend_colours
from ...text.formats import sentence
from ...text.groups.focus import Focus
from ...text.latest import sentences
from ..view import View
from .windows import ByWindow

_GREYS = ("No clear trend", "No full report")


def layer(view: View) -> Layer:
    windows = ByWindow.of(view)
    seasons, noun = windows.seasons, windows.seasons.reports.period.noun
    trend, growth = windows.take(windows.history.trend, UNKNOWN), windows.take(windows.history.growth, np.nan)
    marks = windows.take(windows.history.marks, Mark.NOT_REPORTED)

    def headline(window: int, focus: Focus) -> str:
        rows = np.flatnonzero(focus.among) if focus.place is None else [focus.place]
        newest = windows.when(window, focus.place)
        when = sentences.trend_period(trend[window, rows], marks[window, rows], seasons.reports.period, newest)
        if focus.place is None:
            return sentences.trends_headline(seasons, trend[window, focus.among], when, focus.scope)
        return sentences.trend_of(seasons, focus.place, trend[window, focus.place], when)

    changes, each = np.unique(growth.round(2), return_inverse=True)
    written = np.array(
        ["" if np.isnan(change) else f" ({sentences.growth(change)})" for change in changes], dtype=object
    )
    return Layer(
        title=f"Change on the {noun} before, as reported",
        labels=[sentence(name) for name in TRENDS[:UNCLEAR]],
        colours=trend_colours,
        classes=trend,
        greys=_GREYS,
        grey=np.select([trend == UNCLEAR, trend == UNKNOWN], [1, 2]),
        headline=headline,
        hover="{label}{value}",
        values=written[each.reshape(growth.shape)].tolist(),
    )
