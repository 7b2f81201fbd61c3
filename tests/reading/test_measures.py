"""Counts, rates, shares and levels, each under its own name and in its own unit."""

import numpy as np
import pytest
from made_up import tidy, totals
from reading.read_back import said, values_of

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.dataset.measure import Kind

WAVY = [30, 50, 20, 60, 10, 40, 25, 45]


@pytest.mark.parametrize(
    ("header", "kind", "unit"),
    [
        ("percent_positive", Kind.SHARE, "% of tests"),
        ("Test positivity rate", Kind.SHARE, "% of tests"),
        ("% ILI", Kind.SHARE, "%"),
        ("Positividad", Kind.SHARE, "% of tests"),
        ("hospitalized_currently", Kind.LEVEL, "hospitalized currently"),
        ("Total patients hospitalized", Kind.LEVEL, "total patients hospitalized"),
        ("viral_load", Kind.LEVEL, "viral load"),
        ("Camas ocupadas", Kind.LEVEL, "camas ocupadas"),
        ("ILI cases per 100,000", Kind.RATE, "ILI cases per 100,000"),
        ("casos por 100.000 habitantes", Kind.RATE, "cases per 100,000"),
    ],
)
def test_a_header_gives_the_kind_and_the_numbers_stay_as_written(header, kind, unit):
    dataset = load(tidy({"A": np.add(WAVY, 0.5)}, column=header))
    assert (dataset.measure().kind, dataset.measure().unit) == (kind, unit)
    assert values_of(dataset) == np.add(WAVY, 0.5).tolist()


@pytest.mark.parametrize(("counts", "unit"), [("percent", "%"), ("fraction", "fraction"), ("level", "x")])
def test_numbers_that_are_not_whole_are_not_taken_for_counts(counts, unit):
    table = tidy({"A": [0.1, 0.25, 0.2]}, column="x")
    with pytest.raises(WaveAtlasError, match=f'counts="{counts}"'):
        load(table)
    assert load(table, counts=counts).measure().unit == unit


def test_per_cent_signs_make_a_share(read):
    dataset = read("place,date,value\nA,2021-01-01,7.5%\nA,2021-01-02,12 %")
    assert (dataset.measure().unit, values_of(dataset)) == ("%", [7.5, 12])


def test_a_share_with_no_value_above_one_is_called_a_guess():
    dataset = load(tidy({"A": [0.1, 0.25]}, column="positivity"))
    assert dataset.measure().per == 1
    assert "guessed to be fractions" in said(dataset)


def test_positivity_keeps_its_tests_and_none_of_none_is_unknown():
    dataset = load(tidy({"A": [0, 76.1, 0]}, column="percent_positive").assign(tests=[42, 46, 0]), counts="percent")
    np.testing.assert_array_equal(values_of(dataset), [0, 76.1, np.nan])
    assert dataset.series["positivity"].denominators.tolist() == [[42, 46, 0]]


def test_a_denominator_turns_counts_into_a_share_and_keeps_the_counts():
    table = tidy({"A": [1, 30, 5, 9]}, column="new_positives").assign(specimens_tested=[2, 120, 0, 4])
    dataset = load(table, denominator_column="specimens_tested")
    np.testing.assert_array_equal(values_of(dataset), [50, 25, np.nan, np.nan])
    assert (list(dataset.series), totals(dataset, "cases")) == (["positivity", "cases"], {"A": 45})
    assert "Outside 0 to 100%" in said(dataset)


def test_numbers_that_cannot_be_a_share_are_refused():
    with pytest.raises(WaveAtlasError, match='counts="percent"'):
        load(tidy({"A": WAVY}, column="value"), counts="fraction")


