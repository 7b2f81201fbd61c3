"""Numbers, dates and names as readers see them."""

import math
from functools import lru_cache

import numpy as np


def number(value: float) -> str:
    """
    >>> [number(value) for value in (0, 0.0042, 3.14, 27.5, 1234.5)]
    ['0', '0.004', '3.1', '28', '1,234']
    """
    if math.isnan(value):
        return "–"
    size = abs(value)
    decimals = (
        0 if size >= 9.95 or size == 0 else 1 if size >= 0.95 else 2 if size >= 0.01 else -math.floor(math.log10(size))
    )
    return f"{value:,.{decimals}f}".replace("-", "−")


def percent(fraction: float) -> str:
    return "–" if math.isnan(fraction) else f"{fraction:.1%}"


def chance(fraction: float) -> str:
    """
    >>> [chance(value) for value in (0, 0.002, 0.347)]
    ['0%', 'under 1%', '35%']
    """
    return "–" if math.isnan(fraction) else "under 1%" if 0 < fraction < 0.01 else f"{fraction:.0%}"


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
