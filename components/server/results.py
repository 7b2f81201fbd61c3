"""Analyses, computed once: in memory, and on disk for other workers and later runs."""

import hashlib
import io
import logging
import threading
import zipfile
from collections import OrderedDict
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from cachelib.serializers import BaseSerializer
from flask import Flask
from flask_caching import Cache

from waveatlas import analytics
from waveatlas.analytics import Settings
from waveatlas.analytics.data.dataset import Dataset
from waveatlas.analytics.groups.analysis import Progress, analyze_curves
from waveatlas.analytics.groups.curves import build_curves
from waveatlas.analytics.groups.result import Analysis
from waveatlas.analytics.home import home

_IN_MEMORY = 8
_ON_DISK = 200


class _Arrays(BaseSerializer):
    """Stores a dict of arrays as .npz, so that nothing in the cache is ever unpickled."""

    def dump(self, value: Any, f: IO[bytes], protocol: int = 0) -> None:
        np.savez(f, **(value if isinstance(value, dict) else {"count": value}))  # The cache counts its files.

    def load(self, f: IO[bytes]) -> Any:
        with suppress(ValueError, EOFError, zipfile.BadZipFile), np.load(io.BytesIO(f.read())) as arrays:
            return int(arrays["count"]) if "count" in arrays else dict(arrays)
        return None


@cache
def code_version() -> str:
    """A hash of the analysis code, so that a changed method never meets an old result."""
    files = sorted(Path(analytics.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def result_key(dataset: Dataset, settings: Settings) -> str:
    return hashlib.sha256(f"{dataset.fingerprint}{settings!r}{code_version()}".encode()).hexdigest()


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
        self._memory: OrderedDict[str, Analysis] = OrderedDict()
        self._computing = threading.Lock()

    def get(
        self, dataset: Dataset, settings: Settings, *, keep: bool = True, progress: Progress | None = None
    ) -> Analysis:
        """With `keep` off, nothing goes to disk: a deleted upload must leave nothing behind."""
        key = result_key(dataset, settings)
        with suppress(KeyError):
            self._memory.move_to_end(key)
            return self._memory[key]
        with self._computing:  # One analysis already uses every core.
            if key not in self._memory:
                curves = build_curves(dataset, settings)
                if arrays := self._disk.get(key):
                    self._memory[key] = Analysis(curves, **arrays)
                else:
                    self._memory[key] = analyze_curves(curves, progress=progress)
                    if keep:
                        self._disk.set(key, self._memory[key].arrays())
            analysis = self._memory[key]
            if len(self._memory) > _IN_MEMORY:
                self._memory.popitem(last=False)
        return analysis
