"""The page of the track record: how the outlook, and each index, would have done on this data."""

import math
from functools import lru_cache

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics import Outlook, WaveAtlasError
from waveatlas.analytics.outlook.calibration import FEWEST_EVENTS
from waveatlas.analytics.outlook.record import Record, brier_skill, verdict
from waveatlas.analytics.outlook.waves import FEWEST_PEOPLE, HIGHEST_FLOOR, WARNING
from waveatlas.analytics.phrases import joined

from ...charts.outlook.record import reliability, score_by_place, score_over_time
from ...text.formats import chance, number, sentence
from ...text.outlook.sentences import Prospects, prospects_of
from ..parts import Page, Updates, card, chart, figure_row, heading, simple_table
from ..view import View

_TEXTS = ("warnings", "signals", "reliability-heading", "errors", "time-heading", "places-heading")


def layout() -> list[Component]:
    part = {name: html.Div(id=f"record-{name}") for name in _TEXTS}
    return [
        card(part["signals"], className="main-card"),
        card(part["warnings"], className=""),
        card(part["time-heading"], chart("record-time"), className="main-card"),
        card(part["errors"], className=""),
        card(part["places-heading"], chart("record-places"), className="main-card"),
        card(part["reliability-heading"], chart("record-reliability"), className=""),
    ]


@lru_cache(maxsize=2)
def _record(outlook: Outlook, origin: int) -> Record:
    """It keeps its scores, so choosing another place does not work them out again."""
    return Record(outlook, last=origin)


def _against_baseline(score: float) -> str:
    gain = round(100 * (1 - score))
    return f"{abs(gain)}% {'less' if gain > 0 else 'more'} error than" if gain else "the same error as"


def draw(view: View) -> Updates:
    prospects, words = prospects_of(view), view.words
    record = _record(prospects.outlook, prospects.origin)
    if not record.forecasts:
        raise WaveAtlasError(f"By {prospects.date}, no forecast had been made and checked. Choose a later date.")
    warnings, by_place = record.warnings, record.relative_score("place")
    came_true = f", and {warnings.right:.0%} of its wave warnings came true" * (warnings.given >= FEWEST_EVENTS)
    overall = float(np.nan_to_num(record.relative_score(), nan=1))
    chosen = ""
    if view.place is not None and np.isfinite(by_place[view.place]):
        chosen = f" For {words.the(view.place)} there was {_against_baseline(by_place[view.place])} with no change."
    return {
        "headline": f"On {words.metric}, the outlook had {_against_baseline(overall)} assuming no change{came_true}.",
        "standfirst": (
            f"Every week up to {prospects.date} is replayed from the data up to that week: "
            f"{record.forecasts:,} forecasts. These are the source’s counts as they stand now, "
            "so any that it later revised flatter the record."
        ),
        "record-signals.children": _signals(record),
        "record-warnings.children": _warnings(prospects, record),
        "record-time-heading.children": heading(
            "Forecast error over time", "Below 1, the forecasts made in that week beat assuming no change."
        ),
        "record-time.figure": score_over_time(view, record),
        "record-errors.children": _errors(prospects, record),
        "record-places-heading.children": heading(
            f"Forecast error by {words.place}",
            f"Each dot is a {words.place}. The outlook beat no change in {int((by_place < 1).sum()):,} of "
            f"{int(np.isfinite(by_place).sum()):,}.{chosen}",
        ),
        "record-places.figure": score_by_place(view, record),
        "record-reliability-heading.children": heading(
            "Does 40% mean 40%?", "If the chances are honest, the points lie on the diagonal."
        ),
        "record-reliability.figure": reliability(view, record),
    }


