"""Heavy work that a page needs, described so that the server can queue it, share it and keep it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from waveatlas import analytics
from waveatlas.analytics import Analysis, Dataset, Outlook, OutlookOptions, Settings
from waveatlas.analytics.groups.analysis import analyze_curves
from waveatlas.analytics.groups.curves import build_curves
from waveatlas.analytics.outlook.replay import SATURDAY, forecast
from waveatlas.analytics.progress import Progress

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]  # of numbers, dates or fixed-width text: never of objects
_QUICK_WORK = 2e10  # DTW cells: a few seconds


@dataclass(frozen=True)
class Job(Generic[T]):
    title: str  # shown while it runs, such as "Finding peers"
    inputs: tuple[object, ...]  # everything that the result depends on; each prints in full, so no arrays
    compute: Callable[[Progress], Arrays]
    restore: Callable[[Arrays], T]  # quick
    slow: bool = False  # whether it takes more than a few seconds, and so must not hold up the others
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
    return Job(
        title,
        inputs,
        lambda _: {"bytes": np.frombuffer(write(), np.uint8)},
        lambda arrays: arrays["bytes"].tobytes(),
        slow,
    )


def analysis_job(dataset: Dataset, settings: Settings) -> Job[Analysis]:
    curves, steps = cache(lambda: build_curves(dataset, settings)), max(round(settings.step / dataset.period), 1)
    return Job(
        "Grouping every window",
        (dataset.fingerprint, settings),
        lambda progress: analyze_curves(curves(), progress=progress).arrays(),
        lambda arrays: Analysis(curves(), **arrays),
        slow=work(dataset, settings) > _QUICK_WORK,
        # Windows are counted back from the last date, so data that is a whole number of steps longer shares them.
        series=(dataset.places["id"].tolist(), settings, settings.align == "calendar" and len(dataset.dates) % steps),
        update=lambda earlier, progress: analyze_curves(curves(), earlier=earlier, progress=progress).arrays(),
    )


def work(dataset: Dataset, settings: Settings) -> float:
    """The DTW cells of an analysis."""
    windows = len(dataset.dates) / max(settings.step / dataset.period, 1)
    return windows * (len(settings.places) or len(dataset.places)) ** 2 / 2 * (settings.window / dataset.period) ** 2


def outlook_job(dataset: Dataset, options: OutlookOptions, *, saturdays: bool = False) -> Job[Outlook]:
    options, weekday = replace(options, metric=dataset.metric(options.metric)), SATURDAY if saturdays else None
    return Job(
        "Working out the outlook",
        (dataset.fingerprint, options, weekday),
        lambda progress: forecast(dataset, options, weekday=weekday, progress=progress).arrays(),
        lambda arrays: Outlook(dataset, options.metric, **arrays),
        slow=True,
    )


@cache
def code_version() -> str:
    """A hash of the analysis code and its built-in facts, so that a changed method never meets an old result."""
    files = sorted(file for kind in ("*.py", "*.csv") for file in Path(analytics.__file__).parent.rglob(kind))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
