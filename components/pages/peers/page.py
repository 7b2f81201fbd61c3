"""The page of peers: which places are like the chosen one, and how they are faring."""

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.peers.options import PAPER_DATE
from waveatlas.analytics.peers.result import Peers

from ...charts.peers.curves import peer_curves
from ...charts.peers.layout import group_colour, group_layout, group_map
from ...methods.peers import PEERS, comparison_job, recent_of
from ...text.formats import sentence
from ...text.peers.recent import standing
from ...text.peers.sentences import LOOSE, PeerWords, firmness_name
from ...text.seasons.names import titled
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
    words, position = PeerWords(peers), peers.position(view.place)
    basis = _basis(view, words)
    has_peers = position is not None and len(peers.peers_of(position)) > 0
    updates: Updates = {
        "headline": words.headline(view.place),
        "peers-map-heading.children": heading(words.map_title(position)),
        "peers-map.figure": group_map(words, view.base_map, view.place, view.look),
        "peers-side.className": "card side-card" if view.place is None else "card side-card peers-first",
        "peers-curves-card.hidden": not has_peers,
        "peers-now-card.hidden": not has_peers,
        "peers-profiles.children": cards.profiles(view, words, position),
        "peers-layout-heading.children": heading(f"How the {words.places} lie together", words.layout_note()),
        "peers-layout.figure": group_layout(words, position, view.look),
        "peers-inputs.children": workings.inputs(view, words),
        "peers-introduction.children": workings.introduction(words),
        "peers-representatives.children": workings.representatives(words),
        "peers-agreement.children": workings.agreement(words),
    }
    if view.place is None:
        updates["standfirst"] = f"{basis} Choose a {words.place} to see its peers."
        updates["peers-summary.children"] = cards.group_list(view, words)
    elif position is None:
        is_total = words.dataset.is_total[view.place]
        advice = f"Choose a {words.place} to see its peers." if is_total else "No missing figure is estimated."
        updates["standfirst"] = f"{basis} {advice}"
        updates["peers-summary.children"] = [*workings.remedy(view, words, view.place), *cards.group_list(view, words)]
    else:
        updates["standfirst"] = basis
        updates["peers-summary.children"] = cards.shared(view, words, position)
        if has_peers:
            updates |= _now(view, words, position, basis)
    return updates | _comparison(view, peers)


def _basis(view: View, words: PeerWords) -> str:
    fixed = workings.fixed_date(view)
    if fixed is None:
        return words.basis()
    whose = "the paper’s" if fixed == PAPER_DATE else "fixed"
    return f"{words.basis()} That date is {whose}, so the slider does not change the groups."


def _now(view: View, words: PeerWords, position: int, basis: str) -> Updates:
    peers = words.peers
    recent = recent_of(peers, position, view.query)
    unit = titled(recent.measure, recent.unit)
    explanation = f"{unit}, smoothed. Peers are alike in their figures, not in their policies."
    loose = " Its place in this group is loose." if firmness_name(peers.firmness[position]) == LOOSE else ""
    colour = group_colour(view.look.palette, peers.group[position])
    return {
        "standfirst": f"{standing(recent, view.words.duration)}{loose} {basis}",
        "peers-now-heading.children": heading(f"{sentence(words.the(position))} and its closest peers", explanation),
        "peers-curves.figure": peer_curves(recent, colour, view.look),
        "peers-now.children": cards.now(recent, view.words.duration),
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
