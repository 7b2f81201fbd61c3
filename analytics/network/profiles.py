"""Which places and metrics a network compares, and what is known of each before it is made into features."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Measure
from ..dataset.nouns import noun
from ..dataset.overall import companions, incomparable, overall, reports_due, trailing_means
from ..errors import WaveAtlasError, quoted, setting
from ..groups.curves import FEWEST_IN_SAMPLE
from ..phrases import Labelled
from ..repairs.cleaning import clean
from .options import NetworkOptions

FEWEST_PLACES = 4  # With fewer there cannot be two communities.
MOST_PLACES = 1000  # Every two are compared, and every one is drawn.
_USUAL_POINTS = {"standard": 80, "paper": 160}  # in a curve: a longer one is averaged over several periods
_ALL_POINTS = 40_000  # in all places' curves together, since DTW's work grows as the square of this
_LONGEST_POINT = Period.MONTH.mean_days  # Averaging over more than this would blur the seasons.
_SMOOTHING = Period.WEEK.days  # evens out the days of the week
_MOST = 0.5  # of the places, or of the time


class TooFewPlacesError(WaveAtlasError):
    """By this date, too few places have a record."""


class Absence(Labelled):
    """Why a place is not in the network."""

    NONE = 0
    INCOMPARABLE = 1  # a total, or in another unit
    NO_RECORD = 2
    FEW_REPORTS = 3
    NO_ROOM = 4


@dataclass(frozen=True, eq=False)
class Profiles:
    """What is known of the places that are compared, in the units that people read."""

    absence: Integers  # (the dataset's places,) of `Absence`
    days: Integers  # (places,): the paper's "contamination days", since the first record
    metrics: tuple[str, ...]  # the leading one first
    reported: Floats  # (metrics, places): each one's `overall` total or mean; NaN where unknown
    heights: Floats  # (places,): the leading metric's total or mean as it was compared, as a level
    has_levels: bool  # False for counts of which most have no population
    to_level: Floats  # (places,): multiplies the leading metric into a level; 1 unless it `has_levels`
    dates: Days  # (points,)
    curves: Floats  # (places, points): the leading metric's mean level a period, on the calendar
    unused: tuple[str, ...]  # why any metric is left out, as sentences that may name settings

    @property
    def rows(self) -> Integers:
        """(places,): the dataset's rows of those that are compared."""
        return np.flatnonzero(self.absence == Absence.NONE)

    def median_level(self, places: Integers) -> float:
        """Of the leading metric's reported total or mean. NaN if none of them has one."""
        return float(pd.Series((self.reported[0] * self.to_level)[places]).median())

    def median_height(self, places: Integers) -> float:
        """What communities are numbered by. 0 if none of them has one."""
        known = self.heights[places][np.isfinite(self.heights[places])]
        return float(np.median(known)) if len(known) else 0

    def median_curve(self, places: Integers) -> Floats:
        return pd.DataFrame(self.curves[places]).median().to_numpy(dtype=float)


@dataclass(frozen=True, eq=False)
class Track:
    """One metric of the compared places, in the file's unit: repaired, or as reported in the paper's recipe."""

    measure: Measure
    means: Floats  # (places, points)
    running: Floats  # (places, points): the number of events so far; NaN unless it counts events among people
    overall: Floats  # (places,): the total or mean; NaN for a place that does not report it
    events: Floats  # (places,): the number of events in all; NaN like `running`
    to_level: Floats  # (places,)
    has_levels: bool


@dataclass(frozen=True, eq=False)
class Tracks:
    """What the features are made of."""

    by_metric: Mapping[str, Track]  # the leading one first
    starts: Integers  # (places,): the point of each one's first record
    point_days: float  # between two points
    population: Floats  # (places,)


def profile(dataset: Dataset, options: NetworkOptions) -> tuple[Profiles, Tracks]:
    """Of every place that can be compared. `dataset` has been through `compared_part`."""
    lead = dataset.metric(options.metric)
    raw = options.recipe == "paper"
    others = options.curves or companions(dataset, lead)
    metrics = dict.fromkeys([lead, *map(dataset.metric, others)])
    analysed = {metric: dataset.series[metric].values for metric in metrics} if raw else _repaired(dataset, metrics)

    absence = _absences(dataset, lead, None if raw else analysed[lead])
    rows = np.flatnonzero(absence == Absence.NONE)
    if len(rows) < FEWEST_PLACES:
        raise TooFewPlacesError(
            f"A network needs at least {FEWEST_PLACES} places with {noun(dataset.measure(lead))}, and by "
            f"{dataset.dates[-1]} the data has {len(rows)}. Compare up to a later date, or use data with more places."
        )
    first = (dataset.series[lead].values[rows] > 0).argmax(axis=1)
    ends, step = _points(dataset, int(first.min()), len(rows), options.recipe)
    smoothed = max(step, dataset.period.within(_SMOOTHING))

    def means_of(metric: str, length: int) -> Floats:
        return trailing_means(
            dataset.series[metric], analysed[metric], rows, ends, length, fewest_tested=FEWEST_IN_SAMPLE
        )

    tracks, reported, unused = {}, [], []
    if not options.curves and (unasked := [metric for metric in dataset.series if metric not in metrics]):
        unused.append(
            f"Other metrics, such as {quoted(unasked[0])}, are compared only if {setting('curves')} lists them."
        )
    for metric, values in analysed.items():
        known = np.ones(len(rows), dtype=bool) if metric == lead else _reporting(dataset, metric, values, rows, first)
        if metric != lead and (reason := _why_unused(dataset, metric, rows, known)):
            unused.append(reason)
            continue
        means = means_of(metric, step if raw else smoothed)
        tracks[metric] = _track(dataset, metric, values, rows, ends, means=means, known=known)
        reported.append(np.where(known, overall(dataset.series[metric])[rows], np.nan))

    leading = tracks[lead]
    curves = means_of(lead, smoothed)
    before_first = ends < first[:, None]
    # Before its first record a place had no cases, but nobody knows what share or level it had.
    curves[before_first] = 0 if leading.measure.is_incidence else np.nan
    profiles = Profiles(
        absence=absence,
        days=(dataset.dates[-1] - dataset.calendar.last_days(first - 1)).astype(np.int64),
        metrics=tuple(tracks),
        reported=np.array(reported),
        heights=leading.overall * leading.to_level,
        has_levels=leading.has_levels,
        to_level=leading.to_level,
        dates=dataset.dates[ends],
        curves=curves * leading.to_level[:, None],
        unused=tuple(unused),
    )
    starts = np.searchsorted(ends, first)
    return profiles, Tracks(tracks, starts, step * dataset.period.mean_days, dataset.population[rows])


