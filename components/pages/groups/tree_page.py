"""The page of the tree behind the groups."""

from dash import html
from dash.development.base_component import Component

from ...charts.groups.separation import silhouette
from ...charts.groups.tree import close_up, dendrogram
from ...text.formats import percent
from ...text.groups import captions
from ..parts import Page, Updates, attributes, card, chart, heading, swatch
from ..view import View
from .index_working import index_explained
from .scene import scene_of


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
    scene = scene_of(view)
    tree, ruler, height = dendrogram(scene)
    updates: Updates = {
        "tree-heading.children": [*heading(*captions.tree(words, window)), _key(view)],
        "dendrogram.figure": tree,
        "ruler.figure": ruler,
        "tree-height.style": {"height": height},
        "working-heading.children": heading(
            "Transition index", f"Choose a {words.place} that is in the tree to see its index worked out."
        ),
        "working-detail.hidden": True,
        "silhouette-heading.children": heading(*captions.silhouette(words, window)),
        "silhouette.figure": silhouette(scene),
    }
    if place is not None and analysis.group[window, place] and len(analysis.members(window)) > 1:
        note = (
            "Near 0%, it sits firmly in its branch; near 100%, it is almost as far from it as the next branch is. "
            "It is not a forecast."
        )
        updates |= {
            "working-heading.children": heading(
                f"{words.names[place]}: transition index {percent(analysis.transition_index[window, place])}",
                words.dates(window, place),
            ),
            "working-detail.hidden": False,
            "working.figure": close_up(scene, place),
            "working-text.children": [*index_explained(view, place), html.P(note, className="fine")],
        }
    return updates


def _key(view: View) -> Component:
    groups = reversed(view.words.groups(view.window))
    return html.Div([html.Span([swatch(group.name), f"{group.name} group"]) for group in groups], className="keys")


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
    handlers={"dendrogram.figure": "revealLeaf"},
)
