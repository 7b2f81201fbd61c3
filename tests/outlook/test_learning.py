"""The models have skill, and use what they are given: seasons, related data and editions."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd
import pytest
from made_up import epidemics, tidy
from scipy.special import ndtri

from waveatlas.analytics import Dataset, Record, WaveAtlasError, forecast, load
from waveatlas.analytics.dataset.calendar import Calendar, Period
from waveatlas.analytics.dataset.dataset import Stratum
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.dataset.series import Series
from waveatlas.analytics.outlook.blend import record_weights
from waveatlas.analytics.outlook.calibration import undrifted, widened
from waveatlas.analytics.outlook.checkpoint import part_of
from waveatlas.analytics.outlook.examples import Subject, gather
from waveatlas.analytics.outlook.networks import Networks
from waveatlas.analytics.outlook.nowcast import learn_revisions
from waveatlas.analytics.outlook.scoring import MEDIAN, QUANTILES, ahead, pinball_score
from waveatlas.analytics.outlook.seasonal.related import related_panels
from waveatlas.analytics.outlook.steps import CURVE_STEPS
from waveatlas.analytics.outlook.versions import with_earlier_version

CASES = Measure("cases")


def by_hand(values, measure=CASES, period=Period.WEEK, first="2018-07-07", **more):
    names = [f"P{row:02}" for row in range(len(values))]
    places = pd.DataFrame({"id": names, "code": "", "name": names, "population": 1e6, "continent": "", "key": ""})
    series = Series.plain(measure, np.asarray(values, dtype=float), **more)
    calendar = Calendar.starting(period, first, series.values.shape[1])
    return Dataset(places.assign(lat=np.nan, lon=np.nan), calendar, {measure.name: series})


def winters(places, weeks, seed=0):
    """Counts with a sharp peak each January, from July."""
    rng = np.random.default_rng(seed)
    from_peak = (np.arange(weeks) - rng.normal(28, 1, (places, 1)) + 26) % 52.18 - 26
    return rng.poisson(rng.uniform(500, 3000, (places, 1)) * (0.01 + 1 / np.cosh(0.45 * from_peak))).astype(float)


def assert_same_arrays(first, second):
    for name, array in first.arrays().items():
        np.testing.assert_array_equal(array, second.arrays()[name], err_msg=name)


def test_the_short_term_model_reads_the_last_days_and_the_cases():
    """Each week's growth in deaths is two fresh shocks. One shows two days early, and the other a week early in cases.

    No weekly curve foretells either, so the forecasts follow them only while those features are read and learned from.
    """
    rng = np.random.default_rng(0)
    places, weeks = 120, 36
    in_days, in_cases = rng.normal(0, 0.2, (2, places, weeks + 1))

    def daily(shocks, days_early=0):
        return shocks.cumsum(axis=1).repeat(7, axis=1)[:, days_early:][:, : 7 * weeks]

    def counts(name, logs):
        return Series.plain(Measure(name), rng.poisson(np.exp(8 + daily(in_days, 2) + logs)).astype(float))

    series = {"deaths": counts("deaths", daily(in_cases)), "cases": counts("cases", daily(in_cases, 7))}
    outlook = forecast(replace(by_hand(series["deaths"].values, period=Period.DAY), series=series))
    expected = np.log(outlook.quantiles[24:, :, 0, MEDIAN] / outlook.level[24:])
    for shocks in (in_days, in_cases):
        followed = np.polyfit(shocks[:, 25:].T.ravel(), expected.ravel(), 1)[0]
        assert followed > 0.2
    assert Record(outlook, first=24).relative_score("horizon")[0] < 0.8


def test_a_place_is_told_of_the_growth_of_its_neighbours_and_its_leaders():
    """Twenty places in the west are doubling and twenty in the east are not, except that the first of each is flat."""
    values = np.full((40, 12), 1000.0)
    values[1:20, -2:] *= [1.6, 3.2]
    dataset = by_hand(values)
    dataset = replace(dataset, places=dataset.places.assign(lat=0.0, lon=np.arange(40) + np.repeat([-90, 70], 20)))
    history = gather(Subject.of(dataset, "cases"), dataset, dataset.dates[-1:], with_groups=False)
    assert history.feature("growth 1 within 3")[0, [0, 20]] == pytest.approx([np.log(2), 0], abs=0.02)
    assert history.feature("growth at lead of 0")[0, 1] > 0.5 > history.feature("growth at lead of 0")[0, 20] > 0


@pytest.fixture(scope="module")
def seasons():
    return by_hand(winters(12, 140))


@pytest.fixture(scope="module")
def seasonal(seasons):
    return forecast(seasons)


def test_the_peak_of_a_third_season_is_foreseen(seasonal):
    rising = seasonal.origin_at("2021-01-02")  # two weeks before the peak, and up by half in a week
    record = np.nanmax(seasonal.observed[:rising], axis=0)
    assert np.median(seasonal.growth[rising]) > 0.25
    assert (seasonal.quantiles[rising, :, :, MEDIAN].max(axis=1) < 1.5 * record).all()
    assert Record(seasonal).since("2020-07-01").relative_score() < 0.45
    assert seasonal.weights[-1, 2:].sum() > 0.5


def test_each_seasonal_model_has_skill_of_its_own(seasonal):
    changes = np.log(ahead(seasonal.observed) / seasonal.level[..., None])[105:]
    for name in ("seasonal", "trees"):
        medians = part_of(seasonal.checkpoint, name)["changes"][105:, :, :, MEDIAN]
        assert np.nanmean(np.abs(medians - changes)) < 0.5 * np.nanmean(np.abs(changes)), name


def test_more_weeks_go_on_from_an_earlier_outlook_with_the_same_result(seasons):
    def work(dataset, earlier=None):
        totals = []
        return forecast(dataset, earlier=earlier, progress=lambda _, total: totals.append(total)), totals[-1]

    later = seasons.as_of(seasons.dates[37])  # The trees are fitted again at origin 36.
    earlier, whole = forecast(seasons.as_of(seasons.dates[34])), work(later)
    resumed = work(later, earlier.arrays())
    assert_same_arrays(resumed[0], whole[0])
    assert resumed[1] < whole[1] / 10

    short, revised = seasons.as_of(seasons.dates[9]), seasons.series["cases"].values[:, :11].copy()
    revised[0, 2] += 50
    assert_same_arrays(forecast(by_hand(revised), earlier=forecast(short)), forecast(by_hand(revised)))


def test_related_data_teaches_a_pattern_but_only_up_to_each_origin():
    def zigzag(places, weeks, seed):
        """A count that rises for three weeks and then drops back, which no simulated epidemic does."""
        rng = np.random.default_rng(seed)
        return rng.poisson(500 * 1.3 ** ((np.arange(weeks) + rng.integers(4, size=(places, 1))) % 4)).astype(float)

    own, other = by_hand(zigzag(2, 14, 0)), zigzag(60, 120, 1)
    taught = forecast(replace(own, related=(by_hand(other, first="2016-07-10"),)))
    assert Record(taught).relative_score() < 0.85 * Record(forecast(own)).relative_score()

    other[:, 113:] *= 5  # from 2018-09-09, the day after origin 9
    altered = forecast(replace(own, related=(by_hand(other, first="2016-07-10"),)))
    np.testing.assert_array_equal(altered.quantiles[:10], taught.quantiles[:10])
    assert not np.array_equal(altered.quantiles[-1], taught.quantiles[-1])
    with pytest.raises(WaveAtlasError, match=r"cannot learn from monthly data.*`learn_from`"):
        forecast(replace(own, related=(by_hand(other, period=Period.MONTH, first="2010-01-31"),)))


def test_other_strata_and_metrics_of_illness_are_learned_from_unasked():
    dataset = by_hand(np.full((2, 10), 100))

    def metrics(**levels):
        return {name: Series.plain(Measure(name), np.full((2, 10), float(level))) for name, level in levels.items()}

    strata = [
        Stratum({"age": age}, series, dataset.population)
        for age, series in (("all", metrics(cases=100, deaths=3, tests=900)), ("0-4", metrics(cases=20)))
    ]
    dataset = replace(dataset, series=strata[0].series, strata=tuple(strata), showing=strata[0].choice)
    assert [panel.newest[-1, 0] for panel in related_panels(dataset, "cases", dataset.dates, Period.WEEK)] == [20, 3]


def with_late_reports(final, first_edition):
    """Each week's edition holds 70% of its newest week and 90% of the one before, and comes out five days later."""
    weeks = final.shape[1]
    age = np.arange(first_edition, weeks)[:, None, None] - np.arange(weeks)
    editions = (final * np.select([age < 0, age == 0, age == 1], [np.nan, 0.7, 0.9], 1)).round()
    return by_hand(editions[-1], editions=editions, edition_dates=by_hand(final).dates[first_edition:] + 5)


