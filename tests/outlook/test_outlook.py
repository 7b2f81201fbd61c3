"""The outlook: what it may know, what it says, and when it says nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up import epidemics, tidy

from waveatlas.analytics import OutlookOptions, Record, WaveAtlasError, backtest, forecast, load
from waveatlas.analytics.groups.dtw import dtw_each, dtw_matrix
from waveatlas.analytics.outlook import assembly
from waveatlas.analytics.outlook.record import auc
from waveatlas.analytics.outlook.result import EVERY
from waveatlas.analytics.outlook.scoring import MEDIAN, QUANTILES
from waveatlas.analytics.trend import RISING_FAST, TRENDS, UNKNOWN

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
    chances, events = (each[outlook.modelled] for each in (outlook.wave_probability, outlook.wave))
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
    assert (spike["watchlist"], spike["trend"], spike["last_week"]) == (False, "unclear", 1400)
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
    assert set(spiked["trend"]) == {"unclear"}


def test_faults_in_the_last_days_raise_no_warning():
    series = epidemics(20, 140) | {name: np.full(140, 100.0) for name in ("Dump", "Overdue")} | {"Once": np.zeros(140)}
    series["Dump"][-2:], series["Overdue"][-12:], series["Once"][-9:] = 1500, 0, [5, *[np.nan] * 8]
    summary = forecast(load(tidy(series))).summary().set_index("place").loc[["Dump", "Overdue", "Once"]]
    assert summary["flag"].tolist() == ["unconfirmed", "overdue", "overdue"]
    assert summary["last_week"].tolist() == pytest.approx([700, 700, 5])
    assert summary.loc["Overdue", ["wave_threshold", "trend"]].tolist() == [1400, ""]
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
    def far_too_high(forecasts, weights):
        return np.broadcast_to(np.linspace(2, 3, 7), forecasts.shape[1:])

    monkeypatch.setattr(assembly, "blended", far_too_high)
    outlook = forecast(load(tidy(epidemics(12, 112))))
    assert not outlook.modelled.any()
    falls_back = outlook.given & (outlook.trend != RISING_FAST)
    np.testing.assert_array_equal(outlook.quantiles[falls_back], outlook.baseline[falls_back])
    summary = outlook.summary().query("trend != 'rising fast'")
    assert set(summary["method"]) == set(summary["wave_method"]) == {"baseline"}
    assert ((summary["wave_probability"] > 0.5) == (summary["last_week"] >= summary["wave_threshold"])).all()


def test_one_weekly_place_with_no_population():
    weeks = epidemics(1, 140)["P00"].reshape(-1, 7).sum(axis=1)
    dataset = load(tidy({"Only": weeks}, column="new_admissions", period=7, population=None))
    outlook = backtest(dataset, OutlookOptions(wave_floor=5)).outlook
    np.testing.assert_array_equal(outlook.origins, dataset.dates)
    assert set(outlook.floor) == {5}
    hub = outlook.to_hubverse()
    assert (set(hub["location"]), set(hub["target"]), len(hub)) == ({"Only"}, {"wk inc admissions"}, 28)


def test_the_wave_chance_is_over_a_half_exactly_when_the_median_crosses_twice(outlook):
    crosses = (outlook.quantiles[..., MEDIAN] >= outlook.threshold[..., None]).sum(axis=2) >= 2
    decided = outlook.given & (outlook.wave_probability != 0.5)
    assert crosses[decided].any()
    np.testing.assert_array_equal(crosses[decided], outlook.wave_probability[decided] > 0.5)


def test_a_warning_agrees_with_the_chance_as_it_is_shown(outlook):
    chances = np.resize([0.3949, 0.3951, 0.4], outlook.wave_probability.shape)
    likely = replace(outlook, wave_probability=chances).likely
    assert likely.ravel().tolist() == [f"{chance:.0%}" == "40%" for chance in chances.ravel()]


def test_the_tables_rank_the_watchlist_among_the_chosen_places(outlook):
    origin = int(outlook.on_watchlist.sum(axis=1).argmax())
    among = np.arange(len(outlook.dataset.places)) != outlook.watchlist(origin)[0]
    summary = outlook.summary(origin=outlook.origins[origin], among=among)
    ranked = summary.query("watchlist").sort_values("watchlist_rank")["place"].tolist()
    assert ranked == outlook.dataset.places["name"][outlook.watchlist(origin)[1:]].tolist() != []
    assert len(summary) == among.sum()


def test_a_lone_report_after_a_long_silence_gets_no_outlook():
    series = epidemics(8, 140) | {"Lone": np.full(140, 300.0)}
    series["Lone"][50:], series["Lone"][-12] = 0, 12_000
    lone = forecast(load(tidy(series))).summary().set_index("place").loc["Lone"]
    assert (lone["status"], lone["watchlist"]) == ("not reporting", False)


def test_the_trend_is_only_what_has_been_seen(outlook):
    shown = outlook.given & (outlook.trend != UNKNOWN)
    words, growth = np.array(TRENDS)[outlook.trend[shown]], outlook.growth[shown]
    assert not np.isin(words[growth > 0], ["falling", "falling fast"]).any()
    assert not (words[growth > 0.5] == "steady").any()
    assert (outlook.trend != outlook.forecast_trend)[shown].any()


def test_distances_to_candidates_are_those_of_the_matrix():
    stacks = np.random.default_rng(0).normal(size=(4, 40, 8))
    np.testing.assert_array_equal(dtw_each(stacks[:, 0], stacks[:, 1:]), [dtw_matrix(stack)[:39] for stack in stacks])
