"""What the methods that compare whole histories share: which years, which places, and one number for each place."""

from dataclasses import replace

import numpy as np

from ..arrays import Booleans, Floats, Integers, ratio
from .calendar import Period, as_day
from .dataset import Dataset
from .series import Series

# Before this, who was reporting and how differs so much between places that it outweighs the disease.
YEARS_COMPARED = 10
_MONTHS_A_YEAR = 12
_LATE_START = 365  # days. Blanks up to then may be the time before a first case; later ones are a lack of reports.
# The stages of one epidemic, which are compared together unasked. Any other metric may be another disease, a part
# of the first, or the same numbers in another unit.
_STAGES = ("cases", "deaths", "recoveries", "tests")


def recent_years(dataset: Dataset) -> Dataset:
    """The dataset itself, or the last `YEARS_COMPARED` of a longer one, with nothing carried over from before them."""
    if dataset.dates[0] >= _earliest(dataset):
        return dataset
    recent = dataset.since(_earliest(dataset))
    fresh = {name: replace(series, opening=np.zeros_like(series.opening)) for name, series in recent.series.items()}
    return replace(recent, series=fresh)


def fills_the_years(dataset: Dataset) -> bool:
    """Whether it reaches as far back as is compared, so that there may have been more before."""
    return bool(dataset.calendar.last_days(-1) < _earliest(dataset))


def _earliest(dataset: Dataset) -> np.datetime64:
    """The first day of the years that are compared, which start with a month."""
    month_end = Period.MONTH.after(dataset.dates[-1], -YEARS_COMPARED * _MONTHS_A_YEAR)
    return as_day(str(month_end)) + np.timedelta64(1, "D")


def companions(dataset: Dataset, lead: str) -> list[str]:
    """The metrics that are compared unasked when `lead` leads, itself included."""
    return [metric for metric in dataset.series if metric in _STAGES] if lead in _STAGES else [lead]


def reports_due(dataset: Dataset) -> Booleans:
    """(periods,): whether a blank is a lack of reports, even from a place that has had no first record."""
    return np.arange(len(dataset.dates)) >= dataset.period.nearest_to(_LATE_START)


def incomparable(dataset: Dataset, metric: str) -> dict[int, str]:
    """By row, why a place cannot be set beside the others on this metric: it is their total, or uses another unit."""
    series = dataset.series[metric]
    reasons = {row: f"Reports in another unit ({measure.unit})" for row, measure in series.other_measures.items()}
    return reasons | dict.fromkeys(dataset.totals, "A total of other places")


def overall(series: Series, values: Floats | None = None) -> Floats:
    """(places,): one number for the whole history, in the file's unit. NaN where nothing was reported.

    Counts and rates are added up. Shares and levels are averaged, a share by its denominators if it has them.
    It is of the reported values, unless others are given.

    >>> from .measure import Kind, Measure
    >>> positivity = Measure("positivity", Kind.SHARE, 100)
    >>> overall(Series.plain(positivity, np.array([[50.0, 10]]), denominators=np.array([[2.0, 98]])))
    array([10.8])
    """
    values = series.values if values is None else values
    if not series.measure.is_incidence:
        return series.measure.over_time(values, series.denominators)
    unreported = np.isnan(values).all(axis=1) & (series.opening == 0)
    return np.where(unreported, np.nan, series.measure.over_time(np.nan_to_num(values)) + series.opening)


def trailing_means(
    series: Series, values: Floats, rows: Integers, ends: Integers, length: int, *, fewest_tested: int
) -> Floats:
    """(rows, ends): the mean of the known `values` in the `length` periods up to each of `ends`.

    A share is weighted by its denominators, and is unknown where they add up to less than `fewest_tested`.
    """

    def stretches(array: Floats) -> Floats:
        padded = np.pad(array[rows], ((0, 0), (length - 1, 0)), constant_values=np.nan)
        return padded[:, ends[:, None] + np.arange(length)]

    found = stretches(values)
    plain = ratio(np.nansum(found, axis=2), np.isfinite(found).sum(axis=2))
    if series.denominators is None or series.measure.is_incidence:
        return plain
    tested = stretches(series.denominators)
    weighted = np.where(np.nansum(tested, axis=2) >= fewest_tested, series.measure.over_time(found, tested), np.nan)
    return np.where(np.isnan(tested).all(axis=2), plain, weighted)
