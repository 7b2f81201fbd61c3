"""Array types, and two operations on series with gaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]
Days = NDArray[np.datetime64]


def carry_forward(values: Floats) -> Floats:
    """Replace each NaN with the last number before it in its row. Leading NaNs stay."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    last_known = np.maximum.accumulate(np.where(missing, 0, np.arange(values.shape[-1])), axis=-1)
    return np.take_along_axis(values, last_known, axis=-1)


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """`top / bottom`, and NaN where `bottom` is not positive."""
    result = np.full(np.broadcast_shapes(top.shape, bottom.shape), np.nan)
    np.divide(top, bottom, out=result, where=bottom > 0)
    return result
