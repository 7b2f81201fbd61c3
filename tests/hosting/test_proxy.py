"""The atlas under a path prefix, behind nginx with the configuration that the docs give."""

from urllib.parse import urlsplit

import pytest
import requests
from browser.conftest import chromium, visit  # noqa: F401
from browser.tabs import open_tab
from hosting.servers import ROOT, free_port, nginx, running
from playwright.sync_api import expect

# Addresses under the prefix, and text that each must hold. {site} is the public address.
ADDRESSES = {
    "/healthz": "OK",
    "/tree?place=ESP": '"/atlas/assets/state.js',
    "/timeline.json?metric=deaths": "Spain",
    "/download/groups.csv?date=2020-05-04": ",ESP,Spain,ok,",
    "/brief?place=ESP": '<meta property="og:url" content="{site}/brief?place=ESP">',
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    port = free_port()
    url = f"http://127.0.0.1:{port}/atlas"
    with (
        running("app.py", "--port", 0, "--url", url) as address,
        nginx(port, urlsplit(address).netloc, tmp_path_factory.mktemp("nginx")),
    ):
        yield url


def test_the_docs_show_this_configuration():
    site, page = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("nginx.conf", "hosting.md"))
    assert site in page


@pytest.mark.parametrize("path", ADDRESSES)
def test_addresses_work_under_the_prefix(site, path):
    response = requests.get(site + path, timeout=120)
    assert response.status_code == 200
    assert ADDRESSES[path].format(site=site) in response.text


def test_the_bare_prefix_leads_in_and_nothing_else_does(site):
    assert requests.get(f"{site}?place=ESP", timeout=60).url == f"{site}/?place=ESP"
    missing = requests.get(f"{site}/nope", headers={"Accept": "text/html"}, timeout=60)
    assert (missing.status_code, 'href="/atlas/"' in missing.text) == (404, True)
    assert requests.post(f"{site}/upload", "a,b", timeout=60).status_code == 403


def test_a_copied_link_opens_the_same_view_in_another_browser(site, visit):  # noqa: F811
    page = visit("/?place=ESP&date=2020-05-04&metric=deaths")
    expect(page.locator("#map .choroplethlocation").first).to_be_attached()
    open_tab(page, "table")
    expect(page.locator("tr[aria-current=true]")).to_contain_text("Spain")
    page.locator("#copy-link").click()
    link = page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{site}/table?")
    second = visit(link)
    expect(second.locator("tr[aria-current=true]")).to_have_text(page.locator("tr[aria-current=true]").text_content())
    expect(second.locator("#headline")).to_have_text(page.locator("#headline").text_content())
