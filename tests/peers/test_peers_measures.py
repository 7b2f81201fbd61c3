"""Peers on rates, shares and months, and the places that they must leave out."""

from dataclasses import replace

import numpy as np
import pytest
from made_up import tidy

from waveatlas.analytics import PeerOptions, analyze, find_peers, load
from waveatlas.analytics.dataset.calendar import Calendar, Period
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.dataset.series import Series
from waveatlas.analytics.peers.recent import recent_levels
from waveatlas.analytics.peers.selection import select
from waveatlas.components.text.peers.recent import standing
from waveatlas.components.text.peers.sentences import PeerWords

RATE = Measure("consultations", Kind.RATE, 100_000)
PEOPLE = np.geomspace(1e4, 1e7, 10)


def dataset_of(measure, values, period=Period.WEEK, **more):
    towns = load(tidy({f"P{at}": [1, 2] for at in range(10)}))
    calendar = Calendar.starting(period, "2021-01-31", values.shape[1])
    series = {"x": Series.plain(measure, values, **more)}
    return replace(towns, places=towns.places.assign(population=PEOPLE), calendar=calendar, series=series)


def varied(periods):
    return np.random.default_rng(0).uniform(10, 20, (10, periods))


@pytest.mark.parametrize("scaling", ["per-person", "totals"])
def test_a_share_is_a_mean_by_its_denominators(scaling):
    fractions, tests = varied(30) / 100, (varied(30)[::-1] ** 2).round()
    dataset = dataset_of(Measure("positivity", Kind.SHARE, 1, "tests"), fractions, denominators=tests)
    peers = find_peers(dataset, runs=1, scaling=scaling)
    expected = 100 * np.average(fractions, weights=tests, axis=1)
    np.testing.assert_allclose(peers.to_frame()["mean_positivity_percent_of_tests"], expected)

    recent = recent_levels(analyze(dataset).curves, np.arange(10), dataset.dates[-1])
    np.testing.assert_allclose(recent.now, 100 * np.average(fractions[:, -3:], weights=tests[:, -3:], axis=1))
    assert f"positivity in P0 was {recent.now[0]:.0f}% of tests, against" in standing(recent, "3 weeks")


@pytest.mark.parametrize(
    ("measure", "label", "combined"),
    [
        (RATE, "Total consultations per 100,000", np.sum),
        (Measure("beds occupied", Kind.LEVEL), "Mean beds occupied", np.mean),
    ],
)
def test_rates_and_levels_keep_their_unit(measure, label, combined):
    selection = select(dataset_of(measure, varied(30)), PeerOptions())
    assert selection.variables[-1].label == label
    np.testing.assert_allclose(selection.values[:, -1], combined(varied(30), axis=1))


def test_totals_and_other_units_are_left_out_with_the_reason():
    other = Measure("consultations", Kind.RATE, 100, "visits")
    dataset = replace(dataset_of(RATE, varied(30), other_measures={1: other}), totals=(0,))
    peers = find_peers(dataset, runs=1)
    assert peers.selection.left_out == {
        0: "A total of other places",
        1: "Reports in another unit (consultations per 100 visits)",
    }
    assert PeerWords(peers).headline(0) == "P0 cannot be compared: a total of other places."
    assert select(dataset, PeerOptions(variables="population")).rows.tolist() == list(range(1, 10))


def test_a_long_history_counts_its_last_ten_years_and_not_those_who_joined_late():
    counts = varied(200).round()
    counts[0, :-30] = np.nan
    peers = find_peers(dataset_of(Measure("dengue"), counts, Period.MONTH), runs=1)
    assert peers.selection.left_out == {0: "Not reporting for most of the time"}
    np.testing.assert_allclose(peers.selection.values[:, -1], counts[1:, -120:].sum(axis=1) / PEOPLE[1:] * 1e6)
    assert "over the 10 years to 31 August 2037" in PeerWords(peers).basis()


def test_the_chosen_metric_leads_and_another_disease_stays_out():
    dataset = dataset_of(RATE, varied(30))
    both = replace(dataset, series={**dataset.series, "y": dataset.series["x"]})
    assert [each.name for each in select(both, PeerOptions(metric="y")).variables] == ["population", "y"]


def test_the_papers_recipe_on_later_data_follows_its_date_and_its_disease():
    dataset = dataset_of(RATE, varied(30))
    peers = find_peers(dataset, preset="riofrio2021", peer_groups=3)
    assert peers.date == dataset.dates[-1]
    assert [each.name for each in peers.selection.variables] == ["population", "x"]


def test_a_repaired_level_is_called_an_estimate_beside_the_reported_one():
    series = {f"P{at}": np.full(60, 100 + at) for at in range(6)}
    series["P0"][50] = 21_100
    dataset = load(tidy(series, population=1e6))
    recent = recent_levels(analyze(dataset).curves, np.arange(6), dataset.dates[-1])
    assert "had an estimated 100 cases per million a day (reported: 1,100)" in standing(recent, "3 weeks")
    assert recent.to_frame().query("place == 'P0'")["reported"].tolist() == series["P0"].tolist()


def test_the_disease_is_compared_even_if_most_places_lack_it():
    series = {f"P{at:02}": np.full(60, 100.0 + at) for at in range(16)}
    for name in list(series)[:10]:
        series[name][10:] = 0
    selection = select(load(tidy(series)), PeerOptions())
    assert ([each.name for each in selection.variables], len(selection.rows)) == (["cases"], 6)
