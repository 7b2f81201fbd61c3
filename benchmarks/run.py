"""Print the tables of docs/performance.md: `make bench`, or `python benchmarks/run.py kernel` for one."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import dashboard
import kernel
import pipeline
import quality

PUBLIC = Path(os.environ.get("WAVEATLAS_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WAVEATLAS_HOME"] = scratch
        reports: dict[str, Callable[[], None]] = {
            "kernel": kernel.report,
            "quality": lambda: quality.report(PUBLIC),
            "pipeline": lambda: pipeline.report(PUBLIC, Path(scratch)),
            "dashboard": lambda: dashboard.report(PUBLIC),
        }
        for name in sys.argv[1:] or reports:
            if name == "kernel" or PUBLIC.is_dir():
                reports[name]()
            else:
                print(f"Skipping {name}: the public data files are not in {PUBLIC}. Set WAVEATLAS_TEST_DATA.")
