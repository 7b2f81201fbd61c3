"""Reading and analysing, through the library and the command."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_of, print_table

from waveatlas.analytics import analyze, load

COMMAND = Path(sys.executable).with_name("waveatlas")


def generated(folder: Path, places: int, days: int = 1143) -> Path:
    """A long table of noisy waves."""
    rng = np.random.default_rng(0)
    waves = np.exp(3 + 2 * np.sin(np.arange(days) / rng.uniform(20, 60, (places, 1)) + rng.uniform(0, 7, (places, 1))))
    columns = {
        "district": np.repeat([f"District {number}" for number in range(places)], days),
        "date": np.tile(pd.date_range("2020-01-01", periods=days).strftime("%Y-%m-%d"), places),
        "cases": rng.poisson(waves).ravel(),
    }
    path = folder / f"{places}.csv"
    pd.DataFrame(columns).assign(population=500_000).to_csv(path, index=False)
    return path


def rows(sources: dict[str, Path | None]) -> Iterator[list[str]]:
    for name, path in sources.items():
        dataset = load(path)
        command = [str(COMMAND), "analyze", *(["--data", str(path)] if path else [])]
        repeats = 3 if len(dataset.places) < 1000 else 1
        works = (
            partial(load, path),
            partial(analyze, dataset),
            partial(subprocess.run, command, capture_output=True, check=True),
        )
        times = [f"{best_of(work, repeats=repeats):.2f}" for work in works]
        yield [name, f"{len(dataset.places):,} × {len(dataset.dates):,}", *times]


def report(public: Path, scratch: Path) -> None:
    sources = {
        "Embedded": None,
        "Johns Hopkins archive": public / "jhu",
        "WHO weekly": public / "samples" / "WHO-COVID-19-global-data_weekly_2025.csv",
        "US counties": public / "jhu_us",
        "Generated, 10 MB": generated(scratch, 230),
        "Generated, 100 MB": generated(scratch, 2300),
    }
    print_table(
        "Reading and analysing, s", ["Data", "Places × periods", "`load`", "`analyze`", "Whole command"], rows(sources)
    )
