import json
import os
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browser.tabs import open_tab
from hosting.servers import eventually, running
from made_up import squares, tidy
from playwright.sync_api import expect

LOSE_ONE_REQUEST = """(address) => {
    const real = window.fetch;
    window.fetch = (asked, ...rest) => {
        if (!String(asked).includes(address)) return real(asked, ...rest);
        window.fetch = real;
        return Promise.reject(new TypeError("Failed to fetch"));
    };
}"""


def choose_file(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(path)


def field(page, label):
    return page.locator("#upload").get_by_label(label, exact=True).first


def choose(page, label, option):
    field(page, label).click(force=True)
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")


def written(folder, name, content):
    (folder / name).write_text(content)
    return folder / name


def counts(north=5):
    return tidy({"North": [north] * 30, "South": [50] * 30, "East": [500] * 30}, population=None).to_csv(index=False)


def drafts_hold(text):
    files = Path(os.environ["WAVEATLAS_HOME"]).glob("drafts/*/*.bin")
    return any(text.encode() in file.read_bytes() for file in files)


def analyse(page):
    expect(page.locator("#verdict")).to_contain_text("Ready")
    page.get_by_role("button", name="Analyse").click()
    page.wait_for_url(re.compile(r"/\?data=[0-9a-f]{32}$"))
    expect(page.locator("body:not(.busy) #map .choroplethlocation").first).to_be_attached()


@pytest.mark.parametrize(
    ("name", "columns", "headline"),
    [
        ("target-hospital-admissions.csv", {}, "27 June 2026.* of 52 states.*admissions"),
        (
            "CovidFaelle_Timeline.csv",
            {"Numbers": "AnzahlFaelle", "Population": "AnzEinwohner"},
            "2 January 2021.* of 9 regions",
        ),
    ],
)
def test_from_a_publishers_file_to_a_link_in_a_second_browser(visit, public, name, columns, headline):
    page = visit("/data")
    choose_file(page, "Drop a file", public / "samples" / name)
    for label, column in columns.items():
        if label == "Population":
            page.get_by_role("button", name="More options").click()
        choose(page, label, column)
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
    open_tab(page, "table")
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


def test_the_form_keeps_the_users_work(visit, tmp_path):
    page = visit("/data", viewport={"width": 390, "height": 700})
    choose_file(page, "Drop a file", written(tmp_path, "a.csv", counts()))
    expect(page.locator("#verdict")).to_contain_text("Guessed: the places are in “place”")
    expect(page.locator("#verdict strong")).to_be_in_viewport()
    people = written(tmp_path, "people.csv", "place,population\nNorth,90000\nSouth,80000\nEast,70000\n")
    choose_file(page, "Add map shapes", people)
    expect(page.locator("#attached")).to_contain_text("people.csvPopulations")
    page.get_by_role("button", name="More options").click()
    field(page, "Start from").fill("2021-01-05")

    def expect_all_kept(name):
        expect(page.locator("#attached strong")).to_have_text(name)
        expect(field(page, "Start from")).to_have_value("2021-01-05")
        expect(field(page, "Start from")).to_be_visible()
        expect(page.locator("#verdict")).to_contain_text("2021-01-05 to 2021-01-30")

    expect_all_kept(["a.csv", "people.csv"])
    choose_file(page, "Drop a file", written(tmp_path, "corrected.csv", counts(north=7)))
    expect_all_kept(["people.csv", "corrected.csv"])
    page.get_by_role("link", name="Method and credits").click()
    expect(page.locator("#upload")).to_have_count(0)
    page.go_back()
    expect_all_kept(["people.csv", "corrected.csv"])
    page.reload()
    expect_all_kept(["people.csv", "corrected.csv"])

    page.evaluate(LOSE_ONE_REQUEST, "upload/")
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#upload-error")).to_contain_text("Your work is kept")
    expect_all_kept(["people.csv", "corrected.csv"])
    field(page, "Name of the data").fill("Typed at the last moment")
    analyse(page)
    expect(page.locator("#switchers")).to_contain_text("Typed at the last moment")


def test_suggested_answers_are_buttons_and_an_upload_can_be_renamed(visit, tmp_path):
    rows = [
        f"{place},0{day}/01/2024,{day * size},90000" for place, size in (("A", 3), ("B", 30)) for day in range(1, 10)
    ]
    page = visit("/data")
    choose_file(page, "Drop a file", written(tmp_path, "a.csv", "\n".join(["place,date,value,population", *rows])))
    expect(page.locator("#verdict")).to_contain_text("2 things need your answer")
    expect(field(page, "Dates are")).to_be_visible()
    expect(field(page, "Decimal mark")).to_be_hidden()
    page.get_by_role("button", name="New in each period").click()
    page.get_by_role("button", name="Day first").click()
    analyse(page)

    open_tab(page, "data")
    expect(page.locator("#mine")).to_contain_text(re.compile(r"Uploaded \d+ \w+ \d{4}.*2 regions; daily"))
    page.get_by_role("button", name="Rename a.csv").click()
    page.locator("#mine").get_by_label("Name").fill("<b>Measles</b>")
    page.locator("#mine").get_by_label("Source").fill("The ministry")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#report")).to_contain_text("<b>Measles</b>: 2 regions")
    expect(page.locator("footer")).to_contain_text("The ministry")


def test_a_line_list_leaves_the_disk_with_its_user_and_comes_back_with_them(visit, tmp_path):
    rows = [f"{case},Person {case},{'NS'[case % 2]}-district,2024-01-{case % 27 + 1:02}" for case in range(300)]
    page = visit("/data")
    choose_file(page, "Drop a file", written(tmp_path, "a.csv", "\n".join(["id,name,district,date_confirmed", *rows])))
    expect(page.locator("#attached")).to_contain_text("Line list")
    assert drafts_hold("Person 7")
    page.get_by_role("link", name="Method and credits").click()
    expect(page.locator("#upload")).to_have_count(0)
    eventually(lambda: page.wait_for_timeout(20) or not drafts_hold("Person 7"))
    page.go_back()
    analyse(page)
    assert not drafts_hold("Person 7")

    open_tab(page, "data")
    page.get_by_role("button", name="Change files or options").click()
    expect(page.locator("#verdict")).to_contain_text("Ready")
    page.reload()
    eventually(lambda: page.wait_for_timeout(20) or not drafts_hold("Person 7"))


def test_a_public_source_is_fetched_by_its_button(visit, tmp_path):
    table = tidy({"Spain": [40] * 9, "France": [400] * 9, "Italy": [4000] * 9}, population=None, period=7)
    table = table.set_axis(["Country", "Date_reported", "New_cases"], axis=1)
    written(tmp_path, "WHO-COVID-19-global-data.csv", table.to_csv(index=False))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as publisher:
        threading.Thread(target=publisher.serve_forever, daemon=True).start()
        launcher = f"""
from dataclasses import replace
from waveatlas.analytics.reading.sources.publishers import SOURCES
from waveatlas.components.cli.main import main
for name, source in SOURCES.items():
    SOURCES[name] = replace(source, address="http://127.0.0.1:{publisher.server_port}/")
main(["serve", "--port", "0", "--workers", "1"])
"""
        with running("-c", launcher, WAVEATLAS_HOME=tmp_path / "home") as address:
            page = visit(address + "/data")
            source = page.locator("[data-source=who]")
            source.get_by_role("button", name="Fetch").click()
            expect(source).to_contain_text("Fetched: 3 countries; weekly cases")
            source.get_by_role("button", name="Open").click()
            page.wait_for_url(address + "/?data=who")
            expect(page.locator("footer")).to_contain_text("World Health Organization")
            page.close()
        publisher.shutdown()
