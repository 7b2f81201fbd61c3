"""Pinned versions of the data."""

import json

import pytest
from made_up import assert_same, squares, tidy, totals

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.dataset import store
from waveatlas.analytics.reading.sources.publishers import fetched_file
from waveatlas.components.server.app import create_app
from waveatlas.components.work import versions
from waveatlas.components.work.catalog import Catalog
from waveatlas.components.work.data_request import DataRequest

pytestmark = pytest.mark.usefixtures("home")


def publish(file, level, names="ABC"):
    file.parent.mkdir(parents=True, exist_ok=True)
    packed = {"method": "zip", "archive_name": "a.csv"} if file.suffix == ".zip" else None
    tidy({name: [level] * (30 + level) for name in names}).to_csv(file, index=False, compression=packed)


def test_a_version_and_its_shapes_outlive_a_refresh_and_a_restart(tmp_path):
    data = DataRequest((tmp_path / "a.csv",), geojson=tmp_path / "a.geojson")
    publish(tmp_path / "a.csv", 1)
    data.geojson.write_text(json.dumps(squares("ABC")))
    old = Catalog(data).get("")
    publish(tmp_path / "a.csv", 2, "AB")
    data.geojson.write_text(json.dumps(squares("BA")))

    catalog = Catalog(data)
    pinned, latest = catalog.get("", old.version), catalog.get("")
    assert pinned.version == old.version != latest.version
    assert_same(pinned.dataset, old.dataset)
    assert catalog.get("", old.version) is pinned
    assert catalog.get("", latest.version) is latest
    client = create_app(data).server.test_client()
    for entry in (old, latest):
        assert client.get(f"/shapes/{entry.version}.json?data=").json == entry.geography.geojson


def test_the_embedded_data_and_a_removed_source_stay_pinned():
    catalog = Catalog(DataRequest(()))
    embedded = catalog.get("")
    for name in ("jhu", "who"):
        publish(fetched_file(name), 1)
    who = catalog.get("who")
    fetched_file("who").unlink()
    assert not catalog.get("").dataset.embedded
    pinned = catalog.get("", embedded.version).dataset
    assert (pinned.embedded, pinned.fingerprint) == (True, embedded.dataset.fingerprint)
    assert catalog.get("who", who.version).dataset.source == "World Health Organization"


def test_the_versions_unused_for_longest_go(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "MOST_VERSIONS", 2)
    data, seen = DataRequest((tmp_path / "a.csv",)), []
    for level in (1, 2, 3):
        publish(tmp_path / "a.csv", level)
        seen.append(Catalog(data).get("").version)
        assert totals(Catalog(data).get("", seen[0]).dataset)["A"] == 31
    with pytest.raises(WaveAtlasError, match="no longer on this server"):
        Catalog(data).get("", seen[1])


def test_an_unknown_or_damaged_version_is_gone_and_an_upload_is_never_copied(home, tmp_path):
    publish(tmp_path / "a.csv", 1)
    catalog, receipt = Catalog(DataRequest((tmp_path / "a.csv",))), store.save(load(tidy({"Z": [1] * 30})))
    damaged, upload = catalog.get("").version, catalog.get(receipt.id).version
    assert catalog.get(receipt.id, upload).stored
    (file,) = (home / "versions").glob("*.zip")
    file.write_bytes(file.read_bytes()[:-50])
    publish(tmp_path / "a.csv", 2)
    for name, version in (("", damaged), ("", upload), ("", f"/../../datasets/{receipt.id}"), (receipt.id, damaged)):
        with pytest.raises(WaveAtlasError, match="no longer on this server"):
            catalog.get(name, version)
    store.delete(receipt)
    with pytest.raises(WaveAtlasError, match="deleted"):
        catalog.get(receipt.id, upload)


def test_what_a_private_server_showed_is_served_by_no_other(tmp_path):
    secret, published = DataRequest((tmp_path / "secret.csv",)), DataRequest((tmp_path / "published.csv",))
    publish(tmp_path / "secret.csv", 1)
    publish(tmp_path / "published.csv", 2)
    private, hosted = Catalog(secret, private=True).get("").version, Catalog(published).get("").version
    publish(tmp_path / "secret.csv", 3)
    for catalog in (Catalog(published), Catalog(secret), Catalog(published, private=True)):
        with pytest.raises(WaveAtlasError, match="no longer on this server"):
            catalog.get("", private)
    for version in (private, hosted):
        assert Catalog(secret, private=True).get("", version).version == version


def test_revised_versions_become_editions_that_every_worker_agrees_on(tmp_path):
    data = DataRequest((tmp_path / "a.csv",))
    for weeks in (20, 21, 22):
        tidy({name: [100] * (weeks - 1) + [60] for name in "ABC"}, period=7).to_csv(data.paths[0], index=False)
        first, second = Catalog(data).get(""), Catalog(data).get("")
        assert first.version == second.version
    editions = first.dataset.series["cases"].editions
    assert editions[:, 0, 19].tolist() == [60, 100, 100]