def test_editions_are_replayed_and_their_revisions_give_a_nowcast():
    final = winters(10, 24) + 300
    dataset = with_late_reports(final, first_edition=10)
    outlook = forecast(dataset)
    assert outlook.from_edition.tolist() == [False] * 10 + [True] * 14
    assert Record(outlook).editions == (13, 17)
    np.testing.assert_array_equal(outlook.reported[15], (0.7 * final[:, 15]).round())
    np.testing.assert_array_equal(outlook.following[15, :, 0], final[:, 16])

    summary = outlook.summary()
    assert set(summary["flag"]) == {"incomplete"}
    assert summary["reported"].tolist() == (0.7 * final[:, -1]).round().tolist()
    assert summary["last_week"].to_numpy() == pytest.approx(final[:, -1], rel=0.04)
    assert ((summary["nowcast_low"] <= summary["last_week"]) & (summary["last_week"] < summary["nowcast_high"])).all()

    series = dataset.series["cases"]
    editions = series.editions.copy()
    editions[8:] *= 2  # those after origin 17
    altered = forecast(replace(dataset, series={"cases": replace(series, values=editions[-1], editions=editions)}))
    np.testing.assert_array_equal(altered.quantiles[:18], outlook.quantiles[:18])
    assert_same_arrays(forecast(dataset, earlier=forecast(with_late_reports(final[:, :-1], 10))), outlook)


