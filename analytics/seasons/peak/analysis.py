"""Forecast the peak of every season in a dataset."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...dataset.dataset import Dataset
from ...progress import Progress, unwatched
from ...repairs.incomplete import incomplete_periods
from ...repairs.reports import reports_of
from ..analysis import checked
from ..curves import Curves
from ..options import SeasonOptions
from ..rows import stacked, taken
from .replay import Batch, Edition, Scores, replay, score
from .result import Forecasts, Peaks, Totals, on_whole_weeks


def forecast_peaks(
    dataset: Dataset, options: SeasonOptions | None = None, *, progress: Progress = unwatched, **keywords: Any
) -> Peaks:
    """The height and the week of each place's peak, and the chance that it has passed, as forecast on every date.

    Args:
        dataset: From `load`. Daily data is added up to weeks that end on Sunday.
        options: The settings. By default the standard ones.
        progress: Told after each year of the replay.
        **keywords: Changes to the settings, such as `metric="deaths"` or `preset="mem"`.
    """
    options = checked(dataset, options, keywords)
    curves = _curves(on_whole_weeks(dataset), options.metric)
    batches = replay(curves, options, edition=_editions(dataset, options.metric, curves), progress=progress)
    if not batches:
        return Peaks(dataset, options, Forecasts.none(), Totals.none())
    forecasts = stacked([_given(batch) for batch in batches])
    scores = stacked([score(batch, batch.given, curves) for batch in batches])
    by_year = [_totals(taken(scores, scores.year == year)) for year in np.unique(scores.year)]
    return Peaks(dataset, options, forecasts, stacked([Totals.none(), *by_year]))


def _curves(dataset: Dataset, metric: str) -> Curves:
    """Periods that are still being reported would pass for a fall, so no forecast starts from them."""
    reports = reports_of(dataset, metric)
    unfinished = incomplete_periods(dataset.series[metric], dataset.period)
    first_unfinished = dataset.calendar.last_days(len(dataset.dates) - unfinished)
    return Curves.of(reports, without=reports.dates >= first_unfinished)


def _editions(dataset: Dataset, metric: str, curves: Curves) -> Edition | None:
    series = dataset.series[metric]
    if series.editions is None:
        return None
    bare = replace(dataset, series={metric: series}, strata=(), related=())
    return lambda periods: _curves(bare.as_of(curves.dates[periods - 1]), metric)


def _given(batch: Batch) -> Forecasts:
    given = batch.given
    return Forecasts(
        row=batch.row.astype(np.int32),
        origin=batch.origin.astype(np.int32),
        height=given.height,
        wait=given.wait.astype(np.int8),
        passed=given.passed,
        top=given.top,
        since_top=given.since_top.astype(np.int8),
        modelled=np.full(len(batch.row), given is batch.model),
    )


def _totals(scores: Scores) -> Totals:
    return Totals(
        year=scores.year[:1],
        places=np.array([len(np.unique(scores.row))]),
        forecasts=np.array([len(scores.row)]),
        loss=scores.loss.sum(axis=0, keepdims=True),
        own_history_loss=scores.own_history_loss.sum(axis=0, keepdims=True),
        covered=np.array([scores.covered.sum()]),
    )
