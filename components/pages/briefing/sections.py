"""The briefing's text, as HTML, so that the server can send it ahead of any script. `Markup.format` escapes values."""

import math
from dataclasses import dataclass, field

import numpy as np
from markupsafe import Markup

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.outlook.waves import WARNING
from waveatlas.analytics.repairs.cleaning import Flag

from ...text.formats import chance, day, percent, roughly, sentence
from ...text.groups.sentences import SINGLE, WHY_GREY
from ...text.outlook.sentences import SMALL_WAVE, Prospects, prospects_of, what_followed
from ...work.jobs import PendingError, UnavailableError
from ..markup import with_swatch
from ..outlook.watchlist import watchlist
from ..view import View

SECTIONS = ("tiles", "stands", "heading", "before", "limits")
_TILE = Markup("<div><small>{}</small><strong>{}</strong><small>{}</small></div>")


@dataclass(frozen=True)
class Briefing:
    headline: str
    standfirst: str
    sections: dict[str, Markup] = field(default_factory=dict)  # by the names in SECTIONS
    prospects: Prospects | None = None
    pending: PendingError | None = None


def _section(title: str, *paragraphs: str, items: list[str] | None = None) -> Markup:
    body = Markup().join(Markup("<p>{}</p>").format(text) for text in paragraphs if text)
    listing = Markup().join(Markup("<li>{}</li>").format(item) for item in items or ())
    return Markup("<h2>{}</h2>{}{}").format(title, body, listing and Markup("<ul>{}</ul>").format(listing))


def write_briefing(view: View) -> Briefing:
    """It never waits for the outlook, and says so if that is not ready."""
    words, place = view.words, view.place
    prospects, pending, excuse = None, None, ""
    try:
        prospects = prospects_of(view, wait=False)
    except PendingError as error:
        pending, excuse = error, "The outlook is being worked out, and will appear here."
    except (WaveAtlasError, UnavailableError) as error:
        excuse = str(error)
    if place is None:
        prompt = {
            "stands": _section(f"Choose a {words.place}", "Its briefing fits one page, and has a link to send on."),
            "heading": watchlist(prospects) if prospects else Markup(),
        }
        return Briefing(words.headline(view.window), words.source(), prompt, prospects, pending)

    headline, tiles = words.headline(view.window, place), [_group_tile(view, place)]
    sections = {"stands": _stands(view, place), "limits": _limits(view, place)}
    if prospects is None or (excuse := prospects.why_none(place)):
        sections["heading"] = _section("Where it is heading", excuse)
    else:
        headline = _headline(prospects, place)
        tiles += _outlook_tiles(prospects, place)
        sections |= {"heading": _heading(prospects, place), "before": _before(prospects, place)}
    date = (
        prospects.date
        if "before" in sections and prospects
        else day(min(words.span(view.window, place)[1], view.entry.dataset.dates[-1]))
    )
    standfirst = f"Briefing on {words.the(place)} for {date}. {words.alignment()} {words.source()}"
    return Briefing(headline, standfirst, sections | {"tiles": Markup().join(tiles)}, prospects, pending)


def _headline(prospects: Prospects, place: int) -> str:
    outlook, words = prospects.outlook, prospects.view.words
    if outlook.unconfirmed[prospects.origin, place]:
        return (
            f"In the week to {prospects.date}, reports in {words.the(place)} jumped to {prospects.reported(place)}. "
            "It is too early to tell whether that is a backlog or a surge."
        )
    count = float(outlook.level[prospects.origin, place])
    level = f"{'an estimated ' if outlook.overdue[prospects.origin, place] else 'about ' * (count > 0)}{roughly(count)}"
    wave = f", and the chance of a wave within four weeks was {prospects.wave_chance(place)}"
    return (
        f"On {prospects.date}, {prospects.noun(place)} in {words.the(place)} were {prospects.trend(place)} at "
        f"{level} a week{wave * bool(outlook.waves_modelled[prospects.origin])}."
    )


