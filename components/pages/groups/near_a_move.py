"""The places with the strongest pull, which is where to start looking when none is chosen."""

import numpy as np
from markupsafe import Markup

from ...text.groups.sentences import LEANING
from ..markup import row, with_swatch
from ..view import View

_SHOWN = 4
_BESIDE = Markup('<span class="aside">%s, near %s</span>')
_LIST = Markup(
    "<h2>Closest to changing group</h2>"
    '<p class="explain">Their curves are nearest to another group’s. Choose any {} to see why.</p>{}'
)


def leaning(view: View) -> Markup:
    pull, upward = view.analysis.pull[view.window], view.analysis.pulled_up[view.window]
    order, parts = np.argsort(-pull, kind="stable"), []
    for title, way in (("Leaning up", upward), ("Leaning down", ~upward)):
        if places := order[(way & (pull >= LEANING))[order]][:_SHOWN].tolist():
            parts += [Markup("<h3>{}</h3>").format(title), *(_row(view, place) for place in places)]
    return _LIST.format(view.words.place, Markup().join(parts) or Markup("<p>None is close in this window.</p>"))


def _row(view: View, place: int) -> Markup:
    analysis, words, at = view.analysis, view.words, (view.window, place)
    own, near = (words.group_name(view.window, group) for group in (analysis.group[at], analysis.pull_toward[at]))
    return row(view.link("place", place), words.names[place], _BESIDE % (with_swatch(own), near.lower()))
