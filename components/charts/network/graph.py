"""The network drawn as dots and lines, and its communities on the map. `chosen` is a position in the network."""

from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers
from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.network.graph import Graph
from waveatlas.analytics.phrases import counted

from ...text.groups.names import WHY_GREY
from ...text.network.sentences import ISOLATED, SMALLER, NetworkWords
from ..base_map import BaseMap
from ..category_map import Category, category_map
from ..look import Figure, Look, Trace, figure, hover, label, legend_below, line, place_link, text, values
from ..palette import faded, ink_on
from .colours import coloured, community_colours, legend_name
from .names import name_trace

_ALL_DRAWN = 250  # links: more make a tangle
_STRONGEST = 3  # links drawn for each place, if there are too many to draw all
_MANY_OWN = 30  # links of the chosen place, from which they are drawn fainter
_INK, _NARROW_INK = 185, 110  # a dot's diameter times the root of their number, so that they cover the same area
_SMALLEST_DOT, _LARGEST_DOT = 4, 18  # pixels
_MARGIN = 0.06  # around the dots, as a share of the picture
_CAPTION_HEIGHT = -0.075  # between the large pieces and the rows below them


def drawn_links(graph: Graph) -> Integers:
    """All the links or, if they would make a tangle, each place's strongest."""
    if len(graph.links) <= _ALL_DRAWN:
        return graph.links
    kept = np.zeros_like(graph.linked)
    strongest = np.argsort(-graph.weights, axis=1, kind="stable")[:, :_STRONGEST]
    np.put_along_axis(kept, strongest, True, axis=1)
    return np.argwhere(np.triu((kept | kept.T) & graph.linked))


def graph_caption(words: NetworkWords) -> str:
    """What `network_graph` shows, and what it leaves undrawn."""
    links = len(words.network.graph.links)
    sentences = [f"Each dot is a {words.noun}, and a line joins two that ran alike."]
    if len(words.communities) > 1:
        sentences.append("Communities are spaced apart for clarity.")
    if links > _ALL_DRAWN:
        sentences.append(f"Of {links:,} links, each dot’s {_STRONGEST} strongest are drawn, and all of a chosen one’s.")
    return " ".join(sentences)


def network_graph(words: NetworkWords, chosen: int | None, look: Look) -> Figure:
    spots, palette = words.network.positions, look.palette
    ink = _NARROW_INK if look.narrow else _INK
    size = float(np.clip(ink / np.sqrt(len(spots)), _SMALLEST_DOT, _LARGEST_DOT))
    large = [each.members for each in coloured(words, palette) if len(each.members) > 2]
    hubs = np.array([_middle(spots, members, chosen) for members in large], dtype=int)

    low = np.array([0, spots[:, 1].min()]) - _MARGIN
    high = np.array([1 + _MARGIN, 1 + _MARGIN if spots[:, 1].max() > 0 else 0])
    names = name_trace(words, chosen, look, shares=(spots - low) / (high - low), hubs=hubs, dot_size=size)
    notes = []
    if (spots[:, 1] < 0).any():
        notes.append(label(f"Pairs and isolated {words.nouns}", 0, _CAPTION_HEIGHT, xref="paper", xanchor="left"))
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        palette,
        [*_links(words, chosen, look), *_dots(words, chosen, look, hubs, size), names],
        xaxis=hidden | {"range": [low[0], high[0]]},
        yaxis=hidden | {"range": [low[1], high[1]]},
        annotations=notes,
        **legend_below(palette),
        margin=dict.fromkeys("lrtb", 0),
        hovermode="closest",
    )


def community_map(words: NetworkWords, base: BaseMap, row: int | None, look: Look) -> Figure:
    """The place in the dataset's `row` is outlined."""
    network, palette = words.network, look.palette
    colours, named = community_colours(words, palette), coloured(words, palette)
    categories = [Category(legend_name(words, each, look), colours[each.number], str(each.number)) for each in named]
    smaller, isolated, left_out = range(len(named), len(named) + 3)
    categories += [
        Category(SMALLER, palette.categories[-1]),
        Category(ISOLATED, palette.silent),
        Category("Left out", palette.colour(WHY_GREY[Status.NO_DATA])),
    ]
    by_number = {each.number: at for at, each in enumerate(named)} | {0: isolated}
    names = network.dataset.places["name"].tolist()
    classes = np.full(len(names), left_out)
    classes[network.profiles.rows] = [by_number.get(number, smaller) for number in network.labels]
    hovers = dict(zip(network.profiles.rows.tolist(), _hovers(words), strict=True))
    hovers |= {at: f"<b>{text(names[at])}</b><br>Left out. {text(why)}" for at, why in network.left_out.items()}
    return category_map(base, classes, categories, [hovers[at] for at in range(len(names))], row, look)


