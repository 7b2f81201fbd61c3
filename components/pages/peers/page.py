"""The page of peers: which places are like the chosen one, and how they are faring."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.peers.options import EMBEDDINGS, LATEST, PeerOptions
from waveatlas.analytics.peers.result import Peers

from ...charts.peers.curves import faring, peer_curves
from ...charts.peers.layout import embedding, peers_map
from ...methods.peers import PEERS, comparison_job
from ...text.formats import day, sentence
from ...text.peers.sentences import LOOSE, PeerWords, firmness_name
from ...work.jobs import PendingError, UnavailableError
from ..parts import Page, Updates, card, chart, heading, progress_bar, progress_of
from ..view import View
from . import cards, workings

_FILLED = ("map-heading", "summary", "now-heading", "now", "profiles", "layout-heading", "inputs")
_FILLED_BELOW = ("introduction", "representatives", "agreement", "test")


def layout() -> list[Component]:
    part = {name: html.Div(id=f"peers-{name}") for name in _FILLED + _FILLED_BELOW}
    diagnostics = [part["representatives"], html.Div([part["agreement"], part["test"]])]
    return [
        card(part["map-heading"], chart("peers-map"), className="main-card"),
        card(part["summary"], className="side-card", id="peers-side"),
        card(part["now-heading"], chart("peers-curves"), className="peers-now", id="peers-curves-card", hidden=True),
        card(part["now"], className="peers-now", id="peers-now-card", hidden=True),
        card(part["profiles"], className="wide"),
        card(part["layout-heading"], chart("peers-layout"), className="main-card"),
        card(part["inputs"], className="side-card"),
        card(part["introduction"], html.Div(diagnostics, className="peers-columns"), className="wide"),
    ]


def _comparison(view: View, peers: Peers) -> Updates:
    """It takes longer than the groups do, so the page does not wait for it."""
    try:
        comparison = view.if_ready(comparison_job(peers, view.query))
    except PendingError as pending:
        return {"peers-test.children": progress_bar(pending), "pending": progress_of(pending), "partial": True}
    except UnavailableError as error:
        return {"peers-test.children": html.P(str(error), className="notice")}
    return {"peers-test.children": workings.comparison(comparison, len(peers.group))}


def draw(view: View) -> Updates:
    peers = view.query.result(PEERS)
    words, options = PeerWords(peers), view.options(PeerOptions)
    position = None if view.place is None else peers.position(view.place)
    has_peers = position is not None and len(peers.peers_of(position)) > 0
    basis = words.basis()
    if options.totals_to not in (LATEST, ""):
        whose = "the paper’s" if options.totals_to == PeerOptions.from_preset("riofrio2021").totals_to else "fixed"
        basis += f" That date is {whose}, so the slider does not change the groups."
    layout_note = (
        f"Each dot is a {words.place}, marked with its group. This is one run’s layout "
        f"({EMBEDDINGS[options.embedding].replace('Self', 'a self')}): near means alike, the axes mean nothing, "
        "and dots on the same spot are spread around it."
    )
    updates: Updates = {
        "headline": words.headline(),
        "standfirst": f"{basis} Choose a {words.place} to see its peers.",
        "peers-map-heading.children": heading(f"Groups of peers, {day(peers.date)}"),
        "peers-map.figure": peers_map(view, words, position),
        "peers-summary.children": cards.group_list(view, words),
        "peers-side.className": "card side-card" + " peers-first" * (view.place is not None),
        "peers-curves-card.hidden": not has_peers,
        "peers-now-card.hidden": not has_peers,
        "peers-profiles.children": cards.profiles(view, words, position),
        "peers-layout-heading.children": heading(f"How the {words.places} lie together", layout_note),
        "peers-layout.figure": embedding(view, words, position),
        "peers-inputs.children": workings.inputs(view, words),
        "peers-introduction.children": workings.introduction(words),
        "peers-representatives.children": workings.representatives(words),
        "peers-agreement.children": workings.agreement(words),
    }
    if position is not None:
        updates |= {
            "headline": words.place_headline(position),
            "standfirst": basis,
            "peers-map-heading.children": heading(f"The peers of {words.the(position)}, {day(peers.date)}"),
            "peers-summary.children": cards.shared(view, words, position),
        }
        if has_peers:
            updates |= _now(view, words, position, basis)
    elif view.place is not None:
        why = peers.selection.left_out[view.place]
        updates |= {
            "headline": f"{sentence(view.words.the(view.place))} cannot be compared: {why[0].lower()}{why[1:]}.",
            "standfirst": f"{basis} Nothing is estimated in place of a missing figure.",
            "peers-summary.children": [*workings.remedy(view, words, view.place), *cards.group_list(view, words)],
        }
    return updates | _comparison(view, peers)


def _now(view: View, words: PeerWords, position: int, basis: str) -> Updates:
    peers = words.peers
    state = faring(view, peers.selection.rows[np.array([position, *peers.peers_of(position)])])
    explanation = f"{sentence(state.unit)}. Peers are alike in their figures, not in their policies."
    loose = " Its place in this group is loose." * (firmness_name(peers.firmness[position]) == LOOSE)
    return {
        "standfirst": f"{cards.standing(view, state)}{loose} {basis}",
        "peers-now-heading.children": heading(f"{sentence(words.the(position))} and its closest peers", explanation),
        "peers-curves.figure": peer_curves(view, state, view.palette.category(peers.group[position] - 1)),
        "peers-now.children": cards.now(view, state),
    }


PAGE = Page(
    layout,
    (
        *(f"peers-{name}.children" for name in _FILLED + _FILLED_BELOW),
        *(f"peers-{name}.figure" for name in ("map", "curves", "layout")),
        *(f"peers-{name}-card.hidden" for name in ("curves", "now")),
        "peers-side.className",
    ),
    draw,
    clickable=("peers-map", "peers-curves", "peers-layout"),
    own_lead=True,
)
