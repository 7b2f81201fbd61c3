"""Files that have been uploaded but not yet analysed. They are on disk, so that any worker can go on.

A line list has a row for each person, so it is kept only while somebody is working on it.
"""

import atexit
import hashlib
import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import IO

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.dataset import store
from waveatlas.analytics.errors import printable
from waveatlas.analytics.home import home, replacing
from waveatlas.analytics.reading.files import limits
from waveatlas.analytics.reading.files.opening import open_bytes
from waveatlas.analytics.reading.files.tables import Table

from . import upload_quota

_KEPT_SECONDS = 24 * 3600  # after a draft's last use: long enough to come back to it the next morning
_LINE_LIST_SECONDS = 15 * 60  # for when the browser could not say that it had left the form
_LONGEST_NAME = 200
_CHUNK_BYTES = 1 << 20


class Role(StrEnum):
    COUNTS = "counts"
    POPULATION = "population"
    SHAPES = "shapes"


@dataclass(frozen=True)
class DraftFile:
    """The content is `ID.bin`. What is known of it is `ID.json`, which is written once the file is accepted."""

    path: Path
    name: str  # as the user knows it; never a path
    sha256: str
    size: int
    role: Role = Role.COUNTS
    is_line_list: bool = False

    @staticmethod
    def at(path: Path) -> "DraftFile | None":
        try:
            about = json.loads(path.with_suffix(".json").read_bytes())
        except FileNotFoundError:  # It is still arriving, or has just been removed.
            return None
        return DraftFile(path, **about | {"role": Role(about["role"])})

    @property
    def id(self) -> str:
        return self.path.stem

    def keep(self) -> None:
        about = {name: value for name, value in vars(self).items() if name != "path"}
        with replacing(self.path.with_suffix(".json")) as scratch:
            scratch.write_text(json.dumps(about))
        if self.is_line_list:
            atexit.register(self.remove)  # A server that has been stopped cannot expire it.

    def content(self) -> bytes:
        try:
            os.utime(self.path)  # It expires only once it is no longer used.
            return self.path.read_bytes()
        except FileNotFoundError:
            raise WaveAtlasError(f"{self.name} is no longer on the server. Drop it again.") from None

    def tables(self, encoding: str = "") -> list[Table]:
        return open_bytes(self.name, self.content(), encoding)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self.path.with_suffix(".json").unlink(missing_ok=True)


class Draft:
    """Only the uploader learns a draft's random name, so knowing it is the permission to use it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = _drafts() / str(name)
        if not re.fullmatch(r"[0-9a-f]{32}", str(name)) or not self.folder.is_dir():
            raise WaveAtlasError("This upload has expired. Drop the file again.")
        os.utime(self.folder)

    @staticmethod
    def start() -> "Draft":
        name = secrets.token_hex(16)
        _drafts().mkdir(parents=True, exist_ok=True, mode=0o700)
        (_drafts() / name).mkdir()
        return Draft(name)

    def receive(self, file_name: str, stream: IO[bytes]) -> DraftFile:
        """Write a file to disk. It joins the draft only through `attach`."""
        name = printable(PureWindowsPath(file_name).name[-_LONGEST_NAME:]) or "upload.csv"
        path = self.folder / f"{time.time_ns()}.bin"
        digest = hashlib.sha256()
        room = upload_quota.room()
        try:
            with path.open("wb") as file:
                while chunk := stream.read(_CHUNK_BYTES):
                    limits.check_bytes(name, file.tell() + len(chunk))
                    upload_quota.check(file.tell() + len(chunk), room)
                    file.write(chunk)
                    digest.update(chunk)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        return DraftFile(path, name, digest.hexdigest(), path.stat().st_size)

    def attach(self, file: DraftFile, *, beside: bool = False) -> None:
        """It replaces the files in its role. Counts may instead go `beside` those that have other names."""
        replaced = self.files(file.role)
        if beside and file.role is Role.COUNTS:
            replaced = [other for other in replaced if other.name == file.name]
        file.keep()
        for other in replaced:
            other.remove()

    def files(self, role: Role | None = None) -> list[DraftFile]:
        """In the order in which they came."""
        files = filter(None, map(DraftFile.at, sorted(self.folder.glob("*.bin"))))
        return [file for file in files if role in (None, file.role)]

    def tables(self, role: Role, encoding: str = "") -> list[Table]:
        return [table for file in self.files(role) for table in file.tables(encoding)]

    def digests(self) -> list[str]:
        """The SHA-256 of each file of counts, by which its other copies are found."""
        return [file.sha256 for file in self.files(Role.COUNTS)]

    def remove_line_lists(self) -> None:
        for file in self.files():
            if file.is_line_list:
                file.remove()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _drafts() -> Path:
    return home() / "drafts"


def remove_copies(digests: Collection[str]) -> None:
    """Remove these files from every draft, and any draft that held nothing else."""
    for path in list(_drafts().glob("*/*.bin")):
        if (file := DraftFile.at(path)) and file.sha256 in digests:
            file.remove()
            with suppress(OSError):
                path.parent.rmdir()


def delete_upload(receipt: store.Receipt) -> None:
    """Delete a stored dataset, and every copy of the files that it was read from."""
    remove_copies(store.delete(receipt))


def remove_expired() -> None:
    for path in list(_drafts().glob("*/*.bin")):
        if _is_older(path, _LINE_LIST_SECONDS):
            file = DraftFile.at(path)
            if file is None:  # It never arrived whole, and may be a line list too.
                path.unlink(missing_ok=True)
            elif file.is_line_list:
                file.remove()
    for folder in list(_drafts().glob("*")):
        if _is_older(folder, _KEPT_SECONDS):
            shutil.rmtree(folder, ignore_errors=True)


def _is_older(path: Path, seconds: float) -> bool:
    try:
        return path.stat().st_mtime < time.time() - seconds
    except FileNotFoundError:
        return False