def _links(words: NetworkWords, chosen: int | None, look: Look) -> list[Trace]:
    graph, spots = words.network.graph, words.network.positions

    def threads(links: Integers, colour: str, width: float) -> Trace:
        gaps = np.full((len(links), 1, 2), np.nan)
        ends = np.concatenate([spots[links], gaps], axis=1)
        return line(values(ends[..., 0], 3), values(ends[..., 1], 3), colour, width, showlegend=False)

    traces = [threads(drawn_links(graph), faded(look.palette.muted, 0.3), 0.8)]
    if chosen is not None:
        own = graph.links[(graph.links == chosen).any(axis=1)]
        traces.append(threads(own, faded(look.palette.ink, 0.85 if len(own) < _MANY_OWN else 0.4), 1.3))
    return traces


def _dots(words: NetworkWords, chosen: int | None, look: Look, hubs: Integers, size: float) -> list[Trace]:
    """A trace for each entry of the legend, then the `hubs` that bear the communities' numbers, then the chosen."""
    network, palette = words.network, look.palette
    spots, labels, hovers = network.positions, network.labels, _hovers(words)
    colours, named = community_colours(words, palette), coloured(words, palette)
    clicks = [place_link(network.dataset, row) for row in network.profiles.rows]

    def dots(places: Integers, colour: Any, diameter: float, edge: str = palette.surface, width: float = 1) -> Trace:
        return {
            "type": "scatter",
            "mode": "markers",
            "x": values(spots[places, 0], 3),
            "y": values(spots[places, 1], 3),
            "marker": {"color": colour, "size": diameter, "opacity": 1, "line": {"color": edge, "width": width}},
            "customdata": [clicks[place] for place in places],
            **hover([hovers[place] for place in places]),
        }

    traces = [
        dots(each.members, colours[each.number], size) | {"name": text(legend_name(words, each, look))}
        for each in named
    ]
    smaller = words.among(~np.isin(labels, [0, *(each.number for each in named)]))
    if len(smaller):
        traces.append(dots(smaller, palette.categories[-1], size * 0.8) | {"name": SMALLER})
    if len(isolated := np.flatnonzero(labels == 0)):
        traces.append(dots(isolated, palette.surface, size * 0.85, palette.silent, 1.5) | {"name": ISOLATED})

    fills = [colours[number] for number in labels[hubs]]
    font = {"color": [ink_on(fill) for fill in fills], "size": 11 if look.narrow else 13, "weight": 700}
    numbers = {"mode": "markers+text", "text": labels[hubs].astype(str).tolist(), "textfont": font, "showlegend": False}
    traces.append(dots(hubs, fills, max(size + 4, 17 if look.narrow else 22), width=1.5) | numbers)
    if chosen is not None:
        ringed = dots(np.array([chosen]), colours[labels[chosen]], size + 6, palette.ink, 2.5)
        traces.append(ringed | {"showlegend": False})
    return traces


def _hovers(words: NetworkWords) -> list[str]:
    graph, hovers = words.network.graph, []
    for place, degree in enumerate(graph.degree.tolist()):
        links = counted(degree, "link") if degree else "no link"
        name, closest = text(words.names[place]), text(words.names[graph.closest[place]])
        hovers.append(f"<b>{name}</b><br>{words.standing(place)}, {links}<br>Most like {closest}")
    return hovers


def _middle(spots: Floats, members: Integers, chosen: int | None) -> int:
    """The member nearest the middle of its community, other than the chosen place."""
    others = members[members != chosen]
    from_middle = np.linalg.norm(spots[others] - np.median(spots[members], axis=0), axis=1)
    return int(others[from_middle.argmin()])
