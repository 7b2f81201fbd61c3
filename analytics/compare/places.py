"""A few places' curves in one unit, by date or lined up on their onsets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import options_for
from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Kind
from ..errors import WaveAtlasError, setting
from ..phrases import joined
from ..printing import Printed
from ..repairs.reports import Mark
from ..seasons import gaps
from ..seasons.analysis import find_seasons
from ..seasons.columns import place_columns
from ..seasons.result import Seasons
from .options import MOST_PLACES, CompareOptions

TAKE_OFF = 0.1  # Without seasons, a curve's onset is where it first reached this share of its highest value.
_RECENT = {Period.WEEK: 53, Period.MONTH: 36}
_BY_DEFAULT = 4  # places


@dataclass(frozen=True, eq=False, repr=False)
class SideBySide(Printed):
    dataset: Dataset
    options: CompareOptions
    period: Period
    dates: Days
    rows: Integers  # (lines,)
    values: Floats  # (lines, periods) as reported
    levels: Floats  # the same in `unit`, without shares of too few tests
    unit: str
    onsets: Integers  # (lines,) into `dates`; −1 for none
    seasonal: bool  # whether the onsets are those of this season's epidemics, or else by `TAKE_OFF`
    other_unit: Integers  # the rows that were asked for, but report in another unit

    def to_frame(self) -> pd.DataFrame:
        """A row for each place and period. `from_onset` counts periods."""
        line, at = np.indices(self.values.shape).reshape(2, -1)
        measure = self.dataset.measure(self.options.metric)
        return pd.DataFrame(
            place_columns(self.dataset, self.rows[line])
            | {
                "date": self.dates[at],
                "value": self.values.ravel(),
                "unit": measure.unit,
                "level": self.levels.ravel(),
                "level_unit": self.unit,
                "from_onset": pd.Series(at - self.onsets[line], dtype="Int64").where(self.onsets[line] >= 0),
            }
        )

    def _lines(self) -> list[str]:
        names = joined(self.dataset.places["name"].iloc[self.rows].tolist())
        return [names, f"{self.unit}; {self.dates[0]} to {self.dates[-1]}"]


def compare_places(dataset: Dataset, options: CompareOptions | None = None, **keywords: Any) -> SideBySide:
    """Up to eight places' curves, by week or month. Counts are per million people if every population is known.

    Args:
        dataset: From `load`.
        options: The settings. By default the standard ones, which choose the four highest places.
        **keywords: Changes to them, such as `lines=["ESP", "FRA"]` or `line_up="onset"`.
    """
    options = options_for(dataset, options, CompareOptions, keywords)
    return side_by_side(find_seasons(dataset, metric=options.metric), options)


def side_by_side(seasons: Seasons, options: CompareOptions, first: int | None = None) -> SideBySide:
    """If the options name no lines, they are the place `first`, those ahead of it, and then the highest."""
    dataset, reports = seasons.dataset, seasons.reports
    options, measure = options.changed(metric=seasons.options.metric), reports.measure
    span = shown_span(reports.period, options)
    values = np.where(seasons.marks == Mark.NOT_REPORTED, np.nan, reports.values)[:, span]
    same_unit = ~np.isin(np.arange(len(values)), list(dataset.series[options.metric].other_measures))
    asked = _named(dataset, options) if options.lines else _by_default(seasons, values, same_unit, first)
    rows = asked[same_unit[asked]]

    factor, unit = measure.to_level(dataset.population[rows]), measure.level_unit(reports.period)
    if measure.kind is Kind.COUNT and np.isnan(factor).any():
        factor, unit = np.ones(len(rows)), f"{measure.unit} a {reports.period.noun}"
    dates = reports.dates[span]
    levels = np.where(reports.few_tests[rows, span], np.nan, values[rows] * factor[:, None])
    seasonal = bool(np.isfinite(seasons.thresholds[rows, 0]).any())
    onsets = _season_onsets(seasons.onset[rows], dates) if seasonal else _take_offs(levels)
    return SideBySide(
        dataset,
        options,
        reports.period,
        dates,
        rows,
        values[rows],
        levels,
        unit,
        onsets,
        seasonal,
        asked[~same_unit[asked]],
    )


def shown_span(period: Period, options: CompareOptions) -> slice:
    return slice(None) if options.span == "all" else slice(-_RECENT[period], None)


def _named(dataset: Dataset, options: CompareOptions) -> Integers:
    names = () if options.lines == ("none",) else options.lines
    rows = list(dict.fromkeys(map(dataset.row_of, names)))
    if len(rows) > MOST_PLACES:
        raise WaveAtlasError(f"Up to {MOST_PLACES} places can be drawn, and {setting('lines')} names {len(rows)}.")
    return np.array(rows, dtype=int)


def _by_default(seasons: Seasons, values: Floats, same_unit: Booleans, first: int | None) -> Integers:
    if first is None and seasons.highest_first:
        first = seasons.featured
    chosen = [] if first is None else [first, *(row for row, _ in seasons.leads(first))]
    lately = np.nan_to_num(gaps.mean(values[:, -_BY_DEFAULT:]), nan=-np.inf)
    highest = np.argsort(-lately, kind="stable")
    chosen += highest[(same_unit & ~seasons.dataset.is_total)[highest]].tolist()
    return np.array(list(dict.fromkeys(chosen))[:_BY_DEFAULT], dtype=int)


def _season_onsets(onsets: Days, dates: Days) -> Integers:
    return np.where(onsets >= dates[0], np.searchsorted(dates, onsets), -1)


def _take_offs(values: Floats) -> Integers:
    reached = (values >= TAKE_OFF * gaps.highest(values)[:, None]) & (values > 0)
    return np.where(reached.any(axis=1), reached.argmax(axis=1), -1)
