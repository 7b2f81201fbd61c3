"""A copy of each version of the data that has been served, so that pinned links outlive a refresh."""

import logging
import os
import re
from contextlib import suppress
from pathlib import Path

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.data import store
from waveatlas.analytics.data.dataset import Dataset
from waveatlas.analytics.data.shapes import Shapes
from waveatlas.analytics.home import home

from ..work.budget import MEGABYTE, files_in, remove, surplus

MOST_BYTES = 5000 * MEGABYTE
MOST_VERSIONS = 1000
GONE = "The version of the data that this link pins is no longer on this server."
_LENGTH = 16


def version_of(dataset: Dataset) -> str:
    return dataset.fingerprint[:_LENGTH]


def _file(name: str, version: str) -> Path:
    return home() / "versions" / f"{name or 'served'}-{version}.zip"


def keep(name: str, dataset: Dataset, shapes: Shapes | None) -> None:
    file = _file(name, version_of(dataset))
    try:
        store.write(file, dataset, shapes)
    except OSError as error:
        logging.getLogger(__name__).warning("Links to this version of the data may not outlive it: %s", error)
    else:
        remove(surplus(files_in(file.parent), MOST_BYTES, least=MOST_BYTES // MOST_VERSIONS))


def read(name: str, version: str) -> tuple[Dataset, Shapes | None]:
    """`name` must be a known one. Opening a version puts it last in line to be dropped."""
    if re.fullmatch(f"[0-9a-f]{{{_LENGTH}}}", version):
        with suppress(OSError):
            os.utime(_file(name, version))
        with suppress(WaveAtlasError):
            return store.read(_file(name, version))
    raise WaveAtlasError(GONE)
