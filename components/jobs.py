"""Heavy work that a page needs, described so that the server can queue it, share it and keep it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

from waveatlas import analytics
from waveatlas.analytics.progress import Progress

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]  # of numbers, dates or fixed-width text: never of objects


@dataclass(frozen=True)
class Job(Generic[T]):
    title: str  # shown while it runs, such as "Finding peers"
    inputs: tuple[object, ...]  # everything that the result depends on; each prints in full, so no arrays
    compute: Callable[[Progress], Arrays]
    restore: Callable[[Arrays], T]  # quick
    slow: bool = False  # whether it takes more than a few seconds, and so must not hold up the others

    @property
    def key(self) -> str:
        return hashlib.sha256(f"{self.title}{self.inputs!r}{code_version()}".encode()).hexdigest()


class PendingError(Exception):
    """The result is not ready, and is worth asking for again."""

    def __init__(self, title: str, fraction: float | None = None) -> None:
        super().__init__(title)
        self.title = title
        self.fraction = fraction  # None while it waits for its turn


class UnavailableError(Exception):
    """The server cannot do this work now, through no fault of the link. The message is for readers."""


@cache
def code_version() -> str:
    """A hash of the analysis code, so that a changed method never meets an old result."""
    files = sorted(Path(analytics.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
