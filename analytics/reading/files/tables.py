"""A table of cells under named columns, whatever kind of file it came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import WaveAtlasError, quoted

Cells = Any  # a pyarrow array of text or of numbers


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: dict[str, Cells]
    delimiter: str = ""
    optional: bool = False  # one of several sheets of a workbook, so perhaps only notes
    encoding: str = ""  # the code page that was chosen for a text file; blank for Unicode, and if the user named it

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def text(self, header: str) -> Cells:
        """A column as trimmed text, with "" for an empty cell."""
        return _trimmed(self.columns[header]).fill_null("")


class NoLayoutError(WaveAtlasError):
    """A table lacks a column that it needs."""


def from_frame(frame: pd.DataFrame, name: str = "the DataFrame") -> Table:
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    return under_headers(name, list(frame.columns), [_frame_column(column) for _, column in frame.items()])


def under_headers(name: str, header: Sequence[object], columns: list[Cells], **details: Any) -> Table:
    """A table of the columns that have a header or any content. `details` are the other fields of `Table`."""
    named: dict[str, Cells] = {}
    for number, (cell, column) in enumerate(zip(header, columns, strict=True), start=1):
        title = " ".join(cell_text(cell).replace("\ufeff", "").split())
        if title in named:
            raise WaveAtlasError(f"{name} has two columns called {quoted(title)}. Rename or remove one.")
        if title or pc.any(pc.not_equal(_trimmed(column), "")).as_py():
            named[title or f"Unnamed: {number}"] = column
    return Table(name, named, **details)


def cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _trimmed(cells: Cells) -> Cells:
    return pc.utf8_trim_whitespace(cells.cast(pa.string()))


def _frame_column(column: "pd.Series[Any]") -> Cells:
    if isinstance(column.dtype, pd.CategoricalDtype):  # Each distinct value is converted once.
        codes = column.cat.codes.to_numpy()
        return _frame_column(column.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    if pd.api.types.is_integer_dtype(column) or pd.api.types.is_float_dtype(column):
        return pa.array(column.to_numpy(dtype=float, na_value=float("nan")), from_pandas=True)
    cells = pa.array(column.astype("str"), from_pandas=True)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
