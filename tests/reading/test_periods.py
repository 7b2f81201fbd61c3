"""Days, weeks and months: how they are written, mixed and added up, and the rows that are absent."""

import datetime as dt
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import assert_same, tidy, totals
from reading.read_back import said, values_of

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.reading.values.weeks import week_end


def rows_of(header, dates, places="A"):
    lines = [f"{place},{date},{at + 1}\n" for place in places for at, date in enumerate(dates)]
    return f"place,{header},new_cases\n" + "".join(lines)


@pytest.mark.parametrize(
    ("header", "months"),
    [
        ("date", ["2017-12", "2018-01", "2018-02"]),
        ("month", ["Dec 2017", "Jan 2018", "February 2018"]),
        ("month", ["Dec-17", "Jan-18", "Feb-18"]),
        ("period", ["201712", "201801", "201802"]),
        ("time", ["2017M12", "2018M01", "2018M02"]),
        ("date", ["12/2017", "01/2018", "2/2018"]),
        ("date", ["2017-12-01", "2018-01-01", "2018-02-01"]),
        ("date", ["2017-12-31", "2018-01-31", "2018-02-28"]),
        ("year,month", ["2017,12", "2018,1", "2018,2"]),
        ("Año,Mes", ["2017,diciembre", "2018,Enero", "2018,feb"]),
        ("mois", ["déc. 2017", "janv. 2018", "février 2018"]),
        ("Mês", ["dezembro de 2017", "janeiro de 2018", "fev/2018"]),
        ("Jahr,Monat", ["2017,Dez", "2018,Jänner", "2018,Februar"]),
    ],
)
def test_months_however_they_are_written(read, header, months):
    dataset = read(rows_of(header, months))
    assert (dataset.period, values_of(dataset)) == (Period.MONTH, [1, 2, 3])
    assert dataset.dates.astype(str).tolist() == ["2017-12-31", "2018-01-31", "2018-02-28"]


@pytest.mark.parametrize("day", ["1 de marzo de 2024", "1er mars 2024", "1º de março de 2024", "Freitag, 1. März 2024"])
def test_days_in_other_languages(read, day):
    assert str(read(rows_of("fecha", [f'"{day}"'])).dates[0]) == "2024-03-01"


def test_months_across_the_table(read):
    across = read("place,2018-01,2018-02,2018-03\nA,1,2,3", counts="new")
    by_year = read("place,Year,Jan,Feb,Mar,Apr,Total\nA,2018,1,2,3,,6", counts="new")
    assert_same(across, by_year)
    assert (across.period, values_of(across)) == (Period.MONTH, [1, 2, 3])


@given(st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)))
def test_weeks_agree_with_the_standard_library_and_the_cdcs_rule(day):
    year, number, weekday = day.isocalendar()
    assert week_end(year, number, "iso") == day + dt.timedelta(days=7 - weekday)
    wednesday = day + dt.timedelta(days=3 - weekday % 7)
    cdc_week = (wednesday.timetuple().tm_yday + 6) // 7
    assert week_end(wednesday.year, cdc_week, "cdc") == wednesday + dt.timedelta(days=3)


@pytest.mark.parametrize(
    ("weeks", "options", "last", "note"),
    [
        (["2025,52", "2025,53", "2026,1"], {}, "2026-01-10", "Numbered in the CDC's weeks"),
        (["2015,52", "2015,53", "2016,1"], {}, "2016-01-10", "Numbered in ISO weeks"),
        (["2024,1", "2024,2"], {}, "2024-01-14", 'assumed to be ISO weeks.*weeks="cdc"'),
        (["2024,1", "2024,2"], {"weeks": "cdc"}, "2024-01-13", "Numbered in the CDC's weeks"),
    ],
)
def test_the_system_of_weeks_is_settled_or_named_as_assumed(read, weeks, options, last, note):
    dataset = read(rows_of("YEAR,WEEK", weeks), **options)
    assert str(dataset.dates[-1]) == last
    assert re.search(note, said(dataset))


