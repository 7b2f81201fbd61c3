"""Public holidays. Over a break people mix differently and fewer are tested, and afterwards reports catch up."""

import warnings
from functools import lru_cache

import holidays
import numpy as np
import pycountry

from ..arrays import Booleans, Days, Floats
from ..dataset.calendar import Period

_WEEK = np.timedelta64(Period.WEEK.days, "D")
_FEWEST_IN_BREAK = 2  # holidays within a week. A single day off hardly shows in a week's figure.


def holiday_weeks(countries: list[str], last_days: Days) -> Booleans:
    """(places, weeks): whether the week to each of `last_days` has a holiday that is within a week of another.

    Args:
        countries: Each place's country, as ISO 3166-1 alpha-3. One that is blank or unknown has no holidays.
        last_days: In order.

    >>> holiday_weeks(["DEU", ""], np.array(["2025-12-21", "2025-12-28", "2026-01-04"], dtype="datetime64[D]")).tolist()
    [[False, True, True], [False, False, False]]
    """
    found = {}
    for country in set(countries):
        days = np.concatenate([_holidays(country, year) for year in _years_around(last_days)])
        in_breaks = days[_between(days, days - _WEEK, days + _WEEK) >= _FEWEST_IN_BREAK]
        found[country] = _between(in_breaks, last_days - _WEEK + 1, last_days) > 0
    return np.array([found[country] for country in countries])


def days_from_break(countries: list[str], dates: Days) -> Floats:
    """(dates, places): the days since the nearest main break began, which are negative before it."""
    found = {}
    for country in set(countries):
        gaps = (dates[:, None] - np.array([main_break(country, year) for year in _years_around(dates)])).astype(float)
        found[country] = gaps[np.arange(len(dates)), np.abs(gaps).argmin(axis=1)]
    return np.column_stack([found[country] for country in countries])


@lru_cache(maxsize=8192)
def main_break(country: str, year: int) -> np.datetime64:
    """When the main break begins, in the twelve months from July of `year`.

    It is the turn of the year, unless the country has no break then and has one at another time.

    >>> str(main_break("NOR", 2024)), str(main_break("CHN", 2024))
    ('2024-12-25', '2025-01-28')
    """
    days = np.concatenate([_holidays(country, year), _holidays(country, year + 1)])
    days = days[(days >= np.datetime64(f"{year}-07-01")) & (days < np.datetime64(f"{year + 1}-07-01"))]
    turn = np.datetime64(f"{year}-12-25")
    lengths = _between(days, days, days + _WEEK)
    if _between(days, turn - 1, turn + 2 * _WEEK) >= _FEWEST_IN_BREAK or not (lengths >= _FEWEST_IN_BREAK).any():
        return turn
    longest = days[lengths == lengths.max()]
    return np.datetime64(longest[np.abs(longest - turn).argmin()])


def _years_around(dates: Days) -> range:
    return range(dates[0].item().year - 1, dates[-1].item().year + 2)


def _between(days: Days, first: Days | np.datetime64, last: Days | np.datetime64) -> Floats:
    """How many of the sorted `days` lie from `first` to `last`."""
    return np.asarray(np.searchsorted(days, last, side="right") - np.searchsorted(days, first))


@lru_cache(maxsize=8192)
def _holidays(country: str, year: int) -> Days:
    days = []
    known = pycountry.countries.get(alpha_3=country) if country else None
    if known is not None and hasattr(holidays, known.alpha_2):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # It warns of years that a lunar calendar does not reach.
            days = sorted(holidays.country_holidays(known.alpha_2, years=year, observed=False))
    return np.array(days, dtype="datetime64[D]")
