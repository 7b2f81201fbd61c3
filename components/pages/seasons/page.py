"""The Season page: a place against its earlier seasons, its peak, and every place's onset and intensity."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.phrases import plural
from waveatlas.analytics.seasons.peak.result import Peaks
from waveatlas.analytics.seasons.result import Seasons, Status
from waveatlas.analytics.seasons.similar import similar_seasons

from ...charts.seasons import places
from ...charts.seasons.season import season_chart, similar_chart
from ...methods.seasons import SEASON, peaks_job, threshold_record_job
from ...text.formats import sentence
from ...text.seasons import sentences
from ...text.seasons.names import the, titled
from ..parts import Page, Updates, card, chart, heading, progress_bar
from ..view import View
from . import cards
from .later import Later

_CARDS = ("season-card", "peak-card", "onsets-card", "thresholds-card", "heatmap-card")
_FILLED = (
    "no-season",
    "season-heading",
    "season-notes",
    "peak",
    "similar-key",
    "onsets-heading",
    "thresholds",
    "heatmap-heading",
)


def layout() -> list[Component]:
    similar = html.Div([html.Div(id="similar-key"), chart("similar-seasons")], id="similar")
    return [
        card(id="no-season", className="wide", hidden=True),
        card(
            html.Div(id="season-heading"),
            chart("season"),
            html.Div(id="season-notes"),
            id="season-card",
            className="main-card",
        ),
        card(html.Div(id="peak"), similar, id="peak-card", className="side-card"),
        card(html.Div(id="onsets-heading"), chart("onsets"), id="onsets-card", className="main-card"),
        card(html.Div(id="thresholds"), id="thresholds-card", className="side-card"),
        card(
            html.Div(id="heatmap-heading"),
            html.Div(chart("intensities"), id="heatmap-frame"),
            id="heatmap-card",
            className="wide",
        ),
    ]


def draw(view: View) -> Updates:
    seasons = view.query.result(SEASON)
    has_levels = bool(np.isfinite(seasons.thresholds[:, 0]).any())
    shown: Updates = {f"{name}.hidden": not has_levels for name in _CARDS} | {"no-season.hidden": has_levels}
    if not has_levels:
        return shown | _lead(view, seasons) | {"no-season.children": cards.nothing_to_show(seasons)}
    row = seasons.featured if view.place is None else view.place
    later = Later(view)
    peaks = later.get(peaks_job(view.query))
    waiting = [progress_bar(pending) for pending in later.pending]
    return (
        shown
        | _lead(view, seasons)
        | _place(view, seasons, row, peaks)
        | {"peak.children": cards.peak(seasons, peaks, row, waiting)}
        | _every_place(view, seasons)
        | later.updates
    )


def _lead(view: View, seasons: Seasons) -> Updates:
    if view.place is None:
        return {"headline": sentences.headline(seasons, view.query.among), "standfirst": sentences.METHOD}
    more = (sentences.against_history(seasons, view.place), sentences.onset(seasons, view.place))
    return {"headline": sentences.level(seasons, view.place), "standfirst": " ".join(filter(None, more))}


def _place(view: View, seasons: Seasons, row: int, peaks: Peaks | None) -> Updates:
    forecast = peaks.of(row, seasons.curves.dates[-1]) if peaks else None
    similar = similar_seasons(seasons, row)
    title = f"{sentence(the(seasons.dataset, row))}, {seasons.label[row]}"
    explanation = f"{titled(seasons.measure_of(row))}: this season over the earlier ones."
    if view.place is None:
        explanation = f"{sentences.level(seasons, row)} {sentences.against_history(seasons, row)}"
    name, text = heading(title, explanation)
    return {
        "season-heading.children": [html.Div([name, cards.badge(seasons.intensity[row])], className="tools"), text],
        "season.figure": season_chart(seasons, row, view.look, forecast),
        "season-notes.children": cards.ahead(seasons, row),
        "similar.hidden": not similar,
        "similar-key.children": cards.similar_key(view, seasons, similar),
        "similar-seasons.figure": similar_chart(seasons, row, similar, view.look),
        "thresholds.children": cards.thresholds(seasons, row, view.result(threshold_record_job(view.query))),
    }


def _every_place(view: View, seasons: Seasons) -> Updates:
    noun, among = seasons.dataset.place_noun, view.query.among
    rows = places.heatmap_rows(seasons, view.place, among)
    notes = ["Each row is judged by its own earlier seasons, and the first to begin are at the top."]
    if len(rows) == places.MOST_ROWS < (seasons.status == Status.OK).sum():
        notes.append(f"These are the {len(rows)} {plural(noun)} that are highest now; the download has them all.")
    return {
        "onsets-card.hidden": not (view.base_map.geography.shaped or view.base_map.geography.markers),
        "onsets-heading.children": heading(
            "When the epidemic began",
            f"The {seasons.curves.period.noun} in which each {noun} crossed its own epidemic threshold.",
        ),
        "onsets.figure": places.onset_map(seasons, view.base_map, view.place, view.look),
        "heatmap-heading.children": heading(
            "The season so far", " ".join([*notes, *sentences.without_level(seasons, among)])
        ),
        "heatmap-frame.style": {"height": places.heatmap_height(rows)},
        "intensities.figure": places.heatmap(seasons, rows, view.place, view.look),
    }


PAGE = Page(
    layout,
    (
        *(f"{name}.hidden" for name in (*_CARDS, "no-season", "similar")),
        *(f"{name}.children" for name in _FILLED),
        *(f"{name}.figure" for name in ("season", "similar-seasons", "onsets", "intensities")),
        "heatmap-frame.style",
    ),
    draw,
    clickable=("onsets", "intensities"),
    own_lead=True,
)
