"""Print the measured tables of the docs: `make bench`, or `make bench ONLY=kernel` for one."""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

PUBLIC = Path(os.environ.get("WAVEATLAS_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
# Each is a module with a `report(public)`, or another such function in one.
WITH_PUBLIC_DATA = (
    *("reading", "pipeline", "features", "dashboard", "hosting", "briefing", "replay", "network_page"),
    "seasons.report_speed",
    *("quality", "outlook", "flusight", "seasons", "peers", "network"),
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WAVEATLAS_HOME"] = home
        for name in sys.argv[1:] or ("kernel", *WITH_PUBLIC_DATA):
            if name == "kernel":
                import_module(name).report()
            elif PUBLIC.is_dir():
                module, _, function = name.partition(".")
                getattr(import_module(module), function or "report")(PUBLIC)
            else:
                print(f"Skipping {name}: the public data files are not in {PUBLIC}. Set WAVEATLAS_TEST_DATA.")
