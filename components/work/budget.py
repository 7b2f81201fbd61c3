"""Keep a store within a number of bytes, by dropping what was used longest ago."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
MEGABYTE = 1_000_000


def surplus(items: Iterable[tuple[float, int, T]], limit: int, *, least: int) -> list[T]:
    """Of (last use, bytes, name), the names that do not fit. Each counts as `least` bytes or more.

    >>> surplus([(1.0, 60, "old"), (3.0, 5, "new"), (2.0, 70, "large")], 100, least=20)
    ['old']
    """
    total, names = 0, []
    for _, size, name in sorted(items, key=lambda item: -item[0]):
        total += max(size, least)
        if total > limit:
            names.append(name)
    return names


def files_in(folder: Path) -> list[tuple[float, int, Path]]:
    """When each file was last touched, and its size. Other processes may be deleting them meanwhile."""
    found = []
    for file in folder.glob("*"):
        with suppress(OSError):
            if file.is_file():
                found.append(((about := file.stat()).st_mtime, about.st_size, file))
    return found


def remove(files: Iterable[Path]) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()
