"""The routes behind the upload form, and what they leave on the disk."""

import json
import os
import re
import subprocess
import sys
import time

import pytest
from made_up import squares, tidy, totals

from waveatlas.analytics.dataset import file_format, store
from waveatlas.analytics.errors import setting
from waveatlas.components.pages.data.naming import with_advice
from waveatlas.components.server.app import create_app
from waveatlas.components.work import upload_quota
from waveatlas.components.work.drafts import Draft, remove_expired
from waveatlas.components.work.uploading import Answers

COUNTS = tidy({"North": [5] * 30, "South": [50] * 30}, population=None).to_csv(index=False)
POPULATIONS = "place,population\nNorth,1000\nSouth,20000\n"
SHAPES = json.dumps(squares(["North", "South"]))
LINE_LIST = "id,name,region,date_confirmed\n" + "".join(
    f"{case},Person {case},{'North' if case % 3 else 'South'},2024-01-{case % 28 + 1:02}\n" for case in range(200)
)


class Form:
    """What the page's script does."""

    def __init__(self, client):
        self.client = client
        self.draft = ""
        self.files = []

    def add(self, name, content, **query):
        query |= {"name": name, "draft": self.draft}
        reply = self.client.post("/upload", query_string=query, data=content, headers={"X-Upload-Key": "secret"}).json
        self.draft = reply.get("draft", self.draft)
        return reply

    def post(self, route, **message):
        return self.client.post(f"/upload/{route}", json={"draft": self.draft} | message)

    def roles(self):
        return {file["name"]: file["role"] for file in self.post("files").json["files"]}

    def analyse(self, **fields):
        return self.post("analyse", fields=fields).json


@pytest.fixture
def form(monkeypatch, home):
    monkeypatch.setenv("WAVEATLAS_UPLOAD_TOKEN", "secret")
    return Form(create_app().server.test_client())


def stored(receipt):
    return file_format.read(store.stored_file(receipt["id"]))


def holds(home, text):
    return any(text.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("surveillance/ILINet.csv", "weekly"),
        ("surveillance/2026-01-09_ILIARIRates.csv.gz", "weekly"),
        ("surveillance/2026-01-09_sentinelTestsDetectionsPositivity.csv.gz", "positivity"),
        ("surveillance/IfSG_Influenzafaelle.tsv", "16 .* and their total"),
        ("surveillance/target-ed-visits-prop.csv", "weekly"),
        ("surveillance/cases_month.csv", "monthly measles"),
        ("surveillance/National_extract_V1_3.zip", "monthly dengue"),
        ("surveillance/mpox_line_list.csv", "daily"),
        ("samples/WHO-COVID-19-global-data_weekly_2025.csv", "weekly cases"),
    ],
)
def test_a_publishers_file_is_stored_with_no_options(form, public, name, summary):
    form.add(name, (public / name).read_bytes())
    assert re.search(summary, form.analyse()["summary"])


def test_a_file_with_no_places_says_so(form, public):
    form.add("amelag.tsv", (public / "surveillance" / "amelag_aggregierte_kurve.tsv").read_bytes())
    assert "names no places" in form.analyse()["error"]


@pytest.mark.parametrize("box", ["counts", "population", "shapes"])
def test_each_file_is_recognised_whichever_box_it_is_dropped_in(form, box):
    for name, content in {"a.csv": COUNTS, "b.csv": POPULATIONS, "c.geojson": SHAPES}.items():
        form.add(name, content, role=box)
    assert form.roles() == {"a.csv": "counts", "b.csv": "population", "c.geojson": "shapes"}


def test_a_corrected_file_keeps_the_others_and_a_broken_one_loses_nothing(form):
    for name, content in {"a.csv": COUNTS, "b.csv": POPULATIONS, "c.geojson": SHAPES}.items():
        form.add(name, content)
    form.add("corrected.csv", COUNTS.replace(",50\n", ",60\n"))
    assert "damaged" in form.add("broken.xlsx", "not a workbook")["error"]
    dataset, shapes = stored(form.analyse())
    assert totals(dataset) == {"North": 150, "South": 1800}
    assert dataset.population.tolist() == [1000, 20000]
    assert set(shapes.by_place) == {"North", "South"}


def test_a_file_can_go_beside_another_and_be_removed(form):
    form.add("a.csv", COUNTS)
    added = form.add("b.csv", COUNTS.replace("new_cases", "new_deaths"), beside="yes")["added"]
    assert list(form.roles()) == ["a.csv", "b.csv"]
    form.post("remove", file=added)
    assert list(form.roles()) == ["a.csv"]


