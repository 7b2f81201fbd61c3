"""Stored datasets and map shapes."""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from made_up import assert_same, squares, stratified, tidy, totals

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.dataset import file_format, store
from waveatlas.analytics.dataset.calendar import Calendar, Period
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.dataset.series import Series
from waveatlas.analytics.reading.places.shape_matching import match_shapes
from waveatlas.components.server.app import create_app

pytestmark = pytest.mark.usefixtures("home")
REGIONS = tidy({"Kärnten": [1, np.nan, 3], "Wien": [4, 5, -6], "Tirol": [0, 0, 0]}, period=7)


def shapes_for(dataset, names, **how):
    return match_shapes(json.dumps(squares(names, **how)).encode(), dataset.places)


@pytest.mark.parametrize("source", [None, REGIONS])
def test_a_stored_dataset_comes_back_whole(source):
    dataset = load(source)
    shapes = shapes_for(dataset, [dataset.places["name"][0], "Elsewhere"])
    again, shapes_again = file_format.read(store.stored_file(store.save(dataset, shapes).id))
    assert_same(again, dataset)
    assert (again.fingerprint, again.notes, shapes_again) == (dataset.fingerprint, dataset.notes, shapes)


def test_a_file_in_format_1_opens():
    dataset, shapes = file_format.read(Path(__file__).parent / "stored_format_1.zip")
    assert (totals(dataset), dataset.period.days, list(shapes.by_place)) == (
        {"Kärnten": 4, "Tirol": 0, "Wien": 3},
        7,
        ["Wien"],
    )


def test_a_format_1_upload_and_version_open_under_their_old_links(home):
    version, upload = "ef959b23ef331a7f", "a" * 32  # The version is as release 0.1.0 computed it.
    for folder, name in (("datasets", upload), ("versions", f"served-{version}")):
        (home / folder).mkdir(parents=True)
        shutil.copy(Path(__file__).parent / "stored_format_1.zip", home / folder / f"{name}.zip")
    server = create_app().server
    for data in (upload, ""):
        view = server.extensions["site"].view({"params": {"data": data, "version": version}})
        assert (view.notices, totals(view.entry.dataset)["Kärnten"]) == ([], 4)
        assert server.test_client().get(view.base_map.address).json["features"]


def test_strata_editions_and_every_other_part_come_back():
    plain = stratified()
    counts = plain.series["cases"]
    share = Series.plain(
        Measure("positivity", Kind.SHARE, 100, "tests"),
        counts.values % 100,
        denominators=counts.values,
        withheld=np.array([counts.values * np.nan] * 2),
        editions=np.array([counts.values % 100] * 2),
        edition_dates=plain.dates[-2:],
        incomplete=2,
        other_measures={3: Measure("visits", Kind.RATE, 100, "consultations")},
    )
    monthly = replace(plain, calendar=Calendar.starting(Period.MONTH, "2020-01-31", 30))
    dataset = replace(monthly, series={"positivity": share}, totals=(0,), title="Flu", related=(plain,))
    again, _ = file_format.read(store.stored_file(store.save(dataset).id))
    assert (again.fingerprint, again.title, again.switches) == (dataset.fingerprint, "Flu", {"age": ["total", "0-4"]})
    assert again.series["positivity"].measure_of(3).of == "consultations"
    np.testing.assert_array_equal(again.dates, dataset.dates)


def test_only_the_owner_can_delete():
    receipt = store.save(load(REGIONS))
    with pytest.raises(WaveAtlasError, match="Only the browser"):
        store.delete(store.Receipt(receipt.id, receipt.id))
    store.delete(receipt)
    assert store.stored_file(receipt.id) is None


def test_a_failed_write_leaves_nothing(home, monkeypatch):
    def full(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "save", full)
    with pytest.raises(OSError, match="No space"):
        store.save(load(REGIONS))
    assert list((home / "datasets").iterdir()) == []


def test_a_newer_or_damaged_file_says_so(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("dataset.json", '{"format": 3}')
    with pytest.raises(WaveAtlasError, match="newer"):
        file_format.read(tmp_path / "a.zip")
    (tmp_path / "a.zip").write_bytes(b"PK")
    with pytest.raises(WaveAtlasError, match="damaged"):
        file_format.read(tmp_path / "a.zip")
