"""The dataset: counts by place and period, as they were reported."""

import datetime as dt
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Days, Floats, Integers
from ..errors import WaveAtlasError, listed, quoted
from .countries import country_code, name_key

MILLION = 1_000_000
SMALLEST_ENDING = 5  # A smaller running total that drops to 0 has been corrected, and has not ended.
PERIOD_NOUNS = {1: "day", 7: "week"}
CADENCES = {1: "daily", 7: "weekly"}
FACT_COLUMNS = ["id", "indicator", "year", "value"]
UNDATED = 0  # the year of a fact that has none


@dataclass(frozen=True)
class Note:
    """Something the reader decided. `kind` is "understood", "left out" or "attention"."""

    kind: str
    subject: str
    text: str


@dataclass(frozen=True, eq=False)
class Counts:
    """One metric for every place."""

    values: Floats  # (places, periods): new in each period, as reported; NaN where missing
    opening: Floats  # (places,): the running total from before the first period, or 0
    ended: Integers  # (places,): the period at which the series ended, or the number of periods
    per: int = 0  # for a file of rates: per how many people


@dataclass(frozen=True, eq=False)
class Dataset:
    """Counts of one or more metrics, for countries or any other places, by day or by week.

    `places` has a row per place: `id` (the code, or else the name), `code`, `name`, `population`,
    `continent`, `lat`, `lon` and `key` (the file's own identifier). `dates` holds the last day of each
    period, with no gaps. `facts` holds yearly indicators and the user's own columns as
    `id, indicator, year, value`.
    """

    places: pd.DataFrame
    dates: Days
    period: int  # days: 1 or 7
    counts: Mapping[str, Counts]
    place_noun: str = "place"
    source: str = ""
    notes: tuple[Note, ...] = ()
    facts: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=FACT_COLUMNS))
    embedded: bool = False

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that an analysis depends on."""
        digest = hashlib.sha256(f"{self.places.to_csv()}{self.dates[:1]}{self.period}".encode())
        digest.update(pd.util.hash_pandas_object(self.facts, index=False).to_numpy().tobytes())
        for name, counts in self.counts.items():
            digest.update(f"{name}{counts.per}".encode())
            for array in (counts.values, counts.opening, counts.ended):
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def metric(self, name: str = "") -> str:
        """The metric called `name`, or the first if `name` is blank."""
        if not self.counts:
            raise WaveAtlasError("This data holds facts about places but no counts. Add a file with --data.")
        for known in self.counts:
            if not name or known.casefold() == name.casefold():
                return known
        raise WaveAtlasError(f"The data has no metric {quoted(name)}. It holds {listed(self.counts)}.")

    def find(self, text: str) -> int | None:
        """The row of the place with this id, name or country code."""
        rows = self._rows
        return rows.get(text, rows.get(name_key(text) or text, rows.get(country_code(text) or text)))

    @cached_property
    def _rows(self) -> dict[str, int]:
        names = {name_key(name): row for row, name in enumerate(self.places["name"])}
        return names | {place: row for row, place in enumerate(self.places["id"])}

    def as_of(self, date: str | dt.date) -> "Dataset":
        """The dataset with nothing dated after `date`."""
        kept = int(np.searchsorted(self.dates, np.datetime64(date, "D"), side="right"))
        if kept == 0:
            raise WaveAtlasError(f"The data has nothing on or before {date}. Choose a later date.")
        counts = {
            name: replace(item, values=item.values[:, :kept], ended=np.minimum(item.ended, kept))
            for name, item in self.counts.items()
        }
        return replace(self, dates=self.dates[:kept], counts=counts)
