"""Read a Parquet file, which can unpack to thousands of times its size."""

import io

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from . import limits
from .tables import Table, from_frame

_BYTES_PER_CELL = 8  # for a number, or for the position of a text


def read_parquet(name: str, content: bytes) -> Table:
    about = pyarrow.parquet.read_metadata(io.BytesIO(content))
    columns = [about.schema.column(at) for at in range(about.num_columns)]
    groups = [about.row_group(at) for at in range(about.num_row_groups)]
    cells = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    stored = sum(group.total_byte_size for group in groups)
    limits.check_bytes(name, max(stored, cells * _BYTES_PER_CELL))

    # A repeated text is stored once, so texts are measured before they are written out in every row.
    texts = [column.path for column in columns if column.physical_type == "BYTE_ARRAY"]
    table = pyarrow.parquet.ParquetFile(io.BytesIO(content), read_dictionary=texts).read(use_threads=False)
    limits.check_bytes(name, cells * _BYTES_PER_CELL + _text_bytes(table))
    return from_frame(table.to_pandas(date_as_object=False, use_threads=False), name)


def _text_bytes(table: pa.Table) -> int:
    chunks = [chunk for column in table.columns if pa.types.is_dictionary(column.type) for chunk in column.chunks]
    return sum(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0 for chunk in chunks)
