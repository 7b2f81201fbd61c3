"""The charts of an analysis, each as a titled figure for a notebook."""

import plotly.graph_objects as go

from waveatlas.analytics.dataset.calendar import Date
from waveatlas.analytics.errors import WaveAtlasError, listed, quoted
from waveatlas.analytics.groups.result import Analysis

from ...text.formats import sentence
from ...text.groups import captions
from ...text.groups.sentences import Wording
from ..base_map import BaseMap
from ..category_map import layer_map
from ..look import CLEAR, Figure, legend_below, line, text
from ..notebook import look_of, place_row, position_on, titled
from . import medoids as medoid_curves
from . import movement, place_curve, separation, tree
from .layers import LAYERS
from .scene import Scene

_KEY_HEIGHT = 24  # pixels


def choropleth(
    analysis: Analysis,
    *,
    place: str | None = None,
    date: Date | None = None,
    layer: str = "group",
    theme: str = "light",
) -> go.Figure:
    """The map of the groups in one window.

    Args:
        analysis: What `analyze` gives.
        place: A name or a code, to outline and to lead the title with.
        date: Shows the last window that ends on or before it. By default the latest.
        layer: "group", "rate" for each place's level, or "index" for its transition index.
        theme: "light" or "dark".
    """
    if layer not in LAYERS:
        raise WaveAtlasError(f"The layer must be one of {listed(LAYERS)}, not {quoted(layer)}.")
    scene = _scene(analysis, place, date, theme)
    words, window = scene.words, scene.window
    shown = LAYERS[layer](words)
    levels = [
        text(sentence(words.level_of(window, row))) if level == level else ""
        for row, level in enumerate(analysis.own_level[window].tolist())
    ]
    base = BaseMap.of(analysis.curves.dataset, continent=analysis.curves.settings.continent)
    chart = layer_map(base, shown, window, levels, scene.place, scene.look)
    subtitle = f"{shown.title.removesuffix('.')}. {words.source()}"
    return titled(chart, shown.headline(window, words.focus(scene.place)), subtitle, scene.look, height=420)


def medoids(
    analysis: Analysis, *, place: str | None = None, date: Date | None = None, theme: str = "light"
) -> go.Figure:
    """Each group's most typical curve in one window, with a band for the middle half of the group.

    Args:
        analysis: What `analyze` gives.
        place: A name or a code, to draw its curve too.
        date: Shows the last window that ends on or before it. By default the latest.
        theme: "light" or "dark".
    """
    scene = _scene(analysis, place, date, theme)
    title, explanation = captions.medoids(scene.words)
    return titled(medoid_curves.medoids(scene), f"{title} in {scene.words.when(scene.window)}", explanation, scene.look)


def ribbons(
    analysis: Analysis, *, place: str | None = None, date: Date | None = None, theme: str = "light"
) -> go.Figure:
    """How places move between the groups over time.

    Args:
        analysis: What `analyze` gives.
        place: A name or a code, to trace its way through the groups.
        date: Shows the windows around it. By default all of them.
        theme: "light" or "dark".
    """
    scene = _scene(analysis, place, date, theme)
    windows = range(len(analysis.ends)) if date is None else movement.shown_windows(scene)
    title, explanation = captions.ribbons(scene.words, windows, scene.place)
    return titled(movement.ribbons(scene, windows), f"{title} for {scene.words.what}", explanation, scene.look)


def dendrogram(
    analysis: Analysis, *, place: str | None = None, date: Date | None = None, theme: str = "light"
) -> go.Figure:
    """One window's tree, coloured by group.

    Args:
        analysis: What `analyze` gives.
        place: A name or a code, to mark the heights behind its transition index.
        date: Shows the last window that ends on or before it. By default the latest.
        theme: "light" or "dark".
    """
    scene = _scene(analysis, place, date, theme)
    chart, height = tree.with_axis(scene)
    title, explanation = captions.tree(scene.words, scene.window)
    title += f" for {scene.words.what}, in {scene.words.when(scene.window)}"
    keyed = _with_key(chart, [group.name for group in scene.words.groups(scene.window)], scene)
    return titled(keyed, title, explanation, scene.look, height=height + _KEY_HEIGHT)


def curve(analysis: Analysis, *, place: str, date: Date | None = None, theme: str = "light") -> go.Figure:
    """One place over time: its curve, its group and its transition index.

    Args:
        analysis: What `analyze` gives.
        place: A name or a code.
        date: Shades the last window that ends on or before it. By default the latest.
        theme: "light" or "dark".
    """
    scene, row = _scene(analysis, place, date, theme), analysis.curves.dataset.row_of(place)
    title, explanation = captions.history(scene.words, row, reported=False)
    chart = _with_key(place_curve.history(scene, row), scene.words.states_of(row), scene)
    return titled(chart, title, explanation, scene.look, height=460)


def silhouette(analysis: Analysis, *, date: Date | None = None, theme: str = "light") -> go.Figure:
    """How clearly the groups stand apart in each window.

    Args:
        analysis: What `analyze` gives.
        date: Marks the last window that ends on or before it. By default the latest.
        theme: "light" or "dark".
    """
    scene = _scene(analysis, None, date, theme)
    title, explanation = captions.silhouette(scene.words, scene.window)
    return titled(separation.silhouette(scene), title, explanation, scene.look, height=300)


def _with_key(chart: Figure, names: list[str], scene: Scene) -> Figure:
    """A page has the key to the groups' colours beside the chart. Here it must be in it."""
    keys = [
        line([None], [None], CLEAR, mode="markers", name=name, marker={"color": scene.palette.colour(name), "size": 12})
        for name in names
    ]
    margin = chart["layout"]["margin"]
    layout = chart["layout"] | legend_below(scene.palette) | {"margin": margin | {"b": margin["b"] + _KEY_HEIGHT}}
    return {"data": [*(trace | {"showlegend": False} for trace in chart["data"]), *keys], "layout": layout}


def _scene(analysis: Analysis, place: str | None, date: Date | None, theme: str) -> Scene:
    if not isinstance(analysis, Analysis):
        raise WaveAtlasError(f"This chart takes what analyze() gives, not a {type(analysis).__name__}.")
    window = position_on(analysis.ends, date, default=analysis.latest)
    return Scene(Wording(analysis), window, place_row(analysis.curves.dataset, place), look_of(theme))
