"""Stored datasets and map shapes."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from made_up import assert_same, squares, tidy, totals

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.dataset import file_format, store
from waveatlas.analytics.reading.places.shape_matching import match_shapes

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
