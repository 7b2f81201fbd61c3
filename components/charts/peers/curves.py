"""A place's recent curve among those of its peers."""

from typing import Any

import numpy as np

from waveatlas.analytics.peers.recent import Recent

from ...text.formats import shortened
from ..look import (
    Figure,
    Look,
    Trace,
    area,
    axis,
    dates,
    figure,
    label,
    legend_above,
    line,
    message,
    place_link,
    spread_out,
    text,
    time_axis,
    values,
)
from ..palette import faded

_MOST_LINES = 4  # peers that are drawn one by one. With more than this reporting, a band shows them all.
_HEADROOM = 1.05
_LABEL_HEIGHT, _LABEL_MARGIN = 0.065, 0.02  # as shares of the chart's height


def peer_curves(recent: Recent, colour: str, look: Look) -> Figure:
    """`colour` is the group's."""
    palette, x = look.palette, dates(recent.dates)
    drawn = np.flatnonzero(np.isfinite(recent.curves).any(axis=1))[: _MOST_LINES + 1].tolist()
    if not drawn:
        return message(palette, "None of them has reported in these months.")
    traces, top = [], float(np.nanmax(recent.curves[drawn]))
    enough = np.isfinite(recent.curves[1:]).sum(axis=0) > _MOST_LINES
    if enough.any():
        low, high = np.nanquantile(recent.curves[1:, enough], [0.25, 0.75], axis=0)
        days = dates(recent.dates[enough])
        outline = values([*low, *high[::-1]])
        traces.append(area(days + days[::-1], outline, faded(colour, 0.22), name="Middle half of its peers"))
        top = max(top, high.max())

    names, last_levels = [], []
    for turn, at in reversed(list(enumerate(drawn))):  # The chosen place comes last, and so lies on top.
        row, curve, is_chosen = int(recent.rows[at]), recent.curves[at], at == 0
        name = recent.dataset.places["name"][row]
        ink = palette.ink if is_chosen else palette.lines[turn]
        pointing: Trace = {
            "hoverinfo": "all",
            "hovertemplate": "<b>%{meta}</b><br>%{x}: %{y:,.3~r}<extra></extra>",
            "meta": text(name),
            "customdata": [place_link(recent.dataset, row)] * len(x),
        }
        traces.append(line(x, values(curve), ink, 3 if is_chosen else 1.5, showlegend=False, **pointing))
        short = text(shortened(name, 14 if look.narrow else 20))
        names.append(f'<span style="color:{ink}">●</span> ' + (f"<b>{short}</b>" if is_chosen else short))
        last_levels.append(float(curve[np.isfinite(curve)][-1]))

    top = top * _HEADROOM or 1
    suffix = "%" if recent.unit.startswith("%") else ""
    return figure(
        palette,
        traces,
        xaxis=time_axis(palette, range=[x[0], x[-1]], nticks=4 if look.narrow else 8),
        yaxis=axis(palette, range=[-top * 0.01, top], nticks=6, tickformat=",~r", ticksuffix=suffix),
        annotations=_end_labels(names, last_levels, top, look),
        hovermode="closest",
        **legend_above(palette) | {"margin": {"l": 8, "r": 118 if look.narrow else 164, "t": 8, "b": 8}},
    )


def _end_labels(names: list[str], levels: list[float], top: float, look: Look) -> list[dict[str, Any]]:
    """Each name beside the end of its line, moved as little as keeps them apart and inside the chart."""
    heights = np.array(spread_out(levels, top * _LABEL_HEIGHT))
    too_low = max(top * _LABEL_MARGIN - heights.min(), 0)
    too_high = max(heights.max() - top * (1 - _LABEL_MARGIN), 0)
    side = {"xref": "paper", "xanchor": "left", "xshift": 2, "font": {"color": look.palette.ink}}
    return [label(name, 1, height + too_low - too_high, **side) for name, height in zip(names, heights, strict=True)]
