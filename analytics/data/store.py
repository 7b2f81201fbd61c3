"""Keep a dataset in one file, and uploads under `WAVEATLAS_HOME`. docs/data.md describes the format."""

import hashlib
import json
import re
import secrets
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import WaveAtlasError
from ..home import home, replacing
from .dataset import Counts, Dataset, Note
from .shapes import Shapes

FORMAT_VERSION = 1
_ARRAYS = ("values", "opening", "ended")


@dataclass(frozen=True)
class Receipt:
    id: str  # whoever has this can see the dataset
    owner_key: str  # whoever has this as well can delete it


def stored_file(dataset_id: str) -> Path | None:
    """The file of a stored dataset, if there is one. An id can never spell another path."""
    path = home() / "datasets" / f"{dataset_id}.zip"
    return path if re.fullmatch(r"[0-9a-f]{32}", dataset_id) and path.is_file() else None


def stored_ids() -> set[str]:
    return {file.stem for file in (home() / "datasets").glob("[0-9a-f]*.zip")}


def save(dataset: Dataset, shapes: Shapes | None = None, *, files_sha256: Sequence[str] = ()) -> Receipt:
    """Store an upload. `files_sha256` identify the files that it was read from."""
    receipt = Receipt(secrets.token_hex(16), secrets.token_hex(16))
    write(
        home() / "datasets" / f"{receipt.id}.zip",
        dataset,
        shapes,
        owner_sha256=_digest(receipt.owner_key),
        files_sha256=files_sha256,
    )
    return receipt


def write(
    path: Path,
    dataset: Dataset,
    shapes: Shapes | None = None,
    *,
    owner_sha256: str = "",
    files_sha256: Sequence[str] = (),
) -> None:
    """The file appears whole or not at all."""
    manifest = {
        "format": FORMAT_VERSION,
        "owner_sha256": owner_sha256,
        "files_sha256": list(files_sha256),
        "source": dataset.source,
        "embedded": dataset.embedded,
        "place_noun": dataset.place_noun,
        "first_date": str(dataset.dates[0]),
        "periods": len(dataset.dates),
        "period": dataset.period,
        "metrics": [{"name": name, "per": counts.per} for name, counts in dataset.counts.items()],
        "notes": [asdict(note) for note in dataset.notes],
        "places": _columns(dataset.places),
        "facts": _columns(dataset.facts),
        "shapes": shapes and {"by_place": shapes.by_place, "spare": shapes.spare},
    }
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("dataset.json", json.dumps(manifest, allow_nan=False))
        for number, counts in enumerate(dataset.counts.values()):
            for name in _ARRAYS:
                with archive.open(f"{number}/{name}.npy", "w") as member:
                    np.save(member, getattr(counts, name), allow_pickle=False)


def read(path: Path) -> tuple[Dataset, Shapes | None]:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read("dataset.json"))
            if manifest["format"] > FORMAT_VERSION:
                raise WaveAtlasError("This dataset was stored by a newer Wave Atlas. Upgrade to open it.")
            counts = {
                metric["name"]: Counts(
                    **{name: np.lib.format.read_array(archive.open(f"{number}/{name}.npy")) for name in _ARRAYS},
                    per=metric["per"],
                )
                for number, metric in enumerate(manifest["metrics"])
            }
    except WaveAtlasError:
        raise
    except (OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise WaveAtlasError("This stored dataset is damaged. Upload the file again.") from error
    dataset = Dataset(
        pd.DataFrame(manifest["places"]).astype(dict.fromkeys(("population", "lat", "lon"), float)),
        np.datetime64(manifest["first_date"], "D") + np.arange(manifest["periods"]) * manifest["period"],
        manifest["period"],
        counts,
        manifest["place_noun"],
        manifest["source"],
        tuple(Note(**note) for note in manifest["notes"]),
        pd.DataFrame(manifest["facts"]),
        manifest.get("embedded", False),
    )
    return dataset, Shapes(**manifest["shapes"]) if manifest["shapes"] else None


def delete(receipt: Receipt) -> list[str]:
    """Delete an upload, and return the `files_sha256` that it was saved with."""
    path = stored_file(receipt.id)
    if path is None:
        return []
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read("dataset.json"))
    if not secrets.compare_digest(manifest["owner_sha256"], _digest(receipt.owner_key)):
        raise WaveAtlasError("Only the browser that uploaded this dataset can delete it.")
    path.unlink(missing_ok=True)
    return list(manifest.get("files_sha256", ()))


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def _columns(table: pd.DataFrame) -> dict[str, list[object]]:
    return {str(name): [None if pd.isna(cell) else cell for cell in column.tolist()] for name, column in table.items()}
