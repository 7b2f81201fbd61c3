"""The outlook: what it may know, what it says, and when it says nothing."""

import numpy as np
import pandas as pd
import pytest
from made_up import epidemics, tidy

from waveatlas.analytics import OutlookOptions, Record, WaveAtlasError, backtest, forecast, load
from waveatlas.analytics.groups.dtw import dtw_each, dtw_matrix
from waveatlas.analytics.outlook import replay
from waveatlas.analytics.outlook.learner import Networks
from waveatlas.analytics.outlook.record import auc
from waveatlas.analytics.outlook.result import EVERY, TRENDS
from waveatlas.analytics.outlook.scoring import QUANTILES

DAYS, CUT = 154, 112


def faulty():
    """Running totals with faults on both sides of `CUT`, whose repair would change with later data."""
    series = epidemics(24, DAYS) | {name: np.full(DAYS, 200.0) for name in ("Spike", "Silent", "Reset", "Corrected")}
    series["Spike"][[CUT - 2, DAYS - 1]] = 1500, 30_000
    series["Silent"][CUT - 9 :] = 0
    series["Corrected"][CUT + 5] = -4000
    totals = {name: counts.cumsum() for name, counts in series.items()}
    totals["Reset"][CUT - 3 : CUT + 4] = 0
    table = tidy(totals, column="total_cases")
    late = tidy({"Late": np.arange(30) * 50}, column="total_cases", start="2021-05-05")
    table = pd.concat([table, late], ignore_index=True)
    return table.assign(total_deaths=table["total_cases"] // 20)


@pytest.fixture(scope="module")
def outlook():
    return forecast(load(faulty()))


def up_to_cut(outlook):
    last = np.datetime64("2021-01-01") + CUT - 1
    tables = outlook.to_frame(origin=EVERY), outlook.summary(origin=EVERY)
    return [table[(table["origin"] <= last) & (table["place"] != "Late")].reset_index(drop=True) for table in tables]


@pytest.mark.parametrize("later", ["cut", "altered"])
def test_later_data_changes_no_earlier_forecast(outlook, later):
    table = faulty()
    after = table["date"] >= pd.Timestamp("2021-01-01") + pd.Timedelta(days=CUT)
    if later == "altered":
        table.loc[after, ["total_cases", "total_deaths"]] *= 3
        table.loc[after & table["place"].isin(["Reset", "P03"]), ["total_cases", "total_deaths"]] = 0
    expected = up_to_cut(outlook)
    assert set(expected[0]["method"]) >= {"model"}
    for found, wanted in zip(
        up_to_cut(forecast(load(table[~after] if later == "cut" else table))), expected, strict=True
    ):
        pd.testing.assert_frame_equal(found, wanted, check_exact=True)


def test_forecasts_are_ordered_counts_with_probabilities_and_trends(outlook):
    given = outlook.quantiles[outlook.given]
    assert (given >= 0).all()
    assert (np.diff(given) >= 0).all()
    table, summary = outlook.to_frame(), outlook.summary().query("status == 'ok'")
    assert len(table) == len(summary) * 4 * len(QUANTILES)
    assert ((table["target_end_date"] - table["origin"]).dt.days == 7 * table["horizon"]).all()
    assert summary["wave_probability"].between(0, 1).all()
    assert (summary["up_probability"] + summary["down_probability"]).dropna().between(0, 1.0001).all()
    assert {"rising", "falling", "steady"} <= set(summary["trend"]) <= set(TRENDS)


def test_it_beats_no_change_on_smooth_waves(outlook):
    record = Record(outlook)
    assert record.relative_score() < 0.9
    chances, events = (each[outlook.waves_modelled] for each in (outlook.wave_probability, outlook.wave))
    assert auc(chances[np.isfinite(events + chances)], events[np.isfinite(events + chances)]) > 0.85


def test_a_silent_place_and_a_short_history_get_no_number(outlook):
    summary = outlook.summary().set_index("place")
    assert summary.loc["Silent", "status"] == "not reporting"
    assert np.isnan(summary.loc["Silent", "wave_probability"])
    assert "Silent" not in set(outlook.to_frame()["place"])
    assert outlook.summary(origin=-3).set_index("place").loc["Late", "status"] == "too little history"
    with pytest.raises(WaveAtlasError, match="too little history"):
        forecast(load(faulty()).as_of("2021-02-10"))


def test_a_backlog_raises_no_warning(outlook):
    spike = outlook.summary().set_index("place").loc["Spike"]
    assert (spike["watchlist"], spike["trend"], spike["last_week"]) == (False, "steady", 1400)
    assert not outlook.warned[:, outlook.dataset.find("Spike")].any()


@pytest.mark.parametrize("period", [1, 7])
def test_no_warning_rests_on_one_unconfirmed_report(period):
    series = {name: counts.reshape(-1, period).sum(axis=1) for name, counts in epidemics(20, 140).items()}
    for factor, back in ((5, 1), (10, 1), (50, 1), (5, 1 + (period == 1))):
        series[f"x{factor}, {back} back"] = spiked = np.round(600 * period * 0.99 ** np.arange(0, 140, period))
        spiked[-back] *= factor
    summary = forecast(load(tidy(series, period=period))).summary()
    spiked = summary[summary["place"].str.startswith("x")]
    assert (set(spiked["flag"]) - {"backlog"}, set(spiked["wave_method"]), spiked["watchlist"].any()) == (
        {"unconfirmed"},
        {"model"},
        False,
    )
    assert set(spiked["trend"]) <= {"steady", "falling"}


def test_faults_in_the_last_days_raise_no_warning():
    series = epidemics(20, 140) | {name: np.full(140, 100.0) for name in ("Dump", "Overdue")} | {"Once": np.zeros(140)}
    series["Dump"][-2:], series["Overdue"][-12:], series["Once"][-9:] = 1500, 0, [5, *[np.nan] * 8]
    summary = forecast(load(tidy(series))).summary().set_index("place").loc[["Dump", "Overdue", "Once"]]
    assert summary["flag"].tolist() == ["unconfirmed", "overdue", "estimated"]
    assert summary["last_week"].tolist() == pytest.approx([700, 700, 5])
    assert summary.loc["Overdue", ["wave_threshold", "trend"]].tolist() == [1400, "steady"]
    assert (summary["reported"]["Dump"], summary["watchlist"].any()) == (3500, False)


def test_a_weekly_surge_that_was_already_under_way_is_believed_and_has_no_false_match():
    series = {f"Flat {at}": np.full(12, 300.0 + at) for at in range(6)} | {"Surge": [3] * 8 + [33, 391, 3465, 27486]}
    surge = forecast(load(tidy(series, period=7))).summary().iloc[-1]
    assert surge[["last_week", "flag", "trend", "watchlist", "analogue"]].tolist() == [
        27486,
        "",
        "rising fast",
        True,
        "",
    ]


def test_a_new_outbreak_is_warned_of_and_a_place_with_none_is_not():
    doubling = {f"P{at}": np.round(at * 2 ** (np.arange(70) / 7)) for at in range(8)}
    outlook = forecast(load(tidy(doubling)))
    assert outlook.summary()["watchlist"].tolist() == [False] + [True] * 7
    assert (outlook.quantiles[-1, 1:, 0, 3] > 1.3 * outlook.level[-1, 1:]).all()


def test_a_rate_is_forecast_in_its_own_unit_and_exported_under_its_own_identifier():
    table = tidy(
        {"North": np.full(12, 77.4), "South": np.full(12, 5.5)}, column="cases_per_100k", period=7, population=None
    )
    hub = forecast(load(table.assign(fips=table["place"].map({"North": "01", "South": "02"})))).to_hubverse()
    assert set(hub["target"]) == {"wk inc cases per 100,000"}
    medians = hub.query("output_type_id == 0.5 and horizon == 1").set_index("location")["value"]
    assert medians.to_dict() == pytest.approx({"01": 77.4, "02": 5.5}, rel=0.1)


def test_small_rates_with_no_population_keep_their_trends_and_decimals():
    rates = {"Up": 0.002 * 1.05 ** np.arange(70), "Down": 2 * 0.95 ** np.arange(70)}
    outlook = forecast(load(tidy(rates, column="new_cases_per_million", population=None)))
    assert outlook.summary()["trend"].str[:4].tolist() == ["fall", "risi"]
    assert outlook.level[-1, 1] == pytest.approx(rates["Up"][-7:].sum())
    assert 0.2 < outlook.to_frame().query("place == 'Up' and horizon == 1 and quantile == 0.5")["value"].item() < 0.8


def test_analogues_are_other_places_whose_next_weeks_were_already_known(outlook):
    origin = len(outlook.origins) - 5
    for place in map(outlook.dataset.find, ("P00", "P01", "P02", "P03")):
        analogues = outlook.analogues_of(origin, place)
        assert len({each.place for each in analogues} - {place}) == 3
        assert all(each.date + 28 <= outlook.origins[origin] for each in analogues)


def test_a_place_that_repeats_another_finds_it():
    series = epidemics(6, 210)
    shape = np.exp(6 + 2 * np.sin(np.arange(300) ** 1.3 / 90))
    outlook = forecast(load(tidy(series | {"Leader": shape[70:280].round(), "Follower": shape[:210].round()})))
    nearest = outlook.analogues_of(-1, outlook.dataset.find("Follower"))[0]
    assert (nearest.place, nearest.date) == (outlook.dataset.find("Leader"), outlook.origins[-1] - 70)


def test_a_model_with_no_skill_gives_way_to_the_baseline(monkeypatch):
    def backwards(history, *_):
        shape = history.standing.shape
        return np.broadcast_to(np.linspace(2, 3, 7), (*shape, 5, 7)), np.full(shape, 4.0)

    monkeypatch.setattr(replay, "learn", backwards)
    outlook = forecast(load(tidy(epidemics(12, 112))))
    np.testing.assert_array_equal(outlook.quantiles, outlook.baseline)
    summary = outlook.summary()
    assert set(summary["method"]) == set(summary["wave_method"]) == {"baseline"}
    growth = outlook.level[-1] / outlook.curve[-1, :, -2]
    assert summary["wave_probability"].corr(pd.Series(growth), "spearman") > 0.9


def test_one_weekly_place_with_no_population():
    weeks = epidemics(1, 140)["P00"].reshape(-1, 7).sum(axis=1)
    dataset = load(tidy({"Only": weeks}, column="new_admissions", period=7, population=None))
    outlook = backtest(dataset, OutlookOptions(wave_floor=5)).outlook
    np.testing.assert_array_equal(outlook.origins, dataset.dates)
    assert set(outlook.floor) == {5}
    hub = outlook.to_hubverse()
    assert (set(hub["location"]), set(hub["target"]), len(hub)) == ({"Only"}, {"wk inc admissions"}, 28)


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    networks = Networks(6, rng)
    networks.weights = networks.weights.astype(float) + rng.normal(0, 0.05, len(networks.weights))
    inputs, changes, wave = rng.normal(size=(3, 9, 6)), rng.normal(size=(3, 9, 5)), rng.integers(0, 2, (3, 9)) * 1.0
    changes[:, :3, 3:] = wave[:, :3] = np.nan

    def loss(weights):
        outputs = networks.forward(weights, inputs)[-1]
        error = changes[..., None] - outputs[..., :-1].reshape(3, 9, 5, 7)
        odds = outputs[..., -1]
        pinball = np.nansum(np.maximum(QUANTILES * error, (QUANTILES - 1) * error)) / 7
        return (pinball + 0.3 * np.nansum(np.logaddexp(0, odds) - wave * odds)) / 9

    gradient = networks.gradient(inputs, changes, wave)
    for direction in rng.normal(0, 1e-8, (5, len(gradient))):
        change = (loss(networks.weights + direction) - loss(networks.weights - direction)) / 2
        assert gradient @ direction == pytest.approx(change, rel=1e-3)


def test_distances_to_candidates_are_those_of_the_matrix():
    stacks = np.random.default_rng(0).normal(size=(4, 40, 8))
    np.testing.assert_array_equal(dtw_each(stacks[:, 0], stacks[:, 1:]), [dtw_matrix(stack)[:39] for stack in stacks])
