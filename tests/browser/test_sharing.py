"""What a reader does with a link: read it, print it, send it on, embed it and save it."""

import html
import io
import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import requests
from click.testing import CliRunner
from playwright.sync_api import expect
from pypdf import PdfReader

from waveatlas.components.cli.main import main
from waveatlas.components.pages.navigation import PAGES

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
CLIPBOARD = "() => navigator.clipboard.readText()"
AXE = Path(os.environ.get("AXE") or Path(sys.prefix) / "node_modules" / "axe-core" / "axe.min.js")


@pytest.fixture(autouse=True, scope="module")
def _forecasts_are_ready(tmp_path_factory):
    """The command fills the cache that the server reads. The server's own jobs give way to any other work."""
    output = tmp_path_factory.mktemp("briefing") / "spain.html"
    assert CliRunner().invoke(main, ["brief", "--place", "ESP", "--output", str(output)]).exit_code == 0


def test_the_outlook_follows_the_place_and_the_slider(visit):
    page = visit("/?layer=wave")
    expect(page.locator("#legend")).to_contain_text("From data up to 27 July 2020")
    page.locator("#watchlist .row").first.click()
    expect(page.locator("#fan")).to_contain_text("Forecast")
    expect(page.locator("#fan")).not_to_contain_text("What happened")
    page.locator("#slider").fill("18")
    expect(page.locator("#ahead")).to_contain_text("from data up to 22 June 2020")
    expect(page.locator("#fan")).to_contain_text("What happened")
    expect(page.locator("#legend")).to_contain_text("From data up to 22 June 2020")
    page.get_by_role("link", name="How far to trust it").click()
    expect(page.locator("#record-signals tr", has_text="Transition index")).to_contain_text("No skill")


@pytest.mark.parametrize("profile", [{}, PHONE | {"color_scheme": "dark"}], ids=["desktop", "dark phone"])
def test_the_briefing_fits_the_screen_and_one_page(visit, profile):
    page = visit("/brief?place=ESP", **profile)
    expect(page.locator("#brief-before-chart")).to_contain_text("Spain")
    expect(page.locator(".subject")).to_contain_text("Cases")
    assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
    for font in ("sans-serif", "Verdana, 'DejaVu Sans'"):  # Readers' fonts differ, and these are the widest.
        page.add_style_tag(content=f"html body, html h1, html h2 {{ font-family: {font}; }}")
        for paper in ("A4", "Letter"):
            [sheet] = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
            assert all(words in sheet.extract_text() for words in ("Johns Hopkins", "cannot tell", "Forecast"))


def test_the_briefing_reads_and_changes_with_no_script_after_400_kb(chromium, site):
    with chromium.new_context(java_script_enabled=False, **PHONE) as context:
        page, replies = context.new_page(), []
        page.on("response", replies.append)
        page.goto(f"{site}/brief?place=ESP")
        expect(page.locator("figure svg")).to_have_count(3)
        assert sum(len(reply.body()) for reply in replies) < 400_000
        page.locator("#chooser summary").click()
        page.get_by_label("Country").select_option("PER")
        page.locator("[name=date]").fill("2020-06-15")
        page.get_by_role("button", name="Show").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(re.compile("Peru.*15 June 2020"))


