"""The briefing on a whole dataset."""

import numpy as np

from waveatlas.analytics.phrases import counted
from waveatlas.analytics.repairs.reports import Mark
from waveatlas.analytics.seasons.thresholds import Intensity

from ..amounts import noun
from ..formats import period_name, sentence
from ..latest import sentences as newest
from ..outlook.horizon import horizon
from ..outlook.prospects import together
from ..outlook.record import warnings_so_far
from ..seasons import sentences as season
from ..seasons.names import out_of
from .findings import Briefing, Findings, Section, Tile, present
from .limits import limits

_MOST_WARNINGS = 5


def has_levels(findings: Findings) -> bool:
    """Whether enough places have an intensity for that to describe the whole."""
    reported = findings.focus.among & (findings.latest.mark != Mark.NOT_REPORTED)
    return bool(2 * (findings.latest.intensity[reported] != Intensity.NONE).sum() > reported.sum())


def overview(findings: Findings) -> Briefing:
    latest, focus, words = findings.latest, findings.focus, findings.words
    trends = newest.headline(latest, focus.among, focus.scope)
    levels = season.headline(findings.seasons, focus.among, focus.scope) if has_levels(findings) else ""
    total = "" if focus.scope else newest.total(latest)
    stands = present(together(trends if levels else "", total), words.headline(findings.window))
    changes = tuple(newest.what_changed(latest, findings.peaks, focus.among))
    everyone = counted(int(focus.among.sum()), words.place) + focus.scope
    sections = (
        Section("stands", "Where things stand", (*stands, "What changed:"), changes),
        _heading(findings),
        limits(findings, None),
    )
    return Briefing(
        title=f"{sentence(noun(latest.reports.measure))} in {everyone}",
        lead=present(levels or trends, _coverage(findings)),
        standfirst=together(f"Briefing on {everyone} for {findings.when}.", words.source()),
        tiles=_tiles(findings),
        sections=tuple(filter(None, sections)),
    )


def _coverage(findings: Findings) -> str:
    """A warning that the newest period is mostly still to be reported."""
    latest, among = findings.latest, findings.focus.among
    is_in = among & ~np.isin(latest.mark, (Mark.NOT_REPORTED, Mark.INCOMPLETE))
    is_awaited = among & (latest.overdue | (latest.mark == Mark.INCOMPLETE))
    if is_in.sum() >= is_awaited.sum():
        return ""
    who = out_of(findings.dataset, int(is_awaited.sum()), int((is_in | is_awaited).sum()))
    return f"Reports for {period_name(latest.date, latest.period)} are missing or incomplete in {who}."


def _tiles(findings: Findings) -> tuple[Tile, ...]:
    latest, among, watchlist = findings.latest, findings.focus.among, findings.watchlist

    def tile(label: str, count: int, note: str) -> Tile:
        return Tile(label, counted(int(count), findings.words.place) if count else "Nowhere", note)

    against = f"against the {latest.period.noun} before"
    tiles = [
        tile("Rising", (latest.rising & among).sum(), against),
        tile("Falling", (latest.falling & among).sum(), against),
    ]
    if has_levels(findings):
        high = (findings.seasons.intensity >= Intensity.HIGH) & among
        tiles.insert(0, tile("High or very high", high.sum(), "against earlier seasons"))
    if watchlist and watchlist.outlook.has_waves and watchlist.given.any():
        tiles.append(tile("Wave warnings", len(watchlist.places), f"for the next {horizon(watchlist.outlook.step)}"))
    return tuple(tiles)


def _heading(findings: Findings) -> Section | None:
    title, watchlist = "Where a wave may start", findings.watchlist
    if watchlist is None:
        return Section("heading", title, (findings.excuse,))
    if not watchlist.outlook.has_waves:
        return None
    reliability = warnings_so_far(findings.record) if findings.record and watchlist.given.any() else ""
    listed = watchlist.places[:_MOST_WARNINGS]
    items = [
        f"{findings.words.names[place]}, {watchlist.of(place).wave_chance()}. {watchlist.line(place)}."
        for place in listed
    ]
    more = "The likeliest:" if len(watchlist.places) > len(listed) else ""
    return Section(
        "heading", title, (together(watchlist.count(), watchlist.caveat(), reliability, more),), tuple(items)
    )
