"""The datasets that a server shows, loaded by name and reloaded when their files change."""

import logging
import secrets
import threading
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache, cached

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.dataset import file_format, store
from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.reading.places.shape_matching import match_shapes
from waveatlas.analytics.reading.sources.publishers import SOURCES, fetched_file

from ..charts.geography import Geography, geography_of
from . import versions
from .data_request import DataRequest

_KEPT = 8
_FETCHABLE = [name for name, source in SOURCES.items() if not source.paged]
Stamp = tuple[tuple[Path, int, int], ...]


@dataclass(frozen=True, eq=False)
class Entry:
    name: str  # as in the URL: "" for the server's own data, a source's name, or a stored dataset's id
    dataset: Dataset
    geography: Geography
    stored: bool = False
    reading: str = field(default_factory=secrets.token_hex)  # new whenever the files are read, even unchanged

    @property
    def version(self) -> str:
        """Names this content of the dataset, on any replica and after any restart."""
        return versions.version_of(self.dataset)


class Catalog:
    def __init__(self, main: DataRequest, *, private: bool = False) -> None:
        """A `private` server is one that was started for this machine alone."""
        self._main = main
        self._versions = versions.Versions(main.paths, private=private)
        self._loaded: dict[str, tuple[Stamp, Entry]] = {}
        self._earlier = cached(LRUCache(_KEPT), condition=threading.Condition())(self._read_version)
        self._lock = threading.Lock()

    def public(self) -> dict[str, str]:
        """Titles by name. Stored datasets are never listed."""
        fetched = [name for name in _FETCHABLE if fetched_file(name).is_file()]
        own = next((name for name in fetched if self._main.files() == [fetched_file(name)]), None)
        dataset = self.get("").dataset
        titles = {source.publisher: source.title for source in SOURCES.values()}
        title = "COVID-19, early 2020" if dataset.embedded else titles.get(dataset.source, dataset.source)
        return {"": title} | {name: SOURCES[name].title for name in fetched if name != own}

    def get(self, name: str, version: str = "") -> Entry:
        """The latest data, or a version that was once served. No URL can name a path: only known files."""
        if not version:
            return self._latest(name)
        is_served = not name or name in _FETCHABLE
        try:
            if (latest := self._latest(name)).version == version:
                return latest
        except WaveAtlasError:
            if not is_served:
                raise
        if not is_served:
            raise WaveAtlasError(versions.GONE)
        return self._earlier(name, version)

    def forget_deleted_uploads(self) -> None:
        for name, (_, entry) in list(self._loaded.items()):
            if entry.stored and not store.stored_file(name):
                self._loaded.pop(name, None)

    def _latest(self, name: str) -> Entry:
        stored = store.stored_file(name)
        if name and not stored and not (name in _FETCHABLE and fetched_file(name).is_file()):
            raise WaveAtlasError("The dataset in this link is not on this server. It may have been deleted.")
        request = DataRequest((stored or fetched_file(name),)) if name else self._main
        stamp = _stamp(request.inputs())
        # While one thread reads refreshed files, the others go on showing what they had.
        if (known := self._loaded.get(name)) and (known[0] == stamp or self._lock.locked()):
            return known[1]
        with self._lock:
            if (known := self._loaded.get(name)) and known[0] == stamp:
                return known[1]
            try:
                entry = _read_stored(name, stored) if stored else self._read(name, request)
            except WaveAtlasError as error:
                if not known:
                    raise
                logging.getLogger(__name__).warning("Still showing the previous data: %s", error)
                entry = known[1]
            self._loaded[name] = stamp, entry
            if len(self._loaded) > _KEPT:
                self._loaded.pop(next(older for older in list(self._loaded) if older), None)
        return entry

    def _read(self, name: str, request: DataRequest) -> Entry:
        dataset = request.load()
        dataset.metric()  # A table of facts alone cannot be shown.
        file = request.geojson
        shapes = match_shapes(file.read_bytes(), dataset.places, name=file.name) if file else None
        self._versions.keep(name, dataset, shapes)
        return Entry(name, dataset, geography_of(dataset, shapes))

    def _read_version(self, name: str, version: str) -> Entry:
        dataset, shapes = self._versions.read(name, version)
        return Entry(name, dataset, geography_of(dataset, shapes))


def _read_stored(name: str, path: Path) -> Entry:
    dataset, shapes = file_format.read(path)
    return Entry(name, dataset, geography_of(dataset, shapes), stored=True)


def _stamp(files: list[Path]) -> Stamp:
    return tuple((file, (about := file.stat()).st_mtime_ns, about.st_size) for file in files)
