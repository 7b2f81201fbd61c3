"""What the public charts share: arguments as people type them, and a figure that stands alone."""

import textwrap

import numpy as np
import plotly.graph_objects as go

from waveatlas.analytics.arrays import Days
from waveatlas.analytics.dataset.calendar import Date, as_day
from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.errors import WaveAtlasError, listed, quoted

from .look import Figure, Look, text
from .palette import PALETTES

# Characters in a line, so that it fits plotly's default width of 700 pixels, and the pixels that the line takes.
_TITLE_WIDTH, _TITLE_LINE = 72, 22
_SUBTITLE_WIDTH, _SUBTITLE_LINE = 104, 17
_PADDING = 16  # pixels


def look_of(theme: str) -> Look:
    if theme not in PALETTES:
        raise WaveAtlasError(f"The theme must be one of {listed(PALETTES)}, not {quoted(theme)}.")
    return Look(PALETTES[theme])


def place_row(dataset: Dataset, place: str | None) -> int | None:
    """The row of the place with this name or code, if one is given."""
    return None if place is None else dataset.row_of(place)


def position_on(days: Days, date: Date | None, *, default: int = -1) -> int:
    """The position of the last of the `days` that is on or before `date`, or else the `default`.

    >>> position_on(np.array(["2020-03-01", "2020-03-08"], dtype="datetime64[D]"), "2020-03-07")
    0
    """
    if date is None:
        return default % len(days)
    try:
        day = as_day(date)
    except ValueError as error:
        raise WaveAtlasError(f"{quoted(date)} is not a date. Write it like {days[-1]}.") from error
    if day < days[0]:
        raise WaveAtlasError(f"There is nothing to show on {day}. Choose {days[0]} or later.")
    return int(np.searchsorted(days, day, side="right")) - 1


def titled(chart: Figure, title: str, subtitle: str, look: Look, *, height: int = 420) -> go.Figure:
    """A plain figure under a title and a subtitle, both plain text. `height` is the chart's own, in pixels."""
    palette = look.palette
    title_lines, subtitle_lines = textwrap.wrap(title, _TITLE_WIDTH), textwrap.wrap(subtitle, _SUBTITLE_WIDTH)
    room = 2 * _PADDING + len(title_lines) * _TITLE_LINE + len(subtitle_lines) * _SUBTITLE_LINE
    margin = chart["layout"]["margin"]
    margin = margin | {side: margin.get(side, 0) + _PADDING for side in "lrb"} | {"t": margin.get("t", 0) + room}
    heading = {
        "text": "<br>".join(map(text, title_lines)),
        "font": {"size": 17, "color": palette.ink, "weight": 600},
        "subtitle": {"text": "<br>".join(map(text, subtitle_lines)), "font": {"size": 12, "color": palette.muted}},
        "x": 0,
        "y": 1,
        "xanchor": "left",
        "yanchor": "top",
        "yref": "container",
        "pad": {"l": _PADDING, "t": _PADDING + (_TITLE_LINE // 2 if len(title_lines) > 1 else 0)},
    }
    alone = {"title": heading, "margin": margin, "height": height + room, "paper_bgcolor": palette.surface}
    return go.Figure(chart["data"], chart["layout"] | alone | {"template": "none"})
