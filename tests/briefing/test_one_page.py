"""The briefing as a server, a download and the command give it."""

import html
import re
from html.parser import HTMLParser
from urllib.parse import parse_qs, unquote, urlsplit

import pandas as pd
import plotly.graph_objects as go
import pytest
from click.testing import CliRunner
from made_up import epidemics, tidy

from waveatlas.analytics import Record, WaveAtlasError, load
from waveatlas.components import charts
from waveatlas.components.cli.main import main
from waveatlas.components.methods.outlook import OUTLOOK
from waveatlas.components.pages.briefing.static_site import file_names
from waveatlas.components.server.app import create_app
from waveatlas.components.work.data_request import DataRequest

ODD = '<script>alert("$x$ {{ 1 }}")</script>'
CURVES = epidemics(9, 30)
CURVES["P02"] = [300] * 29 + [2400]
TABLE = tidy(CURVES, period=7).replace({"P00": ODD, "P01": "../Index"})


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.elements = source, []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def values(self, tag, name):
        return [attributes[name] for each, attributes in self.elements if tag in (each, "*") and name in attributes]

    def count(self, tag):
        return sum(each == tag for each, _ in self.elements)

    def part(self, tag):
        return re.search(rf"<{tag}\b.*</{tag}>", self.source, re.DOTALL)[0]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    TABLE.to_csv(path := tmp_path_factory.mktemp("briefing") / "data.csv", index=False)
    return path


@pytest.fixture(scope="module")
def client(path):
    client = create_app(DataRequest((path,))).server.test_client()
    assert client.get("/download/brief.html").status_code == 200  # It waits for the forecasts.
    return client


def brief(*words):
    return CliRunner().invoke(main, ["brief", *map(str, words)], catch_exceptions=False)


def test_the_hosted_the_downloaded_and_the_written_briefing_are_one(client, path, tmp_path):
    assert brief("--data", path, "--place", "P07", "--output", tmp_path / "a.html").exit_code == 0
    download = client.get("/download/brief.html?place=P07")
    assert "attachment" in download.headers["Content-Disposition"]
    assert download.text == (tmp_path / "a.html").read_text(encoding="utf-8")
    assert Page(client.get("/brief?place=P07").text).part("article") == Page(download.text).part("article")


@pytest.mark.parametrize("place", ["P07", ODD, ""])
def test_a_saved_briefing_is_small_and_asks_for_nothing(client, place):
    source = client.get("/download/brief.html", query_string={"place": place}).text
    page = Page(source)
    assert len(source.encode()) < 400_000
    assert page.count("script") == 0
    assert page.count("svg") >= 2
    assert all(address.startswith(("data:", "#")) for name in ("href", "src") for address in page.values("*", name))
    assert not re.search(r"url\((?!#)|@import|https?://", source)
    ids = page.values("*", "id")
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:url\(|href=")#([^)"]+)', source)) <= set(ids)
    assert set(re.findall(r"var\((--[\w-]+)\)", page.part("article"))) <= set(re.findall(r"(--[\w-]+):", source))
    assert html.escape(ODD, quote=False)[:20] in source or place == "P07"


def test_a_briefing_leads_with_a_jump_that_it_cannot_explain_yet(client):
    assert re.search("jumped to 2,400 cases.*too early", Page(client.get("/brief?place=P02").text).part("h1"))


def test_links_and_the_form_keep_the_parameters_and_the_version(client):
    page = Page(client.get("/brief?place=P07&date=2021-05-14&groups=2&layer=wave&utm_source=x&window=nine").text)
    version = client.application.extensions["site"].view({}).entry.version
    kept = {"place": ["P07"], "date": ["2021-05-14"], "groups": ["2"], "layer": ["wave"], "version": [version]}
    for address in Page(page.part("nav")).values("a", "href"):
        assert parse_qs(urlsplit(address).query) == kept
    assert {"place", "date", "groups", "layer", "version"} == set(Page(page.part("details")).values("*", "name"))
    assert "Showing the default instead" in page.source
    for address in page.values("a", "href"):
        if address.startswith(("download/", "embed")) and ".xlsx" not in address:
            assert client.get(f"/{address}").status_code == 200, address


