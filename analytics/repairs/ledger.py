"""Values under repair. Each change is entered here, so that none adds or removes cases without saying how many."""

import numpy as np

from ..arrays import Booleans, Floats, Integers
from .flags import Flag

Cells = tuple[Integers, Integers]  # rows and periods, with no cell twice


class Ledger:
    """
    >>> ledger = Ledger(np.array([[10.0, 900, np.nan]]))
    >>> ledger.rewrite((np.array([0]), np.array([1])), 10, Flag.BACKLOG)
    >>> ledger.values.tolist(), ledger.changes[Flag.BACKLOG].tolist()
    ([[10.0, 10.0, nan]], [-890.0])
    """

    def __init__(self, reported: Floats) -> None:
        self.values = np.array(reported, dtype=float)
        self.flags = np.zeros(reported.shape, dtype=np.int8)
        self.changes = np.zeros((len(Flag), len(reported)))  # what each kind of repair has added to each place's sum

    def change(self, cells: Cells, new: Floats | float, reason: Flag | Integers) -> None:
        """Set these values, and charge the difference to the `reason`. An unknown value counts as nothing."""
        if not len(cells[0]):
            return
        old = self.values[cells]
        added = np.where(np.isnan(new), 0, new) - np.where(np.isnan(old), 0, old)
        entry = np.multiply(reason, len(self.values), dtype=np.intp) + cells[0]
        self.changes += np.bincount(entry, added, self.changes.size).reshape(self.changes.shape)
        self.values[cells] = new

    def rewrite(self, cells: Cells, new: Floats | float, flag: Flag | Integers) -> None:
        """The same, and flag them."""
        self.change(cells, new, flag)
        self.flags[cells] = flag

    def stand_in(self, cells: Cells, new: Floats | float, flag: Flag) -> None:
        """The same, but a value that was set aside because it cannot be true keeps the flag that says so."""
        present = self.flags[cells]
        cannot_be_true = (present == Flag.NEGATIVE) | (present == Flag.IMPOSSIBLE)
        self.rewrite(cells, new, np.where(cannot_be_true, present, flag))


def cells_of(marked: Booleans) -> Cells:
    """As `np.nonzero`, which is several times slower on two axes."""
    flat = np.flatnonzero(marked)
    rows = flat // max(marked.shape[1], 1)
    return rows, flat - rows * marked.shape[1]
