"""The communities at several dates, each from the data up to that date."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import delayed
from numpy.typing import NDArray

from ..arguments import options_for
from ..arrays import Booleans, Days, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..parallel import run_all
from ..phrases import counted
from ..printing import Printed
from ..progress import Progress, unwatched
from .analysis import linked_places, one_thread
from .communities import Divider
from .options import NetworkOptions
from .profiles import FEWEST_PLACES, TooFewPlacesError
from .result import Network, community_numbers, compared_part

ABSENT = -1  # in place of a community, for a place that is not in the network at that date
_DATES = {"standard": 8, "paper": 5}  # The paper's recipe takes several times as long.
_BEGUN = 0.5  # of the places must have a record before there is much to compare
_SETTLING_STEPS = 2  # weeks, or months in monthly data, after that: a curve of one point has no shape
_MOST_THREADS = 2  # Each holds a dozen matrices of places × places, and the steps in Python take turns anyway.


@dataclass(frozen=True, eq=False, repr=False)
class CommunityHistory(Printed):
    """Communities are numbered afresh at each date, so only who shares one can be followed."""

    places: pd.DataFrame  # as in a dataset
    dates: Days
    labels: Integers  # (dates, places): the community, 0 if isolated, or `ABSENT`

    def around(self, network: Network) -> "CommunityHistory":
        """Of the network's own places, with the network itself in place of the nearest date."""
        dates, labels = self.dates.copy(), self.labels[:, network.profiles.rows]
        nearest = np.abs(dates - network.date).argmin()
        dates[nearest], labels[nearest] = network.date, network.labels
        return CommunityHistory(network.places, dates, labels)

    @property
    def pairs_kept(self) -> float:
        """The mean of `companions_kept` from each date to the next. NaN if no pair ever shared a community."""
        shares = pd.Series(map(companions_kept, self.labels[:-1], self.labels[1:]), dtype=float)
        return float(shares.mean())

    def to_frame(self) -> pd.DataFrame:
        """A row for each date and each place in the network then. An isolated one has no community."""
        dates, rows = np.nonzero(self.labels != ABSENT)
        return pd.DataFrame(
            {
                "date": self.dates[dates],
                "code": self.places["code"].array[rows],
                "place": self.places["name"].array[rows],
                "community": community_numbers(self.labels[dates, rows]),
            }
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed, in a form that can be stored without pickling."""
        return {"dates": self.dates, "labels": self.labels}

    @classmethod
    def from_arrays(cls, dataset: Dataset, arrays: Mapping[str, NDArray[Any]]) -> "CommunityHistory":
        return cls(dataset.places, arrays["dates"], arrays["labels"])

    def _lines(self) -> list[str]:
        found = ", ".join(str(count) for count in self.labels.max(axis=1).clip(0))
        return [f"{counted(len(self.dates), 'date')} from {self.dates[0]} to {self.dates[-1]}", f"Communities: {found}"]


def community_history(
    dataset: Dataset, options: NetworkOptions | None = None, *, progress: Progress = unwatched, **keywords: Any
) -> CommunityHistory:
    """The communities that `build_network` finds at a few evenly spaced dates.

    Args:
        dataset: From `load`.
        options: The settings. Their date is the last one.
        progress: Called with the dates done and the dates in all. It may raise to cancel.
        **keywords: `preset`, or any field of `NetworkOptions`.
    """
    options = options_for(dataset, options, NetworkOptions, keywords)
    dates = _dates(compared_part(dataset, options), options)
    found: list[Integers] = []

    def keep(labels: Integers) -> None:
        found.append(labels)
        progress(len(found), len(dates))

    tasks = (delayed(_labels)(dataset, options.changed(until=str(date))) for date in dates)
    with one_thread():
        run_all(tasks, keep, threads=_MOST_THREADS)
    return CommunityHistory(dataset.places, dates, np.array(found))


def _dates(dataset: Dataset, options: NetworkOptions) -> Days:
    """Whole weeks apart, or months in monthly data, from soon after half of the places had begun to the last."""
    recorded = dataset.series[dataset.metric(options.metric)].values > 0
    begun = np.logical_or.accumulate(recorded, axis=1).sum(axis=0)
    first = int(np.argmax(begun >= max(begun[-1] * _BEGUN, FEWEST_PLACES)))
    last = len(dataset.dates) - 1
    step = dataset.period.nearest_to(Period.WEEK.days)
    most_steps = max((last - first) // step - _SETTLING_STEPS, 0)
    steps_back = np.linspace(0, most_steps, _DATES[options.recipe]).round().astype(int)
    dates: Days = dataset.dates[np.unique(last - steps_back * step)]
    return dates


def _labels(dataset: Dataset, options: NetworkOptions) -> Integers:
    labels = np.full(len(dataset.places), ABSENT)
    try:
        profiles, graph = linked_places(compared_part(dataset, options), options)
    except TooFewPlacesError:
        return labels
    labels[profiles.rows] = Divider(graph, profiles, options).labels(options.detection)
    return labels


def companions_kept(before: Integers, after: Integers) -> float:
    """Of the pairs of places that shared a community before, the share that still do. NaN if there were none.

    >>> companions_kept(np.array([1, 1, 1, 2, 2, 0]), np.array([5, 5, 6, 0, 0, 6]))
    0.25
    """
    were, are = _companions(before), _companions(after)
    return float(are[were].mean()) if were.any() else np.nan


def _companions(labels: Integers) -> Booleans:
    """(places, places): each pair that shares a community, once."""
    pairs: Booleans = np.triu((labels[:, None] == labels) & (labels > 0), 1)
    return pairs
