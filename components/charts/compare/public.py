"""Curves side by side, as figures that stand alone."""

import plotly.graph_objects as go

from waveatlas.analytics.compare.places import SideBySide
from waveatlas.analytics.compare.strata import Strata

from ...text.compare import sentences
from ..notebook import look_of, titled
from .curves import PANEL_HEIGHT, panel_rows, places_chart, strata_chart


def side_by_side(curves: SideBySide, *, theme: str = "light") -> go.Figure:
    """A few places' curves on one chart.

    Args:
        curves: From `compare_places`, whose settings choose the places, the axis and what they are lined up on.
        theme: "light" or "dark".
    """
    look = look_of(theme)
    return titled(places_chart(curves, look), sentences.headline(curves), sentences.explanation(curves), look)


def small_multiples(strata: Strata, *, theme: str = "light") -> go.Figure:
    """A small chart for each of one place's pathogens, age bands or metrics.

    Args:
        strata: From `compare_strata`.
        theme: "light" or "dark".
    """
    look = look_of(theme)
    height = PANEL_HEIGHT * panel_rows(strata, look)
    return titled(
        strata_chart(strata, look), sentences.strata_title(strata), sentences.strata_units(strata), look, height=height
    )
