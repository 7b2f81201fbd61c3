"""From counts to the curves that are compared, cut into windows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Booleans, Days, Floats, Integers, carry_forward, ratio
from ..dataset.countries import country_code
from ..dataset.dataset import Dataset
from ..dataset.measure import MILLION
from ..errors import WaveAtlasError, listed, quoted
from ..phrases import Labelled
from ..repairs.cleaning import Flag, clean
from .options import FIRST_RECORDS, Settings

FLOOR_SHARE = 0.16  # of the window's mean rate


class Status(Labelled):
    """Whether a place has a group in a window and, if not, why."""

    OK = 0
    NOT_REPORTING = 1
    SERIES_ENDED = 2
    NO_DATA = 3
    NO_POPULATION = 4
    STARTED_LATER = 5
    NO_FIRST_RECORD = 6
    NOT_SELECTED = 7


@dataclass(frozen=True, eq=False)
class Curves:
    """Every place's curve, and where each window lies on it."""

    dataset: Dataset
    settings: Settings
    metric: str
    counts: Floats  # (places, periods): cleaned, or as reported if the settings say so
    flags: Integers  # (places, periods) of `Flag`
    to_rate: Floats  # (places,): multiplies a count into a rate per million a day
    to_level: Floats  # (places,): the same or, when comparing shapes, into a percentage of its own peak
    smooth: Floats  # (places, periods): the trailing mean of the level
    smoothing: int  # periods in that mean
    length: int  # periods in a window
    starts: Integers  # (windows,): first period of each window, for the calendar or the reference
    shifts: Integers  # (places,): how many periods later than that each place's own windows lie
    standing: Integers  # (places,) of `Status`: OK, or why the place is in no window

    def dates(self, periods: Integers) -> Days:
        """The last day of each period, also outside the data."""
        days: Days = self.dataset.dates[0] + periods * np.timedelta64(self.dataset.period.days, "D")
        return days

    def span(self, first_periods: Integers) -> tuple[Days, Days]:
        """The first and last day of the windows that begin at these periods."""
        return self.dates(first_periods - 1) + np.timedelta64(1, "D"), self.dates(first_periods + self.length - 1)

    def window(self, index: int) -> "Window":
        periods = (self.starts[index] + self.shifts)[:, None] + np.arange(self.length)
        at = np.arange(len(periods))[:, None], periods.clip(0, self.counts.shape[1] - 1)
        counts, levels, flags = self.counts[at], self.smooth[at], self.flags[at]
        # A window lined up on a first record starts a period before it, which may be before the data.
        counts[periods < 0] = levels[periods < 0] = 0
        unknown = np.isnan(counts)
        status = self.standing.copy()
        sparse = (status == Status.OK) & (
            (unknown.sum(axis=1) * 3 > self.length) | (periods[:, -1] >= self.counts.shape[1])
        )
        status[sparse] = Status.NO_DATA
        status[sparse & (flags == Flag.NOT_REPORTING).any(axis=1)] = Status.NOT_REPORTING
        status[sparse & (flags == Flag.ENDED).any(axis=1)] = Status.SERIES_ENDED

        members = np.flatnonzero(status == Status.OK)
        mean = ratio(np.nansum(counts[members], axis=1), (~unknown[members]).sum(axis=1))
        levels = carry_forward(carry_forward(levels[members])[:, ::-1])[:, ::-1]
        return Window(status, members, mean, levels, _scaled(levels, self.settings.scale))


@dataclass(frozen=True, eq=False)
class Window:
    status: Integers  # (places,)
    members: Integers  # the rows of the places that are compared
    mean_count: Floats  # (members,)
    levels: Floats  # (members, length): smoothed, in the unit that people read
    compared: Floats  # (members, length): what DTW sees


