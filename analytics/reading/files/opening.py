"""Open a file, a folder or an archive of any supported kind as tables."""

import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import pyarrow as pa
from python_calamine import CalamineError

from ...errors import WaveAtlasError, quoted
from . import limits
from .archives import open_zip
from .delimited import read_delimited
from .parquet import read_parquet
from .tables import Table
from .workbooks import read_workbook

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
ARCHIVES = (".gz", ".zip")
EXTENSIONS = (".csv", ".tsv", ".txt", ".parquet", *ARCHIVES, *SPREADSHEETS)
_NOT_DATA = (".", "~$", "metadata_", "readme", "license")  # how such files' names begin
# What the unpackers and parsers raise on a damaged file.
_DAMAGED = (
    OSError,
    EOFError,
    ValueError,
    LookupError,
    RuntimeError,
    zlib.error,
    zipfile.BadZipFile,
    csv.Error,
    CalamineError,
    pa.ArrowException,
)


def open_path(path: Path, encoding: str = "") -> Iterator[Table]:
    """The tables in a file, or in the files of a folder. A blank `encoding` is chosen for each text file."""
    try:
        if not path.is_dir():
            limits.check_bytes(path.name, path.stat().st_size)
            yield from open_bytes(path.name, path.read_bytes(), encoding)
            return
        files = [file for file in sorted(path.iterdir()) if file.is_file() and _holds_data(file.name)]
    except OSError as error:
        raise WaveAtlasError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if not files:
        raise WaveAtlasError(f"The folder {path} has no data file ({', '.join(EXTENSIONS)}).")
    for file in files:
        yield from open_path(file, encoding)


def open_bytes(name: str, content: bytes, encoding: str = "") -> list[Table]:
    """The tables in a file's content. Its name says what kind of file it is."""
    limits.check_bytes(name, len(content))
    try:
        return _read(name, content, encoding)
    except WaveAtlasError:
        raise
    except MemoryError as error:
        raise WaveAtlasError(
            f"There is not enough memory to open {name}. Keep only the columns, places or years that you need."
        ) from error
    except _DAMAGED as error:
        raise WaveAtlasError(
            f"{name} is damaged, or is not the kind of file that its name says ({quoted(error)}). "
            "Save or download it again."
        ) from error


def _read(name: str, content: bytes, encoding: str) -> list[Table]:
    suffix = _suffix(name)
    if suffix in ARCHIVES:
        tables = []
        for member, unpacked in _gzipped(name, content) if suffix == ".gz" else _zipped(name, content):
            if _suffix(member) in ARCHIVES:
                raise WaveAtlasError(f"{member} is an archive inside an archive. Unpack it first.")
            tables += open_bytes(member, unpacked, encoding)
        return tables
    if suffix == ".parquet":
        return [read_parquet(name, content)]
    if suffix in SPREADSHEETS:
        return read_workbook(name, content)
    return [read_delimited(name, content, encoding)]


def _gzipped(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """It is unpacked only to just past the limit."""
    unpacked = io.BytesIO()
    with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
        while piece := file.read1(1 << 20):
            limits.check_bytes(name, unpacked.tell() + len(piece))
            unpacked.write(piece)
    yield name[: -len(".gz")], unpacked.getvalue()


def _zipped(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    archive = open_zip(name, content)
    members = [member for member in archive.namelist() if _holds_data(PurePosixPath(member).name)]
    if not members:
        raise WaveAtlasError(f"{name} holds no data file ({', '.join(EXTENSIONS)}).")
    for member in sorted(members):
        yield PurePosixPath(member).name, archive.read(member)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _holds_data(name: str) -> bool:
    return name.lower().endswith(EXTENSIONS) and not name.lower().startswith(_NOT_DATA)
