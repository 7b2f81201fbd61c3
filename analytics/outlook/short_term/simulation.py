"""Simulated epidemics, for the short-term model to practise on while real examples are few.

They teach only what holds for any disease: a new one grows exponentially, growth persists for a while and then turns,
neighbours move together, small counts are noisy, one count lags another, and some places report in batches. The
ranges that are drawn from are wide guesses, meant to take in real epidemics. None is an estimate.
"""

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ...dataset.calendar import Calendar, Period
from ...dataset.dataset import Dataset
from ...dataset.measure import Measure
from ...dataset.series import Series

_PLACES = 500
_PLACES_IN_REGION = 10
_WEEKS = 26
_RUN_UP = 200  # days before the first that is kept, so that the swings have settled
_DAYS_TO_DEATH = 14
_NEW_DISEASE = 0.4  # the share of regions in which it has just arrived
_DIES_OUT = 0.5  # the share of places in which a new disease declines after its turn, and does not level off
_EACH_PLACE = (_PLACES, 1)


def simulated_epidemics(period: Period, metric: str, metrics: tuple[str, ...], rng: np.random.Generator) -> Dataset:
    """Daily or weekly counts of `metric`, and of cases and deaths if they are among the `metrics`."""
    days = Period.WEEK.days * _WEEKS
    region = np.arange(_PLACES) // _PLACES_IN_REGION * _PLACES_IN_REGION  # the place whose traits each one shares
    people = np.exp(rng.uniform(11, 18.5, _PLACES))  # 60,000 to 100 million
    curves = _swings(region, days + _RUN_UP, rng) + _outbreaks(region, days + _RUN_UP, rng)
    usual_log_risk = rng.normal(-11.5, 2, _EACH_PLACE)  # around 10 per million a day
    stray_cases = rng.lognormal(-4.5, 1.5, _EACH_PLACE)
    expected = np.exp(curves + usual_log_risk) * people[:, None] + stray_cases
    fatality = rng.lognormal(-3.5, 1, _EACH_PLACE)
    means = {"cases": expected[:, -days:], "deaths": expected[:, -days - _DAYS_TO_DEATH : -_DAYS_TO_DEATH] * fatality}

    steadiness = np.exp(rng.uniform(0, 4, _EACH_PLACE))
    weekday_effects = np.tile(rng.lognormal(0, 0.2, (_PLACES, Period.WEEK.days)), _WEEKS)
    chance_of_reporting = rng.uniform(0.1, 2.3, _EACH_PLACE)  # Over half of the places report every day.
    reports = rng.random((_PLACES, days)) < chance_of_reporting

    def reported(name: str, mean: Floats) -> Series:
        daily = rng.poisson(mean * weekday_effects * rng.gamma(steadiness, 1 / steadiness, mean.shape)).astype(float)
        published_totals = np.maximum.accumulate(daily.cumsum(axis=1) * reports, axis=1)
        in_batches = np.diff(published_totals, prepend=0)
        return Series.plain(Measure(name), in_batches.reshape(_PLACES, -1, period.days).sum(axis=2))

    follows_cases = metric != "cases" and "cases" in metrics
    wanted = {name: means[name] for name in means if name in metrics}
    wanted[metric] = means["deaths" if follows_cases else "cases"]
    lat, lon = (rng.uniform(-most, most, _PLACES)[region] + rng.normal(size=_PLACES) for most in (60, 180))
    names = [str(number) for number in range(_PLACES)]
    places = pd.DataFrame({"id": names, "code": "", "name": names, "population": people, "lat": lat, "lon": lon})
    calendar = Calendar.starting(period, "2000-01-01", days // period.days)
    return Dataset(places, calendar, {name: reported(name, mean) for name, mean in wanted.items()})


def _swings(region: Integers, days: int, rng: np.random.Generator) -> Floats:
    """Log curves: damped swings that are pushed about at random. Each partly follows its region's, some days late."""
    cycle_days, memory_days = rng.uniform(120, 300, _PLACES), rng.uniform(15, 45, _PLACES)
    damping = np.exp(-1 / memory_days)
    of_yesterday, of_the_day_before = 2 * damping * np.cos(2 * np.pi / cycle_days), -(damping**2)
    swings = rng.standard_t(4, (_PLACES, days))
    swings[:, 1] += of_yesterday * swings[:, 0]
    for day in range(2, days):
        swings[:, day] += of_yesterday * swings[:, day - 1] + of_the_day_before * swings[:, day - 2]
    swings /= swings.std(axis=1, keepdims=True)

    days_late = rng.integers(0, 15, _EACH_PLACE)
    regional = swings[region[:, None], (np.arange(days) - days_late).clip(0)]
    own = np.roll(swings, 1, axis=0)  # so that a region's first place has a part of its own too
    share = rng.uniform(0, 0.9, _EACH_PLACE)[region]
    height = rng.uniform(0.4, 1.8, _EACH_PLACE)
    return np.asarray(height * (np.sqrt(share) * regional + np.sqrt(1 - share) * own))


def _outbreaks(region: Integers, days: int, rng: np.random.Generator) -> Floats:
    """To add to log curves: where the disease is new, it grows exponentially, then levels off or dies out."""
    is_new = rng.random(_EACH_PLACE)[region] < _NEW_DISEASE
    growth = np.exp(rng.uniform(np.log(0.04), np.log(0.3), _EACH_PLACE))[region]  # doubling in 2 to 17 days
    decline = growth * rng.uniform(0.3, 1, _EACH_PLACE)
    turn = rng.uniform(_RUN_UP, days, _EACH_PLACE)[region] + rng.normal(0, 10, _EACH_PLACE)
    since_turn, plateau_days = np.arange(days) - turn, 10
    still_to_grow = _rounded_corner(-growth * since_turn)
    declined = _rounded_corner(decline * (since_turn - plateau_days)) * (rng.random(_EACH_PLACE) < _DIES_OUT)
    return np.where(is_new, -still_to_grow - declined, 0)


def _rounded_corner(values: Floats) -> Floats:
    """A smooth max(values, 0)."""
    return np.asarray(2 * np.logaddexp(0, values / 2))
