"""Which places and metrics a network compares, and what is known of each before it is made into features."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Period
from ..dataset.dataset import Dataset
from ..dataset.measure import Measure
from ..dataset.nouns import noun
from ..dataset.overall import companions, incomparable, overall, reports_due, trailing_means
from ..dataset.series import Series
from ..errors import WaveAtlasError, quoted, setting
from ..groups.curves import FEWEST_IN_SAMPLE
from ..phrases import Labelled
from ..repairs.cleaning import clean
from ..repairs.incomplete import incomplete_periods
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
    reported: Floats  # (places,): the same with no repairs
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
    lead, raw = dataset.metric(options.metric), options.recipe == "paper"
    metrics = dict.fromkeys([lead, *map(dataset.metric, options.curves or companions(dataset, lead))])
    absence, analysed = _admitted(dataset, list(metrics), raw=raw)
    compared = _only(dataset, np.flatnonzero(absence == Absence.NONE))

    first = (compared.series[lead].values > 0).argmax(axis=1)
    ends, step = _points(compared, int(first.min()), len(first), options.recipe)
    smoothed = max(step, dataset.period.within(_SMOOTHING))
    tracks, unused = {}, []
    for metric, values in analysed.items():
        known = np.ones(len(first), dtype=bool) if metric == lead else _reporting(compared, metric, values, first)
        if metric != lead and (reason := _why_unused(compared, metric, known)):
            unused.append(reason)
        else:
            tracks[metric] = _track(compared, metric, values, known, ends, length=step if raw else smoothed)
    if not options.curves and (unasked := [metric for metric in dataset.series if metric not in metrics]):
        unused.append(
            f"Other metrics, such as {quoted(unasked[0])}, are compared only if {setting('curves')} has them."
        )

    leading = tracks[lead]
    curves = _means(compared.series[lead], analysed[lead], ends, smoothed)
    # Before its first record a place had no cases, but nobody knows what share or level it had.
    curves[ends < first[:, None]] = 0 if leading.measure.is_incidence else np.nan
    profiles = Profiles(
        absence=absence,
        days=(dataset.dates[-1] - dataset.calendar.last_days(first - 1)).astype(np.int64),
        metrics=tuple(tracks),
        reported=np.array([track.reported for track in tracks.values()]),
        heights=leading.overall * leading.to_level,
        has_levels=leading.has_levels,
        to_level=leading.to_level,
        dates=dataset.dates[ends],
        curves=curves * leading.to_level[:, None],
        unused=tuple(unused),
    )
    return profiles, Tracks(tracks, np.searchsorted(ends, first), step * dataset.period.mean_days, compared.population)


def _admitted(dataset: Dataset, metrics: list[str], *, raw: bool) -> tuple[Integers, dict[str, Floats]]:
    """Each place's `Absence`, and the values to analyse of those that are in. The first of the `metrics` leads."""
    lead = metrics[0]
    absence = _absences(dataset, lead)
    rows = np.flatnonzero(absence == Absence.NONE)
    _check_size(dataset, lead, len(rows))
    candidates = _only(dataset, rows)  # Repairing the others would take most of the time.
    if raw:
        return absence, {metric: candidates.series[metric].values for metric in metrics}
    repaired = _repaired(candidates, metrics)
    is_sparse = _mostly_gaps(candidates, lead, repaired[lead])
    absence[rows[is_sparse]] = Absence.FEW_REPORTS
    _check_size(dataset, lead, int((~is_sparse).sum()))
    return absence, {metric: values[~is_sparse] for metric, values in repaired.items()}


def _absences(dataset: Dataset, lead: str) -> Integers:
    series = dataset.series[lead]
    absence = np.where((series.values > 0).any(axis=1), Absence.NONE, Absence.NO_RECORD)
    absence[list(incomparable(dataset, lead))] = Absence.INCOMPARABLE
    rows = np.flatnonzero(absence == Absence.NONE)
    sizes = series.measure.over_time(np.nan_to_num(series.values[rows]))
    largest_first = rows[np.argsort(-sizes, kind="stable")]
    absence[largest_first[MOST_PLACES:]] = Absence.NO_ROOM
    return absence


def _check_size(dataset: Dataset, lead: str, places: int) -> None:
    if places < FEWEST_PLACES:
        raise TooFewPlacesError(
            f"A network needs at least {FEWEST_PLACES} places with {noun(dataset.measure(lead))} to compare, and by "
            f"{dataset.dates[-1]} the data has {places}. Compare up to a later date, or use data with more places."
        )


