"""Downloads, against a local server."""

import hashlib
import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner
from made_up import totals

from waveatlas.analytics import WaveAtlasError, load
from waveatlas.analytics.reading.sources import fetch as fetching
from waveatlas.analytics.reading.sources.fetch import fetch
from waveatlas.analytics.reading.sources.publishers import SOURCES, fetched_file
from waveatlas.components.cli.main import main

pytestmark = pytest.mark.usefixtures("home")
WHO = b"Date_reported,Country_code,Country,New_cases\n2025-01-05,ES,Spain,4\n2025-01-12,ES,Spain,5\n"


class Publisher(BaseHTTPRequestHandler):
    """Answers with the server's `faults`, one a request, and then with its `content`."""

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "stall":
            self.server.finished.wait(5)
            return
        body = self.server.content(self.path)
        self.send_response(fault if isinstance(fault, int) else 200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-5] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(monkeypatch):
    monkeypatch.setattr(fetching, "RETRY", fetching.RETRY.new(backoff_factor=0))
    monkeypatch.setattr(fetching, "TIMEOUT", (5, 1))
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.faults, server.content, server.finished = [], lambda _: WHO, threading.Event()
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_the_archive_becomes_the_default(publisher, public):
    def as_published(path):
        content = (public / "jhu" / path.rpartition("/")[2]).read_bytes()
        return content.replace(b"\n", b"\r\n") if "LookUp" in path else content

    publisher.content = as_published
    assert load().embedded
    for _ in range(2):
        result = CliRunner().invoke(main, ["data", "fetch", "jhu", "--from", publisher.address])
        assert "now the default" in result.stderr
        assert "checksum" not in result.stderr
    assert (load().embedded, str(load().dates[-1]), len(load().series)) == (False, "2023-03-09", 3)


def test_a_wrong_checksum_stores_nothing(publisher, home):
    with pytest.raises(WaveAtlasError, match="does not match its checksum"):
        fetch("jhu", address=publisher.address)
    assert list((home / "sources").iterdir()) == []


def test_an_optional_file_that_fails_is_left_out_and_named(publisher, monkeypatch):
    first, _, optional, _ = SOURCES["jhu"].files
    files = (replace(first, sha256=hashlib.sha256(WHO).hexdigest()), optional)
    monkeypatch.setitem(SOURCES, "jhu", replace(SOURCES["jhu"], files=files))
    for _ in range(2):
        assert fetch("jhu", address=publisher.address).notes[-1].subject == optional.name


@pytest.mark.parametrize("source", ["who", "owid"])
def test_passing_faults_are_retried_with_progress(publisher, source):
    publisher.faults, seen = [503, "stall", "cut"], []
    fetch(source, address=publisher.address, progress=lambda *step: seen.append(step))
    assert totals(load(fetched_file(source))) == {"ESP": 9}
    assert seen[-1][1:] == (len(WHO), len(WHO))


@pytest.mark.parametrize(
    ("faults", "body"), [(["cut"] * 9, WHO), ([500] * 99, WHO), ([404], WHO), ([], b"<html>Moved</html>")]
)
def test_a_failed_download_leaves_the_previous_copy(publisher, home, faults, body):
    fetch("who", address=publisher.address)
    before = fetched_file("who").read_bytes()
    publisher.faults, publisher.content = faults, lambda _: body
    with pytest.raises(WaveAtlasError):
        fetch("who", address=publisher.address)
    assert [file.read_bytes() for file in (home / "sources").iterdir()] == [before]


def test_the_world_bank_is_read_page_by_page(publisher):
    def page(path):
        url = urlsplit(path)
        number = int(parse_qs(url.query)["page"][0])
        name, code, value = [
            ("Spain", "ESP", 47.0),
            ("World", "WLD", 8000),
            ("Eritrea", "ERI", None),
            ("Namibia", "NAM", 2.5),
        ][number - 1]
        row = {
            "country": {"value": name},
            "countryiso3code": code,
            "indicator": {"value": url.path},
            "date": "2019",
            "value": value,
        }
        return json.dumps([{"page": number, "pages": 4}, [row]]).encode()

    publisher.content = page
    facts = fetch("worldbank", address=publisher.address).facts
    assert sorted(zip(facts["id"], facts["value"], strict=True)) == [("ESP", 47)] * 4 + [("NAM", 2.5)] * 4
    publisher.content = lambda _: b'[{"message": [{"key": "Invalid value"}]}]'
    with pytest.raises(WaveAtlasError, match="Invalid value"):
        fetch("worldbank", address=publisher.address)
