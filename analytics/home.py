"""Where downloads, stored datasets and the cache are kept, and how files are written."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """`WAVEATLAS_HOME`, or the user's data folder."""
    return Path(os.environ.get("WAVEATLAS_HOME") or user_data_path("waveatlas", appauthor=False)).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path`, in one step, if the block succeeds.

    A file that is replaced keeps its permissions, and a symbolic link keeps leading to it.
    """
    path = path.resolve()
    scratch = path.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        if path.exists():
            scratch.touch(mode=0o600)  # Nobody may read the new content who could not read the old.
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            _copy_access(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _copy_access(source: Path, target: Path) -> None:
    if hasattr(os, "chown"):
        about = source.stat()
        for owner, group in ((-1, about.st_gid), (about.st_uid, -1)):
            with suppress(PermissionError):  # Only root may give a file away.
                os.chown(target, owner, group)
    shutil.copymode(source, target)
