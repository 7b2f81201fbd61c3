"""Each place against its own earlier seasons, as arrays and as tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers, ratio
from ..dataset.dataset import Dataset
from ..dataset.measure import Measure
from ..phrases import Labelled, counted
from ..printing import Printed
from ..repairs.reports import Mark, Reports, reports_of
from . import gaps
from .cohorts import Cohort, Use, cohorts_at
from .columns import labels, place_columns, units
from .curves import Curves
from .options import SeasonOptions
from .starts import Starts
from .thresholds import FEWEST_SEASONS, Intensity, intensity, onsets

THRESHOLDS = ("epidemic", "medium", "high", "very_high")
RECENT_WEEKS = 4  # A place's newest report stands for it this long.
UNUSABLE = (Mark.NOT_REPORTED, Mark.INCOMPLETE)


class Status(Labelled):
    """Why a place has no level."""

    OK = 0
    TOO_FEW_SEASONS = 1
    NO_YEARLY_PATTERN = 2
    NO_RECENT_REPORT = 3


@dataclass(frozen=True, eq=False)
class PlaceSeason:
    """One place's season and those before it, position by position."""

    label: str
    dates: Days  # (length,) of this season, to its end
    values: Floats  # (length,)
    earlier_labels: list[str]
    earlier: Floats  # (seasons, length) oldest first
    use: list[Use]

    @property
    def used(self) -> Booleans:
        return np.array([use is Use.USED for use in self.use], dtype=bool)


def usable_curves(reports: Reports, marks: Integers) -> Curves:
    """Only the newest periods are judged by their marks: in old seasons, a zero stays a zero."""
    recent = np.arange(len(reports.dates)) >= len(reports.dates) - reports.period.nearest_to(7 * RECENT_WEEKS) - 1
    return Curves.of(reports, without=np.isin(marks, UNUSABLE) & recent)


