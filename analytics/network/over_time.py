"""The communities at several dates, each from the data up to that date."""

from dataclasses import dataclass

import numpy as np

from ..arguments import options_for
from ..arrays import Days, Integers
from ..dataset.dataset import Dataset
from ..progress import Progress, unwatched
from .analysis import cluster, compared_part, one_thread, stage
from .features import FEWEST_PLACES
from .options import NetworkOptions

NOT_STARTED = -1
_DATES = {"standard": 8, "paper": 5}  # The paper's recipe takes several times as long.


@dataclass(frozen=True, eq=False)
class History:
    dates: Days
    labels: Integers  # (dates, the dataset's places): the community, 0 if isolated, or `NOT_STARTED`


def community_history(
    dataset: Dataset, options: NetworkOptions | None = None, *, progress: Progress = unwatched
) -> History:
    """A few dates, whole weeks apart, from two weeks after half the places had begun to the last."""
    options = options_for(dataset, options, NetworkOptions)
    dataset = compared_part(dataset, options)
    begun = (np.cumsum(dataset.series[dataset.metric(options.metric)].values > 0, axis=1) > 0).sum(axis=0)
    first = dataset.dates[np.argmax(begun >= max(begun[-1] / 2, FEWEST_PLACES))]
    weeks = max(int((dataset.dates[-1] - first) / np.timedelta64(7, "D")) - 2, 0)
    dates = dataset.dates[-1] - np.unique(np.linspace(0, weeks, _DATES[options.recipe]).round().astype(int))[
        ::-1
    ] * np.timedelta64(7, "D")
    labels = np.full((len(dates), len(dataset.places)), NOT_STARTED)
    for at, date in enumerate(dates):
        part = stage(progress, at / len(dates), (at + 1) / len(dates))
        with one_thread():
            profiles, _, communities = cluster(dataset.as_of(str(date)), options, part)
        labels[at, profiles.rows] = communities.by(options.detection)
    return History(dates, labels)


def companions_kept(before: Integers, after: Integers) -> float:
    """Of the pairs of places that shared a community before, the share that still do. NaN if there were none.

    >>> companions_kept(np.array([1, 1, 1, 2, 2, 0]), np.array([5, 5, 6, 0, 0, 6]))
    0.25
    """
    were, are = (np.triu((labels[:, None] == labels) & (labels > 0), 1) for labels in (before, after))
    return float(are[were].mean()) if were.any() else np.nan
