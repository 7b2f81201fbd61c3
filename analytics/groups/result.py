"""The result of an analysis, as arrays of windows by places."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers, ratio
from ..dataset.calendar import Date, as_day
from ..phrases import counted
from ..printing import Printed
from ..repairs.cleaning import Flag
from .curves import Curves, Status
from .dtw import dtw_to
from .moves import Moves, find_moves
from .names import NAMES, SINGLE, tiers
from .steady import Previous, medians
from .table import groups_table
from .transition import LEANING, as_shown, branches_joined

_SHOWN_ALONE = (Status.TOTAL, Status.OTHER_UNIT)  # They have a level, but it is compared with no other.
_PREVIEW = ["end", "place", "status", "group_name", "level", "unit", "pull", "transition_index"]
_SAME_LEVEL = 1e-6  # Levels that differ by a smaller share differ only by rounding.


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Printed):
    """Arrays are (windows, places) unless noted, in the order of `Dataset.places`. NaN is undefined."""

    curves: Curves
    status: Integers  # of `Status`
    group: Integers  # from 1, the lowest; 0 for none
    pull_toward: Integers  # the nearest other group; 0 for none
    is_medoid: Booleans
    is_outlier: Booleans
    mean_value: Floats  # in the file's unit
    beta: Floats
    alpha: Floats
    gamma: Floats
    transition_index: Floats
    equation_2: Floats
    pull: Floats
    silhouette: Floats
    cut: Floats  # (windows,): the height at which the tree is cut, if the groups are a plain cut
    branch_count: Integers  # (windows,): how many branches the groups are made of
    trees: Floats  # (windows, places − 1, 4): see `tree`
    signature: Integers  # (windows, 2, 2): a hash of the window's curves and settings, and one of the window before

    @staticmethod
    def blank(curves: Curves) -> "Analysis":
        shape = windows, places = len(curves.starts), len(curves.values)
        arrays: dict[str, NDArray[Any]] = {
            "cut": np.full(windows, np.nan),
            "branch_count": np.zeros(windows, dtype=np.int64),
            "trees": np.zeros((windows, places - 1, 4)),
            "signature": np.zeros((windows, 2, 2), dtype=np.int64),
        }
        arrays |= {name: np.zeros(shape, dtype=np.int8) for name in ("status", "group", "pull_toward")}
        arrays |= {name: np.zeros(shape, dtype=bool) for name in ("is_medoid", "is_outlier")}
        arrays |= {item.name: np.full(shape, np.nan) for item in fields(Analysis)[1:] if item.name not in arrays}
        return Analysis(curves, **arrays)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed: `Analysis(curves, **arrays)` restores it."""
        return {item.name: getattr(self, item.name) for item in fields(self)[1:]}

    def as_previous(self, window: int) -> Previous:
        """What the groups of the next window take from this one."""
        group = self.group[window]
        found = int(group.max())
        scale = [0, *tiers(found, self.curves.settings.groups)] if found > 1 else [0, 0]
        return Previous(np.array(scale, dtype=np.int8)[group], self.mean_value[window] * self.curves.to_level)

    @cached_property
    def level(self) -> Floats:
        """The window's mean, in `curves.unit()`, for the places that are compared."""
        return self.mean_value * self.curves.to_level

    @cached_property
    def own_level(self) -> Floats:
        """The same, and also for totals and for places in another unit, each in its own."""
        curves, alone = self.curves, np.isin(self.status, _SHOWN_ALONE) & self.fits
        if not alone.any():
            return self.level
        means = curves.window_means(curves.values, np.isfinite(curves.values))
        return np.where(alone, means * curves.to_level, self.level)

    @cached_property
    def reported_level(self) -> Floats:
        """`own_level` from the values as they were reported, before any repair."""
        return np.where(self.is_estimate, self._level_before_repairs, self.own_level)

    @cached_property
    def is_estimate(self) -> Booleans:
        """Whether repairs have changed the level."""
        same = np.isclose(self.own_level, self._level_before_repairs, rtol=_SAME_LEVEL, atol=0)
        estimated: Booleans = np.isfinite(self.own_level) & ~same
        return estimated

    @cached_property
    def _level_before_repairs(self) -> Floats:
        curves, reported = self.curves, self.curves.series.values
        # A batch reports the blank periods before it too.
        is_reported = np.isfinite(curves.values) & (np.isfinite(reported) | (curves.flags == Flag.BATCHED))
        return curves.window_means(reported, is_reported) * curves.to_level

    @cached_property
    def rate(self) -> Floats:
        """The window's mean per million people a day. A share or a level has none."""
        curves = self.curves
        first, last = curves.span(curves.starts[:, None] + curves.shifts)
        days = (last - first).astype(np.int64) + 1
        means = np.where(self.group > 0, self.mean_value, self.own_level / curves.to_level)
        rates: Floats = means * curves.to_rate * (curves.length * curves.dataset.period.mean_days / days)
        return rates

    @cached_property
    def ends(self) -> Days:
        """(windows,): each window's last day, on the calendar or for the reference place."""
        return self.curves.span(self.curves.starts)[1]

    @cached_property
    def fits(self) -> Booleans:
        """Whether the place's own window ends within the data. One that is lined up on a late first record may not."""
        curves = self.curves
        return curves.starts[:, None] + curves.shifts + curves.length <= len(curves.dataset.dates)

    @cached_property
    def own_starts(self) -> Integers:
        """The first period of each place's own window, or of the reference's if its own does not fit."""
        starts: Integers = self.curves.starts[:, None] + self.curves.shifts * self.fits
        return starts

    @cached_property
    def own_ends(self) -> Days:
        """The last day of the same."""
        return self.curves.span(self.own_starts)[1]

    def window_on(self, date: Date) -> int:
        """The last window that ends on or before `date`, or else the first."""
        return max(int(np.searchsorted(self.ends, as_day(date), side="right")) - 1, 0)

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
        return self._tiers[self.group_count[:, None], self.group]

    @cached_property
    def distinct_tier(self) -> Integers:
        """The same, but 0 throughout a window with a single group, which is neither lower nor upper."""
        distinct: Integers = self.tier * (self.group_count[:, None] > 1)
        return distinct

    def tier_of(self, window: int, group: int) -> int:
        return int(self._tiers[self.group_count[window], group])

    @cached_property
    def _tiers(self) -> Integers:
        """By the number of groups found, the tier of each."""
        wanted = self.curves.settings.groups
        table = np.zeros((wanted + 1, wanted + 1), dtype=np.int8)
        for found in range(1, wanted + 1):
            table[found, 1 : found + 1] = tiers(found, wanted)
        return table

    def group_name(self, window: int, group: int) -> str:
        if self.group_count[window] == 1:
            return SINGLE
        return NAMES[self.curves.settings.groups][self.tier_of(window, group) - 1]

    def group_medians(self, window: int) -> Floats:
        """The median level of each of a window's groups, lowest group first."""
        members = self.members(window)
        return medians(self.group[window, members] - 1, self.level[window, members])

    @cached_property
    def is_leaning(self) -> Booleans:
        """Whether a place is almost as near another group as its own, or nearer."""
        leaning: Booleans = as_shown(self.pull) >= LEANING
        return leaning

    @cached_property
    def moves(self) -> Moves:
        """Who changed group since the window before, and why."""
        return find_moves(self.distinct_tier, self.level)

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
        leaf = int(np.searchsorted(members, place))
        joined = branches_joined(tree, leaf, ties_at_once=self.curves.settings.is_steady)
        return [(members[leaves], height) for leaves, height in joined]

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
        """A row for each window and selected place: the table of `waveatlas analyze`.

        Args:
            only: The position of one window, from 0. By default all.
        """
        return groups_table(self, only)

    def _preview(self) -> pd.DataFrame:
        return self.to_frame(only=self.latest)[_PREVIEW]

    def _lines(self) -> list[str]:
        curves, window = self.curves, self.latest
        dataset = curves.dataset
        places = counted(int(self.group.any(axis=0).sum()), dataset.place_noun)
        windows = f"{counted(len(self.ends), 'window')} of {counted(curves.length, dataset.period.noun)}"
        sizes = enumerate(np.bincount(self.group[window])[1:].tolist(), start=1)
        groups = ", ".join(f"{self.group_name(window, group)} {size:,}" for group, size in sizes)
        return [
            f"{curves.measure.name} in {places}; {windows}, ending {self.ends[0]} to {self.ends[-1]}",
            f"Groups on {self.ends[window]}: {groups or 'none'}",
        ]
