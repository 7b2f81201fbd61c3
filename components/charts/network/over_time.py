"""How the communities change with the date: a column for each date, and ribbons between them."""

from collections import Counter
from itertools import pairwise

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers
from waveatlas.analytics.network.options import LATEST, NetworkOptions
from waveatlas.analytics.network.over_time import NOT_STARTED, History

from ...pages.view import View
from ...text.formats import day, shortened
from ...text.network.sentences import ISOLATED, NetworkWords
from ..look import Figure, Trace, area, axis, figure, hover, label, legend_below, line, text, values
from ..palette import faded

_ALONG = np.linspace(0, 1, 9)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)
_HALF = 0.06  # half a column's width
_GAPS = 0.22  # the share of the height that parts the communities


def with_shown(history: History, words: NetworkWords) -> History:
    """The history of the network's own places, with the network itself in place of the nearest date."""
    network = words.network
    dates, labels = history.dates.copy(), history.labels[:, network.profiles.rows]
    nearest = np.abs(dates - network.date).argmin()
    dates[nearest], labels[nearest] = network.date, network.labels
    return History(dates, labels)


def community_flows(view: View, words: NetworkWords, history: History) -> Figure:
    """`history` has been through `with_shown`. Every place keeps the colour that it has at the chosen date."""
    palette, now, chosen = view.palette, words.network.labels, words.place_at(view.place)
    colours = words.colours(palette)
    tops = [_stacked(labels, now) for labels in history.labels]
    ribbons: dict[int, list[Floats]] = {number: [] for number in np.unique(now)}
    columns: dict[int, list[Floats]] = {number: [] for number in np.unique(now)}
    for at, (labels, top) in enumerate(zip(history.labels, tops, strict=True)):
        for (then, number), size in Counter(zip(labels.tolist(), now.tolist(), strict=True)).items():
            if then != NOT_STARTED:
                columns[number].append(
                    _band(at - _HALF, at + _HALF, top[then, number], top[then, number], size, len(_ALONG) - 1)
                )
    for at, (before, after) in enumerate(pairwise(history.labels)):
        leaving, arriving = dict(tops[at]), dict(tops[at + 1])
        flows = Counter(zip(before.tolist(), after.tolist(), now.tolist(), strict=True))
        for (old, new, number), size in sorted(flows.items(), key=lambda flow: (-flow[0][0], -flow[0][1])):
            if NOT_STARTED not in (old, new):
                ribbons[number].append(
                    _band(at + _HALF, at + 1 - _HALF, leaving[old, number], arriving[new, number], size)
                )
                leaving[old, number] += size
                arriving[new, number] += size

    names = {each.number: text(words.title(each, 9 if view.narrow else 20)) for each in words.coloured(palette)} | {
        0: ISOLATED
    }
    traces = [
        _filled(bands, faded(colours[number], 0.3), showlegend=False) for number, bands in ribbons.items() if bands
    ]
    for number in sorted(columns, key=lambda number: number or np.inf):
        traces.append(_filled(columns[number], colours[number], name=names.get(number, ""), showlegend=number in names))
    traces.append(_targets(view, words, history, tops))
    notes = []
    if chosen is not None:
        steps = [
            (at, top[labels[chosen], now[chosen]] + ((labels == labels[chosen]) & (now == now[chosen])).sum() / 2)
            for at, (labels, top) in enumerate(zip(history.labels, tops, strict=True))
            if labels[chosen] != NOT_STARTED
        ]
        traces += _path(view, steps)
        name = f"<b>{text(shortened(words.names[chosen], 24))}</b>"
        style = {"font": {"color": palette.ink}, "bgcolor": faded(palette.surface, 0.85), "yshift": 15}
        notes.append(label(name, *steps[-1], xanchor="right" if steps[-1][0] else "left", **style))

    ticks = [day(date, short=True).split(" ") for date in history.dates]
    short = history.dates[-1] - history.dates[0] < np.timedelta64(300, "D")
    texts = [
        "<br>".join(parts if view.narrow and short else parts[1:] if view.narrow else [" ".join(parts[:2]), parts[2]])
        for parts in ticks
    ]
    shown = int(np.flatnonzero(history.dates == words.network.date)[0])
    texts[shown] = f'<span style="color:{palette.ink}"><b>{texts[shown]}</b></span>'
    band = {"type": "rect", "x0": shown - 0.2, "x1": shown + 0.2, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    return figure(
        palette,
        traces,
        xaxis=axis(
            palette,
            tickvals=list(range(len(texts))),
            ticktext=texts,
            tickangle=0,
            side="top",
            showgrid=False,
            range=[-0.35, len(texts) - 0.65],
        ),
        yaxis={"visible": False, "fixedrange": True, "range": [len(now) * (1.03 + _GAPS), -0.04 * len(now)]},
        shapes=[band | {"fillcolor": faded(palette.muted, 0.12), "line": {"width": 0}}],
        annotations=notes,
        **legend_below(palette),
        margin={"l": 0, "r": 0, "t": 64 if view.narrow else 40, "b": 0},
        hovermode="closest",
        hoverdistance=60,
    )


def _stacked(labels: Integers, now: Integers) -> dict[tuple[int, int], float]:
    """The top of each part of a column, by its community then and at the chosen date. The highest rates are on top."""
    parts = Counter(zip(labels.tolist(), now.tolist(), strict=True))
    gap = _GAPS * len(now) / max(len(set(labels.tolist()) - {NOT_STARTED}) - 1, 1)
    tops, height, last = {}, 0.0, labels.max()
    for then, number in sorted(parts, reverse=True):
        height += gap * (then != last)
        tops[then, number], height, last = height, height + parts[then, number], then
    return tops


def _band(left: float, right: float, start: float, stop: float, size: int, stride: int = 1) -> Floats:
    """(points, 2): the outline of a ribbon, and then a gap."""
    edge = np.column_stack([left + (right - left) * _ALONG, start + (stop - start) * _EASED])[::stride]
    return np.vstack([edge, edge[::-1] + np.array([0, size]), [np.nan, np.nan]])


def _filled(bands: list[Floats], colour: str, **more: object) -> Trace:
    x, y = np.vstack(bands).T
    return area(values(x, 3), values(y, 1), colour, **more)


def _path(view: View, steps: list[tuple[int, float]]) -> list[Trace]:
    """The chosen place's way through the columns."""
    legs = [_band(a + _HALF, b - _HALF, start, stop, 0)[: len(_ALONG)] for (a, start), (b, stop) in pairwise(steps)]
    x, y = np.vstack([steps[0], *legs, steps[-1]]).T
    ink, surface = view.palette.ink, view.palette.surface
    marker = {"color": ink, "size": 8, "line": {"color": surface, "width": 1.5}}
    return [
        line(values(x), values(y), ink, 2, showlegend=False),
        line(
            [at for at, _ in steps],
            [float(top) for _, top in steps],
            ink,
            mode="markers",
            marker=marker,
            showlegend=False,
        ),
    ]


def _targets(view: View, words: NetworkWords, history: History, tops: list[dict[tuple[int, int], float]]) -> Trace:
    """An invisible point in each community, which names its members and, when clicked, moves to its date."""
    parameter = "date" if view.options(NetworkOptions).until == LATEST else "until"
    x, y, tips, clicks = [], [], [], []
    for at, (date, labels, top) in enumerate(zip(history.dates, history.labels, tops, strict=True)):
        for then in np.unique(labels[labels != NOT_STARTED]).tolist():
            members = words.among(labels == then)
            x.append(at)
            y.append(min(height for (own, _), height in top.items() if own == then) + len(members) / 2)
            name = f"community {then}" if then else "isolated"
            tips.append(f"<b>{day(date, short=True)}: {name}</b><br>{text(words.some(members))}")
            clicks.append(f"{parameter}={date}")
    invisible = {"mode": "markers", "marker": {"opacity": 0}, "showlegend": False}
    return {"type": "scatter", "x": x, "y": y, "customdata": clicks, **invisible, **hover(tips)}
