"""The workings on the page of peers: what went in, what was left out, and the paper's diagnostics."""

import datetime as dt

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.fixed_dates import LATEST
from waveatlas.analytics.options import join_list
from waveatlas.analytics.peers.comparison import Comparison
from waveatlas.analytics.peers.options import EMBEDDINGS, PAPER_DATE, PeerOptions
from waveatlas.analytics.peers.result import METHODS
from waveatlas.analytics.phrases import joined, plural

from ...text.formats import significant
from ...text.peers.sentences import PeerWords, layers_verdict
from ..naming import on_page
from ..parts import action, attributes, download_link, heading, simple_table
from ..view import View

_PAPER = "riofrio2021"
# Each method is compared with those after it, so the last needs no column.
_SHORT_METHODS = ("Affinity", "Agglom.", "BIRCH", "K\N{NON-BREAKING HYPHEN}means")


def fixed_date(view: View) -> dt.date | None:
    """The date that the settings fix, so that the slider does not move it."""
    return view.options(PeerOptions).last_day(view.query.dataset.dates[0].item())


def _comparing_on(names: list[str]) -> str:
    return f"variables={join_list(tuple(names))}"


def inputs(view: View, words: PeerWords) -> list[Component]:
    selection = words.selection
    used = [variable.name for variable in selection.variables]
    switches = [
        action(
            html.Span([variable.label, html.Small(variable.source)]),
            _comparing_on([name for name in used if name != variable.name]),
            style="switch peers-switch",
            pressed=True,
        )
        for variable in selection.variables
    ]
    switches += [
        action(
            html.Span([unused.label, html.Small(on_page(unused.reason))]),
            _comparing_on([*used, unused.name]),
            style="switch peers-switch",
            pressed=False,
        )
        for unused in selection.unused
        if unused.usable
    ]
    parts = [*heading("What is compared", words.method())]
    parts += [*_recipes(view, words), html.Div(switches, className="peers-switches")]
    if fixed_date(view):
        parts.append(html.P(action("Let the groups follow the slider", f"totals_to={LATEST}"), className="fine"))
    parts += [
        html.P([html.Strong(f"{unused.label} is left out. "), on_page(unused.reason)], className="fine")
        for unused in selection.unused
        if not unused.usable
    ]
    if selection.left_out:
        reasons = [
            html.P([html.Strong(f"{why}: "), f"{names}."], className="fine") for why, names in words.left_out().items()
        ]
        parts.append(html.Details([html.Summary(f"{words.count(len(selection.left_out))} left out"), *reasons]))
    return [*parts, html.P(download_link("Download the groups (CSV)", "peers.csv"), className="fine")]


def _recipes(view: View, words: PeerWords) -> list[Component]:
    """The paper's recipe is offered for countries, if there are more of them than it has groups."""
    options, paper = view.options(PeerOptions).changed(metric=""), PeerOptions.from_preset(_PAPER)
    suits_the_data = words.place == "country" and len(words.names) > paper.peer_groups
    if not suits_the_data and view.display.preset != _PAPER:
        return []
    first, last = view.query.dataset.dates[[0, -1]].tolist()
    to_its_date = f"date={PAPER_DATE}" if first <= PAPER_DATE <= last else ""
    recipes = [
        action("Standard", "preset=standard", style="segment", pressed=options == PeerOptions()),
        action("The paper’s recipe", f"preset={_PAPER}", style="segment", pressed=options == paper, also=to_its_date),
    ]
    return [html.Div(recipes, className="segments", role="group", **attributes(aria_label="Recipe"))]


def remedy(view: View, words: PeerWords, row: int) -> list[Component]:
    """For a place that is left out: compare on what it does have."""
    known = words.selection.known_for(row)
    if not known:
        return []
    offer = f"Compare without {joined([each.subject for each in words.selection.variables if each not in known])}"
    change = _comparing_on([variable.name for variable in known])
    return [html.P([action(offer, change), f" to include {view.words.the(row)}."], className="notice peers-remedy")]


def _scrolling(label: str, content: Component) -> Component:
    return html.Div(content, className="peers-scroll", tabIndex=0, role="group", **attributes(aria_label=label))


def introduction(words: PeerWords) -> list[Component]:
    explanation = (
        f"In the method of Riofrío et al. (2021), five methods first cluster the {words.places}. "
        "A second layer then lays out their verdicts in two dimensions, and clusters that."
    )
    if len(words.peers.runs) > 1:
        explanation += " These are the workings of the run that is most like the consensus."
    return heading("How the groups were made", explanation)


def representatives(words: PeerWords) -> list[Component]:
    entries: list[Component] = []
    for method, rows in words.peers.representative_frame().groupby("method", sort=False):
        named = [f"{name} ({size:,})" for name, size in rows[["place", "places"]].to_numpy()]
        count = html.Small(f"{len(rows)} {plural('cluster', len(rows))}")
        entries += [html.Dt([str(method), count]), html.Dd(joined(named))]
    return [html.H3(f"Each cluster’s most typical {words.place}, and its size"), html.Dl(entries)]


def agreement(words: PeerWords) -> list[Component]:
    rows = [
        [method, *(_index(index) if column < at else "" for column, index in enumerate(indices[:-1]))]
        for at, (method, indices) in enumerate(zip(METHODS, words.peers.agreement, strict=True))
    ]
    return [
        html.H3("How far the five methods agree"),
        html.P("The adjusted Rand index: 1 is the same clusters, and 0 is no better than chance.", className="explain"),
        _scrolling("Agreement between methods", simple_table(["Method", *_SHORT_METHODS], rows[1:])),
    ]


def _index(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def comparison(result: Comparison, size: int) -> list[Component]:
    def change(pair: list[float]) -> str:
        return " → ".join(map(significant, pair))

    titles = list(EMBEDDINGS.values())
    rows = [
        [title, change(variance), change(separation), _index(index)]
        for title, variance, separation, index in zip(
            titles, result.variance.tolist(), result.separation.tolist(), result.agreement, strict=True
        )
    ]
    headers = ["Layout", "Variance within groups", "Distance between groups", "Rand index"]
    return [
        html.H3("Are two layers better than one?"),
        html.P(layers_verdict(result, size), className="explain"),
        _scrolling("One layer against two", simple_table(headers, rows)),
    ]
