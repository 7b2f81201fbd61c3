"""Faults in the places."""

import json

import numpy as np
import pandas as pd
import pytest
from made_up import assert_same, left_out, squares, tidy, totals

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
        "VIET NAM": "VNM",
        "Macedonia del Norte": "MKD",
        "EE. UU.": "USA",
        "Granada": "GRD",
        "Côte d'Ivoire": "CIV",
        "Royaume-Uni": "GBR",
        "França": "FRA",
        "Demokratische Republik Kongo": "COD",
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


def names_of_totals(dataset):
    return dataset.places["name"][dataset.is_total].tolist()


@pytest.mark.parametrize(
    ("label", "name"),
    [("Austria", "Austria"), ("Österreich", "Austria"), ("Austria total", "Austria"), ("Gesamt", "Gesamt")],
)
def test_a_total_among_regions_is_kept_with_the_sum_of_their_populations(label, name):
    table = tidy({"Tirol": [1, 1], "Wien": [5, 5], "Salzburg": [2, 2], label: [8, 8]})
    dataset = load(table.assign(population=table["population"].mask(table["place"] == label)))
    assert names_of_totals(dataset) == [name]
    assert (dataset.population[dataset.is_total], dataset.place_noun) == (3_000_000, "region")


def test_a_total_is_told_by_its_numbers_alone():
    table = tidy({"Hill": [1, 2], "Dale": [5, 7], "Moor": [2, 1], "Shire": [8, 10]}, population=None)
    assert names_of_totals(load(table)) == ["Shire"]


@pytest.mark.parametrize("kind", ["rate", "percent", "level"])
@pytest.mark.parametrize(
    ("names", "total"),
    [
        (["Deutschland", "Bayern", "Berlin", "Hessen"], "Germany"),
        (["Germany", "Bavaria", "Saxony", "Hesse"], "Germany"),
        (["US", "Georgia", "Ohio", "Texas"], "United States"),
        (["EU/EEA", "France", "Malta", "Spain"], "EU/EEA"),
        (["World", "Chile", "Japan", "Kenya"], "World"),
        (["England", "London", "North East", "South West"], "England"),
    ],
)
def test_a_total_of_numbers_that_do_not_add_up_is_told_by_its_name(names, total, kind):
    table = tidy({name: [2.5, 1.5 + at] for at, name in enumerate(names)}, column="value", population=None)
    assert names_of_totals(load(table, counts=kind)) == [total]


def test_a_total_by_itself_and_a_countrys_namesake_are_ordinary_places():
    assert load(tidy({"World": [1, 2]})).totals == ()
    assert load(tidy({"México": [9, 4], "Jalisco": [1, 2], "Sonora": [1, 1], "Oaxaca": [3, 1]})).totals == ()


UK_NATIONS = ["England", "Scotland", "Wales", "Northern Ireland"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([f"{nation},GBR" for nation in UK_NATIONS], {"GBR": 4}),
        ([f'"United Kingdom, {nation}",X1{at}' for at, nation in enumerate(UK_NATIONS)], {"GBR": 4}),
        ([f"{nation}," for nation in (*UK_NATIONS, "England and Wales")] + ["United Kingdom,GBR"], {"GBR": 1}),
        (["Scotland,GBR", "Wales,GBR"], {"Scotland": 1, "Wales": 1}),
        (["Kosovo,SRB", "Serbia,SRB", "Martinique,FRA", "Congo,COD"], {"XKX": 1, "SRB": 1, "MTQ": 1, "COD": 1}),
    ],
)
def test_the_uks_nations_and_territories_under_anothers_code(read, rows, expected):
    dataset = read("country,iso3,date,new_cases\n" + "".join(f"{row},2021-01-01,1\n" for row in ["Spain,ESP", *rows]))
    assert totals(dataset) == {"ESP": 1, **expected}


DISTRICTS = "district,region,code,date,new_cases\n" + "".join(
    f"{place},2021-01-01,1\n" for place in ("Dale,East,01", "Hill,East,02", "Moor,East,03", "Moor,West,04")
)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"district": ["Hill", "Dale", "Moor"], "population": [200, 100, 300]}, [100, 200, np.nan, np.nan]),
        ({"code": [4, 3, 2, 1], "population": [400, 300, 200, 100]}, [100, 200, 300, 400]),
        ({"name": ["Hill", "Dale", "Fen"], "id": [1, 2, 3], "population": [200, 100, 9]}, [100, 200, np.nan, np.nan]),
    ],
)
def test_districts_find_populations_that_lack_their_region(read, columns, expected):
    np.testing.assert_array_equal(read(DISTRICTS, population=pd.DataFrame(columns)).population, expected)


