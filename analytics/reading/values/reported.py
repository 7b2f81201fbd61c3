"""Read one metric's cells, with their denominators and the bounds of those that are withheld."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from ...arrays import Booleans, Floats, Integers, ratio
from ...dataset.measure import PERCENT, Kind
from ...errors import WaveAtlasError, quoted, setting
from ...phrases import counted
from ..columns.known_layouts import ValueColumn
from ..columns.meanings import Meaning
from ..files.tables import Table
from ..options import ReadOptions
from ..questions import QuestionError
from .numbers import mostly_fractional, parse_numbers
from .rows import by_type, read_numbers
from .withheld import coded, most_withheld, take_marks

_MOSTLY_POSSIBLE = 0.9  # of a share's values. If fewer are within its bounds, it is no share.


@dataclass(frozen=True, eq=False)
class Reported:
    """Numbers of any shape, as in `Series`. `withheld` has one more axis in front: the least, and the most."""

    values: Floats
    denominators: Floats | None = None
    withheld: Floats | None = None

    def rows(self, chosen: int | Sequence[int] | Integers) -> "Reported":
        return self.each(lambda array: array[chosen])

    def where(self, chosen: Booleans, other: "Reported") -> "Reported":
        """These numbers in the `chosen` cells, and the `other` ones in the rest."""
        return Reported(
            np.where(chosen, self.values, other.values),
            _either(chosen, self.denominators, other.denominators),
            _either(chosen, self.withheld, other.withheld),
        )

    def each(self, change: Callable[[Floats], Floats]) -> "Reported":
        """With one change made to all its arrays."""
        return Reported(
            change(self.values),
            None if self.denominators is None else change(self.denominators),
            None if self.withheld is None else np.stack([change(bound) for bound in self.withheld]),
        )


def _either(chosen: Booleans, one: Floats | None, other: Floats | None) -> Floats | None:
    if one is None and other is None:
        return None
    return np.where(chosen, np.nan if one is None else one, np.nan if other is None else other)


def with_withheld_parts(known: Floats, bounds: Floats | None) -> Reported:
    """A sum of `known` numbers and of withheld ones within `bounds`. With any of those it is only bounded itself."""
    if bounds is None:
        return Reported(known)
    return Reported(np.where(np.isnan(bounds[0]), known, np.nan), None, bounds + np.nan_to_num(known))


def read_reported(
    table: Table, column: ValueColumn, across: tuple[str, ...], options: ReadOptions
) -> tuple[Reported, Meaning, list[str]]:
    """(rows, columns) of numbers, their meaning with a share's scale settled, and what the user should know."""
    meaning = column.meaning
    headers = [column.header] if column.header else list(across)
    where = f"Column {quoted(column.header)} of {table.name}" if column.header else table.name
    is_count = meaning.kind is Kind.COUNT or column.is_numerator
    reported, remarks = _with_bounds(table, headers, where, options, is_count=is_count)
    if column.tested:
        tested = read_numbers(table, [column.tested], options).T > 0
        reported = replace(reported, values=np.where(tested & np.isnan(reported.values), 0, reported.values))
    if meaning.kind is not Kind.SHARE:
        return reported, meaning, remarks

    if column.out_of:
        denominators = _with_bounds(table, [column.out_of], where, options, is_count=True)[0].values
        if column.is_numerator:
            if not options.counts and mostly_fractional([reported.values]):
                raise QuestionError(
                    f"{where} is not whole numbers, so it may be a share already. Say which with "
                    f"{setting('counts', 'percent')}, {setting('counts', 'fraction')} or {setting('counts', 'new')}.",
                    counts="percent",
                )
            reported = reported.each(lambda part: ratio(part * meaning.per, denominators))
        reported = out_of(reported, denominators)
    if not meaning.per:
        meaning = replace(meaning, per=PERCENT if (reported.values > 1).any() else 1)
        if meaning.per == 1:
            remarks.append(
                f"No value of {meaning.metric} is above 1, so they are guessed to be fractions: 0.25 is 25%. "
                f"If they are percentages, say {setting('counts', 'percent')}."
            )
    return _within_bounds(reported, meaning, where, remarks), meaning, remarks


def out_of(shares: Reported, denominators: Floats) -> Reported:
    """Shares with their denominators. A share of nothing is unknown, even where it is written as 0."""
    return replace(shares, values=np.where(denominators == 0, np.nan, shares.values), denominators=denominators)


def _with_bounds(
    table: Table, headers: list[str], where: str, options: ReadOptions, *, is_count: bool
) -> tuple[Reported, list[str]]:
    values = np.empty((len(headers), len(table)))
    bounds: Floats | None = None
    for chosen in by_type(table, headers):
        cells, marks = take_marks(pa.concat_arrays([table.columns[headers[at]] for at in chosen]), whole=is_count)
        numbers = parse_numbers(cells, where=where, decimal=options.decimal, delimiter=table.delimiter, whole=is_count)
        values[chosen] = numbers.reshape(len(chosen), -1)
        if marks is not None:
            bounds = np.full((2, *values.shape), np.nan) if bounds is None else bounds
            bounds[:, chosen] = marks.reshape(2, len(chosen), -1)
    how = ""
    if (codes := coded(values)).any():
        how = f", as {' or '.join(f'{code:.0f}' for code in np.unique(values[codes]))}"
        values[codes] = np.nan
        bounds = np.full((2, *values.shape), np.nan) if bounds is None else bounds
        bounds[0, codes] = 0
        bounds[1, codes] = np.inf
    if bounds is None:
        return Reported(values.T), []

    remark = f"{where} withholds {counted(int(np.isfinite(bounds[0]).sum()), 'value')}{how}."
    if (unstated := np.isinf(bounds[1])).any():
        if is_count:
            bounds[1, unstated] = most_withheld(values)
            remark += f" Where it gives no bounds, they are guessed to be from 0 to {most_withheld(values):g}."
        else:  # A few cases can be a high rate in a small place.
            bounds[:, unstated] = np.nan
            remark += " Where it gives no bounds, they are unknown."
    return Reported(values.T, None, bounds.transpose(0, 2, 1) if np.isfinite(bounds).any() else None), [remark]


def _within_bounds(shares: Reported, meaning: Meaning, where: str, remarks: list[str]) -> Reported:
    """More positives than tests is a slip in one of the two, so the share is unknown."""
    impossible = (shares.values < 0) | (shares.values > meaning.per)
    if impossible.sum() > max((1 - _MOSTLY_POSSIBLE) * np.isfinite(shares.values).sum(), 1):
        problem = f"{where} gives {shares.values[impossible][0]:g}, which cannot be a share of {meaning.per}."
        if meaning.per == 1:
            raise QuestionError(f"{problem} For percentages, say {setting('counts', 'percent')}.", counts="percent")
        raise WaveAtlasError(f"{problem} Say what the numbers are with {setting('counts')}.")
    if impossible.any():
        remarks.append(
            f"Outside 0 to 100%, and so left blank: {counted(int(impossible.sum()), 'value')} of {meaning.metric}."
        )
    withheld = None if shares.withheld is None else np.minimum(shares.withheld, meaning.per)
    return replace(shares, values=np.where(impossible, np.nan, shares.values), withheld=withheld)
