"""The whole analysis beside a plain script, and what the command costs."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from dtaidistance import dtw
from running import COMMAND, empty
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_score
from timing import best_of, print_table

from waveatlas.analytics import analyze, load
from waveatlas.analytics.arrays import Floats


def plain_script(windows: list[Floats]) -> None:
    """It is handed the cleaned and scaled windows, and finds no medoids, indices or pull."""
    for curves in windows:
        distances = dtw.distance_matrix_fast(curves, parallel=True, compact=True)
        groups = fcluster(linkage(distances, "average"), 3, "maxclust")
        if groups.max() > 1:
            silhouette_score(squareform(distances), groups, metric="precomputed")


def peak_memory(path: Path) -> float:
    """Of the whole command, in GB. A small process starts it, since a process inherits its parent's peak."""
    with empty():
        script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True, check=True); "
        script += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        return int(subprocess.check_output([sys.executable, "-c", script, COMMAND, "analyze", "--data", path])) / 1e6


def compared(name: str, path: Path) -> list[str]:
    dataset = load(path)
    repeats, curves = 5 if len(dataset.places) < 1000 else 1, analyze(dataset).curves
    windows = [curves.window(index).compared for index in range(len(curves.starts))]
    theirs, ours = (
        best_of(work, repeats=repeats) for work in (partial(plain_script, windows), partial(analyze, dataset))
    )
    earlier, recomputed = analyze(dataset.as_of(str(dataset.dates[-8]))), []
    again = best_of(
        partial(analyze, dataset, earlier=earlier, progress=lambda done, _: recomputed.append(done)), repeats=1
    )
    return [
        name,
        f"{theirs:.2f}",
        f"{ours:.2f} ({theirs / ours:.1f}×)",
        f"{again:.2f} ({len(recomputed)} of {len(windows)} windows)",
        f"{peak_memory(path):.2f} GB",
    ]


def report(public: Path) -> None:
    rows = (compared(name, public / folder) for name, folder in (("Archive", "jhu"), ("Counties", "jhu_us")))
    print_table("The whole analysis, s", ["Data", "Plain script", "Wave Atlas", "One more week", "Peak memory"], rows)
    seconds = best_of(partial(subprocess.run, [COMMAND, "--help"], capture_output=True, check=True))
    print(f"\n`waveatlas --help` takes {seconds:.2f} s.")
