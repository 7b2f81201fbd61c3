"""A network of places, with its communities and measures, and its tables."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..dataset.dataset import Dataset
from ..dataset.measure import Kind, Measure
from ..dataset.nouns import noun
from ..dataset.overall import incomparable, recent_years
from ..phrases import counted
from ..printing import Printed
from .communities import Communities
from .graph import Graph
from .options import DETECTIONS, NetworkOptions
from .profiles import Absence, Profiles
from .structure import Centrality, Cohesion, Robustness

_DECIMALS = 9  # Beyond these, a sum shows only the rounding of its terms.
_PARTS: dict[str, Any] = {
    "profiles": Profiles,
    "graph": Graph,
    "communities": Communities,
    "centrality": Centrality,
    "robustness": Robustness,
    "cohesion": Cohesion,
}


@dataclass(frozen=True, eq=False, repr=False)
class Network(Printed):
    """Places, their links and their communities. Arrays follow the order of `places`: a place's *position*."""

    dataset: Dataset  # the part that was compared
    options: NetworkOptions
    profiles: Profiles
    graph: Graph
    communities: Communities
    centrality: Centrality
    robustness: Robustness
    cohesion: Cohesion
    positions: Floats  # (places, 2): for drawing

    @property
    def date(self) -> np.datetime64:
        return np.datetime64(self.dataset.dates[-1])

    @property
    def labels(self) -> Integers:
        """Each place's community by the chosen method: from 1, and 0 for an isolated place."""
        return self.communities.by(self.options.detection)

    @cached_property
    def places(self) -> pd.DataFrame:
        return self.dataset.places.iloc[self.profiles.rows].reset_index(drop=True)

    @property
    def measures(self) -> dict[str, Measure]:
        """Of the metrics that were compared, the leading one first."""
        return {metric: self.dataset.measure(metric) for metric in self.profiles.metrics}

    @property
    def measure(self) -> Measure:
        """Of the leading metric."""
        return self.dataset.measure(self.profiles.metrics[0])

    @property
    def level_unit(self) -> str:
        """Of `profiles.curves`."""
        period = self.dataset.period
        if self.profiles.has_levels:
            return self.measure.level_unit(period)
        return f"{self.measure.unit} a {period.noun}"

    def position(self, row: int | None) -> int | None:
        """Of the place in this row of the dataset, if it is in the network."""
        if row is None or self.profiles.absence[row] != Absence.NONE:
            return None
        return int(np.searchsorted(self.profiles.rows, row))

    @cached_property
    def left_out(self) -> dict[int, str]:
        """By the dataset's row, why a place is not in the network."""
        name = noun(self.measure)
        reasons: dict[int, str] = {
            Absence.NO_RECORD: f"No {name} reported",
            Absence.FEW_REPORTS: "Not reporting for most of the time",
            Absence.NO_ROOM: f"Not among those with the most {name}",
        }
        own = incomparable(self.dataset, self.profiles.metrics[0])
        absences = enumerate(self.profiles.absence.tolist())
        return {row: own.get(row) or reasons[absence] for row, absence in absences if absence != Absence.NONE}

    def to_frame(self) -> pd.DataFrame:
        """A row for each place, with what it reported in the file's own unit. An isolated one has no community."""
        graph, profiles = self.graph, self.profiles
        table = pd.DataFrame(
            {
                "code": self.places["code"],
                "place": self.places["name"],
                "community": community_numbers(self.labels),
                "degree": graph.degree,
                "closeness": self.centrality.closeness,
                "betweenness": self.centrality.betweenness,
                "degree_centrality": graph.degree / (len(graph.degree) - 1),
                "component": graph.pieces + 1,
                **{f"community_{name}": community_numbers(self.communities.by(name)) for name in DETECTIONS},
                "nearest": self.places["name"].array[graph.closest],
                "population": self.places["population"],
                "contamination_days": profiles.days,
            }
        )
        for (metric, measure), reported in zip(self.measures.items(), profiles.reported, strict=True):
            table[f"total_{metric}" if measure.is_incidence else f"mean_{metric}"] = reported.round(_DECIMALS)
            if measure.kind is not Kind.COUNT:
                table[f"unit_{metric}"] = measure.unit
        return table

    def community_frame(self) -> pd.DataFrame:
        """A row for each community, with its group degree centrality and its densities."""
        sizes = np.bincount(self.labels)[1:]
        return pd.DataFrame(
            {
                "community": np.arange(1, len(sizes) + 1),
                "places": sizes,
                "group_degree": self.cohesion.group_degree,
                "intra_density": self.cohesion.intra_density,
                "inter_density": self.cohesion.inter_density,
            }
        )

    def curve_frame(self) -> pd.DataFrame:
        """A row for each community and date: the median of its members' smoothed curves, which is an estimate."""
        dates, numbers = self.profiles.dates, np.arange(1, self.labels.max() + 1)
        curves = [self.profiles.median_curve(np.flatnonzero(self.labels == number)) for number in numbers]
        return pd.DataFrame(
            {
                "community": numbers.repeat(len(dates)),
                "date": np.tile(dates, len(numbers)),
                "estimated_median": np.ravel(curves),
                "unit": self.level_unit,
            }
        )

    def spectrum_frame(self) -> pd.DataFrame:
        """A row for each eigenvalue, largest absolute value first. The first k are used."""
        ranks = np.arange(1, len(self.communities.eigenvalues) + 1)
        return pd.DataFrame(
            {"rank": ranks, "eigenvalue": self.communities.eigenvalues, "is_used": ranks <= self.communities.k}
        )

    def left_out_frame(self) -> pd.DataFrame:
        """A row for each place that is not in the network, with the reason."""
        places = self.dataset.places.iloc[list(self.left_out)].reset_index(drop=True)
        return pd.DataFrame({"code": places["code"], "place": places["name"], "reason": list(self.left_out.values())})

    def _lines(self) -> list[str]:
        places, isolated = counted(len(self.labels), self.dataset.place_noun), (self.labels == 0).sum()
        names = ", ".join(measure.name for measure in self.measures.values())
        return [
            f"{places}, {counted(len(self.graph.links), 'link')}, {counted(self.labels.max(), 'community')}",
            f"Compared on {names}, {self.dataset.dates[0]} to {self.date}",
            f"σ = {self.graph.sigma}, ε = {self.graph.epsilon}; {isolated:,} isolated, {len(self.left_out):,} left out",
        ]

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed, in a form that can be stored without pickling."""
        arrays = {"positions": self.positions}
        for name, kind in _PARTS.items():
            for field in fields(kind):
                value = getattr(getattr(self, name), field.name)
                arrays[f"{name}.{field.name}"] = np.asarray(value, dtype=str if isinstance(value, tuple) else None)
        return arrays

    @classmethod
    def from_arrays(cls, dataset: Dataset, options: NetworkOptions, arrays: Mapping[str, NDArray[Any]]) -> "Network":
        """The inverse of `arrays`, given what `build_network` was given."""
        parts = {
            name: kind(**{field.name: _restored(arrays[f"{name}.{field.name}"]) for field in fields(kind)})
            for name, kind in _PARTS.items()
        }
        return cls(compared_part(dataset, options), options, positions=arrays["positions"], **parts)


def compared_part(dataset: Dataset, options: NetworkOptions) -> Dataset:
    """The dataset up to the options' date, and no further back than is comparable."""
    dataset.metric(options.metric)  # Facts alone have no dates to cut, and this says so.
    last = options.last_day(dataset.dates[0].item())
    return recent_years(dataset.as_of(last) if last else dataset)


def community_numbers(labels: Integers) -> "pd.Series[int]":
    """For a table, in which an isolated place has none."""
    return pd.Series(labels, dtype="Int64").mask(labels == 0)


def _restored(array: NDArray[Any]) -> Any:
    if array.ndim == 0:
        return array.item()
    return tuple(array.tolist()) if array.dtype.kind == "U" else array