def build_curves(dataset: Dataset, settings: Settings) -> Curves:
    metric = dataset.metric(settings.metric)
    reported = dataset.series[metric]
    if settings.clean:
        cleaned = clean(dataset, metric)
        counts, flags = cleaned.values, cleaned.flags
    else:
        counts = reported.values
        flags = np.where(np.arange(counts.shape[1]) >= reported.ended[:, None], Flag.ENDED, Flag.NONE).astype(np.int8)

    def periods(days: int) -> int:
        return max(round(days / dataset.period.days), 1)

    people = (
        np.full(len(counts), reported.measure.per) if reported.measure.per else dataset.places["population"].to_numpy()
    )
    to_rate = to_level = MILLION / people / dataset.period.days
    smooth = trailing_mean(counts, periods(settings.smoothing))
    if settings.scale == "shape":
        peak = np.nan_to_num(smooth).max(axis=1)
        to_level = 100 / np.where(peak > 0, peak, 1)
    standing = np.where(np.isnan(to_level), Status.NO_POPULATION, Status.OK).astype(np.int8)
    selected = _selected(dataset, settings)
    length, step, total = max(periods(settings.window), 2), periods(settings.step), len(dataset.dates)

    if settings.align == "calendar":
        starts, shifts = np.arange(total - length, -1, -step)[::-1], np.zeros(len(counts), dtype=np.int64)
    else:
        first, reference = _first_records(dataset, settings, metric)
        starts = np.arange(first[reference] - 1, total - length + 1, step)
        shifts = np.where(first < total, first - first[reference], 0)
        if settings.earlier_only:
            standing[shifts > 0] = Status.STARTED_LATER
        standing[first == total] = Status.NO_FIRST_RECORD
    standing[~selected] = Status.NOT_SELECTED
    if not len(starts):
        since = "" if settings.align == "calendar" else " after the reference’s first record"
        raise WaveAtlasError(
            f"The data ({dataset.dates[0]} to {dataset.dates[-1]}) is too short for a window of "
            f"{length * dataset.period.days} days{since}. Choose a shorter window, or use more data."
        )
    return Curves(
        dataset,
        settings,
        metric,
        counts,
        flags,
        to_rate,
        to_level,
        smooth * to_level[:, None],
        periods(settings.smoothing),
        length,
        starts,
        shifts,
        standing,
    )


def trailing_mean(values: Floats, length: int) -> Floats:
    """The mean of the known values among the last `length`; NaN where the value itself is unknown."""
    known = ~np.isnan(values)
    plain = np.where(known, values, 0)
    total, count = plain.copy(), known.astype(np.int8)
    # Shifted sums, unlike a running sum, give equal results for equal stretches and exact zeros.
    for lag in range(1, min(length, values.shape[1])):
        total[:, lag:] += plain[:, :-lag]
        count[:, lag:] += known[:, :-lag]
    return ratio(total, count * known)


def _scaled(levels: Floats, scale: str) -> Floats:
    if scale != "log" or not (levels > 0).any():
        return levels
    # The floor keeps the noise of a few cases from looking like a large difference. Taking it from the
    # window makes the groups the same for a rare disease as for a common one.
    levels = np.maximum(levels, 0)
    return np.log1p(levels / (FLOOR_SHARE * float(levels.mean())))


def _selected(dataset: Dataset, settings: Settings) -> Booleans:
    selected = np.full(len(dataset.places), not settings.places)
    rows = {text: dataset.find(text) for text in settings.places}
    # A real country that the data lacks is no mistake: presets name countries.
    if unknown := [text for text, row in rows.items() if row is None and not country_code(text)]:
        raise WaveAtlasError(
            f"The data has no place called {listed(unknown)}. Use a name from the data or an ISO code."
        )
    selected[[row for row in rows.values() if row is not None]] = True
    if settings.continent:
        selected &= (dataset.places["continent"] == settings.continent).to_numpy()
    if not selected.any():
        raise WaveAtlasError(
            "None of the chosen places is in the data. Change the continent, the places or the preset."
        )
    return selected


def _first_records(dataset: Dataset, settings: Settings, metric: str) -> tuple[Integers, int]:
    """Each place's first period with a positive count (the number of periods if none), and the reference."""
    marker = dataset.metric(FIRST_RECORDS.get(settings.align, metric))
    positive = dataset.series[marker].values > 0
    first = np.where(positive.any(axis=1), positive.argmax(axis=1), positive.shape[1])
    if not settings.reference:
        raise WaveAtlasError(
            "Lining up on a first record needs a reference place. Choose one, such as --reference BRA."
        )
    reference = dataset.find(settings.reference)
    if reference is None or not positive[reference].any():
        raise WaveAtlasError(
            f"The data has no {marker} for the reference {quoted(settings.reference)}. Choose another."
        )
    return first, reference
