"""Downloads, against a local server."""

import gzip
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
from waveatlas.analytics.dataset.countries import country_table
from waveatlas.analytics.reading.sources import download as fetching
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
        if self.server.announces_length:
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
        server.announces_length = True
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


@pytest.mark.parametrize("end", ["after 26 countries", "in a row", "in the last number"])
@pytest.mark.parametrize("has_a_copy", [False, True])
def test_a_cut_off_reply_with_no_length_is_refused(publisher, home, end, has_a_copy):
    rows = [f"2025-01-{day},{code},1234\n" for code in country_table().index for day in ("05", "12")]
    whole = ("Date_reported,Country_code,New_cases\n" + "".join(rows)).encode()
    cut = {"after 26 countries": -len("".join(rows[52:])), "in a row": -12, "in the last number": -3}[end]
    publisher.announces_length, publisher.content = False, lambda _: whole
    if has_a_copy:
        assert len(fetch("who", address=publisher.address).places) == len(country_table())
    before = [file.read_bytes() for file in home.glob("sources/*")]
    publisher.content = lambda _: whole[:cut]
    with pytest.raises(WaveAtlasError, match="cut off"):
        fetch("who", address=publisher.address)
    assert [file.read_bytes() for file in home.glob("sources/*")] == before


def test_a_reply_that_lacks_only_its_last_dates_does_not_replace_a_longer_copy(publisher):
    rows = [f"2025-01-{day},{code},1\n" for day in ("05", "12", "19") for code in country_table().index]
    publisher.announces_length = False
    publisher.content = lambda _: ("Date_reported,Country_code,New_cases\n" + "".join(rows)).encode()
    fetch("who", address=publisher.address)
    del rows[-50:]
    with pytest.raises(WaveAtlasError, match="of the size of the previous copy"):
        fetch("who", address=publisher.address)


def fetched(publisher, source, files):
    """The dataset, after fetching it by command from a server that has `files` at exactly these paths."""
    publisher.content = lambda path: files.get(path, b"")
    result = CliRunner().invoke(main, ["data", "fetch", source, "--from", publisher.address])
    assert result.exit_code == 0, result.stderr
    dataset = load([fetched_file(source)])
    assert dataset.source == SOURCES[source].publisher
    return dataset


def test_flusight_comes_with_populations_and_its_national_total(publisher, public):
    files = {
        "/target-data/target-hospital-admissions.csv": (public / "samples/target-hospital-admissions.csv").read_bytes(),
        "/auxiliary-data/locations.csv": (public / "samples/flusight-locations.csv").read_bytes(),
    }
    dataset = fetched(publisher, "flusight", files)
    assert dataset.population[dataset.find("Alabama")] == pytest.approx(5_157_699, rel=0.01)
    assert (len(dataset.places), dataset.totals) == (53, (dataset.find("US"),))


def test_ecdcs_two_files_are_one_dataset(publisher, public):
    names = ["ILIARIRates.csv", "sentinelTestsDetectionsPositivity.csv"]
    files = {
        f"/{name}": gzip.decompress((public / f"surveillance/2026-01-09_{name}.gz").read_bytes()) for name in names
    }
    dataset = fetched(publisher, "ecdc", files)
    kinds = {series.measure.kind for each in (dataset, *dataset.strata) for series in each.series.values()}
    assert {"rate", "share"} <= kinds
    assert dataset.places["name"][list(dataset.totals)].tolist() == ["EU/EEA"]


def test_flunets_four_nations_are_the_uk(publisher):
    header = "WHOREGION,COUNTRY_CODE,COUNTRY_AREA_TERRITORY,ISO_WEEKSTARTDATE,ISO_YEAR,ISO_WEEK,MMWR_WEEKSTARTDATE,"
    header += "MMWR_YEAR,MMWR_WEEK,ORIGIN_SOURCE,SPEC_PROCESSED_NB,SPEC_RECEIVED_NB,INF_A,INF_B,INF_ALL,INF_NEGATIVE\n"
    nations = ["England", "Northern Ireland", "Scotland", "Wales"]
    places = [f'X{9 + at:02},"United Kingdom, {nation}"' for at, nation in enumerate(nations)] + ["ESP,Spain"]
    rows = [
        f"EUR,{place},2024-01-{7 * week - 6:02},2024,{week},2024-01-{7 * week - 7:02},2024,{week},"
        "SENTINEL,50,50,4,1,5,45\n"
        for place in places
        for week in (2, 3, 4)
    ]
    dataset = fetched(publisher, "flunet", {"/VIW_FNT?$format=csv": (header + "".join(rows)).encode()})
    assert dataset.places["code"].tolist() == ["ESP", "GBR"]


def test_every_source_is_credited_under_a_name_of_its_own():
    assert len({source.publisher for source in SOURCES.values()}) == len(SOURCES)
    assert all(source.credit and source.link.startswith("https://") for source in SOURCES.values())
