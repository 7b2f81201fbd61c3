"""What changed in the newest week or month, in words."""

from dataclasses import dataclass

import numpy as np

from waveatlas.analytics.arrays import Booleans, Integers
from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.latest.result import Latest
from waveatlas.analytics.phrases import counted
from waveatlas.analytics.repairs.reports import FEWEST_TESTS, Mark
from waveatlas.analytics.seasons.peak.result import Peaks
from waveatlas.analytics.seasons.result import Seasons
from waveatlas.analytics.seasons.thresholds import Intensity
from waveatlas.analytics.trend import FALLING, FALLING_FAST, RISING, RISING_FAST, STEADY, TRENDS, UNCLEAR, UNKNOWN

from ..amounts import amount, figure, noun, was
from ..formats import period_name, sentence
from ..seasons.names import compared, largest_first, named, out_of, the, titled, value_of
from ..seasons.sentences import level_words

_MANY_TIMES = 9  # A growth beyond this reads better as a multiple.
_CAVEATS = {
    Mark.UNUSUAL: "This is an unusual single report: it may be a backlog or a short outbreak.",
    Mark.CORRECTION: "It includes a correction of earlier reports.",
    Mark.FEW_TESTS: f"It rests on fewer than {FEWEST_TESTS} tests.",
}


@dataclass(frozen=True, eq=False)
class Change:
    """One thing that is new, and where."""

    title: str
    rows: Integers  # the most populous first


def growth(fraction: float) -> str:
    """
    >>> [growth(each) for each in (0.234, -0.5, 0.001, 14, np.nan)]
    ['+23%', '−50%', '0%', '×15', '–']
    """
    if np.isnan(fraction):
        return "–"
    if fraction > _MANY_TIMES:
        return f"×{fraction + 1:,.0f}"
    return f"{fraction:+.0%}".replace("-", "−") if round(100 * fraction) else "0%"


def interval(low: float, high: float) -> str:
    return "" if np.isnan(low + high) else f"{growth(low)} to {growth(high)}"


def trend_name(latest: Latest, row: int) -> str:
    """From "falling fast" to "rising fast", or "unclear"; "" if it is not known."""
    return "" if latest.seen.trend[row] == UNKNOWN else TRENDS[latest.seen.trend[row]]


def headline(latest: Latest, among: Booleans | None = None, scope: str = "") -> str:
    """The whole dataset in a sentence. `scope` says where, such as " in Europe"."""
    when = period_name(latest.date, latest.period) + (", over the holidays" if latest.holiday_in_most else "")
    rows = compared(latest.dataset, among)
    when = trend_period(latest.seen.trend[rows], latest.mark[rows], latest.period, when)
    return trends_headline(latest.seasons, latest.seen.trend[rows], when, scope)


def trend_period(trends: Integers, marks: Integers, period: Period, newest: str) -> str:
    """What some trends are of: the `newest` period, unless most of them are still being reported."""
    known = trends != UNKNOWN
    is_unfinished = 2 * (marks[known] == Mark.INCOMPLETE).sum() > known.sum()
    return f"the last complete {period.noun}" if is_unfinished else newest


def trends_headline(seasons: Seasons, trends: Integers, when: str, scope: str = "") -> str:
    """From the trend of each place."""
    measure, known = seasons.reports.measure, int((trends != UNKNOWN).sum())
    rising = int(np.isin(trends, (RISING, RISING_FAST)).sum())
    falling = int(np.isin(trends, (FALLING, FALLING_FAST)).sum())
    if not known:
        return f"There are too few reports to say how {noun(measure)} changed{scope} in {when}."
    opening = f"In {when}, {noun(measure)} {was(measure)}"
    if not rising and not falling:
        return f"{opening} not clearly rising or falling in any {seasons.dataset.place_noun}{scope}."
    (most, first), (fewest, second) = sorted([(rising, "rising"), (falling, "falling")], reverse=True)
    rest = "" if most == known else f" and {second} in {f'{fewest:,}' if fewest else 'none'}"
    return f"{opening} {first} in {out_of(seasons.dataset, most, known)}{scope}{rest}."


def of_place(latest: Latest, row: int) -> str:
    """One place's newest period against the one before, in a sentence."""
    measure, place, period = latest.measure_of(row), the(latest.dataset, row), latest.period
    when, mark = period_name(latest.date, period), latest.mark[row]
    if mark == Mark.NOT_REPORTED:
        last = latest.last_reported[row]
        since = "" if np.isnat(last) else f"; its last report was for {period_name(last, period)}"
        return f"{sentence(place)} has not reported {noun(measure)} for {when}{since}."
    if mark == Mark.SUPPRESSED:
        return f"The figure for {place} in {when} is small, and was withheld."
    value = amount(latest.value[row], measure)
    if mark == Mark.INCOMPLETE:
        return f"{sentence(place)} has reported {value} so far for {when}, which is not complete."
    before = f"{figure(latest.previous[row], measure)} the {period.noun} before"
    trend = latest.seen.trend[row]
    if trend == UNKNOWN:
        return f"{sentence(place)} reported {value} in {when}, with no full report for the {period.noun} before."
    opening = trend_of(latest.seasons, row, trend, when).removesuffix(".")
    link = "against" if trend in (STEADY, UNCLEAR) else "up from" if trend > STEADY else "down from"
    return f"{opening}: {value_of(latest.value[row], measure)}, {link} {before}."


