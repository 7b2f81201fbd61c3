"""What a reader waits for, in headless Chromium."""

import shutil
import socket
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext, Page, ViewportSize, sync_playwright
from running import COMMAND, chromium, empty, serving, wait_until_idle
from timing import print_table

_SCREEN = ViewportSize(width=1400, height=900)
# Each measures from an action until the frame after `ready` has been painted.
_TIMER = """async (action, ready) => {
  const start = performance.now();
  action();
  while (!ready()) await new Promise((resolve) => setTimeout(resolve));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""
_FILLS = "[...document.querySelectorAll('#map .choroplethlocation')].map((path) => path.getAttribute('fill')).join()"
_REPAINT = f"(action) => {{ const before = {_FILLS}; return ({_TIMER})(action, () => {_FILLS} !== before); }}"
_SCRUB = f"""async () => {{
  const times = [], slider = document.getElementById("slider");
  for (let window = 20; window < 60; window++) {{
    times.push(await ({_REPAINT})(() => {{ slider.value = window; slider.dispatchEvent(new Event("input")); }}));
  }}
  return times;
}}"""
_CHOOSE = f"""(place) => {{
  const waiting = new Set(document.querySelectorAll(".js-plotly-plot"));
  for (const plot of waiting) plot.once("plotly_afterplot", () => waiting.delete(plot));
  return ({_TIMER})(() => WaveAtlas.go({{ place }}), () => !waiting.size);
}}"""
_SETTING = f"(change) => ({_REPAINT})(() => WaveAtlas.go(change))"
_TEXT_PAINTED = """() => new Promise((resolve) =>
  new PerformanceObserver((list) => resolve(list.getEntries()[0].startTime))
    .observe({ type: "largest-contentful-paint", buffered: true }))"""
_COUNTRIES = ("KEN", "PER", "JPN", "NOR", "IND", "EGY", "CAN", "POL", "THA", "ZAF")
_SETTINGS = ({"window": "14"}, {"window": "28"}, {"groups": "4"}, {"linkage": "complete"}, {"smoothing": "3"})


def after_a_pause(page: Page, script: str, argument: object) -> float:
    page.wait_for_timeout(1500)
    return float(page.evaluate(script, argument))


def to_the_map(page: Page, address: str, start: float) -> float:
    page.goto(address)
    page.locator("#map .choroplethlocation").first.wait_for(state="attached")
    return (time.perf_counter() - start) * 1000


def start_up(browser: Browser | BrowserContext, port: int) -> float:
    page, start = browser.new_page(), time.perf_counter()
    with page, serving(COMMAND, "serve", "--port", port) as address:
        waited = to_the_map(page, address, start)
        page.wait_for_timeout(2000)
    return waited


def starts() -> dict[str, list[float]]:
    """A person starts it again on the same port, and their browser has kept the scripts and their compiled code."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with empty(), empty("NUMBA_CACHE_DIR"), tempfile.TemporaryDirectory() as folder:
        with chromium() as browser:
            first, *later = (start_up(browser, port) for _ in range(6))
        with (
            sync_playwright() as playwright,
            playwright.chromium.launch_persistent_context(folder, executable_path=shutil.which("chromium")) as profile,
        ):
            again = [start_up(profile, port) for _ in range(7)][2:]
    return {
        "Start to first map, embedded data: the very first run": [first],
        "Later runs, in a new browser profile": later,
        "Later runs, in the same profile": again,
    }


def briefing_text(browser: Browser, address: str) -> float:
    """On a phone with an empty cache, at 10 Mbit/s with 40 ms of latency."""
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        speeds = {"downloadThroughput": 1.25e6, "uploadThroughput": 1.25e6}
        network.send("Network.emulateNetworkConditions", {"offline": False, "latency": 40, **speeds})
        page.goto(f"{address}/brief?place=ESP&date=2021-07-01", wait_until="commit")
        page.get_by_text("Where it is heading").wait_for()
        return float(page.evaluate(_TEXT_PAINTED))


def on_the_archive(browser: Browser, address: str) -> dict[str, list[float]]:
    times = {"The briefing’s text, at 10 Mbit/s": [briefing_text(browser, address) for _ in range(5)]}
    page = browser.new_page(viewport=_SCREEN)
    times["First visit, to the map"] = [to_the_map(page, address, time.perf_counter())]
    page.wait_for_timeout(2000)
    requests: list[object] = []
    page.on("request", lambda request: requests.append(request))
    steps = page.evaluate(_SCRUB)
    times[f"Slider step, to the repainted map ({len(requests)} requests in {len(steps)} steps)"] = steps
    page.evaluate("() => WaveAtlas.go({ place: 'ESP' })")
    times["Choosing a country, until every chart is redrawn"] = [
        after_a_pause(page, _CHOOSE, code) for code in _COUNTRIES
    ]
    times["A new analysis setting, to the new map"] = [after_a_pause(page, _SETTING, change) for change in _SETTINGS]
    return times


def strata(browser: Browser, address: str) -> list[float]:
    """Each of the first switch's other values, for the first time, while the server works on its outlook."""
    page = browser.new_page(viewport=_SCREEN)
    to_the_map(page, address, time.perf_counter())
    others = page.locator("select[data-param=where]").first.locator("option:not(:checked)")
    choices = [option.get_attribute("value") for option in others.all()]
    return [after_a_pause(page, _SETTING, {"where": choice}) for choice in choices]


def report(public: Path) -> None:
    times = starts()
    with chromium() as browser, serving(COMMAND, "serve", "--port", 0, "--data", public / "jhu") as address:
        wait_until_idle(public / "jhu")
        time.sleep(8)  # Each worker reads those results.
        times |= on_the_archive(browser, address)
    positivity = public / "surveillance" / "2026-01-09_sentinelTestsDetectionsPositivity.csv.gz"
    with chromium() as browser, serving(COMMAND, "serve", "--port", 0, "--data", positivity) as address:
        times["Another pathogen in ECDC’s positivity file, to the new map"] = strata(browser, address)
    rows = ([name, f"{statistics.median(each):,.0f}", f"{max(each):,.0f}"] for name, each in times.items())
    print_table("Dashboard, ms", ["Action", "Median", "Slowest"], rows)