def test_a_pinned_briefing_keeps_its_numbers_and_offers_the_newer_data(tmp_path):
    tidy({"A": [100] * 4, "B": [7] * 4}, period=7).to_csv(path := tmp_path / "short.csv", index=False)
    client = create_app(DataRequest((path,))).server.test_client()
    before = Page(client.get("/brief?place=A").text)
    tidy({"A": [100] * 3 + [555, 600], "B": [7] * 5}, period=7).to_csv(path, index=False)
    pinned = client.get("/" + before.values("input", "value")[-2]).text
    assert Page(pinned).part("h1") == before.part("h1") != Page(client.get("/brief?place=A").text).part("h1")
    assert "See the latest" in pinned


def test_a_briefing_names_its_stratum(tmp_path):
    ages = [tidy({"A": [n] * 4, "B": [9] * 4}, period=7).assign(age=age) for age, n in (("total", 90), ("0-4", 5))]
    pd.concat(ages).to_csv(path := tmp_path / "ages.csv", index=False)
    client = create_app(DataRequest((path,))).server.test_client()
    assert "Cases · Age: 0-4" in client.get("/brief?place=A&where=age=0-4").text


def test_an_embedded_chart_stands_alone_and_may_be_framed(client):
    reply = client.get("/embed?chart=brief.brief-heading-chart&place=P07")
    assert "X-Frame-Options" not in reply.headers
    assert (Page(reply.text).count("svg"), Page(reply.text).count("script")) == (1, 0)
    assert "Forecast" in reply.text
    assert "no such chart" in client.get("/embed?chart=brief.nothing&place=P07").text


def test_the_static_site_links_every_briefing_relatively(client, path, tmp_path):
    site = tmp_path / "new" / "site"
    assert brief("--data", path, "--all", "--output", site).exit_code == 0
    pages = {file.name: Page(file.read_text(encoding="utf-8")) for file in site.iterdir()}
    assert len(pages) == len(CURVES) + 1
    assert {unquote(address) for address in pages["index.html"].values("a", "href")} == pages.keys() - {"index.html"}
    assert pages["P07.html"].values("a", "href") == ["index.html"]
    assert pages["P07.html"].part("article") == Page(client.get("/brief?place=P07").text).part("article")
    assert not any(page.count("script") for page in pages.values())


def test_file_names_are_safe_and_differ_on_any_file_system():
    names = ["Zürich", "Zurich", "ZURICH!", "../../x", "東京", "大阪", "index", "CON"]
    dataset = load(tidy({name: [1, 2, 3] for name in names}))
    files = file_names(dataset)
    assert len({file.lower() for file in files} - {"index.html", "con.html"}) == len(dataset.places)
    assert all(re.fullmatch(r"[A-Za-z0-9-]+\.html", file) for file in files)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--place", "Narnia", "--output", "a.html"], "no place called"),
        (["--place", "ESP", "--output", "a.pdf"], "ends in .html"),
        (["--place", "ESP", "--output", "missing/a.html"], "no folder"),
        (["--all", "--output", "a.html"], "must be a folder"),
        (["--all", "--place", "ESP", "--output", "site"], "not both"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = brief(*words)
    assert (result.exit_code != 0, message in result.stderr, list(tmp_path.iterdir())) == (True, True, [])


def test_a_notebook_gets_each_chart_in_one_line(client):
    outlook = client.application.extensions["site"].view({}).query.result(OUTLOOK)
    fan = charts.fan(outlook, place="P07", date="2021-06-01")
    assert fan.layout.title.text == "The next four weeks in P07"
    [reported] = [trace for trace in fan.data if trace.name == "Reported"]
    assert list(reported.y) == list(CURVES["P07"][14:22])
    others = charts.error_over_time, charts.error_by_place, charts.reliability
    for figure in (charts.fan(outlook), charts.analogues(outlook), *(chart(Record(outlook)) for chart in others)):
        assert isinstance(figure, go.Figure)
        assert figure.layout.title.text
    with pytest.raises(WaveAtlasError, match="too little history"):
        charts.fan(outlook, place="P07", date="2021-01-08")
