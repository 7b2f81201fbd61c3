"""The results that one process keeps at hand, within a number of bytes."""

import threading
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache

from waveatlas.analytics.dataset.dataset import Dataset

_SMALLEST = 32_000  # bytes that a result counts as, which bounds their number too


class Memory:
    def __init__(self, limit: int) -> None:
        def size(result: object) -> int:
            """Even the largest is kept, or nobody could ever be given it."""
            return min(max(_weight(result, set()), _SMALLEST), limit // 2)

        self._results: LRUCache[str, Any] = LRUCache(limit, size)
        self._lock = threading.Lock()

    def __getitem__(self, key: str) -> Any:
        with self._lock:
            return self._results[key]

    def __setitem__(self, key: str, result: object) -> None:
        with self._lock:
            self._results[key] = result

    def clear(self) -> None:
        with self._lock:
            self._results.clear()


def _weight(item: object, seen: set[int]) -> int:
    """The bytes of the arrays and tables that `item` holds. Its dataset is the catalog's, and does not count."""
    if id(item) in seen or isinstance(item, Dataset | type):
        return 0
    seen.add(id(item))
    if isinstance(item, bytes | str):
        return len(item)
    if isinstance(item, np.ndarray):
        return item.nbytes
    if isinstance(item, pd.DataFrame | pd.Series):
        return int(np.sum(item.memory_usage()))
    if isinstance(item, list | tuple):
        parts = list(item)
    else:
        parts = list((item if isinstance(item, Mapping) else getattr(item, "__dict__", {})).values())
    return sum(8 + _weight(part, seen) for part in parts)
