"""The datasets that a server shows, loaded by name and reloaded when their files change."""

import logging
import threading
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.data import store
from waveatlas.analytics.data.dataset import Dataset
from waveatlas.analytics.data.shapes import match_shapes
from waveatlas.analytics.data.sources import SOURCES, fetched_file

from ..data_request import DataRequest
from ..geography import Geography, geography_of

_KEPT = 8
Stamp = tuple[tuple[Path, int, int], ...]


@dataclass(frozen=True, eq=False)
class Entry:
    name: str  # as in the URL: "" for the server's own data, a source's name, or a stored dataset's id
    dataset: Dataset
    geography: Geography
    stored: bool = False


class Catalog:
    def __init__(self, main: DataRequest) -> None:
        self._main = main
        self._loaded: OrderedDict[str, tuple[Stamp, Entry]] = OrderedDict()
        self._lock = threading.Lock()

    def public(self) -> dict[str, str]:
        """Titles by name. Stored datasets are never listed."""
        fetched = [name for name, source in SOURCES.items() if not source.paged and fetched_file(name).is_file()]
        own = next((name for name in fetched if self._main.files() == [fetched_file(name)]), None)
        dataset = self.get("").dataset
        titles = {source.publisher: source.title for source in SOURCES.values()}
        title = "COVID-19, early 2020" if dataset.embedded else titles.get(dataset.source, dataset.source)
        return {"": title} | {name: SOURCES[name].title for name in fetched if name != own}

    def get(self, name: str) -> Entry:
        """A name only ever selects among known files, so no URL can name a path."""
        stored = store.stored_file(name)
        if name and not stored and not (name in SOURCES and not SOURCES[name].paged and fetched_file(name).is_file()):
            self._loaded.pop(name, None)
            raise WaveAtlasError("The dataset in this link is not on this server. It may have been deleted.")
        request = DataRequest((stored or fetched_file(name),)) if name else self._main
        stamp = _stamp([*request.files(), *filter(None, (request.population, request.geojson))])
        if (known := self._loaded.get(name)) and known[0] == stamp:
            return known[1]
        with self._lock:
            if (known := self._loaded.get(name)) and known[0] == stamp:
                return known[1]
            try:
                entry = _read_stored(name, stored) if stored else _read(name, request)
            except WaveAtlasError as error:
                if not known:
                    raise
                logging.getLogger(__name__).warning("Still showing the previous data: %s", error)
                entry = known[1]
            self._loaded[name] = stamp, entry
            if len(self._loaded) > _KEPT:
                del self._loaded[next(older for older in self._loaded if older)]
        return entry


def _read(name: str, request: DataRequest) -> Entry:
    dataset = request.load()
    dataset.metric()  # A table of facts alone cannot be shown.
    file = request.geojson
    shapes = match_shapes(file.read_bytes(), dataset.places, name=file.name) if file else None
    return Entry(name, dataset, geography_of(dataset, shapes))


def _read_stored(name: str, path: Path) -> Entry:
    dataset, shapes = store.read(path)
    return Entry(name, dataset, geography_of(dataset, shapes), stored=True)


def _stamp(paths: list[Path]) -> Stamp:
    files = [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    return tuple((file, (about := file.stat()).st_mtime_ns, about.st_size) for file in files if file.is_file())
