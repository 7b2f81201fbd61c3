"""Open files of any supported kind as tables of cells, with the header found."""

import csv
import gzip
import io
import itertools
import statistics
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import charset_normalizer
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from ...errors import WaveAtlasError, listed, quoted
from . import limits

Cells = Any  # a pyarrow array of text or of numbers
SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
EXTENSIONS = (".csv", ".tsv", ".txt", ".parquet", ".gz", ".zip", *SPREADSHEETS)
_SAMPLE_ROWS = 60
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


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: dict[str, Cells]
    delimiter: str = ""
    optional: bool = False  # one of several sheets of a workbook, so perhaps only notes

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def text(self, header: str) -> Cells:
        """A column as trimmed text, with "" for an empty cell."""
        return pc.utf8_trim_whitespace(self.columns[header].cast(pa.string())).fill_null("")


class NoLayoutError(WaveAtlasError):
    """A table lacks a column that it needs."""


def ask_for_column(table: Table, what: str, flag: str) -> NoLayoutError:
    return NoLayoutError(
        f"Cannot tell which column of {table.name} {what}. Name it with {flag}. "
        f"The columns are {listed(table.columns, most=14)}."
    )


def open_path(path: Path) -> Iterator[Table]:
    """The tables in a file, or in the files of a folder."""
    try:
        if not path.is_dir():
            limits.check_bytes(path.name, path.stat().st_size)
            yield from open_bytes(path.name, path.read_bytes())
            return
        files = [file for file in sorted(path.iterdir()) if file.is_file() and _holds_data(file.name)]
    except OSError as error:
        raise WaveAtlasError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if not files:
        raise WaveAtlasError(f"The folder {path} has no data file ({', '.join(EXTENSIONS)}).")
    for file in files:
        yield from open_path(file)


def open_bytes(name: str, content: bytes, *, packed: bool = False) -> list[Table]:
    """The tables in a file's content. Its name says what kind of file it is."""
    limits.check_bytes(name, len(content))
    suffix = PurePosixPath(name).suffix.lower()
    try:
        if suffix in (".gz", ".zip") and packed:
            raise WaveAtlasError(f"{name} is an archive inside an archive. Unpack it first.")
        if suffix == ".gz":
            unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.MAX_BYTES + 1)
            return open_bytes(name[:-3], unpacked, packed=True)
        if suffix == ".zip":
            return _archive(name, content)
        if suffix == ".parquet":
            return [_parquet(name, content)]
        return _workbook(name, content) if suffix in SPREADSHEETS else [_delimited(name, content)]
    except WaveAtlasError:
        raise
    except _DAMAGED as error:
        raise WaveAtlasError(
            f"{name} is damaged, or is not the kind of file that its name says ({quoted(error)}). "
            "Save or download it again."
        ) from error


def from_frame(frame: pd.DataFrame, name: str = "the DataFrame") -> Table:
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    return _table(name, list(frame.columns), [_frame_column(column) for _, column in frame.items()])


def _frame_column(column: "pd.Series[Any]") -> Cells:
    if pd.api.types.is_integer_dtype(column) or pd.api.types.is_float_dtype(column):
        return pa.array(column.to_numpy(dtype=float, na_value=float("nan")), from_pandas=True)
    cells = pa.array(column.astype("str"), from_pandas=True)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def _holds_data(name: str) -> bool:
    skipped = (".", "~$", "metadata_", "readme", "license")
    return name.lower().endswith(EXTENSIONS) and not name.lower().startswith(skipped)


def _open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_bytes(name, sum(member.file_size for member in archive.infolist()))
    return archive


def _archive(name: str, content: bytes) -> list[Table]:
    archive = _open_zip(name, content)
    members = [member for member in archive.namelist() if _holds_data(PurePosixPath(member).name)]
    if not members:
        raise WaveAtlasError(f"{name} holds no data file ({', '.join(EXTENSIONS)}).")
    return [
        table
        for member in sorted(members)
        for table in open_bytes(PurePosixPath(member).name, archive.read(member), packed=True)
    ]


def _parquet(name: str, content: bytes) -> Table:
    file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
    about = file.metadata
    stored = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    limits.check_bytes(name, max(stored, about.num_rows * about.num_columns))
    return from_frame(file.read().to_pandas(date_as_object=False), name)


def _workbook(name: str, content: bytes) -> list[Table]:
    if zipfile.is_zipfile(io.BytesIO(content)):
        _open_zip(name, content)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {title: rows for title in book.sheet_names if (rows := _sheet_rows(book, title))}
    if not sheets:
        raise WaveAtlasError(f"{name} is empty.")
    tables = []
    for title, rows in sheets.items():
        start = _header_row(rows[:_SAMPLE_ROWS])
        columns = [_sheet_column([row[at] for row in rows[start + 1 :]]) for at in range(len(rows[start]))]
        label = f"{name}, sheet {title}" if len(sheets) > 1 else name
        tables.append(_table(label, rows[start], columns, optional=len(sheets) > 1))
    return tables


