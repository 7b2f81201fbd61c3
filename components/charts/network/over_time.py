"""How the communities change with the date: a column for each date, and ribbons between them.

Every place keeps the colour of its community *now*, at the network's own date. A *part* of a column is the places
that share both a community then and one now. Heights are in places, from the top.
"""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from waveatlas.analytics.arrays import Days, Floats, Integers
from waveatlas.analytics.network.history import ABSENT, CommunityHistory

from ...text.formats import day, shortened
from ...text.network.sentences import ISOLATED, NetworkWords
from ..look import ALONG, Figure, Look, Trace, area, axis, eased, figure, hover, label, legend_below, line, text, values
from ..palette import faded
from .colours import coloured, community_colours, legend_name

Tops = dict[tuple[int, int], float]  # of a column's parts, by their community then and now
_HALF = 0.06  # half a column's width
_GAPS = 0.22  # the share of the height that parts the communities
_NEEDS_DAYS = np.timedelta64(300, "D")  # Over a shorter time, two columns may fall in one month.


def community_flows(
    words: NetworkWords, over_time: CommunityHistory, chosen: int | None, look: Look, *, parameter: str = "date"
) -> Figure:
    """`over_time` is `around` the network. A click on a column sets the URL's `parameter` to its date."""
    palette, now = look.palette, words.network.labels
    colours = community_colours(words, palette)
    tops = [_stacked(labels, now) for labels in over_time.labels]
    names = {each.number: text(legend_name(words, each, look)) for each in coloured(words, palette)} | {0: ISOLATED}

    ribbons, blocks = _ribbons(over_time.labels, now, tops), _blocks(over_time.labels, now, tops)
    traces = [_filled(outlines, faded(colours[number], 0.3), showlegend=False) for number, outlines in ribbons.items()]
    for number in sorted(blocks, key=lambda number: (number == 0, number)):
        traces.append(_filled(blocks[number], colours[number], name=names.get(number, ""), showlegend=number in names))
    traces.append(_targets(words, over_time, tops, parameter))
    notes = []
    if chosen is not None:
        steps = _steps(over_time.labels, now, tops, chosen)
        traces += _path(steps, look)
        name = f"<b>{text(shortened(words.names[chosen], 24))}</b>"
        style = {"font": {"color": palette.ink}, "bgcolor": faded(palette.surface, 0.85), "yshift": 15}
        last_column, height = steps[-1]
        notes.append(label(name, last_column, height, xanchor="right" if last_column else "left", **style))

    ticks = _ticks(over_time.dates, look)
    shown = int(np.searchsorted(over_time.dates, words.network.date))
    ticks[shown] = f'<span style="color:{palette.ink}"><b>{ticks[shown]}</b></span>'
    band = {"type": "rect", "x0": shown - 0.2, "x1": shown + 0.2, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    return figure(
        palette,
        traces,
        xaxis=axis(
            palette,
            tickvals=list(range(len(ticks))),
            ticktext=ticks,
            tickangle=0,
            side="top",
            showgrid=False,
            range=[-0.35, len(ticks) - 0.65],
        ),
        yaxis={"visible": False, "fixedrange": True, "range": [len(now) * (1.03 + _GAPS), -0.04 * len(now)]},
        shapes=[band | {"fillcolor": faded(palette.muted, 0.12), "line": {"width": 0}}],
        annotations=notes,
        **legend_below(palette),
        margin={"l": 0, "r": 0, "t": 64 if look.narrow else 40, "b": 0},
        hovermode="closest",
        hoverdistance=60,
    )


def _ticks(days: Days, look: Look) -> list[str]:
    """On a phone each word has a line, and the day of the month is left out unless it is needed."""
    parts = [day(date, short=True).split(" ") for date in days]
    if not look.narrow:
        return [f"{number} {month}<br>{year}" for number, month, year in parts]
    if days[-1] - days[0] < _NEEDS_DAYS:
        return ["<br>".join(each) for each in parts]
    return [f"{month}<br>{year}" for _, month, year in parts]


def _sizes(*labels: Integers) -> Counter[tuple[int, ...]]:
    """How many places have each combination of labels."""
    return Counter(zip(*(each.tolist() for each in labels), strict=True))


def _stacked(labels: Integers, now: Integers) -> Tops:
    """The highest levels are on top."""
    communities = len(np.unique(labels[labels != ABSENT]))
    gap = _GAPS * len(now) / max(communities - 1, 1)
    tops: Tops = {}
    height, previous = 0.0, labels.max()
    for (then, number), size in sorted(_sizes(labels, now).items(), reverse=True):
        if then != previous:
            height += gap
        tops[then, number] = height
        height += size
        previous = then
    return tops


def _blocks(columns: Integers, now: Integers, tops: list[Tops]) -> dict[int, list[Floats]]:
    """The outline of every part, by its community now."""
    outlines = defaultdict(list)
    for at, labels in enumerate(columns):
        for (then, number), size in _sizes(labels, now).items():
            if then != ABSENT:
                top = tops[at][then, number]
                outlines[number].append(_outline(np.array([[at - _HALF, top], [at + _HALF, top]]), size))
    return outlines


def _ribbons(columns: Integers, now: Integers, tops: list[Tops]) -> dict[int, list[Floats]]:
    """The outline of every flow from a part to a part of the next column, by its community now."""
    outlines = defaultdict(list)
    for at, (before, after) in enumerate(pairwise(columns)):
        leaving, arriving = dict(tops[at]), dict(tops[at + 1])
        for (old, new, number), size in sorted(_sizes(before, after, now).items(), reverse=True):
            if ABSENT not in (old, new):
                edge = _edge(at, at + 1, leaving[old, number], arriving[new, number])
                outlines[number].append(_outline(edge, size))
                leaving[old, number] += size
                arriving[new, number] += size
    return outlines


def _edge(left: int, right: int, start: float, stop: float) -> Floats:
    """(points, 2): from a height on one column to a height on another."""
    return np.column_stack([left + _HALF + (right - left - 2 * _HALF) * ALONG, eased(start, stop)])


def _outline(edge: Floats, size: int) -> Floats:
    """Along the upper edge, back along the lower, and then a gap."""
    return np.vstack([edge, edge[::-1] + np.array([0, size]), [np.nan, np.nan]])


def _filled(outlines: list[Floats], colour: str, **more: object) -> Trace:
    x, y = np.vstack(outlines).T
    return area(values(x, 3), values(y, 1), colour, **more)


def _steps(columns: Integers, now: Integers, tops: list[Tops], chosen: int) -> list[tuple[int, float]]:
    """Each column that the chosen place is in, and the middle of its part there."""
    steps = []
    for at, labels in enumerate(columns):
        if labels[chosen] != ABSENT:
            size = int(((labels == labels[chosen]) & (now == now[chosen])).sum())
            steps.append((at, tops[at][labels[chosen], now[chosen]] + size / 2))
    return steps


def _path(steps: list[tuple[int, float]], look: Look) -> list[Trace]:
    legs = [_edge(left, right, start, stop) for (left, start), (right, stop) in pairwise(steps)]
    x, y = np.vstack([steps[0], *legs, steps[-1]]).T
    columns, heights = np.transpose(steps)
    ink = look.palette.ink
    marker = {"color": ink, "size": 8, "line": {"color": look.palette.surface, "width": 1.5}}
    return [
        line(values(x), values(y), ink, 2, showlegend=False),
        line(values(columns), values(heights), ink, mode="markers", marker=marker, showlegend=False),
    ]


def _targets(words: NetworkWords, over_time: CommunityHistory, tops: list[Tops], parameter: str) -> Trace:
    """An invisible point in each community, which names its members and, when clicked, moves to its date."""
    x, y, tips, clicks = [], [], [], []
    for at, (date, labels) in enumerate(zip(over_time.dates, over_time.labels, strict=True)):
        for then in np.unique(labels[labels != ABSENT]).tolist():
            members = words.among(labels == then)
            top = min(height for (community, _), height in tops[at].items() if community == then)
            name = f"community {then}" if then else "isolated"
            x.append(at)
            y.append(top + len(members) / 2)
            tips.append(f"<b>{day(date, short=True)}: {name}</b><br>{text(words.some(members))}")
            clicks.append(f"{parameter}={date}")
    invisible = {"mode": "markers", "marker": {"opacity": 0}, "showlegend": False}
    return {"type": "scatter", "x": x, "y": y, "customdata": clicks, **invisible, **hover(tips)}
