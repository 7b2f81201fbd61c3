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
from .communities import Communities
from .features import Profiles
from .graph import Graph
from .options import DETECTIONS, NetworkOptions
from .structure import Centrality, Cohesion, Robustness

_PARTS: dict[str, Any] = {
    "profiles": Profiles,
    "graph": Graph,
    "communities": Communities,
    "centrality": Centrality,
    "robustness": Robustness,
    "cohesion": Cohesion,
}


@dataclass(frozen=True, eq=False)
class Network:
    """It holds the places that have a first record. Its arrays follow their order, which is `profiles.rows`."""

    dataset: Dataset  # up to the network's date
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
    def left_out(self) -> list[str]:
        """The names of the places with no record of the leading metric yet."""
        recorded = (self.dataset.series[self.profiles.metrics[0]].values > 0).any(axis=1)
        return list(self.dataset.places["name"].to_numpy()[~recorded])

    def to_frame(self) -> pd.DataFrame:
        """A row for each place. An isolated one has no community."""
        graph, profiles = self.graph, self.profiles

        def numbers(labels: Integers) -> Any:
            return pd.Series(labels, dtype="Int64").mask(labels == 0)

        return pd.DataFrame(
            {
                "code": self.places["code"],
                "place": self.places["name"],
                "community": numbers(self.labels),
                "degree": graph.degree,
                "closeness": self.centrality.closeness,
                "betweenness": self.centrality.betweenness,
                "degree_centrality": graph.degree / (len(graph.degree) - 1),
                "component": graph.pieces + 1,
                **{f"community_{name}": numbers(self.communities.by(name)) for name in DETECTIONS},
                "nearest": self.places["name"].array[graph.closest],
                "population": self.places["population"],
                "contamination_days": profiles.days,
                **{
                    f"total_{metric}": total.round()
                    for metric, total in zip(profiles.metrics, profiles.sums, strict=True)
                },
            }
        )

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
        def restored(array: NDArray[Any]) -> Any:
            return array.item() if array.ndim == 0 else tuple(array.tolist()) if array.dtype.kind == "U" else array

        parts = {
            name: kind(**{field.name: restored(arrays[f"{name}.{field.name}"]) for field in fields(kind)})
            for name, kind in _PARTS.items()
        }
        return cls(dataset, options, positions=arrays["positions"], **parts)
