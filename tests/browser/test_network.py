"""A reader finds out whose epidemic ran like Spain's."""

import re

from playwright.sync_api import expect

PATIENCE = 90_000  # The first network and its history are worked out while the test waits.
CLIPPED_ENTRIES = """() => [...document.querySelectorAll(".legendtext")].filter((entry) => {
  const own = entry.getBoundingClientRect(), chart = entry.closest(".main-svg").getBoundingClientRect();
  const legend = entry.closest(".legend").querySelector(".bg").getBoundingClientRect();
  return own.right > chart.right || own.bottom > Math.min(chart.bottom, legend.bottom);
}).map((entry) => entry.textContent)"""


def test_from_a_country_to_its_neighbour_and_back_in_time(visit):
    page = visit("/network?place=ESP")
    headline = page.locator("#headline")
    expect(headline).to_contain_text("the epidemic in Spain ran most like", timeout=PATIENCE)
    expect(page.locator("#network-graph")).to_contain_text("Spain")
    expect(page.locator("#network-map .choroplethlocation").first).to_be_attached()

    neighbour = page.locator("#network-side .row").first
    name = neighbour.locator(".grow").inner_text()
    neighbour.press("Enter")
    expect(headline).to_contain_text(re.compile(f"the epidemic in (the )?{name} ran"))

    columns = page.locator("#network-history .scatterlayer .trace:has(.point)").first.locator(".point")
    expect(columns.first).to_be_attached(timeout=PATIENCE)
    columns.first.click(force=True)
    expect(page).to_have_url(re.compile("date=2020-03"))
    expect(headline).to_contain_text("March 2020", timeout=PATIENCE)


def test_it_fits_a_phone(visit):
    page = visit("/network", viewport={"width": 390, "height": 800})
    expect(page.locator("#headline")).to_contain_text("communities", timeout=PATIENCE)
    expect(page.locator("#network-spectrum")).to_contain_text("k = ")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("#network-history .legend")).to_be_attached(timeout=PATIENCE)
    assert page.evaluate(CLIPPED_ENTRIES) == []
