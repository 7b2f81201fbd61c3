"""Headers, compression, refusals and the public address."""

import gzip
import json
import re

import numpy as np
import pandas as pd
import pytest
from dash import html
from flask import request, url_for
from plotly.io.json import to_json_plotly

from waveatlas.analytics import WaveAtlasError
from waveatlas.components.charts.geography import ASSETS
from waveatlas.components.pages.groups.timeline import timeline_address
from waveatlas.components.pages.to_json import to_json
from waveatlas.components.server.app import create_app

GZIP = {"Accept-Encoding": "gzip"}


def with_probes(**options):
    server = create_app(**options).server
    server.add_url_rule("/fault", "fault", lambda: {}["a secret"])
    server.add_url_rule("/where", "where", lambda: [request.url_root, url_for("health", _external=True)])
    return server


@pytest.fixture(scope="module")
def client():
    return with_probes().test_client()


def test_only_the_embed_may_be_framed_and_no_page_runs_other_scripts(client):
    for path in ("/", "/tree", "/nope", "/healthz"):
        headers = client.get(path).headers
        assert "frame-ancestors 'self'" in headers["Content-Security-Policy"]
        assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "no-referrer")
    policy = client.get("/").headers["Content-Security-Policy"]
    assert re.search(r"script-src 'self'( 'sha256-[\w+/=]+')+;", policy)
    embed = client.get("/embed").headers
    assert "frame-ancestors" not in embed["Content-Security-Policy"]
    assert "X-Frame-Options" not in embed


@pytest.mark.parametrize(
    "path", ["/nope", "/tree/", "/assets/nope.js", "/shapes/x.json?data=..", "/_dash-component-suites/dash/nope.js"]
)
def test_unknown_paths_are_404(client, path):
    response = client.get(path)
    assert (response.status_code, response.text) == (404, "There is nothing at this address.\n")


@pytest.mark.parametrize("accept", ["text/html", "*/*"])
def test_a_fault_shows_no_internals(client, accept):
    response = client.get("/fault", headers={"Accept": accept})
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert not re.search("secret|KeyError|Traceback", response.text)


def test_bad_callbacks_are_refused(client):
    def status(body, **headers):
        path = "/_dash-update-component"
        return client.post(path, data=body, content_type="application/json", headers=headers).status_code

    assert [status(body) for body in ("{", "[]", '{"output": "nope"}', " " * 2_000_000)] == [400, 400, 400, 413]
    assert status(gzip.compress(b"{}"), **{"Content-Encoding": "gzip"}) == 415


def test_files_named_in_the_page_are_kept_for_a_year(client):
    files = re.findall(r'(?:src|href)="(/(?:assets|_dash-comp)[^"]+)"', client.get("/").text)
    assert len(files) > 10
    for file in files:
        with client.get(file) as response:
            assert response.cache_control.max_age == 365 * 24 * 3600
    with client.get(next(file for file in files if "state.js" in file), headers=GZIP) as packed:
        assert gzip.decompress(packed.data) == (ASSETS / "state.js").read_bytes()


@pytest.mark.parametrize("headers", [GZIP, {}])
def test_the_rest_is_sent_again_only_if_it_changed(client, headers):
    view = client.application.extensions["site"].view({})
    plotly = "/_dash-component-suites/plotly/package_data/plotly.min.js"
    for path in ("/_dash-layout", plotly, f"/shapes/{view.entry.version}.json", timeline_address(view)):
        first = client.get(path, headers=headers)
        assert (first.status_code, first.content_encoding) == (200, headers.get("Accept-Encoding"))
        assert client.get(path, headers=headers | {"If-None-Match": first.headers["ETag"]}).status_code == 304


def test_the_timelines_address_follows_the_settings_but_not_the_place(client):
    def address(**params):
        return timeline_address(client.application.extensions["site"].view({"params": params}))

    assert address(place="ESP", date="2020-05-04") == address()
    timeline = client.get(address(preset="rios2021")).json
    assert (timeline["whose"], client.get(address()).json["whose"]) == ("in Brazil", "")


def test_replies_are_encoded_as_dash_would():
    table = np.arange(6.0).reshape(2, 3)
    reply = [html.P(["a", html.B(np.int8(1))]), np.nan, table.T, pd.Series(["x"]), np.array(["y"]), {"z": (np.inf,)}]
    assert json.loads(to_json(reply)) == json.loads(to_json_plotly(reply))


def test_absolute_addresses_come_from_the_host_and_never_from_forwarded_headers(client):
    forged = {"X-Forwarded-Host": "other.example", "X-Forwarded-Prefix": "/other", "X-Forwarded-Proto": "ftp"}
    assert client.get("/where", headers=forged).json[0] == "http://localhost/"
    hosted = with_probes(url="https://example.org/a/b/").test_client()
    for path in ("/a/b/where", "/where"):
        response = hosted.get(path, headers=forged | {"Host": "other.example"})
        assert response.json == ["https://example.org/a/b/", "https://example.org/a/b/healthz"]
    assert hosted.get("/a/b").location == "https://example.org/a/b/"
    with pytest.raises(WaveAtlasError, match="--url"):
        create_app(url="example.org/atlas")
