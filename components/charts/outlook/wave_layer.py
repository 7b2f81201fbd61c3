"""The map's layer of the chances of a wave."""

from itertools import pairwise

import numpy as np

from waveatlas.analytics import Analysis, Outlook, WaveAtlasError
from waveatlas.analytics.groups.status import Status
from waveatlas.analytics.outlook.examples import Standing
from waveatlas.analytics.outlook.waves import WARNING

from ...text.amounts import noun
from ...text.formats import chance, sentence
from ...text.groups.focus import Focus
from ...text.groups.names import WHY_GREY
from ...text.outlook.horizon import horizon
from ...text.outlook.watchlist import Watchlist, no_waves
from ..map_layer import Layer

_EDGES = (0.1, 0.2, WARNING, 0.6)


def wave_layer(outlook: Outlook, analysis: Analysis) -> Layer:
    """Each window shows every place's outlook at the end of its own window."""
    if not outlook.has_waves:
        raise WaveAtlasError(no_waves(outlook))
    windows = range(len(analysis.ends))
    origins = outlook.origins_at(analysis.own_ends)
    cells = origins, np.arange(origins.shape[1])
    chances, selected = outlook.wave_probability[cells], analysis.status != Status.NOT_SELECTED
    standing = outlook.standing[cells]
    reasons = {WHY_GREY[Status.NOT_SELECTED]: ~selected, WHY_GREY[Status.NO_DATA]: ~analysis.fits}
    reasons |= {sentence(each.label): standing == each for each in Standing if each is not Standing.OK}
    reasons["Too high to double"] = ~outlook.wave_is_possible[cells]

    def headline(window: int, focus: Focus) -> str:
        watchlist = Watchlist(outlook, analysis, window, focus)
        return watchlist.count() if focus.place is None else watchlist.about(focus.place)

    return Layer(
        title=f"The chance that a wave of {noun(outlook.measure)} starts within {horizon(outlook.step)}",
        labels=[
            f"Under {_EDGES[0]:.0%}",
            *(f"{100 * low:.0f} to {high:.0%}" for low, high in pairwise(_EDGES)),
            f"{_EDGES[-1]:.0%} or more",
        ],
        colours=lambda palette: palette.waves,
        classes=np.searchsorted(_EDGES, chances.round(2), side="right"),  # as the hover rounds them
        greys=list(reasons),
        grey=np.select(list(reasons.values()), range(1, len(reasons) + 1), 0),
        headline=headline,
        hover="Chance of a wave: {value}",
        values=[[chance(each) for each in row] for row in chances.tolist()],
        notes=[Watchlist(outlook, analysis, window, Focus(None, selected[window], "")).basis() for window in windows],
    )
