"""What the sentences, the colours and the public charts promise."""

import re
from itertools import combinations

import numpy as np
import pytest

from waveatlas.analytics import WaveAtlasError, analyze, load
from waveatlas.components import charts
from waveatlas.components.charts.groups.layers import LAYERS
from waveatlas.components.charts.palette import PALETTES
from waveatlas.components.text.groups import place as about
from waveatlas.components.text.groups.names import ABSENT, NO_INDEX, WHY_GREY
from waveatlas.components.text.groups.sentences import Wording


@pytest.fixture(scope="module")
def words():
    return Wording(analyze(load()))


@pytest.fixture(scope="module")
def paper():
    return Wording(analyze(load(), preset="rios2021"))


def test_every_sum_can_be_checked_by_hand(words):
    for window, place in np.argwhere(np.isfinite(words.analysis.transition_index)):
        *terms, shown = re.findall(r"[\d.]+%?", about.worked_index(words, window, place).replace(",", ""))
        alpha, beta, gamma, _ = map(float, terms)
        assert f"{(alpha - beta) / (gamma - beta):.1%}" == shown


def test_pull_is_worded_as_it_is_shown(words):
    for window, place in np.argwhere(np.isfinite(words.analysis.pull)):
        shown = float(about.pull_figure(words.analysis.pull[window, place]))
        expected = "Settled" if shown < 0.4 else "Leaning" if shown <= 0.5 else "Pulled"
        assert about.pull_sentence(words, window, place).startswith(expected)
        assert words.analysis.is_leaning[window, place] == (expected != "Settled")


def test_a_move_that_is_called_the_places_own_goes_with_its_level(words):
    table = words.analysis.to_frame()
    table["change"] = table.groupby("place")["level"].diff()
    own = table.query("move_reason == 'own change'")
    assert len(own) > 100
    assert ((own["change"] > 0) == (own["move"] == "up")).all()


def test_no_headline_has_a_word_for_intensity(words):
    for window in range(len(words.analysis.ends)):
        for place in (None, *words.analysis.members(window)[::20]):
            assert not re.search(r"\b(low|medium|high)\b", words.headline(window, place), re.IGNORECASE)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_headline_for_a_continent_counts_only_its_places(words, layer):
    headline = LAYERS[layer](words).headline(words.analysis.latest, words.focus(None, "South America"))
    assert re.search(r"\b1\d countries in South America", headline)


def test_no_window_ends_after_the_data(paper):
    last, turkey = paper.curves.dataset.dates[-1], paper.curves.dataset.find("TUR")
    assert paper.analysis.to_frame()["end"].max() <= last
    assert paper.analysis.own_ends.max() <= last
    assert "Turkey has no group in window 23 (6 Jul to 26 Jul 2020 in Brazil)" in paper.headline(22, turkey)
    assert charts.curve(paper.analysis, place="TUR").layout.shapes == ()


def test_an_axis_of_the_references_dates_says_so(paper):
    for chart in (charts.ribbons(paper.analysis, place="ESP"), charts.silhouette(paper.analysis)):
        assert chart.layout.xaxis.title.text.startswith("Dates in Brazil")


@pytest.mark.parametrize("palette", PALETTES.values(), ids=PALETTES)
def test_every_two_greys_differ(palette):
    for reasons in ([*WHY_GREY.values(), NO_INDEX, ABSENT], ["Unclear", "Too few seasons", "No report", ABSENT]):
        colours = [np.frombuffer(bytes.fromhex(grey[1:]), np.uint8).astype(int) for grey in palette.greys(reasons)]
        for one, other in combinations(colours, 2):
            lightness, tint = abs((one - other).mean()), np.ptp(one - other)
            assert lightness >= 15 or tint >= 8


def test_the_tree_has_a_cut_only_if_one_makes_the_groups(words, paper):
    steady, plain = (charts.dendrogram(each.analysis) for each in (words, paper))
    assert (len(steady.layout.shapes), len(plain.layout.shapes)) == (0, 1)
    assert "No single cut" in steady.layout.title.subtitle.text.replace("<br>", " ")


def test_the_choropleth_stands_alone_and_shows_the_tables_groups(words):
    chart = charts.choropleth(words.analysis, place="Spain", date="2020-04-15")
    shapes = chart.data[0]
    assert len(shapes.geojson["features"]) > 150
    assert "13 April 2020, Spain was in the upper group" in chart.layout.title.text
    table = words.analysis.to_frame(only=8).set_index("code")
    for link, shown in zip(shapes.customdata, shapes.z, strict=False):
        row = table.loc[link.removeprefix("place=")]
        assert shown == row["group"] - 1 if row["status"] == "ok" else shown > 3


@pytest.mark.parametrize("wrong", [{"place": "Narnia"}, {"date": "soon"}, {"date": "1999-01-01"}, {"theme": "x"}])
def test_a_chart_names_a_wrong_argument(words, wrong):
    with pytest.raises(WaveAtlasError, match=next(iter(wrong.values()))):
        charts.medoids(words.analysis, **wrong)
