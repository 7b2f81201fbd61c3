"""Strata, editions and line lists."""

import numpy as np
import pandas as pd
import pytest
from made_up import tidy, totals
from reading.read_back import said, values_of

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.dataset import file_format


def stacked(switch, counts, **more):
    """Two places, with the same three counts in each value of `switch`."""
    parts = [
        tidy({"A": [count] * 3, "B": [count] * 3}, **more).assign(**{switch: value}) for value, count in counts.items()
    ]
    return pd.concat(parts, ignore_index=True)


AGES = stacked("age", {"65+": 7, "unknown": 2, "All ages": 20, "5-64": 8, "0-4": 3})


def test_strata_are_neither_summed_nor_dropped_and_the_total_shows_first():
    dataset = load(AGES)
    assert dataset.switches == {"age": ["All ages", "0-4", "5-64", "65+", "unknown"]}
    assert [values_of(dataset.where(age=age))[0] for age in dataset.switches["age"]] == [20, 3, 8, 7, 2]


def test_where_chooses_a_stratum_and_filters_by_anything_else():
    chosen = load(AGES, where=["AGE=65+", "place=B"])
    assert (dict(chosen.showing), totals(chosen), len(chosen.strata)) == ({"age": "65+"}, {"B": 21}, 5)
    assert load(AGES, where=["age=65+", "age=0-4"]).switches == {"age": ["0-4", "65+"]}
    with pytest.raises(WaveAtlasError, match=r"No row.*“99”.*It holds “65\+”"):
        load(AGES, where="age=99")


def test_a_stratum_can_be_chosen_when_another_cannot_be_read():
    table = AGES.astype({"new_cases": str})
    table.loc[0, "new_cases"] = "many"
    assert totals(load(table, where="age=0-4")) == {"A": 9, "B": 9}


def test_a_stratum_of_the_people_is_never_divided_by_everyone():
    dataset = load(AGES)
    assert dataset.population.tolist() == [1e6, 1e6]
    assert np.isnan(dataset.where(age="0-4").population).all()
    assert "cannot be divided by everyone" in said(dataset)


@pytest.mark.parametrize("how", ["column", "rates", "table"])
def test_a_stratum_is_divided_by_its_own_population(how):
    table = stacked("age", {"total": 20, "0-4": 3, "5+": 17}, population=None)
    own = table["age"].map({"total": 50_000, "0-4": 4000, "5+": 46_000})
    sizes = table.assign(population=own)[["place", "age", "population"]].drop_duplicates().query("age != 'total'")
    dataset = {
        "column": lambda: load(table.assign(population=own)),
        "rates": lambda: load(table.assign(cases_per_100k=table["new_cases"] / own * 100_000)),
        "table": lambda: load(table, population=sizes.rename(columns={"age": "Age group"})),
    }[how]()
    assert [stratum.population[0] for stratum in dataset.strata] == [50_000, 4000, 46_000]


def test_pathogens_share_the_population_and_name_the_metric():
    rsv = load(stacked("virus", {"Influenza": 5, "RSV": 2})).where(virus="rsv")
    assert (rsv.measure().name, rsv.population[0], values_of(rsv)) == ("RSV cases", 1e6, [2, 2, 2])


def test_any_column_that_tells_the_rows_apart_is_a_switch():
    assert load(stacked("Soort", {"x": 5, "y": 2})).switches == {"Soort": ["x", "y"]}


def test_a_remark_on_one_repeated_row_makes_no_strata():
    table = tidy({"A": [5] * 30}).assign(remark="")
    with pytest.raises(WaveAtlasError, match=r"2 rows for.*“remark” tells them apart"):
        load(pd.concat([table, table[3:4].assign(remark="late")]))


def test_finer_places_are_offered_as_places():
    table = stacked("clinic", {"1": 5, "2": 2})
    table["clinic"] = table["place"] + table["clinic"]
    with pytest.raises(WaveAtlasError, match='place_column="clinic"'):
        load(table)
    assert totals(load(table, place_column="clinic")) == {"A1": 15, "A2": 6, "B1": 15, "B2": 6}


