"""Which data a command or a server was asked to use."""

import datetime as dt
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from waveatlas import analytics
from waveatlas.analytics import ReadOptions, WaveAtlasError
from waveatlas.analytics.reading.columns.vocabulary import UNNAMED
from waveatlas.analytics.reading.sources.publishers import SOURCES, default_files, fetched_file, named_or_path

if TYPE_CHECKING:
    from waveatlas.analytics import Dataset


def paths_from_environment() -> tuple[Path, ...]:
    return tuple(named_or_path(text) for text in os.environ.get("WAVEATLAS_DATA", "").split(os.pathsep) if text)


@dataclass(frozen=True)
class DataRequest:
    paths: tuple[Path, ...] = field(default_factory=paths_from_environment)
    options: ReadOptions = field(default_factory=ReadOptions)
    population: Path | None = None
    as_of: dt.date | None = None
    geojson: Path | None = None
    metric: str = ""  # names the counts if nothing else does

    def files(self) -> list[Path]:
        return list(self.paths) or default_files()

    def inputs(self) -> list[Path]:
        """Every file that may be read, with those inside folders."""
        named = [path.expanduser() for path in (*self.files(), self.population, self.geojson) if path]
        files = [file for path in named for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
        return [file for file in files if file.is_file()]

    def load(self) -> "Dataset":
        for name in SOURCES:
            if fetched_file(name) in (*self.paths, self.population) and not fetched_file(name).exists():
                raise WaveAtlasError(f"{name} has not been fetched yet. Run: waveatlas data fetch {name}")
        dataset = analytics.load(self.files(), population=self.population, **asdict(self.options))
        if self.metric and list(dataset.series) == [UNNAMED]:
            series = dataset.series[UNNAMED]
            named = replace(series, measure=replace(series.measure, name=self.metric))
            dataset = replace(dataset, series={self.metric: named})
        return dataset.as_of(self.as_of) if self.as_of and dataset.series else dataset
