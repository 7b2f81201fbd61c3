import json
import re

import pytest
from made_up import squares, tidy
from playwright.sync_api import expect


def choose_file(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(path)


def analyse(page):
    expect(page.locator("#verdict")).to_contain_text("Ready")
    page.get_by_role("button", name="Analyse").click()
    page.wait_for_url(re.compile(r"/\?data=[0-9a-f]{32}$"))


@pytest.mark.parametrize(
    ("name", "columns", "headline"),
    [
        ("WHO-COVID-19-global-data_weekly_2025.csv", {}, "1 June 2025.*countries.*for cases"),
        ("owid-monkeypox-data.csv", {}, "26 September 2023.*countries.*for cases"),
        ("target-hospital-admissions.csv", {}, "27 June 2026.* of 52 states.*for admissions"),
        (
            "CovidFaelle_Timeline.csv",
            {"Series": "AnzahlFaelle", "Population": "AnzEinwohner"},
            "2 January 2021.* of 9 regions",
        ),
    ],
)
def test_from_a_publishers_file_to_a_link_in_a_second_browser(visit, public, name, columns, headline):
    page = visit("/data")
    choose_file(page, "Drop a file", public / "samples" / name)
    for field, column in columns.items():
        page.get_by_label(field, exact=True).first.click()
        page.get_by_role("option", name=column, exact=True).click()
    if "states" in headline:
        expect(page.locator("#verdict")).to_contain_text("no populations")
        choose_file(page, "Add populations", public / "samples" / "flusight-locations.csv")
        expect(page.locator("#verdict")).not_to_contain_text("no populations")
    analyse(page)
    second = visit(page.url)
    expect(second.locator("#headline")).to_have_text(re.compile(headline))
    expect(second.locator("#map .choroplethlocation").first).to_be_visible()


def test_a_hosted_upload_with_shapes_needs_the_token_and_can_be_deleted(visit, hosted, tmp_path):
    names = ['<a href="x">y</a>', "![](x)", "=1+1"]
    tidy({name: [10**at] * 30 for at, name in enumerate(names)}, population=None).to_csv(
        tmp_path / "a.csv", index=False
    )
    (tmp_path / "a.geojson").write_text(json.dumps(squares([*names[:2], "Spare"], clockwise=False)))
    page = visit(hosted + "/data")
    choose_file(page, "Drop a file", tmp_path / "a.csv")
    expect(page.locator("#upload-error")).to_contain_text("token is missing or wrong")
    page.get_by_label("Upload token").fill("secret")
    choose_file(page, "Drop a file", tmp_path / "a.csv")
    choose_file(page, "Add map shapes", tmp_path / "a.geojson")
    expect(page.locator("#verdict")).to_contain_text(re.compile("No shape for “=1\\+1”.*Unmatched shapes: “Spare”"))
    analyse(page)
    link = page.url
    page.get_by_role("button", name="compare only the shapes").click()
    expect(page.locator("#headline")).to_contain_text("3 places")
    expect(page.locator("#map .choroplethlocation")).to_have_count(3)
    page.get_by_role("link", name="Table").click()
    expect(page.locator("tbody")).to_contain_text(names[0])
    expect(page.locator("#page a:not([data-page], [data-download]), #page img")).to_have_count(0)

    stranger = visit(link.replace("/?", "/data?"))
    expect(stranger.locator("#report")).to_contain_text("a.csv")
    expect(stranger.get_by_role("button", name="Delete")).to_have_count(0)
    page.locator("nav").get_by_role("link", name="Data").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    page.wait_for_url(hosted + "/data")
    expect(visit(link).locator("#notices")).to_contain_text("may have been deleted")
