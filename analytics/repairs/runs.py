"""Stretches of consecutive periods, for many places at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Booleans, Integers


@dataclass(frozen=True, eq=False)
class Runs:
    """Each run lies in one `row` of a (places, periods) array, from `start` up to but not including `stop`.

    >>> runs = Runs.of(np.array([[True, True, False], [False, False, True]]))
    >>> runs.length.tolist(), [axis.tolist() for axis in runs.cells]
    ([2, 1], [[0, 0, 1], [0, 1, 2]])
    """

    row: Integers
    start: Integers
    stop: Integers

    @staticmethod
    def of(marked: Booleans) -> "Runs":
        """The runs of True."""
        changes = np.diff(marked, axis=1, prepend=False, append=False)
        rows, periods = np.divmod(np.flatnonzero(changes), changes.shape[1])
        return Runs(rows[::2], periods[::2], periods[1::2])  # Starts and stops take turns.

    def __getitem__(self, which: Booleans | Integers) -> "Runs":
        return Runs(self.row[which], self.start[which], self.stop[which])

    @cached_property
    def length(self) -> Integers:
        return self.stop - self.start

    @cached_property
    def steps(self) -> Integers:
        """For each cell, how far into its run it is, from 0."""
        cells_before = np.cumsum(self.length) - self.length
        steps: Integers = np.arange(self.length.sum()) - self.each_cell(cells_before)
        return steps

    @cached_property
    def cells(self) -> tuple[Integers, Integers]:
        """The row and the period of each cell, as an index."""
        return self.each_cell(self.row), self.each_cell(self.start) + self.steps

    def each_cell(self, per_run: NDArray[Any]) -> NDArray[Any]:
        """A value for each run, repeated for each of its `cells`."""
        return np.repeat(per_run, self.length)
