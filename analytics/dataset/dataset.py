"""The dataset: metrics by place and period, as they were reported."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Booleans, Days, Floats
from ..errors import WaveAtlasError, listed, quoted, setting
from ..phrases import counted
from ..printing import Printed
from .calendar import Calendar, Date, Period, as_day
from .countries import country_code, name_key
from .measure import Kind, Measure
from .series import Series

FACT_COLUMNS = ["id", "indicator", "year", "value"]
_METRICS_NAMED = 4  # in a summary
_FILLER = {"total", "new", "cases", "counts"}  # words that a metric's name may have or lack
UNDATED = 0  # the year of a fact that has none


@dataclass(frozen=True)
class Note:
    """Something the reader decided. `kind` is "understood", "left out" or "attention".

    The text may name settings, so it is shown through `errors.worded`.
    """

    kind: str
    subject: str
    text: str


@dataclass(frozen=True, eq=False)
class Stratum:
    """The metrics of one pathogen, age band, sex or the like."""

    choice: Mapping[str, str]  # each switch, which is a column of the file, and its value: {"age": "0-4"}
    series: Mapping[str, Series]
    population: Floats  # (places,): this stratum's own; NaN where unknown


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Printed):
    """One or more metrics, for countries or any other places, by day, week or month.

    Attributes:
        places: A row per place: `id` (the code, or else the name), `code`, `name`, `population`, `continent`,
            `lat`, `lon` and `key` (the file's own identifier).
        calendar: The periods, with no gaps.
        series: The numbers, by metric. The first is the default.
        place_noun: What the places are: "country", "state".
        source: Who published it.
        notes: What the reader understood and left out.
        facts: Yearly indicators and the user's own columns, as `id, indicator, year, value`.
        embedded: Whether it is the data that comes with the package.
        title: The user's name for it.
        totals: The rows of `places` that are the total of others, such as a nation among its regions.
        strata: Every stratum of a file that has them, the default first.
        showing: The choice of the stratum whose `series` and populations these are. See `where`.
        related: Other data that the outlook may learn from.
    """

    places: pd.DataFrame
    calendar: Calendar
    series: Mapping[str, Series]
    place_noun: str = "place"
    source: str = ""
    notes: tuple[Note, ...] = ()
    facts: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=FACT_COLUMNS))
    embedded: bool = False
    title: str = ""
    totals: tuple[int, ...] = ()
    strata: tuple[Stratum, ...] = ()
    showing: Mapping[str, str] = field(default_factory=dict)
    related: tuple["Dataset", ...] = ()

    @property
    def dates(self) -> Days:
        """The last day of each period."""
        return self.calendar.dates

    @property
    def period(self) -> Period:
        return self.calendar.period

    @property
    def population(self) -> Floats:
        """(places,): NaN where unknown. Only a `Measure` multiplies or divides by it."""
        return self.places["population"].to_numpy(dtype=float)

    @property
    def is_total(self) -> Booleans:
        """(places,): whether each is a place of reference, which is compared with no other."""
        return np.isin(np.arange(len(self.places)), self.totals)

    def metric(self, name: str = "") -> str:
        """The metric that `name` means, or the first if `name` is blank."""
        if not self.series:
            raise WaveAtlasError(f"This data holds facts about places but no counts. Add a file to {setting('data')}.")
        if (found := _metric_called(name, self.series)) is not None:
            return found
        message = f"The data has no metric {quoted(name)}. It holds {listed(self.series)}."
        for stratum in self.strata:
            if _metric_called(name, stratum.series):
                others = (
                    setting("where", f"{switch}={value}")
                    for switch, value in stratum.choice.items() - self.showing.items()
                )
                raise WaveAtlasError(f"{message} For that one, choose {' and '.join(sorted(others))}.")
        raise WaveAtlasError(message)

    def measure(self, metric: str = "") -> Measure:
        """What a metric is: by default, the first."""
        return self.series[self.metric(metric)].measure

    def find(self, text: str) -> int | None:
        """The row of the place with this id, name or country code."""
        for key in (text, name_key(text), country_code(text)):
            if key and key in self._rows:
                return self._rows[key]
        return None

    def row_of(self, text: str) -> int:
        """The same, for a place that must be there."""
        if (row := self.find(text)) is None:
            raise WaveAtlasError(f"The data has no place called {quoted(text)}. Use one of its names, or an ISO code.")
        return row

    @cached_property
    def _rows(self) -> dict[str, int]:
        names = {name_key(name): row for row, name in enumerate(self.places["name"])}
        return names | {place: row for row, place in enumerate(self.places["id"])}

    @property
    def switches(self) -> dict[str, list[str]]:
        """The columns that tell the strata apart, each with its values."""
        return {name: list(dict.fromkeys(each.choice[name] for each in self.strata)) for name in self.showing}

    def where(self, choice: Mapping[str, str] | None = None, /, **more: str) -> "Dataset":
        """The dataset showing another stratum: `where(age="0-4")`, or `where({"age group": "0-4"})`.

        Switches that are not named keep their value if there is such a stratum, and otherwise take their default.
        """
        wanted = dict(self._switch(name, value) for name, value in {**(choice or {}), **more}.items())
        if wanted.items() <= self.showing.items():
            return self
        fitting = [each for each in self.strata if wanted.items() <= each.choice.items()]
        if not fitting:
            together = listed(f"{name}={value}" for name, value in wanted.items())
            raise WaveAtlasError(f"The data has no series with {together} together.")
        nearest = max(fitting, key=lambda each: len(each.choice.items() & self.showing.items()))
        places = self.places.assign(population=nearest.population)
        return replace(self, places=places, series=nearest.series, showing=nearest.choice)

    def _switch(self, name: str, value: str) -> tuple[str, str]:
        """A switch and its value as the file spells them."""
        for known, values in self.switches.items():
            if known.casefold() == name.strip().casefold():
                for each in values:
                    if each.casefold() == value.strip().casefold():
                        return known, each
                raise WaveAtlasError(f"The data has no {quoted(value)} in {quoted(known)}. It holds {listed(values)}.")
        known_ones = f" It has {listed(self.showing)}." if self.showing else ""
        raise WaveAtlasError(f"The data has no switch called {quoted(name)}.{known_ones}")

    def as_of(self, date: Date) -> "Dataset":
        """The dataset with nothing dated after `date` and, if it has editions, as it was published by then."""
        stop = self.calendar.ended_by(date)
        if stop == 0:
            raise WaveAtlasError(f"The data has nothing on or before {date}. Choose a later date.")
        related = tuple(other.as_of(date) for other in self.related if other.calendar.ended_by(date))
        cut = self._with_each_series(lambda series: series.as_published(date).up_to(stop))
        return replace(cut, calendar=self.calendar.part(slice(stop)), related=related)

    def since(self, date: Date) -> "Dataset":
        """The dataset with nothing dated before `date`."""
        start = int(np.searchsorted(self.dates, as_day(date)))
        if start == len(self.dates):
            raise WaveAtlasError(f"The data has nothing on or after {date}. Choose an earlier date.")
        cut = self._with_each_series(lambda series: series.from_period(start))
        return replace(cut, calendar=self.calendar.part(slice(start, None)))

    def _with_each_series(self, change: Callable[[Series], Series]) -> "Dataset":
        def changed(metrics: Mapping[str, Series]) -> dict[str, Series]:
            return {name: change(series) for name, series in metrics.items()}

        strata = tuple(replace(each, series=changed(each.series)) for each in self.strata)
        return replace(self, series=changed(self.series), strata=strata)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a result depends on. Pinned links hold it: see `Series.add_to`."""
        digest = hashlib.sha256(f"{self.places.to_csv()}{self.dates[:1]}{self.period.days}".encode())
        digest.update(pd.util.hash_pandas_object(self.facts, index=False).to_numpy().tobytes())
        for name, series in self.series.items():
            series.add_to(digest, name)
        for stratum in self.strata:
            digest.update(f"{dict(stratum.choice)}".encode() + stratum.population.tobytes())
            for name, series in stratum.series.items():
                series.add_to(digest, name)
        for part in (*self.totals, *self.showing.items(), *(other.fingerprint for other in self.related)):
            digest.update(f"{part},".encode())
        return digest.hexdigest()

    def summary(self) -> str:
        """Such as "212 countries; daily cases, deaths; 2020-01-22 to 2020-07-27"."""
        size = counted(len(self.places) - len(self.totals), self.place_noun)
        if self.totals:
            size += " and their total" if len(self.totals) == 1 else f" and {len(self.totals)} totals"
        if not self.series:
            return f"{size}; no counts"
        measures = [series.measure for series in self.series.values()]
        names = ", ".join(each.unit if each.kind is Kind.RATE else each.name for each in measures[:_METRICS_NAMED])
        if len(measures) > _METRICS_NAMED:
            names += f" and {len(measures) - _METRICS_NAMED} more"
        return f"{size}; {self.period.adjective} {names}; {self.dates[0]} to {self.dates[-1]}"

    def to_frame(self, metric: str = "") -> pd.DataFrame:
        """A row for each place and period: the table of `waveatlas data show`.

        Args:
            metric: Which of the metrics. By default the first.
        """
        from ..repairs.tables import counts_table  # The repairs are built on this class.

        return counts_table(self, metric)

    def _lines(self) -> list[str]:
        lines = [self.summary(), f"Source: {self.source}"]
        if self.showing:
            lines.append("Showing " + ", ".join(f"{name}: {value}" for name, value in self.showing.items()))
        return lines


def _metric_called(name: str, metrics: Mapping[str, Series]) -> str | None:
    """The one metric that has these words, or else these but for some filler, or else these among others.

    So "flu_cases", "flu" and "total flu cases" all mean "flu cases".
    """
    if not name:
        return next(iter(metrics))
    if name in metrics:
        return name
    wanted = _words(name)
    own = {key: _words(key) for key in metrics}
    spoken = {key: _words(f"{key} {series.measure.name}") for key, series in metrics.items()}
    counts = [key for key, series in metrics.items() if series.measure.kind is Kind.COUNT]
    readings = (
        [key for key in metrics if wanted == own[key]],
        [key for key in metrics if wanted - _FILLER == own[key] - _FILLER],
        [key for key in metrics if wanted and wanted <= spoken[key]],
        counts if wanted == {"counts"} else [],
    )
    return next((found[0] for found in readings if len(found) == 1), None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
