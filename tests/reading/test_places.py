"""Faults in the places."""

import json

import numpy as np
import pandas as pd
import pytest
from made_up import left_out, squares, tidy, totals

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.reading.places.shape_matching import match_shapes

JOHNS_HOPKINS = """Province/State,Country/Region,Lat,Long,1/22/20,1/23/20
Ontario,Canada,1,1,0,10
Quebec,Canada,1,1,0,20
Diamond Princess,Canada,1,1,0,500
Hubei,China,1,1,0,7
Hong Kong,China,1,1,0,3
,Denmark,1,1,0,40
Greenland,Denmark,1,1,0,2
,United Kingdom,1,1,0,100
Channel Islands,United Kingdom,1,1,0,5
,Summer Olympics 2020,1,1,0,9
"""
LOOKUP = """iso3,Admin2,Province_State,Country_Region,Population
CAN,,,Canada,38000000
CAN,,Ontario,Canada,14000000
CAN,,Quebec,Canada,8000000
DNK,,,Denmark,5800000
GRL,,Greenland,Denmark,56000
GBR,,,United Kingdom,67000000
GBR,,Channel Islands,United Kingdom,170000
"""


def test_na_is_namibia_and_an_empty_count_is_missing(read):
    dataset = read("country_code,date,new_cases\nNA,2021-01-01,\nNA,2021-01-02,4\nZA,2021-01-01,1\n")
    assert dataset.places["code"].tolist() == ["NAM", "ZAF"]
    np.testing.assert_array_equal(dataset.series["cases"].values[0], [np.nan, 4])


@pytest.mark.parametrize(
    ("name", "code"),
    {
        "Korea, South": "KOR",
        "Taiwan*": "TWN",
        "United_Kingdom": "GBR",
        "Kosovo[1]": "XKX",
        "Burma": "MMR",
        "Congo (Kinshasa)": "COD",
        "Congo (Brazzaville)": "COG",
        "UK": "GBR",
        "EL": "GRC",
        "XK": "XKX",
        "XKS": "XKX",
        "OWID_KOS": "XKX",
        "Türkiye": "TUR",
        "Korea, Rep.": "KOR",
        "Georgia": "GEO",
    }.items(),
)
def test_spellings_resolve_and_an_unknown_name_is_kept(name, code):
    dataset = load(tidy({name: [1, 1], "Spain": [2, 2], "Atlantis": [3, 3]}))
    assert totals(dataset) == {code: 2, "ESP": 4, "Atlantis": 6}
    assert any("Atlantis" in note.text for note in dataset.notes if note.kind == "attention")


def test_territories_stand_alone_and_provinces_are_summed_with_their_population(read, tmp_path):
    read(JOHNS_HOPKINS, "time_series_covid19_confirmed_global.csv")
    (tmp_path / "lookup.csv").write_text(LOOKUP)
    dataset = load(tmp_path)
    assert totals(dataset) == {"CAN": 30, "CHN": 7, "HKG": 3, "DNK": 40, "GRL": 2, "GBR": 105}
    population = dataset.places.set_index("id")["population"]
    assert population[["CAN", "DNK", "GRL", "GBR"]].tolist() == [22e6, 5.8e6, 56e3, 67.17e6]
    assert left_out(dataset) == {"Diamond Princess, Canada": "a ship", "Summer Olympics 2020": "a sporting event"}


def test_aggregates_are_left_out_with_their_reasons():
    names = ["Spain", "South Africa", "World excl. China", "Africa", "High income", "Euro area"]
    dataset = load(tidy({name: [1, 1] for name in names}))
    assert set(totals(dataset)) == {"ESP", "ZAF"}
    assert list(left_out(dataset).values()) == ["a total", "a continent", "an income group", "a group of countries"]


def test_a_region_that_happens_to_equal_the_rest_is_kept():
    assert len(load(tidy({"North": [1, 1], "South": [2, 2], "East": [3, 3], "West": [6, 6]})).places) == 4


