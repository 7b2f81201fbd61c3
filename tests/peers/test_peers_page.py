"""The command and the page of peers, with no browser."""

import io
import json
import re
import subprocess
import sys
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from click.testing import CliRunner
from flask import Flask
from made_up import tidy
from plotly.io.json import to_json_plotly
from scipy.spatial.distance import pdist

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.peers.analysis import find_peers
from waveatlas.analytics.peers.options import PeerOptions
from waveatlas.analytics.peers.recent import recent_levels
from waveatlas.components import charts
from waveatlas.components.charts.peers.spacing import spaced_out
from waveatlas.components.cli import terminal
from waveatlas.components.cli.main import main
from waveatlas.components.methods.peers import PEERS
from waveatlas.components.pages.links import Site
from waveatlas.components.pages.peers.page import PAGE
from waveatlas.components.text.peers.summary import groups_summary, place_summary
from waveatlas.components.work.catalog import Catalog
from waveatlas.components.work.data_request import DataRequest
from waveatlas.components.work.results import Results

LINK = '<a href="x">y</a>'


def run(*words):
    result = CliRunner().invoke(main, ["peers", *map(str, words)], catch_exceptions=False)
    return (None if result.exit_code else pd.read_csv(io.StringIO(result.stdout))), result.stderr


def viewer(*paths):
    site = Site(Catalog(DataRequest(paths)), Results(Flask(__name__)))
    return lambda query, **context: site.view({"params": dict(parse_qsl(query)), **context})


def drawn(view):
    """The page as JSON. Each figure must be valid for plotly."""
    updates = PAGE.draw(view)
    assert updates.keys() <= {*PAGE.outputs, "headline", "standfirst"}
    for name in updates:
        if name.endswith(".figure"):
            go.Figure(updates[name])
    assert re.findall(r".{30}\bnan\b", to_json_plotly(updates)) == []
    return json.loads(to_json_plotly(updates))


@pytest.fixture(scope="module")
def view_of():
    return viewer()


@pytest.fixture(scope="module")
def own_file(tmp_path_factory):
    """Weekly, with no populations, awkward names and a place that is like no other."""
    series = {f"{LINK} {at}": np.full(12, 10 + at) for at in range(8)} | {"Far out": np.full(12, 10**6)}
    file = tmp_path_factory.mktemp("peers") / "own.csv"
    tidy(series, population=None, period=7).assign(**{LINK: np.repeat([1] * 8 + [50], 12)}).to_csv(file, index=False)
    return file


def test_the_command_writes_the_librarys_table_and_names_what_is_left_out():
    table, said = run("--runs", 3, "--seed", 5)
    expected = find_peers(load(), PeerOptions(runs=3, seed=5)).to_frame()
    columns = ["code", "place", "group", "x", "y", "firmness"]
    assert list(table) == list(expected)
    pd.testing.assert_frame_equal(table[columns], expected[columns], check_dtype=False)
    assert "Variable left out: gdp-ppp. There is no source" in said
    assert re.search(r"No figure for GDP, so left out: .*Martinique", said)


def test_the_presets_date_holds_unless_another_is_typed():
    assert set(run("--preset", "riofrio2021")[0]["date"]) == {"2020-06-23"}
    assert set(run("--preset", "riofrio2021", "--as-of", "2020-07-01")[0]["date"]) == {"2020-07-01"}


def test_the_command_keeps_one_places_peers():
    table, _ = run("--runs", 3, "--place", "spain")
    assert (table["code"][0], table["group"].nunique(), "FRA" in set(table["code"][:4])) == ("ESP", 1, True)
    refusal = run("--runs", 1, "--place", "MTQ")[1]
    assert "“Martinique” is left out. No figure for GDP." in refusal
    assert "use --variables population,area,cases,deaths" in refusal
    assert "no place called “Atlantis”" in run("--place", "Atlantis")[1]


@pytest.mark.parametrize(
    ("name", "rows"), [("profiles", 4), ("left-out", 4), ("agreement", 5), ("comparison", 4), ("representatives", 11)]
)
def test_the_commands_other_tables(own_file, name, rows, capsys):
    table, _ = run("--data", own_file, "--runs", 10, "--table", name)
    assert len(table) == rows
    terminal.show([terminal.as_block(name, table)])
    assert str(table.iloc[0, 0]).split()[0] in capsys.readouterr().out


def test_the_terminal_shows_groups_and_peers(capsys):
    peers = find_peers(load(), PeerOptions(runs=3))
    terminal.show(groups_summary(peers))
    terminal.show(place_summary(peers, peers.position(load().find("ESP"))))
    assert re.search(r"(?s)203 countries and territories fall into.*closest peers of Spain", capsys.readouterr().out)


