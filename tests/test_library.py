"""The library as pandas and scikit-learn users expect it."""

import inspect
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from made_up import epidemics, tidy
from nbclient import NotebookClient

from waveatlas import analytics
from waveatlas.analytics import Settings, WaveAtlasError, analyze, load
from waveatlas.components import charts
from waveatlas.components.cli.main import main
from waveatlas.components.pages.naming import on_page

NOTEBOOK = Path(__file__).parents[1] / "docs" / "tour.ipynb"
FUNCTIONS = [
    item
    for package in (analytics, charts)
    for name in package.__all__
    if inspect.isfunction(item := getattr(package, name))
]


@pytest.fixture(scope="module")
def data():
    return load(tidy(epidemics(12, 70)))


def test_keywords_go_on_top_of_settings_or_a_preset(data):
    expected = analyze(data, Settings(groups=4, window=14)).to_frame()
    assert analyze(data, groups=4, window=14).to_frame().equals(expected)
    assert analyze(data, Settings(groups=4), window=14).to_frame().equals(expected)
    assert analyze(load(), preset="rios2021").curves.settings == Settings.from_preset("rios2021")
    with pytest.raises(WaveAtlasError, match=r"no setting “grops”.*groups"):
        analyze(data, grops=4)


@pytest.mark.parametrize("method", ["load", "analyze", "forecast", "backtest", "find_peers", "build_network"])
def test_a_result_prints_briefly_and_shows_as_a_table(data, method):
    result = data if method == "load" else getattr(analytics, method)(data)
    assert len(repr(result)) < 600
    assert repr(result).startswith(type(result).__name__)
    assert "<table" in result._repr_html_()


def test_a_name_stays_text_in_jupyter():
    assert "<b>x" not in load(tidy({"<b>x": [1, 2, 1]}))._repr_html_()


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_every_parameter_is_documented(function):
    assert [name for name in inspect.signature(function).parameters if f"{name}:" not in function.__doc__] == []


def test_an_error_names_the_keyword_the_flag_and_the_field(tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("place,date,new_cases\nA,01/02/2024,1\nA,02/02/2024,2\nA,03/02/2024,1\n")
    with pytest.raises(WaveAtlasError, match='date_order="dmy"') as raised:
        load(file)
    assert "“Dates are: Day first”" in on_page(raised.value)
    assert "--date-order dmy" in CliRunner().invoke(main, ["data", "show", "--data", str(file)]).stderr


def test_the_notebook_runs_and_draws_titled_charts():
    notebook = NotebookClient(nbformat.read(NOTEBOOK, as_version=4), timeout=300).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())]
    figures = [each["application/vnd.plotly.v1+json"] for each in shown if "application/vnd.plotly.v1+json" in each]
    assert len(figures) == 7
    assert all(figure["data"] and figure["layout"]["title"]["text"] for figure in figures)