def test_regions_beside_their_national_row_are_not_counted_twice(read):
    rows = "Spain,,9\nSpain,Madrid,4\nSpain,Galicia,3\nItaly,Lazio,1\nItaly,Veneto,2\n".replace("\n", ",2021-01-01\n")
    assert totals(read("country,region,new_cases,date\n" + rows)) == {"ITA": 3, "ESP": 9}


@pytest.mark.parametrize(
    ("header", "names"),
    [("state", ["CA", "DE", "PA"]), ("location", ["CA", "DE", "PA", "TX"]), ("place", ["Georgia", "Texas"])],
)
def test_states_stay_states(header, names):
    dataset = load(tidy({name: [1, 1] for name in names}, population=None).rename(columns={"place": header}))
    assert (dataset.place_noun, set(dataset.places["code"])) == ("state", {""})
    assert dataset.places["population"].isna().all()


def test_codes_that_could_be_either_are_not_guessed():
    table = tidy({name: [1, 1] for name in ("CA", "DE", "PA")})
    with pytest.raises(WaveAtlasError, match="place_kind"):
        load(table)
    assert set(totals(load(table, place_kind="countries"))) == {"CAN", "DEU", "PAN"}


def test_counties_of_one_name_stay_apart(read):
    dataset = read("county,state,date,new_cases\nWashington,Ohio,2021-01-01,1\nWashington,Utah,2021-01-01,2\n")
    assert totals(dataset) == {"Washington, Ohio": 1, "Washington, Utah": 2}


def test_a_given_population_beats_the_files_which_beats_the_built_in_one():
    table = tidy({"Spain": [1, 1], "France": [1, 1], "Italy": [1, 1]}, population=[5, 5, 7, 7, np.nan, np.nan])
    dataset = load(table, population=pd.DataFrame({"country": ["ESP"], "population": [9]}))
    assert dataset.places["population"].tolist() == [7, pytest.approx(60e6, rel=0.02), 9]


def test_serbias_population_leaves_out_kosovo(archive):
    for dataset in (archive, load()):
        assert dataset.places["population"][dataset.find("SRB")] == pytest.approx(6.9e6, rel=0.01)


@pytest.mark.parametrize(
    ("header", "rows", "places"),
    [
        ("nation", ["England", "Wales"], {"England", "Wales"}),
        ("country,province", ["Canada,Ontario"], {"Ontario"}),
        ("country,city", ["Austria,Vienna", "Chile,Santiago"], {"Vienna, Austria", "Santiago, Chile"}),
        ("country,province_state", ["US,Georgia", "US,Ohio", "Canada,Quebec"], {"USA", "CAN"}),
        ("place,code", ["Bern,BRN", "Cologne,COL", "Paris,PAR"], {"Bern", "Cologne", "Paris"}),
        ("place", ["Lebanon", "Akron", "Princess Anne"], {"Lebanon", "Akron", "Princess Anne"}),
    ],
)
def test_a_part_of_a_country_never_gets_the_countrys_population(read, header, rows, places):
    dataset = read(f"{header},date,new_cases\n" + "".join(f"{row},2021-01-01,1\n" for row in rows))
    assert set(dataset.places["id"]) == places
    assert dataset.places["population"].isna().all()


def test_a_row_number_or_a_changed_code_does_not_split_a_place():
    table = tidy({"North": [1, 1, 1], "South": [2, 2, 2]})
    assert (
        totals(load(table.assign(id=range(6))))
        == totals(load(table.assign(code=list("aabccc"))))
        == {"North": 3, "South": 6}
    )


@pytest.mark.parametrize("in_file", ["Dee Cee Bee Ay", "Dee Cee Bee Other", "Bee Ay Cee Other"])
def test_row_numbers_that_the_names_contradict_match_no_shape(in_file):
    names = ["Ay", "Bee", "Cee", "Dee"]
    table = tidy({name: [1, 2, 1] for name in names})
    places = load(table.assign(id=table["place"].map({name: f"0{at}" for at, name in enumerate(names, 1)}))).places
    shapes = match_shapes(json.dumps(squares(in_file.split())).encode(), places)
    western_edges = {place: polygons[0][0][0][0] for place, polygons in shapes.by_place.items()}
    assert western_edges == {name: 10 + at for at, name in enumerate(in_file.split()) if name in names}
