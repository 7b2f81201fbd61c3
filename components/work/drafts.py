"""Files that have been uploaded but not yet analysed. They are on disk, so that any worker can go on."""

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import IO

from waveatlas.analytics import ReadOptions, WaveAtlasError
from waveatlas.analytics.dataset import store
from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.dataset.shapes import Shapes
from waveatlas.analytics.home import home, replacing
from waveatlas.analytics.reading.files import limits
from waveatlas.analytics.reading.files.tables import Table, open_bytes
from waveatlas.analytics.reading.loading import read_tables
from waveatlas.analytics.reading.places.shape_matching import match_shapes

ROLES = ("counts", "population", "shapes")
_KEPT_SECONDS = 24 * 3600


class Draft:
    """Only the uploader learns a draft's random name, so knowing it is the permission to use it."""

    def __init__(self, name: str) -> None:
        self.name, self._folder = name, home() / "drafts" / str(name)
        if not re.fullmatch(r"[0-9a-f]{32}", str(name)) or not self._folder.is_dir():
            raise WaveAtlasError("This upload has expired. Drop the file again.")

    @staticmethod
    def start() -> "Draft":
        drafts, name = home() / "drafts", secrets.token_hex(16)
        drafts.mkdir(parents=True, exist_ok=True, mode=0o700)
        (drafts / name).mkdir()
        return Draft(name)

    def add(self, role: str, file_name: str, stream: IO[bytes]) -> None:
        """Counts can come in several files; populations and shapes replace the last. The name is never a path."""
        file_name = PureWindowsPath(file_name).name[-200:] or "upload.csv"
        stem = self._folder / (f"counts-{time.time_ns()}" if role == "counts" else role)
        digest = hashlib.sha256()
        with replacing(stem.with_suffix(".bin")) as scratch, scratch.open("wb") as file:
            while chunk := stream.read(1 << 20):
                limits.check_bytes(file_name, file.tell() + len(chunk))
                file.write(chunk)
                digest.update(chunk)
            stem.with_suffix(".sha256").write_text(digest.hexdigest())
            stem.with_suffix(".name").write_text(file_name, encoding="utf-8")

    def _files(self, role: str) -> list[tuple[str, Path]]:
        return [
            (file.with_suffix(".name").read_text(encoding="utf-8"), file)
            for file in sorted(self._folder.glob(f"{role}*.bin"))
        ]

    def tables(self, role: str) -> list[Table]:
        return [table for name, file in self._files(role) for table in open_bytes(name, file.read_bytes())]

    def read(self, options: ReadOptions) -> Dataset:
        dataset = read_tables(self.tables("counts"), options, self.tables("population"))
        if not dataset.series:
            raise WaveAtlasError("This file holds facts about places, but no counts by date.")
        if len(dataset.dates) < 3:
            raise WaveAtlasError("Comparing curves needs at least three dates.")
        return dataset

    def shapes(self, dataset: Dataset) -> tuple[Shapes | None, str]:
        """The matched shapes, or why the file of shapes is not used."""
        try:
            return next(
                (match_shapes(file.read_bytes(), dataset.places, name=name) for name, file in self._files("shapes")),
                None,
            ), ""
        except WaveAtlasError as error:
            return None, f"{error} It will not be used."

    def digests(self) -> list[str]:
        """The SHA-256 of each file of counts, by which its other copies are found."""
        return [file.read_text() for file in self._folder.glob("counts*.sha256")]

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def remove_copies(digests: Collection[str]) -> None:
    """Remove every draft that holds one of these files."""
    for file in list((home() / "drafts").glob("*/counts*.sha256")):
        with suppress(OSError):
            if file.read_text() in digests:
                shutil.rmtree(file.parent)


def remove_expired() -> None:
    for folder in (home() / "drafts").glob("*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder)


def delete_upload(receipt: store.Receipt) -> None:
    """Delete a stored dataset, and every draft of the files that it was read from."""
    remove_copies(store.delete(receipt))