def test_a_reader_goes_from_the_map_to_the_briefing_and_back_and_sends_it_on(visit):
    page = visit("/?place=ESP&date=2020-06-15&layer=rate")
    page.locator("#theme").click()
    page.locator("#to-briefing").click()
    expect(page.locator("article h1")).to_contain_text(re.compile("Spain.*15 June 2020"))
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download", exact=True).click()
    assert page.locator("h1").inner_html() in download.value.path().read_text(encoding="utf-8")
    page.locator("#copy-link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert re.match(r"http.*/brief\?place=ESP&date=2020-06-15.*version=\w{16}", page.evaluate(CLIPBOARD))
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Map", exact=True).click()
    expect(page.locator("#date")).to_have_text("15 Jun 2020")
    expect(page.locator("[data-set='layer=rate']")).to_have_attribute("aria-pressed", "true")


def test_a_briefing_fills_in_its_outlook_when_that_is_ready(visit):
    page = visit("/brief?place=ESP&seed=7")
    expect(page.locator("#brief-stands-chart")).to_be_visible()
    expect(page.locator("#brief-heading-chart")).to_be_visible(timeout=120_000)


@pytest.mark.parametrize("chart", ["stands", "heading", "before"])
def test_an_embedded_briefing_chart_is_within_its_frame_on_a_phone(visit, chart):
    frame = {"viewport": {"width": 360, "height": 340}}
    page = visit(f"/embed?chart=brief.brief-{chart}-chart&place=ESP", **frame)
    for part in ("figure svg", ".keys", "footer"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_fans_legend_is_whole_on_a_phone(visit):
    page = visit("/?place=ESP&date=2020-07-06", **PHONE)
    expect(page.locator("#fan")).to_contain_text("Wave level")
    chart, legend = (page.locator(name).bounding_box() for name in ("#fan", "#fan .legend"))
    assert legend["y"] >= chart["y"]
    assert legend["x"] >= chart["x"]
    assert legend["x"] + legend["width"] <= chart["x"] + chart["width"]
    assert page.locator("#fan .legend .scrollbar").bounding_box()["height"] == 0


def test_enter_on_a_watchlist_row_keeps_the_focus_in_sight(visit):
    page = visit("/", **PHONE)
    page.locator("#watchlist .row").first.press("Enter")
    expect(page.locator("#ahead")).to_be_visible()
    expect(page.locator("#page :focus")).to_be_in_viewport()


def test_a_copied_link_is_pinned_and_a_live_one_is_not(visit):
    page = visit("/?place=ESP&date=2020-07-15")
    page.locator("#copy-link").press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    pinned, live, briefing = (field.input_value() for field in page.locator("dialog input").all())
    assert page.evaluate(CLIPBOARD) == pinned
    assert re.search(r"date=2020-07-13.*window=21.*version=\w{16}", pinned)
    assert live.endswith("/?place=ESP")
    page.keyboard.press("Escape")
    expect(page.locator("#copy-link")).to_be_focused()
    opened = visit(briefing)
    expect(opened.locator("#headline")).to_contain_text(re.compile("Spain.*13 July 2020"))
    expect(opened.locator("#notices")).to_be_empty()
    expect(visit("/?version=0123456789abcdef").locator("#notices")).to_contain_text("latest data instead")


@pytest.mark.parametrize(
    ("address", "chart", "legend"),
    [("/", "map", "Lower"), ("/?place=ESP", "fan", "Forecast"), ("/tree", "ruler", "Spain")],
)
def test_a_chart_saves_with_its_title_legend_and_source_and_embeds(visit, address, chart, legend):
    page = visit(address)
    expect(page.locator(f"#{chart} :is(.scatterlayer .trace, .choroplethlocation)").first).to_be_attached()
    page.locator(f"[data-menu={chart}]").click()
    saved = {}
    for name in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        saved[name] = download.value.path().read_bytes()
    title = page.evaluate("(id) => WaveAtlas.titleOf(document.getElementById(id))", chart)
    text = " ".join(ElementTree.fromstring(saved["SVG"]).itertext())
    assert all(words in text for words in (title, legend, "Source: Johns Hopkins"))
    assert saved["PNG"].startswith(b"\x89PNG")
    assert len(saved["PNG"]) > 30_000
    assert requests.get(page.locator("dialog a").first.get_attribute("href"), timeout=60).text.startswith("window,")

    embedded = visit(html.unescape(re.search(r'src="([^"]+)"', page.locator("dialog input").input_value())[1]))
    expect(embedded.locator(f"#{chart}")).to_be_visible()
    expect(embedded.locator(".card:visible")).to_have_count(1)
    expect(embedded.get_by_role("link", name="Open in Wave Atlas")).to_be_visible()


def test_a_lost_connection_is_stated_and_can_be_retried(chromium, site):
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(f"{site}/?place=ESP")
        expect(page.locator("#standing")).to_contain_text("Spain")
        context.set_offline(True)
        page.evaluate("() => WaveAtlas.go({place: 'PER'})")
        expect(page.locator("#progress")).to_contain_text("did not answer")
        expect(page.locator("#standing")).to_be_hidden()
        context.set_offline(False)
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("#headline")).to_contain_text("Peru")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, theme):
    if not AXE.is_file():
        pytest.skip(f"axe-core is not installed: npm install --prefix {sys.prefix} axe-core")
    page, found = visit("/", color_scheme=theme), []
    page.evaluate(AXE.read_text(encoding="utf-8"))

    def check(where):
        page.wait_for_function(
            "() => WaveAtlas.state.status?.serial === WaveAtlas.state.drawn && !WaveAtlas.state.status.pending",
            timeout=90_000,
        )
        page.wait_for_function("() => !document.getAnimations().length && !document.querySelector('.busy')")
        note(where)

    def note(where):
        violations = page.evaluate("() => axe.run({resultTypes: ['violations']})")["violations"]
        found.extend(
            (where, each["id"], each["nodes"][0]["html"][:150])
            for each in violations
            if each["impact"] in ("serious", "critical")
        )

    check("start")
    for path in PAGES:
        page.evaluate("(path) => WaveAtlas.go({place: 'ESP'}, path)", path)
        check(path)
    for opener, shown in (("#copy-link", "dialog"), ("#open-settings", "#apply")):
        page.locator(opener).press("Enter")
        expect(page.locator(shown)).to_be_visible()
        check(opener)
        page.keyboard.press("Escape")
    for address in ("/brief?place=ESP", "/brief"):
        page = visit(address, color_scheme=theme)
        page.evaluate(AXE.read_text(encoding="utf-8"))
        note(address)
    assert found == []


def test_long_work_shows_progress_and_can_be_cancelled_while_the_map_does_not_wait(visit):
    page = visit("/?seed=7")
    expect(page.locator("#map .choroplethlocation").first).to_be_attached()
    expect(page.locator("#watchlist")).to_contain_text("higher chance of a wave", timeout=90_000)
    page.evaluate("() => WaveAtlas.go({seed: '8'}, 'record')")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#progress")).to_contain_text("Cancelled")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#own-standfirst")).to_contain_text("less error than", timeout=90_000)