def _signals(record: Record) -> list[Component]:
    def cell(area: float) -> Component:
        if math.isnan(area):
            return html.Span("Too few events", className="aside")
        bar = html.Span(html.I(style={"width": f"{max(2 * area - 1, 0.01):.0%}"}), className="meter")
        return html.Span([html.Span([html.Strong(sentence(verdict(area))), f" {area:.2f}"]), bar], className="score")

    signals = record.predictors
    useless = [
        f"the {name}" if name in ("transition index", "outlook") else name
        for name, wave, _ in signals.to_numpy()
        if verdict(wave) == "no skill"
    ]
    finding = f" On this data, {joined(useless)} did little or no better than chance at foreseeing waves." * bool(
        useless
    )
    own, growth = signals["wave"][:2]
    finding += " For waves, the outlook has done no better than last week’s growth alone." * bool(own <= growth)
    return [
        *heading("Which signals see it coming?", f"Each is scored on the same events.{finding}"),
        simple_table(
            ["Signal", "A wave within four weeks", "A change of group within a week"],
            [[sentence(name), cell(wave), cell(move)] for name, wave, move in signals.to_numpy()],
        ),
        html.P(
            "The number (AUC) is how often a signal ranks a real event above a non-event: "
            "0.5 is a coin toss and 1 is perfect. The transition index and equation 2 are from Rios et al. "
            "(2021). Groups are the standard ones.",
            className="fine",
        ),
    ]


def _warnings(prospects: Prospects, record: Record) -> list[Component]:
    warnings, (_, events) = record.warnings, record.waves
    skill = brier_skill(*record.waves)
    few = f" and {FEWEST_PEOPLE} people" * bool(prospects.outlook.floor[prospects.origin] < HIGHEST_FLOOR)
    meaning = (
        "A wave starts when two of the next four weeks each reach twice the mean of the last two, "
        f"and {number(prospects.outlook.floor[prospects.origin])} per million a week{few}. "
        "A warning is in time if it comes before the first of those weeks has ended."
    )
    if len(events):
        meaning += f" That followed {chance(events.mean())} of weeks."
    if math.isfinite(skill):
        meaning += f" The stated chances had {_against_baseline(1 - skill)}"
        meaning += f" always giving that figure (Brier skill {number(skill)})."
    outlook, upto = prospects.outlook, slice(prospects.origin + 1)
    if unproven := int((outlook.given[upto].any(axis=1) & ~outlook.waves_modelled[upto]).sum()):
        meaning += f" This includes {unproven:,} weeks in which, with no proven model, they came from recent growth."
    return [
        *heading("The watchlist’s record", f"A warning is a chance of {WARNING:.0%} or more."),
        figure_row(f"Warned of in time, of {warnings.waves:,} waves", chance(warnings.share_caught)),
        figure_row(f"False alarms, of {warnings.given:,} warnings", chance(1 - warnings.right)),
        figure_row("Usual notice", "–" if math.isnan(warnings.lead_weeks) else f"{warnings.lead_weeks * 7:.0f} days"),
        html.P(meaning, className="fine"),
    ]


def _errors(prospects: Prospects, record: Record) -> list[Component]:
    outlook, upto = prospects.outlook, slice(prospects.origin + 1)
    issued = outlook.given[upto].any(axis=1)
    fallen_back = int((issued & ~outlook.modelled[upto]).sum())
    horizons = enumerate(record.relative_score("horizon").tolist(), start=1)
    return [
        html.H2("The forecasts’ record"),
        simple_table(
            ["Weeks ahead", "Error, against no change"], [[str(step), number(score)] for step, score in horizons]
        ),
        simple_table(
            ["Range", "Held the outcome"], [[f"{level:.0%}", chance(held)] for level, held in record.coverage.items()]
        ),
        html.P(
            "Error is the weighted interval score of log counts."
            + f" In {fallen_back:,} of {int(issued.sum()):,} weeks, no change was shown: the model had not beaten it."
            * bool(fallen_back),
            className="fine",
        ),
    ]


PAGE = Page(
    layout,
    (
        *(f"record-{name}.children" for name in _TEXTS),
        *(f"record-{name}.figure" for name in ("time", "places", "reliability")),
    ),
    draw,
    clickable=("record-places",),
    own_lead=True,
)
