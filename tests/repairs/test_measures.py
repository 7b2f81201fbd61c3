"""Repairs of every measure and period, and what they declare."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from waveatlas.analytics import analyze
from waveatlas.analytics.dataset.calendar import Calendar, Period
from waveatlas.analytics.dataset.dataset import Dataset, Stratum
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.dataset.series import Series
from waveatlas.analytics.errors import as_flag, worded
from waveatlas.analytics.repairs.cleaning import Flag, clean
from waveatlas.analytics.repairs.tables import counts_table, repairs_table
from waveatlas.analytics.trend import TRENDS, observe
from waveatlas.components.text.data import reading_notices, repairs_notice

NAN = np.nan
COUNT = Measure("cases")
RATE = Measure("cases", Kind.RATE, 100_000)
SHARE = Measure("positivity", Kind.SHARE, 100, "tests")
LEVEL = Measure("beds occupied", Kind.LEVEL)
STILL_TO_COME = [0.9, 0.75, 0.5, 0.2, 0.02]


def made(rows, period=Period.WEEK, measure=COUNT, **more):
    values = np.atleast_2d(np.array(rows, dtype=float))
    names = [f"P{row}" for row in range(len(values))]
    places = pd.DataFrame({"id": names, "code": "", "name": names, "population": 10.0 ** np.linspace(4, 7, len(names))})
    places = places.assign(continent="", lat=NAN, lon=NAN, key="")
    calendar = Calendar.starting(period, "2021-01-31", values.shape[1])
    return Dataset(places, calendar, {"cases": Series.plain(measure, values, **more)})


def cleaned(rows, period=Period.WEEK, measure=COUNT, **more):
    return clean(made(rows, period, measure, **more), "cases")


@pytest.mark.parametrize("period", Period)
@pytest.mark.parametrize("measure", [RATE, SHARE, LEVEL])
def test_what_is_not_a_count_stays_as_stated(measure, period):
    stated = [25, 25, 25, 0, 0, 76.1, 2, 2, 2, 2, 99, 2, 2, 2, 40, 45, 50, *[0] * 30]
    result = cleaned(stated, period, measure)
    assert result.values[0].tolist() == stated
    assert not result.flags.any()


def test_none_of_42_is_nought_per_cent_and_keeps_its_denominator():
    table = counts_table(made([25, 0, 25], measure=SHARE, denominators=np.array([[40.0, 42, 8]])))
    assert table.loc[1, ["value", "cleaned", "unit", "denominator"]].tolist() == [0, 0, "% of tests", 42]


def test_a_share_stays_within_its_bounds():
    result = cleaned([80, 120, 90, -5, 70], measure=SHARE)
    assert result.values[0].tolist() == [80, 85, 90, 80, 70]
    assert result.flags[0, [1, 3]].tolist() == [Flag.IMPOSSIBLE, Flag.NEGATIVE]


def test_a_place_in_another_unit_is_shown_in_it():
    other = Measure("cases", Kind.RATE, 100, "consultations")
    table = counts_table(made([[1], [2]], measure=RATE, other_measures={1: other}))
    assert table["unit"].tolist() == ["cases per 100,000", "cases per 100 consultations"]


def test_places_with_one_curve_of_rates_are_one_group_whatever_their_size():
    curve = np.round(12 + 8 * np.sin(np.arange(40) / 5), 2)
    dataset = made([curve] * 10, measure=RATE)
    assert (clean(dataset, "cases").values == curve).all()
    assert set(analyze(dataset).to_frame()["group"]) == {1}


@pytest.mark.parametrize("period", Period)
def test_a_withheld_count_is_within_its_bounds_and_leaves_the_others_alone(period):
    counts = np.array([[40, 30, 35, 20, *[NAN] * 20, 9, 30, NAN, 60, 50]])
    bounds = np.where(np.isnan(counts), np.array([1.0, 4])[:, None, None], NAN)
    table = counts_table(made(counts, period, withheld=bounds))
    withheld = table[table["value"].isna()]
    assert set(withheld["flag"]) == {"suppressed"}
    assert withheld[["at_least", "cleaned", "at_most"]].drop_duplicates().to_numpy().tolist() == [[1, 2.5, 4]]
    stated = table.dropna(subset="value")
    assert stated["cleaned"].equals(stated["value"])
    assert set(stated["flag"]) == {""}


def epidemics(places, *, growth=1.04, days=70):
    size = np.geomspace(30, 300, places)[:, None]
    return np.random.default_rng(1).poisson(size * growth ** np.arange(days)).astype(float)


def trends(daily):
    weeks = daily.reshape(len(daily), -1, 7).sum(axis=2)
    return {TRENDS[each] for each in observe(weeks, 1).trend}


@pytest.mark.parametrize("places", [1, 12])
@pytest.mark.parametrize("said", [None, 5])
def test_days_that_are_still_being_reported_are_no_fall(places, said):
    final = epidemics(places)
    so_far = final.copy()
    so_far[:, -5:] = np.round(final[:, -5:] * STILL_TO_COME)
    result = cleaned(so_far, Period.DAY, incomplete=said)
    assert trends(so_far) <= {"falling", "falling fast"}
    assert trends(result.values) <= {"rising", "rising fast"}
    assert (result.flags[:, -4:] == Flag.INCOMPLETE).all()
    assert not result.flags[:, :-6].any()
    assert result.values[:, -7:].sum() == pytest.approx(final[:, -7:].sum(), rel=0.1)


@pytest.mark.parametrize("period", [Period.WEEK, Period.MONTH])
@pytest.mark.parametrize("measure", [COUNT, RATE])
def test_a_last_period_that_collapses_everywhere_is_incomplete_unless_it_is_said_not_to_be(period, measure):
    values = epidemics(8, growth=1.1, days=20)
    values[:, -1] *= 0.25
    result = cleaned(values, period, measure)
    assert result.incomplete == 1
    assert result.values[:, -1].tolist() == values[:, -2].tolist()
    assert (cleaned(values, period, measure, incomplete=0).values == values).all()


@pytest.mark.parametrize("period", Period)
@pytest.mark.parametrize("decline", [0.95, 0.85, 0.7])
def test_a_true_fall_is_never_taken_for_late_reports(period, decline):
    wave = np.cumprod([*[1.1] * 40, *[decline] * 20])
    dataset = made(np.random.default_rng(2).poisson(np.arange(50, 650, 50)[:, None] * wave), period)
    assert not any(clean(dataset.as_of(date), "cases").incomplete for date in dataset.dates)


def test_an_incomplete_share_is_flagged_and_kept():
    result = cleaned([30, 35, 40, 10], measure=SHARE, incomplete=1)
    assert (result.values[0, -1], result.flags[0, -1]) == (10, Flag.INCOMPLETE)


@pytest.mark.parametrize("period", [Period.WEEK, Period.MONTH])
@pytest.mark.parametrize("around", [[], [0] * 12, [3] * 12])
def test_a_short_outbreak_is_kept_and_marked_as_unusual(period, around):
    table = counts_table(made([*around, 2, 90, 5, *around], period))
    assert table["cleaned"].equals(table["value"])
    assert table.query("flag != ''")[["value", "flag"]].to_numpy().tolist() == [[90, "unusual"]]


def test_a_weekly_spike_among_many_cases_is_a_backlog_and_says_what_it_removed():
    dataset = made([*[500] * 10, 30_500, *[500] * 10])
    assert repairs_table(dataset)[["periods", "change"]].to_numpy().tolist() == [[1, -30_000]]
    assert repairs_notice(dataset) == (
        "Repairs changed 1 weekly value of cases in 1 place, removing 30,000 (of 40,500 cases reported)."
        " For each: waveatlas data check"
    )


@pytest.mark.parametrize("period", [Period.WEEK, Period.MONTH])
@pytest.mark.parametrize(
    "counts",
    [
        [9, 10, 5, 8, 6, 3, 0, 1, 0, 0, 3, 1, 0, 9],  # small counts
        [300, 120, 60, 37, 29, 17, 15, *[0] * 20, 1, 0, 0, 0, 4, 30],  # a summer
        [90, 80, 70, *[NAN] * 20, 0, 0, 0, 13, 17, 77],  # surveillance in season only
        [0, 1, 30, 160, 28, *[0] * 30, 400, 90, 0, 0, 0],  # outbreaks
    ],
)
def test_ordinary_weeks_and_months_are_left_as_they_are(counts, period):
    dataset = made(counts, period)
    np.testing.assert_array_equal(clean(dataset, "cases").values[0], counts)
    assert repairs_notice(dataset) == ""


def test_a_week_that_plainly_holds_two_is_shared_between_them():
    assert cleaned([150, 140, 160, 0, 300, 150, 140]).values[0].tolist() == [150, 140, 160, 150, 150, 150, 140]


def test_months_are_never_invented():
    result = cleaned([500, NAN, 550, 570, 560, 0, 0, 450, 500], Period.MONTH)
    assert np.flatnonzero(result.flags[0] == Flag.NOT_REPORTING).tolist() == [1, 5, 6]
    assert not result.changes.any()


CELLS = st.sampled_from([NAN, NAN, -900, -1, 0, 0, 0, 1, 30, 100, 100, 120, 50_000])


@given(
    st.lists(st.tuples(CELLS, CELLS, st.booleans()), min_size=1, max_size=70),
    st.sampled_from(Period),
    st.sampled_from([COUNT, COUNT, RATE]),
    st.sampled_from([None, 0, 3]),
    st.integers(0, 100),
    st.booleans(),
)
def test_what_is_reported_plus_the_declared_changes_is_what_is_analysed(cells, period, measure, incomplete, end, wary):
    values = np.array(cells, dtype=float).T[:2]
    withheld = np.isnan(values) & np.array([cell[2] for cell in cells])
    bounds = np.where(withheld, np.array([0.0, 4])[:, None, None], NAN)
    dataset = made(values, period, measure, withheld=bounds, incomplete=incomplete)
    cases = replace(dataset.series["cases"], ended=np.minimum([end, 100], len(cells)), opening=np.array([0.0, 5000]))
    dataset = replace(dataset, series={"cases": cases, "deaths": Series.plain(measure, values[::-1])})

    for metric, series in dataset.series.items():
        result = clean(dataset, metric, wary=wary)
        reported = np.nansum(series.values, axis=1)
        assert reported + result.changes.sum(axis=0) == pytest.approx(np.nansum(result.values, axis=1), abs=1e-6)
        assert not (result.values < 0).any()
        # Only a correction changes a value without flagging it.
        unflagged = (result.flags == Flag.NONE) & ~(series.values < 0).any(axis=1, keepdims=True)
        assert (result.values[unflagged] == series.values[unflagged]).all()

        shown = counts_table(dataset, metric)
        declared = repairs_table(dataset, metric)["change"].sum()
        assert shown["value"].sum() + declared == pytest.approx(shown["cleaned"].sum(), abs=0.01)


def test_a_command_says_which_series_is_showing_and_how_to_choose_another():
    dataset = made([1, 2])
    series = {"flu": dataset.series["cases"], "RSV": dataset.series["cases"]}
    strata = tuple(Stratum({"age": age}, series, dataset.population) for age in ("total", "0-4", "65+"))
    dataset = replace(dataset, series=series, strata=strata, showing={"age": "total"})
    assert [worded(notice, as_flag) for notice in reading_notices(dataset, "")] == [
        "Showing age “total” (or “0-4”, “65+”). Choose another as in --where age=0-4.",
        "Showing “flu”. For “RSV”, use --metric.",
    ]
