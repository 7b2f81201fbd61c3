"""One place's briefing: its level against its own history, its trend, and then what is expected."""

import math

from waveatlas.analytics.groups.names import SINGLE
from waveatlas.analytics.groups.status import Status
from waveatlas.analytics.repairs.reports import Mark
from waveatlas.analytics.seasons.thresholds import Intensity
from waveatlas.analytics.trend import FALLING, RISING, UNCLEAR, UNKNOWN

from ..amounts import amount, noun, was
from ..formats import chance, day, percent, period_name, sentence
from ..groups.names import WHY_GREY
from ..latest import sentences as newest
from ..outlook.horizon import horizon
from ..outlook.prospects import Prospects, together, what_followed, with_arrow
from ..outlook.record import warnings_so_far
from ..seasons import peak
from ..seasons import sentences as season
from ..seasons.names import value_of
from .findings import Briefing, Findings, Section, Tile, present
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
        headline=_headline(findings, place),
        standfirst=together(f"Briefing on {words.the(place)} for {day(findings.date)}.", words.source()),
        tiles=tuple(filter(None, tiles)),
        sections=tuple(filter(None, sections)),
    )


def _has_jumped(prospects: Prospects | None) -> bool:
    return prospects is not None and bool(prospects.outlook.unconfirmed[prospects.at])


def _headline(findings: Findings, place: int) -> str:
    prospects = findings.prospects(place)
    if prospects and _has_jumped(prospects):
        return (
            f"In {prospects.when}, reports in {prospects.name} jumped to {prospects.reported()}. "
            "It is too early to tell whether that is a backlog or a surge."
        )
    if findings.has_level(place):
        return together(_level_and_trend(findings, place), _peak_in_short(findings, place))
    seen = newest.of_place(findings.latest, place)
    if prospects and prospects.has_proven_waves:
        return f"{seen} The chance of a wave within {horizon(prospects.step)} was {prospects.wave_chance()}."
    return seen


def _level_and_trend(findings: Findings, place: int) -> str:
    latest = findings.latest
    intensity, trend = latest.intensity[place], latest.seen.trend[place]
    if intensity == Intensity.NONE or trend in (UNKNOWN, UNCLEAR):
        return season.level(findings.seasons, place)
    is_quiet = intensity == Intensity.BASELINE
    is_contrast = trend >= RISING if is_quiet else trend <= FALLING
    measure = latest.measure_of(place)
    return (
        f"{sentence(noun(measure))} in {findings.words.the(place)} {was(measure)} {season.level_words(intensity)} "
        f"{'but' if is_contrast else 'and'} {newest.trend_name(latest, place)} "
        f"in {period_name(latest.date, latest.period)}: {value_of(latest.value[place], measure)}."
    )


def _peak_in_short(findings: Findings, place: int) -> str:
    """Outside an epidemic, the peak is not news."""
    forecast = findings.peaks and findings.peaks.of(place, findings.date)
    if not forecast or findings.seasons.intensity[place] == Intensity.BASELINE:
        return ""
    if forecast.probably_passed:
        return "This is probably the peak." if forecast.top_date == forecast.origin else "The peak has probably passed."
    if forecast.probably_to_come:
        return "The peak is probably still to come."
    return "It is too early to say whether the peak has passed."


def _intensity_tile(findings: Findings, place: int) -> Tile | None:
    if not findings.has_level(place):
        return None
    name = sentence(season.intensity_name(findings.seasons, place))
    return Tile("Intensity", name, "against its own earlier seasons", swatch=name)


def _trend_tile(findings: Findings, place: int) -> Tile:
    latest, prospects = findings.latest, findings.prospects(place)
    period, mark = latest.period.noun, latest.mark[place]
    if prospects and _has_jumped(prospects):
        return Tile("Trend", prospects.trend_label(), prospects.level())
    if mark in (Mark.NOT_REPORTED, Mark.SUPPRESSED):
        return Tile("Trend", "Unknown", f"no figure for the last {period}")
    reported = amount(latest.value[place], latest.measure_of(place))
    if mark == Mark.INCOMPLETE:
        return Tile("Trend", "Too early to say", f"{reported} so far for the last {period}")
    return Tile("Trend", with_arrow(newest.trend_name(latest, place) or "unknown"), f"{reported} in the last {period}")


def _peak_tile(findings: Findings, place: int) -> Tile | None:
    forecast = findings.peaks and findings.peaks.of(place, findings.date)
    if not findings.peaks or not forecast:
        return None
    passed = f"{peak.rough_chance(forecast.passed)} chance that it has passed"
    return Tile("Peak", peak.tile(findings.peaks, place, findings.date), passed)


def _wave_tile(findings: Findings, place: int) -> Tile | None:
    prospects = findings.prospects(place)
    if prospects is None or not prospects.outlook.has_waves:
        return None
    within = f"within {horizon(prospects.step)}"
    if _has_jumped(prospects):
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
    latest, seasons, prospects = findings.latest, findings.seasons, findings.prospects(place)
    seen = newest.of_place(latest, place)
    if prospects and _has_jumped(prospects):
        seen = prospects.seen()
    elif prospects and (estimate := prospects.estimate()):
        seen += f" The forecast starts from {estimate}."
    history = ""
    if findings.has_level(place):
        history = together(
            season.level(seasons, place) if latest.intensity[place] == Intensity.NONE else "",
            season.against_history(seasons, place),
            season.onset(seasons, place),
        )
    own = together(seen, history, newest.caveats(latest, place))
    return Section("stands", "Where it stands", present(own, _among_others(findings, place)))


def _among_others(findings: Findings, place: int) -> str:
    analysis, words, at = findings.analysis, findings.words, (findings.window, place)
    if findings.dataset.is_total[place]:
        return newest.headline(findings.latest, findings.focus.among, findings.focus.scope)
    if not analysis.group[at]:
        return f"It is not compared with the other {words.places}. {words.excuse(*at)}"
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
    if findings.record and prospects.outlook.has_waves and not prospects.outlook.overdue[prospects.at]:
        reliability = warnings_so_far(findings.record)
    ahead = together(prospects.expected(), prospects.assumption())
    waves = together(prospects.wave(), prospects.warning(), reliability)
    return Section("heading", title, present(about_peak, ahead, waves))


def _before(prospects: Prospects) -> Section:
    items = tuple(f"{sentence(prospects.moment(each))}: {what_followed(each)}" for each in prospects.analogues)
    return Section("before", "Who went through this before", (prospects.looks_like(),), items)
