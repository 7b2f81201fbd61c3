"""Measure a workbook's sheets before they are opened.

A sheet is read as a full rectangle, so one stray cell far from the rest would take gigabytes.
"""

import re
import string
import zipfile
from dataclasses import dataclass

from ...errors import WaveAtlasError
from . import limits

_HARMLESS_CELLS = 2_000_000  # which take about 100 MB, even if blank
_MOST_CELLS_PER_VALUE = 50  # No real table is so empty.

# The address of an Excel cell that has content. One that is only formatted closes itself, and is not read.
_EXCEL_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d+)["'][^>/]*>(?!</)""")
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*)?/?>")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")
_PIECE = 1 << 22  # bytes searched at a time
_LETTERS = string.ascii_uppercase


@dataclass
class Extent:
    """The last row and the last column that hold anything, counted from 1, and how many cells do."""

    rows: int = 0
    columns: int = 0
    filled: int = 0

    @property
    def cells(self) -> int:
        return self.rows * self.columns


def check_extents(name: str, workbook: zipfile.ZipFile) -> None:
    sheets: list[Extent] = []
    for member in workbook.namelist():
        if member == "content.xml":
            sheets += _open_document_extents(workbook.read(member))
        elif "worksheets/" in member.lower() and member.lower().endswith(".xml"):
            sheets.append(_excel_extent(workbook.read(member)))
    cells, filled = sum(sheet.cells for sheet in sheets), sum(sheet.filled for sheet in sheets)
    if cells > max(_HARMLESS_CELLS, _MOST_CELLS_PER_VALUE * filled):
        largest = max(sheets, key=lambda sheet: sheet.cells)
        raise WaveAtlasError(
            f"{name} has a sheet that reaches to row {largest.rows:,} and column {column_letters(largest.columns)}, "
            "but is nearly all blank. Clear the stray cell far from the table, or copy the table to a new workbook."
        )
    if cells > limits.MAX_SHEET_CELLS:
        raise WaveAtlasError(
            f"{name} has {cells:,} cells; the limit for a workbook is {limits.MAX_SHEET_CELLS:,}. Save it as CSV."
        )


def column_letters(number: int) -> str:
    """
    >>> column_letters(1), column_letters(27), column_letters(16_384)
    ('A', 'AA', 'XFD')
    """
    before, last = divmod(number - 1, len(_LETTERS))
    return (column_letters(before) if before else "") + _LETTERS[last]


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.decode():
        number = number * len(_LETTERS) + _LETTERS.index(letter) + 1
    return number


def _excel_extent(sheet: bytes) -> Extent:
    extent, start = Extent(), 0
    while start < len(sheet):
        end = sheet.find(b"<", start + _PIECE)  # so that no tag is cut
        end = len(sheet) if end < 0 else end
        if cells := _EXCEL_CELL.findall(sheet, start, end + len("</")):
            extent.columns = max(extent.columns, *map(_column_number, {letters for letters, _ in cells}))
            extent.rows = max(extent.rows, *map(int, {row for _, row in cells}))
            extent.filled += len(cells)
        start = end
    return extent


def _open_document_extents(content: bytes) -> list[Extent]:
    """Cells have no addresses here. Runs of equal rows or cells are written once, with their length."""
    sheets = [Extent()]
    row = column = rows_in_run = 0
    for found in _OPEN_DOCUMENT_TAG.finditer(content):
        tag, attributes = found.groups(b"")
        repeats = _REPEATS.search(attributes)
        run = int(repeats[1]) if repeats else 1
        if tag == b"table":
            sheets.append(Extent())
            row = 0
        elif tag == b"table-row":
            row += run
            rows_in_run = run
            column = 0
        else:
            column += run
            if b"value-type" in attributes:
                sheets[-1].rows = row
                sheets[-1].columns = max(sheets[-1].columns, column)
                sheets[-1].filled += run * rows_in_run
    return sheets
