"""Measures, calendars and strata, checked against pandas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import stratified

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.dataset.calendar import Calendar, Period
from waveatlas.analytics.dataset.measure import Kind, Measure

PEOPLE = np.array([2e6, np.nan])
FREQUENCIES = {Period.DAY: "D", Period.WEEK: "W-SUN", Period.MONTH: "M"}


@given(st.sampled_from(Period), st.dates(pd.Timestamp("1900-01-01").date(), pd.Timestamp("2100-01-01").date()))
def test_a_calendar_has_the_periods_of_pandas(period, date):
    expected = pd.period_range(date, periods=30, freq=FREQUENCIES[period])
    last_days, first_days = (
        times.to_numpy().astype("datetime64[D]") for times in (expected.end_time, expected.start_time)
    )
    calendar = Calendar.starting(period, last_days[0], 30)
    np.testing.assert_array_equal(calendar.dates, last_days)
    np.testing.assert_array_equal(calendar.first_days(np.arange(30)), first_days)
    np.testing.assert_array_equal(calendar.lengths, (last_days - first_days).astype(int) + 1)


@pytest.mark.parametrize(
    ("measure", "level", "daily_rate", "people", "over_time"),
    [
        (Measure("cases"), [0.5, np.nan], [0.5 / 7, np.nan], [1, 1], 0.6),
        (Measure("cases", Kind.RATE, 100_000), [1, 1], [10 / 7] * 2, [20, np.nan], 0.6),
        (Measure("visits", Kind.RATE, 100, "consultations"), [1, 1], [np.nan] * 2, [np.nan] * 2, 0.3),
        (Measure("positivity", Kind.SHARE, 1), [100, 100], [np.nan] * 2, [np.nan] * 2, 0.3),
        (Measure("beds", Kind.LEVEL), [1, 1], [np.nan] * 2, [np.nan] * 2, 0.3),
    ],
)
def test_only_incidence_meets_a_population_or_adds_up(measure, level, daily_rate, people, over_time):
    np.testing.assert_allclose(measure.to_level(PEOPLE), level)
    np.testing.assert_allclose(measure.to_daily_rate(PEOPLE, Period.WEEK), daily_rate)
    np.testing.assert_allclose(measure.to_people(PEOPLE), people)
    assert measure.over_time(np.array([0.2, 0.4])) == pytest.approx(over_time)


def test_a_stratum_brings_its_own_numbers_and_population():
    total = stratified()
    young = total.where(AGE=" 0-4")
    assert (total.showing, young.showing) == ({"age": "total"}, {"age": "0-4"})
    np.testing.assert_allclose(young.population, total.population / 10)
    np.testing.assert_array_equal(
        young.as_of("2021-03-01").where(age="total").series["cases"].values, total.series["cases"].values[:, :9]
    )
    assert young.fingerprint != total.fingerprint == young.where(age="total").fingerprint
    with pytest.raises(WaveAtlasError, match="It holds “total”, “0-4”"):
        total.where(age="5-9")


def test_a_date_sees_only_its_own_edition():
    plain = replace(stratified(), strata=(), showing={})
    series = plain.series["cases"]
    editions = {"editions": np.array([series.values / 2, series.values]), "edition_dates": plain.dates[[5, 10]]}
    revised = replace(plain, series={"cases": replace(series, **editions)})
    np.testing.assert_array_equal(revised.as_of(plain.dates[9]).series["cases"].values, series.values[:, :10] / 2)
    np.testing.assert_array_equal(revised.as_of(plain.dates[10]).series["cases"].values, series.values[:, :11])
    assert len(revised.as_of(plain.dates[9]).series["cases"].editions) == 1


def test_a_metric_is_found_by_its_words_but_never_guessed():
    plain = stratified()
    dataset = replace(
        plain, series=dict.fromkeys(["flu cases", "flu deaths", "measles"], plain.series["cases"]), strata=()
    )
    assert [dataset.metric(name) for name in ("", "FLU_cases", "deaths", "measles_total")] == [
        "flu cases",
        "flu cases",
        "flu deaths",
        "measles",
    ]
    for name in ("RSV", "counts", "?"):
        with pytest.raises(WaveAtlasError, match="has no metric"):
            dataset.metric(name)
