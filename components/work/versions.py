"""A copy of each version of the data that has been served, so that pinned links outlive a refresh."""

import hashlib
import logging
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.dataset import file_format
from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.dataset.shapes import Shapes
from waveatlas.analytics.home import home, replacing

from .budget import MEGABYTE, files_in, remove, surplus

MOST_BYTES = 5000 * MEGABYTE
MOST_VERSIONS = 1000
GONE = "The version of the data that this link pins is no longer on this server."
_LENGTH = 16


def version_of(dataset: Dataset) -> str:
    return dataset.fingerprint[:_LENGTH]


class Versions:
    """The versions that one server may show.

    Hosted servers share one folder. A `private` server keeps its own data's versions apart, in a folder for the
    `paths` that it was given, because even a server on loopback may have a proxy in front of it.
    """

    def __init__(self, paths: Sequence[Path], *, private: bool) -> None:
        listing = "\n".join(str(path.expanduser().resolve()) for path in paths)
        self._of_paths = hashlib.sha256(os.fsencode(listing)).hexdigest()[:_LENGTH]
        self._hosted = home() / "versions"
        self._own = self._hosted / "private" / self._of_paths if private else self._hosted

    def keep(self, name: str, dataset: Dataset, shapes: Shapes | None) -> None:
        """`name` is that of a fetched public source, or blank for the server's own data."""
        folder, pointer = self._folder(name), self._pointer(name)
        try:
            file_format.write(_file(folder, name, version_of(dataset)), dataset, shapes)
            pointer.parent.mkdir(exist_ok=True)
            with replacing(pointer) as scratch:
                scratch.write_text(version_of(dataset))
        except OSError as error:
            logging.getLogger(__name__).warning("Links to this version of the data may not outlive it: %s", error)
        else:
            remove(surplus(files_in(folder), MOST_BYTES, least=MOST_BYTES // MOST_VERSIONS))

    def newest(self, name: str) -> Dataset | None:
        """The version of the same files that was kept last, by any worker and before any restart."""
        with suppress(OSError, ValueError):
            return file_format.read(_file(self._folder(name), name, self._pointer(name).read_text()))[0]
        return None

    def _folder(self, name: str) -> Path:
        return self._hosted if name else self._own

    def _pointer(self, name: str) -> Path:
        return self._folder(name) / "newest" / (name or self._of_paths)

    def read(self, name: str, version: str) -> tuple[Dataset, Shapes | None]:
        """`name` must be a known one. Opening a version puts it last in line to be dropped."""
        if re.fullmatch(f"[0-9a-f]{{{_LENGTH}}}", version):
            for folder in (self._own, self._hosted):
                file = _file(folder, name, version)
                with suppress(OSError):
                    os.utime(file)
                with suppress(WaveAtlasError):
                    return file_format.read(file)
        raise WaveAtlasError(GONE)


def _file(folder: Path, name: str, version: str) -> Path:
    return folder / f"{name or 'served'}-{version}.zip"
