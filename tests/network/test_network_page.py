"""The network's page and figures as plain data."""

import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import plotly.graph_objects as go
import pytest
from flask import Flask
from made_up import tidy
from plotly.io.json import to_json_plotly
from scipy.spatial.distance import pdist

from waveatlas.components import charts
from waveatlas.components.methods.network import NETWORK, over_time_job
from waveatlas.components.pages.links import Site
from waveatlas.components.pages.network.page import PAGE
from waveatlas.components.text.formats import number
from waveatlas.components.work.catalog import Catalog
from waveatlas.components.work.data_request import DataRequest
from waveatlas.components.work.jobs import PendingError
from waveatlas.components.work.results import Results

LINK = '<a href="x">y</a>'


def opener(*paths):
    site = Site(Catalog(DataRequest(paths)), Results(Flask(__name__)))
    return lambda query, **context: site.view({"params": dict(parse_qsl(query)), **context})


@pytest.fixture(scope="module")
def world():
    return opener()


@pytest.fixture(scope="module")
def regions(tmp_path_factory):
    days, file = np.arange(100), tmp_path_factory.mktemp("regions") / "own.csv"
    series = {f"Up {at}": days * (20 + at) for at in range(5)} | {
        f"Down {at}": (100 - days) * (20 + at) for at in range(4)
    }
    series |= {LINK: days * 22, "Odd": (days % 40 < 8) * 900, "Spared": days * 0}
    tidy(series, start="2020-04-01").to_csv(file, index=False)
    return opener(file)


def drawn(view):
    updates = PAGE.draw(view)
    assert {name for name in updates if "." in name} <= set(PAGE.outputs)
    for figure in (value for name, value in updates.items() if name.endswith(".figure")):
        go.Figure(figure)
    plain = json.loads(to_json_plotly(updates))
    assert re.findall(r".{30}\bnan\b", json.dumps(plain)) == []
    return plain


def test_the_page_leads_with_a_countrys_neighbours_and_draws_no_hairball(world):
    view = world("place=ESP&date=2020-07-15")
    page, network = drawn(view), view.query.result(NETWORK)
    nearest = network.to_frame().set_index("code").loc["ESP", "nearest"]
    assert re.fullmatch(
        f"Up to 13 July 2020, the epidemic in Spain ran most like those in (the )?{nearest}, .*", page["headline"]
    )
    threads, own, *_, names = page["network-graph.figure"]["data"]
    assert threads["x"].count(None) <= 3 * len(network.labels)
    assert own["x"].count(None) == network.to_frame().set_index("code").loc["ESP", "degree"]
    assert "<b>Spain</b>" in names["text"]
    assert pdist(network.positions).min() > 0.015
    assert f"k = {network.communities.k}" in json.dumps(page["network-spectrum.figure"])


@pytest.mark.parametrize(
    ("query", "headline"),
    [
        ("", "the epidemics of 11 places fell into 2 communities"),
        ("place=Odd", "no epidemic ran closely like that of Odd"),
        ("place=Spared", "Spared is not in the network of 9 July 2020: no cases reported."),
        (f"place={LINK}&detection=louvain&communities=5", "ran most like those in Up"),
        ("epsilon=1", "no two of 11 places were alike enough"),
        ("epsilon=0.000001&communities=1", "formed a single community"),
        ("preset=elmouden2020&date=2020-07-01", "Up to 31 May 2020"),
        ("preset=elmouden2020&until=latest&date=2020-07-02", "Up to 2 July 2020"),
    ],
)
def test_every_state_draws_for_a_users_regions(regions, query, headline):
    page = drawn(regions(query, narrow="place" in query, theme="dark" if "epsilon" in query else "light"))
    assert headline in page["headline"]
    assert ("date is fixed at 31 May 2020" in page["standfirst"]) == (headline == "Up to 31 May 2020")
    shown = [
        [part.get(key) for key in ("text", "hovertext", "name")]
        for name, figure in page.items()
        if name.endswith(".figure")
        for part in (*figure["data"], *figure["layout"].get("annotations", []))
    ]
    assert "<a href" not in json.dumps(shown)
    assert "&lt;a href" in json.dumps(shown)


def test_the_page_does_not_wait_for_the_history(regions):
    view = regions("")

    class HistoryPending:
        def get(self, job, **how):
            if job.key == over_time_job(view.query).key:
                raise PendingError(job.title, 0.25)
            return view.results.get(job, **how)

    page = drawn(replace(view, results=HistoryPending()))
    assert (page["partial"], page["pending"]["fraction"]) == (True, 0.25)
    assert ("network-graph.figure" in page, "network-history.figure" in page) == (True, False)


def test_the_buttons_change_the_number_of_links(regions):
    def links(query):
        view = regions(query)
        return len(view.query.result(NETWORK).graph.links)

    fewer, automatic, more = re.findall(r"epsilon=[\d.e-]*", json.dumps(drawn(regions(""))["network-tools.children"]))
    assert links(fewer) < links(automatic) < links(more)


def test_every_download_on_the_page_exists(regions):
    view = regions("")
    offered = set(re.findall(r'"download/([^"]+)"', json.dumps(drawn(view))))
    assert offered == {f"{table.download}.csv" for table in NETWORK.tables} | {file.download for file in NETWORK.files}
    network = view.query.result(NETWORK)
    assert all(b"Down 3" in file.write(network, view.query) for file in NETWORK.files)
    tables = {table.name: table.make(network, view.query) for table in NETWORK.tables}
    assert [len(tables[name]) for name in ("places", "communities", "left-out")] == [11, 2, 1]

    page = drawn(view)
    eigenvalues = page["network-spectrum.figure"]["data"][0]["y"]
    assert tables["spectrum"]["eigenvalue"].abs().tolist() == pytest.approx(eigenvalues, abs=1e-4)
    columns = page["network-history.figure"]["data"][-1]["customdata"]
    assert {f"date={date:%F}" for date in tables["over-time"]["date"]} == set(columns)
    peaks = tables["curves"].groupby("community")["estimated_median"].max()
    assert all(f"peak {number(peak)}" in json.dumps(page["network-curves.figure"]) for peak in peaks)


def test_a_notebook_gets_the_pages_charts_under_its_headline(world):
    view = world("place=ESP")
    network, page = view.query.result(NETWORK), drawn(view)
    figure = charts.network(network, place="Spain")
    assert figure.layout.title.text.replace("<br>", " ") == page["headline"]
    assert list(figure.data[0].x) == page["network-graph.figure"]["data"][0]["x"]
    assert list(charts.network_map(network).data[0].z) == page["network-map.figure"]["data"][0]["z"]
