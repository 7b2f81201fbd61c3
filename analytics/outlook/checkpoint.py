"""What a replay keeps, so that the next one can go on from its last origin when only newer data has been added."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Days
from ..dataset.dataset import Dataset
from .editions import published_at
from .options import OutlookOptions

Arrays = dict[str, NDArray[Any]]
COMPACT = np.float16  # Three digits are enough for features and log changes, which are most of what is kept.


def packed(**parts: Arrays) -> Arrays:
    """
    >>> list(packed(trees={"changes": np.zeros(1)}))
    ['trees.changes']
    """
    return {f"{name}.{key}": array for name, part in parts.items() for key, array in part.items()}


def part_of(arrays: Mapping[str, NDArray[Any]], name: str) -> Arrays:
    """One of the parts that were `packed`: empty if it is not there."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): array for key, array in arrays.items() if key.startswith(prefix)}


def stamp(dataset: Dataset, options: OutlookOptions, origins: Days) -> Arrays:
    """Says what a replay of these origins has seen."""
    known = published_at(dataset, origins[-1])
    related = [published_at(other, origins[-1]).fingerprint for other in known.related]
    seen = f"{replace(known, related=()).fingerprint}{related}{options}{origins[0]}"
    return {"digest": np.array(hashlib.sha256(seen.encode()).hexdigest()), "origins": np.array(len(origins))}


def still_holds(checkpoint: Arrays, dataset: Dataset, options: OutlookOptions, origins: Days) -> bool:
    """Whether the origins that it has done are the first of these, and saw what they would see now."""
    before = part_of(checkpoint, "stamp")
    if not before or int(before["origins"]) > len(origins):
        return False
    return bool(stamp(dataset, options, origins[: int(before["origins"])])["digest"] == before["digest"])
