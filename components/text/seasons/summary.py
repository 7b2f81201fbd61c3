"""Seasons and peaks, for a person at a terminal."""

from collections.abc import Iterator

import numpy as np

from waveatlas.analytics.seasons.peak.quantiles import LIKELY
from waveatlas.analytics.seasons.peak.result import Peaks
from waveatlas.analytics.seasons.record import ThresholdRecord
from waveatlas.analytics.seasons.result import Seasons, Status

from ..amounts import figure
from ..formats import day, sentence
from ..summary import MORE, Block, Summary
from . import peak, sentences
from .names import titled

_MOST_ROWS = 20
SOURCES = {
    "flunet": "for influenza around the world",
    "ecdc": "for influenza, RSV and COVID-19 in Europe",
    "flusight": "for influenza in US states",
}


def notices(seasons: Seasons) -> Iterator[str]:
    if not (seasons.status == Status.OK).any():
        yield sentences.headline(seasons)
        if seasons.dataset.embedded:
            yield from (f"Run `waveatlas data fetch {name}` {holds}." for name, holds in SOURCES.items())
        return
    yield from sentences.without_level(seasons)
    if abnormal := sentences.abnormal_seasons(seasons):
        yield abnormal


def summary(seasons: Seasons, record: ThresholdRecord) -> Summary:
    if not (rows := seasons.highest_first):
        return
    headers = [sentence(seasons.dataset.place_noun), "Latest", "Intensity", "Onset", "Epidemic", "High"]
    yield Block(sentences.headline(seasons), headers, (_row(seasons, row) for row in rows[:_MOST_ROWS]))
    yield f"{titled(seasons.reports.measure)}. {sentences.threshold_record(record)} {MORE}"


def _row(seasons: Seasons, row: int) -> tuple[str, ...]:
    measure, onset = seasons.measure_of(row), seasons.onset[row]
    return (
        seasons.dataset.places["name"].array[row],
        figure(seasons.value[row], measure),
        sentences.intensity_name(seasons, row),
        "" if np.isnat(onset) else day(onset, short=True),
        figure(seasons.thresholds[row, 0], measure),
        figure(seasons.thresholds[row, 2], measure),
    )


def place_summary(seasons: Seasons, row: int) -> Summary:
    parts = (sentences.level, sentences.against_history, sentences.onset, sentences.ahead, sentences.basis)
    yield " ".join(filter(None, (part(seasons, row) for part in parts)))


def peaks_summary(peaks: Peaks, place: int | None = None) -> Summary:
    if place is not None:
        yield f"{peak.outlook(peaks, place)} {peak.source(peaks, place)}".strip() or "Its peak cannot be forecast."
        return
    current = peaks.current()
    if not len(current.row):
        yield "No peak can be forecast: that takes a yearly pattern, two earlier seasons and a recent report."
        return
    order = np.lexsort((current.passed, ~peaks.dataset.is_total[current.row]))
    headers = [sentence(peaks.dataset.place_noun), "Peak", "Passed", "When (80%)", "Height (80%)"]
    yield Block("This season’s peak", headers, (_peak_row(peaks, row) for row in current.row[order[:_MOST_ROWS]]))
    yield f"{peak.record(peaks)} {MORE}"


def _peak_row(peaks: Peaks, row: int) -> tuple[str, ...]:
    forecast = peaks.of(row)
    assert forecast
    heights = dict.fromkeys(figure(forecast.height[end], peaks.measure_of(row)) for end in LIKELY)
    return (
        peaks.dataset.places["name"].array[row],
        peak.tile(peaks, row),
        peak.rough_chance(forecast.passed),
        peak.likely_dates(forecast, peaks.reports.period),
        " to ".join(heights),
    )
