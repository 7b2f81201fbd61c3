"""This week, Season and Side by side, in a browser."""

import re

import pytest
from hosting.servers import running
from made_up import tidy
from playwright.sync_api import expect
from seasons.seasonal import winters

PHONE = {"viewport": {"width": 390, "height": 800}}


@pytest.fixture(scope="module")
def flu(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "flu.csv"
    curves = zip(["Spain", "France", "Italy"], winters(3, 4.45, shifts=[-3, 0, 0], noise=0.02), strict=True)
    tidy(dict(curves), start="2015-08-09", period=7).to_csv(path, index=False)
    with running("app.py", "--port", "0", "--data", str(path)) as address:
        yield address


def test_from_the_season_to_the_places_that_are_ahead(visit, flu):
    page = visit(f"{flu}/season?place=FRA", **PHONE)
    expect(page.locator("#season-notes")).to_contain_text("Spain is about three weeks ahead of France")
    expect(page.locator("#intensities .hm")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.get_by_role("link", name="See them side by side").click()
    expect(page.locator("#curves .legendtext")).to_have_text(["France", "Spain", "Italy"])
    page.get_by_role("button", name="From onset").click()
    expect(page.locator("#curves")).to_contain_text("Weeks from onset")
    page.locator(".mantine-Pill-remove").last.click()
    expect(page).to_have_url(re.compile("line_up=onset.*lines=FRA,ESP"))

    embedded = visit(page.url.replace("/side-by-side?", "/embed?chart=side-by-side.curves&"))
    expect(embedded.locator("#curves .legendtext")).to_have_text(["France", "Spain"])


def test_this_week_fits_a_phone_and_leads_to_a_place(visit, flu):
    page = visit(f"{flu}/table", **PHONE)
    expect(page.locator("#table tbody tr").first).to_contain_text("Together")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator("#table").get_by_role("button", name="Italy").click()
    expect(page.locator("#headline")).to_contain_text("Cases in Italy were rising")
