"""A queue of work with a cap, in which what was asked for last goes first."""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from .jobs import UnavailableError

ABANDONED = 4  # seconds without a question, after which work is dropped
BUSY = "The atlas is busy with other readers’ settings. Please try again in a minute."
_LAPSED = 1.5  # seconds without a question, after which waiting work gives up its place in a full queue


def give_way() -> None:
    """Let requests have the processor before this thread and those it starts. Only Linux can do so by thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)


@dataclass(eq=False)
class Task:
    work: Callable[["Task"], object]
    asked: float = field(default_factory=time.monotonic)
    fraction: float | None = None  # None until it is being computed
    over: threading.Event = field(default_factory=threading.Event)

    @property
    def unasked(self) -> float:
        return time.monotonic() - self.asked


class WorkQueue:
    """No thread starts before the first task, so an unused queue survives a fork."""

    def __init__(self, threads: int, places: int) -> None:
        self._pool = ThreadPoolExecutor(threads, "queue", initializer=give_way)
        self._room = threads + places
        self._waiting: dict[str, Task] = {}
        self._running: dict[str, Task] = {}
        self._lock = threading.Lock()

    def find(self, key: str) -> Task | None:
        """The task, if it is here. Asking keeps it alive."""
        with self._lock:
            if task := self._running.get(key) or self._waiting.get(key):
                task.asked = time.monotonic()
        return task

    def add(self, key: str, work: Callable[[Task], object]) -> Task:
        with self._lock:
            if task := self._running.get(key) or self._waiting.get(key):
                return task
            if self._is_full():
                self._drop(_LAPSED)
            if self._is_full():
                raise UnavailableError(BUSY)
            task = self._waiting[key] = Task(work)
        self._pool.submit(self._run_next)
        return task

    def _is_full(self) -> bool:
        return len(self._waiting) + len(self._running) >= self._room

    def _drop(self, seconds: float) -> None:
        for key in [key for key, task in self._waiting.items() if task.unasked > seconds]:
            self._waiting.pop(key).over.set()

    def _run_next(self) -> None:
        with self._lock:
            self._drop(ABANDONED)
            if not self._waiting:
                return
            key = max(self._waiting, key=lambda key: self._waiting[key].asked)
            task = self._running[key] = self._waiting.pop(key)
        try:
            task.work(task)
        finally:
            with self._lock:
                del self._running[key]
            task.over.set()
