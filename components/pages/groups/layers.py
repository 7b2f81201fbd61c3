"""The layers of the map, and how the chosen one and its headlines reach the browser."""

from collections.abc import Hashable
from dataclasses import dataclass
from importlib import import_module
from threading import Lock
from typing import TYPE_CHECKING, Any

from cachetools import TTLCache, cached

from waveatlas.analytics import WaveAtlasError

from ...charts.groups import layers as of_groups
from ...charts.map_layer import Layer
from ...text.groups.focus import Focus
from ...work.jobs import PendingError, UnavailableError
from ..naming import on_page

if TYPE_CHECKING:
    from ..view import View


@dataclass(frozen=True)
class Offered:
    title: str  # on its button
    module: str = ""  # under `pages`, with a function `layer(view)`. The groups' own layers are in the timeline.


LAYERS = {
    "group": Offered("Group"),
    "trend": Offered("Trend", "latest.layer"),
    "intensity": Offered("Intensity", "seasons.layer"),
    "wave": Offered("Wave chance", "outlook.layer"),
    "rate": Offered("Rate"),
    "index": Offered("Transition index"),
}
_KEPT, _KEPT_SECONDS = 16, 120  # so that each step of the slider does not work a layer out again
OUTPUTS = ("map-layer.data", "layer-headlines.data")
Drawn = dict[str, Any]


def draw(view: "View", timeline: str) -> Drawn:
    """`timeline` is its address, by which the browser knows that a layer belongs to the map that it has."""
    display = view.display
    about = {"timeline": timeline, "layer": display.layer}
    if display.layer == "group" and display.region == "World":  # The frame has these headlines already.
        return dict.fromkeys(OUTPUTS)
    try:
        layer, headlines = _worked_out(view, timeline)
    except PendingError as pending:
        waiting = {"pending": {"title": pending.title, "fraction": pending.fraction}, "partial": True}
        return waiting | {"map-layer.data": about | {"excuse": f"{pending.title}…"}, "layer-headlines.data": None}
    except (WaveAtlasError, UnavailableError) as error:
        return {"map-layer.data": about | {"excuse": on_page(error)}, "layer-headlines.data": None}
    return {"map-layer.data": about | layer if layer else None, "layer-headlines.data": about | headlines}


def _same_for_every_date(view: "View", timeline: str) -> Hashable:
    return (
        view.entry.reading,
        timeline,
        view.display.layer,
        view.display.region,
        view.place,
        *view.page_options.values(),
    )


@cached(TTLCache(_KEPT, _KEPT_SECONDS), key=_same_for_every_date, lock=Lock())
def _worked_out(view: "View", timeline: str) -> tuple[Drawn, Drawn]:
    """The layer, unless the timeline has it, and its headlines: for the map alone, and for the chosen place."""
    words, name, region = view.words, view.display.layer, view.display.region
    if module := LAYERS[name].module:
        layer: Layer = import_module(f"..{module}", __package__).layer(view)
    else:
        layer = of_groups.LAYERS[name](words)

    def about(focus: Focus) -> list[str]:
        return [layer.headline(window, focus) for window in range(len(view.analysis.ends))]

    headlines: Drawn = {"region": region, "alone": about(words.focus(None, region))}
    if view.place is not None:
        headlines["place"] = view.entry.dataset.places["id"].iat[view.place]
        headlines["ofPlace"] = about(words.focus(view.place))
    return layer.for_browser() if module else {}, headlines
