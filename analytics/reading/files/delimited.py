"""Read text whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import itertools
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...errors import WaveAtlasError, quoted
from .decoding import as_utf8
from .header_row import SAMPLE_ROWS, header_row, is_footnote
from .tables import Cells, Table, under_headers

_DELIMITERS = ",;\t|"
_BLOCK_BYTES = 1 << 24  # The parser needs each row to fit in a block.
_MOST_CELLS_SOUGHT = 100  # in a swallowed row; a pattern cannot repeat much more often


class _Header(NamedTuple):
    """The header as one delimiter splits it. The best of them sorts last."""

    rows_that_fit: int
    width: int
    delimiter: str
    cells: list[str]
    lines: int  # up to the header's end


def read_delimited(name: str, content: bytes, encoding: str = "") -> Table:
    text, code_page = as_utf8(name, content, encoding)
    if not text or text.isspace():
        raise WaveAtlasError(f"{name} is empty.")
    if b"\0" in text:
        raise WaveAtlasError(f"{name} is not a text file. Save it as CSV, Excel or Parquet.")
    lines = list(itertools.islice(io.TextIOWrapper(io.BytesIO(text), "utf-8", newline=""), SAMPLE_ROWS))
    present = [delimiter for delimiter in _DELIMITERS if any(delimiter in line for line in lines)]
    header = max(_split_header(lines, delimiter) for delimiter in present or _DELIMITERS)
    if header.width < 2:
        raise WaveAtlasError(f"{name} has only one column. Separate columns with commas, semicolons or tabs.")
    start = len("".join(lines[: header.lines]).encode())
    if len(text) - start < _BLOCK_BYTES and not text[start:].strip():
        raise WaveAtlasError(f"{name} has a header but no rows.")
    columns = _parse_rows(name, text, start, header)
    return under_headers(name, header.cells, columns, delimiter=header.delimiter, encoding=code_page)


def _split_header(lines: list[str], delimiter: str) -> _Header:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(row, reader.line_num) for row in reader]
    except csv.Error:  # Under the wrong delimiter a wide row is one overlong cell.
        return _Header(0, 0, delimiter, [], 0)
    cells, end = rows[header_row([row for row, _ in rows])]
    fitting = sum(len(row) >= len(cells) > 1 for row, _ in rows)
    return _Header(fitting, len(cells), delimiter, cells, end)


def _parse_rows(name: str, text: bytes, start: int, header: _Header) -> list[Cells]:
    names = [str(at) for at in range(header.width)]
    ragged: list[str] = []

    def set_aside(row: Any) -> str:
        ragged.append(row.text)
        return "skip"

    parsed = pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(text)[start:]),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(delimiter=header.delimiter, newlines_in_values=True, invalid_row_handler=set_aside),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    if text.find(b'"', start) >= 0 and text.count(b"\n", start) > len(parsed) + len(ragged):
        _refuse_unclosed_quotes(name, [pa.array(ragged, pa.string()), *parsed.columns], header)
    mended = [dict(zip(names, cells, strict=True)) for line in ragged if (cells := _mended(name, line, header))]
    parsed = pa.concat_tables([parsed, pa.Table.from_pylist(mended, parsed.schema)])
    return [column.combine_chunks() for column in parsed.columns]


def _refuse_unclosed_quotes(name: str, columns: list[Cells], header: _Header) -> None:
    """An unclosed quote turns the rows after it into one cell."""
    mark, marks = header.delimiter, min(header.width - 1, _MOST_CELLS_SOUGHT)
    whole_row = rf"\n([^\n{mark}]*[{mark}]){{{marks}}}"
    for cells in columns:
        if swallowed := cells.filter(pc.match_substring_regex(cells, whole_row))[:1].to_pylist():
            raise WaveAtlasError(
                f"{name}: a quotation mark is never closed, at {quoted(swallowed[0])}. Close or remove it."
            )


def _mended(name: str, line: str, header: _Header) -> list[str]:
    """The cells of a row that only has blanks to spare, and none for a title or a footnote."""
    cells = next(csv.reader([line], delimiter=header.delimiter, skipinitialspace=True), [])
    if len(cells) >= header.width and not "".join(cells[header.width :]).strip():
        return cells[: header.width]
    filled = [cell for cell in cells if cell.strip()]
    if len(filled) > 1 and not is_footnote(line):
        raise WaveAtlasError(
            f"{name}: the row {quoted(line)} has {len(cells)} cells, but the header has {header.width}. "
            "The file may be cut short, or a cell with a separator in it may lack its quotes."
        )
    return []
