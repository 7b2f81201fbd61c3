"""Forecasts of the peak and their track record, as arrays and as tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...arrays import Booleans, Days, Floats, Integers, ratio
from ...dataset.calendar import Date, Period, as_day
from ...dataset.dataset import Dataset
from ...dataset.measure import Kind, Measure
from ...phrases import counted
from ...printing import Printed
from ...repairs.reports import Reports, reports_of
from ..columns import place_columns, units
from ..options import SeasonOptions
from ..result import RECENT_WEEKS
from ..rows import taken
from .quantiles import QUANTILES

PROBABLY = 0.7  # From this chance on, a peak has "probably" passed; under 1 minus this, it is probably still to come.
TARGETS = ("peak_value", "peak_weeks", "peak_passed")
_A_SUNDAY = np.datetime64("2023-01-01")


@dataclass(frozen=True, eq=False)
class Forecasts:
    """A row for each place and origin."""

    row: Integers
    origin: Integers
    height: Floats  # (rows, QUANTILES) in the data's unit
    wait: Integers  # (rows, QUANTILES) periods from the origin to the highest one; 0 or less if that is not to come
    passed: Floats
    top: Floats  # the highest value so far
    since_top: Integers  # periods
    modelled: Booleans  # If not, it is from the place's own history.

    @staticmethod
    def none() -> "Forecasts":
        no_rows, by_quantile = np.zeros(0, dtype=int), np.zeros((0, len(QUANTILES)))
        no_values, waits = no_rows.astype(float), by_quantile.astype(int)
        return Forecasts(no_rows, no_rows, by_quantile, waits, no_values, no_values, no_rows, no_rows.astype(bool))


@dataclass(frozen=True, eq=False)
class Totals:
    """A row for each season, with sums over its scored forecasts."""

    year: Integers
    places: Integers
    forecasts: Integers
    loss: Floats  # (rows, TARGETS)
    own_history_loss: Floats
    covered: Integers

    @staticmethod
    def none() -> "Totals":
        no_rows, by_target = np.zeros(0, dtype=int), np.zeros((0, len(TARGETS)))
        return Totals(no_rows, no_rows, no_rows, by_target, by_target, no_rows)

    @property
    def relative(self) -> Floats:
        """(TARGETS,): under 1 is better than the places' own history."""
        return ratio(self.loss.sum(axis=0), self.own_history_loss.sum(axis=0))

    @property
    def coverage(self) -> float:
        """The share of heights that fell in their 95% range."""
        return float(ratio(np.asarray(self.covered.sum()), np.asarray(self.forecasts.sum())))


@dataclass(frozen=True, eq=False)
class Peak:
    """One place's forecast. The arrays are by `QUANTILES`."""

    origin: np.datetime64
    height: Floats
    wait: Integers
    dates: Days  # the last day of the highest period
    passed: float
    top: float  # the highest value so far
    top_date: np.datetime64
    modelled: bool

    @property
    def probably_passed(self) -> bool:
        return bool(probably(self.passed))

    @property
    def probably_to_come(self) -> bool:
        return bool(probably(1 - self.passed))


def probably(chance: Floats | float) -> Booleans:
    """As the chance is written, in whole per cent."""
    return np.asarray(np.round(chance, 2) >= PROBABLY)


def on_whole_weeks(dataset: Dataset) -> Dataset:
    """Daily data up to its last Sunday, so that another day's data does not move the earlier weeks."""
    if dataset.period is not Period.DAY:
        return dataset
    sunday = dataset.dates[-1] - (dataset.dates[-1] - _A_SUNDAY) % np.timedelta64(7, "D")
    return dataset.as_of(sunday) if sunday - dataset.dates[0] >= np.timedelta64(6, "D") else dataset


