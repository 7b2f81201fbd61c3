"""One metric's numbers for every place, as they were reported."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Days, Floats, Integers
from .calendar import Date, as_day
from .measure import Kind, Measure

SMALLEST_ENDING = 5  # A smaller running total that drops to 0 has been corrected, and has not ended.
# The arrays that a series may have beside its values. The last axis of each is the period.
EXTRAS = ("denominators", "withheld", "editions")


@dataclass(frozen=True, eq=False)
class Series:
    """Arrays are (places, periods) unless noted. NaN is missing."""

    measure: Measure
    values: Floats  # for each period by itself, in the measure's unit; negative if so reported
    opening: Floats  # (places,): the running total from before the first period, or 0
    ended: Integers  # (places,): the period at which the series ended, or the number of periods
    denominators: Floats | None = None  # of a share: how many tests or visits each value is out of
    withheld: Floats | None = None  # (2, places, periods): the least and the most that a suppressed value can be
    editions: Floats | None = None  # (editions, places, periods): `values` as they were published, oldest first
    edition_dates: Days | None = None  # (editions,)
    incomplete: int | None = None  # how many of the newest periods are still being reported; None if nobody said
    other_measures: Mapping[int, Measure] = field(default_factory=dict)  # by row, for places that use another unit

    @staticmethod
    def plain(measure: Measure, values: Floats, **more: Any) -> "Series":
        """A series with nothing before its first period, and which has not ended anywhere."""
        places, periods = values.shape
        return Series(measure, values, np.zeros(places), np.full(places, periods), **more)

    def measure_of(self, row: int) -> Measure:
        return self.other_measures.get(row, self.measure)

    @property
    def extras(self) -> dict[str, Floats]:
        """Those of the `EXTRAS` that it has."""
        return {name: array for name in EXTRAS if (array := getattr(self, name)) is not None}

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Every array that it has, by its field."""
        found: dict[str, NDArray[Any]] = {"values": self.values, "opening": self.opening, "ended": self.ended}
        return found | self.extras | ({} if self.edition_dates is None else {"edition_dates": self.edition_dates})

    def add_to(self, digest: "hashlib._Hash", metric: str) -> None:
        """Pinned links hold the hash, so whatever is added to it must leave that of a plain series as it is."""
        digest.update(f"{metric}{self.measure.per}".encode())
        for array in self.arrays().values():
            digest.update(np.ascontiguousarray(array).view(np.uint8).data)
        usual = Measure(metric, Kind.RATE if self.measure.per else Kind.COUNT, self.measure.per)
        if self.measure != usual or self.other_measures or self.incomplete is not None:
            digest.update(f"{self.measure}{sorted(self.other_measures.items())}{self.incomplete}".encode())

    def up_to(self, stop: int) -> "Series":
        """Its first `stop` periods. Those have since been completed, unless they are an earlier edition's."""
        cut: dict[str, Any] = {name: array[..., :stop] for name, array in self.extras.items()}
        if self.incomplete and self.editions is None:
            cut["incomplete"] = max(self.incomplete - (self.values.shape[1] - stop), 0)
        return replace(self, values=self.values[:, :stop], ended=np.minimum(self.ended, stop), **cut)

    def from_period(self, start: int) -> "Series":
        """Without its first `start` periods, whose counts join the opening total."""
        cut: dict[str, Any] = {name: array[..., start:] for name, array in self.extras.items()}
        dropped = np.nansum(self.values[:, :start], axis=1) if self.measure.is_incidence else 0
        ended = np.maximum(self.ended - start, 0)
        return replace(self, values=self.values[:, start:], opening=self.opening + dropped, ended=ended, **cut)

    def as_published(self, date: Date) -> "Series":
        """The edition that was current on `date`, with those before it. Before the first, that one stands in."""
        if self.editions is None or self.edition_dates is None:
            return self
        known = max(int(np.searchsorted(self.edition_dates, as_day(date), side="right")), 1)
        return replace(
            self,
            values=self.editions[known - 1],
            editions=self.editions[:known],
            edition_dates=self.edition_dates[:known],
        )
