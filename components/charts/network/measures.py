"""The communities' typical curves, the spectrum and the degree histogram."""

import numpy as np

from waveatlas.analytics.network.options import MOST_COMMUNITIES
from waveatlas.analytics.network.spectrum import STRONG

from ...pages.view import View
from ...text.formats import day, number
from ...text.network.sentences import NetworkWords
from ..look import Figure, area, axis, dates, figure, hover, label, line, message, rule, text, time_axis, values
from ..palette import faded

_TALLEST = 0.55  # of a row, which leaves room for its words


def typical_curves(view: View, words: NetworkWords) -> Figure:
    """A row for each community, on its own scale."""
    network, palette = words.network, view.palette
    named, chosen, colours = words.coloured(palette), words.place_at(view.place), words.colours(palette)
    if not named:
        return message(palette, "There are no communities.")
    x, traces, notes = dates(network.profiles.dates), [], []
    for row, community in enumerate(named):
        curve, colour = words.typical(community.members), colours[community.number]
        own = words.typical(np.array([chosen])) if chosen in community.members else curve * np.nan
        peak = np.nan_to_num(curve).max()
        if not network.profiles.per_million:  # Its count would only show its size.
            own = own * peak / (np.nan_to_num(own).max() or 1)
        scale = _TALLEST / (max(peak, np.nan_to_num(own).max()) or 1)
        filled = values([-row, *(np.nan_to_num(curve).clip(0) * scale - row), -row])
        tips = [
            f"<b>Community {community.number}</b><br>{day(date, short=True)}<br>{number(value)} "
            f"{text(words.unit)} a day"
            for date, value in zip(network.profiles.dates, curve, strict=True)
        ]
        traces += [
            area([x[0], *x, x[-1]], filled, faded(colour, 0.55)),
            line(x, filled[1:-1], colour, 1.5, **hover(tips)),
        ]
        if np.isfinite(own).any():
            traces.append(line(x, values(own.clip(0) * scale - row), palette.ink, 1.25))
        at = {"y": _TALLEST - row, "xref": "paper", "yanchor": "bottom", "borderpad": 0}
        notes += [
            label(text(words.title(community, 22)), 0, xanchor="left", font={"color": palette.ink}, **at),
            label(f"peak {number(peak)}", 1, xanchor="right", **at),
        ]
    return figure(
        palette,
        traces,
        xaxis=time_axis(palette, nticks=5, range=[x[0], x[-1]] if len(x) > 1 else None),
        yaxis={"visible": False, "fixedrange": True, "range": [0.9 - len(named), 0.92]},
        annotations=notes,
        margin={"l": 0, "r": 0, "t": 24, "b": 8},
        hovermode="closest",
    )


def spectrum(view: View, words: NetworkWords) -> Figure:
    found, palette = words.network.communities, view.palette
    if not found.k:
        return message(palette, "Too few links for a spectrum.")
    eigenvalues = found.eigenvalues[: max(MOST_COMMUNITIES, found.k + 5)]
    ranks = np.arange(1, len(eigenvalues) + 1)
    kept = ranks <= found.k
    points = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": ranks.tolist(),
        "y": values(np.abs(eigenvalues)),
        "line": {"color": palette.grid, "width": 2},
        "marker": {
            "size": 8 if view.narrow else 10,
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
    if not found.clear and not words.network.options.communities:
        level = {"x0": 0, "x1": 1, "xref": "paper", "y0": STRONG, "y1": STRONG, "yref": "y", "layer": "below"}
        shapes.append(rule(0, palette.muted) | level)
        notes.append(label(str(STRONG), 1, STRONG, xref="paper", xanchor="right", yanchor="bottom"))
    lowest = max(np.floor(np.abs(eigenvalues).min() * 5) / 5 - 0.05, -0.05)
    return figure(
        palette,
        [points],
        xaxis=axis(
            palette,
            title={"text": "Eigenvalues, largest first"},
            showgrid=False,
            tickvals=[1, *ranks[4 :: 5 * (len(ranks) // 50 + 1)].tolist()],
        ),
        yaxis=axis(palette, title={"text": "Absolute value"}, range=[lowest, 1.1], dtick=0.2),
        shapes=shapes,
        annotations=notes,
    )


def degree_histogram(view: View, words: NetworkWords) -> Figure:
    degree, palette, chosen = words.network.graph.degree, view.palette, words.place_at(view.place)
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
        return {"dtick": 1} if most < 8 else {}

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
