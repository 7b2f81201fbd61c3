"""The queue and the caches. Two `Results` stand for two workers."""

import io
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from flask import Flask
from hosting.servers import eventually, free_port, redis_server
from made_up import epidemics, tidy
from redis import Redis

from waveatlas.analytics import Settings, WaveAtlasError, load
from waveatlas.analytics.groups import analysis
from waveatlas.analytics.groups.window import group_window
from waveatlas.components.methods.groups import analysis_job
from waveatlas.components.work import jobs, queues, results
from waveatlas.components.work.jobs import Job, PendingError, UnavailableError
from waveatlas.components.work.results import Results

pytestmark = pytest.mark.usefixtures("home")


class Work:
    """Makes jobs that record their turn, and stay a quarter done while the gate is closed."""

    def __init__(self):
        self.begun, self.ended, self.gate = [], [], threading.Event()

    def __call__(self, name, *, gated=False, size=1, error=None, slow=False):
        def compute(progress):
            self.begun.append(name)
            try:
                while gated and not self.gate.wait(0.02):
                    progress(1, 4)
                if error:
                    raise error
                return {"values": np.arange(size, dtype=np.uint8)}
            finally:
                self.ended.append(name)

        return Job("Working", (name,), compute, lambda arrays: arrays["values"], slow)


@pytest.fixture
def work():
    yield (made := Work())
    made.gate.set()
    eventually(lambda: len(made.begun) == len(made.ended))


@pytest.fixture
def redis(monkeypatch, tmp_path):
    port = free_port()
    monkeypatch.setenv("WAVEATLAS_REDIS_URL", f"redis://127.0.0.1:{port}")
    with redis_server(port, tmp_path), Redis("127.0.0.1", port) as client:
        yield client


@pytest.fixture(params=["disk", "redis"])
def entries(request, home):
    """Lists each result in the shared cache, as its content and a function that overwrites it."""
    if request.param == "disk":
        return lambda: [
            (file.read_bytes(), lambda content, file=file: file.write_bytes(bytes(4) + content))
            for file in (home / "cache").iterdir()
            if file.is_file()
        ]
    client = request.getfixturevalue("redis")
    return lambda: [
        (client.get(key), lambda content, key=key: client.set(key, content))
        for key in client.keys("waveatlas:" + "?" * 64)
    ]


def pending(cache, job):
    with pytest.raises(PendingError) as raised:
        cache.get(job, wait=0)
    return raised.value.fraction


def test_the_key_follows_content_settings_and_code(monkeypatch):
    table = tidy({"A": [1] * 30, "B": [50] * 30, "C": [900] * 30})
    altered = table.copy()
    altered.loc[45, "new_cases"] += 1
    cases = (table, Settings()), (table, Settings()), (altered, Settings()), (table, Settings(groups=2))
    keys = [analysis_job(load(each), settings).key for each, settings in cases]
    monkeypatch.setattr(jobs, "code_version", lambda: "next")
    keys.append(analysis_job(load(table), Settings()).key)
    assert keys[0] == keys[1]
    assert len(set(keys)) == 4


@pytest.mark.usefixtures("entries")
def test_progress_and_then_the_result_reach_another_worker(work):
    first, second, job = Results(), Results(), work("a", gated=True, size=3)
    assert pending(first, job) is None
    eventually(lambda: work.begun and pending(second, job) == 0.25)
    work.gate.set()
    assert second.get(job, wait=60).tolist() == first.get(job, wait=60).tolist() == [0, 1, 2]
    assert work.begun == ["a"]


@pytest.mark.parametrize(
    ("error", "told", "message"),
    [
        (WaveAtlasError("No such place."), WaveAtlasError, "^No such place.$"),
        (KeyError("secret"), UnavailableError, r"^The atlas could not work this out\. Please try again in a minute\.$"),
    ],
)
def test_a_failure_reaches_everyone_and_is_not_repeated(work, error, told, message):
    for cache in [Results(), Results()] * 2:
        with pytest.raises(told, match=message):
            cache.get(work("a", error=error), wait=60)
    assert work.begun == ["a"]


def test_work_goes_on_while_any_worker_is_asked_and_stops_when_none_is(work, monkeypatch):
    monkeypatch.setattr(results, "ABANDONED", 1)
    first, second = Results(), Results()
    wanted, forgotten = work("wanted", gated=True), work("forgotten", gated=True)
    pending(first, wanted)
    eventually(lambda: work.begun)
    pending(first, forgotten)
    eventually(lambda: pending(second, wanted) and work.ended)
    assert work.ended == ["forgotten"]
    work.gate.set()
    assert first.get(forgotten, wait=60).tolist() == [0]


