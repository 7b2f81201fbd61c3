"""Numbers, dates and names as readers see them."""

import math
from functools import lru_cache

import numpy as np

from waveatlas.analytics.dataset.calendar import Period


def number(value: float) -> str:
    """
    >>> [number(value) for value in (0, 0.0042, 3.14, 27.5, 1234.5)]
    ['0', '0.004', '3.1', '28', '1,234']
    """
    if math.isnan(value):
        return "–"
    return _with_decimals(value, _decimals(abs(value)))


def _decimals(size: float) -> int:
    """Enough for two digits, or one under 0.1. The limits are where rounding would add a digit."""
    if size >= 9.95 or size == 0:
        return 0
    if size >= 0.95:
        return 1
    return 2 if size >= 0.01 else -math.floor(math.log10(size))


def _with_decimals(value: float, decimals: int) -> str:
    return f"{value:,.{decimals}f}".replace("-", "−")


def significant(value: float) -> str:
    """For a reported value: every whole digit, and decimals up to three digits in all.

    >>> [significant(value) for value in (0, 0.012345, 6.58236, 76.1, 40, 4321.4)]
    ['0', '0.0123', '6.58', '76.1', '40', '4,321']
    """
    if math.isnan(value) or value == 0:
        return number(value)
    decimals = max(2 - math.floor(math.log10(abs(value))), 0)
    written = _with_decimals(value, decimals)
    return written.rstrip("0").rstrip(".") if decimals else written


def percent(fraction: float) -> str:
    return "–" if math.isnan(fraction) else f"{fraction:.1%}"


def chance(fraction: float) -> str:
    """
    >>> [chance(value) for value in (0, 0.002, 0.347)]
    ['0%', 'under 1%', '35%']
    """
    if math.isnan(fraction):
        return "–"
    return "under 1%" if 0 < fraction < 0.01 else f"{fraction:.0%}"


def roughly(count: float) -> str:
    """
    >>> roughly(0.42), roughly(7), roughly(12345)
    ('0.42', '7', '12,000')
    """
    return number(float(f"{count:.2g}")).removesuffix(".0")


@lru_cache(maxsize=8192)
def day(date: np.datetime64, *, short: bool = False) -> str:
    moment = date.astype("datetime64[D]").item()
    return f"{moment.day} {moment:%b %Y}" if short else f"{moment.day} {moment:%B %Y}"


def period_name(last_day: np.datetime64, period: Period, *, short: bool = False) -> str:
    """A period as it follows "in" or, for a day, "on".

    >>> [period_name(np.datetime64("2023-11-30"), period) for period in Period]
    ['30 November 2023', 'the week to 30 November 2023', 'November 2023']
    """
    written = day(last_day, short=short)
    if period is Period.MONTH:
        return written.partition(" ")[2]
    return written if period is Period.DAY else f"the week to {written}"


def between(first: np.datetime64, last: np.datetime64) -> str:
    """
    >>> between(np.datetime64("2020-06-23"), np.datetime64("2020-07-13"))
    '23 Jun to 13 Jul 2020'
    """
    start, end = day(first, short=True), day(last, short=True)
    return f"{start.removesuffix(end[-5:])} to {end}"


def shortened(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1].rstrip() + "…"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
