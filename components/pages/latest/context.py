"""The columns of This week that come from the groups and the outlook."""

import numpy as np
from markupsafe import Markup

from waveatlas.analytics import Outlook
from waveatlas.analytics.groups.status import Status
from waveatlas.analytics.latest.context import MOVES, wave_chances
from waveatlas.analytics.latest.result import Latest

from ...text.formats import chance, number, percent, sentence
from ...text.groups.names import WHY_GREY
from ...text.groups.place import pull_figure, short_reason
from ..markup import with_swatch
from ..view import View
from .table import Column

_GROUP = Markup("<span>%s</span><small>%s</small>")
_NO_GROUP = Markup("<small>%s</small>")
_LABELLED = Markup('<span class="narrow-label">%s </span>%s')


def group_columns(view: View, latest: Latest, *, detailed: bool) -> list[Column]:
    """None if no place has a group."""
    analysis, words, window = view.analysis, view.words, view.window
    groups, moves = analysis.group[window], analysis.moves.direction[window]
    if not groups.any():
        return []

    def group(row: int) -> str:
        if row in latest.dataset.totals:
            return ""
        if not groups[row]:
            return _NO_GROUP % WHY_GREY[Status(analysis.status[window, row])]
        notes = [f"moved {MOVES[moves[row] + 1]}: {short_reason(words, window, row)}"] if moves[row] else []
        if words.aligned:
            notes.append(words.dates(window, row))
        return _GROUP % (with_swatch(words.group_name(window, groups[row])), "; ".join(notes))

    def pull(row: int) -> str:
        strength = analysis.pull[window, row]
        if np.isnan(strength):
            return ""
        arrow = "" if not analysis.is_leaning[window, row] else "↑ " if analysis.pulled_up[window, row] else "↓ "
        return _LABELLED % ("Pull", f"{arrow}{pull_figure(strength)}")

    columns = [Column("group", "Group", group, np.where(groups > 0, groups, np.nan))]
    if not detailed:
        return columns
    level, index = analysis.level[window], analysis.transition_index[window]
    return [
        *columns,
        Column("rate", "Window’s mean", lambda row: _known("Mean", number(level[row])), level),
        Column("index", "Transition index", lambda row: _known("Index", percent(index[row])), index),
        Column("pull", "Pull", pull, analysis.pull[window]),
    ]


def details_key(view: View) -> str:
    return (
        f"The window’s mean is in {view.words.unit}. Pull says how near a {view.words.place} is to another group, and "
        "an arrow which way; above 0.5, that group is nearer than its own."
    )


def wave_columns(outlook: Outlook, latest: Latest) -> list[Column]:
    """None if the outlook gives no chances. A share too high to double gets a blank, as 0% would reassure."""
    chances = wave_chances(outlook, latest.date)
    if np.isnan(chances).all():
        return []
    chances = np.where(outlook.wave_is_possible[outlook.origin_at(latest.date)], chances, np.nan)
    return [Column("wave", "Wave chance", lambda row: _known("Wave", chance(chances[row])), chances)]


def _known(label: str, written: str) -> str:
    """A phone has no room for the headers, so each cell names itself."""
    return "" if written == "–" else _LABELLED % (sentence(label), written)
