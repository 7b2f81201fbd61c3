"""The page of the tree behind the groups."""

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.groups.folding import UNFOLDED_UP_TO

from ...charts.groups.silhouette import silhouette
from ...charts.groups.tree import close_up, dendrogram
from ...text.formats import between, percent
from ..parts import Page, Updates, attributes, card, chart, heading, index_explained
from ..view import View


def layout() -> list[Component]:
    viewer = html.Div(
        [chart("ruler"), html.Div(chart("dendrogram", menu=False), id="tree-height")],
        id="tree-viewer",
        tabIndex=0,
        role="group",
        **attributes(aria_label="The tree"),
    )
    return [
        card(html.Div(id="tree-heading"), viewer, className="main-card"),
        card(
            html.Div(id="working-heading"),
            html.Div([chart("working"), html.Div(id="working-text")], id="working-detail", hidden=True),
            className="side-card",
        ),
        card(html.Div(id="silhouette-heading"), chart("silhouette"), className="wide"),
    ]


def draw(view: View) -> Updates:
    analysis, words, window, place = view.analysis, view.words, view.window, view.place
    tree, ruler, height = dendrogram(view)
    explanation = (
        "The more alike two curves are, the further left they join. The dashed cut makes the groups. "
        "Heights are on a square-root scale."
        + " * is an outlier, added to the nearest group." * bool(analysis.is_outlier[window].any())
        + f" A wedge is a folded branch: choose it, or any {words.place}, to open the tree there."
        * (len(analysis.members(window)) > UNFOLDED_UP_TO)
    )
    updates: Updates = {
        "tree-heading.children": heading("The tree behind the groups", explanation),
        "dendrogram.figure": tree,
        "ruler.figure": ruler,
        "tree-height.style": {"height": height},
        "working-heading.children": heading(
            "Transition index", f"Choose a {words.place} that is in the tree to see its index worked out."
        ),
        "working-detail.hidden": True,
        "silhouette-heading.children": heading(
            "How clearly the groups stand apart",
            f"A score for each window (the silhouette), where 1 is perfect. {words.separation(window)}",
        ),
        "silhouette.figure": silhouette(view),
    }
    if place is not None and analysis.group[window, place] and len(analysis.members(window)) > 1:
        note = (
            "Near 0%, it sits firmly in its branch; near 100%, it is almost as far from it as the next branch is. "
            "It is not a forecast."
        )
        updates |= {
            "working-heading.children": heading(
                f"{words.names[place]}: transition index {percent(analysis.transition_index[window, place])}",
                between(*words.span(window, place)),
            ),
            "working-detail.hidden": False,
            "working.figure": close_up(view, place),
            "working-text.children": [*index_explained(view, place), html.P(note, className="fine")],
        }
    return updates


PAGE = Page(
    layout,
    (
        *(f"{name}.children" for name in ("tree-heading", "working-heading", "working-text", "silhouette-heading")),
        *(f"{name}.figure" for name in ("dendrogram", "ruler", "working", "silhouette")),
        "tree-height.style",
        "working-detail.hidden",
    ),
    draw,
    clickable=("dendrogram", "silhouette"),
)