def _repaired(dataset: Dataset, metrics: Iterable[str]) -> dict[str, Floats]:
    cases = clean(dataset, "cases") if "cases" in dataset.series else None  # The others' repairs depend on these.
    return {
        metric: (cases if cases and metric == "cases" else clean(dataset, metric, cases=cases)).values
        for metric in metrics
    }


def _absences(dataset: Dataset, lead: str, repaired: Floats | None) -> Integers:
    series = dataset.series[lead]
    since_first = np.logical_or.accumulate(series.values > 0, axis=1)
    absence = np.full(len(dataset.places), Absence.NONE, dtype=np.int8)
    if repaired is not None:
        # A curve that is mostly lines drawn across gaps would be linked with others for having the same gaps.
        due = since_first | reports_due(dataset)
        known = (np.isfinite(series.values) | np.isfinite(repaired)) & due
        absence[known.sum(axis=1) < _MOST * due.sum(axis=1)] = Absence.FEW_REPORTS
    absence[~since_first[:, -1]] = Absence.NO_RECORD
    absence[list(incomparable(dataset, lead))] = Absence.INCOMPARABLE

    rows = np.flatnonzero(absence == Absence.NONE)
    sizes = series.measure.over_time(np.nan_to_num(series.values[rows]))
    absence[rows[np.argsort(-sizes, kind="stable")[MOST_PLACES:]]] = Absence.NO_ROOM
    return absence


def _points(dataset: Dataset, earliest: int, places: int, recipe: str) -> tuple[Integers, int]:
    """The last period of each point of the curves, counted back from the newest, and the periods between two."""
    periods = len(dataset.dates)
    span = periods - earliest
    monthly = math.ceil(span / dataset.period.nearest_to(_LONGEST_POINT))
    points = min(max(_USUAL_POINTS[recipe], monthly), _ALL_POINTS // places)
    step = math.ceil(span / points)
    return np.arange(periods - 1, earliest - 1, -step)[::-1], step


def _reporting(dataset: Dataset, metric: str, values: Floats, rows: Integers, first: Integers) -> Booleans:
    """Which places still report a metric other than the leading one, and have for most of the time."""
    series, periods = dataset.series[metric], len(dataset.dates)
    since_first = np.arange(periods) >= first[:, None]
    mostly = (np.isfinite(values[rows]) & since_first).sum(axis=1) >= _MOST * since_first.sum(axis=1)
    # No deaths at all may be true, but no tests or recoveries at all means that they are not reported.
    believed = (overall(series, values)[rows] > 0) | (metric == "deaths")
    comparable = ~np.isin(rows, list(series.other_measures))
    reporting: Booleans = mostly & believed & comparable & (series.ended[rows] >= periods)
    return reporting


def _why_unused(dataset: Dataset, metric: str, rows: Integers, known: Booleans) -> str:
    name, ended = dataset.measure(metric).name, dataset.series[metric].ended[rows]
    if (ended < len(dataset.dates)).mean() > _MOST:
        last = dataset.dates[max(int(np.median(ended)) - 1, 0)]
        return f"Reports of {name} ended on {last}, so they are left out."
    if known.sum() < 2:
        return f"Reports of {name} come from too few places, so they are left out."
    return ""


def _track(
    dataset: Dataset, metric: str, values: Floats, rows: Integers, ends: Integers, *, means: Floats, known: Booleans
) -> Track:
    series, population = dataset.series[metric], dataset.population[rows]
    to_level, to_people = series.measure.to_level(population), series.measure.to_people(population)
    has_levels = bool(np.isfinite(to_level).mean() >= _MOST)
    whole = np.where(known, overall(series, values)[rows], np.nan)
    return Track(
        measure=series.measure,
        means=means,
        running=np.nancumsum(values[rows], axis=1)[:, ends] * to_people[:, None],
        overall=whole,
        events=np.maximum(whole, 0) * to_people,
        to_level=to_level if has_levels else np.ones(len(rows)),
        has_levels=has_levels,
    )
