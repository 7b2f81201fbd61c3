"""Where the variables come from, and what is left out."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made_up import tidy

from waveatlas.analytics import Settings, WaveAtlasError, load
from waveatlas.analytics.dataset import file_format, store
from waveatlas.analytics.peers.analysis import find_peers
from waveatlas.analytics.peers.options import PeerOptions
from waveatlas.analytics.peers.selection import select
from waveatlas.analytics.reading.sources.publishers import fetched_file

TOWNS = [f"Town {letter}" for letter in "ABCDEFGH"]
COUNTRIES = ["Spain", "France", "Chile", "Kenya", "Japan", "Peru", "Martinique"]
AGES = [31.5, 44, 38, 52, 29, 47, 41, 35]


def counts(names=TOWNS, **layout):
    layout = {"population": np.repeat(np.arange(1, len(names) + 1) * 1e5, 10)} | layout
    return tidy({name: np.full(10, at * at) for at, name in enumerate(names)}, **layout)


def chosen(dataset, **options):
    selection = select(dataset, PeerOptions(**options))
    names = dataset.places["name"]
    values = pd.DataFrame(selection.values, names[selection.rows], [each.name for each in selection.variables])
    reasons = {each.name: each.reason for each in selection.unused}
    return values, reasons | {names[row]: why for row, why in selection.left_out.items()}


def world_bank(indicator, **by_code):
    rows = [f"x,{code},{indicator},{value},{value * 2},{value * 3}" for code, value in by_code.items()]
    return "\n".join(["Country Name,Country Code,Indicator Name,2019,2020,2021", *rows])


@pytest.mark.parametrize("where", ["beside the counts", "own table", "with populations", "dates across"])
def test_a_users_own_column_is_a_variable(where):
    table, facts = (
        counts(),
        pd.DataFrame({"place": TOWNS, "Median age": AGES, "area_id": range(8), "location": range(8)}),
    )
    if where == "beside the counts":
        dataset = load(table.merge(facts).assign(temperature=range(80)))
    elif where == "own table":
        dataset = load([table, facts.assign(place=facts["place"].str.upper())[::-1]])
    elif where == "with populations":
        dataset = load(table.drop(columns="population"), population=facts.assign(population=np.arange(1, 9) * 1e5))
    else:
        wide = table.astype({"date": str}).pivot(index=["place", "population"], columns="date", values="new_cases")
        dataset = load(facts.merge(wide.reset_index()), counts="new", label="cases")
    values, _ = chosen(dataset)
    assert values.columns.tolist() == ["population", "cases", "Median age"]
    assert values["Median age"].tolist() == AGES
    assert chosen(dataset, variables=("median_age",))[0].columns.tolist() == ["Median age"]


def test_a_table_of_facts_as_a_spreadsheet_saves_it(tmp_path):
    rows = [
        f"{town};checked;{age:.1f}".replace(".", ",") + f";3{at}.250"
        for at, (town, age) in enumerate(zip(TOWNS, AGES, strict=True))
    ]
    (tmp_path / "facts.csv").write_text("\n".join(["Gemeinde;remark;age;income", *rows]))
    values, _ = chosen(load([counts(), tmp_path / "facts.csv"]))
    assert values.loc["Town A", ["age", "income"]].tolist() == [31.5, 30_250]


def test_facts_are_stored_and_change_the_fingerprint(home):
    one, other = (load([counts(), pd.DataFrame({"place": TOWNS, "age": ages})]) for ages in (AGES, AGES[::-1]))
    assert one.fingerprint != other.fingerprint
    again, _ = file_format.read(store.stored_file(store.save(one).id))
    assert again.fingerprint == one.fingerprint
    assert chosen(again)[0]["age"].tolist() == AGES


def test_a_gap_leaves_out_the_place_or_the_column_and_says_so():
    dataset = load(
        [counts(), pd.DataFrame({"place": TOWNS, "age": [None, *AGES[1:]], "beds": [None, 1, 2, *[None] * 5]})]
    )
    values, reasons = chosen(dataset)
    assert values.index.tolist() == TOWNS[1:]
    assert reasons["Town A"] == "No figure for age"
    assert reasons["beds"] == "It is not reported for Town H, Town G and 3 more."
    assert reasons["gdp"] == "There is no source for it."
    with pytest.raises(WaveAtlasError, match="Only 2 of the places have a figure"):
        chosen(dataset, variables=("beds",))


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ({"place": TOWNS, "age": [*map(str, AGES[:7]), "about 40"]}, "“about 40”, which is not a number"),
        ({"place": [f"Elsewhere {at}" for at in range(8)], "age": AGES}, "names none of the places"),
    ],
)
def test_facts_that_cannot_be_used_do_not_stop_the_counts(facts, said):
    dataset = load([counts(), pd.DataFrame(facts)])
    assert dataset.facts.empty
    assert any(said in note.text for note in dataset.notes if note.kind == "attention")


def test_counts_with_no_dates_are_not_taken_for_facts():
    with pytest.raises(WaveAtlasError, match="holds the dates"):
        load([counts(), pd.DataFrame({"place": TOWNS, "deaths": range(8)})])
    with pytest.raises(WaveAtlasError, match="holds the dates"):
        load(pd.DataFrame({"place": TOWNS, "age": AGES}))


def test_built_in_facts_are_per_person_and_never_guessed():
    values, reasons = chosen(load(counts(COUNTRIES, population=None)))
    assert values.loc["Spain", ["area", "gdp"]].tolist() == pytest.approx([93, 29_800], rel=0.01)
    assert values["cases"]["Chile"] == pytest.approx(40 / 19.116, rel=0.001)
    assert reasons["Martinique"] == "No figure for GDP"
    assert chosen(load())[0]["gdp"][["Singapore", "Malta"]].tolist() == pytest.approx([63_600, 33_900], rel=0.01)
    assert "waveatlas data fetch worldbank" in reasons["gdp-ppp"]


def test_a_place_that_was_mostly_silent_is_not_taken_for_one_with_few_cases():
    series = {name: np.full(100, 50.0 + at) for at, name in enumerate(TOWNS)}
    series["Town A"][40:], series["Town B"][70:] = 0, 0
    dataset = load(tidy(series))
    assert chosen(dataset)[1]["Town A"] == "Not reporting for most of the time"
    assert select(dataset, PeerOptions()).silence.tolist() == [0.3, 0, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(("data", "options", "message"), [(counts(), None, "load"), (None, Settings(), "PeerOptions")])
def test_the_wrong_kind_of_argument_is_named(data, options, message):
    with pytest.raises(WaveAtlasError, match=message):
        find_peers(load() if data is None else data, options)


def test_a_users_gdp_replaces_the_built_in_one_and_is_never_mixed_with_it():
    own = pd.DataFrame({"country": COUNTRIES, "gdp": [1.2, 2.4, None, 0.1, 4.5, 0.2, 0.3]})
    values, reasons = chosen(load([counts(COUNTRIES, population=None), own]))
    assert (values["gdp"]["Martinique"], reasons["Chile"]) == (0.3, "No figure for GDP")


def test_given_facts_come_before_fetched_and_built_in_ones(home, tmp_path):
    fetched_file("worldbank").parent.mkdir(parents=True)
    with zipfile.ZipFile(fetched_file("worldbank"), "w") as archive:
        archive.writestr("gdp.csv", world_bank("GDP (current US$)", MTQ=100, ESP=200))
    (tmp_path / "given.csv").write_text(world_bank("GDP (current US$)", ESP=7))
    values, _ = chosen(load([counts(COUNTRIES, population=None), tmp_path / "given.csv"]), scaling="totals")
    # The counts end in January 2021, so 2020 is the last whole year.
    assert values["gdp"][["Spain", "Martinique", "Peru"]].tolist() == [14, 200, 226_848e6]


def test_without_populations_totals_are_compared():
    values, reasons = chosen(load(counts(population=None, period=7)))
    assert values.to_dict("list") == {"cases": [at * at * 10 for at in range(8)]}
    assert reasons["population"] == "No place has a figure for it."


def test_nothing_after_the_date_is_used():
    table = counts()
    changed = table.assign(new_cases=table["new_cases"].where(table["date"] <= "2021-01-05", 999))
    pd.testing.assert_frame_equal(*(chosen(load(each), totals_to="2021-01-05")[0] for each in (table, changed)))


def test_the_default_keeps_countries_that_do_not_report_recoveries():
    values, reasons = chosen(load())
    assert {"Canada", "Sweden"} <= set(values.index)
    assert reasons["recoveries"].startswith("It is not reported for Canada")
    assert chosen(load(), variables=("recoveries", "cases"))[1]["Canada"] == "No figure for recoveries"


def test_a_column_that_repeats_a_built_in_fact_is_not_counted_twice(public):
    values, reasons = chosen(load(public / "samples" / "owid-covid-data_2020.csv"))
    assert "median_age" in values
    assert reasons["population_density"] == "It says much the same as “People per km²”."


@pytest.mark.parametrize(
    ("places", "options", "said"),
    [
        (3, {}, "takes from 6 to 5,000 places, and the data has 3"),
        (8, {"variables": ("gdp",)}, "no variable to compare places on. GDP: There is no source"),
        (8, {"variables": ("beds",)}, "no variable “beds”. Choose from “population”, “cases”"),
        (8, {"totals_to": "June"}, "must be a date such as"),
        (8, {"totals_to": "2020-06-22"}, "the data starts on 2021-01-01"),
        (8, {"peer_groups": 8}, "8 places can form from 2 to 7 groups"),
    ],
)
def test_a_mistake_gets_a_clear_message(places, options, said):
    with pytest.raises(WaveAtlasError, match=said):
        find_peers(load(counts(TOWNS[:places])), PeerOptions(**options))


def test_too_much_work_is_refused_at_once():
    dataset = load()
    with pytest.raises(WaveAtlasError, match="Set `runs` to 24 or fewer"):
        find_peers(dataset, PeerOptions(embedding="tsne", runs=100))
    with pytest.raises(WaveAtlasError, match="Pick some with where="):
        find_peers(replace(dataset, places=pd.concat([dataset.places] * 30)))
