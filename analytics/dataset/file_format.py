"""A dataset as one zip file. docs/uploads.md describes the format."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import WaveAtlasError
from ..home import replacing
from .calendar import Calendar, Period
from .dataset import Dataset, Note, Stratum
from .measure import Kind, Measure
from .series import Series
from .shapes import Shapes

FORMAT_VERSION = 2
_MANIFEST = "dataset.json"
Manifest = dict[str, Any]


def write(path: Path, dataset: Dataset, shapes: Shapes | None = None, **about: object) -> None:
    """The file appears whole or not at all. `about` is kept in the manifest."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        manifest = {"format": FORMAT_VERSION, **about, **_write_dataset(archive, dataset, "")}
        manifest["shapes"] = shapes and {"by_place": shapes.by_place, "spare": shapes.spare}
        archive.writestr(_MANIFEST, json.dumps(manifest, allow_nan=False))


def read(path: Path) -> tuple[Dataset, Shapes | None]:
    with _opened(path) as (archive, manifest):
        return _read_dataset(archive, manifest, ""), Shapes(**manifest["shapes"]) if manifest["shapes"] else None


def read_manifest(path: Path) -> Manifest:
    with _opened(path) as (_, manifest):
        return manifest


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] > FORMAT_VERSION:
                raise WaveAtlasError("This dataset was stored by a newer Wave Atlas. Upgrade to open it.")
            yield archive, _from_format_1(manifest) if manifest["format"] == 1 else manifest
    except WaveAtlasError:
        raise
    except (OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise WaveAtlasError("This stored dataset is damaged. Upload the file again.") from error


def _from_format_1(manifest: Manifest) -> Manifest:
    """Format 1 held counts and rates, by day or week, with no strata. Its arrays are where format 2 has them."""
    metrics = [
        {
            "name": metric["name"],
            "measure": asdict(Measure(metric["name"], Kind.RATE if metric["per"] else Kind.COUNT, metric["per"])),
            "arrays": ["values", "opening", "ended"],
            "incomplete": None,
            "other_measures": {},
        }
        for metric in manifest["metrics"]
    ]
    added = {"embedded": False, "title": "", "totals": [], "strata": [], "showing": {}, "related": []}
    period = Period.DAY if manifest["period"] == Period.DAY.days else Period.WEEK
    return added | manifest | {"period": period.value, "metrics": metrics}


def _write_dataset(archive: zipfile.ZipFile, dataset: Dataset, folder: str) -> Manifest:
    strata = [
        {
            "choice": dict(stratum.choice),
            "population": _cells(pd.Series(stratum.population)),
            "metrics": _write_metrics(archive, stratum.series, f"{folder}strata/{number}/"),
        }
        for number, stratum in enumerate(dataset.strata)
    ]
    related = [_write_dataset(archive, other, f"{folder}related/{at}/") for at, other in enumerate(dataset.related)]
    return {
        "title": dataset.title,
        "source": dataset.source,
        "embedded": dataset.embedded,
        "place_noun": dataset.place_noun,
        "first_date": str(dataset.dates[0]),
        "periods": len(dataset.dates),
        "period": dataset.period.value,
        "metrics": _write_metrics(archive, dataset.series, folder),
        "notes": [asdict(note) for note in dataset.notes],
        "places": {name: _cells(column) for name, column in dataset.places.items()},
        "facts": {name: _cells(column) for name, column in dataset.facts.items()},
        "totals": [int(row) for row in dataset.totals],
        "strata": strata,
        "showing": dict(dataset.showing),
        "related": related,
    }


def _read_dataset(archive: zipfile.ZipFile, manifest: Manifest, folder: str) -> Dataset:
    strata = (
        Stratum(
            stratum["choice"],
            _read_metrics(archive, stratum["metrics"], f"{folder}strata/{number}/"),
            np.array(stratum["population"], dtype=float),
        )
        for number, stratum in enumerate(manifest["strata"])
    )
    related = (_read_dataset(archive, other, f"{folder}related/{at}/") for at, other in enumerate(manifest["related"]))
    return Dataset(
        places=pd.DataFrame(manifest["places"]).astype(dict.fromkeys(("population", "lat", "lon"), float)),
        calendar=Calendar.starting(Period(manifest["period"]), manifest["first_date"], manifest["periods"]),
        series=_read_metrics(archive, manifest["metrics"], folder),
        place_noun=manifest["place_noun"],
        source=manifest["source"],
        notes=tuple(Note(**note) for note in manifest["notes"]),
        facts=pd.DataFrame(manifest["facts"]),
        embedded=manifest["embedded"],
        title=manifest["title"],
        totals=tuple(manifest["totals"]),
        strata=tuple(strata),
        showing=manifest["showing"],
        related=tuple(related),
    )


def _write_metrics(archive: zipfile.ZipFile, metrics: Mapping[str, Series], folder: str) -> list[Manifest]:
    for number, series in enumerate(metrics.values()):
        for name, array in series.arrays().items():
            with archive.open(f"{folder}{number}/{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return [
        {
            "name": name,
            "measure": asdict(series.measure),
            "arrays": list(series.arrays()),
            "incomplete": series.incomplete,
            "other_measures": {int(row): asdict(measure) for row, measure in series.other_measures.items()},
        }
        for name, series in metrics.items()
    ]


def _read_metrics(archive: zipfile.ZipFile, metrics: list[Manifest], folder: str) -> dict[str, Series]:
    def array(number: int, name: str) -> Any:
        with archive.open(f"{folder}{number}/{name}.npy") as member:
            return np.lib.format.read_array(member)

    return {
        metric["name"]: Series(
            _measure(metric["measure"]),
            **{name: array(number, name) for name in metric["arrays"]},
            incomplete=metric["incomplete"],
            other_measures={int(row): _measure(measure) for row, measure in metric["other_measures"].items()},
        )
        for number, metric in enumerate(metrics)
    }


def _measure(stored: Manifest) -> Measure:
    return Measure(stored["name"], Kind(stored["kind"]), stored["per"], stored["of"])


def _cells(column: "pd.Series[Any]") -> list[object]:
    return [None if pd.isna(cell) else cell for cell in column.tolist()]
