"""How long the briefings take once the forecasts are cached, and how large they are."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from running import COMMAND
from timing import print_table


def report(public: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        commands = {
            "One place": ["--place", "ESP", "--output", folder / "one.html"],
            "The whole dataset": ["--output", folder / "whole.html"],
            "Every place": ["--all", "--output", folder / "site"],
        }

        def run(name: str) -> list[str]:
            before, start = os.times(), time.perf_counter()
            command = [COMMAND, "brief", "--data", public / "jhu", *commands[name]]
            subprocess.run(list(map(str, command)), check=True, capture_output=True)
            seconds, after = time.perf_counter() - start, os.times()
            cpu = after.children_user + after.children_system - before.children_user - before.children_system
            output = Path(str(commands[name][-1]))
            sizes = [file.stat().st_size for file in (output.iterdir() if output.is_dir() else [output])]
            return [name, f"{seconds:.1f} s", f"{cpu:.1f} s", f"{len(sizes)}", f"{max(sizes) / 1000:.0f} kB"]

        run("One place")  # It fills the cache.
        header = ["waveatlas brief", "Time", "CPU", "Pages", "Largest"]
        print_table("Briefings on the Johns Hopkins archive", header, map(run, commands))