def test_an_origin_between_two_editions_has_no_outlook():
    dataset = with_late_reports(winters(3, 12) + 300, first_edition=8)
    series, kept = dataset.series["cases"], [0, 1, 3]
    gap = replace(series, editions=series.editions[kept], edition_dates=series.edition_dates[kept])
    assert forecast(replace(dataset, series={"cases": gap})).given[-4:, 0].tolist() == [True, True, False, True]


def test_a_servers_versions_become_editions_once_one_is_revised():
    final = winters(3, 12) + 300
    published = with_late_reports(final, first_edition=8).series["cases"].editions
    versions = [by_hand(values[:, : 9 + at]) for at, values in enumerate(published)]
    kept = reduce(lambda earlier, newer: with_earlier_version(newer, earlier), versions)
    np.testing.assert_array_equal(kept.series["cases"].editions, published)
    np.testing.assert_array_equal(kept.series["cases"].edition_dates, kept.dates[8:])
    assert with_earlier_version(versions[-1], kept).fingerprint == kept.fingerprint
    assert with_earlier_version(by_hand(final), by_hand(final[:, :-1])).fingerprint == by_hand(final).fingerprint


def test_a_replay_too_large_to_hold_is_refused_at_once():
    with pytest.raises(WaveAtlasError, match=r"30 weeks of 25,000 places.*`since`"):
        forecast(by_hand(np.ones((25_000, 30))))


def test_data_that_is_never_revised_is_not_corrected():
    curves = np.lib.stride_tricks.sliding_window_view(winters(5, 30), CURVE_STEPS, axis=1).swapaxes(0, 1)
    assert (learn_revisions(curves, np.ones(len(curves), dtype=bool)).factors == 1).all()


def test_a_growing_epidemic_whose_last_days_are_still_being_reported_is_not_falling():
    series = {f"P{at}": np.round((50 + 10 * at) * 1.03 ** np.arange(84)) for at in range(12)}
    true_week = [counts[-7:].sum() for counts in series.values()]
    for counts in series.values():
        counts[-5:] = np.round(counts[-5:] * [0.9, 0.75, 0.5, 0.2, 0.02])
    outlook = forecast(load(tidy(series)))
    summary = outlook.summary().set_index("place").loc[list(series)]
    assert set(summary["flag"]) == {"incomplete"}
    assert set(summary["trend"]) == {"rising"}
    assert set(summary["forecast_trend"]) <= {"rising", "rising fast"}
    assert summary["reported"].tolist() == [counts[-7:].sum() for counts in series.values()]
    assert summary["last_week"].tolist() == pytest.approx(true_week, rel=0.05)
    assert np.isnan(outlook.observed[-1]).all()


