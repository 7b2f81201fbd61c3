"""A place's recent curve among those of its peers."""

from dataclasses import dataclass

import numpy as np

from waveatlas.analytics.arrays import Days, Floats, Integers, ratio
from waveatlas.analytics.groups.curves import trailing_mean

from ...pages.view import View
from ...text.formats import shortened
from ..look import (
    Figure,
    Trace,
    area,
    axis,
    dates,
    figure,
    label,
    legend_above,
    line,
    message,
    spread_out,
    text,
    time_axis,
    values,
)
from ..palette import faded

_SHOWN_DAYS = 182
_MOST_LINES = 4


@dataclass(frozen=True, eq=False)
class Faring:
    """Arrays have the chosen place first and then its peers, most alike first. NaN is not reporting."""

    rows: Integers  # of the dataset
    unit: str
    days: Days
    curves: Floats  # (places, days)
    now: Floats  # the mean over a window's length, up to the atlas's date
    before: Floats  # and over the stretch before that


def faring(view: View, rows: Integers) -> Faring:
    """Always on the calendar, whatever the atlas lines curves up by, and in counts if populations are lacking."""
    curves, dataset = view.analysis.curves, view.entry.dataset
    stop = int(np.searchsorted(dataset.dates, view.date, side="right"))
    sized = not np.isnan(curves.to_rate[rows[0]])
    levels = curves.counts[rows, :stop] * (curves.to_rate[rows, None] if sized else 1 / dataset.period.days)

    def mean_before(end: int) -> Floats:
        stretch = levels[:, max(end - curves.length, 0) : max(end, 0)]
        known = (~np.isnan(stretch)).sum(axis=1)
        return ratio(np.nansum(stretch, axis=1), known * (known * 3 >= curves.length * 2))

    start = max(stop - _SHOWN_DAYS // dataset.period.days, 0)
    return Faring(
        rows,
        f"{curves.metric}{' per million' * sized} a day",
        dataset.dates[start:stop],
        trailing_mean(levels[:, max(start - curves.smoothing, 0) :], curves.smoothing)[:, start - stop :],
        mean_before(stop),
        mean_before(stop - curves.length),
    )


def peer_curves(view: View, state: Faring, colour: str) -> Figure:
    """`colour` is the group's."""
    palette, x = view.palette, dates(state.days)
    drawn = [at for at, curve in enumerate(state.curves) if not np.isnan(curve).all()][: _MOST_LINES + 1]
    if not drawn:
        return message(palette, "None of them has reported in these months.")
    traces, top = [], float(np.nanmax(state.curves[drawn]))
    if (enough := (~np.isnan(state.curves[1:])).sum(axis=0) > _MOST_LINES).any():
        low, high = np.nanquantile(state.curves[1:, enough], [0.25, 0.75], axis=0)
        days, top = dates(state.days[enough]), max(top, high.max())
        band = area(
            days + days[::-1], values([*low, *high[::-1]]), faded(colour, 0.22), name="Middle half of its peers"
        )
        traces.append(band | {"showlegend": True})
    ends = []
    for at in reversed(drawn):
        row, curve = int(state.rows[at]), state.curves[at]
        name, ink = view.words.names[row], palette.lines[drawn.index(at)] if at else palette.ink
        tip = {"hoverinfo": "all", "hovertemplate": "<b>%{meta}</b><br>%{x}: %{y:,.3~r}<extra></extra>"}
        link: Trace = {"customdata": [view.link("place", row)] * len(x), "meta": text(name), "showlegend": False}
        traces.append(line(x, values(curve), ink, 1.5 if at else 3, **tip, **link))
        short = text(shortened(name, 14 if view.narrow else 20))
        ends.append(
            (
                float(curve[~np.isnan(curve)][-1]),
                f'<span style="color:{ink}">●</span> {short if at else f"<b>{short}</b>"}',
            )
        )

    top = top * 1.05 or 1
    heights = np.array(spread_out([height for height, _ in ends], top * 0.065))
    heights += max(top * 0.02 - heights.min(), 0) - max(heights.max() - top * 0.98, 0)
    side = {"xref": "paper", "xanchor": "left", "xshift": 2, "font": {"color": palette.ink}}
    return figure(
        palette,
        traces,
        xaxis=time_axis(palette, range=[x[0], x[-1]], nticks=4 if view.narrow else 8),
        yaxis=axis(palette, range=[-top * 0.01, top], nticks=6, tickformat=",~r"),
        annotations=[label(name, 1, height, **side) for height, (_, name) in zip(heights.tolist(), ends, strict=True)],
        hovermode="closest",
        **legend_above(palette) | {"margin": {"l": 8, "r": 118 if view.narrow else 164, "t": 8, "b": 8}},
    )
