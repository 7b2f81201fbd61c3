"""Read the sheets of an Excel or OpenDocument workbook."""

import io
import zipfile
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook

from ...errors import WaveAtlasError
from .archives import open_zip
from .header_row import SAMPLE_ROWS, header_row
from .sheet_extents import check_extents
from .tables import Cells, Table, cell_text, under_headers


def read_workbook(name: str, content: bytes) -> list[Table]:
    if zipfile.is_zipfile(io.BytesIO(content)):  # An old .xls file is not, and its sheets are small.
        check_extents(name, open_zip(name, content))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {title: rows for title in book.sheet_names if (rows := _rows(book, title))}
    if not sheets:
        raise WaveAtlasError(f"{name} is empty.")
    tables = []
    for title, rows in sheets.items():
        start = header_row(rows[:SAMPLE_ROWS])
        header, body = rows[start], rows[start + 1 :]
        columns = [_column([row[at] for row in body]) for at in range(len(header))]
        label = f"{name}, sheet {title}" if len(sheets) > 1 else name
        tables.append(under_headers(label, header, columns, optional=len(sheets) > 1))
    return tables


def _rows(book: CalamineWorkbook, title: str) -> list[list[Any]]:
    """A cell merged down a column, such as a place beside all its dates, counts in every row."""
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        at = column - left
        if first >= top and rows and 0 <= at < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[at] = rows[first - top][at]
    return rows


def _column(cells: list[Any]) -> Cells:
    if set(map(type, cells)) <= {float, int} or all(cell == "" or type(cell) is float for cell in cells):
        return pa.array([None if cell == "" else cell for cell in cells], pa.float64())
    # An exponent keeps a true number such as 1.234 from being taken for text with a thousands mark.
    return pa.array([f"{cell}e0" if type(cell) is float and cell % 1 else cell_text(cell) for cell in cells])
