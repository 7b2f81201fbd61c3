"""Which data a command or a server was asked to use."""

import datetime as dt
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from waveatlas import analytics
from waveatlas.analytics import ReadOptions, WaveAtlasError
from waveatlas.analytics.reading.columns.vocabulary import UNNAMED
from waveatlas.analytics.reading.sources.publishers import SOURCES, default_files, fetched_file, named_or_path

if TYPE_CHECKING:
    from waveatlas.analytics import Dataset
    from waveatlas.analytics.dataset.shapes import Shapes


def paths_from_environment() -> tuple[Path, ...]:
    return tuple(named_or_path(text) for text in os.environ.get("WAVEATLAS_DATA", "").split(os.pathsep) if text)


@dataclass(frozen=True)
class DataRequest:
    paths: tuple[Path, ...] = field(default_factory=paths_from_environment)
    options: ReadOptions = field(default_factory=ReadOptions)
    population: Path | None = None
    as_of: dt.date | None = None
    geojson: Path | None = None
    learn_from: tuple[Path, ...] = ()
    metric: str = ""  # names the counts if nothing else does

    def files(self) -> list[Path]:
        return list(self.paths) or default_files()

    def inputs(self) -> list[Path]:
        """Every file that may be read, with those inside folders."""
        named = [path.expanduser() for path in (*self.files(), *self.learn_from, self.population, self.geojson) if path]
        files = [file for path in named for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
        return [file for file in files if file.is_file()]

    def load(self) -> "Dataset":
        return self.load_with_shapes()[0]

    def load_with_shapes(self) -> tuple["Dataset", "Shapes | None"]:
        """The user's map shapes also say where the places are."""
        from waveatlas.analytics.dataset.whereabouts import with_positions

        dataset = self._dataset()
        shapes = self.shapes(dataset)
        return with_positions(dataset, shapes) if shapes else dataset, shapes

    def _dataset(self) -> "Dataset":
        named = (*self.paths, *self.learn_from, self.population)
        for name in SOURCES:
            if fetched_file(name) in named and not fetched_file(name).exists():
                raise WaveAtlasError(f"{name} has not been fetched yet. Run: waveatlas data fetch {name}")
        dataset = self._read(self.options)
        if self.metric and list(dataset.series) == [UNNAMED]:
            dataset = self._read(self.options.changed(label=self.metric))
        return dataset.as_of(self.as_of) if self.as_of and dataset.series else dataset

    def _read(self, options: ReadOptions) -> "Dataset":
        return analytics.load(self.files(), population=self.population, learn_from=self.learn_from, **asdict(options))

    def shapes(self, dataset: "Dataset") -> "Shapes | None":
        """The user's map shapes, matched to the dataset's places."""
        from waveatlas.analytics.reading.places.shape_matching import match_shapes

        if self.geojson is None:
            return None
        return match_shapes(self.geojson.read_bytes(), dataset.places, name=self.geojson.name)
