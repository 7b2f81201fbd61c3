"""The places that have just changed group or are close to it, which is where to start looking when none is chosen."""

import numpy as np
from markupsafe import Markup

from ...text.groups.place import short_reason
from ..markup import row, with_swatch
from ..view import View

_SHOWN = 3  # under each heading
_BESIDE = Markup('<span class="aside">%s, %s</span>')
_HEADING = Markup("<h3>%s</h3>")
_LIST = Markup(
    "<h2>Changing group</h2>"
    '<p class="explain">Those that moved in this window, and those nearest to another group.</p>%s'
)


def near_a_move(view: View) -> Markup:
    analysis, words, window = view.analysis, view.words, view.window
    parts = []
    for title, sign in (("Moved up", 1), ("Moved down", -1)):
        if movers := words.most_populous(np.flatnonzero(analysis.moves.direction[window] == sign)):
            parts.append(_HEADING % (title if len(movers) <= _SHOWN else f"{title}: the largest of {len(movers):,}"))
            parts += [_row(view, place, short_reason(words, window, place)) for place in movers[:_SHOWN]]
    leaning = analysis.is_leaning[window] & (analysis.moves.direction[window] == 0)
    if strongest := [place for place in np.argsort(-analysis.pull[window], kind="stable") if leaning[place]]:
        parts.append(_HEADING % "Closest to changing group")
        for place in strongest[:_SHOWN]:
            toward = words.group_name(window, analysis.pull_toward[window, place])
            parts.append(_row(view, place, f"near {toward.lower()}"))
    return _LIST % (Markup().join(parts) or Markup("<p>None moved or is close to it in this window.</p>"))


def _row(view: View, place: int, remark: str) -> Markup:
    group = view.words.group_name(view.window, view.analysis.group[view.window, place])
    return row(view.link("place", place), view.words.names[place], _BESIDE % (with_swatch(group), remark))
