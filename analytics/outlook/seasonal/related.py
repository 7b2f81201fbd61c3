"""What else the seasonal models learn from: the dataset's other strata and metrics, and the data that it was given."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ...arrays import Days, Integers
from ...dataset.calendar import Period
from ...dataset.dataset import Dataset
from ...dataset.series import SMALLEST_ENDING, Series
from ...errors import WaveAtlasError, setting
from ..editions import Editions, curves_as_published
from ..examples import Subject
from ..networks import LONG_AGO
from ..nowcast import LATE_STEPS, learn_revisions
from ..public_holidays import days_from_break
from ..waves import has_waves
from .features import Panel

_MOST_SIBLINGS = 8  # Further strata of one file add time, and little that is new.
_FLOOR_DAYS, _FEWEST_FLOOR_DAYS = 730, 140
_FLOOR_QUANTILE = 0.1  # of the last two years: the summer's level
_FLOOR_TAKEN = 0.9  # Taking all of it would leave a tenth of the weeks at zero.


def check_related(dataset: Dataset, step: Period) -> None:
    for other in dataset.related:
        other.metric()
        if other.period.mean_days > step.mean_days:
            raise WaveAtlasError(
                f"An outlook by {step.noun} cannot learn from {other.period.adjective} data. "
                f"Give {setting('learn_from')} data by day or by week."
            )


def related_panels(dataset: Dataset, metric: str, origins: Days, step: Period) -> Iterator[Panel]:
    for sibling, name in islice(_siblings(dataset, metric), _MOST_SIBLINGS):
        yield _panel(sibling, name, origins, step)
    for other in dataset.related:
        name = metric if metric in other.series else other.metric()
        if len(ends := _step_ends(other, origins, step)):
            panel = _panel(other, name, ends, step)
            yield panel if other.measure(name) == dataset.measure(metric) else _without_floor(panel)


def place_among(origins: Days, dates: Days, step: Period) -> Integers:
    """For each date, the first origin that is not before it, counting back as far as `LONG_AGO`."""
    return np.searchsorted(step.after(origins[0], np.arange(LONG_AGO, len(origins))), dates) + LONG_AGO


def _siblings(dataset: Dataset, metric: str) -> Iterator[tuple[Dataset, str]]:
    """The most alike first: the same metric in other strata, and then the other metrics that are of illness."""
    for stratum in dataset.strata:
        if stratum.choice != dataset.showing and metric in stratum.series:
            yield dataset.where(stratum.choice), metric
    for name, series in dataset.series.items():
        if name != metric and has_waves(series.measure):
            yield dataset, name


def _step_ends(other: Dataset, origins: Days, step: Period) -> Days:
    """Its own dates if it is in steps already, and otherwise those in line with the origins. None is after them."""
    dates: Days = other.dates[other.dates <= origins[-1]]
    if other.period is step or not len(dates):
        return dates
    steps_earlier = max(step.nearest_to((origins[0] - dates[0]).astype(float)), 0)
    ends = step.after(origins[0], np.arange(-steps_earlier, len(origins)))
    return np.asarray(ends[(ends >= dates[0]) & (ends <= other.dates[-1])])


def _panel(dataset: Dataset, metric: str, ends: Days, step: Period) -> Panel:
    series, subject = _while_running(dataset.series[metric]), Subject.of(dataset, metric)
    curve = curves_as_published(series, dataset.calendar, ends, step) * subject.units.to_model[:, None]
    curve[..., -LATE_STEPS:] *= learn_revisions(curve, Editions(series, dataset.calendar, ends).is_own).factors
    breaks, one_pool = days_from_break(subject.countries, ends), np.zeros(len(dataset.places), dtype=int)
    return Panel(step, ends, curve, curve[..., -1], breaks, subject.positions[:, 0], one_pool)


def _while_running(series: Series) -> Series:
    """Unknown while its running total is back at 0, since only later data shows whether it has ended there."""
    totals = series.opening[:, None] + np.nancumsum(series.values, axis=1)
    dropped = np.isclose(totals, 0) & (np.maximum.accumulate(totals, axis=1) >= SMALLEST_ENDING)
    return replace(series, values=np.where(dropped, np.nan, series.values))


def _without_floor(panel: Panel) -> Panel:
    """Another measure, such as visits for fever, has a floor of other illnesses that would flatten its seasons."""
    lately = panel.rolling(_FLOOR_DAYS, at_least_days=_FEWEST_FLOOR_DAYS)
    floor = _FLOOR_TAKEN * lately.quantile(_FLOOR_QUANTILE).to_numpy()
    curve = np.maximum(panel.curve - floor[..., None], 0)
    return replace(panel, curve=curve, reported=curve[..., -1])
