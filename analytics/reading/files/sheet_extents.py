"""Measure a workbook's sheets before they are opened.

A sheet is read as a full rectangle, so one stray cell far from the rest would take gigabytes.
"""

import re
import string
import zipfile
from collections.abc import Iterator

from ...errors import WaveAtlasError
from . import limits

Extent = tuple[int, int]  # the last row and the last column that hold anything, counted from 1

# The address of an Excel cell that has content. One that is only formatted closes itself, and is not read.
_EXCEL_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d+)["'][^>/]*>(?!</)""")
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*)?/?>")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")
_PIECE = 1 << 22  # bytes searched at a time
_LETTERS = string.ascii_uppercase


def check_extents(name: str, workbook: zipfile.ZipFile) -> None:
    extents: list[Extent] = []
    for member in workbook.namelist():
        if member == "content.xml":
            extents += _open_document_extents(workbook.read(member))
        elif "worksheets/" in member.lower() and member.lower().endswith(".xml"):
            extents.append(_excel_extent(workbook.read(member)))
    if sum(rows * columns for rows, columns in extents) > limits.MAX_SHEET_CELLS:
        rows, columns = max(extents, key=lambda extent: extent[0] * extent[1])
        raise WaveAtlasError(
            f"{name} has a sheet that reaches to row {rows:,} and column {column_letters(columns)}; the limit is "
            f"{limits.MAX_SHEET_CELLS:,} cells, blank or not. Clear any stray cell far from the table, "
            "or copy the table to a new workbook."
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
    last_row = last_column = start = 0
    while start < len(sheet):
        end = sheet.find(b"<", start + _PIECE)  # so that no tag is cut
        end = len(sheet) if end < 0 else end
        if cells := _EXCEL_CELL.findall(sheet, start, end + len("</")):
            last_column = max(last_column, *map(_column_number, {letters for letters, _ in cells}))
            last_row = max(last_row, *map(int, {row for _, row in cells}))
        start = end
    return last_row, last_column


def _open_document_extents(content: bytes) -> Iterator[Extent]:
    """Cells have no addresses here. Runs of equal rows or cells are written once, with their length."""
    row = column = last_row = last_column = 0
    for found in _OPEN_DOCUMENT_TAG.finditer(content):
        tag, attributes = found.groups(b"")
        repeats = _REPEATS.search(attributes)
        run = int(repeats[1]) if repeats else 1
        if tag == b"table":
            yield last_row, last_column
            row = last_row = last_column = 0
        elif tag == b"table-row":
            row += run
            column = 0
        else:
            column += run
            if b"value-type" in attributes:
                last_row = row
                last_column = max(last_column, column)
    yield last_row, last_column
