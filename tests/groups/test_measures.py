"""Counts, rates, shares and levels, by day, week and month, each in its own unit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up import among_others, tidy

from waveatlas.analytics import Dataset, WaveAtlasError, analyze, load
from waveatlas.analytics.dataset.calendar import Calendar, Period
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.dataset.series import Series
from waveatlas.components import charts
from waveatlas.components.text.groups.sentences import Wording

POSITIVITY = Measure("positivity", Kind.SHARE, 100, "tests")
RATE = Measure("consultations", Kind.RATE, 100_000)


def dataset_of(measure, values, period=Period.WEEK, **more):
    """Places P0, P1 and so on, of two million people each, from the period that ends on 31 January 2024."""
    values = np.array(values, dtype=float)
    places = load(tidy({f"P{row}": [1, 2] for row in range(len(values))}, population=2e6)).places
    calendar = Calendar.starting(period, "2024-01-31", values.shape[1])
    return Dataset(places, calendar, {"x": Series.plain(measure, values, **more)})


@pytest.mark.parametrize(
    ("measure", "level", "unit", "rate"),
    [
        (Measure("cases"), 14, "cases per million a week", 2),
        (RATE, 28, "consultations per 100,000 a week", 40),
        (POSITIVITY, 28, "% of tests", np.nan),
        (Measure("beds occupied", Kind.LEVEL), 28, "beds occupied", np.nan),
    ],
)
def test_a_level_is_in_the_measures_own_unit(measure, level, unit, rate):
    analysis = analyze(dataset_of(measure, [[26, 28, 30], [2, 3, 4], [70, 80, 90]]))
    row = analysis.to_frame().iloc[0]
    assert (row["level"], row["unit"], row["group_name"], row["is_estimate"]) == (level, unit, "Middle", False)
    assert row["rate"] == pytest.approx(rate, nan_ok=True)
    assert f"at {level}{unit}".replace(" ", "") in Wording(analysis).headline(0, 0).replace(" ", "")


def test_a_share_is_pooled_and_a_small_sample_counts_for_little():
    shares = [[10, 100, 10], [10, 10, 10], [12, 12, 12], [60, 60, 60], [50, 50, 0]]
    tests = np.array([[100, 1, 100], *[[100] * 3] * 3, [2, 2, 1]], dtype=float)
    analysis = analyze(dataset_of(POSITIVITY, shares, denominators=tests), groups=2)
    table = analysis.to_frame()
    assert table["level"][0] == pytest.approx(100 * 21 / 201)
    assert table["group_name"].tolist() == ["Lower", "Lower", "Lower", "Upper", ""]
    assert table["status"][4] == "small sample"
    assert analysis.curves.window(0).levels[0].max() < 20
    bold = charts.curve(analysis, place="P0").data[1]
    assert list(bold.y) == [10, None, 10]


def test_a_window_that_is_mostly_filled_in_has_no_group():
    values = [[5, 5, 5, 6, np.nan, np.nan], [9] * 6, [30] * 6]
    assert analyze(dataset_of(RATE, values)).group[-2:, 0].tolist() == [1, 0]


def test_months_have_windows_of_three_and_rates_by_their_own_days():
    analysis = analyze(dataset_of(Measure("cases"), [[62, 58, 62, 60], [600] * 4], Period.MONTH))
    table = analysis.to_frame().query("place == 'P0'")
    assert table[["start", "end"]].astype(str).to_numpy().tolist() == [
        ["2024-01-01", "2024-03-31"],
        ["2024-02-01", "2024-04-30"],
    ]
    assert table["rate"].tolist() == pytest.approx([1, 1])
    assert Wording(analysis).headline(1, 0).startswith("In the 3 months to April 2024, P0 was in the lower group")
    assert Wording(analysis).dates(1) == "Feb to Apr 2024"


def test_a_total_and_a_place_in_another_unit_have_a_level_but_no_group():
    per_hundred = Measure("consultations", Kind.RATE, 100, "visits")
    dataset = dataset_of(RATE, [[10] * 3, [200] * 3, [4] * 3, [90] * 3], other_measures={2: per_hundred})
    analysis = analyze(replace(dataset, totals=(3,)))
    table = analysis.to_frame()
    assert table["status"].tolist() == ["ok", "ok", "other unit", "total"]
    assert table["level"].tolist() == [10, 200, 4, 90]
    assert table["rate"].isna().tolist() == [False, False, True, False]
    assert "at 4.0 consultations per 100 visits. It reports in another unit" in Wording(analysis).headline(0, 2)
    assert "It is a total, so it has no group" in Wording(analysis).headline(0, 3)
    assert charts.curve(analysis, place="P2").layout.annotations[0].text == "Consultations per 100 visits"


def test_the_same_curve_of_rates_everywhere_is_one_group():
    curve = np.round(12 + 8 * np.sin(np.arange(30) / 5), 2)
    table = tidy({f"P{at}": curve for at in range(10)}, column="rate_per_100k", period=7)
    table["population"] = pd.factorize(table["place"])[0] * 123_457 + 70_001
    assert set(analyze(load(table)).to_frame()["group_name"]) == {"Single"}


def test_a_repaired_level_is_called_an_estimate_beside_the_reported_one():
    analysis = analyze(among_others([100] * 30 + [4300] + [100] * 11))
    row = analysis.to_frame().query("place == 'X'").iloc[-1]
    assert (row["level"], row["is_estimate"], row["reported_level"]) == (100, True, 300)
    headline = Wording(analysis).headline(analysis.latest, analysis.curves.dataset.find("X"))
    assert headline.endswith("at an estimated 100 cases per million a day (300 as reported).")


def test_periods_that_are_still_being_reported_are_drawn_as_such():
    values = [[*[100 * size] * 20, 30 * size] for size in (1, 5, 40)]
    chart = charts.curve(analyze(dataset_of(POSITIVITY, np.divide(values, 100), incomplete=1)), place="P0")
    assert len(chart.data[1].y) == 20
    assert (chart.data[2].line.dash, chart.data[3].name) == ("dot", "incomplete")
    assert "still being reported" in chart.layout.title.subtitle.text.replace("<br>", " ")


def test_too_many_places_are_refused_before_any_distance_is_taken():
    one = dataset_of(RATE, [[1, 2, 3]])
    names = [f"P{row}" for row in range(25_000)]
    places = one.places.iloc[[0] * len(names)].assign(id=names, name=names).reset_index(drop=True)
    many = replace(one, places=places, series={"x": Series.plain(RATE, np.ones((len(names), 3)))})
    with pytest.raises(WaveAtlasError, match="up to 9,000, and this data has 25,000"):
        analyze(many)
    assert analyze(many, places=names[:3]).group.any()
