"""One place's briefing: its level against its own history, its trend, and then what is expected."""

import math

import numpy as np

from waveatlas.analytics.groups.names import SINGLE
from waveatlas.analytics.groups.status import Status
from waveatlas.analytics.repairs.reports import Mark
from waveatlas.analytics.seasons.thresholds import Intensity
from waveatlas.analytics.trend import STEADY, UNCLEAR, UNKNOWN

from ..amounts import amount, noun
from ..formats import chance, percent, sentence
from ..groups.names import WHY_GREY
from ..latest import sentences as newest
from ..outlook.horizon import horizon
from ..outlook.prospects import Prospects, together, trend_words, what_followed, with_arrow
from ..outlook.record import warnings_so_far
from ..seasons import peak
from ..seasons import sentences as season
from .findings import Briefing, Findings, Section, Tile, present
from .lead import forecasts_disagree, lead
from .limits import limits


def place_briefing(findings: Findings, place: int) -> Briefing:
    words, prospects = findings.words, findings.prospects(place)
    tiles = (
        _intensity_tile(findings, place),
        _trend_tile(findings, place),
        _peak_tile(findings, place) or _wave_tile(findings, place),
        _group_tile(findings, place),
    )
    sections = (
        _stands(findings, place),
        _heading(findings, place),
        _before(prospects) if prospects and prospects.analogues else None,
        limits(findings, place),
    )
    return Briefing(
        title=f"{words.names[place]}, {noun(findings.latest.measure_of(place))}",
        lead=lead(findings, place),
        standfirst=together(f"Briefing on {words.the(place)} for {findings.when}.", words.source()),
        tiles=tuple(filter(None, tiles)),
        sections=tuple(filter(None, sections)),
    )


def _intensity_tile(findings: Findings, place: int) -> Tile | None:
    if not findings.has_level(place):
        return None
    name = sentence(season.intensity_name(findings.seasons, place))
    return Tile("Intensity", name, "against its own earlier seasons", swatch=name)


def _trend_tile(findings: Findings, place: int) -> Tile:
    latest, prospects = findings.latest, findings.prospects(place)
    period, mark, trend = latest.period.noun, latest.mark[place], latest.seen.trend[place]
    if prospects and prospects.has_jumped:
        return Tile("Trend", prospects.trend_label(), prospects.level())
    if mark in (Mark.NOT_REPORTED, Mark.SUPPRESSED):
        note = f"no figure for the last {period}"
    elif mark == Mark.INCOMPLETE:
        note = f"the last {period} is not complete" if trend == UNKNOWN else f"in the last complete {period}"
    else:
        note = f"{amount(latest.value[place], latest.measure_of(place))} in the last {period}"
    return Tile("Trend", with_arrow(trend_words(trend)), note)


def _peak_tile(findings: Findings, place: int) -> Tile | None:
    forecast = findings.peak(place)
    if findings.peaks is None or forecast is None:
        return None
    if forecasts_disagree(findings, place):
        return Tile("Peak", "Uncertain", "two forecasts disagree")
    passed = f"{peak.rough_chance(forecast.passed)} chance that it has passed"
    return Tile("Peak", peak.tile(findings.peaks, place, findings.date), passed)


def _wave_tile(findings: Findings, place: int) -> Tile | None:
    prospects = findings.prospects(place)
    if prospects is None or not prospects.can_have_a_wave:
        return None
    within = f"within {horizon(prospects.step)}"
    if prospects.has_jumped:
        note = "if the jump is only a backlog"
    elif not prospects.has_proven_waves:
        note = f"{within}; a rough guide"
    elif findings.record and len(events := findings.record.waves[1]):
        note = f"{within}; {chance(events.mean())} is usual"
    else:
        note = within
    return Tile("Wave chance", sentence(prospects.wave_chance()), note)


def _group_tile(findings: Findings, place: int) -> Tile | None:
    analysis, words, window = findings.analysis, findings.words, findings.window
    if findings.dataset.is_total[place]:
        return None
    label, group = f"Among {words.places}", analysis.group[window, place]
    if not group:
        return Tile(label, "No group", WHY_GREY[Status(analysis.status[window, place])].lower())
    name, level = (words.group_name(window, group), f"{words.level_of(window, place)}, over {words.duration}")
    return Tile(label, "No distinct groups", level) if name == SINGLE else Tile(label, f"{name} group", level, name)


def _stands(findings: Findings, place: int) -> Section:
    latest = findings.latest
    report = together(_newest_report(findings, place), _sample(findings, place), newest.caveats(latest, place))
    own = together(_against_history(findings, place), report)
    return Section("stands", "Where it stands", present(own, _among_others(findings, place)))


