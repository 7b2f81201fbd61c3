"""The page of the track record: how the outlook, and each index, would have done on this data."""

import math
from functools import lru_cache

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics import Outlook, Record, WaveAtlasError
from waveatlas.analytics.outlook.record import verdict
from waveatlas.analytics.outlook.waves import WARNING
from waveatlas.analytics.phrases import counted

from ...charts.outlook.record import reliability, score_by_place, score_over_time
from ...methods.outlook import BACKTEST, record_of
from ...methods.seasons import SEASON, peaks_job
from ...text.formats import chance, day, number, sentence
from ...text.outlook import record as words
from ...text.outlook.horizon import horizon
from ...text.outlook.watchlist import no_waves
from ...text.seasons import peak as peak_words
from ..parts import Page, Updates, card, chart, figure_row, heading, progress_bar, simple_table
from ..seasons.later import Later
from ..view import View

_TEXTS = ("warnings", "signals", "reliability-heading", "errors", "time-heading", "places-heading", "peak")
_PEAK_TITLE = "The forecasts of the peak, over all the data"
_ABOUT_AUC = (
    "The number (AUC) is how often a signal ranks a real event above a non-event: 0.5 is a coin toss and 1 is perfect. "
    "The transition index and equation 2 are from Rios et al. (2021). Groups are the standard ones."
)


def layout() -> list[Component]:
    part = {name: html.Div(id=f"record-{name}") for name in _TEXTS}
    return [
        card(part["time-heading"], chart("record-time"), className="main-card"),
        card(part["errors"], className=""),
        card(part["signals"], className="main-card"),
        card(part["warnings"], className=""),
        card(part["places-heading"], chart("record-places"), className="main-card"),
        card(part["reliability-heading"], chart("record-reliability"), className=""),
        card(part["peak"], id="record-peak-card", hidden=True, className="wide"),
    ]


@lru_cache(maxsize=2)
def _kept(outlook: Outlook, first: int, last: int | None) -> Record:
    """A record keeps its scores, so choosing another place does not work them out again."""
    return Record(outlook, first, last)


def draw(view: View) -> Updates:
    asked = record_of(view.query.result(BACKTEST), view.query)
    record = _kept(asked.outlook, asked.first, asked.last)
    if not record.forecasts:
        raise WaveAtlasError(f"By {day(view.date)}, no forecast had been made and checked. Choose a later date.")
    return _peak(view) | {
        "headline": words.trust(record),
        "standfirst": words.evidence(record),
        "record-signals.children": _signals(record),
        "record-warnings.children": _warnings(record),
        "record-time-heading.children": heading(*words.over_time(record)),
        "record-time.figure": score_over_time(record, view.look),
        "record-errors.children": _errors(record),
        "record-places-heading.children": heading(*words.by_place(record, view.place)),
        "record-places.figure": score_by_place(record, view.place, view.look),
        "record-reliability-heading.children": heading(*words.RELIABILITY),
        "record-reliability.figure": reliability(record, view.look),
    }


def _peak(view: View) -> Updates:
    """Only for data with seasons. The rest of the page does not wait for it."""
    later = Later(view)
    peaks = later.get(peaks_job(view.query)) if view.query.result(SEASON).seasonal.any() else None
    if peaks is None:
        waiting = [html.H2(_PEAK_TITLE), progress_bar(later.pending[0])] if later.pending else []
        return later.updates | {"record-peak.children": waiting, "record-peak-card.hidden": not waiting}
    block = peak_words.record_block(peaks)
    rows = [list(row) for row in block.rows]
    table = [simple_table(list(block.headers), rows), html.P(f"{block.title}.", className="fine")] if rows else []
    children = [*heading(_PEAK_TITLE, peak_words.record(peaks)), *table]
    return {"record-peak.children": children, "record-peak-card.hidden": False}


def _signals(record: Record) -> list[Component]:
    step, signals = record.outlook.step, record.predictors.set_index("signal")
    events = {"wave": f"A wave within {horizon(step)}", "move": f"A change of group within a {step.noun}"}
    if not record.outlook.has_waves:
        del events["wave"]
    rows = [[sentence(str(name)), *map(_score, areas)] for name, areas in signals[list(events)].iterrows()]
    return [
        *heading("Which signals rank the risk best?", words.signals(record)),
        simple_table(["Signal", *events.values()], rows),
        html.P(_ABOUT_AUC, className="fine"),
    ]


def _score(area: float) -> Component:
    if math.isnan(area):
        return html.Span("Too few events", className="aside")
    above_chance = max(2 * area - 1, 0.01)
    bar = html.Span(html.I(style={"width": f"{above_chance:.0%}"}), className="meter")
    return html.Span([html.Span([html.Strong(sentence(verdict(area))), f" {area:.2f}"]), bar], className="score")


def _warnings(record: Record) -> list[Component]:
    if not record.outlook.has_waves:
        return heading("The watchlist’s record", no_waves(record.outlook))
    warnings = record.warnings
    return [
        *heading("The watchlist’s record", f"A warning is a chance of {WARNING:.0%} or more."),
        figure_row(f"Warned of in time, of {counted(warnings.waves, 'wave')}", chance(warnings.share_caught)),
        figure_row(f"False alarms, of {counted(warnings.given, 'warning')}", chance(1 - warnings.right)),
        figure_row("Usual notice", words.notice(record)),
        html.P(words.about_waves(record), className="fine"),
    ]


def _errors(record: Record) -> list[Component]:
    by_horizon = enumerate(record.relative_score("horizon").tolist(), start=1)
    return [
        html.H2("The forecasts’ record"),
        simple_table(
            [f"{sentence(record.outlook.step.noun)}s ahead", "Error, against no change"],
            [[str(ahead), number(score)] for ahead, score in by_horizon],
        ),
        simple_table(
            ["Range", "Held the outcome"], [[f"{level:.0%}", chance(held)] for level, held in record.coverage.items()]
        ),
        html.P(words.about_errors(record), className="fine"),
    ]


PAGE = Page(
    layout,
    (
        *(f"record-{name}.children" for name in _TEXTS),
        "record-peak-card.hidden",
        *(f"record-{name}.figure" for name in ("time", "places", "reliability")),
    ),
    draw,
    clickable=("record-places",),
    own_lead=True,
)
