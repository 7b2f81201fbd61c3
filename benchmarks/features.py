"""Every feature through the library, the command and the page, from the smallest data to ten times the archive."""

import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page
from running import COMMAND, chromium, empty, serving, wait_until_idle
from timing import best_of, print_table

from waveatlas.analytics import Dataset, analyze, backtest, build_network, find_peers, load

LIBRARY: dict[str, Callable[[Dataset], object]] = {
    "analyze": analyze,
    "backtest": lambda dataset: backtest(dataset).to_frame(),
    "peers": find_peers,
    "network": build_network,
}
PAGES = {"movement": "Movement", "tree": "Tree", "table": "Table", "brief": "Briefing", "record": "Track record"}
PAGES |= {"peers": "Peers", "network": "Network", "": "Map"}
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
    for path, title in PAGES.items():
        first = page.evaluate(_OPEN, path)
        page.wait_for_function("() => !WaveAtlas.state.status.pending", timeout=600_000)
        page.evaluate(_OPEN, "method")
        yield f"{title} page: first, then again", f"{first:.1f}, {page.evaluate(_OPEN, path):.1f}"


def timings(path: Path | None) -> Iterator[tuple[str, str]]:
    dataset, data = load(path), ["--data", str(path)] if path else []
    yield "Places × days", f"{len(dataset.places):,} × {len(dataset.dates):,}"
    yield "`load`", f"{best_of(partial(load, path), repeats=1):.1f}"
    with empty():
        for name, work in LIBRARY.items():
            command = partial(subprocess.run, [COMMAND, name, *data], capture_output=True, check=True)
            times = best_of(partial(work, dataset), repeats=1), best_of(command, repeats=1)
            yield f"`{name}`: library, then command", "{:.1f}, {:.1f}".format(*times)
        command = partial(subprocess.run, [COMMAND, "outlook", *data], capture_output=True, check=True)
        yield (
            "`outlook` command: first, then again",
            f"{best_of(command, repeats=1):.1f}, {best_of(command, repeats=1):.1f}",
        )
        with serving(COMMAND, "serve", "--port", 0, *data) as address, chromium() as browser:
            wait_until_idle(path)
            time.sleep(8)  # Each worker reads those results.
            place = dataset.places["id"][int(np.nansum(dataset.series["cases"].values, axis=1).argmax())]
            yield from on_the_page(browser.new_page(viewport={"width": 1400, "height": 900}), address, place)


def report(public: Path, scratch: Path) -> None:
    sources = {
        "Embedded": None,
        "Archive": public / "jhu",
        "Counties": public / "jhu_us",
        "Generated": generated(scratch),
    }
    for work in LIBRARY.values():  # So that no timing of the library includes an import.
        work(load().as_of("2020-04-01"))
    columns = [dict(timings(path)) for path in sources.values()]
    print_table("Every feature, s", ["", *sources], ([name, *(each[name] for each in columns)] for name in columns[0]))
