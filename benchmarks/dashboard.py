"""The dashboard on the Johns Hopkins archive, in headless Chromium."""

import re
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from pipeline import COMMAND
from playwright.sync_api import Page, sync_playwright
from timing import print_table

# Each measures from an action until the frame after `ready()` has been painted.
_TIMER = """async (action, ready) => {
  const start = performance.now();
  action();
  while (!ready()) await new Promise((resolve) => setTimeout(resolve));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""
_FILLS = "[...document.querySelectorAll('#map .choroplethlocation')].map((path) => path.getAttribute('fill')).join()"
_SCRUB = f"""async () => {{
  const times = [], slider = document.getElementById("slider");
  for (let window = 20; window < 60; window++) {{
    const before = {_FILLS};
    const step = () => {{ slider.value = window; slider.dispatchEvent(new Event("input")); }};
    times.push(await ({_TIMER})(step, () => {_FILLS} !== before));
  }}
  return times;
}}"""
_CHANGE = f"""([change, part, text]) =>
  ({_TIMER})(() => WaveAtlas.go(change), () => document.querySelector(part).textContent.includes(text))"""


def change(page: Page, parameters: dict[str, str], part: str, text: str) -> float:
    page.wait_for_timeout(1000)
    return float(page.evaluate(_CHANGE, [parameters, part, text]))


def measure(page: Page, address: str) -> list[list[str]]:
    start = time.perf_counter()
    page.goto(address)
    page.wait_for_function(_FILLS)
    times = {"First visit, to the map": [(time.perf_counter() - start) * 1000]}
    page.wait_for_timeout(2000)
    requests: list[object] = []
    page.on("request", lambda request: requests.append(request))
    steps = page.evaluate(_SCRUB)
    times[f"Slider step, to the repainted map ({len(requests)} requests in {len(steps)} steps)"] = steps
    places = {"ESP": "Spain", "KEN": "Kenya", "PER": "Peru", "JPN": "Japan", "NOR": "Norway"}
    times["Choosing a country, to its curve in the last chart"] = [
        change(page, {"place": code}, "#medoids", name) for code, name in places.items()
    ]
    times["A new window length, uncached, to the new headline"] = [
        change(page, {"window": str(weeks * 7)}, "#headline", f"{weeks} weeks") for weeks in (2, 4, 5)
    ]
    return [[name, f"{statistics.median(each):,.0f}", f"{max(each):,.0f}"] for name, each in times.items()]


def report(public: Path) -> None:
    command = [str(COMMAND), "serve", "--port", "0", "--data", str(public / "jhu")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            address = next(found[0] for line in server.stderr or () if (found := re.search(r"http://\S+", line)))
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            rows = measure(browser.new_page(viewport={"width": 1400, "height": 900}), address)
        finally:
            server.terminate()
    print_table("Dashboard, ms", ["Action", "Median", "Slowest"], rows)