def test_bare_districts_find_populations_that_have_a_region():
    sizes = {"district": ["Hill", "Moor", "Moor"], "region": ["East", "East", "West"], "population": [200, 300, 400]}
    dataset = load(tidy({"Hill": [1], "Moor": [1]}, population=None), population=pd.DataFrame(sizes))
    np.testing.assert_array_equal(dataset.population, [200, np.nan])


@pytest.mark.parametrize("header", ["fips", "county", "location"])
@pytest.mark.parametrize("zero", ["0", ""])
def test_counties_given_only_by_fips_code_are_counties(read, header, zero):
    counts = f"{header},date,new_cases\n{zero}1001,2021-01-01,1\n{zero}6037,2021-01-01,2\n17031,2021-01-01,3\n"
    dataset = read(counts, population=pd.DataFrame({"fips": [1001, 6037, 17031], "population": [5e4, 1e7, 5e6]}))
    assert totals(dataset) == {"Autauga, Alabama": 1, "Cook, Illinois": 3, "Los Angeles, California": 2}
    assert (dataset.place_noun, dataset.population.tolist()) == ("county", [5e4, 5e6, 1e7])


def test_german_district_codes_are_not_us_counties():
    codes = ["01001", "01002", "01003", "01004", "09162"]
    assert load(tidy({code: [1] for code in codes})).places["name"].tolist() == codes


def test_a_population_table_that_matches_nothing_says_so_with_examples():
    sizes = pd.DataFrame({"place": ["Alpha", "Beta"], "population": [5, 6]})
    with pytest.raises(WaveAtlasError, match=r"matches none of the places. It has “Alpha”, “Beta”.* “Dale”, “Hill”"):
        load(tidy({"Hill": [1], "Dale": [1]}, population=None), population=sizes)


def test_populations_in_thousands_are_refused_once_the_totals_pass_them():
    with pytest.raises(WaveAtlasError, match=r"“Dale” has a population of 450.* 600 cases.* not in thousands"):
        load(tidy({"Dale": [200, 210, 190], "Hill": [180, 150, 170]}, population=450))
    with pytest.raises(WaveAtlasError, match="not in thousands"):
        load(tidy({"Spain": [1, 0], "Poland": [0, 1]}, population=40_000))


def test_one_place_whose_total_passes_its_population_is_named():
    dataset = load(tidy({"Dale": [200, 210, 190], "Hill": [8, 5, 7], "Moor": [1, 2, 1]}, population=450))
    assert [note for note in dataset.notes if "“Dale”" in note.text and "thousands" in note.text]


def slips_in(dataset):
    return {note.subject: note.text for note in dataset.notes if "slip" in note.text}


@pytest.mark.parametrize("slip", ["North.", "Nort", "Norht"])
def test_a_slip_that_leaves_a_hole_is_read_as_its_place_and_named(slip):
    table = tidy({"North": [5, 7, 6, 9, 8], "South": [1, 2, 1, 3, 2]})
    mistyped = table.assign(place=table["place"].mask(table.index == 2, slip))
    assert_same(dataset := load(mistyped), load(table))
    assert "“North”" in slips_in(dataset)[slip]


def test_a_likely_slip_beside_its_place_is_named_and_kept_apart():
    dataset = load(tidy({"North": [5, 7, 6, 9], "Nort": [1], "Ward 11": [1, 2, 1, 3], "Ward 12": [2]}))
    assert (len(dataset.places), list(slips_in(dataset))) == (4, ["Nort"])


def test_regions_subtotals_are_left_out_and_the_grand_total_is_kept(read):
    rows = ["Dale,East,1", "Hill,East,2", "Total,East,3", "Fen,West,4", "Moor,West,5", ",West,9", "Total,Total,12"]
    dataset = read("district,region,new_cases,date\n" + "".join(f"{row},2021-01-01\n" for row in rows))
    assert (list(left_out(dataset)), names_of_totals(dataset)) == (["Total, East", "West"], ["Total"])


def test_countries_under_the_header_region_are_countries(read):
    rows = "".join(f"{name},2021-01-01,1\n" for name in ("Austria", "Belgium", "EU/EEA"))
    dataset = read("RegionName,date,new_cases\n" + rows)
    assert (dataset.places["id"].tolist(), names_of_totals(dataset)) == (["AUT", "BEL", "EU/EEA"], ["EU/EEA"])


def test_cantons_codes_beside_the_countrys_are_cantons():
    assert load(tidy({"ZH": [1, 2], "BE": [2, 1], "CH": [9, 8]})).places["id"].tolist() == ["BE", "CHE", "ZH"]
    counts = {"ZH": [1, 2], "BE": [2, 1], "GE": [3, 5], "TI": [1, 1], "FL": [1, 0], "CH": [7, 9], "CHFL": [8, 9]}
    assert names_of_totals(load(tidy(counts, population=None))) == ["CHFL", "Switzerland"]
