"""The positive counts of every place in one flat list, so that a rule can compare each with its neighbours at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..dataset.calendar import Period
from .ledger import cells_of
from .runs import Runs
from .thresholds import LONGEST_BATCH_DAYS, WEEK_DAYS

_FEWEST_FOR_A_LEVEL = 2  # periods: one report alone may be the odd one


@dataclass(frozen=True, eq=False)
class PositiveCounts:
    """A *report* is a count above 0. They are in order of place, then time, and each is named by its position."""

    row: Integers  # the place
    at: Integers  # the period
    size: Floats
    ended: Integers  # (places,): the number of periods in each series
    period: Period

    @staticmethod
    def of(counts: Floats, ended: Integers, period: Period) -> "PositiveCounts":
        positive = counts > 0
        rows, periods = cells_of(positive)
        return PositiveCounts(rows, periods, counts[positive], ended, period)

    def __len__(self) -> int:
        return len(self.size)

    def in_days(self, periods: Integers) -> Integers:
        return periods * self.period.days

    @cached_property
    def _per_place(self) -> Integers:
        return np.diff(self.row.searchsorted(np.arange(len(self.ended) + 1)))

    @cached_property
    def first(self) -> Integers:
        """For each report, its place's first."""
        per_place = self._per_place
        return np.repeat(np.cumsum(per_place) - per_place, per_place)

    @cached_property
    def last(self) -> Integers:
        """For each report, its place's last."""
        per_place = self._per_place
        return np.repeat(np.cumsum(per_place) - 1, per_place)

    @cached_property
    def next_at(self) -> Integers:
        """For each report, the period of its place's next, or else the end of the series."""
        following = np.roll(self.at, -1)
        is_last = self.last == np.arange(len(self))
        following[is_last] = self.ended[self.row[is_last]]
        return following

    @cached_property
    def before_gaps(self) -> Integers:
        """The reports that are followed by a period with none."""
        return np.flatnonzero(self.next_at - self.at > 1)

    def covered_by(self, which: Integers, spans: Integers) -> Runs:
        """The periods that these reports cover, if each report covers its own and those just before: `spans` in all."""
        stop = self.at[which] + 1
        return Runs(self.row[which], stop - spans[which], stop)

    def gaps_after(self, which: Integers) -> Runs:
        return Runs(self.row[which], self.at[which] + 1, self.next_at[which])

    def by_place(self, which: Integers) -> list[tuple[int, slice]]:
        """The row of each place that has one of these reports, and the positions of all of its reports."""
        firsts = np.unique(self.first[which]).tolist()
        return [(int(self.row[first]), slice(first, int(self.last[first]) + 1)) for first in firsts]

    def near(self, values: NDArray[Any], which: Integers, steps: Any, *, outside: Any = 0) -> NDArray[Any]:
        """The `values` of the reports that come `steps` after `which` in the same place, or else `outside`.

        A negative step looks back. A list of steps gives a column for each.
        """
        origin = which[:, None] if np.ndim(steps) else which
        other = origin + np.asarray(steps)
        inside = (other >= self.first[origin]) & (other <= self.last[origin])
        found: NDArray[Any] = np.where(inside, values.take(other, mode="clip"), outside)
        return found

    def recent_level(self, sizes: Floats, which: Integers) -> Floats:
        """For each of `which`, the mean count a period since the last report that is at least a week older."""
        week = max(self.period.within(WEEK_DAYS), _FEWEST_FOR_A_LEVEL)
        long_ago = -week - 1
        at = self.at[which]
        steps = np.arange(-week, 1)
        times = self.near(self.at, which, steps, outside=long_ago)
        recent = times > at[:, None] - week
        total = (self.near(sizes, which, steps) * recent).sum(axis=1)

        older_report = np.where(recent, long_ago, times).max(axis=1)
        before_the_first = self.at[self.first[which]] - 1
        since = np.where(older_report >= 0, older_report, before_the_first)
        longest = max(self.period.within(LONGEST_BATCH_DAYS), week)
        level: Floats = total / np.minimum(at - since, longest)
        return level
