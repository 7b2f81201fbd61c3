"""The charts of peers for a notebook."""

import plotly.graph_objects as go

from waveatlas.analytics.peers.result import Peers

from ...text.peers.sentences import PeerWords
from ..base_map import BaseMap
from ..notebook import look_of, place_row, titled
from .layout import group_layout, group_map


def peers(result: Peers, *, place: str | None = None, theme: str = "light") -> go.Figure:
    """The places as the second layer lays them out, coloured by their group of peers.

    Args:
        result: From `find_peers`, whose `totals_to` chooses the date.
        place: A name or code, which is pointed out.
        theme: "light" or "dark".
    """
    words, look = PeerWords(result), look_of(theme)
    row = place_row(words.dataset, place)
    chart = group_layout(words, result.position(row), look)
    return titled(chart, words.headline(row), f"{words.basis()} {words.layout_note()}", look, height=560)


def peers_map(result: Peers, *, place: str | None = None, theme: str = "light") -> go.Figure:
    """The groups of peers on the map.

    Args:
        result: From `find_peers`, whose `totals_to` chooses the date.
        place: A name or code, whose own group is shown against the rest.
        theme: "light" or "dark".
    """
    words, look = PeerWords(result), look_of(theme)
    row = place_row(words.dataset, place)
    chart = group_map(words, BaseMap.of(words.dataset), row, look)
    return titled(chart, words.headline(row), words.basis(), look, height=480)
