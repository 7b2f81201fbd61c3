"""Write a table as CSV, JSON, Excel or Parquet. Text stays text in each."""

from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .errors import WaveAtlasError
from .home import replacing

FORMATS = (".csv", ".json", ".xlsx", ".parquet")
_EXCEL_ROWS = 1_048_575


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise WaveAtlasError(f"Cannot write {path.name}: the name must end in {', '.join(FORMATS)}.")


def write_csv(table: pd.DataFrame, stream: BinaryIO) -> None:
    """A text that a spreadsheet would run as a formula gets a leading apostrophe."""
    columns, quoting = {}, "none"
    for name, column in _with_plain_dates(table).items():
        cells = pa.array(column, from_pandas=True)
        if pa.types.is_large_string(cells.type):
            cells = pc.if_else(pc.equal(cells, ""), None, pc.replace_substring_regex(cells, r"^([=+\-@\t\r])", r"'\1"))
            if pc.any(pc.match_substring_regex(cells, '[",\r\n]')).as_py():
                quoting = "needed"
        elif pa.types.is_boolean(cells.type):
            cells = pc.if_else(cells, "True", "False")
        columns[name] = cells
    stream.write((",".join(table.columns) + "\n").encode())
    pyarrow.csv.write_csv(
        pa.table(columns), stream, pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting)
    )


def write_stream(table: pd.DataFrame, stream: BinaryIO, suffix: str) -> None:
    """`suffix` is one of `FORMATS`."""
    if suffix == ".csv":
        write_csv(table, stream)
    elif suffix == ".json":
        _with_plain_dates(table).to_json(stream, orient="records", force_ascii=False)
    elif suffix == ".parquet":
        table.to_parquet(stream, index=False)
    elif len(table) > _EXCEL_ROWS:
        raise WaveAtlasError(
            f"Excel holds {_EXCEL_ROWS:,} rows, and this table has {len(table):,}. Use .csv or .parquet."
        )
    else:
        options = {"strings_to_formulas": False, "strings_to_urls": False}
        with pd.ExcelWriter(
            stream, engine="xlsxwriter", datetime_format="yyyy-mm-dd", engine_kwargs={"options": options}
        ) as book:
            table.to_excel(book, index=False, freeze_panes=(1, 0))


def write_table(table: pd.DataFrame, path: Path) -> None:
    """The format follows the extension. An existing file is replaced only by a complete one."""
    check_format(path)
    try:
        with replacing(path) as scratch, scratch.open("wb") as stream:
            write_stream(table, stream, path.suffix.lower())
    except OSError as error:
        raise WaveAtlasError(f"Cannot write {path}: {error.strerror}.") from error


def _with_plain_dates(table: pd.DataFrame) -> pd.DataFrame:
    dates = [name for name in table.columns if pd.api.types.is_datetime64_any_dtype(table[name])]
    texts = {
        name: pa.array(table[name]).cast(pa.date32()).cast(pa.string()).to_pandas().set_axis(table.index)
        for name in dates
    }
    return table.assign(**texts)