def test_the_newest_question_goes_first_and_slow_work_holds_up_no_quick_work(work):
    cache = Results()
    pending(cache, work("running", gated=True, slow=True))
    eventually(lambda: work.begun)
    for name in ("old", "older", "newest"):
        assert pending(cache, work(name, slow=True)) is None
    cache.get(work("quick"), wait=60)
    work.gate.set()
    cache.get(work("newest", slow=True), wait=60)
    assert work.begun[:3] == ["running", "quick", "newest"]


def test_a_full_queue_refuses_until_its_readers_have_left(work, monkeypatch):
    cache, late = Results(), work("late", slow=True)
    monkeypatch.setattr(queues, "_LAPSED", 60)
    for name in range(5):
        pending(cache, work(name, gated=True, slow=True))
        eventually(lambda: work.begun)
    with pytest.raises(UnavailableError, match="busy"):
        cache.get(late, wait=0)
    monkeypatch.setattr(queues, "_LAPSED", 0)
    pending(cache, late)
    work.gate.set()
    cache.get(late, wait=60)
    assert work.begun == [0, "late"]


def test_only_half_of_the_threads_wait(work):
    server, job = Flask(__name__), work("a", gated=True)
    cache = Results(server)

    def download():
        with server.test_request_context(), suppress(UnavailableError):
            return cache.get(job).tolist()

    with ThreadPoolExecutor(4) as pool:
        requests = [pool.submit(download) for _ in range(4)]
        eventually(lambda: sum(request.done() for request in requests) == 2)
        work.gate.set()
    assert [request.result() for request in requests].count([0]) == 2


def test_the_caches_keep_to_their_size_and_drop_what_is_unused(entries, work, monkeypatch):
    monkeypatch.setenv("WAVEATLAS_CACHE_MB", "1")
    cache, held, main = Results(), work("held", size=300_000), work("main", size=300_000)
    cache.hold([work("bad", error=WaveAtlasError("No.")), held])
    for name in range(40):
        cache.get(main)
        cache.get(work(name, size=300_000 if name < 5 else 1))
        assert 0 < sum(len(content) for content, _ in entries()) <= 1_000_000
    for job in (held, main, work(0, size=300_000)):
        cache.get(job)
    assert [work.begun.count(name) for name in ("held", "main", 0)] == [1, 1, 2]


class Planted:
    def __init__(self, mark):
        self.mark = mark

    def __reduce__(self):
        return Path.touch, (self.mark,)


def test_damaged_or_pickled_entries_are_computed_again(entries, work, tmp_path):
    job, planted = work("a", size=200), Planted(tmp_path / "unpickled")
    expected = Results().get(job).tolist()
    ((whole, overwrite),) = entries()
    np.savez(objects := io.BytesIO(), values=np.array([planted]))
    np.savez(other := io.BytesIO(), other=np.zeros(1))
    flipped = whole[whole.index(b"PK") :].replace(bytes([100, 101]), bytes(2))
    contents = [whole[4:200], flipped, pickle.dumps(planted), b"!" + pickle.dumps(planted), objects.getvalue()]
    for content in (*contents, other.getvalue()):
        overwrite(content)
        assert Results().get(job).tolist() == expected
    assert len(work.begun) == 7
    assert not planted.mark.exists()


def test_uploads_never_go_to_redis(redis, work):
    assert Results().get(work("a"), keep=False, wait=60).tolist() == [0]
    assert redis.keys() == []


def test_it_works_with_no_redis_and_no_folder(home, work, monkeypatch):
    home.write_text("not a folder")
    monkeypatch.setenv("WAVEATLAS_REDIS_URL", f"redis://127.0.0.1:{free_port()}")
    cache = Results()
    assert [cache.get(work("a"), wait=wait).tolist() for wait in (60, None)] == [[0], [0]]
    assert work.begun == ["a"]


@pytest.mark.parametrize("name", ["WAVEATLAS_REDIS_URL", "WAVEATLAS_CACHE_MB"])
def test_a_bad_variable_is_named(name, monkeypatch):
    monkeypatch.setenv(name, "lots")
    with pytest.raises(WaveAtlasError, match=name):
        Results()


def test_a_command_sees_progress_leaves_no_thread_and_imports_no_dash(work):
    threads, seen = set(threading.enumerate()), []
    Results().get(work("a", gated=True), progress=lambda *step: (seen.append(step), work.gate.set()))
    assert seen == [(1, 4)]
    assert set(threading.enumerate()) <= threads
    script = "import sys, waveatlas.components.work.results as r; r.Results(); sys.exit('dash' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_after_a_refresh_and_a_restart_only_new_windows_are_computed(monkeypatch):
    dataset, calls = load(tidy(epidemics(8, 91))), []
    for date in ("2021-03-25", "2021-03-26"):
        Results().get(analysis_job(dataset.as_of(date), Settings()))
    monkeypatch.setattr(analysis, "group_window", lambda *inputs: calls.append(inputs) or group_window(*inputs))
    assert (len(Results().get(analysis_job(dataset, Settings())).ends), len(calls)) == (11, 1)
