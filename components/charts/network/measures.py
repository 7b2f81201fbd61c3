"""The communities' typical curves, the spectrum and the degree histogram."""

import math

import numpy as np

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.network.options import MOST_COMMUNITIES
from waveatlas.analytics.network.result import Network
from waveatlas.analytics.network.spectrum import STRONG

from ...text.amounts import with_unit
from ...text.formats import day, number
from ...text.network.sentences import NetworkWords
from ...text.seasons.names import titled
from ..look import Figure, Look, area, axis, dates, figure, hover, label, line, message, rule, text, time_axis, values
from ..palette import faded
from .colours import coloured, community_colours

_TALLEST = 0.55  # of a row, which leaves room for its words
_BEYOND_K = 5  # eigenvalues shown, so that the gap can be seen
_MOST_TICKS = 10
_EIGENVALUE_STEP = 0.2
_FEW_TICKS = 8  # Below this, plotly would put ticks between whole numbers.


def curves_caption(words: NetworkWords, chosen: int | None) -> str:
    """What `typical_curves` shows."""
    network = words.network
    unit = titled(network.measure, network.level_unit)
    caption = f"{unit}: a smoothed estimate of the median, each on its own scale."
    if chosen is None or not network.labels[chosen]:
        return caption
    whose = words.spoken[chosen] if network.profiles.has_levels else f"the shape for {words.spoken[chosen]}"
    return f"{caption} The thin line is {whose}."


def typical_curves(words: NetworkWords, chosen: int | None, look: Look) -> Figure:
    """A row for each community, on its own scale."""
    profiles, palette, unit = words.network.profiles, look.palette, words.network.level_unit
    named, colours = coloured(words, palette), community_colours(words, palette)
    if not named:
        return message(palette, "There are no communities.")
    x, traces, notes = dates(profiles.dates), [], []
    for row, community in enumerate(named):
        curve, colour = profiles.median_curve(community.members), colours[community.number]
        own = profiles.curves[chosen] if chosen in community.members else np.full(len(curve), np.nan)
        if not profiles.has_levels:  # Its count would only show its size.
            own = own * _peak(curve) / (_peak(own) or 1)
        scale = _TALLEST / (max(_peak(curve), _peak(own)) or 1)
        heights = curve.clip(0) * scale - row
        tips = [
            f"<b>Community {community.number}</b><br>{day(date, short=True)}<br>{text(with_unit(number(level), unit))}"
            for date, level in zip(profiles.dates, curve, strict=True)
        ]
        outline = values([-row, *np.nan_to_num(heights, nan=-row), -row])
        traces.append(area([x[0], *x, x[-1]], outline, faded(colour, 0.55)))
        traces.append(line(x, values(heights), colour, 1.5, **hover(tips)))
        if np.isfinite(own).any():
            traces.append(line(x, values(own.clip(0) * scale - row), palette.ink, 1.25))
        above = {"y": _TALLEST - row, "xref": "paper", "yanchor": "bottom", "borderpad": 0}
        percent_sign = "%" if unit.startswith("%") else ""
        notes.append(label(text(words.title(community)), 0, xanchor="left", font={"color": palette.ink}, **above))
        notes.append(label(f"peak {number(_peak(curve))}{percent_sign}", 1, xanchor="right", **above))
    return figure(
        palette,
        traces,
        xaxis=time_axis(palette, nticks=5, range=[x[0], x[-1]] if len(x) > 1 else None),
        yaxis={"visible": False, "fixedrange": True, "range": [0.9 - len(named), 0.92]},
        annotations=notes,
        margin={"l": 0, "r": 0, "t": 24, "b": 8},
        hovermode="closest",
    )


def _peak(curve: Floats) -> float:
    return float(np.nan_to_num(curve).max())


def spectrum(network: Network, look: Look) -> Figure:
    found, palette = network.communities, look.palette
    if not found.k:
        return message(palette, "Too few links for a spectrum.")
    eigenvalues = found.eigenvalues[: max(MOST_COMMUNITIES, found.k + _BEYOND_K)]
    ranks = np.arange(1, len(eigenvalues) + 1)
    kept = ranks <= found.k
    points = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": ranks.tolist(),
        "y": values(np.abs(eigenvalues)),
        "line": {"color": palette.grid, "width": 2},
        "marker": {
            "size": 8 if look.narrow else 10,
            "color": [palette.accent if inside else palette.surface for inside in kept],
            "line": {"color": [palette.accent if inside else palette.muted for inside in kept], "width": 1.5},
        },
        **hover([f"Eigenvalue {rank}: {value:.3f}".replace("-", "−") for rank, value in enumerate(eigenvalues, 1)]),
    }
    shapes = [rule(found.k + 0.5, palette.ink, dash="dash")]
    notes = [
        label(
            f"<b>k = {found.k}</b>",
            found.k + 0.5,
            1.06,
            xanchor="left",
            xshift=4,
            font={"color": palette.ink, "size": 13},
        )
    ]
    if not found.clear and not network.options.communities:
        level = {"x0": 0, "x1": 1, "xref": "paper", "y0": STRONG, "y1": STRONG, "yref": "y", "layer": "below"}
        shapes.append(rule(0, palette.muted) | level)
        notes.append(label(str(STRONG), 1, STRONG, xref="paper", xanchor="right", yanchor="bottom"))
    lowest_tick = np.abs(eigenvalues).min() // _EIGENVALUE_STEP * _EIGENVALUE_STEP
    tick_step = 5 * math.ceil(len(ranks) / (5 * _MOST_TICKS))
    return figure(
        palette,
        [points],
        xaxis=axis(
            palette,
            title={"text": "Eigenvalues, largest first"},
            showgrid=False,
            tickvals=[1, *range(tick_step, len(ranks) + 1, tick_step)],
        ),
        yaxis=axis(palette, title={"text": "Absolute value"}, range=[lowest_tick - 0.05, 1.1], dtick=_EIGENVALUE_STEP),
        shapes=shapes,
        annotations=notes,
    )


def degree_histogram(words: NetworkWords, chosen: int | None, look: Look) -> Figure:
    degree, palette = words.network.graph.degree, look.palette
    counts = np.bincount(degree)
    bars = {
        "type": "bar",
        "x": list(range(len(counts))),
        "y": counts.tolist(),
        "marker": {"color": [palette.silent, *[faded(palette.accent, 0.75)] * (len(counts) - 1)], "line": {"width": 0}},
        **hover([f"{words.count(count)} with {links}" for links, count in enumerate(counts.tolist())]),
    }
    notes = []
    if chosen is not None:
        own = int(degree[chosen])
        side = "left" if own * 2 < len(counts) else "right"
        where = {"x": own, "y": int(counts[own]), "ax": 0, "ayref": "y", "ay": counts.max() * 1.14, "xanchor": side}
        notes.append(
            {
                "text": f"<b>{text(words.names[chosen])}: {own}</b>",
                "font": {"color": palette.ink},
                "arrowcolor": palette.ink,
                "arrowwidth": 1,
                **where,
            }
        )

    def whole(most: int) -> dict[str, int]:
        return {"dtick": 1} if most < _FEW_TICKS else {}

    return figure(
        palette,
        [bars],
        xaxis=axis(palette, title={"text": "Links (degree)"}, showgrid=False, **whole(len(counts))),
        yaxis=axis(
            palette, title={"text": words.nouns.capitalize()}, range=[0, counts.max() * 1.25], **whole(counts.max())
        ),
        annotations=notes,
        bargap=0.15,
    )
