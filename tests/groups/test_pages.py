"""Views, pages and figures as plain data, with no browser."""

import json
import re
from urllib.parse import parse_qsl

import plotly.graph_objects as go
import pytest
from flask import Flask
from made_up import tidy
from plotly.io.json import to_json_plotly

from waveatlas.components.charts.groups.timeline import timeline
from waveatlas.components.pages import settings_panel
from waveatlas.components.pages.links import Site
from waveatlas.components.pages.navigation import PAGES
from waveatlas.components.text.groups.place import heights
from waveatlas.components.work.catalog import Catalog
from waveatlas.components.work.data_request import DataRequest
from waveatlas.components.work.results import Results

LINK = '<a href="x">y</a>'


def atlas_of(*paths):
    return Site(Catalog(DataRequest(paths)), Results(Flask(__name__)))


@pytest.fixture(scope="module")
def site():
    return atlas_of()


def view_of(site, query, **context):
    return site.view({"params": dict(parse_qsl(query, keep_blank_values=True)), **context})


def draw_everything(view):
    """Every page's updates. Each figure must be valid for plotly."""
    updates = {"settings": settings_panel.form(view), "timeline": timeline(view.words, view.base_map)}
    updates["headline"] = view.words.headline(view.window, view.place)
    for page in (page for page in PAGES.values() if not page.own_lead):
        drawn = page.draw(view)
        assert drawn.keys() <= set(page.outputs)
        updates |= drawn
    figures = [value for name, value in updates.items() if name.endswith(".figure")]
    for figure in [*figures, updates["timeline"]["figures"]["light"]]:
        go.Figure(figure)
    return json.loads(to_json_plotly(updates))


@pytest.mark.parametrize(
    "query",
    [
        "",
        "place=ESP&date=2020-07-15&metric=deaths&compare=BRA&reported=yes&zoom=all&sort=pull",
        "place=TZA&lines=TZA",
        "place=CHN&date=2020-02-24&groups=6&dtw=dtaidistance&linkage=single",
        "place=ESP&preset=rios2021",
        "place=MEX&preset=rios2021&zoom=2020-04-01..2020-04-01",
        "place=SGP&align=first-death&scale=shape",
        "place=ESP&places=ESP",
        "place=ESP&places=ESP,FRA&window=180&step=100",
        "place=CAN&metric=recoveries&continent=North America&clean=no",
    ],
)
def test_every_page_draws(site, query):
    view = view_of(site, query, narrow="ESP" in query, theme="dark" if "rios" in query else "light")
    assert view.notices == []
    assert re.findall(r".{30}\bnan\b", json.dumps(draw_everything(view))) == []


def test_the_panel_works_out_the_index(site):
    view = view_of(site, "place=Spain&date=2020-07-15")
    row = view.analysis.to_frame().set_index(["code", "end"]).sort_index().loc["ESP", "2020-07-13"].squeeze()
    beta, alpha, gamma = map(float, heights(view.words, view.window, view.place))
    assert (alpha - beta) / (gamma - beta) == pytest.approx(row["transition_index"], abs=0.005)
    assert f"{row['transition_index']:.1%}" in json.dumps(draw_everything(view)["why-text.children"])
    assert [height for _, height in view.analysis.next_branches(view.window, view.place)][:1] == [row["beta"]]


def test_aligned_views_give_a_places_own_dates(site):
    view = view_of(site, "place=ESP&preset=rios2021&date=2020-07-26")
    drawn = draw_everything(view)
    assert "1 July 2020" in drawn["headline"]
    for name in ("standing.children", "dendrogram.figure", "alignment-key.children", "medoids.figure", "paths.figure"):
        assert "1 Jul 2020" in json.dumps(drawn[name]), name


@pytest.mark.parametrize(
    "query",
    [
        "place=Narnia",
        "date=yesterday",
        "date=1999-01-01",
        "metric=mumps",
        "groups=99",
        "window=²",
        "window=366",
        "preset=x",
        "layer=x",
        "zoom=1..2",
        "lines=ESP,Narnia",
        "places=Narnia",
        "align=first-case&reference=Narnia",
        "data=../../etc/passwd",
        "data=/etc/passwd",
        "data=who",
        "country=ESP",
    ],
)
def test_a_bad_parameter_gives_a_notice_and_a_working_view(site, query):
    view = view_of(site, query)
    assert len(view.notices) == 1
    assert query.rpartition("&")[2].partition("=")[0] in view.corrections
    assert view.analysis.group_count[view.window] > 1


def test_a_link_cannot_ask_for_hours_of_work(public):
    assert "too long" in view_of(atlas_of(public / "jhu"), "window=366&step=1").notices[0].problem


def test_labels_come_from_the_data_and_names_stay_text(tmp_path):
    series = {LINK: [500] * 30, "![](x)": [50] * 30, "=1+1": [5] * 30, "Plain": [6] * 30}
    tidy(series, column="new_admissions").rename(columns={"place": "district"}).to_csv(tmp_path / "a.csv", index=False)
    drawn = draw_everything(atlas_of(tmp_path / "a.csv").view({"params": {"place": LINK}}))
    marked_up = {name: value for name, value in drawn.items() if name.endswith((".figure", "html.data"))}
    assert "<a href" not in json.dumps([marked_up, drawn["timeline"]["names"]]).replace("place=<a href", "")
    assert not any(word in json.dumps(drawn).lower() for word in ("cases", "countr"))


def test_counts_without_a_population_still_show(tmp_path):
    tidy({"A": [5] * 30, "B": [9] * 30}, population=None).to_csv(tmp_path / "a.csv", index=False)
    drawn = draw_everything(view_of(atlas_of(tmp_path / "a.csv"), "place=B"))
    assert "no population" in drawn["headline"]
    assert drawn["history.figure"]["data"][0]["y"] == [9] * 30


def test_a_bad_setting_leaves_the_good_ones_and_the_page_states_them(site):
    view = view_of(site, "continent=Europe&groups=4&window=300")
    assert (view.corrections, view.analysis.group_count.max()) == ({"window": ""}, 4)
    assert "in Europe" in view.words.headline(view.window)


def test_a_new_outbreak_gets_a_window_that_fits(tmp_path):
    tidy({"A": [5] * 10, "B": [90] * 10}).to_csv(tmp_path / "a.csv", index=False)
    assert "the 10 days to 10 January 2021" in draw_everything(view_of(atlas_of(tmp_path / "a.csv"), ""))["headline"]


def test_an_ended_series_opens_on_its_last_groups(public):
    view = view_of(atlas_of(public / "jhu"), "metric=recoveries")
    assert str(view.analysis.ends[view.window]) == "2021-08-05"