def _against_history(findings: Findings, place: int) -> str:
    if not findings.has_level(place):
        return ""
    seasons, prospects = findings.seasons, findings.prospects(place)
    if prospects and prospects.has_jumped:  # The headline is about that instead.
        opening = season.level(seasons, place)
    elif seasons.intensity[place] == Intensity.BASELINE:
        opening = ""
    else:
        which = "latest" if findings.latest.intensity[place] else "last usable"
        opening = f"Its {which} figure is {amount(seasons.value[place], seasons.measure_of(place))}."
    return together(opening, season.against_history(seasons, place), season.onset(seasons, place))


def _sample(findings: Findings, place: int) -> str:
    """What the newest share is out of."""
    latest = findings.latest
    denominators, whole = latest.reports.denominators, latest.measure_of(place).of
    if denominators is None or not whole or not denominators[place, -1] > 1 or np.isnan(latest.value[place]):
        return ""
    return f"The last {latest.period.noun}’s share is of {denominators[place, -1]:,.0f} {whole}."


def _newest_report(findings: Findings, place: int) -> str:
    """What the headline leaves unsaid about it."""
    latest, prospects = findings.latest, findings.prospects(place)
    if latest.mark[place] == Mark.NOT_REPORTED:
        return _last_report(findings, place)
    if prospects and (prospects.has_jumped or prospects.estimate()):
        return prospects.seen()
    growth, low, high = (each[place] for each in (latest.seen.growth, latest.seen.low, latest.seen.high))
    if np.isfinite(growth + low + high):
        change = f"The change on the {latest.period.noun} before was {newest.growth(growth)}"
        if low <= 0 <= high and latest.seen.trend[place] in (STEADY, UNCLEAR):
            return f"{change}, which by itself could be chance or the usual noise."
        return f"{change}; allowing for chance and the usual noise, {newest.interval(low, high)}."
    report = newest.of_place(latest, place)
    return "" if report in lead(findings, place) or latest.intensity[place] else report


def _last_report(findings: Findings, place: int) -> str:
    """For a place with none for the newest period."""
    latest, prospects = findings.latest, findings.prospects(place)
    parts = [newest.of_place(latest, place) if findings.has_level(place) else ""]
    if not findings.has_level(place) and not np.isnat(date := latest.last_reported[place]):
        value = latest.reports.values[place, np.searchsorted(latest.reports.dates, date)]
        if np.isfinite(value):
            parts.append(f"Its last report was of {amount(value, latest.measure_of(place))}.")
    if prospects and prospects.estimate():
        parts.append(f"The forecast starts from {prospects.estimate()}.")
    return together(*parts)


def _among_others(findings: Findings, place: int) -> str:
    analysis, words, at = findings.analysis, findings.words, (findings.window, place)
    if findings.dataset.is_total[place]:
        return newest.headline(findings.latest, findings.focus.among, findings.focus.scope)
    if not analysis.group[at]:
        return f"{sentence(words.the(place))} is in no group. {words.excuse(*at)}"
    members = analysis.members(findings.window)
    higher = int((analysis.level[findings.window, members] > analysis.level[at]).sum())
    rank = f"Of the {len(members):,} compared, {higher or 'none'} {'were' if higher > 1 else 'was'} higher."
    index = analysis.transition_index[at]
    fit = (
        f"Its transition index is {percent(index)}, on a scale from a close fit with its nearest matches (0%) to a "
        "loose one (100%); it is not a forecast."
    )
    return together(
        words.headline(*at), rank if len(members) > 1 else "", words.doubt(*at), fit if math.isfinite(index) else ""
    )


def _heading(findings: Findings, place: int) -> Section:
    title, prospects = "Where it is heading", findings.prospects(place)
    about_peak = peak.outlook(findings.peaks, place, findings.date) if findings.peaks else ""
    if prospects is None:
        excuse = findings.watchlist.why_none(place) if findings.watchlist else findings.excuse
        return Section("heading", title, present(about_peak, excuse))
    reliability = ""
    if findings.record and prospects.can_have_a_wave and not prospects.outlook.overdue[prospects.at]:
        reliability = warnings_so_far(findings.record)
    ahead = together(prospects.expected(), prospects.assumption())
    if forecasts_disagree(findings, place):
        ahead += (
            " That comes from a separate model, which disagrees about the peak, so neither is safe to act on alone."
        )
    waves = together(prospects.wave(), prospects.warning(), reliability)
    return Section("heading", title, present(about_peak, ahead, waves))


def _before(prospects: Prospects) -> Section:
    items = tuple(f"{sentence(prospects.moment(each))}: {what_followed(each)}" for each in prospects.analogues)
    return Section("before", "Who went through this before", (prospects.looks_like(),), items)
