"""What workers and replicas share: results, short-lived notes, and who is computing what.

Nothing here can fail. Without Redis the disk serves, and without the disk each process works alone.
"""

import io
import logging
import os
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from flask import Flask

from waveatlas.analytics import WaveAtlasError

from .budget import MEGABYTE
from .disk_cache import DiskCache, Renewal
from .jobs import Arrays

if TYPE_CHECKING:
    from .redis_cache import RedisCache

T = TypeVar("T")
DEFAULT_MEGABYTES = 500
_REST = 5  # seconds before something that failed is tried again


def size_limit() -> int:
    text = os.environ.get("WAVEATLAS_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not text.isdecimal() or not int(text):
        raise WaveAtlasError(f"WAVEATLAS_CACHE_MB must be a whole number of megabytes, such as {DEFAULT_MEGABYTES}.")
    return int(text) * MEGABYTE


class SharedCache:
    def __init__(self, server: Flask, folder: Path, redis_url: str = "") -> None:
        self._limit = size_limit()
        self._caches: list[DiskCache | RedisCache] = [DiskCache(server, folder, self._limit)]
        self._faults: tuple[type[Exception], ...] = (OSError,)
        self._failed: dict[object, float] = {}
        if redis_url:  # Importing it takes a tenth of a second.
            from redis import RedisError

            from . import redis_cache

            self._caches.insert(0, redis_cache.RedisCache(server, redis_url, self._limit))
            self._faults += (RedisError,)

    def read(self, key: str) -> Arrays | None:
        """A damaged entry is as good as none: the archive's checksums give it away."""
        if packed := self._first(lambda cache: cache.read(key), None):
            with suppress(Exception), zipfile.ZipFile(io.BytesIO(packed)) as archive:
                return {
                    name.removesuffix(".npy"): np.lib.format.read_array(
                        io.BytesIO(archive.read(name)), allow_pickle=False
                    )
                    for name in archive.namelist()
                }
        return None

    def write(self, key: str, arrays: Arrays) -> None:
        np.savez(packed := io.BytesIO(), allow_pickle=False, **arrays)
        if packed.tell() <= self._limit:
            self._first(lambda cache: cache.write(key, packed.getvalue()), None, writes=True)

    def read_note(self, kind: str, key: str) -> str:
        return (self._first(lambda cache: cache.read_note(f"{kind}:{key}"), None) or b"").decode(errors="replace")

    def write_note(self, kind: str, key: str, text: str, seconds: int) -> None:
        self._first(lambda cache: cache.write_note(f"{kind}:{key}", text.encode(), seconds), None, writes=True)

    @contextmanager
    def claim(self, key: str) -> Iterator[Renewal | None]:
        """The sole right to compute `key`, as a function to call every second or so. None if another has it."""
        with ExitStack() as held:
            alone: Renewal | None = lambda: None  # noqa: E731
            yield self._first(lambda cache: held.enter_context(cache.claim(key)), alone)

    def _first(self, use: Callable[["DiskCache | RedisCache"], T], otherwise: T, *, writes: bool = False) -> T:
        """Use the first cache that works. A full disk can still be read and locked."""
        for cache in self._caches:
            ability = cache, writes and isinstance(cache, DiskCache)
            if time.monotonic() < self._failed.get(ability, 0):
                continue
            try:
                result = use(cache)
            except self._faults as error:
                if ability not in self._failed:
                    logging.getLogger(__name__).warning("Going on without the %s: %s", type(cache).__name__, error)
                self._failed[ability] = time.monotonic() + _REST
            else:
                self._failed.pop(ability, None)
                return result
        return otherwise