@dataclass(frozen=True, eq=False, repr=False)
class Peaks(Printed):
    """What would have been forecast on every date, from the data up to that date."""

    dataset: Dataset
    options: SeasonOptions
    forecasts: Forecasts
    totals: Totals

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed, for `restored`."""
        return vars(self.forecasts) | vars(self.totals)

    @staticmethod
    def restored(dataset: Dataset, options: SeasonOptions, arrays: dict[str, NDArray[Any]]) -> "Peaks":
        forecasts = Forecasts(**{name: arrays[name] for name in vars(Forecasts.none())})
        return Peaks(dataset, options, forecasts, Totals(**{name: arrays[name] for name in vars(Totals.none())}))

    @cached_property
    def reports(self) -> Reports:
        return reports_of(on_whole_weeks(self.dataset), self.options.metric)

    def measure_of(self, row: int) -> Measure:
        return self.dataset.series[self.options.metric].measure_of(row)

    def current(self, date: Date | None = None) -> Forecasts:
        """Each place's newest forecast on a date, which is by default the data's last. An old one does not count."""
        dates = self.reports.dates
        last = len(dates) - 1 if date is None else np.searchsorted(dates, as_day(date), side="right") - 1
        origin = self.forecasts.origin
        recent = np.flatnonzero((origin <= last) & (origin >= last - self.reports.period.nearest_to(7 * RECENT_WEEKS)))
        newest_first = recent[np.argsort(-origin[recent], kind="stable")]
        _, first_of_each = np.unique(self.forecasts.row[newest_first], return_index=True)
        return taken(self.forecasts, newest_first[first_of_each])

    def chance_passed(self, date: Date | None = None) -> Floats:
        """(places,): NaN where there is no forecast."""
        current = self.current(date)
        chances = np.full(len(self.dataset.places), np.nan)
        chances[current.row] = current.passed
        return chances

    def are_behind(self, date: Date | None = None) -> Booleans:
        """(places,): whether the peak has probably passed, and was before the newest report."""
        current = self.current(date)
        return np.isin(
            np.arange(len(self.dataset.places)), current.row[probably(current.passed) & (current.since_top > 0)]
        )

    def of(self, row: int, date: Date | None = None) -> Peak | None:
        current = self.current(date)
        for at in np.flatnonzero(current.row == row):
            origin, wait = self.reports.dates[current.origin[at]], current.wait[at].astype(int)
            return Peak(
                origin=origin,
                height=current.height[at],
                wait=wait,
                dates=self.reports.period.after(origin, wait),
                passed=float(current.passed[at]),
                top=float(current.top[at]),
                top_date=self.reports.dates[current.origin[at] - int(current.since_top[at])],
                modelled=bool(current.modelled[at]),
            )
        return None

    def to_frame(self, date: Date | None = None) -> pd.DataFrame:
        """A row for each place, target and quantile, on a date: by default the data's last."""
        return self._long(self.current(date))

    def replay_frame(self) -> pd.DataFrame:
        """The same for every origin."""
        return self._long(taken(self.forecasts, np.lexsort((self.forecasts.row, self.forecasts.origin))))

    def _long(self, forecasts: Forecasts) -> pd.DataFrame:
        """`peak_weeks` is in weeks in monthly data too."""
        weeks = (forecasts.wait * (self.reports.period.mean_days / Period.WEEK.mean_days)).round()
        is_count = self.reports.measure.kind is Kind.COUNT
        values = np.column_stack([forecasts.height.round(0 if is_count else 8), weeks, forecasts.passed.round(4)])
        each, column = np.indices(values.shape).reshape(2, -1)
        target, rows = column // len(QUANTILES), forecasts.row[each]
        other_units = np.array(["", "weeks", "probability"], dtype=object)[target]
        return pd.DataFrame(
            place_columns(self.dataset, rows)
            | {
                "origin": self.reports.dates[forecasts.origin[each]],
                "target": pd.array(TARGETS, dtype="str").take(target),
                "quantile": np.concatenate([QUANTILES, QUANTILES, [np.nan]])[column],
                "value": values.ravel(),
                "unit": np.where(target == 0, units(self.dataset, self.options.metric, rows), other_units),
                "method": pd.array(["own history", "model"], dtype="str").take(forecasts.modelled[each].astype(int)),
            }
        )

    def record_frame(self) -> pd.DataFrame:
        """The scores against own history, where under 1 is better: in all, and by the season's first year."""
        years = self.totals.year
        parts = {"all": self.totals} | {str(year): taken(self.totals, self.totals.year == year) for year in years}
        rows = [(name, part.forecasts.sum(), *part.relative, part.coverage) for name, part in parts.items()]
        return pd.DataFrame(rows, columns=["season", "forecasts", "height", "week", "passed", "coverage_95"]).round(4)

    def _lines(self) -> list[str]:
        current = self.current()
        places = counted(len(current.row), self.dataset.place_noun)
        lines = [f"{self.reports.measure.name} in {places} at {self.reports.dates[-1]}"]
        if self.totals.forecasts.sum():
            height, week, passed = self.totals.relative
            lines.append(f"Scores against own history: height {height:.2f}, week {week:.2f}, passed {passed:.2f}")
        return lines
