"""Real workers and replicas: each analysis is computed once, and readers get right answers whatever breaks."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count, cycle

import numpy as np
import pytest
import requests
from hosting.servers import eventually, free_port, redis_server, running
from made_up import tidy

from waveatlas.analytics import Settings, analyze, load
from waveatlas.analytics.dataset import file_format, store
from waveatlas.components.text.formats import percent
from waveatlas.components.work.queues import BUSY

COUNTS = {f"P{n}": np.random.default_rng(n).poisson(3**n, 90) for n in range(1, 9)}
TABLE = tidy(COUNTS)
WINDOWS = count(22)  # Each is cold when it is first used.


class Site:
    """Servers that show one file."""

    def __init__(self, folder):
        self.folder, self.data, self.addresses = folder, folder / "data.csv", []
        TABLE.to_csv(self.data, index=False)

    @contextmanager
    def server(self, home="home", **environment):
        command = "tests/hosting/watched.py", "serve", "--port", 0, "--data", self.data
        with running(*command, WATCH=self.folder, WAVEATLAS_HOME=self.folder / home, **environment) as address:
            self.addresses.append(address)
            yield address
            self.addresses.remove(address)

    @contextmanager
    def held(self):
        (self.folder / "hold").touch()
        try:
            yield
        finally:
            (self.folder / "hold").unlink()

    def computers(self, window, metric="cases"):
        """The process of each time that this analysis was begun."""
        lines = [line.split() for line in (self.folder / "computed").read_text().splitlines()]
        return [int(process) for *what, process in lines if what == [metric, str(window)]]


def ask(address, **params):
    return requests.get(f"{address}/timeline.json", params, timeout=60)


def answer(address, **params):
    """Ask as the page does, until the result is there."""

    def once():
        response = ask(address, **params)
        assert response.status_code in (200, 503)
        return response.ok and response

    return eventually(once)


def assert_right(response, window, table=TABLE):
    expected = analyze(load(table), Settings(window=window)).transition_index
    assert response.json()["layers"]["index"]["values"] == ["|".join(map(percent, row)) for row in expected.tolist()]


def from_each_worker(addresses, request):
    """A response from both workers of each server."""
    responses = {}

    def from_more():
        for response in pool.map(request, addresses * 4):
            responses[response.headers["X-Worker"]] = response
        return len(responses) == 2 * len(addresses)

    with ThreadPoolExecutor(8) as pool:
        eventually(from_more)
    return responses.values()


def assert_right_everywhere(site, window):
    for response in from_each_worker(site.addresses, lambda address: answer(address, window=window)):
        assert_right(response, window)


@pytest.fixture(scope="module")
def one_server(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("disk"))
    with site.server():
        yield site


@pytest.fixture(scope="module")
def replicas(tmp_path_factory):
    """Two servers that share nothing but Redis."""
    site, port = Site(tmp_path_factory.mktemp("redis")), free_port()
    with ExitStack() as stack:
        site.start_redis = lambda: stack.enter_context(redis_server(port, site.folder))
        site.redis = site.start_redis()
        for home in ("first", "second"):
            stack.enter_context(site.server(home, WAVEATLAS_REDIS_URL=f"redis://127.0.0.1:{port}"))
        yield site


@pytest.fixture(params=["one_server", "replicas"])
def site(request):
    return request.getfixturevalue(request.param)


def test_the_default_view_is_computed_once_before_the_server_is_healthy(site):
    assert {requests.get(f"{address}/healthz", timeout=60).text for address in site.addresses} == {"OK"}
    with site.held():
        assert all(response.ok for response in from_each_worker(site.addresses, ask))
    assert len(site.computers(21)) == 1


def test_twenty_cold_requests_compute_once(site):
    window, addresses = next(WINDOWS), cycle(site.addresses)
    with ThreadPoolExecutor(20) as pool:
        with site.held():
            answers = [pool.submit(answer, next(addresses), window=window) for _ in range(20)]
            waiting = from_each_worker(site.addresses, lambda address: ask(address, window=window))
            assert {(response.status_code, response.headers["Retry-After"]) for response in waiting} == {(503, "1")}
        assert len({future.result().text for future in answers}) == 1
    assert_right_everywhere(site, window)
    assert len(site.computers(window)) == 1


def test_another_worker_takes_over_from_one_that_is_killed(site):
    window = next(WINDOWS)
    with site.held():
        assert ask(site.addresses[0], window=window).status_code == 503
        (victim,) = eventually(lambda: site.computers(window))
        os.kill(victim, signal.SIGKILL)
    assert_right_everywhere(site, window)
    assert len(set(site.computers(window))) == len(site.computers(window)) == 2


def test_redis_stops_in_mid_computation_and_comes_back(replicas):
    during, without = next(WINDOWS), next(WINDOWS)
    with replicas.held():
        assert ask(replicas.addresses[0], window=during).status_code == 503
        replicas.redis.terminate()
        replicas.redis.wait()
    assert_right_everywhere(replicas, during)
    assert_right_everywhere(replicas, without)
    assert len(replicas.computers(without)) == 2  # Each replica's workers share its disk.
    replicas.redis = replicas.start_redis()

    def shared_again():
        before, step = len(replicas.computers(20)), next(steps)
        from_each_worker(replicas.addresses, lambda address: answer(address, window=20, step=step))
        return len(replicas.computers(20)) == before + 1

    steps = count(1)
    eventually(shared_again)


def test_a_flood_is_refused_politely_while_cached_pages_are_served(one_server):
    (address,) = one_server.addresses
    with ThreadPoolExecutor(60) as pool, one_server.held():
        flood = [pool.submit(ask, address, window=70, step=step) for step in range(1, 61)]
        eventually(lambda: any(each.done() and BUSY in each.result().text for each in flood))
        assert all(response.ok for response in from_each_worker([address], ask))
        assert {each.result().status_code for each in flood} == {503}
    assert_right(answer(address, window=71), 71)


def test_cache_files_cut_short_and_then_a_full_disk(tmp_path, home):
    site, receipt = Site(tmp_path), store.save(load(TABLE))
    stored = store.stored_file(receipt.id).read_bytes()
    with site.server() as address:
        answer(address, window=30)
    for file in filter(os.path.isfile, (home / "cache").iterdir()):
        file.write_bytes(file.read_bytes()[:-100])
    before = set(home.rglob("*.zip"))

    with site.server(LARGEST_FILE=1000, WAVEATLAS_UPLOAD_TOKEN="secret") as address:
        for window in (21, 30, 31):
            assert_right_everywhere(site, window)
        assert_right(answer(address, data=receipt.id), 21)
        refused = requests.post(f"{address}/upload", TABLE.to_csv(), headers={"X-Upload-Key": "secret"}, timeout=60)
        assert (refused.status_code, refused.json()) == (507, {"error": "The server could not store the file."})
    assert len(site.computers(30)) > 1
    assert store.stored_file(receipt.id).read_bytes() == stored
    assert set(home.rglob("*.zip")) == before
    assert all(file_format.read(file)[0].fingerprint == load(TABLE).fingerprint for file in before)
    assert list(home.rglob("*.__wz_cache")) == []


def test_waitress_serves_and_refreshed_data_is_computed_unasked(tmp_path):
    site, refreshed = Site(tmp_path), TABLE.assign(new_deaths=TABLE["new_cases"] // 3)
    with site.server(WITHOUT="gunicorn") as address:
        assert "gunicorn" not in answer(address).headers.get("Server", "")
        refreshed.to_csv(tmp_path / "new.csv", index=False)
        (tmp_path / "new.csv").replace(site.data)
        eventually(lambda: site.computers(21, "deaths"))
        assert_right(answer(address), 21, refreshed)
    assert len(site.computers(21)) == 2


def test_workers_share_an_uploads_results_until_it_is_deleted(one_server, monkeypatch):
    home, window = one_server.folder / "home", next(WINDOWS)
    monkeypatch.setenv("WAVEATLAS_HOME", str(home))
    receipt = store.save(load(TABLE.assign(new_cases=TABLE["new_cases"] + 1)))
    from_each_worker(one_server.addresses, lambda address: answer(address, data=receipt.id, window=window))
    assert len(one_server.computers(window)) == 1
    assert any((home / "cache" / "uploads").iterdir())
    store.delete(receipt)
    eventually(lambda: not (home / "cache" / "uploads").exists())