def test_a_week_53_that_the_chosen_system_lacks_is_named(read):
    with pytest.raises(WaveAtlasError, match=r'week 53 in 2025.*weeks="cdc"'):
        read(rows_of("year,week", ["2025,52", "2025,53"]), weeks="iso")


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(
    ("first", "weeks"),
    [("2021-12-05", 12), ("2022-01-02", 8), ("2020-12-06", 120), ("2024-11-25", 6), ("2019-11-25", 70)],
)
def test_a_calendar_year_beside_an_iso_week_is_settled_by_the_order_of_the_rows(first, weeks, direction):
    table = tidy({"A": range(weeks), "B": range(weeks)}, start=first, period=7)
    days = table.pop("date").dt
    dataset = load(table.assign(year=days.year, week=days.isocalendar().week)[::direction])
    assert values_of(dataset) == list(range(weeks))
    assert pd.Timestamp(dataset.dates[0]).week == pd.Timestamp(first).week


def test_such_a_week_is_named_when_sorting_has_hidden_the_order(read):
    with pytest.raises(WaveAtlasError, match=r"2022, week 52, far from.*write it as 2021, week 52"):
        read(rows_of("year,week", ["2021,50", "2021,51", "2022,1", "2022,2", "2022,3", "2022,52"]))


def test_a_whole_year_of_weeks_for_each_place_stays_in_its_year(read):
    dataset = read(rows_of("year,week", [f"2022,{week}" for week in range(1, 53)], places="ABC"))
    assert (len(dataset.dates), str(dataset.dates[-1])) == (52, "2023-01-01")


@pytest.mark.parametrize("start", [40, 27])
def test_weeks_of_a_season_fall_in_its_two_years(read, start):
    weeks = [f"2022/23,{week}" for week in (*range(start, 53), *range(1, start))] + [f"2023/24,{start}"]
    dataset = read(rows_of("season,week", weeks))
    assert (values_of(dataset), pd.Timestamp(dataset.dates[0]).year) == (list(range(1, 54)), 2022)


@pytest.mark.parametrize("typed", ["2025-04-06", "2004-04-06"])
def test_a_lone_date_is_named_and_does_not_stretch_the_calendar(typed):
    table = tidy({place: [50] * 17 for place in "ABC"}, start="2024-01-06", period=7)
    table.loc[13, "date"] = pd.Timestamp(typed)
    dataset = load(table)
    assert (str(dataset.dates[0]), str(dataset.dates[-1])) == ("2024-01-06", "2024-04-27")
    assert f"“{typed}”, far from its other dates" in said(dataset)


MIXED = """place,start_date,end_date,new_cases
A,2023-10-01,2023-10-07,1
A,2023-10-29,2023-11-04,2
A,2023-11-05,2023-11-11,4
A,2023-12-03,2023-12-09,8
A,2023-12-01,2023-12-31,50
B,2023-11-01,2023-11-30,46026
B,2022-01-01,2022-12-31,99999
"""


def test_shorter_rows_add_up_to_the_period_and_longer_ones_are_counted(read):
    monthly = read(MIXED)
    np.testing.assert_array_equal(monthly.series["cases"].values, [[1, 6, 50], [np.nan, 46026, np.nan]])
    assert "Left out: 1 row of a year" in said(monthly)
    weekly = read(MIXED, period="week")
    assert (weekly.period, totals(weekly)) == (Period.WEEK, {"A": 15})
    assert "Left out: 2 monthly rows and 1 row of a year" in said(weekly)
    with pytest.raises(WaveAtlasError, match="cannot be split into days"):
        read(MIXED, period="day")


