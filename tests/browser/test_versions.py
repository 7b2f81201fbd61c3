"""A tab shows one version of the data."""

from browser.tabs import open_tab
from hosting.servers import running
from made_up import tidy
from playwright.sync_api import expect


def test_a_tab_keeps_its_version_offers_the_newer_one_and_copies_what_it_shows(visit, tmp_path):
    file = tmp_path / "a.csv"
    tidy({"A": [61] * 30, "B": [5] * 30, "C": [900] * 30}).to_csv(file, index=False)
    with running("app.py", "--port", "0", "--data", str(file)) as address:
        page = visit(f"{address}/?place=A")
        expect(page.locator("#headline")).to_contain_text("61")
        tidy({"A": [143] * 30, "B": [5] * 30, "C": [900] * 30}).to_csv(file, index=False)
        open_tab(page, "tree")
        open_tab(page, "")
        expect(page.locator("#notices")).to_contain_text("has since been updated")
        expect(page.locator("#panel")).to_contain_text("61")
        expect(page.locator("#headline")).to_contain_text("61")

        page.get_by_role("button", name="Copy link").click()
        expect(visit(page.get_by_label("This view").input_value()).locator("#headline")).to_contain_text("61")
        page.keyboard.press("Escape")

        page.get_by_role("button", name="See the latest").click()
        expect(page.locator("#headline")).to_contain_text("143")
        expect(page.locator("#panel")).to_contain_text("143")
        expect(page.locator("#notices")).to_be_empty()
