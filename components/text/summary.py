"""A result for a person at a terminal: titled tables, and remarks between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

MORE = "For every row, add --output FILE or pipe the command."


@dataclass(frozen=True)
class Block:
    title: str
    headers: Sequence[str]
    rows: Iterable[Iterable[object]]


Summary = Iterable[Block | str]
