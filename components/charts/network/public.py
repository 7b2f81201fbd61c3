"""The network's charts for a notebook."""

import plotly.graph_objects as go

from waveatlas.analytics.network.result import Network

from ...text.network.sentences import NetworkWords
from ..base_map import BaseMap
from ..notebook import look_of, place_row, titled
from .graph import community_map, graph_caption, network_graph


def network(result: Network, *, place: str | None = None, theme: str = "light") -> go.Figure:
    """The places as dots, joined where their curves ran alike and coloured by community.

    Args:
        result: From `build_network`, whose `until` chooses the date.
        place: A name or code, whose links are brought out.
        theme: "light" or "dark".
    """
    words, look, row = NetworkWords(result), look_of(theme), place_row(result.dataset, place)
    chart = network_graph(words, result.position(row), look)
    return titled(chart, words.headline(row), graph_caption(words), look, height=620)


def network_map(result: Network, *, place: str | None = None, theme: str = "light") -> go.Figure:
    """The communities on the map.

    Args:
        result: From `build_network`, whose `until` chooses the date.
        place: A name or code, which is outlined.
        theme: "light" or "dark".
    """
    words, look, row = NetworkWords(result), look_of(theme), place_row(result.dataset, place)
    chart = community_map(words, BaseMap.of(result.dataset), row, look)
    return titled(chart, words.headline(), f"{words.basis()} {words.firmness()}", look, height=480)
