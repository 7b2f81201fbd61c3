"""Real files, each checked against a plain pandas reading of one place."""

import pandas as pd
import pytest
from made_up import left_out, totals

from waveatlas.analytics import Settings, analyze, load

AUSTRIA = {
    "place_column": "Bundesland",
    "date_column": "Time",
    "value_column": "AnzahlFaelle",
    "population_column": "AnzEinwohner",
}
SAMPLES = [
    (
        "COVID-19-geographic-disbtribution-worldwide-2020-12-14.xlsx",
        "countriesAndTerritories",
        "Namibia",
        "cases",
        213,
        {},
    ),
    ("COVID-19-geographic-disbtribution-worldwide_2020-04-26.csv", "geoId", "UK", "cases", 206, {}),
    ("ecdc_2020-05-29_resaved_dmy.csv", "geoId", "EL", "cases", 209, {}),
    ("WHO-COVID-19-global-data_daily_2020-09.csv", " Country", "Kosovo[1]", " New_cases", 234, {}),
    ("WHO-COVID-19-global-data_weekly_2025.csv", "Country_code", "TR", "New_cases", 234, {}),
    ("owid-covid-data_2020.csv", "location", "Spain", "new_cases", 210, {}),
    ("owid-monkeypox-data.csv", "location", "Peru", "new_cases", 115, {}),
    ("target-hospital-admissions.csv", "location_name", "Georgia", "value", 52, {}),
    ("CovidFaelle_Timeline.csv", "Bundesland", "Kärnten", "AnzahlFaelle", 9, AUSTRIA),
]


@pytest.mark.parametrize(("name", "place_column", "place", "value_column", "places", "options"), SAMPLES)
def test_a_sample_loads_and_analyses(public, name, place_column, place, value_column, places, options):
    path = public / "samples" / name
    plain = (
        pd.read_excel(path, engine="openpyxl")
        if name.endswith("xlsx")
        else pd.read_csv(path, sep=";" if options else ",")
    )
    dataset = load(path, **options)
    assert len(dataset.places) - len(dataset.totals) == places
    assert (
        list(totals(dataset).values())[dataset.find(place)] == plain[value_column][plain[place_column] == place].sum()
    )
    assert dataset.places["code"][~dataset.is_total].ne("").all() == (dataset.place_noun == "country")
    assert analyze(dataset, Settings(scale="shape")).group_count.max() == 3


def test_flusight_takes_its_populations_from_the_locations_file(public):
    admissions, locations = (
        public / "samples" / name for name in ("target-hospital-admissions.csv", "flusight-locations.csv")
    )
    for dataset in (load(admissions, population=locations), load([admissions, locations])):
        assert (list(dataset.series), dataset.place_noun, dataset.totals) == (
            ["admissions"],
            "state",
            (dataset.find("US"),),
        )
        assert dataset.places["population"][dataset.find("Alabama")] == 5_157_699
    assert len(load(locations).places) == 53


def test_johns_hopkins_global(archive):
    assert (len(archive.places), list(archive.series), len(left_out(archive))) == (
        231,
        ["cases", "deaths", "recoveries"],
        6,
    )
    assert totals(archive)["ESP"] == 13_770_429


def test_johns_hopkins_counties(public):
    dataset = load(public / "jhu_us")
    county = dataset.places.iloc[dataset.find("Autauga, Alabama")]
    assert (dataset.place_noun, county["population"], county["code"]) == ("county", 55_869, "")
    assert len(dataset.places) > 3200


def test_world_bank_downloads_give_facts_and_populations(public):
    facts = load(public / "worldbank")
    assert (facts.facts["indicator"].nunique(), facts.find("World")) == (4, None)
    mpox = load([public / "samples" / "owid-monkeypox-data.csv", public / "worldbank"])
    in_2022 = facts.facts.query("id == 'ESP' and year == 2022 and indicator == 'Population, total'")["value"].item()
    assert mpox.places["population"][mpox.find("ESP")] == in_2022
