"""Layouts, formats and limits."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import assert_same, tidy, totals

from waveatlas.analytics import WaveAtlasError, analyze, load
from waveatlas.analytics.reading.files import limits
from waveatlas.analytics.repairs.tables import check_table

TABLE = tidy({"Kärnten": np.arange(1000, 1020), "Wien, Stadt": np.arange(990, 970, -1)}, population=561_293)
CSV = TABLE.to_csv(index=False)


def encoded(table, suffix):
    """A table as the bytes of a file."""
    stream = io.BytesIO()
    if suffix == "xlsx":
        table.to_excel(stream, index=False)
    elif suffix == "parquet":
        table.to_parquet(stream)
    else:
        packing = {"csv.gz": "gzip", "zip": {"method": "zip", "archive_name": "data.csv"}}.get(suffix)
        table.to_csv(stream, index=False, sep="\t" if suffix == "tsv" else ",", compression=packing)
    return stream.getvalue()


def with_marks(mark):
    return TABLE.assign(
        **{name: TABLE[name].map(lambda n: f"{n:,}".replace(",", mark)) for name in ("new_cases", "population")}
    )


AS_SAVED = {
    "semicolons and decimal commas": TABLE.astype({"new_cases": float}).to_csv(index=False, sep=";", decimal=","),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "legacy encoding": CSV.encode("cp1252"),
    "utf-16 with tabs": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "title rows": "Weekly report, final\n\n" + CSV,
    "footnotes and empty rows": CSV + ",,,\n\nSource: ministry, 2021\n",
    "padded headers": CSV.replace("place,date,new_cases", " Place , DATE,  New Cases"),
    "row numbers": TABLE.to_csv(),
    "crlf": CSV.replace("\n", "\r\n"),
    "newest first": TABLE[::-1].to_csv(index=False),
    "thousands with commas": with_marks(",").to_csv(index=False),
    "thousands with points": with_marks(".").to_csv(index=False, sep=";"),
    "thousands with spaces": with_marks("\u202f").to_csv(index=False),
    **{
        style: TABLE.to_csv(index=False, date_format=style)
        for style in ("%d.%m.%Y", "%m/%d/%y", "%d %b %Y", "%B %d, %Y", "%Y%m%d", "%Y-%m-%dT00:00:00Z")
    },
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, how):
    assert_same(read(AS_SAVED[how]), load(TABLE))


@given(
    st.integers(0, 10**6),
    st.sampled_from(["long", "dates across", "places across"]),
    st.sampled_from(["csv", "tsv", "xlsx", "parquet", "csv.gz", "zip"]),
    st.sampled_from(["new", "cumulative", "rate"]),
    st.sampled_from([1, 7]),
    st.sampled_from([("Spain", "Namibia", "Côte d’Ivoire"), ('A "quoted", name', "=1+1", "Zürich")]),
)
@settings(max_examples=120)
def test_any_layout_reads_back_as_the_same_dataset(read, seed, shape, suffix, kind, period, names):
    counts = np.random.default_rng(seed).poisson([[3], [40], [9000]], (3, 12)) * (np.arange(12) > 0)
    counts = counts / 8 if kind == "rate" else counts
    table = tidy(
        dict(zip(names, counts.cumsum(axis=1) if kind == "cumulative" else counts, strict=True)),
        column="value",
        population=None,
        period=period,
    )
    if suffix == "xlsx":  # The writer would store a formula.
        table["place"], names = table["place"].str.lstrip("="), [name.lstrip("=") for name in names]
    if shape == "dates across":
        table = (
            table.assign(date=table["date"].astype(str))
            .pivot(index="place", columns="date", values="value")
            .reset_index()
        )
    elif shape == "places across":
        table = table.pivot(index="date", columns="place", values="value").reset_index()
    dataset = read(encoded(table, suffix), f"data.{suffix}", counts=kind)
    assert (dataset.period.days, str(dataset.dates[0])) == (period, "2021-01-01")
    np.testing.assert_array_equal(dataset.series["counts"].values[[dataset.find(name) for name in names]], counts)


INTACT = {suffix: encoded(TABLE.iloc[14:26], suffix) for suffix in ("csv", "xlsx", "parquet", "csv.gz", "zip")}


@given(st.sampled_from(["csv", "csv", "csv", "xlsx", "parquet", "csv.gz", "zip"]), st.data())
@settings(max_examples=400)
def test_a_damaged_file_loads_or_gives_the_products_own_error(read, suffix, data):
    content = bytearray(INTACT[suffix])
    pieces = st.binary(max_size=3) | st.sampled_from(
        [b",", b"\n", b'"', b";", b"-", b"1e999", b"2021", b"9" * 30, b"date", b"W"]
    )
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.sampled_from([0, 1, 5, 40, 10**6]))] = data.draw(pieces)
    try:
        result = check_table(read(bytes(content), f"data.{suffix}"))
    except WaveAtlasError as error:
        result = str(error)
    assert len(result)


HEADERS = [
    "date",
    "week",
    "year",
    "country",
    "state",
    "place",
    "code",
    "cases",
    "total_deaths",
    "rate",
    "population",
    "indicator",
    "2021-01-01",
    "2020",
    "Indicator Name",
    "",
    *("month", "as_of", "start_date", "end_date", "age", "pathogen", "status", "tests", "percent_positive"),
]
CELLS = [
    "",
    "0",
    "5",
    "-1",
    "1,5",
    "2021",
    "2021-01-01",
    "2021-01-08",
    "2020-W53",
    "Spain",
    "CA",
    "World",
    "cases",
    "NA",
    "💉",
    *("<5", "-99", "53", "confirmed"),
]


@given(st.lists(st.sampled_from(HEADERS), min_size=2, max_size=5, unique=True), st.data())
@settings(max_examples=400)
def test_a_nonsense_table_loads_or_gives_the_products_own_error(headers, data):
    row = st.lists(st.sampled_from(CELLS), min_size=len(headers), max_size=len(headers))
    try:
        result = check_table(load(pd.DataFrame(data.draw(st.lists(row, max_size=4)), columns=headers)))
    except WaveAtlasError as error:
        result = str(error)
    assert len(result)


@pytest.mark.parametrize(
    ("header", "weeks", "last"),
    [
        ("week", ["2021-W02", "2021-W01", "2020-W53"], "2021-01-17"),
        ("year_week", ["2020-53", "2021-01", "2021-02"], "2021-01-17"),
        ("year,week", ["2020,53", "2021,1", "2021,2"], "2021-01-17"),
        ("epiweek", ["202053", "202101", "202102"], "2021-01-16"),
        ("week_start", ["2020-12-28", "2021-01-04", "2021-01-11"], "2021-01-17"),
    ],
)
def test_weeks_are_recognised_and_windows_count_in_weeks(read, header, weeks, last):
    dataset = read(f"place,{header},new_cases,population\n" + "".join(f"A,{week},70,1000000\n" for week in weeks))
    window = analyze(dataset).to_frame().iloc[0]
    assert (dataset.period.days, str(window["end"].date()), (window["end"] - window["start"]).days) == (7, last, 20)
    assert window["rate"] == 10


@pytest.mark.parametrize(
    ("rows", "message", "option", "total"),
    [
        ("place,date,new_cases\nA,01/02/2021,1\nA,02/02/2021,2", "date_order", {"date_order": "dmy"}, 3),
        (
            "place,date,cases\nA,2021-01-01,0\nA,2021-01-02,5\nA,2021-01-03,7",
            'counts="new" or',
            {"counts": "cumulative"},
            7,
        ),
        ("place,date,new_cases\nA,2021-01-01,1.234\nA,2021-01-02,5", "decimal=", {"decimal": "comma"}, 1239),
        ("place,onset,seen,new_cases\nA,2021-01-01,2021-01-02,4", "date_column", {"date_column": "seen"}, 4),
        ("place,date,incidence\nA,2021-01-01,2.5\nA,2021-01-02,1.5", 'counts="rate"', {"counts": "rate"}, 4),
        ("place,date,weekly_cases\nA,2021-01-01,7\nA,2021-01-02,8", "overlap", {"counts": "new"}, 15),
        ("place,date,case_rate\nA,2021-01-01,2.5", "rate_per", {"rate_per": 100_000, "counts": "rate"}, 2.5),
        ("place,date,a,b\nA,2021-01-01,1,2", "value_column", {"value_column": "b"}, 2),
    ],
)
def test_a_doubt_stops_with_the_option_that_settles_it(read, rows, message, option, total):
    with pytest.raises(WaveAtlasError, match=message):
        read(rows)
    assert totals(read(rows, **option)) == {"A": total}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "is empty"),
        ('place,date,cases\nA,2021-01-01,1\n"B,2021-01-01,1\nC,2021-01-01,1\n', "never closed"),
        ("place,date,cases,population\nA,2021-01-01,120,9.1", "not in thousands or millions"),
        ("place,date,cases\n", "no rows"),
        ("place,date,cases\nA,2021-01-01,many", "“many”, which is not a number"),
        ("place,date,cases\nA,2021-01-01,1\nA,2021-02-30,1", "“2021-02-30”, which is not a date"),
        ("place,date,cases\nA,2021-01-01,1\nA,2021-04-01,1\nA,2021-07-01,1", "weekly or monthly"),
        ("place,date,cases\nA,2021-01-01,1\nA,2021-01-01,1", "No column tells them apart"),
        ("place,date,cases\nA,2021-01-01,1\nA,2021-01-02,1\nA,2021-0", "cut short"),
        ("place,date,cases\nSpain,2021-01-01,1\nESP,2021-01-01,1", "two counts"),
        ("place,date,cases\nA,2021-01-01,1\nA,2191-01-02,1", "mistyped year"),
    ],
)
def test_bad_input_names_its_cause(read, rows, message):
    with pytest.raises(WaveAtlasError, match=message):
        read(rows)


def test_weeks_that_end_on_different_days_are_dated_by_the_last(read):
    fridays = pd.date_range("2021-01-01", periods=30, freq="7D")
    days = {"A": 0, "B": 0, "C": 0, "D": 2}
    rows = [f"{name},{day + pd.Timedelta(days=late):%F},5" for name, late in days.items() for day in fridays]
    assert str(read("\n".join(["place,date,new_cases", *rows])).dates[0]) == "2021-01-03"
    one_late = [rows[0].replace("01-01", "01-02"), *rows[1:90]]
    assert str(read("\n".join(["place,date,new_cases", *one_late])).dates[0]) == "2021-01-01"


def test_ecdcs_weekly_indicators_become_metrics(read):
    header = "country,country_code,continent,population,indicator,"
    header += "weekly_count,year_week,rate_14_day,cumulative_count,source\n"
    rows = [
        f"{place},Europe,8901064,{name},{count},2020-{week},1.5,99,TESSy\n"
        for place in ("Austria,AUT", "EU/EEA (total),")
        for name, count in (("cases", 70), ("deaths", 2))
        for week in (52, 53)
    ]
    dataset = read(header + "".join(rows))
    assert (totals(dataset, "cases")["AUT"], totals(dataset, "deaths")["AUT"], dataset.totals) == (140, 4, (1,))


def test_rates_need_no_population():
    dataset = load(tidy({"A": [2.5] * 21}, column="cases_per_100k", population=None))
    assert analyze(dataset).to_frame()["rate"].tolist() == [25]


def test_files_are_joined_and_a_workbooks_notes_are_passed_over(tmp_path):
    TABLE[:25].to_csv(tmp_path / "first.csv", index=False)
    with pd.ExcelWriter(tmp_path / "second.xlsx") as book:
        pd.DataFrame({"About": ["Made up"]}).to_excel(book, sheet_name="Notes", index=False)
        TABLE[25:].to_excel(book, sheet_name="Series", index=False, startrow=2)
    assert_same(load(tmp_path), load(TABLE))


def test_limits_count_the_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    large, packed = (CSV + "\n" * 200_000).encode(), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.csv", large)
    for name, content in {
        "a.csv": large,
        "a.csv.gz": gzip.compress(large),
        "a.zip": packed.getvalue(),
        "a.xlsx": packed.getvalue(),
    }.items():
        with pytest.raises(WaveAtlasError, match="larger than the limit"):
            read(content, name)


def test_too_many_places_are_refused():
    with pytest.raises(WaveAtlasError, match="the limit is 25,000"):
        load(pd.DataFrame({"place": [f"P{at}" for at in range(25_001)], "date": "2021-01-01", "new_cases": 1}))


def test_a_total_that_keeps_falling_is_not_taken_as_cumulative():
    with pytest.raises(WaveAtlasError, match='counts="new"'):
        load(tidy({"A": [50, 80] * 15}, column="Total admissions"))


def test_a_copy_of_the_running_total_is_not_taken_as_new():
    table = tidy({"A": [0, 10, 25]}, column="deaths")
    assert totals(load(table.assign(deaths_cumulative=table["deaths"]))) == {"A": 25}


def test_blank_deaths_are_zero_only_while_cases_are_reported():
    table = tidy({"A": [5, 5, np.nan]}).assign(new_deaths=[2, np.nan, np.nan], cumulative_deaths=2)
    np.testing.assert_array_equal(load(table).series["deaths"].values, [[2, 0, np.nan]])


def test_merged_cells_and_dataframes_of_any_type(read):
    book = io.BytesIO()
    TABLE.set_index(["place", "date"]).to_excel(book, engine="openpyxl")
    assert_same(read(book.getvalue(), "a.xlsx"), load(TABLE))
    odd = TABLE.astype({"place": "category", "new_cases": "Sparse[int]", "population": "Int64"}).assign(other=1j)
    assert_same(load(odd.set_index("date")), load(TABLE))


def test_date_columns_can_be_newest_first():
    dates = pd.date_range("2021-01-01", periods=120).astype(str)
    wide = pd.DataFrame([np.arange(120) * 5], columns=dates).iloc[:, ::-1].assign(place="A")
    assert totals(load(wide)) == {"A": 595}
