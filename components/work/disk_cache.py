"""The cache that the workers of one machine share: a folder."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from cachelib import BaseCache
from filelock import FileLock, Timeout
from flask import Flask

from .backends import open_backend
from .budget import files_in, remove, surplus

SMALLEST_ENTRY = 128_000  # bytes that an entry counts as, which bounds their number too
_NOTES_SWEPT = 600  # seconds; longer than any note lives
_FILE_HASH = hashlib.sha256  # of its key, names an entry's file
_LOCK = ".lock"
Renewal = Callable[[], object]


class _Folder:
    """Flask-Caching's file system cache. It limits only the number of files, so their bytes are limited here."""

    def __init__(self, server: Flask, path: Path) -> None:
        self._server, self.path = server, path

    @cached_property
    def _cache(self) -> BaseCache:
        """Opening it makes the folder, which may fail, and is then tried again at the next use."""
        config = {"CACHE_DIR": str(self.path), "CACHE_THRESHOLD": 0, "CACHE_FILE_HASH_METHOD": _FILE_HASH}
        return open_backend(self._server, CACHE_TYPE="FileSystemCache", **config)

    def read(self, key: str) -> bytes | None:
        return self._cache.get(key) or None

    def write(self, key: str, value: bytes, seconds: int = 0) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        if not self._cache.set(key, value, seconds):
            # A failed write leaves its part behind. Entries have no extension, and locks must stay.
            remove(file for file in self.path.glob("*.*") if file.suffix != _LOCK)
            raise OSError(f"cannot write in {self.path}")

    def mark_used(self, key: str) -> None:
        with suppress(OSError):
            os.utime(self.path / _FILE_HASH(key.encode()).hexdigest())


class DiskCache:
    def __init__(self, server: Flask, folder: Path, limit: int) -> None:
        self._results = _Folder(server, folder)
        self._notes = _Folder(server, folder / "notes")
        self._limit = limit

    def read(self, key: str) -> bytes | None:
        self._results.mark_used(key)
        return self._results.read(key)

    def write(self, key: str, value: bytes) -> None:
        self._results.write(key, value)
        remove(surplus(files_in(self._results.path), self._limit, least=SMALLEST_ENTRY))

    def read_note(self, key: str) -> bytes | None:
        return self._notes.read(key)

    def write_note(self, key: str, value: bytes, seconds: int) -> None:
        self._notes.write(key, value, seconds + 1)  # Its clock rounds down.

    @contextmanager
    def claim(self, key: str) -> Iterator[Renewal | None]:
        """The system releases the lock of a process that dies, so it needs no renewal."""
        folder = self._notes.path
        lock = FileLock(folder / f"{key}{_LOCK}", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            yield None
            return
        try:
            yield lambda: None
        finally:
            old = [file for touched, _, file in files_in(folder) if touched < time.time() - _NOTES_SWEPT]
            remove([Path(lock.lock_file), *(file for file in old if file.suffix != _LOCK)])
            lock.release()
