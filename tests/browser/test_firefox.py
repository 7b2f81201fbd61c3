"""The map, the search, the briefing and the link in Debian's Firefox, which Playwright cannot drive."""

import shutil

import pytest
from hosting.servers import eventually
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By

FILLS = "return [...document.querySelectorAll('#map .choroplethlocation')].map(path => path.getAttribute('fill'))"
POINT_ON_MAP = """
const plot = document.querySelector('#map .js-plotly-plot'), box = plot.getBoundingClientRect();
const [x, y] = plot._fullLayout.geo._subplot.projection(arguments[0]);
return [Math.round(box.x + x), Math.round(box.y + y)];
"""


@pytest.fixture(scope="module")
def firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("Firefox and geckodriver are not both on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # so that it reaches no outside host
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1400, 1100)
        browser.implicitly_wait(30)
        yield browser


def wait_for(firefox, selector, text):
    def shown():
        try:
            return any(text in each.text for each in firefox.find_elements(By.CSS_SELECTOR, selector))
        except StaleElementReferenceException:
            return False

    eventually(shown)


def test_the_map_is_painted_scrubbed_and_clicked(firefox, site):
    firefox.get(f"{site}/?date=2020-04-13")
    eventually(lambda: len(set(firefox.execute_script(FILLS))) > 3)
    before = firefox.execute_script(FILLS)
    firefox.find_element(By.ID, "slider").send_keys(Keys.ARROW_RIGHT)
    wait_for(firefox, "#headline", "20 April 2020")
    eventually(lambda: firefox.execute_script(FILLS) != before)
    x, y = firefox.execute_script(POINT_ON_MAP, [-3.7, 40])
    actions = ActionBuilder(firefox)
    actions.pointer_action.move_to_location(x - 1, y).pause(0.2).move_to_location(x, y).pause(0.2).click()
    actions.perform()
    wait_for(firefox, "#standing", "Spain")


def test_search_then_send_the_link_and_the_briefing(firefox, site):
    firefox.get(f"{site}/?date=2020-06-15")
    wait_for(firefox, "#headline", "15 June 2020")
    search = firefox.find_element(By.ID, "search")
    search.click()
    for name in ("Spain", "Iran"):
        search.send_keys(name)
        wait_for(firefox, "[role=option]", name)
        search.send_keys(Keys.ENTER)
        wait_for(firefox, "#standing", name)
    wait_for(firefox, "#headline", "Iran")
    headline = firefox.find_element(By.ID, "headline").text
    firefox.find_element(By.ID, "copy-link").click()
    view, _, briefing = (
        field.get_property("value") for field in firefox.find_elements(By.CSS_SELECTOR, "dialog input")
    )

    firefox.get(view)
    wait_for(firefox, "#headline", headline)
    firefox.get(briefing)
    wait_for(firefox, "h1", "Iran")
    assert max(chart.rect["width"] for chart in firefox.find_elements(By.CSS_SELECTOR, "main svg")) > 200
