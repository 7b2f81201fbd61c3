"""Every feature through the library, the command and the page, from the smallest data to ten times the archive."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Error, Page
from running import COMMAND, chromium, empty, serving, wait_until_idle
from timing import best_of, print_table

from waveatlas.analytics import (
    Dataset,
    WaveAtlasError,
    analyze,
    backtest,
    build_network,
    find_latest,
    find_peers,
    find_seasons,
    load,
)
from waveatlas.components.pages.navigation import TABS

LIBRARY: dict[str, Callable[[Dataset], object]] = {
    "analyze": analyze,
    "latest": find_latest,
    "season": find_seasons,
    "backtest": lambda dataset: backtest(dataset).to_frame(),
    "peers": find_peers,
    "network": build_network,
}
PATHS = ("movement", "tree", "table", "season", "side-by-side", "record", "peers", "network", "")
# From a change of page until the frame after its last chart has been drawn.
_OPEN = """async (path) => {
  const start = performance.now(), pause = () => new Promise((resolve) => setTimeout(resolve, 5));
  WaveAtlas.go({}, path);
  while (!WaveAtlas.state.status || (WaveAtlas.state.status.pending && !WaveAtlas.state.status.partial)) await pause();
  if (WaveAtlas.state.status.problem) throw new Error(WaveAtlas.state.status.problem);
  const charts = () => [...document.querySelectorAll(".chart")].filter((chart) => chart.offsetHeight);
  while (!charts().every((chart) => chart.querySelector(".main-svg text, .choroplethlocation"))) await pause();
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return (performance.now() - start) / 1000;
}"""


def generated(folder: Path, places: int = 2310, days: int = 1143) -> Path:
    """A long table of noisy waves."""
    rng = np.random.default_rng(0)
    waves = np.exp(3 + 2 * np.sin(np.arange(days) / rng.uniform(20, 60, (places, 1)) + rng.uniform(0, 7, (places, 1))))
    people = rng.integers(100_000, 2_000_000, (places, 1))
    columns = {
        "district": np.repeat([f"District {number}" for number in range(places)], days),
        "date": np.tile(pd.date_range("2020-01-01", periods=days).strftime("%Y-%m-%d"), places),
        "cases": rng.poisson(waves * people / 500_000).ravel(),
        "population": people.repeat(days),
    }
    pd.DataFrame(columns).to_csv(path := folder / "generated.csv", index=False)
    return path


def on_the_page(page: Page, address: str, place: str) -> Iterator[tuple[str, str]]:
    page.goto(f"{address}/?place={place}")
    page.locator("#fan .main-svg text").first.wait_for()
    for path in PATHS:
        try:
            first = page.evaluate(_OPEN, path)
        except Error:  # Such as the Season page, on data with no seasons.
            yield f"{TABS[path].title} page: first, then again", "–"
            continue
        page.wait_for_function("() => !WaveAtlas.state.status.pending", timeout=600_000)
        page.evaluate(_OPEN, "method")
        yield f"{TABS[path].title} page: first, then again", f"{first:.1f}, {page.evaluate(_OPEN, path):.1f}"


def seconds(work: Callable[[], object]) -> str:
    try:
        return f"{best_of(work, repeats=1):.1f}"
    except (WaveAtlasError, subprocess.CalledProcessError):  # The data does not allow it.
        return "–"


def command_seconds(*words: str) -> str:
    return seconds(partial(subprocess.run, [COMMAND, *words], capture_output=True, check=True))


def timings(path: Path | None) -> Iterator[tuple[str, str]]:
    dataset, data = load(path), ["--data", str(path)] if path else []
    place = dataset.places["id"][int(np.nansum(dataset.series[dataset.metric()].values, axis=1).argmax())]
    yield "Places × periods", f"{len(dataset.places):,} × {len(dataset.dates):,}"
    yield "`load`", seconds(partial(load, path))
    with empty():
        for name, work in LIBRARY.items():
            yield (
                f"`{name}`: library, then command",
                f"{seconds(partial(work, dataset))}, {command_seconds(name, *data)}",
            )
        yield "`outlook` command, after `backtest`", command_seconds("outlook", *data)
        yield (
            "`brief` command, once the outlook is cached",
            command_seconds(
                "brief", "--place", place, "--output", str(Path(os.environ["WAVEATLAS_HOME"], "brief.html")), *data
            ),
        )
        with serving(COMMAND, "serve", "--port", 0, *data) as address, chromium() as browser:
            wait_until_idle(path)
            time.sleep(8)  # Each worker reads those results.
            yield from on_the_page(browser.new_page(viewport={"width": 1400, "height": 900}), address, place)


def report(public: Path) -> None:
    for work in LIBRARY.values():  # So that no timing of the library includes an import.
        seconds(partial(work, load().as_of("2020-04-01")))
    with tempfile.TemporaryDirectory() as scratch:
        sources = {
            "Embedded": None,
            "Influenza": public / "surveillance" / "IfSG_Influenzafaelle.tsv",
            "Archive": public / "jhu",
            "Counties": public / "jhu_us",
            "Generated": generated(Path(scratch)),
        }
        columns = [dict(timings(path)) for path in sources.values()]
    print_table("Every feature, s", ["", *sources], ([name, *(each[name] for each in columns)] for name in columns[0]))
