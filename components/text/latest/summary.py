"""The newest period, for a person at a terminal."""

import numpy as np

from waveatlas.analytics.latest.result import Latest
from waveatlas.analytics.seasons.peak.result import Peaks
from waveatlas.analytics.seasons.thresholds import Intensity

from ..amounts import figure
from ..formats import sentence
from ..seasons.names import titled
from ..summary import MORE, Block, Summary
from . import sentences

_MOST_ROWS = 20


def summary(latest: Latest, peaks: Peaks | None = None, place: int | None = None) -> Summary:
    if place is not None:
        yield f"{sentences.of_place(latest, place)} {sentences.remarks(latest, place)}".strip()
        return
    yield f"{sentences.headline(latest)} {sentences.total(latest)}".strip()
    yield "\n".join(sentences.what_changed(latest, peaks))
    order = np.lexsort((-np.nan_to_num(latest.value, nan=-1), -latest.intensity, ~latest.dataset.is_total))
    headers = [sentence(latest.dataset.place_noun), "Latest", "Before", "Growth", "Trend", "Intensity", "Note"]
    title = f"{titled(latest.reports.measure)}: the highest"
    yield Block(title, headers, (_row(latest, row) for row in order[:_MOST_ROWS]))
    yield MORE


def _row(latest: Latest, row: int) -> tuple[str, ...]:
    measure = latest.measure_of(row)
    return (
        latest.dataset.places["name"].array[row],
        figure(latest.value[row], measure),
        figure(latest.previous[row], measure),
        sentences.growth(latest.seen.growth[row]),
        sentences.trend_name(latest, row),
        Intensity(latest.intensity[row]).label,
        "; ".join(latest.flags(row)),
    )