def test_each_indicator_has_its_own_measure():
    dataset = load(stacked("indicator", {"Tests": 40, "Positivity (%)": 12.5, "Beds occupied": 9}, column="value"))
    measures = {each.choice["indicator"]: next(iter(each.series.values())) for each in dataset.strata}
    assert [series.measure.unit for series in measures.values()] == ["% of tests", "beds occupied", "tests"]
    assert measures["Positivity (%)"].denominators[0].tolist() == [40] * 3


def test_a_file_without_the_switch_joins_its_total():
    dataset = load([AGES, tidy({"A": [1] * 3}, column="new_deaths")])
    assert (list(dataset.series), list(dataset.where(age="0-4").series)) == (["cases", "deaths"], ["cases"])


def test_pathogens_are_not_taken_for_places():
    table = stacked("typ", {"Influenza A": 5.5, "RSV": 2.5}, column="viruslast", population=None)
    with pytest.raises(WaveAtlasError, match="names no places: “typ” holds pathogens"):
        load(table.query("place == 'A'").drop(columns="place"))


def edition(counts, as_of, start="2024-01-06"):
    return tidy({"A": counts}, start=start, period=7).assign(as_of=as_of)


def test_the_newest_edition_is_the_data_and_a_replay_sees_its_own():
    dataset = load(pd.concat([edition([12, 25, 9], "2024-01-20"), edition([10, 20], "2024-01-13")]))
    assert (values_of(dataset), values_of(dataset.as_of("2024-01-15"))) == ([12, 25, 9], [10, 20])


def test_editions_that_list_only_changes_build_on_each_other():
    editions = [edition([10, 20, 30, 40], "2024-01-27"), edition([44, 50], "2024-02-03", start="2024-01-27")]
    assert values_of(load(pd.concat(editions))) == [10, 20, 30, 44, 50]


def test_as_of_by_itself_is_the_date():
    dataset = load(tidy({"A": [1, 2]}).rename(columns={"date": "As of"}))
    assert (values_of(dataset), dataset.series["cases"].editions) == ([1, 2], None)


def line_list(cases=300):
    rng = np.random.default_rng(3)
    confirmed = pd.Timestamp("2024-03-01") + pd.to_timedelta(rng.integers(0, 30 * 24, cases), "h")
    return pd.DataFrame(
        {
            "id": np.arange(cases) + 777_000,
            "name": [f"Zuleika {at}" for at in range(cases)],
            "age": rng.integers(0, 90, cases),
            "sex": rng.choice(["female", "male"], cases),
            "date_of_birth": "1961-05-17",
            "district": rng.choice(["North", "South", "Isle"], cases, p=[0.6, 0.37, 0.03]),
            "latitude": 51.123456,
            "longitude": 7.654321,
            "hospitalized": rng.integers(0, 2, cases),
            "status": rng.choice(["Confirmed", "Suspected", "Discarded"], cases, p=[0.8, 0.15, 0.05]),
            "date_onset": np.where(rng.random(cases) < 0.3, confirmed.strftime("%F"), ""),
            "date_confirmed": confirmed,
            "date_last_modified": "2024-04-09",
        }
    )


def test_a_line_list_is_counted_by_place_and_day_and_says_which_rows():
    cases = line_list()
    confirmed = cases.query("status == 'Confirmed'")
    dataset = load(cases)
    expected = pd.crosstab(confirmed["district"], confirmed["date_confirmed"].dt.date)
    np.testing.assert_array_equal(dataset.series["cases"].values, expected)
    assert f"{len(confirmed)} rows counted by “date_confirmed”" in said(dataset)
    assert 'where="status=Confirmed|Suspected"' in said(dataset)


def test_the_user_chooses_a_line_lists_rows_date_and_period():
    cases = line_list()
    wanted = cases.query("status != 'Discarded'")
    dataset = load(cases, where="status=Confirmed|Suspected", date_column="date_onset", period="week")
    assert totals(dataset) == wanted.query("date_onset != ''")["district"].value_counts().to_dict()
    assert f"{(wanted['date_onset'] == '').sum()} rows with no date" in said(dataset)


