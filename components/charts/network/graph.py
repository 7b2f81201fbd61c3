"""The network drawn as dots and lines, and its communities on the map."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers
from waveatlas.analytics.network.features import MOST_PLACES
from waveatlas.analytics.phrases import plural

from ...pages.view import View
from ...text.formats import shortened
from ...text.network.sentences import ISOLATED, SMALLER, NetworkWords
from ..category_map import Category, group_map
from ..look import Figure, Trace, figure, hover, label, legend_below, line, text, values
from ..palette import faded, ink_on

STRONGEST = 3  # links drawn for each place, if there are too many to draw all
_ALL_DRAWN = 250
_FEW_LOOSE = 16
_LETTER, _LINE = 6.4, 15  # the room that a name needs, in pixels
_SIDES = {"top center": (0, 1), "bottom center": (0, -1), "middle right": (1, 0), "middle left": (-1, 0)}


def drawn_links(words: NetworkWords) -> Integers:
    """All the links or, if they would make a tangle, each place's strongest."""
    graph = words.network.graph
    if len(graph.links) <= _ALL_DRAWN:
        return graph.links
    kept = np.zeros_like(graph.linked)
    np.put_along_axis(kept, np.argsort(-graph.weights, axis=1, kind="stable")[:, :STRONGEST], True, axis=1)
    return np.argwhere(np.triu((kept | kept.T) & graph.linked))


def network_graph(view: View, words: NetworkWords) -> Figure:
    network, palette = words.network, view.palette
    spots, labels, colours = network.positions, network.labels, words.colours(palette)
    chosen, tips = words.place_at(view.place), _hovers(words)
    size = float(np.clip((110 if view.narrow else 185) / np.sqrt(len(labels)), 4, 18))

    def threads(links: Integers, colour: str, width: float) -> Trace:
        ends = np.concatenate([spots[links], np.full((len(links), 1, 2), np.nan)], axis=1)
        return line(values(ends[..., 0], 3), values(ends[..., 1], 3), colour, width, showlegend=False)

    def dots(places: Integers, **more: Any) -> Trace:
        clicks = [view.link("place", row) for row in network.profiles.rows[places]]
        where = {"x": values(spots[places, 0], 3), "y": values(spots[places, 1], 3), "customdata": clicks}
        return {"type": "scatter", "mode": "markers", **where, **hover([tips[place] for place in places]), **more}

    def marker(colour: Any, diameter: float, edge: str = palette.surface, width: float = 1) -> dict[str, Any]:
        return {"color": colour, "size": diameter, "opacity": 1, "line": {"color": edge, "width": width}}

    traces = [threads(drawn_links(words), faded(palette.muted, 0.3), 0.8)]
    if chosen is not None:
        own = network.graph.links[(network.graph.links == chosen).any(axis=1)]
        traces.append(threads(own, faded(palette.ink, 0.85 if len(own) < 30 else 0.4), 1.3))
    named = words.coloured(palette)
    traces += [
        dots(
            each.members,
            name=text(words.title(each, 9 if view.narrow else 20)),
            marker=marker(colours[each.number], size),
        )
        for each in named
    ]
    smaller = words.among(~np.isin(labels, [0, *(each.number for each in named)]))
    if len(smaller):
        traces.append(dots(smaller, name=SMALLER, marker=marker(palette.categories[-1], size * 0.8)))
    if not labels.all():
        hollow = marker(palette.surface, size * 0.85, palette.silent, 1.5)
        traces.append(dots(np.flatnonzero(labels == 0), name=ISOLATED, marker=hollow))

    hubs = np.array([_middle(spots, each.members, chosen) for each in named if len(each.members) > 2], dtype=int)
    fills = [colours[number] for number in labels[hubs]]
    font = {"color": [ink_on(fill) for fill in fills], "size": 11 if view.narrow else 13, "weight": 700}
    badge = marker(fills, max(size + 4, 17 if view.narrow else 22), width=1.5)
    traces.append(
        dots(
            hubs,
            mode="markers+text",
            text=labels[hubs].astype(str).tolist(),
            textfont=font,
            marker=badge,
            showlegend=False,
        )
    )
    if chosen is not None:
        ring = marker(colours[labels[chosen]], size + 6, palette.ink, 2.5)
        traces.append(dots(np.array([chosen]), marker=ring, showlegend=False))

    below = bool((spots[:, 1] < 0).any())
    top = 1.06 if spots[:, 1].max() > 0 else 0
    box = np.array([[-0.05, spots[:, 1].min() - 0.07], [1.05, top]])
    traces.append(_names(view, words, (spots - box[0]) / (box[1] - box[0]), hubs, size))
    caption = label("Pairs and isolated " + words.nouns, 0, -0.075, xref="paper", xanchor="left")
    return figure(
        palette,
        traces,
        xaxis={"visible": False, "fixedrange": True, "range": box[:, 0].tolist()},
        yaxis={"visible": False, "fixedrange": True, "range": box[:, 1].tolist()},
        annotations=[caption] * below,
        **legend_below(palette),
        margin=dict.fromkeys("lrtb", 0),
        hovermode="closest",
    )