@given(st.integers(0, 10**6), st.integers(0, 40), st.sampled_from([("week", "W-SUN"), ("month", "ME")]))
def test_adding_up_agrees_with_pandas(seed, shift, periods):
    rng = np.random.default_rng(seed)
    table = tidy({"A": rng.poisson(9, 70)}, start=pd.Timestamp("2024-01-01") + pd.Timedelta(days=shift))
    table = table.assign(new_tests=table["new_cases"] + rng.integers(1, 50, 70), beds_occupied=rng.integers(9, 99, 70))
    table["percent_positive"] = 100 * table["new_cases"] / table["new_tests"]
    dataset = load(table, period=periods[0])
    by_period = table.drop(columns="place").resample(periods[1], on="date")
    sums = by_period.sum()
    assert dataset.dates.tolist() == sums.index.date.tolist()
    assert values_of(dataset, "cases") == sums["new_cases"].tolist()
    np.testing.assert_allclose(values_of(dataset, "beds occupied"), by_period.mean()["beds_occupied"])
    np.testing.assert_allclose(values_of(dataset, "positivity"), 100 * sums["new_cases"] / sums["new_tests"])
    assert dataset.series["cases"].incomplete == (1 if table["date"].max() < sums.index[-1] else None)


def test_a_daily_and_a_weekly_file_are_read_together_by_week():
    files = [tidy({"A": [1] * 14}, start="2023-12-31"), tidy({"B": [5, 6]}, start="2024-01-06", period=7)]
    with pytest.raises(WaveAtlasError, match='period="week"'):
        load(files)
    assert load(files, period="week").series["cases"].values.tolist() == [[7, 7], [5, 6]]


def test_since_keeps_the_first_new_count_and_lets_a_long_history_load():
    table = tidy({"A": [10, 30, 70, 75]}, column="total_cases")
    assert values_of(load(table, since=dt.date(2021, 1, 3))) == [40, 5]
    table.loc[0, "date"] = pd.Timestamp("1821-01-01")
    with pytest.raises(WaveAtlasError, match="`since`"):
        load(table)
    assert values_of(load(table, since="2021-01-03")) == [40, 5]


@pytest.mark.parametrize(
    ("header", "period", "options", "periods"),
    [
        ("date", 1, {}, None),
        ("specimen_date", 1, {}, 5),
        ("Fecha de inicio de síntomas", 1, {}, 7),
        ("date_of_death", 7, {}, 2),
        ("onset_date", 1, {"incomplete": 0}, 0),
        ("date", 7, {"incomplete": 3}, 3),
    ],
)
def test_the_newest_periods_are_incomplete_by_what_the_date_is(header, period, options, periods):
    table = tidy({"A": [50] * 30}, period=period).rename(columns={"date": header})
    dataset = load(table, **options)
    assert (dataset.series["cases"].incomplete, str(dataset.dates[0])) == (periods, "2021-01-01")


@pytest.mark.parametrize("period", [1, 7])
def test_a_table_without_its_zero_rows_reads_like_the_one_with_them(period):
    counts = np.random.default_rng(0).poisson([[0.1], [0.6], [2], [30]], (4, 60))
    counts[:, 20] = 0
    table = tidy(dict(zip("ABCD", counts, strict=True)), period=period)
    sparse = table[table["new_cases"] > 0]
    assert_same(load(sparse), load(table))
    assert "guessed to be zeros" in said(load(sparse))
    assert np.isnan(load(sparse, absent="missing").series["cases"].values).sum() == (counts == 0).sum()


def test_absent_rows_among_large_counts_or_beside_zeros_are_missing():
    for counts in ([500, 400, 450, 480], [0, 1, 1, 1]):
        table = tidy({"A": counts, "B": counts}).drop(index=5)
        assert np.isnan(load(table).series["cases"].values[1, 1])
        assert load(table, absent="zero").series["cases"].values[1, 1] == 0


def test_where_absent_rows_could_be_either_it_is_asked():
    table = tidy({"A": [1, 1, 1, *[90] * 97], "B": [80] * 100})
    with pytest.raises(WaveAtlasError, match=r'absent="zero".*absent="missing"'):
        load(table[table["date"].dt.day_of_week != 3])


def test_a_spreadsheets_decimals_day_numbers_and_total_row(read):
    by_week = read("year,week,place,new_cases\n2024.0,1.0,A,1\n2024.0,2.0,A,2\nTotal,3,,3")
    by_number = read(rows_of("date_confirmed", [45298, 45305]))
    assert_same(by_week, by_number)
