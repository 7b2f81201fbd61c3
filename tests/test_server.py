"""Routes, refreshed data and who may upload."""

import contextlib

import pytest
import requests
from made_up import tidy, totals

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.dataset import store
from waveatlas.analytics.reading.files import limits
from waveatlas.analytics.reading.sources.publishers import fetched_file
from waveatlas.components.server.app import create_app
from waveatlas.components.server.upload_access import LocalKey
from waveatlas.components.work.catalog import Catalog
from waveatlas.components.work.data_request import DataRequest
from waveatlas.components.work.drafts import Draft

pytestmark = pytest.mark.usefixtures("home")
TABLE = tidy({"A": [1] * 30, "B": [50] * 30, "C": [900] * 30})


def test_routes():
    client = create_app().server.test_client()
    assert client.get("/healthz").text == "OK"
    assert [client.get(path).status_code for path in ("/", "/tree?place=ESP", "/nope", "/shapes/x.json?data=..")] == [
        200,
        200,
        404,
        404,
    ]


DOUBLED = tidy({"A": [2] * 31, "B": [100] * 31, "C": [1800] * 31})
BAD_REFRESHES = {
    "broken": "broken",
    "one date": DOUBLED.query("date == '2021-01-31'").to_csv(index=False),
    "renamed": DOUBLED.rename(columns={"new_cases": "new_deaths"}).to_csv(index=False),
    "places gone": DOUBLED.query("place == 'A'").to_csv(index=False),
    "dates gone": DOUBLED.query("date < '2021-01-10'").to_csv(index=False),
}


@pytest.mark.parametrize("fault", BAD_REFRESHES)
def test_a_refresh_that_cannot_be_shown_leaves_the_last_good_data_and_tells_the_host(tmp_path, fault, caplog):
    TABLE.to_csv(tmp_path / "a.csv", index=False)
    server = create_app(DataRequest((tmp_path / "a.csv",))).server
    catalog = server.extensions["site"].catalog
    (tmp_path / "a.csv").write_text(BAD_REFRESHES[fault])
    assert "newest data was refused" in server.test_client().get("/healthz").text
    assert totals(catalog.get("").dataset)["A"] == 30
    assert "Still showing the previous data" in caplog.text
    DOUBLED.to_csv(tmp_path / "a.csv", index=False)
    assert server.test_client().get("/healthz").text == "OK"
    assert totals(catalog.get("").dataset)["A"] == 62


def test_a_tab_keeps_its_version_and_is_never_given_other_data(tmp_path):
    TABLE.to_csv(tmp_path / "a.csv", index=False)
    site = create_app(DataRequest((tmp_path / "a.csv",))).server.extensions["site"]
    shown = site.view({}).entry.params
    DOUBLED.to_csv(tmp_path / "a.csv", index=False)
    kept, fresh = site.view({"shown": shown}), site.view({})
    assert [totals(view.entry.dataset)["A"] for view in (kept, fresh)] == [30, 62]
    assert [site.catalog.has_newer(view.entry) for view in (kept, fresh)] == [True, False]
    assert kept.spelled_out()["version"] == shown["version"]

    receipt = store.save(load(TABLE))
    tab = {"params": {"data": receipt.id}, "shown": site.view({"params": {"data": receipt.id}}).entry.params}
    store.delete(receipt)
    with pytest.raises(WaveAtlasError, match="may have been deleted"):
        site.view(tab)


def callback(**changes):
    body = {
        "output": "page.children",
        "outputs": {"id": "page", "property": "children"},
        "inputs": [{"id": "path", "property": "data", "value": "tree"}],
        "changedPropIds": ["path.data"],
    }
    return body | changes


def test_a_malformed_callback_is_a_bad_request():
    client = create_app().server.test_client()
    assert client.post("/_dash-update-component", json=callback()).status_code == 200
    faults = [
        {"inputs": []},
        {"inputs": "x"},
        {"inputs": [1]},
        {"outputs": None},
        {"state": [{}]},
        {"changedPropIds": 1},
    ]
    faults.append({"inputs": [{"id": "path", "property": "data", "value": [1]}]})
    assert {client.post("/_dash-update-component", json=callback(**fault)).status_code for fault in faults} == {400}


def test_fetched_sources_are_listed_and_uploads_are_not():
    catalog, receipt = Catalog(DataRequest()), store.save(load(TABLE))
    fetched_file("who").parent.mkdir()
    TABLE.to_csv(fetched_file("who"), compression={"method": "zip", "archive_name": "who.csv"}, index=False)
    assert list(catalog.public()) == ["", "who"]
    assert catalog.get("who").dataset.source == "World Health Organization"
    assert totals(catalog.get(receipt.id).dataset) == totals(load(TABLE))
    store.delete(receipt)
    with pytest.raises(WaveAtlasError, match="deleted"):
        catalog.get(receipt.id)


def upload(client, key, name="a.csv"):
    headers = {"X-Upload-Key": key, "Host": "127.0.0.1:8050", "Origin": "http://127.0.0.1:8050"}
    return client.post("/upload", query_string={"name": name}, data=TABLE.to_csv(index=False), headers=headers)


def test_a_hosted_server_is_read_only_without_the_token(monkeypatch, home):
    assert upload(create_app().server.test_client(), "").status_code == 403
    monkeypatch.setenv("WAVEATLAS_UPLOAD_TOKEN", "secret")
    client = create_app().server.test_client()
    assert [upload(client, key).status_code for key in ("", "wrong")] == [403, 403]
    assert not (home / "drafts").exists()
    draft = Draft(upload(client, "secret", "../../a.csv").json["draft"])
    assert [table.name for table in draft.tables("counts")] == ["a.csv"]
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    assert "larger than the limit" in upload(client, "secret").json["error"]


def test_looking_local_is_not_enough_and_other_sites_get_no_key():
    with contextlib.closing(LocalKey(8050)) as local:
        client = create_app(local=local).server.test_client()
        assert upload(client, "").status_code == 403  # All that a visitor through a proxy can send.
        assert client.get("/upload?from=atlas.example").json["keyAddress"] is None
        for origin in ("https://atlas.example", "http://127.0.0.1:9999", None):
            assert requests.get(local.address, headers={"Origin": origin}, timeout=5).status_code == 403
        key = requests.get(local.address, headers={"Origin": "http://localhost:8050"}, timeout=5).text
        assert upload(client, key).status_code == 200
        assert "Access-Control-Allow-Origin" not in client.options("/upload").headers