@pytest.mark.parametrize(
    ("headers", "metrics"),
    [
        (["Deaths", "Suspected cases"], ["suspected cases", "deaths"]),
        (["flu cases", "RSV cases", "COVID cases"], ["flu cases", "RSV cases", "COVID cases"]),
        (["measles_suspect", "measles_total", "rubella_total"], ["measles", "rubella", "measles suspect"]),
        (["cases", "confirmed cases"], ["cases", "confirmed cases"]),
        (["influenza", "rsv"], ["influenza", "RSV"]),
        (["Casos nuevos", "Defunciones", "Hospitalizaciones"], ["cases", "deaths", "admissions"]),
        (["Nombre de cas", "Décès"], ["cases", "deaths"]),
        (["Fälle", "Todesfälle"], ["cases", "deaths"]),
    ],
)
def test_each_column_of_counts_is_a_metric_under_its_own_name(headers, metrics):
    table = tidy({"A": WAVY}).drop(columns="new_cases")
    dataset = load(table.assign(**{header: np.multiply(WAVY, at + 1) for at, header in enumerate(headers)}))
    assert list(dataset.series) == metrics
    assert sorted(totals(dataset, name)["A"] for name in metrics) == [
        sum(WAVY) * (at + 1) for at in range(len(headers))
    ]


def test_a_column_that_is_not_read_is_named_and_can_be_chosen():
    table = tidy({"A": WAVY}).assign(isolated=WAVY, traced=WAVY[::-1], cases_7_day_average=1.5)
    assert "“isolated”, “traced”, “cases_7_day_average”" in said(load(table))
    assert list(load(table, value_column=["traced", "isolated"]).series) == ["traced", "isolated"]
    assert list(load(table, value_column="traced").series) == ["traced"]


def test_a_share_that_never_changes_is_a_fact_about_the_place():
    table = tidy({"A": WAVY, "B": WAVY}).assign(percent_smokers=[20] * 8 + [30] * 8)
    dataset = load(table)
    assert (list(dataset.series), dataset.facts["value"].tolist()) == (["cases"], [20, 30])


@pytest.mark.parametrize(
    ("header", "names", "metrics"),
    [
        ("new_cases", ("flu.csv", "rsv.csv"), ["flu cases", "RSV cases"]),
        ("value", ("influenza.csv", "measles.csv"), ["influenza", "measles"]),
        ("value", ("burns.csv", "falls.csv"), ["burns", "falls"]),
    ],
)
def test_files_with_the_same_headers_are_told_apart_by_their_names(tmp_path, header, names, metrics):
    for name in names:
        tidy({"A": WAVY}, column=header).to_csv(tmp_path / name, index=False)
    assert list(load(tmp_path).series) == metrics


def test_counts_and_rates_give_the_populations():
    table = tidy({"A": WAVY, "B": WAVY}, population=None)
    table["cases_per_100k"] = (table["new_cases"] / np.repeat([2.5, 40], 8)).round(2)
    np.testing.assert_allclose(load(table).population, [250_000, 4_000_000], rtol=0.003)
    unrelated = table.assign(cases_per_100k=table["cases_per_100k"][::-1].to_numpy())
    assert np.isnan(load(unrelated).population).all()


@pytest.mark.parametrize(
    ("mark", "bounds"),
    [("<5", [0, 4]), ("≤ 5", [0, 5]), ("1-9", [1, 9]), ("0-2", [0, 2]), ("*", [0, 9]), ("Data suppressed", [0, 9])]
    + [(code, [0, 9]) for code in ("-1", "-99", "-999999")],
)
def test_a_withheld_count_is_unknown_within_its_bounds_and_the_others_are_untouched(read, mark, bounds):
    cells = ["30", mark, "10", mark, "0", "", "45"]
    series = read(tidy({"A": cells}).to_csv(index=False)).series["cases"]
    np.testing.assert_array_equal(series.values[0], [30, np.nan, 10, np.nan, 0, np.nan, 45])
    assert series.withheld[:, 0, [1, 3]].T.tolist() == [bounds, bounds]
    assert np.isfinite(series.withheld).sum() == 4


@pytest.mark.parametrize("counts", [[3, 1, -1, 2, 1, 0, -1, *[1, 2] * 30], [300, -99, 280, -12, -40, 310]])
def test_a_correction_is_not_taken_for_a_code(counts):
    dataset = load(tidy({"A": counts}))
    assert (values_of(dataset), dataset.series["cases"].withheld) == (counts, None)


def test_a_sum_with_a_withheld_part_is_only_bounded(read):
    rows = "Spain,Aragón,2021-01-01,<5\nSpain,Galicia,2021-01-01,20\nPeru,Lima,2021-01-01,7"
    dataset = read("country,province,date,new_cases\n" + rows)
    assert dataset.series["cases"].withheld[:, dataset.find("ESP"), 0].tolist() == [20, 24]


