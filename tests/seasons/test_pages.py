"""The commands, pages, map layers and public charts, with no browser."""

import io
import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from click.testing import CliRunner
from flask import Flask
from made_up import tidy
from plotly.io.json import to_json_plotly
from seasons.seasonal import winters

from waveatlas.analytics import find_latest, find_seasons, forecast_peaks, load
from waveatlas.components import charts
from waveatlas.components.charts.look import Look
from waveatlas.components.charts.seasons import places
from waveatlas.components.cli import terminal
from waveatlas.components.cli.main import main
from waveatlas.components.methods.compare import COMPARE
from waveatlas.components.methods.latest import LATEST
from waveatlas.components.methods.seasons import SEASON
from waveatlas.components.pages.latest import layer as trend_layer
from waveatlas.components.pages.latest import page as latest_page
from waveatlas.components.pages.links import Site
from waveatlas.components.pages.navigation import PAGES
from waveatlas.components.pages.seasons import layer as intensity_layer
from waveatlas.components.pages.seasons.later import Later
from waveatlas.components.work.catalog import Catalog
from waveatlas.components.work.data_request import DataRequest
from waveatlas.components.work.results import Results

LINK = '<a href="x">y</a>'
NAMES = ["Alpha", "Beta", LINK, "Late", "Flat"]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    values = winters(5, 4.45, shifts=[0, -3, -3, 1, 0], heights=[1, 0.8, 1.2, 1, 1.1], noise=0.02)
    values[3, -6:], values[4] = np.nan, 50
    path = tmp_path_factory.mktemp("data") / "flu.csv"
    tidy(dict(zip(NAMES, values, strict=True)), start="2015-08-09", period=7).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def view(file):
    site = Site(Catalog(DataRequest((file,))), Results(Flask(__name__)))
    return lambda query="", **context: site.view({"params": dict(parse_qsl(query)), **context})


@pytest.fixture(autouse=True)
def _no_outlook(monkeypatch):
    """It is slow, and has tests of its own."""

    class WithoutOutlook(Later):
        def get(self, job):
            return None if "outlook" in job.title else super().get(job)

    monkeypatch.setattr(latest_page, "Later", WithoutOutlook)


def drawn(path, view):
    """The page, once each figure is known to be valid for plotly and no sentence to hold a gap."""
    updates = PAGES[path].draw(view)
    for name, figure in updates.items():
        if name.endswith(".figure"):
            go.Figure(figure)
            assert LINK not in json.dumps([trace | {"customdata": ""} for trace in figure["data"]]).replace('\\"', '"')
    assert {name for name in updates if "." in name} <= set(PAGES[path].outputs)
    assert not re.search(r"\bnan\b|NaT", to_json_plotly(updates))
    return updates


def command(*words):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    return pd.read_csv(io.StringIO(result.stdout)), result.stderr


@pytest.mark.parametrize("path", ["table", "season", "side-by-side"])
def test_every_page_draws_for_every_place_and_time_of_year(view, path):
    for date in ("2015-09-06", "2017-02-05", "2019-07-07", "2019-08-04", "2019-11-10", "2020-01-12"):
        for place in ("", "Alpha", LINK, "Late", "Flat"):
            updates = drawn(path, view(f"date={date}&place={place}&line_up=onset", narrow=place == "Late"))
            assert updates["headline"].endswith(".")


def test_page_command_and_library_give_one_answer(view, file):
    date = "2019-12-22"
    known = load(file).as_of(date)
    for method, expected in ((SEASON, find_seasons(known).to_frame()), (LATEST, find_latest(known).to_frame())):
        written, _ = command(method.command, "--data", file, "--as-of", date)
        query = view(f"date={date}").query
        download = method.tables[0].make(query.result(method), query)
        pd.testing.assert_frame_equal(download[expected.columns], expected)
        assert written["intensity"].fillna("").tolist() == expected["intensity"].tolist()
        np.testing.assert_array_equal(written["value"], expected["value"])

    written, _ = command("season", "--peaks", "--data", file, "--as-of", date)
    assert list(written)[:6] == ["code", "place", "origin", "target", "quantile", "value"]
    np.testing.assert_allclose(written["value"], SEASON.tables[1].make(None, query)["value"])


