"""Heavy work that a page needs, described so that the server can queue it, share it and keep it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from waveatlas import analytics
from waveatlas.analytics.progress import Progress

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")
Arrays = dict[str, "NDArray[Any]"]  # of numbers, dates or fixed-width text: never of objects


@dataclass(frozen=True)
class Job(Generic[T]):
    title: str  # shown while it runs, such as "Finding peers"
    inputs: tuple[object, ...]  # everything that the result depends on; each prints in full, so no arrays
    compute: Callable[[Progress], Arrays]
    restore: Callable[[Arrays], T]  # quick
    slow: bool = False  # whether it takes more than a few seconds, and so must not hold up the others
    instant: bool = False  # whether a command computes it faster than it opens the cache
    # Jobs of one `series` differ only in their data. `update` computes faster, from the last result of the series.
    series: tuple[object, ...] = ()
    update: Callable[[Arrays, Progress], Arrays] | None = None

    @property
    def key(self) -> str:
        return self._hashed(self.inputs)

    @property
    def series_key(self) -> str:
        return self._hashed(self.series)

    def _hashed(self, parts: tuple[object, ...]) -> str:
        return hashlib.sha256(f"{self.title}{parts!r}{code_version()}".encode()).hexdigest()


class PendingError(Exception):
    """The result is not ready, and is worth asking for again."""

    def __init__(self, title: str, fraction: float | None = None) -> None:
        super().__init__(title)
        self.title = title
        self.fraction = fraction  # None while it waits for its turn


class UnavailableError(Exception):
    """The server cannot do this work now, through no fault of the link. The message is for readers."""


def bytes_job(title: str, inputs: tuple[object, ...], write: Callable[[], bytes], *, slow: bool = False) -> Job[bytes]:
    import numpy as np  # `waveatlas --help` reads this module.

    return Job(
        title,
        inputs,
        lambda _: {"bytes": np.frombuffer(write(), np.uint8)},
        lambda arrays: arrays["bytes"].tobytes(),
        slow,
    )


@cache
def code_version() -> str:
    """A hash of the analysis code and its built-in facts, so that a changed method never meets an old result."""
    files = sorted(file for kind in ("*.py", "*.csv") for file in Path(analytics.__file__).parent.rglob(kind))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
