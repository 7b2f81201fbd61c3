"""The outlook on the first page: the watchlist, or the chosen place's forecast and analogues."""

from dash import dcc, html
from dash.development.base_component import Component

from waveatlas.analytics import WaveAtlasError

from ...charts.groups.timeline import wave_layer
from ...charts.outlook.fan import analogue_curves, fan
from ...text.formats import sentence
from ...text.outlook.sentences import Prospects, prospects_of, wave_caveat, what_followed
from ...work.jobs import PendingError, UnavailableError
from ..groups.timeline import timeline_address
from ..parts import Updates, action, card, chart, figure_row, heading, page_link, progress_bar, progress_of
from ..view import View
from .watchlist import watchlist

_SECTIONS = ("ahead", "before")
OUTPUTS = (
    *(f"{name}.hidden" for name in _SECTIONS),
    *(f"{name}.children" for name in ("prospects", "ahead-heading", "ahead-text", "before-text")),
    *("fan.figure", "analogues.figure", "wave-layer.data", "watchlist-html.data"),
)


def layout() -> list[Component]:
    return [
        dcc.Store(id="wave-layer"),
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
    updates: Updates = {f"{name}.hidden": True for name in _SECTIONS} | {
        "watchlist-html.data": "",
        "prospects.children": [],
    }
    place, title = view.place, [html.H2("Watchlist")] if view.place is None else []
    try:
        prospects = prospects_of(view, wait=False)
    except PendingError as pending:
        waiting = {
            "prospects.children": [*title, progress_bar(pending)],
            "wave-layer.data": {"excuse": f"{pending.title}…"},
        }
        return updates | waiting | {"pending": progress_of(pending), "partial": True}
    except (WaveAtlasError, UnavailableError) as error:
        return updates | {
            "prospects.children": [*title, html.P(str(error), className="explain")],
            "wave-layer.data": {"excuse": str(error)},
        }
    if view.display.layer == "wave":
        updates["wave-layer.data"] = wave_layer(view.words, prospects.outlook) | {"timeline": timeline_address(view)}
    if place is None:
        return updates | {"watchlist-html.data": str(watchlist(prospects))}
    if why := prospects.why_none(place):
        return updates | {"prospects.children": [figure_row("Outlook", "None"), html.P(why, className="explain")]}
    name = view.words.the(place)
    return updates | {
        "prospects.children": _summary(prospects, place),
        "ahead.hidden": False,
        "ahead-heading.children": heading(
            f"The next four weeks in {name}",
            f"{sentence(prospects.noun(place))} a week, forecast from data up to {prospects.date}.",
        ),
        "fan.figure": fan(prospects, place),
        "ahead-text.children": [
            html.P(prospects.heading_for(place)),
            html.P([f"{prospects.wave(place)} ", page_link("How far to trust it", "record")], className="explain"),
        ],
        "before.hidden": False,
        "before-text.children": _analogues(prospects, place),
        "analogues.figure": analogue_curves(prospects, place),
    }


def _summary(prospects: Prospects, place: int) -> list[Component]:
    return [
        figure_row("Trend", prospects.trend_label(place)),
        html.P(f"At {prospects.level(place)}. {prospects.moves(place)}", className="explain"),
        figure_row("Chance of a wave in 4 weeks", sentence(prospects.wave_chance(place))),
        html.P(
            "That is if the jump is only a backlog." * bool(prospects.outlook.unconfirmed[prospects.origin, place])
            or wave_caveat(prospects.outlook, prospects.origin)
            or prospects.warnings_so_far(),
            className="explain",
        ),
    ]


def _analogues(prospects: Prospects, place: int) -> list[Component]:
    view = prospects.view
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
        for each, colour in zip(prospects.analogues(place), view.palette.lines, strict=False)
    ]
    more = " Four weeks on, the counts of its closest matches were:" * bool(rows)
    return [*heading("Who went through this before", prospects.looks_like(place) + more), *rows]