def test_populations_that_match_nothing_say_so_and_their_columns_can_be_chosen(form):
    form.add("a.csv", COUNTS)
    form.add("b.csv", "region,half,population,now\nR1,North,1,1000\nR2,South,2,20000\n", role="population")
    refusal = form.analyse()["error"]
    assert all(words in refusal for words in ("R1", "North", "“Places are in”"))
    dataset, _ = stored(form.analyse(their_place="half", their_population="now"))
    assert dataset.population.tolist() == [1000, 20000]


@pytest.mark.parametrize("ending", ["analyse", "leave", "discard", "replace", "expire"])
def test_a_line_list_is_gone_once_it_is_analysed_or_abandoned(form, home, ending):
    form.add("people.csv", POPULATIONS)
    form.add("cases.csv", LINE_LIST)
    assert holds(home, "Person 7")
    if ending == "analyse":
        assert sum(totals(stored(form.analyse())[0]).values()) == 200
    elif ending == "replace":
        form.add("a.csv", COUNTS)
    elif ending == "expire":
        for path in Draft(form.draft).folder.iterdir():
            os.utime(path, (0, time.time() - 16 * 60))
        remove_expired()
    else:
        form.post(ending)
    assert not holds(home, "Person 7")
    assert ("people.csv" in form.roles()) == (ending not in ("analyse", "discard"))


def test_a_line_list_does_not_outlast_the_server(home):
    script = f"""
from waveatlas.components.server.app import create_app
client = create_app().server.test_client()
reply = client.post("/upload?name=a.csv", data={LINE_LIST!r}, headers={{"X-Upload-Key": "secret"}})
assert reply.json["files"][0]["lineList"]
"""
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"WAVEATLAS_UPLOAD_TOKEN": "secret"}, check=True)
    assert not holds(home, "Person 7")


def test_drafts_expire_with_no_further_upload(home):
    old, new = Draft.start(), Draft.start()
    os.utime(old.folder, (0, time.time() - 25 * 3600))
    remove_expired()
    assert [folder.name for folder in (home / "drafts").iterdir()] == [new.name]


def test_no_copy_of_a_file_outlasts_its_analysis_or_its_deletion(form, home):
    other = Form(form.client)
    other.add("b.csv", POPULATIONS)
    other.add("a.csv", COUNTS)
    form.add("a.csv", COUNTS)
    receipt = form.analyse()
    assert other.roles() == {"b.csv": "population"}
    form.add("again.csv", COUNTS)
    form.post("delete", **receipt)
    assert not holds(home, "2021-01-30")
    assert not store.stored_ids()


def test_only_its_owner_renames_or_deletes_an_upload(form):
    form.add("a.csv", COUNTS)
    receipt = form.analyse(title=" Flu,\n by region ", publisher="The ministry")
    before, _ = stored(receipt)
    assert (before.title, before.source) == ("Flu, by region", "The ministry")
    for route in ("rename", "delete"):
        assert "Only the browser" in form.post(route, **receipt | {"owner_key": "wrong"}).json["error"]
    form.post("rename", **receipt | {"title": "RSV", "source": "The institute"})
    after, _ = stored(receipt)
    assert (after.title, after.source, after.fingerprint) == ("RSV", "The institute", before.fingerprint)


def test_uploads_share_one_quota(form, monkeypatch):
    monkeypatch.setenv(upload_quota.VARIABLE, "1")
    large = COUNTS + "\n" * 600_000
    assert "error" not in form.add("a.csv", large)
    other = Form(form.client)
    assert "1 MB in all" in other.add("b.csv", large + "\n")["error"]
    form.post("discard")
    assert "error" not in other.add("b.csv", large + "\n")


def test_fetching_needs_the_key_and_takes_only_a_sources_name(form):
    assert form.post("fetch", source="who").status_code == 403
    assert (
        form.client.post("/upload/fetch", json={"source": "x"}, headers={"X-Upload-Key": "secret"}).status_code == 400
    )


@pytest.mark.parametrize("message", [[], {"draft": 1}, {"fields": 3}, {"fields": {"incomplete": {}, "counts": [1]}}])
def test_a_malformed_message_is_a_bad_request(form, message):
    form.add("a.csv", COUNTS)
    message = message and {"draft": form.draft} | message
    assert form.client.post("/upload/analyse", json=message).status_code == 400


def test_conditions_that_are_advised_together_are_one_button_whose_words_can_be_typed():
    advice = f"Give {setting('where', 'Status=confirmed')} and {setting('where', 'Status=probable')}, or not."
    before, button, after = with_advice(advice)
    assert (before, after) == ("Give ", ", or not.")
    assert Answers.of({"where": button.children}).reading.where == ("Status=confirmed", "Status=probable")


def test_nought_is_an_answer_and_a_blank_is_none():
    assert Answers.of({"incomplete": 0}).reading.incomplete == 0
    assert Answers.of({"incomplete": "", "where": None, "value_column": []}) == Answers.of({})
