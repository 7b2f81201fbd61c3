"""How long the Network page takes to its last chart."""

import time
from pathlib import Path

from running import COMMAND, chromium, empty, serving, wait_until_idle
from timing import print_table

from waveatlas.analytics import build_network, load

_SETTLING = 8  # seconds, in which each worker reads the results that the server computed after starting
# From the change of page until the frame after a chart has been drawn, for the first chart and for the last.
_OPEN = """async () => {
  const start = performance.now(), seconds = [];
  WaveAtlas.go({}, "network");
  for (const chart of ["network-graph", "network-history"]) {
    while (!document.querySelector(`#${chart} .scatterlayer .trace`)) await new Promise((go) => setTimeout(go, 5));
    await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
    seconds.push((performance.now() - start) / 1000);
  }
  return seconds;
}"""


def first_visit(data: Path) -> list[str]:
    """On a server that has its groups and outlook, and no network."""
    with empty(), serving(COMMAND, "serve", "--port", 0, "--data", data) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 900}, bypass_csp=True)
        page.goto(address)
        page.wait_for_function("() => WaveAtlas.state.reply && WaveAtlas.state.status?.shown", timeout=120_000)
        wait_until_idle(data)
        time.sleep(_SETTLING)
        return [data.name, *(f"{seconds:.1f}" for seconds in page.evaluate(_OPEN))]


def report(public: Path) -> None:
    build_network(load())  # Numba compiles its loop once for each installation.
    rows = (first_visit(public / folder) for folder in ("jhu", "jhu_us"))
    print_table("The Network page, s", ["Data", "To its answer", "To its last chart"], rows)
