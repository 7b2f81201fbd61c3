"""Using the map: searching, tapping, layers, Back, Play and the keyboard."""

import re

import pytest
from browser.test_story import PHONE, click_map, on_map
from playwright.sync_api import expect


def test_one_search_after_another(visit):
    page = visit("/")
    page.get_by_placeholder("Find a country").click()
    for name in ("Spain", "Iran", "Peru"):
        page.keyboard.type(name, delay=30)
        page.keyboard.press("Enter")
        expect(page.locator(".place-name")).to_have_text(name)


@pytest.mark.parametrize("profile", [PHONE, {"viewport": {"width": 1280, "height": 900}}], ids=["phone", "desktop"])
def test_the_middle_of_a_country_is_not_a_microstate(visit, profile):
    page = visit("/", **profile)
    for name, middle in {"Spain": (-3.7, 40), "Italy": (12.5, 42.7), "Germany": (10.3, 51)}.items():
        if profile is PHONE:
            page.touchscreen.tap(*on_map(page, *middle))
        else:
            click_map(page, *middle)
        expect(page.locator(".place-name")).to_have_text(name)


def test_the_headline_is_about_the_layer_and_the_continent_and_back_undoes_one_choice(visit):
    page = visit("/?date=2020-07-13")
    headline = page.locator("#headline")
    page.get_by_role("button", name="Deaths").click()
    expect(headline).to_contain_text("above the rest for deaths")
    page.get_by_role("button", name="Rate", exact=True).click()
    expect(headline).to_contain_text("was the highest of")
    page.get_by_label("Zoom the map to").select_option("Africa")
    expect(headline).to_contain_text(re.compile("South Africa was the highest of .* in Africa"))
    page.get_by_role("button", name="Transition index").click()
    expect(headline).to_contain_text("in Africa sat loosely")
    for _ in range(3):
        page.get_by_role("slider").press("ArrowLeft")
    for address in ("07-13.*layer=index", "layer=rate&region=Africa$", "layer=rate$", "metric=deaths$"):
        page.go_back()
        expect(page).to_have_url(re.compile(address))
    expect(headline).to_contain_text("above the rest for deaths")


def test_the_panel_keeps_up_with_play(visit):
    page = visit("/?place=ESP&date=2020-06-15")
    expect(page.locator("#standing")).to_contain_text("15 Jun 2020")
    page.evaluate("""() => {
      window.shown = [];
      const read = () => ["date", "standing"].map((id) => document.getElementById(id).textContent);
      const note = () => setTimeout(() => shown.push(read()), 50);
      new MutationObserver(note).observe(document.getElementById("date"), { childList: true });
    }""")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#date")).to_have_text("27 Jul 2020")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")
    shown = page.evaluate("shown")
    assert len({date for date, _ in shown}) >= 6
    assert [date for date, panel in shown if date not in panel] == []


def test_removing_the_last_line_leaves_none(visit):
    page = visit("/movement?lines=ESP")
    page.locator(".mantine-Pill-root", has_text="Spain").locator("button").click()
    expect(page.locator("#paths")).to_contain_text("Add a country")
    expect(page.locator(".mantine-Pill-root")).to_have_count(0)


def test_focus_survives_a_row_that_goes_away(visit):
    page = visit("/")
    page.locator("#leaning .row").first.press("Enter")
    expect(page.locator(".place-name")).to_be_visible()
    expect(page.locator("#page :focus")).to_be_in_viewport()


def test_focus_is_never_under_the_search_bar(visit):
    page = visit("/table")
    page.locator("tbody button").nth(60).focus()
    for _ in range(40):
        page.keyboard.press("Shift+Tab")
        bar = page.locator(".controls").bounding_box()
        assert page.locator(":focus").bounding_box()["y"] >= bar["y"] + bar["height"] - 1


def test_legends_fit_a_phone(visit):
    page = visit("/?place=ESP&groups=6", **PHONE)
    expect(page.locator("#fan .legendtext").first).to_be_attached(timeout=90_000)
    clipped = page.evaluate("""() => [...document.querySelectorAll(".legendtext, #legend li > *")].filter((entry) => {
      const own = entry.getBoundingClientRect();
      const frame = entry.closest(".js-plotly-plot, li").getBoundingClientRect();
      return own.right > frame.right + 1 || own.top < frame.top - 1 || own.bottom > frame.bottom + 1;
    }).map((entry) => entry.textContent)""")
    assert clipped == []


def test_lined_up_curves_give_one_chance_on_a_places_own_dates(visit):
    page = visit("/?preset=rios2021&place=ESP&date=2020-06-01&layer=wave")
    chance = page.locator("#prospects .figure", has_text="Chance of a wave").locator("strong")
    expect(chance).to_be_visible(timeout=90_000)
    expect(page.locator("#headline")).to_contain_text(chance.inner_text().lower())
    hovers = page.evaluate("document.querySelector('#map .js-plotly-plot').data[0].hovertext")
    assert chance.inner_text().lower() in next(each for each in hovers if "Spain" in each).lower()
