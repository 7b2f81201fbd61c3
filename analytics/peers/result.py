"""Groups of peers, and what can be read from them."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Floats, Integers, ratio
from ..dataset.dataset import Dataset
from ..errors import Naming, as_keyword, worded
from ..phrases import counted
from ..printing import Printed
from ..reading.columns.vocabulary import words
from .options import PeerOptions
from .profiles import Profile, profile_of, representative
from .selection import Selection, select

METHODS = ("Affinity propagation", "Agglomerative", "BIRCH", "K-means", "Mini-batch k-means")
_COMPUTED = ("group", "points", "first_layer", "agreement", "runs")


@dataclass(frozen=True, eq=False, repr=False)
class Peers(Printed):
    """Arrays have an item for each compared place, in the order of `selection.rows`: a place's *position*."""

    selection: Selection
    options: PeerOptions
    group: Integers  # (compared,), from 1
    points: Floats  # (compared, 2): the layout of the run that is most like the groups
    first_layer: Integers  # (5, compared): that run's labels, from 0, in the order of `METHODS`
    agreement: Floats  # (5, 5): the adjusted Rand index between those
    runs: Integers  # (runs, compared): every run's final labels, from 0

    @property
    def date(self) -> np.datetime64:
        """The last day that the totals count."""
        return np.datetime64(self.selection.dataset.dates[-1], "D")

    @cached_property
    def places(self) -> pd.DataFrame:
        return self.selection.dataset.places.iloc[self.selection.rows].reset_index(drop=True)

    def position(self, row: int | None) -> int | None:
        """Of the place in this row of the dataset, unless it is left out."""
        if row is None or row in self.selection.left_out:
            return None
        return int(np.searchsorted(self.selection.rows, row))

    @cached_property
    def firmness(self) -> Floats:
        """The share of the rest of its group that a place is grouped with, in the mean run.

        NaN for a place that is alone, and after a single run.
        """
        if len(self.runs) == 1:
            return np.full(len(self.group), np.nan)
        # Two places have the same key in a run if they share both its cluster and their group.
        keys = self.runs.astype(np.int64) * (self.group.max() + 1) + self.group
        peers_kept = np.mean([np.bincount(run)[run] for run in keys], axis=0) - 1
        peers_in_all = np.bincount(self.group)[self.group] - 1
        return ratio(peers_kept, peers_in_all)

    def together(self, position: int) -> Floats:
        """The share of the runs that put each place in a group with this one."""
        shares: Floats = (self.runs == self.runs[:, [position]]).mean(axis=0)
        return shares

    def nearest(self, position: int) -> Integers:
        """The positions of every other place, most alike in the scaled variables first."""
        scaled = self.selection.scaled
        order = np.argsort(np.linalg.norm(scaled - scaled[position], axis=1), kind="stable")
        others: Integers = order[order != position]
        return others

    def peers_of(self, position: int) -> Integers:
        """The positions of the rest of its group, most alike first."""
        others = self.nearest(position)
        return np.extract(self.group[others] == self.group[position], others)

    def with_peers(self, position: int) -> Integers:
        """This position, and then those of `peers_of`."""
        return np.array([position, *self.peers_of(position)])

    @cached_property
    def profiles(self) -> list[Profile]:
        return [
            profile_of(self.selection, group, np.flatnonzero(self.group == group))
            for group in range(1, self.group.max() + 1)
        ]

    def to_frame(self) -> pd.DataFrame:
        """A row per compared place. `left_out_frame` has the others."""
        table = self._named().assign(
            group=self.group,
            x=self.points[:, 0],
            y=self.points[:, 1],
            firmness=self.firmness,
            is_representative=np.isin(np.arange(len(self.group)), [each.representative for each in self.profiles]),
            date=self.date,
        )
        for method, labels in zip(METHODS, self.first_layer, strict=True):
            table[_column(method)] = labels + 1
        for variable, values in zip(self.selection.variables, self.selection.values.T, strict=True):
            name = _column(variable.label) or "variable"
            while name in table:
                name += "_own"
            table[name] = values
        return table

    def profile_frame(self) -> pd.DataFrame:
        """A row per group and variable."""
        names = self.places["name"]
        return pd.DataFrame(
            {
                "group": profile.group,
                "places": len(profile.members),
                "representative": names[profile.representative],
                "description": profile.description,
                "variable": variable.label,
                "minimum": profile.lowest[at],
                "median": profile.median[at],
                "maximum": profile.highest[at],
                "rank": profile.rank[at],
            }
            for profile in self.profiles
            for at, variable in enumerate(self.selection.variables)
        )

    def representative_frame(self) -> pd.DataFrame:
        """The paper's Table 2: each first-layer cluster with the member nearest its mean, largest cluster first."""
        rows = []
        for method, labels in zip(METHODS, self.first_layer, strict=True):
            for cluster in np.argsort(-np.bincount(labels), kind="stable").tolist():
                members = np.flatnonzero(labels == cluster)
                rows.append((method, cluster + 1, len(members), representative(self.selection.scaled, members)))
        table = pd.DataFrame(rows, columns=["method", "cluster", "places", "position"])
        return table.join(self._named(), on="position").drop(columns="position")

    def agreement_frame(self) -> pd.DataFrame:
        """The paper's Table 4: the adjusted Rand index between each two first-layer methods."""
        columns = {_column(method): values for method, values in zip(METHODS, self.agreement, strict=True)}
        return pd.DataFrame({"method": METHODS, **columns})

    def left_out_frame(self, naming: Naming = as_keyword) -> pd.DataFrame:
        """A row for each variable and each place that is left out, with the reason.

        Args:
            naming: How a reason spells a setting. By default as a keyword.
        """
        places = self.selection.dataset.places
        rows = [("variable", "", each.name, worded(each.reason, naming)) for each in self.selection.unused]
        rows += [
            ("place", places["code"][row], places["name"][row], why) for row, why in self.selection.left_out.items()
        ]
        return pd.DataFrame(rows, columns=["kind", "code", "name", "reason"])

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed, in a form that can be stored without pickling."""
        return {name: getattr(self, name) for name in _COMPUTED}

    @classmethod
    def from_arrays(cls, dataset: Dataset, options: PeerOptions, arrays: Mapping[str, NDArray[Any]]) -> "Peers":
        """The inverse of `arrays`, given what `find_peers` was given."""
        return cls(select(dataset, options), options, **{name: arrays[name] for name in _COMPUTED})

    def _lines(self) -> list[str]:
        selection = self.selection
        places = counted(len(self.group), selection.dataset.place_noun)
        return [
            f"{places} in {counted(self.group.max(), 'group')}, from {counted(len(self.runs), 'run')}",
            f"Compared on {', '.join(variable.name for variable in selection.variables)}, as of {self.date}",
            f"Left out: {counted(len(selection.left_out), 'place')}, {counted(len(selection.unused), 'variable')}",
        ]

    def _named(self) -> pd.DataFrame:
        return self.places[["code", "name"]].rename(columns={"name": "place"})


def _column(label: str) -> str:
    """
    >>> _column("People per km²"), _column("Mini-batch k-means")
    ('people_per_km2', 'mini_batch_k_means')
    """
    return words(unicodedata.normalize("NFKC", label).replace("%", " percent ")).replace(" ", "_")