def _sheet_rows(book: CalamineWorkbook, title: str) -> list[list[Any]]:
    """A cell merged down a column, such as a place beside all its dates, counts in every row."""
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and column >= left and rows and column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _sheet_column(cells: list[Any]) -> Cells:
    if set(map(type, cells)) <= {float, int} or all(cell == "" or type(cell) is float for cell in cells):
        return pa.array([None if cell == "" else cell for cell in cells], pa.float64())
    # An exponent keeps a true number such as 1.234 from being taken for text with a thousands mark.
    return pa.array([f"{cell}e0" if type(cell) is float and cell % 1 else _cell_text(cell) for cell in cells])


def _cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _delimited(name: str, content: bytes) -> Table:
    decoded = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    text = str(decoded or "")
    if not text.strip() or "\0" in text:
        problem = "is not a text file" if content.strip() else "is empty"
        raise WaveAtlasError(f"{name} {problem}. Supported: {', '.join(EXTENSIONS)}.")
    lines = list(itertools.islice(io.StringIO(text[:20_000_000], newline=""), _SAMPLE_ROWS))
    _, delimiter, header, header_lines = max(_split_header(lines, delimiter) for delimiter in ",;\t|")
    if len(header) < 2:
        raise WaveAtlasError(f"{name} has only one column. Separate columns with commas, semicolons or tabs.")
    body = text[sum(map(len, lines[:header_lines])) :]
    if not body.strip():
        raise WaveAtlasError(f"{name} has a header but no rows.")
    return _table(name, header, _parse_rows(name, body, delimiter, len(header)), delimiter=delimiter)


def _split_header(lines: list[str], delimiter: str) -> tuple[tuple[int, int], str, list[str], int]:
    """How well a delimiter fits, the delimiter, the header's cells, and the lines up to the header's end."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(row, reader.line_num) for row in reader]
    except csv.Error:  # Under the wrong delimiter a wide row is one overlong cell.
        return (0, 0), delimiter, [], 0
    header, end = rows[_header_row([row for row, _ in rows])]
    fitting = sum(len(row) >= len(header) > 1 for row, _ in rows)
    return (fitting, len(header)), delimiter, header, end


def _parse_rows(name: str, body: str, delimiter: str, width: int) -> list[Cells]:
    names = [str(at) for at in range(width)]
    ragged: list[str] = []

    def set_aside(row: Any) -> str:
        ragged.append(row.text)
        return "skip"

    parsed = pyarrow.csv.read_csv(
        pa.BufferReader(body.encode()),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, invalid_row_handler=set_aside),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    # An unclosed quote turns the rows after it into one cell.
    if '"' in body and body.count("\n") > len(parsed) + len(ragged):
        swallowed = rf"\n([^\n{delimiter}]*[{delimiter}]){{{min(width - 1, 100)}}}"
        for cells in (pa.array(ragged, pa.string()), *parsed.columns):
            for cell in cells.filter(pc.match_substring_regex(cells, swallowed))[:1].to_pylist():
                raise WaveAtlasError(
                    f"{name}: a quotation mark is never closed, at {quoted(cell)}. Close or remove it."
                )
    mended = []
    for line in ragged:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        if len(cells) >= width and not "".join(cells[width:]).strip():
            mended.append(dict(zip(names, cells, strict=False)))
        elif sum(map(bool, map(str.strip, cells))) > 1 and not _is_footnote(line):
            raise WaveAtlasError(
                f"{name}: the row {quoted(line)} has {len(cells)} cells, but the header has {width}. "
                "The file may be cut short, or a cell with a separator in it may lack its quotes."
            )
    parsed = pa.concat_tables([parsed, pa.Table.from_pylist(mended, parsed.schema)])
    return [column.combine_chunks() for column in parsed.columns]


def _is_footnote(line: str) -> bool:
    return line.lstrip('" ').lower().startswith(("#", "*", "source", "note", "©"))


def _header_row(rows: Sequence[Sequence[Any]]) -> int:
    """The first row that is as full as the typical one, and so below any titles."""
    filled = [sum(str(cell).strip() != "" for cell in row) for row in rows]
    typical = statistics.median_high([count for count in filled if count > 1] or [0])
    for at, (row, count) in enumerate(zip(rows, filled, strict=True)):
        unnamed_first = count > 1 and row[0] == ""
        if count + unnamed_first >= typical and not (row and _is_footnote(str(row[0])) and count < max(filled)):
            return at
    return 0


def _table(name: str, header: Sequence[object], columns: list[Cells], **details: Any) -> Table:
    named: dict[str, Cells] = {}
    for at, (cell, column) in enumerate(zip(header, columns, strict=True), start=1):
        title = " ".join(_cell_text(cell).replace("\ufeff", "").split())
        if title in named:
            raise WaveAtlasError(f"{name} has two columns called {quoted(title)}. Rename or remove one.")
        if title or pc.any(pc.not_equal(pc.utf8_trim_whitespace(column.cast(pa.string())), "")).as_py():
            named[title or f"Unnamed: {at}"] = column
    return Table(name, named, **details)