def test_starting_the_server_does_not_import_scikit_learn():
    script = "import sys, waveatlas.components.pages.peers.page; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_page_leads_with_the_answer(view_of):
    assert drawn(view_of("runs=5", theme="dark"))["headline"].startswith("203 countries and territories fall into")
    page = drawn(view_of("runs=5&place=ESP", narrow=True))
    assert re.match(r"The closest peers of Spain are .*France.*many reported cases and deaths\.", page["headline"])
    assert page["standfirst"].startswith("In the 3 weeks to 27 July 2020, Spain had ")
    page = drawn(view_of("runs=5&place=MTQ"))
    assert page["headline"] == "Martinique cannot be compared: no figure for GDP."
    assert "variables=population,area,cases,deaths" in json.dumps(page["peers-summary.children"])


def test_the_groups_follow_the_slider_unless_the_date_is_the_papers(view_of):
    def date_of(query):
        return str(view_of(query).query.result(PEERS).date)

    assert date_of("runs=1&date=2020-05-04") == "2020-05-04"
    assert date_of("preset=riofrio2021&date=2020-05-04") == "2020-06-23"
    assert date_of("preset=riofrio2021&date=2020-05-04&totals_to=latest") == "2020-05-04"


def test_levels_are_those_of_the_atlas(view_of):
    view = view_of("date=2020-06-01&metric=deaths")
    rows = view.analysis.members(view.window)
    recent = recent_levels(view.analysis.curves, rows, view.date)
    np.testing.assert_allclose(recent.now, view.analysis.level[view.window, rows], rtol=1e-5)
    np.testing.assert_allclose(recent.before, view.analysis.level[view.window - 3, rows], rtol=1e-5)


@pytest.mark.parametrize("narrow", [False, True])
def test_places_on_one_point_stay_visible(narrow):
    peers = find_peers(load(), PeerOptions.from_preset("riofrio2021"))
    points, size = spaced_out(peers, narrow)
    assert pdist(peers.points).min() == 0
    assert pdist(points).min() > 0.9 * size


def test_a_users_own_places_and_text(own_file):
    view_of = viewer(own_file)
    page = drawn(view_of(f"runs=10&place={LINK} 1"))
    assert "had 11 cases a week" in page["standfirst"]
    for name in ("map", "curves", "layout"):
        figure = page[f"peers-{name}.figure"]
        shown = [{key: value for key, value in trace.items() if key != "customdata"} for trace in figure["data"]]
        assert "<a " not in json.dumps([shown, figure["layout"]])
    assert drawn(view_of("runs=10&place=Far out"))["headline"].startswith("Far out is in a group of its own.")
    with pytest.raises(WaveAtlasError, match="must be a date"):
        PAGE.draw(view_of("totals_to=soon"))


def test_peers_are_drawn_in_their_own_groups_colour(view_of):
    view = view_of("runs=5&place=ESP")
    peers = view.query.result(PEERS)
    keys = {trace.get("name"): trace for trace in drawn(view)["peers-map.figure"]["data"]}
    group = peers.group[peers.position(view.place)]
    assert (group > 1, keys["Its peers"]["marker"]["color"]) == (True, view.look.palette.category(group - 1))


def test_the_papers_recipe_keeps_its_page_and_controls_on_later_data(tmp_path):
    countries = load().places["name"][:14]
    tidy({name: np.full(40, at + 1) for at, name in enumerate(countries)}, population=None).to_csv(
        tmp_path / "later.csv", index=False
    )
    page = drawn(viewer(tmp_path / "later.csv")("preset=riofrio2021"))
    assert "as of 9 February 2021. Choose" in page["standfirst"]
    controls = json.dumps(page["peers-inputs.children"])
    assert ("preset=standard" in controls, "date=2020" in controls) == (True, False)


def test_the_recent_curves_can_be_downloaded(view_of):
    view = view_of("runs=5&place=ESP")
    download = next(table for table in PEERS.tables if table.download == "peer-curves")
    spain = download.make(view.query.result(PEERS), view.query).query("code == 'ESP'")
    line = drawn(view)["peers-curves.figure"]["data"][-1]
    assert spain["smoothed_estimate"].tolist() == pytest.approx(line["y"], abs=1e-4)


def test_a_notebook_gets_the_pages_charts_under_its_headline(view_of):
    view = view_of("runs=5&place=ESP")
    peers, page = view.query.result(PEERS), drawn(view)
    figure = charts.peers(peers, place="Spain")
    assert figure.layout.title.text.replace("<br>", " ") == page["headline"]
    assert list(figure.data[0].x) == page["peers-layout.figure"]["data"][0]["x"]
    assert list(charts.peers_map(peers, place="ESP").data[0].z) == page["peers-map.figure"]["data"][0]["z"]
