"""The outlook on the first page: the watchlist, or the chosen place's forecast and analogues."""

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics import WaveAtlasError

from ...charts.outlook.analogues import analogue_curves
from ...charts.outlook.fan import fan
from ...methods.outlook import BACKTEST, OUTLOOK, record_of
from ...text.formats import sentence
from ...text.outlook.horizon import horizon
from ...text.outlook.prospects import Prospects, together, wave_caveat, what_followed
from ...text.outlook.record import warnings_so_far
from ...text.outlook.watchlist import Watchlist
from ...work.jobs import PendingError, UnavailableError
from ..naming import on_page
from ..parts import Updates, action, card, chart, figure_row, heading, page_link, progress_bar
from ..seasons.later import Later
from ..view import View
from .watchlist import watchlist_html

_SECTIONS = ("ahead", "before")
OUTPUTS = (
    *(f"{name}.hidden" for name in _SECTIONS),
    *(f"{name}.children" for name in ("prospects", "ahead-heading", "ahead-text", "before-text")),
    *("fan.figure", "analogues.figure", "watchlist-html.data"),
)


def layout() -> list[Component]:
    return [
        card(
            html.Div(id="ahead-heading"),
            chart("fan"),
            html.Div(id="ahead-text"),
            id="ahead",
            hidden=True,
            className="main-card",
        ),
        card(html.Div(id="before-text"), chart("analogues"), id="before", hidden=True, className="side-card"),
    ]


def draw(view: View) -> Updates:
    blank: Updates = {"watchlist-html.data": "", "prospects.children": [], "ahead.hidden": True, "before.hidden": True}
    title = [html.H2("Watchlist")] if view.place is None else []
    try:
        outlook = view.if_ready(OUTLOOK.job(view.query))
    except PendingError as pending:
        return blank | Later(view, [pending]).updates | {"prospects.children": [*title, progress_bar(pending)]}
    except (WaveAtlasError, UnavailableError) as error:
        return blank | {"prospects.children": [*title, html.P(on_page(error), className="explain")]}
    watchlist = Watchlist(outlook, view.analysis, view.window, view.words.focus(None, view.display.region))
    later = Later(view)
    reliability = _reliability(view, later) if outlook.has_waves else ""
    if view.place is None:
        return blank | later.updates | {"watchlist-html.data": str(watchlist_html(view, watchlist, reliability))}
    prospects = watchlist.of(view.place)
    if why := watchlist.why_none(view.place):
        return blank | {"prospects.children": [figure_row("Outlook", "None"), html.P(why, className="explain")]}
    return blank | later.updates | _for_a_place(view, prospects, reliability)


def _reliability(view: View, later: Later) -> str:
    """How often the warnings were right. The rest of the panel does not wait for it."""
    replayed = later.get(BACKTEST.job(view.query))
    return "" if replayed is None else warnings_so_far(record_of(replayed, view.query))


def _for_a_place(view: View, prospects: Prospects, reliability: str) -> Updates:
    waves, trust = together(prospects.wave(), prospects.warning()), page_link("How far to trust it", "record")
    return {
        "prospects.children": _summary(view, prospects, reliability),
        "ahead.hidden": False,
        "ahead-heading.children": heading(prospects.fan_title(), prospects.fan_caption()),
        "fan.figure": fan(prospects, view.look),
        "ahead-text.children": [html.P(prospects.heading_for()), html.P([f"{waves} ", trust], className="explain")],
        "before.hidden": False,
        "before-text.children": _analogues(view, prospects),
        "analogues.figure": analogue_curves(prospects, view.look),
    }


def _summary(view: View, prospects: Prospects, reliability: str) -> list[Component]:
    outlook = prospects.outlook
    level = together(f"{sentence(prospects.level())}.", prospects.moves(view.analysis, view.window))
    trend = [figure_row("Trend", prospects.trend_label()), html.P(level, className="explain")]
    if not prospects.can_have_a_wave:
        return trend
    if prospects.has_jumped:
        note = "That is if the jump is only a backlog."
    elif outlook.overdue[prospects.at]:
        note = prospects.warning()
    else:
        note = wave_caveat(outlook, prospects.origin) or reliability
    wave = figure_row(f"Chance of a wave in {horizon(prospects.step)}", sentence(prospects.wave_chance()))
    return [*trend, wave, html.P(note, className="explain")]


def _analogues(view: View, prospects: Prospects) -> list[Component]:
    rows = [
        action(
            [
                html.Span(className="stroke", style={"background": colour}),
                html.Span(sentence(prospects.moment(each)), className="grow"),
                html.Span(what_followed(each), className="aside"),
            ],
            view.link("place", each.place),
            style="row",
            also=f"date={each.date}",
        )
        for each, colour in zip(prospects.analogues, view.palette.lines, strict=False)
    ]
    return [*heading("Who went through this before", prospects.looks_like()), *rows]
