"""Summaries along an axis that skip NaN, and give NaN without a warning where nothing is left."""

import numpy as np

from ..arrays import Floats, carry_forward, ratio


def mean(values: Floats, axis: int = -1) -> Floats:
    return ratio(np.nansum(values, axis=axis), np.isfinite(values).sum(axis=axis))


def variance(values: Floats) -> Floats:
    """The sample variance along the last axis."""
    squares = (values - mean(values)[..., None]) ** 2
    return ratio(np.nansum(squares, axis=-1), np.isfinite(values).sum(axis=-1) - 1)


def highest(values: Floats, axis: int = -1) -> Floats:
    result: Floats = np.fmax.reduce(values, axis=axis, initial=np.nan)
    return result


def quantiles(values: Floats, levels: Floats) -> Floats:
    """From (..., n) to (..., levels), as `np.nanquantile`, which is a hundred times slower on many short rows.

    >>> quantiles(np.array([[4, np.nan, 2], [np.nan] * 3]), np.array([0, 0.5])).tolist()
    [[2.0, 3.0], [nan, nan]]
    """
    ordered = np.sort(values, axis=-1)  # NaN goes last.
    last = np.maximum(np.isfinite(values).sum(axis=-1, keepdims=True) - 1, 0)
    position = last * levels
    below = np.take_along_axis(ordered, np.floor(position).astype(int), axis=-1)
    above = np.take_along_axis(ordered, np.ceil(position).astype(int), axis=-1)
    result: Floats = below + (above - below) * (position % 1)
    return result


def median(values: Floats) -> Floats:
    return quantiles(values, np.array([0.5]))[..., 0]


def filled(values: Floats) -> Floats:
    """A gap takes the report before it or, at the start, the first report."""
    return carry_forward(carry_forward(values)[..., ::-1])[..., ::-1]