def _only(dataset: Dataset, rows: Integers) -> Dataset:
    """These places alone. Which periods are incomplete is still judged from all."""

    def of_rows(series: Series) -> Series:
        extras: dict[str, Any] = {name: array[..., rows, :] for name, array in series.extras.items()}
        return replace(
            series,
            values=series.values[rows],
            opening=series.opening[rows],
            ended=series.ended[rows],
            incomplete=incomplete_periods(series, dataset.period),
            other_measures={
                at: series.other_measures[row] for at, row in enumerate(rows.tolist()) if row in series.other_measures
            },
            **extras,
        )

    places = dataset.places.iloc[rows].reset_index(drop=True)
    return Dataset(places, dataset.calendar, {metric: of_rows(series) for metric, series in dataset.series.items()})


def _repaired(dataset: Dataset, metrics: list[str]) -> dict[str, Floats]:
    cleaned = {"cases": clean(dataset, "cases")} if "cases" in metrics else {}  # The others' repairs depend on these.
    for metric in metrics:
        if metric not in cleaned:
            cleaned[metric] = clean(dataset, metric, cases=cleaned.get("cases"))
    return {metric: cleaned[metric].values for metric in metrics}


def _mostly_gaps(dataset: Dataset, lead: str, repaired: Floats) -> Booleans:
    """A curve that is mostly lines drawn across gaps would be linked with others for having the same gaps."""
    reported = dataset.series[lead].values
    due = np.logical_or.accumulate(reported > 0, axis=1) | reports_due(dataset)
    known = (np.isfinite(reported) | np.isfinite(repaired)) & due
    sparse: Booleans = known.sum(axis=1) < _MOST * due.sum(axis=1)
    return sparse


def _points(dataset: Dataset, earliest: int, places: int, recipe: str) -> tuple[Integers, int]:
    """The last period of each point of the curves, counted back from the newest, and the periods between two."""
    periods = len(dataset.dates)
    span = periods - earliest
    monthly = math.ceil(span / dataset.period.nearest_to(_LONGEST_POINT))
    points = min(max(_USUAL_POINTS[recipe], monthly), _ALL_POINTS // places)
    step = math.ceil(span / points)
    return np.arange(periods - 1, earliest - 1, -step)[::-1], step


def _reporting(dataset: Dataset, metric: str, values: Floats, first: Integers) -> Booleans:
    """Which places still report a metric other than the leading one, and have for most of the time."""
    series, periods = dataset.series[metric], len(dataset.dates)
    since_first = np.arange(periods) >= first[:, None]
    mostly = (np.isfinite(values) & since_first).sum(axis=1) >= _MOST * since_first.sum(axis=1)
    # No deaths at all may be true, but no tests or recoveries at all means that they are not reported.
    believed = (overall(series, values) > 0) | (metric == "deaths")
    reporting: Booleans = mostly & believed & (series.ended >= periods)
    reporting[list(series.other_measures)] = False
    return reporting


def _why_unused(dataset: Dataset, metric: str, known: Booleans) -> str:
    name, ended = dataset.measure(metric).name, dataset.series[metric].ended
    if (ended < len(dataset.dates)).mean() > _MOST:
        last = dataset.dates[max(int(np.median(ended)) - 1, 0)]
        return f"Reports of {name} ended on {last}, so they are left out."
    if known.sum() < 2:
        return f"Reports of {name} come from too few places, so they are left out."
    return ""


def _means(series: Series, values: Floats, ends: Integers, length: int) -> Floats:
    return trailing_means(series, values, np.arange(len(values)), ends, length, fewest_tested=FEWEST_IN_SAMPLE)


def _track(dataset: Dataset, metric: str, values: Floats, known: Booleans, ends: Integers, *, length: int) -> Track:
    """Each point is the mean of the `length` periods up to one of the `ends`."""
    series = dataset.series[metric]
    to_level, to_people = series.measure.to_level(dataset.population), series.measure.to_people(dataset.population)
    has_levels = bool(np.isfinite(to_level).mean() >= _MOST)
    whole = np.where(known, overall(series, values), np.nan)
    return Track(
        measure=series.measure,
        means=_means(series, values, ends, length),
        running=np.nancumsum(values, axis=1)[:, ends] * to_people[:, None],
        overall=whole,
        reported=np.where(known, overall(series), np.nan),
        events=np.maximum(whole, 0) * to_people,
        to_level=to_level if has_levels else np.ones(len(values)),
        has_levels=has_levels,
    )
