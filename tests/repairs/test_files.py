"""Repairs from a file to `data show`, and on what agencies publish."""

from dataclasses import replace

import numpy as np
import pytest
from made_up import shown, tidy

from waveatlas.analytics import load
from waveatlas.analytics.dataset.dataset import Note
from waveatlas.analytics.errors import as_flag, setting
from waveatlas.analytics.repairs.cleaning import Flag, clean
from waveatlas.analytics.repairs.tables import check_table


@pytest.mark.parametrize(
    ("column", "stated"),
    [("percent_positive", [25, 30, 0, 25, 76.1, 20.5, 0, 0]), ("hospitalized_currently", [100, 0, 0, 100, 900, 100])],
)
def test_a_share_or_a_level_is_not_repaired_as_a_count(column, stated):
    table = shown(load(tidy({"X": stated * 5, "Y": stated * 5}, column=column)))
    assert table["cleaned"].tolist() == table["value"].tolist() == stated * 5


@pytest.mark.parametrize("withheld", ["<5", "*", -99])
def test_a_withheld_count_is_no_correction(withheld):
    counts = [40, 30, withheld, withheld, 20, 45, withheld, 60, 8, 9] * 3
    table = shown(load(tidy({"X": counts, "Y": counts}, period=7)))
    assert table["flag"].tolist() == ["suppressed" if count == withheld else "" for count in counts]
    assert table["cleaned"][table["flag"] == ""].tolist() == [count for count in counts if count != withheld]


def test_the_check_names_a_setting_as_its_reader_would_write_it():
    note = Note("attention", "a.csv", f"Say {setting('absent', 'zero')}.")
    dataset = replace(load(tidy({"X": [1, 2, 3]})), notes=(note,))
    assert check_table(dataset)["detail"][1] == 'Say absent="zero".'
    assert check_table(dataset, naming=as_flag)["detail"][1] == "Say --absent zero."


def test_sentinel_positivity_stays_as_published(public):
    dataset = load(public / "surveillance" / "2026-01-09_sentinelTestsDetectionsPositivity.csv.gz")
    stated = dataset.to_frame().dropna(subset="value")
    assert stated["cleaned"].equals(stated["value"])
    slovakia = stated[(stated["place"] == "Slovakia") & (stated["date"] == np.datetime64("2025-10-26"))]
    assert slovakia[["cleaned", "denominator"]].to_numpy().tolist() == [[0, 42]]


@pytest.mark.parametrize("name", ["IfSG_Influenzafaelle.tsv", "cases_month.csv", "National_extract_V1_3.zip"])
def test_no_week_of_influenza_or_month_of_an_outbreak_loses_its_cases(public, name):
    dataset = load(public / "surveillance" / name, incomplete=0)
    cleaned = clean(dataset, dataset.metric())
    assert not np.isin(cleaned.flags, (Flag.BACKLOG, Flag.BATCHED)).any()
    assert cleaned.changes.min() > -1
    assert cleaned.changes.sum() < np.nansum(cleaned.values) / 1000
