"""How long `load` takes, and its memory: `python benchmarks/reading.py PUBLIC_DATA`, or `make bench ONLY=reading`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import print_table

CASES = 1_000_000
POSITIVITY = "surveillance/2026-01-09_sentinelTestsDetectionsPositivity.csv.gz"
# Each file is read in a process of its own, after its imports. Linux gives that process's own peak as VmHWM.
_MEASURE = """
import re, sys, time
from pathlib import Path
from waveatlas.analytics import load

def timed():
    start = time.perf_counter(), time.process_time()
    load(sys.argv[1])
    return time.perf_counter() - start[0], time.process_time() - start[1]

first = timed()
peak = re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]
print(*first, timed()[1], int(peak) / 1e6)
"""


def write_line_list(path: Path) -> None:
    """Twelve columns, with three dates, a time of day and 400 districts over three years."""
    rng = np.random.default_rng(0)
    days = pd.date_range("2022-01-01", periods=1095).strftime("%Y-%m-%d").to_numpy(dtype=str)
    times = pd.date_range("2022-01-01", periods=1440, freq="min").strftime(" %H:%M").to_numpy(dtype=str)
    day = rng.integers(10, len(days), CASES)
    district = rng.integers(0, 400, CASES)
    cases = {
        "case_id": np.char.add("C", np.arange(CASES).astype(str)),
        "province": np.char.add("Province ", (district // 20).astype(str)),
        "district": np.char.add("District ", district.astype(str)),
        "age": rng.integers(0, 95, CASES),
        "sex": rng.choice(["female", "male"], CASES),
        "status": rng.choice(["confirmed", "suspected", "discarded"], CASES, p=[0.85, 0.1, 0.05]),
        "hospitalized": rng.choice(["yes", "no"], CASES),
        "date_onset": np.where(rng.random(CASES) < 0.6, days[day - rng.integers(0, 10, CASES)], ""),
        "date_reported": np.char.add(days[day], rng.choice(times, CASES)),
        "date_last_modified": days[np.minimum(day + 30, len(days) - 1)],
        "latitude": rng.uniform(40, 50, CASES).round(4),
        "longitude": rng.uniform(0, 10, CASES).round(4),
    }
    pd.DataFrame(cases).to_csv(path, index=False)


def measured(name: str, path: Path) -> list[str]:
    output = subprocess.check_output([sys.executable, "-c", _MEASURE, path])
    elapsed, first, again, peak = map(float, output.split())
    return [name, f"{elapsed:.2f} s", f"{first:.2f} s", f"{again:.2f} s", f"{peak:.2f} GB"]


def report(public: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        line_list = Path(scratch) / "cases.csv"
        write_line_list(line_list)
        files = {
            f"A line list of {CASES:,} rows, {line_list.stat().st_size / 1e6:.0f} MB": line_list,
            "ERVISS positivity, 19 strata": public / POSITIVITY,
            "Johns Hopkins, global": public / "jhu",
            "Johns Hopkins, US counties": public / "jhu_us",
            "FluSight, 102 editions": public / "flusight" / "reported_as_of.parquet",
        }
        header = ["Data", "First load", "Its CPU time", "CPU time of a second", "Peak memory"]
        print_table("Reading", header, (measured(name, path) for name, path in files.items()))


if __name__ == "__main__":
    report(Path(sys.argv[1]))
