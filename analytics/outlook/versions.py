"""Turn the versions of a file that a server has shown into editions, so that the outlook can learn their revisions."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..dataset.dataset import Dataset
from ..dataset.series import Series

_MOST_EDITIONS = 60  # as many as the nowcast remembers
_FEWEST_EDITIONS = 8  # Fewer would teach too little to be worth their size.
_MOST_VALUES = 5_000_000  # in all editions together: 40 MB


def with_earlier_version(dataset: Dataset, earlier: Dataset) -> Dataset:
    """The dataset, with the `earlier` version and its editions as editions of its own.

    An edition is dated by its last period. A metric that has never been revised gets none, and nor does one that has
    its own, or data that is too large. Giving the result back as `earlier` changes nothing.

    Args:
        dataset: The file as it is now.
        earlier: What this gave for the version before.
    """
    every_metric = [series for each in dataset.strata for series in each.series.values()] or dataset.series.values()
    room = min(_MOST_VALUES // sum(series.values.size for series in every_metric), _MOST_EDITIONS)
    if room < _FEWEST_EDITIONS or earlier.period is not dataset.period or earlier.dates[-1] not in dataset.dates:
        return dataset

    def extended(metrics: Mapping[str, Series], before: Mapping[str, Series]) -> dict[str, Series]:
        return {
            name: _extended(series, before[name], dataset, earlier, room) if name in before else series
            for name, series in metrics.items()
        }

    def in_earlier(choice: Mapping[str, str]) -> Mapping[str, Series]:
        return next((each.series for each in earlier.strata if each.choice == choice), {})

    showing = earlier.series if earlier.showing == dataset.showing else in_earlier(dataset.showing)
    strata = tuple(replace(each, series=extended(each.series, in_earlier(each.choice))) for each in dataset.strata)
    return replace(dataset, series=extended(dataset.series, showing), strata=strata)


def _extended(series: Series, before: Series, dataset: Dataset, earlier: Dataset, room: int) -> Series:
    if series.editions is not None or series.measure != before.measure:
        return series
    editions = _aligned(before.values[None] if before.editions is None else before.editions, earlier, dataset)
    dates = earlier.dates[-1:] if before.edition_dates is None else before.edition_dates
    was_revised = (np.isfinite(editions[-1]) & (editions[-1] != series.values)).any()
    older = dates < dataset.dates[-1]  # A version with no newer period replaces the one before it.
    if not older.any() or not (was_revised or before.editions is not None):
        return series
    return replace(
        series,
        editions=np.concatenate([editions[older], series.values[None]])[-room:],
        edition_dates=np.append(dates[older], dataset.dates[-1])[-room:],
    )


def _aligned(editions: Floats, earlier: Dataset, dataset: Dataset) -> Floats:
    """On the places and periods of `dataset`, with NaN for those that `earlier` lacks."""
    rows = pd.Index(earlier.places["id"]).get_indexer(pd.Index(dataset.places["id"]))
    columns = pd.Index(earlier.dates).get_indexer(pd.Index(dataset.dates))
    return np.where((rows >= 0)[:, None] & (columns >= 0), editions[:, rows][:, :, columns], np.nan)
