"""The map of a briefing on a whole dataset: each place's intensity or, without that, its group."""

from collections.abc import Callable

import numpy as np
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.dataset.shapes import Polygon
from waveatlas.analytics.groups.names import SINGLE

from ...text.amounts import noun
from ...text.briefing.findings import Findings
from ...text.briefing.overview import has_levels
from ...text.formats import sentence, shortened
from ...text.seasons.sentences import intensity_name
from ..geography import REGIONS, Box, Geography
from .canvas import Canvas, Drawing, Key, canvas
from .colours import INK, INTENSITIES, swatch_colour

_WIDTH, _NARROWEST, _TALLEST = 760, 620, 560  # points
_MOST_LINKED = 300  # More shapes are too small to point at, and are merged by colour to keep the page light.
_ABSENT, _UNKNOWN = "var(--absent)", "color-mix(in srgb, var(--silent) 55%, var(--absent))"


class _Projection:
    """From longitudes and latitudes to points on the canvas."""

    def __init__(self, box: Box) -> None:
        self._box = box
        lon, lat = np.meshgrid(np.linspace(*box[0], 9), np.linspace(*box[1], 9))
        outline = self._flat(np.column_stack([lon.ravel(), lat.ravel()]))
        self._corner, extent = outline.min(axis=0), np.ptp(outline, axis=0)
        self._scale = min(_WIDTH / extent[0], _TALLEST / extent[1])
        width, height = (extent * self._scale).round().tolist()
        self.size = (max(width, _NARROWEST), height)
        self._indent = np.array([(self.size[0] - width) / 2, 0])

    def _flat(self, points: Floats) -> Floats:
        """Kavrayskiy's seventh projection for the world, and one that is true to scale at its middle for a part."""
        middle_lon, middle_lat = np.mean(self._box, axis=1)
        lon, lat = points.T
        lon = (
            lon - middle_lon - 360 * np.round((lon.mean() - middle_lon) / 360)
        )  # A ring moves whole, or it would tear.
        if self._box == REGIONS["World"]:
            return np.column_stack([1.5 * lon * np.sqrt(1 / 3 - (lat / 180) ** 2), lat])
        return np.column_stack([lon * np.cos(np.radians(middle_lat)), lat])

    def __call__(self, points: Floats) -> Floats:
        return np.asarray((self._flat(points) - self._corner) * self._scale + self._indent)


def overview_map(findings: Findings, geography: Geography, address_of: Callable[[int], str]) -> Drawing:
    """`address_of` gives where a click on a place leads, or "" for nowhere."""
    title, classes, colours = _classes(findings)
    region = findings.analysis.curves.settings.continent
    project = _Projection(REGIONS[region] if region and geography.kind == "world" else geography.box)
    shapes = [feature["geometry"]["coordinates"] for feature in geography.geojson["features"]]
    names, shaped, among = findings.words.names, geography.shaped, findings.focus.among
    with canvas("map", project.size, (0, 0, 0, 0)) as chart:
        chart.axes.set(xlim=(0, project.size[0]), ylim=(0, project.size[1]))
        _draw(chart, project, shapes[len(shaped) : len(shaped) + len(geography.spare)], _ABSENT)
        if len(shaped) > _MOST_LINKED:
            for name, colour in colours.items():
                alike = [shape for shape, place in zip(shapes, shaped, strict=False) if classes[place] == name]
                _draw(chart, project, alike, colour, is_detailed=False)
        else:
            for shape, place in zip(shapes, shaped, strict=False):
                patch = _draw(chart, project, [shape], colours[classes[place]])
                chart.link(
                    patch, f"{names[place]}: {classes[place].lower()}", address_of(place) if among[place] else ""
                )
        for place, position in geography.markers.items():
            fill, edge = chart.colour(colours[classes[place]]), chart.colour("var(--surface)")
            [dot] = chart.axes.plot(
                *project(np.array([position])).T, "o", color=fill, markeredgecolor=edge, markersize=6
            )
            chart.link(dot, f"{names[place]}: {classes[place].lower()}", address_of(place) if among[place] else "")
        for lon, lat, name in geography.labels:
            [[x, y]] = project(np.array([[lon, lat]]))
            chart.axes.text(x, y, shortened(name, 14), ha="center", va="center", color=chart.colour(INK))
        drawn = {classes[place] for place in (*shaped, *geography.markers)}
        keys = [Key(name, colour, "block") for name, colour in colours.items() if name in drawn]
        return chart.drawing(
            title, keys, description=f"Map: {title}. The table below gives the same.", note=geography.note
        )


def _classes(findings: Findings) -> tuple[str, list[str], dict[str, str]]:
    """The map's title, each place's class, and the classes' colours in the legend's order."""
    words, window, among = findings.words, findings.window, findings.focus.among
    subject = noun(findings.latest.reports.measure)
    if has_levels(findings):
        title, unknown = f"{sentence(subject)}, against each {words.place}’s own earlier seasons", "No level"
        classes = [sentence(intensity_name(findings.seasons, place)) for place in range(len(among))]
        colours = {name: swatch_colour(name) for name in INTENSITIES}
    else:
        title, unknown = (
            f"{sentence(words.places)} grouped by their curves of {subject}, over {words.duration}",
            "No group",
        )
        labels = {name: f"{name} group" for name in words.tier_names} | {SINGLE: "No distinct groups"}
        groups = findings.analysis.group[window].tolist()
        classes = [labels[words.group_name(window, group)] if group else "" for group in groups]
        colours = {label: swatch_colour(name) for name, label in labels.items()}
    classes = [name if name and is_among else unknown for name, is_among in zip(classes, among, strict=True)]
    return title, classes, colours | {unknown: _UNKNOWN}


def _draw(
    chart: Canvas, project: _Projection, shapes: list[list[Polygon]], colour: str, *, is_detailed: bool = True
) -> PathPatch:
    """As one path. Its points are snapped to a grid that is as fine as the eye needs, and repeats are dropped."""
    grid, rings = 0.5 if is_detailed else 1, []
    for ring in (ring for shape in shapes for polygon in shape for ring in polygon):
        points = np.round(project(np.array(ring)) / grid) * grid
        points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
        if len(points) > 3:
            rings.append(Path(points, closed=True))
    patch = PathPatch(
        Path.make_compound_path(*rings),
        facecolor=chart.colour(colour),
        edgecolor=chart.colour("var(--surface)" if is_detailed else colour),
        linewidth=0.5,
        clip_on=False,
    )
    chart.axes.add_artist(patch)
    return patch
