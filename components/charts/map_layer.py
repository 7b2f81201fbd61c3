"""One way to colour the map, for every window at once, so that the browser can scrub without the server."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Integers

from ..text.groups.focus import Focus
from ..text.groups.names import ABSENT
from .look import text
from .palette import PALETTES, Palette, ink_on

_FIRST_CODE = 48  # A class is sent as one character, from "0" on.


@dataclass(frozen=True, eq=False)
class Layer:
    """All of its words are plain text.

    Attributes:
        title: Of the legend.
        labels: The classes, lowest first.
        colours: From a palette, a colour for each label.
        classes: (windows, places): an index into `labels`.
        greys: The reasons to have no class.
        grey: (windows, places): 0 where the class applies, and otherwise which of the `greys`, from 1.
        headline: The sentence for a window, about the place or the places in focus.
        hover: What a place with a class says under its name, with `{label}` and `{value}` filled in.
        values: For `{value}`: by window and place, a few characters with no "|".
        notes: By window, a line under the legend.
        captions: By window and label, a few words beside it. With these, the legend lists only the labels in use.
    """

    title: str
    labels: Sequence[str]
    colours: Callable[[Palette], Sequence[str]]
    classes: Integers
    greys: Sequence[str]
    grey: Integers
    headline: Callable[[int, Focus], str]
    hover: str = "{label}"
    values: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()
    captions: Sequence[dict[str, str]] = ()

    @property
    def all_labels(self) -> list[str]:
        return [*self.labels, *self.greys]

    @property
    def all_classes(self) -> Integers:
        """(windows, places): an index into `all_labels`."""
        return np.where(self.grey > 0, len(self.labels) - 1 + self.grey, self.classes)

    def all_colours(self, palette: Palette) -> list[str]:
        return [*self.colours(palette), *palette.greys(self.greys)]

    def said(self, window: int) -> list[str]:
        """What each place says under its name."""
        labels, said = self.all_labels, []
        for place, kind in enumerate(self.all_classes[window].tolist()):
            value = self.values[window][place] if self.values else ""
            said.append(self.hover.format(label=labels[kind], value=value) if kind < len(self.labels) else labels[kind])
        return said

    def for_browser(self) -> dict[str, Any]:
        """As `assets/map.js` takes it. The last class is for shapes that the data does not mention."""
        colours = {theme: [*self.all_colours(palette), palette.colour(ABSENT)] for theme, palette in PALETTES.items()}
        return {
            "title": self.title,
            "labels": [*self.all_labels, ABSENT],
            "coloured": len(self.labels),
            "colours": colours,
            "inks": {theme: [ink_on(colour) for colour in own] for theme, own in colours.items()},
            "classes": [row.tobytes().decode() for row in (self.all_classes + _FIRST_CODE).astype(np.uint8)],
            "hover": text(self.hover),
            "values": [text("|".join(row)) for row in self.values],
            "notes": list(self.notes),
            "captions": list(self.captions),
        }
