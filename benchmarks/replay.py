"""How long the outlook takes: a whole replay, and one more week of unrevised data."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from flusight import admissions
from timing import print_table

from waveatlas.analytics import Dataset, Outlook, forecast, load


def _timed(work: Callable[[], Outlook]) -> tuple[Outlook, list[str]]:
    clock, processor = time.perf_counter(), time.process_time()
    outlook = work()
    return outlook, [f"{time.perf_counter() - clock:.1f}", f"{time.process_time() - processor:.1f}"]


def _row(name: str, dataset: Dataset) -> list[str]:
    """The whole replay is of all but the last week, so that it can serve as the earlier one."""
    earlier, whole = _timed(partial(forecast, dataset.as_of(dataset.dates[-1] - np.timedelta64(7, "D"))))
    _, one_more = _timed(partial(forecast, dataset, earlier=earlier))
    return [name, *whole, *one_more]


def report(public: Path) -> None:
    datasets = {"Johns Hopkins": load(public / "jhu"), "FluSight, with ILINet": admissions(public, with_ilinet=True)}
    header = ["Data", "Whole replay, s", "Processor s", "One more week, s", "Processor s"]
    print_table("The outlook’s replay", header, (_row(name, dataset) for name, dataset in datasets.items()))
