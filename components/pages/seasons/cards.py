"""The words of the Season page's cards."""

from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.seasons.peak.result import Peaks
from waveatlas.analytics.seasons.record import PASSED_BY_DESIGN, ThresholdRecord
from waveatlas.analytics.seasons.result import Seasons
from waveatlas.analytics.seasons.similar import Similar
from waveatlas.analytics.seasons.thresholds import FEWEST_SEASONS, Intensity

from ...text.amounts import figure
from ...text.formats import sentence
from ...text.seasons import peak as peak_words
from ...text.seasons import sentences
from ...text.seasons.names import spelled
from ...text.seasons.summary import SOURCES
from ..parts import heading, page_link, simple_table
from ..view import View
from .badges import badge_style

_ENOUGH_SEASONS = 5  # to have seen a severe one, more likely than not


def badge(level: int) -> Component | str:
    if level == Intensity.NONE:
        return ""
    return html.Span(sentence(Intensity(level).label), className="intensity", style=badge_style(level))


def nothing_to_show(seasons: Seasons) -> list[Component]:
    needs = (
        f"This page says whether the newest {seasons.curves.period.noun} is unusual, when the epidemic began and when "
        f"it may peak. That takes a disease with a yearly pattern, and "
        f"{spelled(FEWEST_SEASONS, 'earlier season')} of it."
    )
    parts = [*heading("What this page needs"), html.P(needs)]
    if seasons.dataset.embedded:
        commands = [
            html.Li([html.Code(f"waveatlas data fetch {name}"), f" {holds}"]) for name, holds in SOURCES.items()
        ]
        parts += [
            html.P("The built-in data is from the first months of COVID-19. Fetch one of these:"),
            html.Ul(commands, className="sources"),
        ]
    return [*parts, html.P(page_link("Load other data", "data"))]


def peak(seasons: Seasons, peaks: Peaks | None, row: int, waiting: list[Component]) -> list[Component]:
    date = seasons.curves.dates[-1]
    if peaks is None:
        return [*heading("The peak"), *(waiting or [html.P("It cannot be forecast just now.", className="explain")])]
    forecast = peaks.of(row, date)
    if forecast is None:
        why = "A forecast takes a yearly pattern, two earlier seasons, and a recent report from this season."
        return heading("The peak", why)
    meter = html.Div(html.I(style={"width": f"{forecast.passed:.0%}"}), className="meter")
    chance = html.Span(["Chance that it has passed", html.Strong(peak_words.rough_chance(forecast.passed))])
    trust = [html.P(peak_words.source(peaks, row, date)), html.P(peak_words.record(peaks))]
    return [
        *heading(f"The peak: {peak_words.tile(peaks, row, date).lower()}"),
        html.P(peak_words.outlook(peaks, row, date)),
        html.Div([chance, meter], className="passed"),
        *([html.P(peak_words.FEW_SEASONS, className="fine")] if seasons.seasons_used[row] < _ENOUGH_SEASONS else []),
        html.Details([html.Summary("How far to trust this"), *trust], className="trust"),
    ]


def similar_key(view: View, seasons: Seasons, similar: list[Similar]) -> list[Component]:
    names = seasons.dataset.places["name"].array
    items = [
        html.Li(
            [
                html.Span(className="stroke", style={"background": colour}),
                html.Span([html.B(f"{names[each.row]}, {each.label}"), f" {peak_words.resembles(seasons, each)}"]),
            ]
        )
        for each, colour in zip(similar, view.look.palette.lines, strict=False)
    ]
    return [html.H3("Earlier seasons that looked like this, scaled to fit"), html.Ul(items, className="similar")]


def ahead(seasons: Seasons, row: int) -> list[Component]:
    """Who is further along, with a link that draws them together."""
    if not (words := sentences.ahead(seasons, row)):
        return []
    link = page_link("See them side by side", "side-by-side")
    return [html.P([f"{words} ", link], className="ahead")]


def thresholds(seasons: Seasons, row: int, record: ThresholdRecord) -> list[Component]:
    if np.isnan(seasons.thresholds[row, 0]):
        return heading("No thresholds", f"{sentences.why_no_level(seasons, row)} {sentences.basis(seasons, row)}")
    meanings = ["most seasons", *(f"{sentences.one_in(share)} seasons" for share in PASSED_BY_DESIGN)]
    rows: list[list[Any]] = [
        [badge(level), figure(threshold, seasons.measure_of(row)), meaning]
        for level, threshold, meaning in zip(list(Intensity)[2:], seasons.thresholds[row], meanings, strict=True)
    ]
    return [
        *heading("The thresholds", sentences.basis(seasons, row)),
        simple_table(["Intensity", "From", "Reached in"], rows),
        html.P(sentences.threshold_record(record), className="fine"),
    ]
