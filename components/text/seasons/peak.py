"""The forecast of a peak, and its track record, in words."""

import numpy as np

from waveatlas.analytics.dataset.calendar import Date, Period
from waveatlas.analytics.phrases import counted, joined
from waveatlas.analytics.seasons.peak.quantiles import LIKELY, MEDIAN
from waveatlas.analytics.seasons.peak.result import Peak, Peaks
from waveatlas.analytics.seasons.result import Seasons
from waveatlas.analytics.seasons.similar import Similar

from ..amounts import amount, figure
from ..formats import between, period_name, roughly
from ..summary import Block
from .names import spelled, the

FEW_SEASONS = "There are few earlier seasons to learn from, so an unusual one may go beyond these ranges."
_SUREST = 0.95  # The draws cannot tell surer chances apart.
_TARGETS = ("its height", "its timing", "whether it had passed")
_FEWEST_SCORED = 5  # seasons, of all places together
_CLEAR_GAIN = 0.95  # A score nearer to 1 than this is no difference.


def rough_chance(chance: float) -> str:
    """
    >>> [rough_chance(each) for each in (0.01, 0.62, 1)]
    ['under 5%', '62%', 'over 95%']
    """
    if chance > _SUREST:
        return f"over {_SUREST:.0%}"
    return f"under {1 - _SUREST:.0%}" if chance < 1 - _SUREST else f"{chance:.0%}"


def tile(peaks: Peaks, row: int, date: Date | None = None) -> str:
    """A few words, such as "Probably past" or "In about 3 weeks"; "" if there is no forecast."""
    peak = peaks.of(row, date)
    if peak is None:
        return ""
    if peak.probably_passed:
        return "Probably now" if peak.top_date == peak.origin else "Probably past"
    if not peak.probably_to_come:
        return "Too early to say"
    return f"In about {counted(int(peak.wait[MEDIAN]), peaks.reports.period.noun)}"


def outlook(peaks: Peaks, row: int, date: Date | None = None) -> str:
    """Whether the peak has passed, and when and how high it was or may be; "" if there is no forecast."""
    peak = peaks.of(row, date)
    if peak is None:
        return ""
    measure, period = peaks.measure_of(row), peaks.reports.period
    so_far = f"{amount(peak.top, measure)} in {period_name(peak.top_date, period)}"
    if peak.probably_passed:
        if peak.top_date == peak.origin:
            return f"This {period.noun} is probably the season’s peak ({rough_chance(peak.passed)} chance)."
        return f"The peak has probably passed ({rough_chance(peak.passed)} chance): it was {so_far}."
    low, high = (figure(peak.height[end], measure, rough=peak.height[end] > peak.top) for end in LIKELY)
    if peak.probably_to_come:
        return (
            f"The peak is probably still to come ({rough_chance(1 - peak.passed)} chance), in about"
            f" {spelled(int(peak.wait[MEDIAN]), period.noun)} and at about"
            f" {amount(peak.height[MEDIAN], measure, rough=True)}."
            f" The 80% ranges are {likely_dates(peak, period)}, and {low} to {high}."
        )
    highest = (
        f"This {period.noun} is the highest so far"
        if peak.top_date == peak.origin
        else f"The highest so far is {so_far}"
    )
    at_ceiling = peak.height[LIKELY[1]] >= measure.bounds[1]
    risk = "it could still go well above that" if at_ceiling else f"there is one chance in ten of more than {high}"
    return f"The peak may or may not have passed ({rough_chance(peak.passed)} chance that it has). {highest}; {risk}."


def likely_dates(peak: Peak, period: Period) -> str:
    first, last = peak.dates[list(LIKELY)]
    if first == last:
        return period_name(first, period, short=True)
    if period is Period.MONTH:
        return f"{period_name(first, period, short=True)} to {period_name(last, period, short=True)}"
    return between(first, last)


def source(peaks: Peaks, row: int, date: Date | None = None) -> str:
    """What the forecast was learned from, and when it was made."""
    peak = peaks.of(row, date)
    if peak is None:
        return ""
    made = f"Forecast from the reports up to {period_name(peak.origin, peaks.reports.period)}"
    if peak.modelled:
        return f"{made}, and from what followed similar moments in every {peaks.dataset.place_noun}’s earlier seasons."
    return (
        f"{made}, and from the earlier seasons of {the(peaks.dataset, row)} alone: on this data,"
        " learning from other places has not done better."
    )


def resembles(seasons: Seasons, similar: Similar) -> str:
    """What an earlier season did from the same point on."""
    noun = seasons.curves.period.noun
    if similar.wait < 0:
        return f"had peaked {spelled(-similar.wait, noun)} before"
    if similar.wait == 0:
        return "was at its peak"
    height = f"{similar.factor - 1:.0%} higher" if similar.factor < 2 else f"{roughly(similar.factor)} times as high"
    return f"peaked {spelled(similar.wait, noun)} later, {height}"


def record(peaks: Peaks) -> str:
    """A verdict on the forecasts of the peak, against letting each place's earlier seasons play out."""
    totals = peaks.totals
    if totals.places.sum() < _FEWEST_SCORED:
        return "Too few seasons have ended since forecasts of the peak began to say how good they are on this data."
    seasons = spelled(len(totals.year), "past season")
    scores = list(zip(_TARGETS, totals.relative, strict=True))
    better = [f"{1 - score:.0%} smaller for {target}" for target, score in scores if score < _CLEAR_GAIN]
    worse = [f"{score - 1:.0%} larger for {target}" for target, score in scores if score > 1 / _CLEAR_GAIN]
    errors = joined([*better, *worse]) or "about the same"
    return (
        f"Over {seasons}, against going by each {peaks.dataset.place_noun}’s own history, the errors about the peak"
        f" were {errors}. The 95% range held the height {totals.coverage:.0%} of the time."
    )


def record_block(peaks: Peaks) -> Block:
    """The same by season. It has no rows if nothing is scored."""
    table = peaks.record_frame()
    rows = [
        (
            "All" if season == "all" else season,
            f"{forecasts:,}",
            *("–" if np.isnan(score) else f"{score:.2f}" for score in scores),
            f"{coverage:.0%}",
        )
        for season, forecasts, *scores, coverage in table[table["forecasts"] > 0].to_numpy().tolist()
    ]
    headers = ["Season from", "Forecasts", "Height", "Timing", "Passed", "In 95% range"]
    return Block("The peak: error against own history, where under 1 is better", headers, rows)
