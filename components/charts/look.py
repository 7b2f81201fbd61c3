"""The look that every chart shares.

Figures are plain dicts, which Dash sends several times as fast as plotly's objects; the tests check each
against plotly's schema. A point's `customdata` is the change of URL that a click on it makes.
"""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from waveatlas.analytics.arrays import Days, Floats
from waveatlas.analytics.dataset.dataset import Dataset

from .palette import PALETTES, Palette

Figure = dict[str, Any]
Trace = dict[str, Any]
FONT = "Inter, -apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"
CLEAR = "rgba(0,0,0,0)"
ALONG = np.linspace(0, 1, 9)  # where a ribbon has its points: enough for it to look smooth
EASED = (1 - np.cos(np.pi * ALONG)) / 2  # how far it has turned at each, leaving and arriving level


@dataclass(frozen=True)
class Look:
    """The colours to draw in, and whether the chart has only a phone's width."""

    palette: Palette = PALETTES["light"]
    narrow: bool = False


def place_link(dataset: Dataset, row: int, parameter: str = "place") -> str:
    """The change of URL that a click on a place makes."""
    return f"{parameter}={dataset.places['id'].array[row]}"


def date_links(days: Days) -> list[str]:
    return [f"date={day}" for day in dates(days)]


def eased(start: ArrayLike, end: ArrayLike) -> Floats:
    """A ribbon's heights at `ALONG`, as a new last axis, from each `start` to its `end`.

    >>> eased(0, 2)[::4].round(3).tolist()
    [0.0, 1.0, 2.0]
    """
    heights: Floats = np.asarray(start)[..., None] + np.subtract(end, start)[..., None] * EASED
    return heights


def text(words: str) -> str:
    """Users' text for a label or a hover, where plotly would otherwise follow its HTML."""
    return html.escape(words, quote=False)


def values(numbers: ArrayLike, decimals: int = 4) -> list[float | None]:
    """A short JSON list, with a gap for each NaN."""
    array = np.asarray(numbers, dtype=float).ravel()
    scale = np.abs(array[np.isfinite(array)]).max(initial=0)
    extra = max(-int(np.log10(scale)), 0) if scale > 0 else 0
    return [None if value != value else value for value in array.round(decimals + extra).tolist()]


def dates(days: Days) -> list[str]:
    texts: list[str] = np.datetime_as_string(days, unit="D").tolist()
    return texts


def axis(palette: Palette, **changes: Any) -> dict[str, Any]:
    plain = {"gridcolor": palette.grid, "zeroline": False, "showline": False, "fixedrange": True, "automargin": True}
    return plain | {"ticklabelstandoff": 4} | changes


def time_axis(palette: Palette, **changes: Any) -> dict[str, Any]:
    formats = [{"dtickrange": [None, 2e9], "value": "%-d %b<br>%Y"}, {"dtickrange": [2e9, None], "value": "%b<br>%Y"}]
    line = {"showline": True, "linecolor": palette.grid, "ticks": "outside", "tickcolor": palette.grid, "tickangle": 0}
    return (
        axis(palette, type="date", showgrid=False, tickformatstops=formats, hoverformat="%-d %b %Y", **line) | changes
    )


def figure(palette: Palette, traces: list[Trace], **layout: Any) -> Figure:
    shared = {
        "font": {"family": FONT, "size": 12, "color": palette.muted},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "showlegend": False,
        "dragmode": False,
        "hoverlabel": {
            "bgcolor": palette.surface,
            "bordercolor": palette.muted,
            "align": "left",
            "font": {"family": FONT, "size": 13, "color": palette.ink},
        },
    }
    return {"data": traces, "layout": shared | layout}


def fixed_margins(*, top: int = 8, right: int = 8, bottom: int = 26) -> dict[str, Any]:
    """With room for a number of six characters at the left. Margins that fit themselves make plotly draw twice."""
    return {"l": 50, "r": right, "t": top, "b": bottom, "autoexpand": False}


def _legend(palette: Palette, **place: Any) -> dict[str, Any]:
    plain = {"orientation": "h", "x": 0, "yanchor": "bottom", "traceorder": "normal", "itemsizing": "constant"}
    return plain | {"itemclick": False, "itemdoubleclick": False, "font": {"color": palette.ink}} | place


def legend_above(palette: Palette) -> dict[str, Any]:
    """Layout for a legend in a row above the chart."""
    return {
        "showlegend": True,
        # Once it starts left of the plot, plotly lets it be wider than the plot, and a phone has room for two columns.
        "legend": _legend(palette, x=-0.001, y=1.02, itemsizing="trace"),
        "margin": {"l": 8, "r": 24, "t": 32, "b": 8},
    }


def legend_below(palette: Palette) -> dict[str, Any]:
    """Layout for one on the chart's lower edge. Hung from the plot instead, it can end up over it after a resize."""
    return {"showlegend": True, "legend": _legend(palette, y=0, yref="container")}


def message(palette: Palette, words: str) -> Figure:
    """A chart with nothing to draw, which says why."""
    note = label(text(words), 0.5, 0.5, xref="paper", yref="paper")
    return figure(palette, [], xaxis={"visible": False}, yaxis={"visible": False}, annotations=[note])


def line(x: Any, y: Any, colour: str, width: float = 2, *, dash: str = "solid", **more: Any) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip", **more}


def area(x: Any, y: Any, colour: str, **more: Any) -> Trace:
    """Filled outlines, separated by gaps."""
    return line(x, y, colour, 0, fill="toself", fillcolor=colour, **more)


def hover(texts: list[str]) -> dict[str, Any]:
    return {"hovertext": texts, "hoverinfo": "text"}


def label(words: str, x: Any, y: Any, **more: Any) -> dict[str, Any]:
    return {"text": words, "x": x, "y": y, "showarrow": False, **more}


def rule(x: Any, colour: str, *, dash: str = "dot", **more: Any) -> dict[str, Any]:
    """A vertical line through the whole chart."""
    style = {"color": colour, "width": 1.25, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": style, **more}


def window_line(x: list[str], y: Floats, chosen: int, colour: str, width: float, **more: Any) -> list[Trace]:
    """A line with a point per window. Only the `chosen` point, and one with no neighbour, gets a dot."""
    known = np.pad(np.isfinite(y), 1)
    lone = known[1:-1] & ~known[:-2] & ~known[2:]
    dotted = np.union1d(np.flatnonzero(lone), chosen).tolist()
    marker = {"size": [9 if at == chosen else 3 for at in dotted], "color": colour, "opacity": 1, "line": {"width": 0}}
    dots = line([x[at] for at in dotted], values(y[dotted]), colour, mode="markers", marker=marker, **more)
    return [line(x, values(y), colour, width, **more), dots]


def date_targets(x: list[Any], y: float, days: Days, texts: list[str], **more: Any) -> Trace:
    """Invisible points at `x`, so that a click anywhere sets the date to one of the `days`."""
    return line(x, [y] * len(x), CLEAR, 0, customdata=date_links(days), **hover(texts), **more)


def spread_out(positions: list[float], gap: float) -> list[float]:
    """Move labels apart as little as keeps them `gap` from each other, in the same order."""
    order = np.argsort(positions, kind="stable")
    steps = np.arange(len(order)) * gap
    slack = np.array(positions)[order] - steps
    placed = np.empty(len(order))
    placed[order] = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2 + steps
    return [float(position) for position in placed]