@pytest.mark.parametrize("columns", [slice(None), ["district", "date_confirmed", "age", "sex", "latitude"]])
def test_nothing_about_a_person_is_stored(tmp_path, columns):
    dataset = load(line_list().loc[:, columns])
    file_format.write(tmp_path / "stored.zip", dataset)
    stored = str(file_format.read_manifest(tmp_path / "stored.zip"))
    assert not [
        text for text in ("Zuleika", "777", "female", "1961", "51.12", "7.65", "hospitalized") if text in stored
    ]
    assert (len(dataset.places), dataset.strata, len(dataset.facts)) == (3, (), 0)


def test_a_persons_name_is_never_guessed_to_be_the_place():
    with pytest.raises(WaveAtlasError, match="place of each case"):
        load(line_list()[["id", "name", "date_confirmed"]])


def test_two_diseases_in_a_line_list_are_not_added_together():
    cases = line_list().drop(columns="status").assign(disease=["Dengue", "Dengue", "Zika"] * 100)
    assert sum(totals(load(cases, where="disease=Zika")).values()) == 100
    assert load(cases).switches == {"disease": ["Dengue", "Zika"]}


def test_small_counts_with_row_numbers_and_ages_are_no_line_list():
    table = stacked("age", {"all": 2, "0-4": 0})
    assert totals(load(table.assign(id=range(len(table))))) == {"A": 6, "B": 6}


def test_a_file_of_one_age_band_is_not_divided_by_the_whole_country():
    table = tidy({"Spain": [5], "Peru": [3]}, population=None)
    assert np.isnan(load(table.assign(age="65+")).population).all()
    assert (load(table.assign(age="all")).population > 3e7).all()
    assert load(table.assign(age="65+", population=9000)).population.tolist() == [9000, 9000]


def test_a_stratum_spelled_in_two_cases_is_one():
    table = stacked("sex", {"Male": 5, "Female": 2})
    table.loc[1, "sex"] = "male"
    assert values_of(load(table, where="sex=male")) == [5, 5, 5]


def test_cases_that_have_since_recovered_are_still_cases():
    cases = line_list().assign(status=["confirmed", "recovered", "suspected"] * 100)
    assert sum(totals(load(cases)).values()) == 200


def test_a_table_whose_counts_are_not_found_is_not_counted_by_its_rows():
    table = tidy({"A": range(9), "B": range(9)}, column="day", population=None)
    with pytest.raises(WaveAtlasError, match="same number of rows for every place and date"):
        load(table)


def test_bands_that_make_up_everyone_can_be_summed_but_are_not_by_default():
    table = stacked("age", {"0-14": 3, "15-64": 8, "65+": "<5", "unknown": 1}, population=None).drop(index=[1, 18])
    table = table.astype({"new_cases": str}).assign(
        population=table["age"].map({"0-14": 200, "15-64": 700, "65+": 100})
    )
    table.loc[14, "new_cases"] = "20"
    dataset = load(table, absent="missing")
    everyone = dataset.where(age="all")
    assert (dict(dataset.showing), dataset.population[0], everyone.population[0]) == ({"age": "0-14"}, 200, 1000)
    np.testing.assert_array_equal(values_of(everyone), [np.nan, np.nan, 32])
    np.testing.assert_array_equal(everyone.series["cases"].withheld[:, 0, :2], [[11, np.nan], [15, np.nan]])
    assert "all" not in load(stacked("age", {"0-4": 3, "0-17": 8, "18+": 9})).switches["age"]


def test_a_persons_own_measurement_is_not_read_as_a_series():
    cases = line_list(20)[["id", "district", "date_confirmed", "age"]]
    assert sum(totals(load(cases.assign(viral_load=range(100, 120)))).values()) == 20
    with pytest.raises(WaveAtlasError, match='counts="rows"'):
        load(cases.drop(columns="id").assign(weight=range(60, 80)))


def test_a_subtype_that_is_listed_only_when_found_is_zero_where_its_pathogen_is_reported():
    every = tidy({"A": [0, 1, 3, 1, 0, 2, 1]}).assign(subtype="total").drop(index=4)
    subtype = every.assign(subtype="H3", new_cases=1).query("date.dt.day in (2, 3, 7)")
    np.testing.assert_array_equal(
        values_of(load(pd.concat([every, subtype]), where="subtype=H3")), [0, 1, 1, 0, np.nan, 0, 1]
    )
