"""Seasons, as figures that stand alone."""

import plotly.graph_objects as go

from waveatlas.analytics.dataset.calendar import Date
from waveatlas.analytics.seasons.analysis import find_seasons
from waveatlas.analytics.seasons.peak.result import Peaks
from waveatlas.analytics.seasons.result import Seasons

from ...text.seasons import sentences
from ..base_map import BaseMap
from ..notebook import look_of, place_row, position_on, titled
from . import places
from .season import season_chart


def season(
    seasons: Seasons,
    *,
    place: str | None = None,
    date: Date | None = None,
    peaks: Peaks | None = None,
    theme: str = "light",
) -> go.Figure:
    """A place's season over its earlier ones and the intensity bands.

    Args:
        seasons: From `find_seasons`.
        place: A name or a code. By default the total, or else the place at the highest intensity.
        date: Use nothing dated later.
        peaks: From `forecast_peaks`: adds the forecast of a peak that may still come.
        theme: "light" or "dark".
    """
    look, seasons = look_of(theme), _on(seasons, date)
    row = seasons.featured if place is None else seasons.dataset.row_of(place)
    chart = season_chart(seasons, row, look, peaks.of(row, seasons.curves.dates[-1]) if peaks else None)
    return titled(chart, sentences.level(seasons, row), sentences.basis(seasons, row), look)


def onset_map(
    seasons: Seasons, *, place: str | None = None, date: Date | None = None, theme: str = "light"
) -> go.Figure:
    """When this season's epidemic began in each place.

    Args:
        seasons: From `find_seasons`.
        place: A name or a code to outline.
        date: Use nothing dated later.
        theme: "light" or "dark".
    """
    look, seasons = look_of(theme), _on(seasons, date)
    chart = places.onset_map(seasons, BaseMap.of(seasons.dataset), place_row(seasons.dataset, place), look)
    return titled(chart, "When the epidemic began", sentences.headline(seasons), look)


def intensity_heatmap(
    seasons: Seasons, *, place: str | None = None, date: Date | None = None, theme: str = "light"
) -> go.Figure:
    """Each place's intensity through this season, in the order of their onsets.

    Args:
        seasons: From `find_seasons`.
        place: A name or a code to mark.
        date: Use nothing dated later.
        theme: "light" or "dark".
    """
    look, seasons = look_of(theme), _on(seasons, date)
    row = place_row(seasons.dataset, place)
    rows = places.heatmap_rows(seasons, row)
    chart = places.heatmap(seasons, rows, row, look)
    return titled(chart, "The season so far", sentences.headline(seasons), look, height=places.heatmap_height(rows))


def _on(seasons: Seasons, date: Date | None) -> Seasons:
    if date is None:
        return seasons
    dataset = seasons.dataset
    return find_seasons(dataset.as_of(dataset.dates[position_on(dataset.dates, date)]), seasons.options)
