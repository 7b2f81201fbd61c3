"""Each job's result, computed once however many readers, workers and replicas ask for it."""

import logging
import math
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
from cachetools import TTLCache
from flask import Flask, has_request_context, request

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.dataset import store
from waveatlas.analytics.errors import out_of_memory
from waveatlas.analytics.home import home
from waveatlas.analytics.progress import Progress, unwatched

from .jobs import Job, PendingError, UnavailableError
from .memory import Memory
from .queues import ABANDONED, BUSY, Task, WorkQueue
from .shared import SharedCache, size_limit

T = TypeVar("T")
_TICK = 0.1  # seconds between looks at work that another process is doing
_HEARTBEAT = 0.3  # seconds between signs of life from running work
_USUAL_THREADS = 4  # of a server that does not say
_GIVING_WAY = 5  # ticks that each step of slow work pauses, at most, while a reader waits for quick work
_HOLDING_BACK = 50  # the same, before each of the host's own jobs
_PROGRESS_KEPT = 2  # seconds; the progress of a dead worker must not be shown for long
_FAILURE_KEPT = 60  # seconds before failed work is tried again
_FAILURES = {"refused": WaveAtlasError, "failed": UnavailableError}
_FAILED = "The atlas could not work this out. Please try again in a minute."
_MISSING: Any = object()


@dataclass(frozen=True)
class _Shelf:
    memory: Memory
    shared: SharedCache


