"""Season starts, thresholds, intensity and onset."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from seasons.seasonal import dataset_of, winters

from waveatlas.analytics import Measure, Period, WaveAtlasError, backtest_thresholds, find_seasons, load
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.seasons import gaps, mem
from waveatlas.analytics.seasons.lag import find_leads

LEVELS = ["epidemic_threshold", "medium_threshold", "high_threshold", "very_high_threshold"]
USUAL = [1, 0.8, 1.2, 0.9, 1.1, 1]


def table(values, *more, **keywords):
    return find_seasons(dataset_of(values, *more, **keywords)).to_frame()


def test_the_published_method_matches_the_r_package(public):
    ilinet = load(public / "surveillance" / "ILINet.csv")
    seasons = find_seasons(ilinet.as_of("2019-10-05"), preset="mem")
    expected = pd.read_csv(public / "mem" / "thresholds.csv")
    rows = [ilinet.row_of(name) for name in expected["place"]]
    np.testing.assert_allclose(seasons.thresholds[rows], expected[["epidemic", "medium", "high", "very_high"]], 1e-7)

    (cohort,) = seasons.cohorts
    first, length = mem.epidemics(cohort.past)
    for place, year, first_week, last_week in pd.read_csv(public / "mem" / "epidemics.csv").to_numpy():
        at = ilinet.row_of(place), year - cohort.years[0]
        assert (first[at], first[at] + length[at] - 1) == ((first_week - 40) % 52, (last_week - 40) % 52)


def epidemic_by_the_recipe(season):
    weeks = np.arange(len(season) + 1)
    totals = [[sum(season[start : start + span]) for start in weeks[: len(weeks) - span]] for span in weeks]
    shares = 100 * np.array([max(each) for each in totals]) / sum(season)
    smoothed = [max(np.polyfit(weeks - at, shares, 1, w=np.exp(-0.25 * (weeks - at) ** 2))[1], 0) for at in weeks]
    length = max(next((at for at, gain in enumerate(np.diff(smoothed)) if gain < 2.8), len(season)), 1)
    return np.argmax(totals[length]), length


@given(arrays(int, 33, elements=st.integers(0, 500)).filter(np.any))
def test_epidemics_follow_the_recipe(season):
    assert mem.epidemics(season.astype(float)) == epidemic_by_the_recipe(season)


@given(arrays(float, (3, 7), elements=st.one_of(st.floats(0, 100), st.just(np.nan))))
def test_quantiles_with_gaps_are_numpys(values):
    values[:, 0] = 1
    levels = np.array([0, 0.3, 0.5, 1])
    np.testing.assert_allclose(gaps.quantiles(values, levels), np.nanquantile(values, levels, axis=1).T, atol=1e-9)


def test_one_places_thresholds_are_students_prediction_limits():
    seasons = find_seasons(dataset_of(winters(1)))
    own = seasons.of(0)
    logs = np.log(np.nanmax(own.earlier[own.used], axis=1))
    spread = logs.std(ddof=1) * np.sqrt(1 + 1 / len(logs))
    limits = stats.t.ppf([0.4, 0.9, 0.975], len(logs) - 1, logs.mean(), spread)
    np.testing.assert_allclose(seasons.thresholds[0, 1:], np.exp(limits))


def test_seasons_pass_the_thresholds_as_often_as_is_meant():
    heights = np.random.default_rng(1).lognormal(0, 0.4, (300, 9))
    record = backtest_thresholds(dataset_of(winters(300, 8.9, heights=heights)))
    assert len(record.peaks) > 1000
    assert (np.abs(record.passed(record.chosen) - [0.6, 0.1, 0.025]) < [0.05, 0.03, 0.015]).all()
    assert record.passed(record.published)[1] > 0.15


def test_this_season_has_no_say_in_its_thresholds():
    mild, severe = (table(winters(heights=[*USUAL, height])) for height in (0.001, 5))
    np.testing.assert_allclose(mild[LEVELS], severe[LEVELS], rtol=1e-3)
    assert (set(mild["intensity"]), set(severe["intensity"])) == ({"baseline"}, {"very high"})
    assert mild["onset"].isna().all()
    assert severe["onset"].between("2021-10-15", "2022-01-01").all()


def test_both_hemispheres_get_their_own_seasons():
    found = table(winters(shifts=[0] * 5 + [26] * 3, heights=np.ones(7)))
    assert found["start_month"].tolist() == [8] * 5 + [2] * 3
    assert found["season"].tolist() == ["2021/22"] * 5 + ["2021"] * 3
    assert (found["intensity"] == "baseline").tolist() == [False] * 5 + [True] * 3


def test_a_season_with_no_epidemic_is_named_and_left_out():
    values = winters(heights=[1, 0.8, 1.2, 0.9, 1.1, 0.005, 1])
    found = table(values)
    assert set(found["left_out"]) == {"2020/21"}
    skipped = find_seasons(dataset_of(values), skip_seasons=["2020/21", 2016]).to_frame()
    assert set(skipped["left_out"]) == {"2016/17, 2020/21"}
    assert (found["seasons_used"][0], skipped["seasons_used"][0]) == (5, 4)


def test_a_mild_season_and_a_severe_one_are_kept():
    assert set(table(winters(heights=[1, 0.35, 1.2, 6, 1.1, 1, 1]))["left_out"]) == {""}


def test_too_few_seasons_give_no_level():
    found = table(winters(years=2.5))
    assert set(found["status"]) == {"too few seasons"}
    assert set(found["intensity"]) == {""}
    assert found[LEVELS].isna().all(axis=None)


def test_curves_with_no_yearly_pattern_give_no_level():
    random = np.random.default_rng(0)
    wandering = 100 * np.exp(np.cumsum(random.normal(0, 0.1, (200, 400)), axis=1))
    assert (table(wandering)["status"] == "no yearly pattern").mean() > 0.9
    plain = [np.zeros(400), np.full(400, 50), 100 * 1.01 ** np.arange(400), random.poisson(30, 400)]
    assert set(table(plain)["status"]) == {"no yearly pattern"}


def test_a_place_that_reports_only_in_winter_has_seasons():
    values = winters()
    months = pd.DatetimeIndex(dataset_of(values).dates).month
    values[:, months.isin([6, 7, 8, 9])] = np.nan
    assert set(table(values)["status"]) == {"ok"}


@pytest.mark.parametrize("period", Period)
@pytest.mark.parametrize(
    "measure",
    [
        Measure("cases"),
        Measure("cases", Kind.RATE, 100_000),
        Measure("flu", Kind.SHARE, 100),
        Measure("load", Kind.LEVEL),
    ],
    ids=lambda measure: measure.kind,
)
def test_every_measure_and_period(measure, period):
    values = winters(4, period=period, heights=[*USUAL, 3]) / (60 if measure.kind is Kind.SHARE else 1)
    found = table(values, measure, period=period)
    assert set(found["intensity"]) == {"very high"}
    assert (np.diff(found[LEVELS]) > 0).all()
    newest = values[:, -7:] if period is Period.DAY else values[:, -1:]
    np.testing.assert_allclose(found["value"], newest.sum(axis=1) if measure.is_incidence else newest.mean(axis=1))


def test_a_shares_thresholds_stay_in_bounds_and_ignore_a_few_tests():
    share, values = Measure("positivity", Kind.SHARE, 100), np.minimum(winters() / 14, 97)
    tests = np.full(values.shape, 200.0)
    clean = table(values, share, denominators=tests)
    assert clean["very_high_threshold"].max() < 100
    values[:, 52], tests[:, 52] = 100, 1
    np.testing.assert_allclose(table(values, share, denominators=tests)[LEVELS], clean[LEVELS])


def test_one_week_above_the_threshold_is_no_onset():
    values = winters(1, heights=[*USUAL, 1])
    expected = table(values)["onset"][0]
    values[0, -15] = 600
    values[0, -25:-22] = 600  # in August
    assert table(values, Measure("cases", Kind.RATE, 100_000))["onset"][0] == expected


def test_a_silent_place_has_no_level_and_a_late_one_keeps_its_last():
    values = winters(3)
    values[0, -10:], values[1, -1] = np.nan, np.nan
    found = table(values)
    assert found["status"].tolist() == ["no recent report", "ok", "ok"]
    assert (found["date"][2] - found["date"][1]).days == 7
    assert found["value"][1] == values[1, -2]


def test_settings_that_cannot_work_say_so():
    monthly = dataset_of(winters(period=Period.MONTH), period=Period.MONTH)
    with pytest.raises(WaveAtlasError, match="needs weekly data"):
        find_seasons(monthly, preset="mem")
    with pytest.raises(WaveAtlasError, match="2020 or 2020/21"):
        find_seasons(monthly, skip_seasons=["last"])
    assert set(find_seasons(monthly, season_start="october").start_month) == {10}


def test_planted_lags_are_found_and_only_those():
    leads = np.array([0, 0, 2, 3, 5, -3, 0])
    weeks = np.arange(-40, 1) + leads[:, None] - 1
    curves = 0.1 + np.array([[1], [1.5], [0.7], [1.4], [1], [1], [0]]) * np.exp(-0.5 * (weeks / 4) ** 2)
    found = find_leads(curves * np.random.default_rng(0).lognormal(0, 0.02, curves.shape), 0)
    assert dict(zip(found.rows.tolist(), found.periods.tolist(), strict=True)) == {2: 2, 3: 3, 4: 5}
    assert not len(find_leads(curves, 6).rows)


def test_noise_shows_no_lag():
    noise = np.random.default_rng(0).lognormal(0, 0.3, (200, 40))
    assert not any(len(find_leads(noise, row).rows) for row in range(10))


def test_a_place_is_told_who_is_ahead():
    seasons = find_seasons(dataset_of(winters(3, shifts=[0, -3, 0], heights=np.ones(7), noise=0.01)))
    assert (seasons.leads(0), seasons.leads(1)) == ([(1, 3)], [])
