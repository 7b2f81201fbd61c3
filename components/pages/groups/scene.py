"""From the view of a link to what the charts take."""

from ...charts.groups.scene import Scene
from ..view import View


def scene_of(view: View) -> Scene:
    return Scene(view.words, view.window, view.place, view.look)
