"""The forecast of the peak."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from seasons.seasonal import dataset_of, winters

from waveatlas.analytics import Measure, Peaks, Period, find_seasons, forecast_peaks
from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.seasons.peak import replay
from waveatlas.analytics.seasons.peak.quantiles import QUANTILES
from waveatlas.analytics.seasons.similar import similar_seasons

HEIGHTS = [1, 0.6, 1.5, 0.7, 1.8, 1]


@pytest.fixture(scope="module")
def data():
    values = winters(6, 5.5, heights=HEIGHTS, shifts=[0, 0, 1, -1, 26, 26])
    values[1, 200:203] = np.nan
    return dataset_of(values)


@pytest.fixture(scope="module")
def peaks(data):
    return forecast_peaks(data)


@pytest.mark.parametrize("date", ["2018-12-23", "2019-07-14", "2020-02-16"])
def test_later_data_changes_no_earlier_answer(data, peaks, date):
    then = forecast_peaks(data.as_of(date)).to_frame()
    assert len(then)
    pd.testing.assert_frame_equal(then, peaks.to_frame(date))


def test_the_three_targets_agree(peaks):
    forecasts = peaks.forecasts
    assert (np.diff(forecasts.height) >= 0).all()
    assert (np.diff(forecasts.wait) >= 0).all()
    assert (forecasts.height >= forecasts.top[:, None]).all()
    surely_past = forecasts.passed > 0.98
    assert (forecasts.wait[surely_past] <= 0).all()
    assert (forecasts.height[surely_past] == forecasts.top[surely_past, None]).all()
    assert (forecasts.wait[forecasts.passed < 0.02] > 0).all()


def test_it_sees_the_peak_come_and_go(data, peaks):
    season = slice(*np.searchsorted(data.dates, np.array(["2019-08-01", "2020-08-01"], dtype="datetime64[D]")))
    values, dates = data.series["cases"].values[0, season], data.dates[season]
    before, after = (peaks.of(0, dates[values.argmax() + step]) for step in (-6, 6))
    assert before.probably_to_come
    assert before.wait[0] <= 6 <= before.wait[-1]
    assert after.probably_passed
    assert (after.top, after.top_date, after.wait[3]) == (values.max(), dates[values.argmax()], -6)


def test_the_table_counts_weeks_from_the_origin(peaks):
    table = peaks.replay_frame().query("target == 'peak_weeks'")
    assert table["value"].min() < -20
    assert sorted(table["value"]) == sorted(peaks.forecasts.wait.ravel().tolist())


def test_it_beats_own_history_and_its_ranges_hold(peaks):
    assert (peaks.totals.relative < 1).all()
    assert peaks.totals.coverage > 0.85
    assert peaks.record_frame()["forecasts"].iloc[1:].sum() == peaks.totals.forecasts.sum()


def test_with_no_skill_it_falls_back_to_own_history(monkeypatch):
    honest = replay.from_model

    def misled(*arguments):
        answers = honest(*arguments)
        return replace(answers, height=answers.height * 9, wait=answers.wait + 9, passed=1 - answers.passed)

    monkeypatch.setattr(replay, "from_model", misled)
    data = dataset_of(winters(4, 4.45))
    peaks = forecast_peaks(data)
    assert set(peaks.to_frame()["method"]) == {"own history"}

    own = find_seasons(data).of(0)
    now = np.flatnonzero(np.isfinite(own.values))[-1]
    played = [np.r_[own.values[: now + 1], season[now + 1 :]] for season in own.earlier[own.used]]
    np.testing.assert_allclose(peaks.of(0).height, np.quantile(np.nanmax(played, axis=1), QUANTILES))
    assert peaks.of(0).passed == np.mean(np.nanargmax(played, axis=1) <= now)


def test_a_replay_sees_only_the_edition_of_its_origin():
    final = winters(3, 3.5)
    dates = dataset_of(final).dates
    first_reports = final.copy()
    first_reports[:, -4:] = np.nan
    first_reports[:, -5] /= 2
    editions = {"editions": np.stack([first_reports, final]), "edition_dates": dates[[-5, -1]]}
    replayed = forecast_peaks(dataset_of(final, incomplete=0, **editions))
    at_the_time = forecast_peaks(dataset_of(first_reports[:, :-4], incomplete=0))
    pd.testing.assert_frame_equal(replayed.to_frame(dates[-5]), at_the_time.to_frame())


def test_monthly_shares_stay_in_bounds_and_count_weeks():
    values = np.minimum(winters(8, 5.35, period=Period.MONTH) / 1000, 1)
    peaks = forecast_peaks(dataset_of(values, Measure("flu", Kind.SHARE, 1), period=Period.MONTH))
    assert peaks.forecasts.height.max() <= 1
    middle = peaks.to_frame().query("target == 'peak_weeks' and quantile == 0.5")["value"]
    assert middle.between(4, 13).all()


def test_daily_data_is_forecast_from_sundays():
    data = dataset_of(winters(3, 3.4, period=Period.DAY), period=Period.DAY)
    assert set(forecast_peaks(data).replay_frame()["origin"].dt.day_name()) == {"Sunday"}


def test_no_history_gives_empty_tables_and_results_survive_the_cache(data, peaks):
    none = forecast_peaks(dataset_of(winters(years=1.5)))
    assert (len(none.to_frame()), len(none.replay_frame()), none.of(0)) == (0, 0, None)
    pd.testing.assert_frame_equal(Peaks.restored(data, peaks.options, peaks.arrays()).to_frame(), peaks.to_frame())


def test_the_most_similar_season_is_the_one_that_is_repeated():
    values = winters(1, 6.45, noise=0)
    values[0, -22:] = values[0, -22 - 4 * 52 - 1 : -4 * 52 - 1]
    assert similar_seasons(find_seasons(dataset_of(values)), 0)[0].label == "2017/18"
