"""The result of an analysis, as arrays of windows by places and as a table."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers, ratio
from .curves import Curves, Status
from .dtw import dtw_to
from .silhouette import strength


@dataclass(frozen=True, eq=False)
class Analysis:
    """Arrays are (windows, places) unless noted, in the order of `Dataset.places`. NaN is undefined."""

    curves: Curves
    status: Integers  # of `Status`
    group: Integers  # from 1, the lowest incidence; 0 for none
    pull_toward: Integers  # the nearest other group; 0 for none
    is_medoid: Booleans
    is_outlier: Booleans
    mean_count: Floats
    beta: Floats
    alpha: Floats
    gamma: Floats
    transition_index: Floats
    equation_2: Floats
    pull: Floats
    silhouette: Floats
    cut: Floats  # (windows,): the height at which the tree is cut
    trees: Floats  # (windows, places − 1, 4): see `tree`
    signature: Integers  # (windows, 2): a hash of all that the window depends on

    @staticmethod
    def blank(curves: Curves) -> "Analysis":
        shape = windows, places = len(curves.starts), len(curves.counts)
        arrays: dict[str, NDArray[Any]] = {"cut": np.full(windows, np.nan), "trees": np.zeros((windows, places - 1, 4))}
        arrays |= {name: np.zeros(shape, dtype=np.int8) for name in ("status", "group", "pull_toward")}
        arrays["signature"] = np.zeros((windows, 2), dtype=np.int64)
        arrays |= {name: np.zeros(shape, dtype=bool) for name in ("is_medoid", "is_outlier")}
        arrays |= {item.name: np.full(shape, np.nan) for item in fields(Analysis)[1:] if item.name not in arrays}
        return Analysis(curves, **arrays)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed: `Analysis(curves, **arrays)` restores it."""
        return {item.name: getattr(self, item.name) for item in fields(self)[1:]}

    @cached_property
    def rate(self) -> Floats:
        """The window's mean per million people a day."""
        return self.mean_count * self.curves.to_rate

    @cached_property
    def level(self) -> Floats:
        """The rate or, when shapes are compared, the mean as a percentage of the place's own peak."""
        return self.mean_count * self.curves.to_level

    @cached_property
    def ends(self) -> Days:
        """(windows,): each window's last day, on the calendar or for the reference place."""
        return self.curves.span(self.curves.starts)[1]

    @cached_property
    def group_count(self) -> Integers:
        """(windows,): how many groups were found, which can be fewer than were asked for."""
        counts: Integers = self.group.max(axis=1)
        return counts

    @cached_property
    def pulled_up(self) -> Booleans:
        """Whether the nearest other group is a higher one."""
        return self.pull_toward > self.group

    @property
    def latest(self) -> int:
        """The last window in which any place has a group."""
        return int(np.flatnonzero(self.group_count).max(initial=0)) if self.group.any() else len(self.ends) - 1

    @cached_property
    def tier(self) -> Integers:
        """`group` on the scale of the groups asked for, so that of two groups out of three, the upper is 3."""
        return np.take_along_axis(self._tiers, self.group.astype(np.intp), axis=1)

    def tier_of(self, window: int, group: int) -> int:
        return int(self._tiers[window, group])

    @cached_property
    def _tiers(self) -> Integers:
        """(windows, groups + 1): the tier of each group number."""
        wanted = self.curves.settings.groups
        stretch = (wanted - 1) / np.maximum(self.group_count - 1, 1)
        return np.pad(1 + np.rint(np.outer(stretch, np.arange(wanted))), ((0, 0), (1, 0))).astype(np.int8)

    @cached_property
    def window_silhouette(self) -> Floats:
        """(windows,): the mean over places."""
        return ratio(np.nansum(self.silhouette, axis=1), np.isfinite(self.silhouette).sum(axis=1))

    def members(self, window: int) -> Integers:
        """The places that have a group in a window."""
        return np.flatnonzero(self.group[window])

    def tree(self, window: int) -> Floats:
        """The window's SciPy linkage matrix, whose leaves are `members(window)`."""
        return self.trees[window, : max(len(self.members(window)) - 1, 0)]

    def next_branches(self, window: int, place: int) -> list[tuple[Integers, float]]:
        """The branches that a place joins at α and then at γ: the places in each, and its height."""
        members, tree = self.members(window), self.tree(window)
        n, children = len(members), tree[:, :2].astype(int)
        node, branches = int(np.searchsorted(members, place)), []
        for _ in range(2):
            for merge, side in np.argwhere(children == node):
                sibling, node = children[merge, 1 - side], n + merge
                below = [sibling]
                for each in below:
                    below.extend(children[each - n] if each >= n else ())
                leaves = [each for each in below if each < n]
                branches.append((members[leaves], float(tree[sibling - n, 2]) if sibling >= n else 0.0))
        return branches

    def nearest(self, window: int, place: int) -> list[tuple[int, float]]:
        """The other places in a window with their DTW distance to `place`, nearest first."""
        if not self.group[window, place]:
            return []
        cut = self.curves.window(window)
        own = cut.compared[np.searchsorted(cut.members, place)]
        distances = dtw_to(own, cut.compared, variant=self.curves.settings.dtw)
        order = np.argsort(distances, kind="stable")
        return [(int(cut.members[at]), float(distances[at])) for at in order if cut.members[at] != place]

    def newick(self, window: int) -> str:
        """The window's tree in Newick format. A branch is as long as the difference in height of its ends."""
        names = self.curves.dataset.places["name"].array.take(self.members(window))
        nodes = {leaf: ("'" + " ".join(name.split()).replace("'", "''") + "'", 0.0) for leaf, name in enumerate(names)}
        for node, (*children, height, _) in enumerate(self.tree(window).tolist(), start=len(names)):
            branches = (f"{text}:{height - below:.10g}" for text, below in map(nodes.pop, map(int, children)))
            nodes[node] = f"({','.join(branches)})", height
        return "".join(text for text, _ in nodes.values()) + ";\n"

    def to_frame(self, *, only: int | None = None) -> pd.DataFrame:
        """A row per window, or `only` for one, and selected place. docs/reference.md describes the columns."""
        wanted = True if only is None else np.arange(len(self.ends))[:, None] == only
        window, place = at = np.nonzero((self.status != Status.NOT_SELECTED) & wanted)
        places, group, toward = self.curves.dataset.places, self.group[at], self.pull_toward[at]
        start, end = self.curves.span(self.curves.starts[window] + self.curves.shifts[place])
        direction = np.where(np.isnan(self.pull[at]), 0, np.where(self.pulled_up[at], 1, 2))
        measures = ("transition_index", "beta", "alpha", "gamma", "equation_2", "pull")
        return pd.DataFrame(
            {
                "window": window + 1,
                "start": start,
                "end": end,
                "code": places["code"].array.take(place),
                "place": places["name"].array.take(place),
                "status": _texts([status.label for status in Status], self.status[at]),
                "group": pd.arrays.IntegerArray(group.astype(np.int64), group == 0),
                "rate": self.rate[at],
                "is_medoid": self.is_medoid[at],
                "is_outlier": self.is_outlier[at],
                **{name: getattr(self, name)[at] for name in measures},
                "pull_direction": _texts(["", "up", "down"], direction),
                "pull_group": pd.arrays.IntegerArray(toward.astype(np.int64), direction == 0),
                "silhouette": self.silhouette[at],
                "window_groups": self.group_count[window].astype(np.int64),
                "window_silhouette": self.window_silhouette[window],
                "window_strength": _texts([strength(value) for value in self.window_silhouette], window),
            }
        )


def _texts(choices: list[str], picks: Integers) -> Any:
    return pd.array(choices, dtype="str").take(picks)
