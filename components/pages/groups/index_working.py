"""Why a place's transition index has its value, in words and as a sum."""

from dash import html
from dash.development.base_component import Component

from ...text.groups.place import worked_index
from ..view import View


def index_explained(view: View, place: int) -> list[Component]:
    words, window = view.words, view.window
    working = html.P(worked_index(words, window, place), className="sum")
    branches = view.analysis.next_branches(window, place)
    if len(branches) < 2:
        return [working]
    own, beyond = (words.branch(members) for members, _ in branches)
    explanation = (
        f"Alike curves join early. It first joins {own} (height β) at α; together they join {beyond} at γ. "
        "The index is how far α lies along the way from β to γ."
    )
    return [html.P(explanation, className="explain"), working]