def trend_of(seasons: Seasons, row: int, trend: int, when: str) -> str:
    """The same for any period, without the values."""
    measure = seasons.measure_of(row)
    subject = f"{sentence(noun(measure))} in {the(seasons.dataset, row)}"
    if trend == UNKNOWN:
        return f"{subject} had too few reports for a trend in {when}."
    if trend == UNCLEAR:
        return f"{subject} showed no clear trend in {when}."
    return f"{subject} {was(measure)} {TRENDS[trend]} in {when}."


def remarks(latest: Latest, row: int) -> str:
    """What to add to `of_place`: the intensity, and anything that makes the figure less sure. It may be ""."""
    if not latest.intensity[row]:
        return caveats(latest, row)
    newly = "now " if latest.previous_intensity[row] not in (Intensity.NONE, latest.intensity[row]) else ""
    level = f"Against its own earlier seasons, that is {newly}{level_words(latest.intensity[row])}."
    return f"{level} {caveats(latest, row)}".strip()


def caveats(latest: Latest, row: int) -> str:
    """Whatever makes a place's newest figure less sure, if anything does."""
    measure, noun_of_period = latest.measure_of(row), latest.period.noun
    parts = [_CAVEATS.get(Mark(latest.mark[row]), "")]
    if latest.mark[row] == Mark.INCOMPLETE and trend_name(latest, row):
        parts.append(f"The trend, “{trend_name(latest, row)}”, is that of the last complete {noun_of_period}.")
    if latest.marks[row, -2] in (Mark.UNUSUAL, Mark.CORRECTION):
        parts.append(f"The {noun_of_period} before held an unusual report or a correction.")
    if np.isfinite(latest.revised_from[row]):
        parts.append(f"The {noun_of_period} before was first reported as {figure(latest.revised_from[row], measure)}.")
    if latest.holiday[row] and latest.mark[row] != Mark.NOT_REPORTED:
        parts.append(holiday_caveat(latest))
    return " ".join(filter(None, parts))


def holiday_caveat(latest: Latest) -> str:
    return (
        f"Holidays fell in this {latest.period.noun} or the one before."
        " They change who seeks care and what is reported, so the change may not last."
    )


def total(latest: Latest) -> str:
    """The data's own total or else the sum of its places, in a sentence; "" if they cannot be added up."""
    if latest.dataset.totals:
        return of_place(latest, latest.dataset.totals[0])
    if (overall := latest.overall) is None:
        return ""
    measure, period = latest.reports.measure, latest.period.noun
    return (
        f"Together, the {counted(overall.places, latest.dataset.place_noun)} that reported both {period}s had"
        f" {amount(overall.recent[-1], measure)}, against {figure(overall.recent[-2], measure)} the {period} before."
    )


def changes(latest: Latest, peaks: Peaks | None = None, among: Booleans | None = None) -> list[Change]:
    """What is new, the most pressing first. Only those that happened somewhere are listed."""
    found = {
        f"Reached {level.label} intensity": latest.crossed_up & (latest.intensity == level)
        for level in (Intensity.VERY_HIGH, Intensity.HIGH, Intensity.MEDIUM)
    }
    found["Crossed the epidemic threshold"] = latest.crossed_up & (latest.intensity == Intensity.LOW)
    found["Newly rising"] = latest.newly_rising
    if peaks is not None:
        found["Now probably past the peak"] = latest.newly_peaked(peaks)
    found["Back below the epidemic threshold"] = latest.back_to_baseline
    found["Unusual single report"] = latest.mark == Mark.UNUSUAL
    found["Not reported"] = latest.overdue
    found["Still being reported"] = latest.mark == Mark.INCOMPLETE
    found[f"Revised the {latest.period.noun} before"] = np.isfinite(latest.revised_from)
    shown = compared(latest.dataset, among)
    return [
        Change(title, largest_first(latest.dataset, where & shown))
        for title, where in found.items()
        if (where & shown).any()
    ]


def what_changed(latest: Latest, peaks: Peaks | None = None, among: Booleans | None = None) -> list[str]:
    """`changes`, a short sentence each, and a last one about holidays."""
    lines = [f"{change.title}: {named(latest.dataset, change.rows)}." for change in changes(latest, peaks, among)]
    caveats = [holiday_caveat(latest)] if latest.holiday_in_most else []
    return [*(lines or [nothing_new(latest)]), *caveats]


def nothing_new(latest: Latest) -> str:
    return f"No {latest.dataset.place_noun} is newly rising or has crossed a threshold, and none is late to report."


def table_key(latest: Latest) -> str:
    period, what = latest.period.noun, titled(latest.reports.measure)
    key = f"{what}, as reported. Under each change on the {period} before is its 95% range."
    if (latest.mark == Mark.INCOMPLETE).any():
        key += f" Where the {period} is incomplete, the trend is that of the last complete one."
    if latest.intensity.any():
        return f"{key} Intensity is against a place’s own earlier seasons, and its group is against the other places."
    return key
