"""The cache that the workers of one machine share: a folder."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from cachelib.serializers import BaseSerializer
from filelock import FileLock, Timeout
from flask_caching.backends.filesystemcache import FileSystemCache

from .budget import files_in, remove, surplus

SMALLEST_ENTRY = 128_000  # bytes that an entry counts as, which bounds their number too
_NOTES_SWEPT = 600  # seconds; longer than any note lives
Renewal = Callable[[], object]


class Verbatim(BaseSerializer):
    """Stores bytes as they are. The default would unpickle whatever it found in the cache."""

    def dump(self, value: Any, f: IO[bytes], protocol: int = 0) -> None:
        f.write(value)

    def load(self, f: IO[bytes]) -> bytes:
        return f.read()

    def dumps(self, value: bytes, protocol: int = 0) -> bytes:
        return value

    def loads(self, bvalue: bytes | None) -> bytes | None:
        return bvalue


class _Files(FileSystemCache):
    serializer: Any = Verbatim()

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with suppress(OSError):  # Each write tries again.
            super().__init__(str(folder), threshold=0, default_timeout=0)

    def touch(self, key: str) -> None:
        with suppress(OSError):
            os.utime(self._get_filename(key))

    def write(self, key: str, value: bytes, seconds: int = 0) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self.set(key, value, seconds):
            remove(self.folder.glob(f"*{self._fs_transaction_suffix}"))  # A failed write leaves its part behind.
            raise OSError(f"cannot write in {self.folder}")


class DiskCache:
    def __init__(self, folder: Path, limit: int) -> None:
        self._results, self._notes, self._limit = _Files(folder), _Files(folder / "notes"), limit

    def read(self, key: str) -> bytes | None:
        self._results.touch(key)
        return self._results.get(key) or None

    def write(self, key: str, value: bytes) -> None:
        self._results.write(key, value)
        remove(surplus(files_in(self._results.folder), self._limit, least=SMALLEST_ENTRY))

    def read_note(self, key: str) -> bytes | None:
        return self._notes.get(key) or None

    def write_note(self, key: str, value: bytes, seconds: int) -> None:
        self._notes.write(key, value, seconds + 1)  # Its clock rounds down.

    @contextmanager
    def claim(self, key: str) -> Iterator[Renewal | None]:
        """The system releases the lock of a process that dies, so it needs no renewal."""
        folder = self._notes.folder
        lock = FileLock(folder / f"{key}.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            yield None
            return
        try:
            yield lambda: None
        finally:
            old = [file for touched, _, file in files_in(folder) if touched < time.time() - _NOTES_SWEPT]
            remove([Path(lock.lock_file), *(file for file in old if file.suffix != ".lock")])
            lock.release()
