"""Uploaded datasets, kept under `WAVEATLAS_HOME`."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import WaveAtlasError
from ..home import home
from . import file_format
from .dataset import Dataset
from .shapes import Shapes


@dataclass(frozen=True)
class Receipt:
    id: str  # whoever has this can see the dataset
    owner_key: str  # whoever has this as well can rename or delete it


def stored_file(dataset_id: str) -> Path | None:
    """The file of a stored dataset, if there is one. An id can never spell another path."""
    path = home() / "datasets" / f"{dataset_id}.zip"
    return path if re.fullmatch(r"[0-9a-f]{32}", dataset_id) and path.is_file() else None


def stored_ids() -> set[str]:
    return {file.stem for file in (home() / "datasets").glob("[0-9a-f]*.zip")}


def save(dataset: Dataset, shapes: Shapes | None = None, *, files_sha256: Sequence[str] = ()) -> Receipt:
    """Store an upload. `files_sha256` identify the files that it was read from."""
    receipt = Receipt(secrets.token_hex(16), secrets.token_hex(16))
    _write(receipt, dataset, shapes, files_sha256)
    return receipt


def revise(receipt: Receipt, *, title: str, source: str, shapes: Shapes | None = None) -> None:
    """Rename an upload and, if `shapes` are given, replace its own. Its links stay as they are."""
    if (path := stored_file(receipt.id)) is None:
        raise WaveAtlasError("This dataset is no longer on the server.")
    files_sha256 = _files_if_owned(path, receipt)
    dataset, own_shapes = file_format.read(path)
    _write(receipt, replace(dataset, title=title, source=source), shapes or own_shapes, files_sha256)


def delete(receipt: Receipt) -> list[str]:
    """Delete an upload, and return the `files_sha256` that it was saved with."""
    if (path := stored_file(receipt.id)) is None:
        return []
    files_sha256 = _files_if_owned(path, receipt)
    path.unlink(missing_ok=True)
    return files_sha256


def _write(receipt: Receipt, dataset: Dataset, shapes: Shapes | None, files_sha256: Sequence[str]) -> None:
    path = home() / "datasets" / f"{receipt.id}.zip"
    file_format.write(path, dataset, shapes, owner_sha256=_digest(receipt.owner_key), files_sha256=list(files_sha256))


def _files_if_owned(path: Path, receipt: Receipt) -> list[str]:
    manifest = file_format.read_manifest(path)
    if not secrets.compare_digest(manifest["owner_sha256"], _digest(receipt.owner_key)):
        raise WaveAtlasError("Only the browser that uploaded this dataset can change or delete it.")
    return list(manifest.get("files_sha256", ()))


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
