"""The datasets that a server shows, loaded by name and reloaded when their files change."""

import logging
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from cachetools import LRUCache, cached

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.dataset import file_format, store
from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.errors import as_flag, listed, printable
from waveatlas.analytics.options import join_list
from waveatlas.analytics.outlook.versions import with_earlier_version
from waveatlas.analytics.reading.sources.publishers import SOURCES, fetched_file

from ..charts.geography import Geography, geography_of
from . import versions
from .data_request import DataRequest

NOT_HERE = "The dataset in this link is not on this server. It may have been deleted."
_KEPT = 8  # datasets in memory, and as many earlier versions
_FETCHABLE = [name for name, source in SOURCES.items() if not source.paged]
_FEWEST_DATES = 3  # to compare curves
_MOST_LOST = 0.5  # A refresh that loses this share of the places or dates has gone wrong.
Stamp = tuple[tuple[Path, int, int], ...]


def spell_choice(choice: Mapping[str, str]) -> str:
    """A stratum as a link's `where` has it."""
    return join_list(tuple(f"{name}={value}" for name, value in choice.items()))


@dataclass(frozen=True, eq=False)
class Entry:
    name: str  # as in the URL: "" for the server's own data, a source's name, or a stored dataset's id
    dataset: Dataset
    geography: Geography
    version: str  # names this content of the dataset, on any replica and after any restart
    stored: bool = False
    reading: str = field(default_factory=secrets.token_hex)  # new whenever the files are read, even unchanged
    _strata: dict[str, "Entry"] = field(default_factory=dict)

    @property
    def params(self) -> dict[str, str]:
        """The URL parameters that lead to exactly this data."""
        stratum = {"where": spell_choice(self.dataset.showing)} if self.dataset.showing else {}
        return {"data": self.name, "version": self.version} | stratum

    def where(self, choice: Mapping[str, str]) -> "Entry":
        """The same version, showing another stratum."""
        dataset = self.dataset.where(choice)
        if dataset is self.dataset:
            return self
        key = spell_choice(dataset.showing)
        return self._strata.setdefault(key, replace(self, dataset=dataset, reading=self.reading + key))


class Catalog:
    def __init__(self, main: DataRequest, *, private: bool = False) -> None:
        """A `private` server is one that was started for this machine alone."""
        self._main = main
        self._versions = versions.Versions(main.paths, private=private)
        self._loaded: dict[str, tuple[Stamp, Entry]] = {}
        self._earlier = cached(LRUCache(_KEPT), condition=threading.Condition())(self._read_version)
        self._lock = threading.Lock()
        self.stale: set[str] = set()  # the datasets whose newest files were refused

    def public(self) -> dict[str, str]:
        """Titles by name. Stored datasets are never listed."""
        fetched = [name for name in _FETCHABLE if fetched_file(name).is_file()]
        own = next((name for name in fetched if self._main.files() == [fetched_file(name)]), None)
        others = {name: SOURCES[name].title for name in fetched if name != own}
        return {"": SOURCES[own].title if own else title_of(self.get("").dataset)} | others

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

    def has_newer(self, entry: Entry) -> bool:
        try:
            return self._latest(entry.name).version != entry.version
        except WaveAtlasError:  # The source is no longer served.
            return False

    def forget_deleted_uploads(self) -> None:
        for name, (_, entry) in list(self._loaded.items()):
            if entry.stored and not store.stored_file(name):
                self._loaded.pop(name, None)

    def _latest(self, name: str) -> Entry:
        stored = store.stored_file(name)
        if name and not stored and not (name in _FETCHABLE and fetched_file(name).is_file()):
            raise WaveAtlasError(NOT_HERE)
        request = DataRequest((stored or fetched_file(name),)) if name else self._main
        stamp = _stamp(request.inputs())
        # While one thread reads refreshed files, the others go on showing what they had.
        if (known := self._loaded.get(name)) and (known[0] == stamp or self._lock.locked()):
            return known[1]
        with self._lock:
            known = self._loaded.get(name)
            if known and known[0] == stamp:
                return known[1]
            entry = _read_stored(name, stored) if stored else self._refreshed(name, request, known and known[1])
            self._loaded[name] = stamp, entry
            if len(self._loaded) > _KEPT:
                self._loaded.pop(next(older for older in list(self._loaded) if older), None)
        return entry

    def _refreshed(self, name: str, request: DataRequest, previous: Entry | None) -> Entry:
        """The files as they are now or, if those cannot be shown, the `previous` entry."""
        try:
            entry = self._read(name, request, previous)
        except WaveAtlasError as error:
            if previous is None:
                raise
            logging.getLogger(__name__).warning("Still showing the previous data: %s", printable(error.worded(as_flag)))
            self.stale.add(name)
            return previous
        self.stale.discard(name)
        return entry

    def _read(self, name: str, request: DataRequest, previous: Entry | None) -> Entry:
        dataset, shapes = request.load_with_shapes()
        dataset.metric(request.metric)  # A table of facts alone cannot be shown.
        if previous and not previous.dataset.embedded:
            _check_refresh(dataset, previous.dataset)
        if not dataset.embedded and (earlier := self._versions.newest(name)):
            dataset = with_earlier_version(dataset, earlier)
        self._versions.keep(name, dataset, shapes)
        return Entry(name, dataset, geography_of(dataset, shapes), versions.version_of(dataset))

    def _read_version(self, name: str, version: str) -> Entry:
        dataset, shapes = self._versions.read(name, version)
        return Entry(name, dataset, geography_of(dataset, shapes), version)


def title_of(dataset: Dataset) -> str:
    return "COVID-19, early 2020" if dataset.embedded else dataset.title or dataset.source


def _check_refresh(new: Dataset, old: Dataset) -> None:
    """Raise if the new files read, but would break what readers have open."""
    lost_places = set(old.places["id"]) - set(new.places["id"])
    if len(new.dates) < min(_FEWEST_DATES, len(old.dates)) or new.period is not old.period:
        problem = (
            f"has {len(new.dates)} {new.period.adjective} dates, where it had {len(old.dates)} {old.period.adjective}"
        )
    elif lost_metrics := [metric for metric in old.series if metric not in new.series]:
        problem = f"lacks {listed(lost_metrics)}"
    elif len(lost_places) >= _MOST_LOST * len(old.places):
        problem = f"lacks {len(lost_places):,} of the {len(old.places):,} places"
    elif new.dates[-1] < old.dates[int(len(old.dates) * (1 - _MOST_LOST))]:
        problem = f"ends on {new.dates[-1]}, where it ran to {old.dates[-1]}"
    else:
        return
    raise WaveAtlasError(f"The new data {problem}. If that is intended, restart the server.")


def _read_stored(name: str, path: Path) -> Entry:
    dataset, shapes = file_format.read(path)
    return Entry(name, dataset, geography_of(dataset, shapes), versions.version_of(dataset), stored=True)


def _stamp(files: list[Path]) -> Stamp:
    return tuple((file, (about := file.stat()).st_mtime_ns, about.st_size) for file in files)
