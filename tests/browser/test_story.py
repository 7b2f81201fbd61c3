import re

import pytest
from browser.tabs import open_tab
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}
FILLS = "[...document.querySelectorAll('#map .choroplethlocation')].map(path => path.getAttribute('fill')).join()"


def click_at(page, x, y):
    """plotly clicks what it is hovering over, so arrive first."""
    page.mouse.move(x - 1, y)
    page.wait_for_timeout(150)
    page.mouse.click(x, y, delay=60)


def on_map(page, lon, lat):
    expect(page.locator("#map .choroplethlocation").first).to_be_attached()
    page.locator("#map").scroll_into_view_if_needed()
    x, y = page.evaluate(
        "point => document.querySelector('#map .js-plotly-plot')._fullLayout.geo._subplot.projection(point)", [lon, lat]
    )
    box = page.locator("#map").bounding_box()
    return box["x"] + x, box["y"] + y


def click_map(page, lon, lat):
    click_at(page, *on_map(page, lon, lat))


def test_scrub_click_spain_see_why_and_share(visit):
    page = visit("/")
    expect(page.locator("#standfirst")).to_contain_text(
        "22 Jan to 27 Jul 2020; for the rest, run waveatlas data fetch jhu"
    )
    page.get_by_role("slider").fill("8")
    expect(page.locator("#headline")).to_contain_text("3 weeks to 13 April 2020")
    click_map(page, -3.7, 40)
    expect(page.locator("#headline")).to_contain_text("Spain was in the upper group")
    expect(page.locator("#standing")).to_contain_text("24 Mar to 13 Apr 2020")
    index = page.locator(".figure", has_text="Transition index").locator("strong").inner_text()
    expect(page.locator("#why .sum")).to_contain_text(re.compile(rf"\(α − β\) ÷ \(γ − β\).*= {index}", re.DOTALL))
    page.locator("#nearest .row").nth(2).click()
    other = page.locator("#nearest .grow").nth(2).inner_text()
    expect(page.locator("#alignment-key")).to_contain_text(other)
    page.get_by_role("button", name="Transition index").click()
    page.get_by_role("button", name="Copy link").click()

    second = visit(page.evaluate("navigator.clipboard.readText()"))
    for part in ("#headline", "#standing", "#why-text", "#legend", "#alignment-key"):
        expect(second.locator(part)).to_have_text(page.locator(part).text_content())
    second.wait_for_function(f"expected => {FILLS} === expected", arg=page.evaluate(FILLS))
    expect(second.get_by_label("Find a place").first).to_have_value("Spain")


def test_the_slider_repaints_the_map_with_no_server(visit):
    page = visit("/?date=2020-04-13")
    expect(page.locator("#medoids .scatterlayer .trace").first).to_be_attached()
    page.wait_for_function(f"() => {FILLS}")
    before, legend = page.evaluate(FILLS), page.locator("#legend").text_content()
    page.route("**/*", lambda _route: None)  # From here on, no request is ever answered.
    page.get_by_role("slider").press("ArrowRight")
    page.wait_for_function(f"before => {FILLS} !== before", arg=before)
    expect(page.locator("#headline")).to_contain_text("20 April 2020")
    expect(page.locator("#legend")).not_to_have_text(legend)
    expect(page).to_have_url(re.compile("date=2020-04-20"))


def test_a_moving_slider_shows_the_colours_that_plotly_then_draws(visit):
    page = visit("/?date=2020-04-13&layer=rate")
    page.wait_for_function(f"() => {FILLS}")
    before, moving, rested = page.evaluate("""async () => {
      const colours = () => [...document.querySelectorAll("#map path:is(.choroplethlocation, .point)")]
        .map((path) => getComputedStyle(path).fill);
      const before = colours();
      WaveAtlas.go({ date: "2020-07-13" });
      const moving = colours();
      await new Promise((resolve) => document.querySelector("#map .js-plotly-plot").once("plotly_afterplot", resolve));
      return [before, moving, colours()];
    }""")
    assert before != moving == rested


