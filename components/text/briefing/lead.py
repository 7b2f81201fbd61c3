"""The first sentences of a place's briefing: its level against its own history, its trend, and its peak."""

import numpy as np

from waveatlas.analytics.dataset.measure import Kind
from waveatlas.analytics.latest.result import Latest
from waveatlas.analytics.outlook.scoring import MEDIAN
from waveatlas.analytics.repairs.reports import Mark
from waveatlas.analytics.seasons.thresholds import Intensity
from waveatlas.analytics.trend import FALLING, FALLING_FAST, RISING, RISING_FAST, STEADY, UNKNOWN

from ..amounts import figure, noun, was
from ..formats import period_name, sentence
from ..latest import sentences as newest
from ..outlook.horizon import horizon
from ..outlook.prospects import Prospects, together
from ..seasons import sentences as season
from ..seasons.names import value_of
from .findings import Findings, present

_RISING = (RISING, RISING_FAST)
_FALLING = (FALLING, FALLING_FAST)
_LONG_AGO = np.timedelta64(120, "D")  # Any steady rise is the highest for a shorter time than this.
_FEWEST_FOR_A_RECORD = 20  # people. Among fewer, chance sets records.


def lead(findings: Findings, place: int) -> tuple[str, ...]:
    prospects = findings.prospects(place)
    if prospects and prospects.has_jumped:
        return (
            f"In {prospects.when}, reports in {prospects.name} jumped to {prospects.reported()}.",
            "It is too early to tell whether that is a backlog or a surge.",
        )
    if findings.has_level(place):
        return present(_level_and_trend(findings, place), _peak(findings, place))
    seen = _trend(findings.latest, place)
    if prospects and prospects.estimate() and _is_mostly_late(prospects):
        return seen, f"Much of that probably belongs to earlier {prospects.step.noun}s: it is {prospects.estimate()}."
    wave = ""
    if prospects and prospects.has_proven_waves and not prospects.outlook.overdue[prospects.at]:
        wave = f"The chance of a wave within {horizon(prospects.step)} was {prospects.wave_chance()}."
    return present(seen, together(_highest_since(findings, place), wave))


def _is_mostly_late(prospects: Prospects) -> bool:
    outlook = prospects.outlook
    is_count = prospects.measure.kind is Kind.COUNT
    return is_count and not prospects.is_incomplete and outlook.reported[prospects.at] > 2 * outlook.level[prospects.at]


def _highest_since(findings: Findings, place: int) -> str:
    """With no seasons to go by, this is what a place's own history can say. Blank unless it is a long time."""
    latest = findings.latest
    values, dates = latest.reports.values[place], latest.reports.dates
    people = values[-1] * latest.measure_of(place).to_people(findings.dataset.population)[place]
    if latest.mark[place] != Mark.NONE or not values[-1] > 0 or people < _FEWEST_FOR_A_RECORD:
        return ""
    as_high = np.flatnonzero(values[:-1] >= values[-1])
    since = dates[as_high[-1]] if len(as_high) else dates[np.isfinite(values).argmax()]
    if latest.date - since < _LONG_AGO:
        return ""
    if len(as_high):
        return f"That is the highest since {since.item():%B %Y}."
    return f"That is the highest in its reports, which begin in {since.item():%B %Y}."


def _last_complete(latest: Latest, place: int) -> tuple[int, np.datetime64]:
    """The period that the trend is of: its position from the end of `latest.recent`, and its last day."""
    still_open = int((latest.marks[place, ::-1] == Mark.INCOMPLETE).argmin())
    return -1 - still_open, latest.reports.dates[-1 - still_open]


def _trend(latest: Latest, place: int) -> str:
    trend = latest.seen.trend[place]
    if latest.mark[place] != Mark.INCOMPLETE or trend == UNKNOWN:
        return newest.of_place(latest, place)
    _, date = _last_complete(latest, place)
    seen = newest.trend_of(latest.seasons, place, trend, period_name(date, latest.period))
    return f"{seen.removesuffix('.')}, the last that is fully reported."


def _level_and_trend(findings: Findings, place: int) -> str:
    latest, seasons = findings.latest, findings.seasons
    at, date = _last_complete(latest, place)
    trend, intensity = latest.seen.trend[place], seasons.intensity[place]
    if trend == UNKNOWN or seasons.curves.dates[seasons.newest[place]] != date:
        return season.level(seasons, place)
    state, link = season.level_words(intensity), "against"
    if trend in (*_RISING, STEADY, *_FALLING):
        is_contrast = trend in (_RISING if intensity == Intensity.BASELINE else _FALLING)
        state += f" {'but' if is_contrast else 'and'} {newest.trend_name(latest, place)}"
    if trend in (*_RISING, *_FALLING):
        link = "up from" if trend in _RISING else "down from"
    measure = latest.measure_of(place)
    value, before = value_of(latest.recent[place, at], measure), figure(latest.recent[place, at - 1], measure)
    return (
        f"{sentence(noun(measure))} in {findings.words.the(place)} {was(measure)} {state} "
        f"in {period_name(date, latest.period)}: {value}, {link} {before} the {latest.period.noun} before."
    )


def _peak(findings: Findings, place: int) -> str:
    """Outside an epidemic, the peak is not news."""
    forecast = findings.peak(place)
    if forecast is None or findings.seasons.intensity[place] == Intensity.BASELINE:
        return ""
    if forecasts_disagree(findings, place) or not (forecast.probably_passed or forecast.probably_to_come):
        return "It is too early to say whether the peak has passed."
    if forecast.probably_to_come:
        return "The peak is probably still to come."
    return "This is probably the peak." if forecast.top_date == forecast.origin else "The peak has probably passed."


def forecasts_disagree(findings: Findings, place: int) -> bool:
    """The peak and the next weeks are forecast by separate models, and a reader must not get both as if they agreed."""
    peak, prospects = findings.peak(place), findings.prospects(place)
    if peak is None or prospects is None or not prospects.outlook.uses_model[prospects.at]:
        return False
    medians = prospects.outlook.quantiles[prospects.at][:, MEDIAN]
    if peak.probably_passed:
        return bool(medians.max() > peak.top)
    is_due = peak.dates[len(peak.dates) // 2] <= prospects.outlook.dates_from(prospects.origin, len(medians))
    return bool(peak.probably_to_come and is_due and medians.max() < peak.top)
