"""Fetch a public source, and replace the previous copy only with a whole one."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...dataset.dataset import Dataset, Note
from ...errors import WaveAtlasError
from ...home import replacing
from ..loading import load
from .download import Progress, Reply, download, new_session
from .publishers import SOURCES, Download, Source, fetched_file
from .world_bank import download_indicator

__all__ = ["Progress", "fetch"]

_NEARLY_AS_LARGE = 0.99  # These files only grow, though a revision can shorten a few rows.
_UNCHANGED = "Nothing was changed; try again later."


def fetch(name: str, *, address: str = "", progress: Progress = lambda *_: None) -> Dataset:
    """Download a source into `WAVEATLAS_HOME` and return it.

    The previous copy is replaced only once every file has arrived whole and has been read.

    Args:
        name: One of `SOURCES`, such as "ecdc".
        address: Stands in for the publisher's, such as a mirror's.
        progress: Called with the file's name, the bytes so far and the bytes in all, if that is known.
    """
    source, target = SOURCES[name], fetched_file(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    previous_sizes = _sizes_in(target)
    notes, is_surely_whole = [], True
    with replacing(target) as scratch:
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for file, reply in _replies(source, address or source.address, progress):
                if isinstance(reply, Reply):
                    _check_against_previous(file.name, reply, previous_sizes.get(file.name, 0), target)
                    archive.writestr(file.name, reply.content)
                    is_surely_whole &= reply.is_surely_whole
                elif file.required or file.name in previous_sizes:  # A refresh loses no file.
                    raise WaveAtlasError(f"{reply} {_UNCHANGED}") from reply
                else:
                    notes.append(Note("attention", file.name, f"Left out. {reply}"))
        dataset = load(scratch)
        if not is_surely_whole and len(dataset.places) < source.fewest_places:
            raise WaveAtlasError(
                f"The download seems to have been cut off: it has only {len(dataset.places):,} of the "
                f"{source.fewest_places} or more places that this source holds. {_UNCHANGED}"
            )
    return replace(dataset, source=source.publisher, notes=(*dataset.notes, *notes))


def _replies(source: Source, address: str, progress: Progress) -> Iterator[tuple[Download, Reply | WaveAtlasError]]:
    get = download_indicator if source.paged else download
    with new_session() as session:
        for file in source.files:
            try:
                yield file, get(session, f"{address.rstrip('/')}/{file.path}", file, progress)
            except WaveAtlasError as error:
                yield file, error


def _sizes_in(copy: Path) -> dict[str, int]:
    if not zipfile.is_zipfile(copy):
        return {}
    with zipfile.ZipFile(copy) as archive:
        return {member.filename: member.file_size for member in archive.infolist()}


def _check_against_previous(name: str, reply: Reply, previous_size: int, copy: Path) -> None:
    """A reply of unannounced length that is cut off at the end of a row looks whole, except that it is short."""
    if not reply.is_surely_whole and len(reply.content) < _NEARLY_AS_LARGE * previous_size:
        raise WaveAtlasError(
            f"The download of {name} seems to have been cut off: it is {len(reply.content) / previous_size:.0%} "
            f"of the size of the previous copy. {_UNCHANGED} If the publisher has shortened the file, "
            f"delete {copy.parent.name}/{copy.name} in Wave Atlas's home folder first."
        )
