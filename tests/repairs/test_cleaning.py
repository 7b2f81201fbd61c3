"""Faults in the counts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import among_others, shown, tidy, windows_of

from waveatlas.analytics import Settings, analyze, load
from waveatlas.analytics.repairs.cleaning import clean

STEADY = np.full(140, 100.0)


def changed(series, at, value):
    series = np.array(series, dtype=float)
    series[at] = value
    return series


def test_a_falling_total_is_shown_as_reported_and_taken_from_earlier_days():
    table = shown(among_others([1000, 1100, 900, 1000], cumulative=True))
    assert table["value"].tolist()[1:] == [100, -200, 100]
    assert table["flag"].tolist() == ["missing", "", "negative", ""]
    assert 0 < table["cleaned"][1] < 100


def test_a_large_correction_causes_no_false_drop():
    windows = windows_of(among_others(np.cumsum(changed(STEADY, 100, -2500)), cumulative=True))
    assert set(windows["group"]) == {2}
    assert windows["rate"].min() > 70


@pytest.mark.parametrize("typo", [0, 90_000])
def test_a_total_that_is_wrong_for_a_day_leaves_the_history_alone(typo):
    windows = windows_of(among_others(changed(np.cumsum(STEADY), 70, typo), cumulative=True))
    assert windows["rate"].between(90, 110).all()


@pytest.mark.parametrize("at", [70, 139, [70, 71]])
def test_a_backlog_is_flagged_and_changes_no_group(at):
    dataset = among_others(changed(STEADY, at, 27_000))
    assert np.flatnonzero(shown(dataset)["flag"] == "backlog").tolist() == np.ravel(at).tolist()
    compared = ["status", "group", "rate", "transition_index", "pull"]
    pd.testing.assert_frame_equal(windows_of(dataset)[compared], windows_of(among_others(STEADY))[compared])


@pytest.mark.parametrize("start", [70, 138])
def test_a_surge_that_lasts_is_left_alone(start):
    table = shown(among_others(changed(STEADY, slice(start, None), 5000)))
    assert table["cleaned"].equals(table["value"])


@pytest.mark.parametrize("gap", [0, np.nan])
@pytest.mark.parametrize("days_into_a_week", [0, 3, 6])
def test_weekly_batches_keep_the_level_and_the_group(gap, days_into_a_week):
    counts = [100] * 70 + ([gap] * 6 + [700]) * 10 + [gap] * days_into_a_week
    windows = windows_of(among_others(counts))
    assert set(windows["group"]) == {2}
    assert windows["rate"].tolist() == pytest.approx([100] * len(windows))


def test_a_missing_day_is_not_a_batch():
    assert shown(among_others(changed(STEADY, 50, np.nan)))["cleaned"].tolist() == STEADY.tolist()


@pytest.mark.parametrize("gap", [0, np.nan])
@pytest.mark.parametrize("period", [1, 7])
def test_silence_has_its_own_status(gap, period):
    windows = windows_of(among_others(changed(STEADY, slice(50, None), gap), period=period))
    assert windows["status"].tolist()[-10:] == ["not reporting"] * 10
    assert set(windows["group"].dropna()) == {2}


def test_a_silence_can_end_and_a_stray_report_does_not_end_it():
    counts = changed(changed(changed(np.full(300, 100), slice(50, 230), 0), 120, 1), 230, 18_000)
    windows = windows_of(among_others(counts))
    assert windows["status"].drop_duplicates().tolist() == ["ok", "not reporting"]
    assert set(windows["group"].dropna()) == {2}
    assert windows["status"].iloc[-1] == "ok"


@pytest.mark.parametrize(
    "decline", [np.round(100 * 0.9 ** np.arange(50)), np.arange(100, 0, -5), [3, 2, 0, 2, 1, 0, 0, 1]]
)
def test_a_decline_to_a_true_zero_stays_low(decline):
    last = windows_of(among_others([*decline, *[0] * 90])).iloc[-1]
    assert (last["status"], last["group"], last["rate"]) == ("ok", 1, 0)


def test_deaths_fall_silent_with_the_cases():
    table = tidy({"X": changed(STEADY, slice(50, None), 0)}).assign(new_deaths=changed(np.zeros(140), [10, 30], 1))
    assert analyze(load(table), Settings(metric="deaths")).to_frame()["status"].iloc[-1] == "not reporting"


def test_a_total_that_drops_to_zero_for_good_has_ended():
    dataset = among_others(changed(np.cumsum(STEADY), slice(90, None), 0), cumulative=True)
    table = shown(dataset)
    assert table["value"].min() == 100
    assert set(table["flag"][90:]) == {"ended"}
    assert windows_of(dataset)["status"].iloc[-1] == "series ended"


@pytest.mark.parametrize(("levels", "groups"), [((0, 0, 0, 0, 5, 5), 2), ((5,), 1), ((1, 50), 2), ((0, 0, 0), 1)])
def test_too_few_distinct_curves_give_fewer_groups_and_no_index(levels, groups):
    table = analyze(load(tidy({f"P{at}": [level] * 30 for at, level in enumerate(levels)}))).to_frame()
    assert set(table["window_groups"]) == {groups}
    assert set(table["group"]) == set(range(1, groups + 1))
    assert table[["window_silhouette", "transition_index"]].isna().all(axis=None)


@given(
    st.lists(st.sampled_from([np.nan, -900, -1, 0, 0, 0, 1, 30, 100, 50_000]), min_size=2, max_size=90),
    st.sampled_from([1, 7]),
)
def test_cleaning_never_goes_negative_and_flags_every_gap(counts, period):
    cleaned = clean(among_others(counts, period=period), "cases")
    assert not (cleaned.values < 0).any()
    assert not np.isinf(cleaned.values).any()
    assert cleaned.flags[np.isnan(cleaned.values)].all()


@given(st.integers(0, 10**6))
def test_ordinary_noisy_counts_are_left_alone(seed):
    counts = np.random.default_rng(seed).poisson(60 * np.exp(np.sin(np.arange(120) / 15))) + 1
    assert shown(among_others(counts))["cleaned"].tolist() == counts.tolist()


def test_the_archives_known_faults(archive):
    def on(place, date):
        return shown(archive, place).set_index("date").loc[date]

    assert on("France", "2021-05-20")["flag"] == "negative"
    assert on("Turkey", "2020-12-10")[["value", "flag"]].tolist() == [823_225, "backlog"]
    assert on("Tanzania", "2020-09-01")["flag"] == "not reporting"
    assert on("Greece", "2022-09-01")["flag"] == "batched"
    assert on("New Zealand", "2020-06-01")["cleaned"] == 0
    assert np.isnan(
        archive.series["recoveries"].values[archive.find("IND"), archive.dates >= np.datetime64("2021-08-05")]
    ).all()


@pytest.mark.parametrize(
    "weeks", [[30, 30, 35, 100, 277, 5025], [20, 20, 20, 20, 20, 200], [10, 10, 12, 160, 35, 8, 10]]
)
def test_a_weekly_outbreak_is_no_backlog_even_in_the_newest_week(weeks):
    assert shown(among_others(weeks, period=7))["cleaned"].tolist() == weeks


def test_a_total_that_starts_again_each_season_keeps_the_season_before():
    table = shown(among_others(np.tile(np.arange(1, 31) * 100, 2), cumulative=True, period=7))
    assert set(table["cleaned"][1:]) == {100}


def test_many_zeros_with_no_catching_up_are_a_gap_and_not_a_drop():
    assert set(shown(among_others(changed(STEADY, slice(60, 73), 0)))["cleaned"]) == {100}


def test_monthly_batches_among_a_trickle_are_spread_and_not_dropped():
    counts = changed(np.full(140, 2), [40, 70, 100], [480, 500, 520])
    cleaned = shown(among_others(counts))["cleaned"]
    assert (cleaned.sum(), cleaned.max() < 20) == (pytest.approx(counts.sum()), True)


def test_one_case_that_is_withdrawn_does_not_end_the_series():
    totals = np.array([0] * 10 + [1] * 10 + [0] * 30)
    assert set(windows_of(among_others(totals, cumulative=True))["status"]) == {"ok"}