class Results:
    """With no `server`, as on the command line, this is a cache that the server shares."""

    def __init__(self, server: Flask | None = None) -> None:
        server = server or Flask(__name__)
        self._uploads_folder = home() / "cache" / "uploads"
        redis_url = os.environ.get("WAVEATLAS_REDIS_URL", "")
        self._public = _Shelf(Memory(size_limit()), SharedCache(server, home() / "cache", redis_url))
        self._private = _Shelf(Memory(size_limit()), SharedCache(server, self._uploads_folder))
        self._uploads: set[str] = set()  # those that the private shelf may hold results of
        self._held: dict[str, Any] = {}
        self._failures: TTLCache[str, str] = TTLCache(1000, _FAILURE_KEPT)
        self._restoring: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._quick, self._slow = WorkQueue(threads=2, places=16), WorkQueue(threads=1, places=4)
        # Only half of a server's threads may wait for results, so that cached pages always find one.
        self._seats = threading.Semaphore(server.config.get("THREADS", _USUAL_THREADS) // 2)

    def get(self, job: Job[T], *, keep: bool = True, wait: float | None = None, progress: Progress = unwatched) -> T:
        """The result, or `PendingError` after `wait` seconds. Work that nobody asks about again is cancelled.

        With `wait` None outside a request, the caller's own thread computes, calls `progress`, and gets any
        exception as it was raised. `keep` is off for an uploaded dataset: see `forget_deleted_uploads`.
        """
        shelf = self._public if keep else self._private
        if (result := self._remembered(job.key, shelf)) is not _MISSING:
            return cast(T, result)
        if wait is None and not has_request_context():
            while (result := self._produce(job, shelf, progress)) is _MISSING:
                if fraction := self._fraction(job.key, shelf):
                    progress(round(fraction * 100), 100)
                time.sleep(_TICK)
            return cast(T, result)
        return self._await(job, shelf, wait)

    def hold(self, jobs: Iterable[Job[Any]]) -> None:
        """Compute the host's own jobs in turn, and keep them in memory whatever readers ask for."""
        held: dict[str, Any] = {}
        for job in jobs:
            self._give_way(_HOLDING_BACK)
            try:
                held[job.key] = self._held[job.key] = self.get(job)
            except WaveAtlasError:
                continue  # Its page says why.
            except Exception:
                logging.getLogger(__name__).exception("%s failed", job.title)
        self._held = held

    def forget_deleted_uploads(self) -> None:
        """Uploads' results have a folder of their own and never go to Redis. Deleting an upload empties it."""
        with self._lock:
            if not self._uploads or self._uploads <= store.stored_ids():
                return
            self._uploads = set()
        self.forget_uploads()

    def forget_uploads(self) -> None:
        self._private.memory.clear()
        shutil.rmtree(self._uploads_folder, ignore_errors=True)

    def _await(self, job: Job[T], shelf: _Shelf, wait: float | None) -> T:
        key, queue = job.key, self._slow if job.slow else self._quick
        with self._seat(wait) as seconds:
            deadline = time.monotonic() + seconds
            while True:
                task = queue.find(key)
                if (result := self._restored(job, shelf)) is not _MISSING:
                    return cast(T, result)
                self._raise_failure(key, shelf)
                shelf.shared.write_note("wanted", key, "yes", ABANDONED)
                fraction = task.fraction if task and task.fraction is not None else self._fraction(key, shelf)
                if not task and fraction is None:
                    task = queue.add(key, lambda task: self._run(job, shelf, task))
                if (left := deadline - time.monotonic()) <= 0:
                    raise UnavailableError(BUSY) if wait is None else PendingError(job.title, fraction)
                if task:
                    task.over.wait(min(left, 2 * _TICK))
                else:
                    time.sleep(min(left, _TICK))

    @contextmanager
    def _seat(self, wait: float | None) -> Iterator[float]:
        """How long this request may wait: not at all if too many are waiting, or if it has the only thread."""
        environ = request.environ if has_request_context() else {}
        only_thread = "gunicorn.socket" in environ and not environ["wsgi.multithread"]
        if (only_thread and wait is not None) or not self._seats.acquire(blocking=False):
            yield 0
            return
        try:
            yield math.inf if wait is None else wait
        finally:
            self._seats.release()

    def _run(self, job: Job[Any], shelf: _Shelf, task: Task) -> None:
        """A reader's job, on a thread of its queue."""
        key = job.key

        def progress(done: int, total: int) -> None:
            task.fraction = done / max(total, 1)
            if task.unasked > ABANDONED:
                if not shelf.shared.read_note("wanted", key):
                    raise CancelledError
                task.asked = time.monotonic() - ABANDONED + _HEARTBEAT

        def fail(error: Exception) -> None:
            if isinstance(error, WaveAtlasError):
                note = f"refused {error.template}"
            else:
                note = f"failed {_FAILED}"
                logging.getLogger(__name__).error("%s failed", job.title, exc_info=error)
            with self._lock:
                self._failures[key] = note
            shelf.shared.write_note("failure", key, note, _FAILURE_KEPT)

        try:
            if not self._failure(key, shelf) and self._produce(job, shelf, progress) is _MISSING:
                time.sleep(_TICK)  # Another process has it, and is about to say so.
        except CancelledError:
            pass
        except MemoryError:
            fail(out_of_memory())
        except Exception as error:
            fail(error)

    def _produce(self, job: Job[Any], shelf: _Shelf, progress: Progress) -> Any:
        """The result, computed on this thread if need be, or `_MISSING` while another is computing it."""
        key, fraction = job.key, 0.0

        def report(done: int, total: int) -> None:
            nonlocal fraction
            fraction = done / max(total, 1)
            progress(done, total)
            if job.slow:
                self._give_way(_GIVING_WAY)

        if (result := self._restored(job, shelf)) is not _MISSING:
            return result
        with shelf.shared.claim(key) as renew:
            if (result := self._restored(job, shelf)) is not _MISSING or not renew:
                return result

            def beat() -> None:
                renew()
                shelf.shared.write_note("progress", key, str(fraction), _PROGRESS_KEPT)
                if not job.slow:
                    self._public.shared.write_note("running", "quick", "yes", 1)

            with self._noting_uploads(shelf), _repeating(beat):
                last = shelf.shared.read(job.series_key) if job.update else None
                earlier = shelf.shared.read(str(last["key"])) if last else None
                arrays = job.update(earlier, report) if job.update and earlier else job.compute(report)
                result = shelf.memory[key] = job.restore(arrays)
                shelf.shared.write(key, arrays)
                if job.update:
                    shelf.shared.write(job.series_key, {"key": np.array(key)})
        return result

    def _give_way(self, ticks: int) -> None:
        for _ in range(ticks):
            if not self._public.shared.read_note("running", "quick"):
                break
            time.sleep(_TICK)

    def _remembered(self, key: str, shelf: _Shelf) -> Any:
        with suppress(KeyError):
            return self._held[key]
        with suppress(KeyError):
            return shelf.memory[key]
        return _MISSING

    def _restored(self, job: Job[Any], shelf: _Shelf) -> Any:
        key = job.key
        with self._lock:
            restoring = self._restoring.setdefault(key, threading.Lock())
        with restoring:
            if (result := self._remembered(key, shelf)) is _MISSING and (arrays := shelf.shared.read(key)) is not None:
                with suppress(Exception), self._noting_uploads(shelf):  # Whatever does not restore is computed again.
                    result = shelf.memory[key] = job.restore(arrays)
        return result

    @contextmanager
    def _noting_uploads(self, shelf: _Shelf) -> Iterator[None]:
        """Listed before the work and noted after it, so that an upload deleted meanwhile is not missed."""
        uploads = store.stored_ids() if shelf is self._private else set()
        try:
            yield
        finally:
            with self._lock:
                self._uploads |= uploads

    def _failure(self, key: str, shelf: _Shelf) -> str:
        with self._lock:
            note = self._failures.get(key)
        return note or shelf.shared.read_note("failure", key)

    def _raise_failure(self, key: str, shelf: _Shelf) -> None:
        kind, _, message = self._failure(key, shelf).partition(" ")
        if kind in _FAILURES:
            raise _FAILURES[kind](message)

    @staticmethod
    def _fraction(key: str, shelf: _Shelf) -> float | None:
        """How far whoever is computing it has got, or None if nobody is."""
        with suppress(ValueError):
            return float(shelf.shared.read_note("progress", key))
        return None


@contextmanager
def _repeating(action: Callable[[], None]) -> Iterator[None]:
    """Call `action` until the block ends, on a thread that does not outlive it."""
    over = threading.Event()

    def repeat() -> None:
        while not over.wait(_HEARTBEAT):
            action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