@dataclass(frozen=True, eq=False, repr=False)
class Seasons(Printed):
    """Arrays are (places,) unless noted, in the order of `Dataset.places`. Periods are weeks or months."""

    dataset: Dataset
    options: SeasonOptions
    marks: Integers  # (places, periods) of `Mark`
    start_month: Integers  # 1 to 12
    seasonal: Booleans
    thresholds: Floats  # (places, THRESHOLDS) in the data's unit; NaN for a place that has none

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed: `Seasons(dataset, options, **arrays)` restores it."""
        return {name: getattr(self, name) for name in ("marks", "start_month", "seasonal", "thresholds")}

    def measure_of(self, row: int) -> Measure:
        return self.dataset.series[self.options.metric].measure_of(row)

    @cached_property
    def reports(self) -> Reports:
        return reports_of(self.dataset, self.options.metric)

    @cached_property
    def curves(self) -> Curves:
        return usable_curves(self.reports, self.marks)

    @cached_property
    def cohorts(self) -> list[Cohort]:
        return cohorts_at(self.curves, Starts(self.start_month, self.seasonal), -1, self.options)

    def cohort_of(self, row: int) -> tuple[Cohort, int]:
        """A place's cohort, and where in it the place is."""
        cohort = next(each for each in self.cohorts if each.grid.start_month == self.start_month[row])
        return cohort, int(np.searchsorted(cohort.rows, row))

    def _by_place(self, of_cohorts: list[NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate(of_cohorts)[np.argsort(np.concatenate([cohort.rows for cohort in self.cohorts]))]

    @cached_property
    def label(self) -> NDArray[np.str_]:
        """This season's name: "2025/26" or "2026"."""
        return self._by_place([np.full(len(each.rows), each.grid.label(each.year)) for each in self.cohorts])

    @cached_property
    def seasons_used(self) -> Integers:
        return self._by_place([cohort.used.sum(axis=1) for cohort in self.cohorts])

    @cached_property
    def usual_peak(self) -> Floats:
        """The median of the peaks of the seasons that are used."""
        return self._by_place([gaps.median(gaps.highest(cohort.past)) for cohort in self.cohorts])

    @cached_property
    def newest(self) -> Integers:
        """The period of each place's newest usable report, or −1 if it has had none lately."""
        recent = np.isfinite(self.curves.values[:, ::-1][:, : self.curves.periods(RECENT_WEEKS) + 1])
        return np.where(recent.any(axis=1), len(self.curves.dates) - 1 - recent.argmax(axis=1), -1)

    @cached_property
    def value(self) -> Floats:
        """That report."""
        return self.curves.values[np.arange(len(self.newest)), self.newest]

    @cached_property
    def intensity(self) -> Integers:
        """Its `Intensity`."""
        return intensity(self.value[:, None], self.thresholds)[:, 0]

    def intensities(self, periods: int) -> Integers:
        """(places, periods): the `Intensity` of the last periods, all by this season's thresholds."""
        return intensity(self.curves.values[:, -periods:], self.thresholds)

    @cached_property
    def first_period(self) -> Integers:
        """The first period of the place's season that is in the data."""
        firsts = [np.full(len(each.rows), np.searchsorted(each.grid.years, each.year)) for each in self.cohorts]
        return self._by_place(firsts)

    @cached_property
    def onset(self) -> Days:
        """The last day of the period in which this season's epidemic began, or NaT."""
        found = []
        for cohort in self.cohorts:
            levels = intensity(cohort.current, self.thresholds[cohort.rows])
            position = onsets(levels, cohort.grid.core, self.curves, self.options)
            found.append(np.where(position >= 0, cohort.periods[-1, position], -1))
        return self._dates(self._by_place(found))

    @cached_property
    def status(self) -> Integers:
        reasons = {
            Status.TOO_FEW_SEASONS: self._complete_seasons < FEWEST_SEASONS,
            Status.NO_YEARLY_PATTERN: ~self.seasonal,
            Status.NO_RECENT_REPORT: np.isfinite(self.thresholds[:, 0]) & (self.newest < 0),
        }
        otherwise = np.where(np.isnan(self.thresholds[:, 0]), Status.TOO_FEW_SEASONS, Status.OK)
        return np.select(list(reasons.values()), list(reasons), default=otherwise)

    @cached_property
    def _complete_seasons(self) -> Integers:
        return self._by_place([(cohort.use != Use.INCOMPLETE).sum(axis=1) for cohort in self.cohorts])

    @cached_property
    def highest_first(self) -> list[int]:
        """The places that have a level: totals, and then by intensity and by how near they are to a usual peak."""
        nearness = np.nan_to_num(ratio(self.value, self.usual_peak))
        order = np.lexsort((-nearness, -self.intensity, ~self.dataset.is_total))
        rows: list[int] = order[self.status[order] == Status.OK].tolist()
        return rows

    @property
    def featured(self) -> int:
        """The place to show when none is chosen."""
        return next(iter(self.highest_first), 0)

    def of(self, row: int) -> PlaceSeason:
        """A place's seasons, without those that are too old or hold no report."""
        cohort, place = self.cohort_of(row)
        earlier = cohort.values[place, :-1]
        kept = np.flatnonzero((cohort.use[place] != Use.TOO_OLD) & np.isfinite(earlier).any(axis=1))
        return PlaceSeason(
            label=cohort.grid.label(cohort.year),
            dates=cohort.grid.dates_of(cohort.year, self.curves),
            values=cohort.current[place],
            earlier_labels=[cohort.grid.label(int(year)) for year in cohort.years[kept]],
            earlier=earlier[kept],
            use=[Use(use) for use in cohort.use[place, kept]],
        )

    def leads(self, row: int) -> list[tuple[int, int]]:
        """The places that are clearly further along than this one, best match first: each row, and by how many periods.

        A total is the sum of the others, so it leads none. Nor does a place whose epidemic began later.
        """
        from .lag import find_leads  # dtaidistance is slow to import.

        if self.status[row] != Status.OK:
            return []
        compared = (self.status == Status.OK) & (self.start_month == self.start_month[row]) & ~self.dataset.is_total
        if not np.isnat(self.onset[row]):
            compared &= self.onset <= self.onset[row]
        compared[row] = True
        rows = np.flatnonzero(compared)
        shares = ratio(self.curves.values[rows, : self.newest[row] + 1], self.usual_peak[rows, None])
        found = find_leads(shares, int(np.searchsorted(rows, row)), self.curves.weeks_per_period)
        return list(zip(rows[found.rows].tolist(), found.periods.tolist(), strict=True))

    def _dates(self, periods: Integers) -> Days:
        return np.where(periods >= 0, self.curves.dates[periods], np.datetime64("NaT", "D"))

    def to_frame(self) -> pd.DataFrame:
        """A row for each place, for its newest report. `status` says why a place has no level."""
        rows = np.arange(len(self.newest))
        has_thresholds = np.isfinite(self.thresholds[:, 0])
        left_out = self.left_out_frame()
        abnormal = left_out[left_out["reason"] != Use.INCOMPLETE.label].groupby(level=0)["season"].agg(", ".join)
        return pd.DataFrame(
            place_columns(self.dataset, rows)
            | {
                "season": np.where(self.seasonal, self.label, ""),
                "date": self._dates(np.where(self.newest >= 0, self.newest, len(self.curves.dates) - 1)),
                "value": self.value,
                "unit": units(self.dataset, self.options.metric, rows),
                "intensity": labels(Intensity, self.intensity),
                "onset": self.onset,
            }
            | {f"{name}_threshold": column for name, column in zip(THRESHOLDS, self.thresholds.T, strict=True)}
            | {
                "status": labels(Status, self.status),
                "start_month": pd.Series(self.start_month, dtype="Int64").where(self.seasonal),
                "seasons_used": np.where(has_thresholds, self.seasons_used, 0),
                "left_out": abnormal.reindex(rows, fill_value="").to_numpy(dtype=str),
            }
        )

    def left_out_frame(self) -> pd.DataFrame:
        """A row for each earlier season of a seasonal place that is not learned from. The index is the place's row."""
        parts = []
        for cohort in self.cohorts:
            has_reports = np.isfinite(cohort.values[:, :-1]).any(axis=-1) & cohort.seasonal[:, None]
            place, season = np.nonzero(has_reports & ~np.isin(cohort.use, (Use.USED, Use.TOO_OLD)))
            names = np.array([cohort.grid.label(int(year)) for year in cohort.years])
            columns = {"season": names[season], "reason": labels(Use, cohort.use[place, season])}
            rows = cohort.rows[place]
            parts.append(pd.DataFrame(place_columns(self.dataset, rows) | columns, index=rows))
        return pd.concat(parts).sort_index(kind="stable")

    def _lines(self) -> list[str]:
        counts = np.bincount(self.intensity, minlength=len(Intensity))
        levels = [f"{counts[level]} {level.label or 'with no level'}" for level in reversed(Intensity) if counts[level]]
        places = counted(len(self.newest), self.dataset.place_noun)
        return [f"{self.reports.measure.name} in {places} at {self.curves.dates[-1]}", ", ".join(levels)]