def community_map(view: View, words: NetworkWords) -> Figure:
    network, palette = words.network, view.palette
    colours, named = words.colours(palette), words.coloured(palette)
    absent = f"No {words.metric} yet" if len(network.labels) < MOST_PLACES else "Not in the network"
    categories = [
        Category(words.title(each, 9 if view.narrow else 20), colours[each.number], str(each.number)) for each in named
    ]
    categories += [
        Category(SMALLER, palette.categories[-1]),
        Category(ISOLATED, palette.silent),
        Category(absent, palette.colour("No first record to line up on")),
    ]
    by_number = {each.number: at for at, each in enumerate(named)} | {0: len(named) + 1}
    classes = np.full(len(view.words.names), len(named) + 2)
    classes[network.profiles.rows] = [by_number.get(number, len(named)) for number in network.labels]
    tips = dict(zip(network.profiles.rows.tolist(), _hovers(words), strict=True))
    hovers = [tips.get(row) or f"<b>{text(name)}</b><br>{text(absent)}" for row, name in enumerate(view.words.names)]
    return group_map(view, classes, categories, hovers)


def _hovers(words: NetworkWords) -> list[str]:
    graph = words.network.graph
    return [
        f"<b>{text(name)}</b><br>{words.standing(place)}, {degree or 'no'} {plural('link', degree or 1)}<br>Most "
        f"like {text(words.names[graph.closest[place]])}"
        for place, (name, degree) in enumerate(zip(words.names, graph.degree.tolist(), strict=True))
    ]


def _middle(spots: Floats, members: Integers, chosen: int | None) -> int:
    """The member nearest the middle of its community, whose dot bears the community's number."""
    others = members[members != chosen]
    return int(others[np.linalg.norm(spots[others] - np.median(spots[members], axis=0), axis=1).argmin()])


def _names(view: View, words: NetworkWords, shares: Floats, hubs: Integers, size: float) -> Trace:
    """As many names as fit without touching, the most wanted first. `shares` are positions across the chart."""
    network, chosen = words.network, words.place_at(view.place)
    canvas = np.array([330, 370] if view.narrow else [640, 520])  # the smallest that the stylesheet gives
    pixels = shares * canvas
    wanted = [] if chosen is None else [chosen, *network.graph.nearest(chosen)[: min(network.graph.degree[chosen], 5)]]
    sure = len(wanted)
    wanted += [each.members[0] for each in words.coloured(view.palette)]
    loose = words.among(network.positions[:, 1] < 0).tolist()
    crowded = set(loose if len(loose) > _FEW_LOOSE else []) - {chosen}  # A name there could be any dot's.
    wanted = [place for place in dict.fromkeys([*wanted, *loose, *words.by_size[:150]]) if place not in crowded]
    taken = [np.array([*pixels[place], 11, 11]) for place in [*hubs, *wanted[: min(sure, 1)]]]  # middles and half sizes
    shown: dict[int, tuple[str, str]] = {}
    for at, place in enumerate(wanted):
        name = shortened(words.names[place], 18)
        half = np.array([len(name) * _LETTER * (1.2 if place == chosen else 1), _LINE]) / 2
        gap = 12 if place in hubs or place == chosen else size / 2 + 2
        options = []
        for side, direction in _SIDES.items():
            middle, boxes = pixels[place] + direction * (half + gap), np.array(taken).reshape(-1, 4)
            touches = (np.abs(boxes[:, :2] - middle) < boxes[:, 2:] + half).all(axis=1).any()
            if not touches and (middle >= half).all() and (middle + half <= canvas).all():
                covered = int((np.abs(pixels - middle) < half + size / 2 - 2).all(axis=1).sum())
                options.append((covered, side, middle))
        if options:
            covered, side, middle = min(options, key=lambda option: option[0])
            if at < sure or covered <= (2 if at < sure + 16 else 0):
                taken.append(np.array([*middle, *half]))
                shown[place] = side, f"<b>{text(name)}</b>" if place == chosen else text(name)
        if len(shown) >= (16 if view.narrow else 52):
            break
    places = list(shown)
    halo = ", ".join(f"{x}px {y}px 1px {view.palette.surface}" for x in (-1, 0, 1) for y in (-1, 0, 1))
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": values(network.positions[places, 0], 3),
        "y": values(network.positions[places, 1], 3),
        "marker": {
            "color": "rgba(0,0,0,0)",
            "size": [20 if place in hubs or place == chosen else size for place in places],
            "line": {"width": 0},
        },
        "text": [name for _, name in shown.values()],
        "textposition": [side for side, _ in shown.values()],
        "textfont": {
            "color": view.palette.ink,
            "size": [13 if place == chosen else 11 for place in places],
            "shadow": halo,
        },
        "hoverinfo": "skip",
        "showlegend": False,
    }
