"""Columns that the tables of seasons, peaks and the newest period share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Integers
from ..dataset.dataset import Dataset
from ..phrases import Labelled


def place_columns(dataset: Dataset, rows: Integers) -> dict[str, Any]:
    return {"code": dataset.places["code"].array.take(rows), "place": dataset.places["name"].array.take(rows)}


def units(dataset: Dataset, metric: str, rows: Integers) -> NDArray[np.object_]:
    series = dataset.series[metric]
    return np.array([series.measure_of(row).unit for row in range(len(dataset.places))], dtype=object)[rows]


def labels(kind: type[Labelled], codes: Integers) -> NDArray[np.object_]:
    return np.array([code.label for code in kind], dtype=object)[codes]
