"""Where downloads, stored datasets and the cache are kept, and how files are written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`WAVEATLAS_HOME`, or the user's data folder."""
    return Path(os.environ.get("WAVEATLAS_HOME") or user_data_path("waveatlas", appauthor=False)).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path`, in one step, if the block succeeds."""
    scratch = path.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