def test_a_share_stays_in_its_unit_and_bounds_and_one_of_two_is_weak_evidence():
    rng = np.random.default_rng(0)
    tests = np.full((4, 16), 400.0)
    shares = 100 * rng.binomial(400, [np.linspace(0.3, 0.99, 16), *np.full((3, 16), 0.1)]) / tests
    tests[1, -1], shares[1, -1] = 2, 50
    dataset = by_hand(shares, Measure("positivity", Kind.SHARE, 100, "tests"), denominators=tests)
    outlook = forecast(replace(dataset, totals=(3,)))
    table, summary = outlook.to_frame(), outlook.summary()
    assert set(table["unit"]) == {"% of tests"}
    assert (table["value"].min() >= 0, table["value"].max()) == (True, 100)
    assert summary["reported"].tolist() == shares[:, -1].tolist()
    assert summary["flag"].tolist() == ["", "few samples", "", ""]
    assert 8 < outlook.quantiles[-1, 1, 0, MEDIAN] < 17
    assert summary["wave_probability"][0] == 0  # Twice its level is over 100%.
    assert summary["wave_threshold"].isna().tolist() == [True, False, False, False]
    assert summary["status"][3] == "ok"


def test_a_daily_level_is_forecast_as_its_weekly_mean():
    beds = np.full((2, 70), [[100.0], [0.004]])
    outlook = forecast(by_hand(beds, Measure("occupied beds", Kind.LEVEL), Period.DAY))
    assert outlook.summary()["reported"].tolist() == [100, 0.004]
    assert outlook.quantiles[-1, :, 0, MEDIAN] == pytest.approx([100, 0.004], rel=0.1)
    assert outlook.summary()["rate"].isna().all()


def test_monthly_data_has_monthly_horizons():
    year = 200 * np.exp(1.5 * np.cos(2 * np.pi * np.arange(62) / 12))
    outlook = forecast(
        by_hand(np.random.default_rng(0).poisson(year, (6, 62)), period=Period.MONTH, first="2019-01-31")
    )
    ends = outlook.to_frame()["target_end_date"].unique().astype(str).tolist()
    assert ends == ["2024-03-31", "2024-04-30", "2024-05-31", "2024-06-30"]
    assert Record(outlook).since("2022-01-01").relative_score() < 0.5


def test_recoveries_get_no_wave():
    outlook = forecast(load(tidy(epidemics(5, 70), column="new_recoveries")))
    assert outlook.given[-1].all()
    assert outlook.summary()[["wave_probability", "wave_threshold"]].isna().all(axis=None)
    assert outlook.watchlist() == []


def normal_forecasts(centre, spread, shape=(40, 200, 4)):
    return np.broadcast_to(centre + spread * ndtri(QUANTILES), (*shape, len(QUANTILES)))


def test_the_blend_moves_toward_the_model_with_the_better_record():
    observed = np.random.default_rng(0).normal(size=(40, 200, 4))
    forecasts = np.array([normal_forecasts(centre, 1) for centre in (0, 2, 2, np.nan)])
    weights = record_weights(forecasts, observed, Period.WEEK)
    assert weights[0] == pytest.approx(np.array([0.16, 0.04, 0.4, 0]) / 0.6)
    assert weights[-1, 0] > 0.99


def test_calibration_mends_a_narrow_and_drifting_forecast():
    observed = np.random.default_rng(0).normal(0.15, 0.2, size=(40, 200, 4))
    raw, counted = normal_forecasts(0, 0.1), np.ones((40, 200), dtype=bool)
    mended = widened(undrifted(raw, observed, counted), observed, counted)[20:, :, 0]
    held = (mended[..., 0] <= observed[20:, :, 0]) & (observed[20:, :, 0] <= mended[..., -1])
    assert held.mean() == pytest.approx(0.955, abs=0.015)
    assert mended[..., MEDIAN].mean() == pytest.approx(0.15, abs=0.03)


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    networks = Networks(6, rng)
    networks.weights = networks.weights.astype(float) + rng.normal(0, 0.05, len(networks.weights))
    inputs, changes = rng.normal(size=(3, 9, 6)), rng.normal(size=(3, 9, 4))
    changes[:, :3, 2:] = np.nan

    def loss(weights):
        return np.nansum(pinball_score(networks.forward(weights, inputs)[-1].reshape(3, 9, 4, 7), changes)) / 2 / 9

    gradient = networks.gradient(inputs, changes)
    for direction in rng.normal(0, 1e-8, (5, len(gradient))):
        change = (loss(networks.weights + direction) - loss(networks.weights - direction)) / 2
        assert gradient @ direction == pytest.approx(change, rel=1e-3)
