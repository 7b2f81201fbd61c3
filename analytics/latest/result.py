"""The newest period of every place, as arrays and as a table."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Kind, Measure
from ..dataset.whereabouts import whereabouts
from ..groups.result import Analysis
from ..outlook.public_holidays import holiday_weeks
from ..outlook.result import Outlook
from ..phrases import counted
from ..printing import Printed
from ..repairs.change import UNKNOWN_VALUE, change
from ..repairs.reports import Mark, Reports, reports_of
from ..seasons.columns import labels, place_columns, units
from ..seasons.peak.result import Peaks
from ..seasons.result import Seasons
from ..seasons.thresholds import Intensity
from ..trend import FALLING, FALLING_FAST, HISTORY, RISING, RISING_FAST, TRENDS, Observed, observe
from .context import group_columns, standard_groups, wave_chances

_LATELY_DAYS = 8 * 7  # A place that has been silent for longer is no longer news.
_REVISED = 0.05  # A smaller change to the period before is routine.


@dataclass(frozen=True, eq=False)
class Overall:
    """The sum of the places that reported both periods in full, for data with no total of its own."""

    places: int
    recent: Floats  # the last periods; NaN where one of those places lacks a report
    seen: Observed


@dataclass(frozen=True, eq=False, repr=False)
class Latest(Printed):
    """Arrays are (places,) unless noted, in the order of `Dataset.places`. Values are as reported."""

    seasons: Seasons

    @property
    def dataset(self) -> Dataset:
        return self.seasons.dataset

    @property
    def reports(self) -> Reports:
        return self.seasons.reports

    @property
    def period(self) -> Period:
        return self.reports.period

    @property
    def date(self) -> np.datetime64:
        """The newest period's last day."""
        date: np.datetime64 = self.reports.dates[-1]
        return date

    def measure_of(self, row: int) -> Measure:
        return self.seasons.measure_of(row)

    @cached_property
    def recent(self) -> Floats:
        """(places, HISTORY + 1): the last periods, with NaN before the data begins."""
        return _last(self.reports.values, np.nan)

    @cached_property
    def marks(self) -> Integers:
        """Their `Mark`s."""
        return _last(self.seasons.marks, Mark.NOT_REPORTED)

    @property
    def value(self) -> Floats:
        return self.recent[:, -1]

    @property
    def previous(self) -> Floats:
        return self.recent[:, -2]

    @property
    def mark(self) -> Integers:
        return self.marks[:, -1]

    @cached_property
    def _events(self) -> Floats:
        return _last(self.reports.events, np.nan)

    @cached_property
    def seen(self) -> Observed:
        """The growth, its interval and the trend."""
        return change(self.recent, self._events, self.marks, self.reports.measure)

    @cached_property
    def previous_trend(self) -> Integers:
        return change(self.recent[:, :-1], self._events[:, :-1], self.marks[:, :-1], self.reports.measure).trend

    @cached_property
    def _intensities(self) -> Integers:
        return _last(self.seasons.intensities(2), Intensity.NONE)

    @property
    def intensity(self) -> Integers:
        return self._intensities[:, -1]

    @property
    def previous_intensity(self) -> Integers:
        return self._intensities[:, -2]

    @property
    def rising(self) -> Booleans:
        return np.isin(self.seen.trend, (RISING, RISING_FAST))

    @property
    def falling(self) -> Booleans:
        return np.isin(self.seen.trend, (FALLING, FALLING_FAST))

    @property
    def newly_rising(self) -> Booleans:
        return self.rising & ~np.isin(self.previous_trend, (RISING, RISING_FAST))

    @property
    def crossed_up(self) -> Booleans:
        crossed: Booleans = (self.intensity > self.previous_intensity) & (self.previous_intensity != Intensity.NONE)
        return crossed

    @property
    def back_to_baseline(self) -> Booleans:
        back: Booleans = (self.intensity == Intensity.BASELINE) & (self.previous_intensity > Intensity.BASELINE)
        return back

    def newly_peaked(self, peaks: Peaks) -> Booleans:
        """Whether an epidemic's peak has probably passed, when a period ago that could not be said."""
        before = self.period.after(self.date, np.array([-1]))[0]
        newly = peaks.are_behind(self.date) & ~peaks.are_behind(before)
        peaked: Booleans = newly & ~np.isnat(self.seasons.onset)
        return peaked

    @cached_property
    def last_reported(self) -> Days:
        """The last day of each place's newest period with a report, or NaT."""
        reported = self.seasons.marks != Mark.NOT_REPORTED
        newest = self.reports.dates[reported.shape[1] - 1 - reported[:, ::-1].argmax(axis=1)]
        return np.where(reported.any(axis=1), newest, np.datetime64("NaT", "D"))

    @property
    def overdue(self) -> Booleans:
        """Whether a place that reported lately has not reported this period."""
        lately = self.last_reported >= self.date - np.timedelta64(max(_LATELY_DAYS, 3 * self.period.days), "D")
        overdue: Booleans = (self.mark == Mark.NOT_REPORTED) & lately
        return overdue

    @cached_property
    def revised_from(self) -> Floats:
        """What the edition before this one gave for the previous period, where that has since changed by 5% or more."""
        metric = self.seasons.options.metric
        series = self.dataset.series[metric]
        if series.editions is None or len(series.editions) < 2:
            return np.full(len(self.value), np.nan)
        then = replace(self.dataset, series={metric: replace(series, values=series.editions[-2])})
        first = _last(reports_of(then, metric).values, np.nan)[:, -2]
        return np.where(np.abs(self.previous - first) > _REVISED * np.abs(first), first, np.nan)

    @cached_property
    def holiday(self) -> Booleans:
        """Whether this week or the one before holds a run of public holidays. In a month, one hardly shows."""
        if self.period is Period.MONTH:
            return np.zeros(len(self.value), dtype=bool)
        weeks = self.period.after(self.date, np.array([-1, 0]))
        return np.asarray(holiday_weeks(whereabouts(self.dataset)["country"].tolist(), weeks).any(axis=1))

    @cached_property
    def holiday_in_most(self) -> bool:
        return bool(self.holiday[self.mark != Mark.NOT_REPORTED].sum() > (self.mark != Mark.NOT_REPORTED).sum() / 2)

    @cached_property
    def overall(self) -> Overall | None:
        """None if the data has a total, or if its values cannot be added up."""
        summed = ~np.asarray(np.isin(self.marks[:, -2:], UNKNOWN_VALUE).any(axis=1))
        summed[list(self.dataset.series[self.seasons.options.metric].other_measures)] = False
        events = self._events
        summed &= np.isfinite(events[:, -2:]).all(axis=1)
        if self.dataset.totals or summed.sum() < 2:
            return None
        measure, events = self.reports.measure, events[summed]
        recent = measure.over_places(self.recent[summed], events)
        recent[np.isnan(self.recent[summed]).any(axis=0)] = np.nan
        all_events = 1.0 if measure.kind is Kind.COUNT else np.nansum(events, axis=0)
        return Overall(int(summed.sum()), recent, observe(recent, all_events, most=measure.bounds[1]))

    @cached_property
    def order(self) -> Integers:
        """The rows, with any totals first."""
        return np.argsort(~self.dataset.is_total, kind="stable")

    def flags(self, row: int) -> list[str]:
        """What a reader should know before trusting a place's row."""
        found = {
            Mark(self.mark[row]).label: self.mark[row] != Mark.NONE,
            "after an unusual report": self.marks[row, -2] in (Mark.UNUSUAL, Mark.CORRECTION),
            "holiday": self.holiday[row] and self.mark[row] != Mark.NOT_REPORTED,
            "revised": np.isfinite(self.revised_from[row]),
        }
        return [name for name, applies in found.items() if applies]

    def to_frame(
        self, *, groups: Analysis | bool = True, outlook: Outlook | None = None, peaks: Peaks | None = None
    ) -> pd.DataFrame:
        """A row for each place, with any totals first. The index is the place's row in the dataset.

        Args:
            groups: From `analyze`, for `group`, `group_name` and `move`. By default they are worked out with the
                standard settings; with False, or too many places to group, they are blank.
            outlook: From `forecast`: adds `wave_probability`.
            peaks: From `forecast_peaks`: adds `peak_passed`.
        """
        rows = np.arange(len(self.value))
        table = pd.DataFrame(
            place_columns(self.dataset, rows)
            | {
                "date": np.full(len(rows), self.date),
                "value": self.value,
                "previous": self.previous,
                "unit": units(self.dataset, self.seasons.options.metric, rows),
                "growth": self.seen.growth.round(4),
                "growth_low": self.seen.low.round(4),
                "growth_high": self.seen.high.round(4),
                "trend": np.array([*TRENDS, ""])[self.seen.trend],
                "intensity": labels(Intensity, self.intensity),
                "flag": ["; ".join(self.flags(row)) for row in rows.tolist()],
                "period": self.period.noun,
                "previous_intensity": labels(Intensity, self.previous_intensity),
                "revised_from": self.revised_from,
                "last_reported": self.last_reported,
            }
        )
        analysis = standard_groups(self.dataset, self.seasons.options.metric) if groups is True else groups or None
        table = table.assign(**group_columns(analysis, self.date))
        if outlook is not None:
            table["wave_probability"] = wave_chances(outlook, self.date).round(4)
        if peaks is not None:
            table["peak_passed"] = peaks.chance_passed(self.date).round(4)
        return table.iloc[self.order]

    def _preview(self) -> pd.DataFrame:
        return self.to_frame(groups=False).loc[:, :"flag"]

    def _lines(self) -> list[str]:
        places = counted(len(self.value), self.dataset.place_noun)
        silent = int((self.mark == Mark.NOT_REPORTED).sum())
        return [
            f"{self.reports.measure.name} in {places}, in the {self.period.noun} to {self.date}",
            f"{self.rising.sum()} rising, {self.falling.sum()} falling, {silent} not reported",
        ]


def _last(by_period: NDArray[Any], fill: float) -> NDArray[Any]:
    """The last `HISTORY` + 1 periods, filled out at the start if there are fewer."""
    kept = by_period[:, -(HISTORY + 1) :]
    return np.pad(kept, ((0, 0), (HISTORY + 1 - kept.shape[1], 0)), constant_values=fill)
