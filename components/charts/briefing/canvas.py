"""From matplotlib to SVG that sits inside a page, scales with it and takes its theme."""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from waveatlas.analytics.arrays import Floats

_STYLE: Any = {
    "svg.fonttype": "none",  # Text stays text, in the page's font.
    "svg.hashsalt": "",
    "text.parse_math": False,
    "font.size": 11.5,
    "lines.solid_capstyle": "round",
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_POINTS_AN_INCH = 72
_SPARE_DECIMALS = re.compile(r"(\.\d)\d+")  # A tenth of a point is finer than a screen shows.
_STAND_IN = re.compile(r"#01([0-9a-f]{4})")
_FONT_FAMILY = re.compile(r"font(-family)?: [^;]*;? ?")
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are global.


@dataclass(frozen=True)
class Key:
    """An entry of a legend. The page sets legends as text, so that they wrap."""

    name: str
    colour: str  # CSS
    mark: str = "line"  # or "thin", "dashed", "dotted", "block", "dot" or "ring"


@dataclass(frozen=True)
class Drawing:
    title: str
    svg: str
    keys: tuple[Key, ...]
    note: str = ""


class Canvas:
    """One set of axes. Sizes are in points, which are pixels at the width of a phone."""

    def __init__(self, name: str, size: tuple[float, float], margins: tuple[float, float, float, float]) -> None:
        """The `margins` are left, bottom, right and top. `name` keeps its ids apart from other charts' on a page."""
        (width, height), (left, bottom, right, top) = size, margins
        self._name, self._size = name, size
        self._figure = Figure((width / _POINTS_AN_INCH, height / _POINTS_AN_INCH), frameon=False)
        self.axes = self._figure.add_axes(
            (left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height)
        )
        self.axes.set_axis_off()
        self._colours: list[str] = []
        self._links: dict[str, tuple[str, str]] = {}

    def colour(self, css: str) -> str:
        """matplotlib knows no CSS variables, so it draws with a stand-in, which `drawing` swaps back."""
        if css not in self._colours:
            self._colours.append(css)
        return f"#01{self._colours.index(css):04x}"

    def link(self, artist: Artist, title: str, address: str) -> None:
        """Name a shape for the pointer and, unless `address` is blank, make it a link."""
        artist.set_gid(key := f"link-{len(self._links)}")
        self._links[key] = title, address

    def rings(self, x: Floats, y: Floats, css: str) -> None:
        """Hollow dots."""
        inside, edge = self.colour("var(--surface)"), self.colour(css)
        self.axes.plot(x, y, "o", color=edge, markerfacecolor=inside, markeredgewidth=1.4, clip_on=False, zorder=4)

    def side_labels(self, names: Mapping[float, str]) -> None:
        """Grid lines at these heights, each named on the left."""
        across = self.axes.get_yaxis_transform()
        grid = {"colors": self.colour("var(--grid)"), "linewidths": 1, "zorder": 0.9, "clip_on": False}
        self.axes.hlines(list(names), 0, 1, transform=across, **grid)  # type: ignore[arg-type]
        for height, name in names.items():
            self.axes.text(-0.015, height, name, transform=across, ha="right", va="center", color=self._muted)

    def foot_labels(self, names: Mapping[float, str], *, drop: float = 0.04) -> None:
        """Names along the bottom, `drop` times the axes' height below them."""
        along = self.axes.get_xaxis_transform()
        for position, name in names.items():
            self.axes.text(position, -drop, name, transform=along, ha="center", va="top", color=self._muted)

    @property
    def _muted(self) -> str:
        return self.colour("var(--muted)")

    def drawing(self, title: str, keys: list[Key], *, description: str, note: str = "") -> Drawing:
        """`description` is what a screen reader says in its place."""
        self._figure.savefig(stream := io.BytesIO(), format="svg", metadata=_NO_METADATA)
        root = ElementTree.fromstring(stream.getvalue())
        for element in list(root.iter()):
            self._inline(element)
        root.remove(root[0])  # matplotlib's style sheet, which would apply to the whole page
        role = "group" if any(address for _, address in self._links.values()) else "img"
        root.attrib = {"viewBox": f"0 0 {self._size[0]:g} {self._size[1]:g}", "role": role, "aria-label": description}
        return Drawing(title, ElementTree.tostring(root, encoding="unicode"), tuple(keys), note)

    def _inline(self, element: ElementTree.Element) -> None:
        """Inside HTML an element needs no namespace, and its ids are shared with every other chart."""
        element.tag, element.tail = element.tag.rpartition("}")[2], None
        found = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
        if element.tag != "text":
            element.text = None
        if element.tag == "g" and (link := self._links.get(found.pop("id", ""))):
            title, address = link
            ElementTree.SubElement(element, "title").text = title
            if address:
                element.tag, element.attrib = "a", {"href": address, "tabindex": "-1"}
                return
        element.attrib = {name: self._attribute(name, value) for name, value in found.items()}

    def _attribute(self, name: str, value: str) -> str:
        if name == "style":
            return _STAND_IN.sub(lambda match: self._colours[int(match[1], 16)], _FONT_FAMILY.sub("", value))
        if name == "id":
            return f"{self._name}-{value}"
        if name in ("href", "clip-path"):
            return value.replace("#", f"#{self._name}-")
        if name == "d":  # A move that is followed by bare pairs of numbers draws lines through them.
            value = " ".join(value.split() if "C" in value else value.replace("L", "").split())
        return _SPARE_DECIMALS.sub(r"\1", value)


@contextmanager
def canvas(name: str, size: tuple[float, float], margins: tuple[float, float, float, float]) -> Iterator[Canvas]:
    with _ONE_AT_A_TIME, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The reader's browser supplies the font.
        yield Canvas(name, size, margins)