def test_search_markers_and_back(visit):
    page = visit("/")
    page.get_by_placeholder("Find a country").fill("BRA")
    expect(page.locator(".mantine-Select-option").first).to_have_text("Brazil")
    page.keyboard.press("Enter")
    expect(page.locator(".place-name")).to_have_text("Brazil")
    click_map(page, 57.5, -20.16)
    expect(page.locator(".place-name")).to_have_text("Mauritius")
    open_tab(page, "table")
    expect(page.locator("tr[aria-current=true]")).to_contain_text("Mauritius")
    page.go_back()
    page.go_back()
    expect(page.locator(".place-name")).to_have_text("Brazil")
    page.wait_for_function(f"() => {FILLS}")
    page.go_back()
    expect(page.locator("#leaning")).to_contain_text("Changing group")
    page.go_forward()
    expect(page.get_by_placeholder("Find a country")).to_have_value("Brazil")
    page.locator(".controls .mantine-Select-root button").click()
    expect(page).not_to_have_url(re.compile("place"))


def test_a_bad_link_gives_a_notice_and_a_working_page(visit):
    page = visit("/?place=<img src=x>&date=soon&metric=deaths")
    expect(page.locator("#notices")).to_contain_text("no place called “<img src=x>”")
    expect(page.locator("#headline")).to_contain_text("for deaths")
    expect(page).to_have_url(re.compile(r"/\?metric=deaths$"))


def test_settings_and_presets(visit):
    page = visit("/?place=ESP")
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Window, days").fill("28")
    page.get_by_label("Groups", exact=True).fill("4")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#headline")).to_contain_text("4 weeks")
    expect(page).to_have_url(re.compile(r"\?place=ESP&(groups=4&window=28|window=28&groups=4)$"))
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="The paper’s recipe").click()
    expect(page).to_have_url(re.compile(r"\?place=ESP&preset=rios2021$"))
    expect(page.locator("#standfirst")).to_contain_text("The slider shows those of Brazil")


@pytest.mark.parametrize("chart", ["ribbons", "paths"])
def test_movement_charts_set_the_date_and_zoom(visit, chart):
    page = visit("/movement?place=ESP")
    area = page.locator(f"#{chart} .nsewdrag")
    expect(page.locator(f"#{chart} .scatterlayer .trace").first).to_be_attached()
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    x, y = box["x"] + box["width"] * 12 / 23, box["y"] + box["height"] / 3
    click_at(page, x, y)
    expect(page.locator("#date")).to_have_text("11 May 2020")
    page.wait_for_timeout(600)
    page.mouse.down()
    page.mouse.move(x + 300, y, steps=5)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"zoom=2020-05-1\d\.\.2020-06"))


def test_lines_can_be_added_and_removed(visit):
    page = visit("/movement?lines=ESP,ITA")
    expect(page.locator("#paths")).to_contain_text("Italy")
    page.get_by_placeholder("Add…").fill("Peru")
    page.get_by_role("option", name="Peru").click()
    expect(page.locator("#paths")).to_contain_text("Peru")
    page.locator(".mantine-Pill-root", has_text="Spain").locator("button").click()
    expect(page).to_have_url(re.compile("lines=ITA,PER$"))


def test_a_name_in_the_tree_selects_its_place(visit):
    page = visit("/tree?place=ESP")
    expect(page.locator("#dendrogram .textpoint", has_text="Spain")).to_be_in_viewport()
    names = page.locator("#dendrogram .textpoint")
    neighbour = names.nth([name.strip() for name in names.all_text_contents()].index("Spain") + 2)
    name, box = neighbour.text_content().strip(" *"), neighbour.bounding_box()
    click_at(page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator("#working-heading")).to_contain_text(name)
    expect(page.locator("#ruler")).to_contain_text("α")


def test_every_page_fits_a_phone_and_the_theme_switches(visit):
    page = visit("/?place=ESP", color_scheme="dark", **PHONE)
    for path, title in {
        "movement": "move between",
        "tree": "behind the groups",
        "method": "Settings in use",
        "": "over time",
    }.items():
        open_tab(page, path)
        expect(page.locator("#page")).to_contain_text(title)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_role("button", name="Light or dark").tap()
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 246, 242)")


@pytest.mark.parametrize(
    ("typed", "found"), [("UK", "United Kingdom"), ("cote", "Côte d’Ivoire"), ("czech rep", "Czechia")]
)
def test_search_knows_other_names(visit, typed, found):
    page = visit("/table")
    page.get_by_placeholder("Find a country").fill(typed)
    expect(page.get_by_role("option").first).to_have_text(found)
