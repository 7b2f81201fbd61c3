"""Analyses, computed once: in memory, and on disk for other workers and later runs."""

import io
import logging
import threading
import zipfile
from collections import OrderedDict
from contextlib import suppress
from typing import IO, Any, TypeVar

import numpy as np
from cachelib.serializers import BaseSerializer
from flask import Flask
from flask_caching import Cache

from waveatlas.analytics.home import home
from waveatlas.analytics.progress import unwatched

from ..jobs import Job

T = TypeVar("T")
_IN_MEMORY = 24
_ON_DISK = 200


class _Arrays(BaseSerializer):
    """Stores a dict of arrays as .npz, so that nothing in the cache is ever unpickled."""

    def dump(self, value: Any, f: IO[bytes], protocol: int = 0) -> None:
        np.savez(f, **(value if isinstance(value, dict) else {"count": value}))  # The cache counts its files.

    def load(self, f: IO[bytes]) -> Any:
        with suppress(ValueError, EOFError, zipfile.BadZipFile), np.load(io.BytesIO(f.read())) as arrays:
            return int(arrays["count"]) if "count" in arrays else dict(arrays)
        return None


class Results:
    def __init__(self, server: Flask) -> None:
        config = {
            "CACHE_TYPE": "FileSystemCache",
            "CACHE_DIR": str(home() / "cache"),
            "CACHE_THRESHOLD": _ON_DISK,
            "CACHE_DEFAULT_TIMEOUT": 0,
            "CACHE_SERIALIZER": _Arrays,
        }
        try:
            self._disk = Cache(server, config=config)
        except OSError as error:
            logging.getLogger(__name__).warning("Results will not be kept between runs: %s", error)
            self._disk = Cache(server, config={"CACHE_TYPE": "NullCache", "CACHE_NO_NULL_WARNING": True})
        self._memory: OrderedDict[str, Any] = OrderedDict()
        self._computing = threading.Lock()

    def get(self, job: Job[T], *, keep: bool = True, wait: float | None = None) -> T:
        """With `keep` off, nothing goes to disk: a deleted upload must leave nothing behind."""
        key = job.key
        with suppress(KeyError):
            self._memory.move_to_end(key)
            return self._memory[key]
        with self._computing:  # One analysis already uses every core.
            if key not in self._memory:
                if not (arrays := self._disk.get(key)):
                    arrays = job.compute(unwatched)
                    if keep:
                        self._disk.set(key, arrays)
                self._memory[key] = job.restore(arrays)
            result = self._memory[key]
            if len(self._memory) > _IN_MEMORY:
                self._memory.popitem(last=False)
        return result
