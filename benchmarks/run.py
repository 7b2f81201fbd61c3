"""Print the measured tables of the docs: `make bench`, or `make bench ONLY=kernel` for one."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import dashboard
import features
import hosting
import kernel
import network
import outlook
import peers
import pipeline
import quality

PUBLIC = Path(os.environ.get("WAVEATLAS_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WAVEATLAS_HOME"] = scratch
        reports: dict[str, Callable[[], None]] = {
            "kernel": kernel.report,
            "features": lambda: features.report(PUBLIC, Path(scratch)),
        }
        for module in (pipeline, dashboard, hosting, quality, outlook, peers, network):
            reports[module.__name__] = partial(module.report, PUBLIC)
        for name in sys.argv[1:] or reports:
            if name == "kernel" or PUBLIC.is_dir():
                reports[name]()
            else:
                print(f"Skipping {name}: the public data files are not in {PUBLIC}. Set WAVEATLAS_TEST_DATA.")
