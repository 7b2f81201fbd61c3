import re

from playwright.sync_api import expect


def test_from_the_groups_to_a_place_and_its_workings(visit):
    page = visit("/peers?runs=10", viewport={"width": 390, "height": 800})
    headline = page.locator("#headline")
    expect(headline).to_contain_text("groups of peers")
    expect(page.locator("#peers-layout .point")).to_have_count(203)

    page.locator(".peers-row").last.press("Enter")
    expect(headline).to_contain_text("The closest peers of")
    expect(page).to_have_url(re.compile(r"place=[A-Z]{3}"))
    expect(page.locator("#peers-now tbody tr").first).to_be_visible()
    expect(page.locator("#peers-test")).to_contain_text("Are two layers better than one?")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_place_that_is_left_out_can_be_brought_in(visit):
    page = visit("/peers?preset=riofrio2021&place=MTQ")
    expect(page.locator("#headline")).to_have_text("Martinique cannot be compared: no figure for GDP.")
    expect(page.locator("#own-standfirst")).to_contain_text("as of 23 June 2020. That date is the paper’s")
    page.get_by_role("button", name="Compare without GDP").click()
    expect(page.locator("#headline")).to_contain_text("Martinique")
    expect(page.locator("#peers-summary")).to_contain_text("A single run cannot say how firm")