@pytest.mark.parametrize("method", [SEASON, LATEST, COMPARE], ids=lambda method: method.command)
@pytest.mark.parametrize("place", ["", "Alpha", "Flat"])
def test_every_table_and_summary_can_be_made(view, method, place, capsys):
    query = view(f"place={place}").query
    result = query.result(method)
    for table in method.tables:
        if "forecasts" not in table.download:
            assert isinstance(table.make(result, query), pd.DataFrame)
    for flags in ({}, {"peaks": True, "strata": True}):
        terminal.show(method.summary(result, replace(query, flags=flags)))
        assert "".join(capsys.readouterr()).strip()


def test_the_season_page_says_level_peak_and_who_is_ahead(view):
    updates = drawn("season", view("place=Alpha"))
    assert re.fullmatch(
        r"Cases in Alpha were at \w+ intensity in the week to 12 January 2020: [\d,]+\.", updates["headline"]
    )
    assert "about three weeks ahead of Alpha" in to_json_plotly(updates["season-notes.children"])
    assert "still to come" in to_json_plotly(updates["peak.children"])
    assert "no clear yearly pattern" in drawn("season", view("place=Flat"))["headline"]


def test_a_place_that_fell_silent_is_not_mapped_as_not_begun(file):
    silent = load(file).as_of("2019-11-03")
    silent.series["cases"].values[silent.row_of("Late"), -8:] = np.nan
    hovers = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(places, "category_map", lambda base, classes, kinds, said, *_: hovers.extend(said))
        places.onset_map(find_seasons(silent), None, None, Look())
    assert "<b>Late</b><br>No recent report" in hovers
    assert "<b>Alpha</b><br>Not begun" in hovers


def test_on_the_built_in_data_it_says_what_to_fetch():
    site = Site(Catalog(DataRequest(())), Results(Flask(__name__)))
    updates = drawn("season", site.view({"params": {}}))
    assert updates["season-card.hidden"]
    assert "waveatlas data fetch flunet" in to_json_plotly(updates["no-season.children"])
    table, notices = command("season")
    assert table["intensity"].isna().all()
    assert "too few seasons" in notices


def test_the_table_sorts_escapes_and_keeps_its_old_addresses(view):
    def names(query):
        table = drawn("table", view(query))["table-html.data"]
        assert LINK not in table
        return re.findall(r'data-set="place=(\w+)"', table), table

    assert names("sort=value")[0] == ["Flat", "Alpha", "Beta", "Late"]
    assert names("sort=-place")[0] == ["Late", "Flat", "Beta", "Alpha"]
    assert ["Transition index" in names(query)[1] for query in ("", "sort=-index", "sort=rate")] == [False, True, True]


def test_the_map_layers_agree_with_the_table(view):
    for date in ("2019-11-10", "2020-01-12"):
        chosen = view(f"date={date}")
        table = chosen.query.result(LATEST).to_frame()
        for module, column in ((trend_layer, "trend"), (intensity_layer, "intensity")):
            layer = module.layer(chosen)
            on_map = np.array(layer.all_labels)[layer.all_classes[chosen.window]]
            assert [name.lower() for name in on_map[:3]] == table[column].tolist()[:3]
            assert layer.headline(chosen.window, chosen.words.focus(0)).startswith("Cases in ")
            assert layer.headline(chosen.window, chosen.words.focus()).startswith("In the week to ")


def test_the_public_charts_use_nothing_later_than_their_date(file):
    data = load(file)
    seasons = find_seasons(data)
    chart = charts.season(seasons, place="Alpha", date="2019-12-22", peaks=forecast_peaks(data))
    traces = {trace.name: trace for trace in chart.data}
    assert traces["2019/20"].x[-1] == "2019-12-22"
    assert "Peak, 80% ranges" in traces
    assert len(charts.intensity_heatmap(seasons).data[0].z) == 4
    assert charts.onset_map(seasons).layout.title.text == "When the epidemic began"