def test_a_total_that_restarts_gives_new_counts():
    dataset = load(tidy({"A": [3800, 3845, 3889, 16, 33]}, column="total_cases", start="2022-12-18", period=7))
    assert values_of(dataset)[1:] == [45, 44, 16, 17]
    assert "start again from 0 on 2023-01-08" in said(dataset)


@pytest.mark.parametrize("first_month", [1, 7])
def test_yearly_totals_are_recognised_and_lose_no_case(first_month):
    new = np.random.default_rng(1).poisson([[0.05], [3], [40], [900], [70]], (5, 130))
    table = tidy(dict(zip("ABCDE", new, strict=True)), column="cases", start="2021-03-07", period=7)
    season = table["date"].dt.year - (table["date"].dt.month < first_month)
    table["cases"] = table.groupby(["place", season])["cases"].cumsum()
    np.testing.assert_array_equal(load(table).series["cases"].values[:, 1:], new[:, 1:])


@pytest.mark.parametrize("fall", [[1000, 1100, 900, 1000], [1000, 1100, 10, 1200]])
def test_a_correction_or_a_slip_is_no_restart(fall):
    assert values_of(load(tidy({"A": fall}, column="total_cases")))[1:] == np.diff(fall).tolist()


def test_one_message_asks_for_everything_and_its_advice_works(read):
    rows = "Gemeente,Dag,Aantal,Ander\n" + "".join(
        f"{at},0{day}/01/2024,{day}.5,1{day}\n" for day in range(1, 5) for at in "AB"
    )
    with pytest.raises(WaveAtlasError, match="3 things need your answer") as refusal:
        read(rows)
    advice = {"value_column": "Aantal", "date_order": "dmy", "counts": "level"}
    assert all(f'{name}="{value}"' in str(refusal.value) for name, value in advice.items())
    dataset = read(rows, **advice)
    assert values_of(dataset) == [1.5, 2.5, 3.5, 4.5]
    assert "guessed to be in “Gemeente”" in said(dataset)


def test_load_names_the_data_keeps_what_to_learn_from_and_refuses_other_keywords():
    table = tidy({"A": WAVY})
    dataset = load(table, title="Flu", publisher="The ministry", learn_from=[tidy({"B": WAVY}), load(table)])
    assert (dataset.title, dataset.source) == ("Flu", "The ministry")
    assert [other.places["name"][0] for other in dataset.related] == ["B", "A"]
    with pytest.raises(WaveAtlasError, match=r"no setting “value_col”.*value_column"):
        load(table, value_col="x")


def test_a_rate_per_consultations_is_not_per_people():
    measure = load(tidy({"A": WAVY}, column="ILI per 1000 consultations")).measure()
    assert (measure.unit, measure.is_incidence) == ("ILI per 1,000 consultations", False)


def test_a_rolling_sum_is_not_read_as_each_days_own():
    table = tidy({"A": WAVY}, column="cases_7day_per_100k")
    with pytest.raises(WaveAtlasError, match=r'covers 7 days.*counts="level"'):
        load(table, value_column="cases_7day_per_100k")
    weekly = load(tidy({"A": WAVY}, column="cases_7day_per_100k", period=7), value_column="cases_7day_per_100k")
    assert values_of(weekly) == WAVY


def test_what_the_user_says_of_one_column_leaves_the_cases_beside_it_as_counts():
    dataset = load(tidy({"A": WAVY}).assign(wili=2.5), value_column=["wili", "new_cases"], counts="percent")
    assert [series.measure.unit for series in dataset.series.values()] == ["%", "cases"]


@pytest.mark.parametrize("header", ["rate", "incidence"])
def test_asking_for_rates_reads_the_rates_and_not_the_counts_beside_them(header):
    table = tidy({"A": WAVY}).assign(**{header: np.divide(WAVY, 8)})
    rates = load(table, counts="rate", rate_per=100_000)
    assert (rates.measure().unit, values_of(rates)) == ("cases per 100,000", table[header].tolist())
    assert values_of(load(table)) == WAVY


def test_a_percentage_is_not_divided_by_its_denominator_again():
    with pytest.raises(WaveAtlasError, match="may be a share already"):
        load(tidy({"A": [2.5, 3.5]}, column="value").assign(n=400), denominator_column="n")
