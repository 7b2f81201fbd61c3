"""Dataclasses whose fields are all arrays with a row for each item."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from ..arrays import Booleans, Integers

Table = TypeVar("Table")


def stacked(parts: Sequence[Table]) -> Table:
    return type(parts[0])(**{name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])})


def taken(table: Table, rows: Integers | Booleans) -> Table:
    return type(table)(**{name: column[rows] for name, column in vars(table).items()})
