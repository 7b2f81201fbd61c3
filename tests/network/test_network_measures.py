"""The network of rates, shares and months, and the places that it must leave out."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from dtaidistance import dtw
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import tidy
from sklearn.metrics import adjusted_rand_score

from waveatlas.analytics import WaveAtlasError, build_network, load
from waveatlas.analytics.dataset.calendar import Calendar, Period
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.dataset.series import Series
from waveatlas.analytics.network import warping
from waveatlas.analytics.network.history import community_history
from waveatlas.analytics.progress import unwatched
from waveatlas.components.text.network.sentences import NetworkWords

POSITIVITY = Measure("positivity", Kind.SHARE, 100, "tests")
RATE = Measure("consultations", Kind.RATE, 100_000)
FAMILY = np.arange(12) % 2


def seasons(periods, per_year):
    """Two families of six, whose seasons are half a year apart. Values run from 2 to about 40."""
    phase = 2 * np.pi * (np.arange(periods) / per_year + FAMILY[:, None] / 2)
    noise = np.random.default_rng(0).lognormal(0, 0.05, phase.shape)
    return (2 + 38 * np.maximum(np.sin(phase), 0) ** 2) * noise


def dataset_of(measure, values, period=Period.WEEK, **more):
    """Populations differ a thousandfold."""
    places = load(tidy({f"P{at:02}": [1, 2] for at in range(len(values))})).places
    places = places.assign(population=np.geomspace(1e4, 1e7, len(values)))
    calendar = Calendar.starting(period, "2000-01-31", values.shape[1])
    return replace(load(), places=places, calendar=calendar, series={"x": Series.plain(measure, values, **more)})


@settings(max_examples=30, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 80), st.integers(1, 25), st.integers(1, 5))
def test_banded_warping_is_that_of_dtaidistance(seed, places, points, band):
    random = np.random.default_rng(seed)
    curves = random.normal(size=(places, points))
    starts = random.integers(points, size=places) * (random.random(places) < random.random())
    own = [curve[start:] for curve, start in zip(curves, starts, strict=True)]
    expected = dtw.distance_matrix(own, use_c=True, window=band + 1)
    np.testing.assert_allclose(warping.banded(curves, starts, band, unwatched), expected, rtol=1e-12)


def test_without_dtaidistances_c_library_only_the_papers_recipe_is_refused(monkeypatch):
    monkeypatch.setattr(dtw, "dtw_cc", None)
    dataset = dataset_of(RATE, seasons(52, 52))
    assert build_network(dataset).labels.max() == 2
    with pytest.raises(WaveAtlasError, match=r'C library.*recipe="standard"'):
        build_network(dataset, recipe="paper")


@pytest.mark.parametrize("recipe", ["standard", "paper"])
def test_a_share_is_a_mean_by_its_denominators_and_is_never_divided_by_a_population(recipe):
    values = seasons(104, 52)
    tests = np.random.default_rng(1).integers(50, 500, values.shape).astype(float)
    network = build_network(dataset_of(POSITIVITY, values, denominators=tests), recipe=recipe)
    table = network.to_frame()
    np.testing.assert_allclose(table["mean_x"], np.average(values, weights=tests, axis=1))
    assert (set(table["unit_x"]), "total_x" in table, network.level_unit) == ({"% of tests"}, False, "% of tests")
    assert 35 < np.nanmax(network.profiles.curves) < 46
    if recipe == "standard":  # The paper's lets a wave shift by any amount, so it cannot tell these apart.
        assert adjusted_rand_score(FAMILY, network.labels) == 1


def test_one_positive_of_two_tests_is_not_a_wave():
    values, tests = seasons(52, 52), np.full((12, 52), 200.0)
    values[0, 40], tests[0, 40] = 50, 2
    network = build_network(dataset_of(POSITIVITY, values, denominators=tests))
    assert np.nanmax(network.profiles.curves[0, 30:50]) < 3


def test_a_rate_keeps_its_unit_with_or_without_populations():
    values = seasons(104, 52)
    dataset = dataset_of(RATE, values)
    for each in (dataset, replace(dataset, places=dataset.places.assign(population=np.nan))):
        network = build_network(each)
        np.testing.assert_allclose(network.to_frame()["total_x"], values.sum(axis=1))
        assert network.level_unit == "consultations per 100,000 a week"
        assert "the curves of consultations in 12" in NetworkWords(network).headline()


def test_a_total_is_what_was_reported_although_a_backlog_is_set_aside():
    series = {f"P{at}": np.full(60, 100 + at) for at in range(6)}
    series["P0"][30] = 20_000
    network = build_network(load(tidy(series)))
    assert network.to_frame()["total_cases"].tolist() == [values.sum() for values in series.values()]
    assert network.profiles.curves[0].max() < 2 * network.profiles.curves[1].max()


def test_totals_other_units_and_mostly_missing_places_are_left_out_with_the_reason():
    values = seasons(104, 52)
    values[2, 30:] = np.nan
    other = Measure("consultations", Kind.RATE, 100, "visits")
    network = build_network(replace(dataset_of(RATE, values, other_measures={1: other}), totals=(0,)))
    assert network.left_out_frame()["reason"].tolist() == [
        "A total of other places",
        "Reports in another unit (consultations per 100 visits)",
        "Not reporting for most of the time",
    ]
    assert network.places["name"].tolist() == [f"P{at:02}" for at in range(3, 12)]
    assert NetworkWords(network).headline(0).endswith(": a total of other places.")


def test_of_a_long_monthly_history_the_last_ten_years_are_compared_month_by_month():
    values = (seasons(300, 12) * 100).round()
    values[:, :150] = values[::-1, :150]  # Long ago, the families were the other way round.
    dataset = dataset_of(Measure("dengue"), values, Period.MONTH)
    network = build_network(dataset)
    assert network.to_frame()["total_x"].tolist() == values[:, -120:].sum(axis=1).tolist()
    assert network.profiles.dates.tolist() == dataset.dates[-120:].tolist()
    assert network.to_frame()["contamination_days"][0] == 3653
    assert NetworkWords(network).headline().startswith("In the 10 years to 31 December 2024")

    over_time = community_history(dataset)
    assert pd.DatetimeIndex(over_time.dates).is_month_end.all()
    assert over_time.labels[3].tolist() == build_network(dataset, until=str(over_time.dates[3])).labels.tolist()


def test_another_disease_is_compared_only_if_it_is_asked_for():
    dataset = dataset_of(RATE, seasons(52, 52))
    both = replace(dataset, series={**dataset.series, "y": dataset.series["x"]})
    assert build_network(both).profiles.metrics == ("x",)
    assert build_network(both, metric="y", curves="x").profiles.metrics == ("y", "x")


def test_the_papers_date_gives_way_on_data_that_starts_after_it():
    dataset = load(tidy({f"P{at}": np.arange(20) + at for at in range(5)}))
    assert build_network(dataset, preset="elmouden2020").date == dataset.dates[-1]


def test_one_odd_place_is_not_taken_for_a_clear_family(public):
    network = build_network(load(public / "surveillance" / "target-ed-visits-prop.csv"))
    assert network.graph.degree.mean() < 12
    assert np.bincount(network.labels)[1:].min() > 1
