"""What the map's trend and intensity layers share: each window's week or month."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from waveatlas.analytics.arrays import Integers
from waveatlas.analytics.latest.history import History
from waveatlas.analytics.seasons.result import Seasons

from ...methods.latest import history_job
from ...methods.seasons import seasons_job
from ...text.formats import period_name
from ..view import View


@dataclass(frozen=True, eq=False)
class ByWindow:
    seasons: Seasons
    history: History
    periods: Integers  # (windows, places): the last that ended by the place's own window; −1 if none did
    common: Integers  # (windows,): the same for the window's own date

    @staticmethod
    def of(view: View) -> "ByWindow":
        query = replace(view.query, date=view.query.dataset.dates[-1])
        history = view.result(history_job(query))
        own, common = (
            np.searchsorted(history.dates, ends, "right") - 1 for ends in (view.analysis.own_ends, view.analysis.ends)
        )
        return ByWindow(view.result(seasons_job(query)), history, own, common)

    def take(self, by_period: NDArray[Any], otherwise: float) -> NDArray[Any]:
        """From (periods, places) to (windows, places)."""
        return np.where(self.periods >= 0, np.take_along_axis(by_period, self.periods.clip(0), axis=0), otherwise)

    def when(self, window: int, place: int | None) -> str:
        period = self.common[window] if place is None else self.periods[window, place]
        return period_name(self.history.dates[max(period, 0)], self.seasons.reports.period)
