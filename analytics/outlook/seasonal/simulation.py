"""Simulated seasons, so that the seasonal models know of peaks and holidays before the data has shown many.

Each year has a main epidemic and a smaller one after it, which rise and fall exponentially. Most regions have them in
winter. A yearly break brings people together, then holds the spread back, and in some regions cuts reports too. The
ranges that are drawn from are wide guesses, meant to take in real seasons. None is an estimate.
"""

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Floats, Integers
from ...dataset.calendar import Period
from ..steps import CURVE_STEPS
from .features import Panel

_REGIONS, _PLACES_IN_REGION = 60, 4
_YEARS = 4
_WEEKS_IN_YEAR = 365.25 / Period.WEEK.days
_FIRST_DAY = np.datetime64("2001-06-30")  # Time is counted in weeks from this midsummer.
_TURN_OF_YEAR = 25.4  # 25 December
_WINTER_PEAK = 31  # the start of February
_IN_WINTER = 0.75  # the share of regions whose season is; the others have it at any time of year
_BREAK_AT_TURN = 0.85  # the same, for the main break
_FEWER_REPORTS = 0.4  # the share of regions in which the break cuts reports
_HIGH_FLOOR = 0.25  # the share whose metric has a floor of other illnesses, as consultations for fever do
_REGION = np.arange(_REGIONS).repeat(_PLACES_IN_REGION)


def simulated_seasons(step: Period, rng: np.random.Generator) -> Panel:
    weeks = np.arange(round(_YEARS * _WEEKS_IN_YEAR))[:, None]
    at_turn = rng.random(_REGIONS) < _BREAK_AT_TURN
    break_start = np.where(at_turn, _TURN_OF_YEAR + rng.uniform(-0.5, 0.5, _REGIONS), rng.uniform(0, 52, _REGIONS))
    half_year = _WEEKS_IN_YEAR / 2
    weeks_from_break = (weeks - break_start[_REGION] + half_year) % _WEEKS_IN_YEAR - half_year

    high_floor = rng.random(_REGIONS) < _HIGH_FLOOR
    floor = np.where(high_floor, rng.uniform(0.05, 0.4, _REGIONS), rng.lognormal(-4, 0.8, _REGIONS))[_REGION]
    logs = np.log(_epidemics(weeks, rng) + floor) + _breaks(weeks_from_break, rng) + _wobbles(len(weeks), rng)
    usual_peak = rng.lognormal(6, 1.6, len(_REGION))
    counts = rng.poisson(np.exp(logs) * usual_peak).astype(float)

    dates = Period.WEEK.after(_FIRST_DAY, weeks[:, 0])
    if step is Period.MONTH:
        month = dates.astype("datetime64[M]")
        starts = np.flatnonzero(np.diff(month, prepend=month[0]))
        counts = np.add.reduceat(counts, starts)[:-1] / np.diff(starts)[:, None]
        dates, weeks_from_break = dates[starts[1:] - 1], weeks_from_break[starts[1:] - 1]
    curve = sliding_window_view(np.pad(counts, ((CURVE_STEPS - 1, 0), (0, 0)), constant_values=np.nan), CURVE_STEPS, 0)
    days_from_break = weeks_from_break * Period.WEEK.days
    return Panel(step, dates, curve, counts, days_from_break, np.full(len(_REGION), np.nan), _REGION)


def _epidemics(weeks: Integers, rng: np.random.Generator) -> Floats:
    """(weeks, places), where a usual peak is 1."""

    def varied(median: Floats | float, between_regions: float, within: float) -> Floats:
        return median * rng.lognormal(0, between_regions, _REGIONS)[_REGION] * rng.lognormal(0, within, len(_REGION))

    in_winter = rng.random(_REGIONS) < _IN_WINTER
    usual_week = np.where(in_winter, rng.normal(_WINTER_PEAK, 4, _REGIONS), rng.uniform(0, 52, _REGIONS))
    unevenness = rng.uniform(2.5, 6, _REGIONS)  # weeks, from year to year
    speed = varied(1, 0.3, 0)
    total = np.zeros((len(weeks), len(_REGION)))
    for year in range(-1, _YEARS + 1):
        for weeks_later, size in ((0, 1), (7, varied(0.3, 0.8, 0))):
            regional_peak = year * _WEEKS_IN_YEAR + usual_week + weeks_later + rng.normal(0, unevenness)
            since_peak = weeks - regional_peak[_REGION] - rng.normal(0, 1.6, len(_REGION))
            growth, decline = varied(0.43 * speed, 0.25, 0.15), varied(0.32 * speed, 0.25, 0.15)  # a week
            total += 2 * varied(size, 0.45, 0.3) * np.exp(-np.logaddexp(-growth * since_peak, decline * since_peak))
    return total


def _breaks(weeks_from_break: Floats, rng: np.random.Generator) -> Floats:
    """To add to log curves."""
    during = np.exp(-0.5 * (weeks_from_break - 0.9) ** 2 / 0.75)
    afterwards = scipy.signal.lfilter([0, 0, 0.4], [1, -0.75], during, axis=0)  # from two weeks on, fading
    gatherings, held_back = rng.normal(0.25, 0.2, _REGIONS), rng.uniform(0, 0.5, _REGIONS)
    unreported = np.where(rng.random(_REGIONS) < _FEWER_REPORTS, rng.uniform(0, 0.7, _REGIONS), 0)
    return np.asarray((gatherings - unreported)[_REGION] * during - held_back[_REGION] * afterwards)


def _wobbles(weeks: int, rng: np.random.Generator) -> Floats:
    """To add to log curves: pushes that last some weeks, and noise that does not."""
    pushes = rng.normal(0, 0.05, (weeks, len(_REGION))) + rng.normal(0, 0.035, (weeks, _REGIONS))[:, _REGION]
    lasting = scipy.signal.lfilter([1], [1, -1.2, 0.35], pushes, axis=0)
    return np.asarray(lasting + rng.normal(0, rng.uniform(0.02, 0.12, _REGIONS)[_REGION], pushes.shape))
