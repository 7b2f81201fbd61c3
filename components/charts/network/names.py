"""Write as many names beside the network's dots as fit without touching, the most wanted first."""

from dataclasses import dataclass

import numpy as np

from waveatlas.analytics.arrays import Floats, Integers

from ...text.formats import shortened
from ...text.network.sentences import NetworkWords
from ..look import CLEAR, Look, Trace, text, values
from .colours import coloured

# Sizes are in pixels.
_CANVAS, _NARROW_CANVAS = (640, 520), (330, 370)  # the smallest that the stylesheet gives
_LETTER, _BOLD_LETTER, _LINE = 6.4, 7.7, 15
_BIG_DOT = 20  # of a hub or the chosen place
_CLEARANCE = 2  # between a dot and its name
_SIDES = {"top center": (0, 1), "bottom center": (0, -1), "middle right": (1, 0), "middle left": (-1, 0)}
_NAME_ROOM = 18  # characters
_MOST_NAMES, _MOST_NARROW_NAMES = 52, 16
_MOST_TRIED = 150  # of the most populous: by then the picture is full
_NEIGHBOURS = 5  # of the chosen place, which are named whatever dots that covers
_FAVOURED, _MOST_COVERED = 16, 2  # So many further names may each cover so many dots. The rest may cover none.
_FEW_LOOSE = 16  # With more dots in the rows below, a name there could be any dot's.


@dataclass(frozen=True, eq=False)
class _Box:
    middle: Floats
    half: Floats  # of its width and height


def name_trace(
    words: NetworkWords, chosen: int | None, look: Look, *, shares: Floats, hubs: Integers, dot_size: float
) -> Trace:
    """`shares` are the dots' positions across the chart, from 0 to 1."""
    canvas = np.array(_NARROW_CANVAS if look.narrow else _CANVAS)
    pixels = shares * canvas
    big = hubs.tolist() if chosen is None else [*hubs.tolist(), chosen]
    sizes = np.full(len(pixels), dot_size)
    sizes[big] = _BIG_DOT
    taken = [_Box(pixels[place], np.full(2, _BIG_DOT / 2)) for place in big]

    needed = _needed(words, chosen)
    names, sides = {}, []
    for turn, place in enumerate(dict.fromkeys([*needed, *_others(words, look)])):
        name = shortened(words.names[place], _NAME_ROOM)
        half = np.array([len(name) * (_BOLD_LETTER if place == chosen else _LETTER), _LINE]) / 2
        offset = half + sizes[place] / 2 + _CLEARANCE
        boxes = {side: _Box(pixels[place] + direction * offset, half) for side, direction in _SIDES.items()}
        covered = {side: _covered(box, pixels, dot_size) for side, box in boxes.items() if _is_free(box, taken, canvas)}
        if not covered:
            continue
        side = min(covered, key=covered.__getitem__)
        allowed = _MOST_COVERED if turn < len(needed) + _FAVOURED else 0
        if place in needed or covered[side] <= allowed:
            taken.append(boxes[side])
            names[place] = f"<b>{text(name)}</b>" if place == chosen else text(name)
            sides.append(side)
        if len(names) >= (_MOST_NARROW_NAMES if look.narrow else _MOST_NAMES):
            break

    places, palette = list(names), look.palette
    halo = ", ".join(f"{x}px {y}px 1px {palette.surface}" for x in (-1, 0, 1) for y in (-1, 0, 1))
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": values(words.network.positions[places, 0], 3),
        "y": values(words.network.positions[places, 1], 3),
        "marker": {"color": CLEAR, "size": sizes[places].tolist(), "line": {"width": 0}},
        "text": list(names.values()),
        "textposition": sides,
        "textfont": {"color": palette.ink, "size": [13 if place == chosen else 11 for place in places], "shadow": halo},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _needed(words: NetworkWords, chosen: int | None) -> list[int]:
    """The chosen place and its closest neighbours."""
    if chosen is None:
        return []
    graph = words.network.graph
    return [chosen, *graph.nearest(chosen)[: min(graph.degree[chosen], _NEIGHBOURS)].tolist()]


def _others(words: NetworkWords, look: Look) -> list[int]:
    """Those that the communities are named after, those in the rows below, and then the most populous."""
    leaders = [int(each.members[0]) for each in coloured(words, look.palette)]
    loose = words.among(words.network.positions[:, 1] < 0).tolist()
    crowded = set(loose) if len(loose) > _FEW_LOOSE else set()
    return [place for place in (*leaders, *loose, *words.by_size[:_MOST_TRIED].tolist()) if place not in crowded]


def _is_free(box: _Box, taken: list[_Box], canvas: Integers) -> bool:
    if (box.middle < box.half).any() or (box.middle + box.half > canvas).any():
        return False
    middles = np.reshape([other.middle for other in taken], (-1, 2))
    halves = np.reshape([other.half for other in taken], (-1, 2))
    touches = (np.abs(middles - box.middle) < halves + box.half).all(axis=1)
    return not touches.any()


def _covered(box: _Box, pixels: Floats, dot_size: float) -> int:
    """How many dots the box would lie over."""
    return int((np.abs(pixels - box.middle) < box.half + dot_size / 2 - _CLEARANCE).all(axis=1).sum())