def _group_tile(view: View, place: int) -> Markup:
    analysis, words, at = view.analysis, view.words, (view.window, place)
    if not analysis.group[at]:
        return _TILE.format("Group", "None", WHY_GREY[Status(analysis.status[at])])
    if (name := words.group_name(view.window, analysis.group[at])) == SINGLE:
        return _TILE.format("Group", "None distinct", words.amount(analysis.level[at]))
    return _TILE.format("Group", with_swatch(name), words.amount(analysis.level[at]))


def _outlook_tiles(prospects: Prospects, place: int) -> list[Markup]:
    outlook, origin = prospects.outlook, prospects.origin
    if outlook.unconfirmed[origin, place]:
        note = "if the jump is only a backlog"
    elif outlook.waves_modelled[origin] and len(events := prospects.record.waves[1]):
        note = f"within four weeks; {chance(events.mean())} is usual"
    else:
        note = "within four weeks; a rough guide"
    wave = _TILE.format("Wave chance", sentence(prospects.wave_chance(place)), note)
    return [_TILE.format("Trend", prospects.trend_label(place), prospects.level(place)), wave]


def _stands(view: View, place: int) -> Markup:
    analysis, words, at = view.analysis, view.words, (view.window, place)
    if not analysis.group[at]:
        return _section("Where it stands", words.excuse(*at))
    members = analysis.members(view.window)
    higher = int((analysis.level[view.window, members] > analysis.level[at]).sum())
    rank = f" Of {words.count(len(members))} compared, {higher or 'none'} had a higher {words.measure}." * (
        len(members) > 1
    )
    index = analysis.transition_index[at]
    meaning = "Its transition index is undefined on this date."
    if math.isfinite(index):
        meaning = (
            f"Its transition index is {percent(index)}: this says how loosely its curve sits among its closest "
            "matches, from 0% to 100%, and is not a forecast."
        )
    return _section("Where it stands", words.headline(*at) + rank, words.doubt(*at), meaning)


def _heading(prospects: Prospects, place: int) -> Markup:
    warned = prospects.outlook.warned[prospects.origin, place]
    verdict = "This counts as a warning" if warned else "This is not a warning"
    reliability = f"{verdict}; those start at {WARNING:.0%}. {prospects.warnings_so_far()}"
    reliability *= not prospects.outlook.overdue[prospects.origin, place]
    return _section("Where it is heading", prospects.heading_for(place), prospects.wave(place), reliability)


def _before(prospects: Prospects, place: int) -> Markup:
    items = [f"{sentence(prospects.moment(each))}: {what_followed(each)}" for each in prospects.analogues(place)]
    more = f" Four weeks later, {prospects.outlook.metric} in the closest matches were:" * bool(items)
    return _section("Who went through this before", prospects.looks_like(place) + more, items=items)


def _limits(view: View, place: int) -> Markup:
    words, curves = view.words, view.analysis.curves
    start = curves.starts[view.window] + curves.shifts[place]
    window = slice(max(start, 0), start + curves.length)
    items = [
        f"It counts reported {words.metric}, which depend on testing and reporting. "
        "It does not know about new variants or measures."
    ]
    if np.isin(curves.flags[place, window], (Flag.NEGATIVE, Flag.BACKLOG, Flag.ESTIMATED)).any():
        items.append("Its recent counts had a backlog, a correction or a gap, which was evened out.")
    known = curves.counts[place, window][np.isfinite(curves.counts[place, window])]
    weekly = float(known.mean()) * 7 / curves.dataset.period.days if len(known) else math.nan
    if weekly < SMALL_WAVE and not curves.dataset.series[curves.metric].measure.per:
        items.append(f"With so few {words.metric}, one or two people swing every figure here.")
    items.append(
        f"Groups compare {words.places} with each other: low is not the same as safe. "
        "Alike curves need not have alike causes."
    )
    return _section("What the data cannot tell", items=items)
