"""How a place is faring beside its peers, in words."""

import math

import numpy as np

from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.peers.recent import Recent
from waveatlas.analytics.phrases import with_article

from ..amounts import was, with_unit
from ..formats import day, number

_UNCHANGED = 0.05  # A smaller change is within what the day of the week or rounding can cause.
_SMALLEST_RATIO = 0.01


def figure(level: float, recent: Recent) -> str:
    """A level with no unit but a per cent sign."""
    return number(level) + ("%" if recent.measure.kind is Kind.SHARE else "")


def reported_instead(recent: Recent, at: int) -> str:
    """The reported level of the place at `at`, if repairs have changed it visibly; otherwise blank."""
    estimate, reported = float(recent.now[at]), float(recent.reported_now[at])
    if math.isnan(reported):
        return "nothing"
    return "" if number(reported) == number(estimate) else figure(reported, recent)


def standing(recent: Recent, duration: str) -> str:
    """`duration` is the window's, such as "3 weeks"."""
    dataset, own = recent.dataset, float(recent.now[0])
    when = f"In the {duration} to {day(recent.dates[-1])}"
    name = with_article(dataset.places["name"][recent.rows[0]], dataset.place_noun)
    if math.isnan(own):
        return f"{when}, {name} reported too little to be set against its peers."
    level = with_unit(number(own), recent.unit)
    if reported := reported_instead(recent, 0):
        level = f"an estimated {level} (reported: {reported})"
    if recent.measure.name in recent.unit:
        had = f"{when}, {name} had {level}"
    else:
        had = f"{when}, {recent.measure.name} in {name} {was(recent.measure)} {level}"

    peers = recent.now[1:]
    reporting = peers[~np.isnan(peers)]
    if not len(reporting):
        return f"{had}; none of its peers was reporting."
    median = figure(float(np.median(reporting)), recent)
    if len(reporting) == 1:
        which = "its peer" if len(peers) == 1 else "the one peer that was reporting"
        return f"{had}, against {median} for {which}."
    lower = int((reporting < own).sum())
    how_many = {0: "none", len(reporting): "all"}.get(lower, f"{lower:,}")
    of_whom = f"the {len(reporting):,}" + (" that were reporting" if len(reporting) < len(peers) else "")
    verb = "were" if lower > 1 else "was"
    return f"{had}, against a median of {median} for its peers; {how_many} of {of_whom} {verb} lower."


def against(value: float, own: float) -> str:
    """
    >>> against(30, 10), against(2, 10), against(0.01, 10), against(5, 0)
    ('3.0×', '0.20×', '<0.01×', '–')
    """
    if not own > 0:
        return "–"
    times = value / own
    return f"<{_SMALLEST_RATIO}×" if 0 < times < _SMALLEST_RATIO else f"{number(times)}×"


def change(now: float, before: float) -> str:
    """
    >>> change(15, 10), change(5, 10), change(10.2, 10), change(50, 10), change(1, 0)
    ('↑ 50%', '↓ 50%', 'level', '↑ 5.0×', '↑ from 0')
    """
    if math.isnan(before):
        return "–"
    if abs(now - before) <= _UNCHANGED * abs(before):
        return "level"
    if before <= 0:
        return "↑ from 0" if now > 0 else "–"
    if now >= 2 * before:
        return f"↑ {number(now / before)}×"
    arrow = "↑" if now > before else "↓"
    return f"{arrow} {abs(now / before - 1):.0%}"
