"""Side by side: a few places' curves on one chart, and one place's series as small multiples."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.compare.options import MOST_PLACES, CompareOptions
from waveatlas.analytics.compare.strata import Strata, splits
from waveatlas.analytics.phrases import plural

from ...charts.compare.curves import MOST_PANELS, PANEL_HEIGHT, panel_rows, places_chart, strata_chart
from ...methods.compare import COMPARE, curves_of, strata_of
from ...text.compare import sentences
from ...text.formats import sentence
from ..parts import FIND_PLACES, Page, Updates, action, attributes, card, chart, heading, place_choices
from ..view import View


def layout() -> list[Component]:
    chooser = dmc.MultiSelect(
        id="curve-places",
        data=[],
        searchable=True,
        maxValues=MOST_PLACES,
        limit=300,
        filter=FIND_PLACES,
        placeholder="Add…",
        **attributes(aria_label="Places to draw"),
    )
    return [
        card(html.Div(id="curves-heading"), chooser, chart("curves"), className="wide"),
        card(
            html.Div(id="strata-heading"),
            html.Div(chart("strata"), id="strata-frame"),
            id="strata-card",
            className="wide",
        ),
    ]


def draw(view: View) -> Updates:
    seasons = view.query.result(COMPARE)
    curves, strata = curves_of(seasons, view.query), strata_of(seasons, view.query)
    dataset = seasons.dataset
    title, explanation = heading(f"{sentence(plural(dataset.place_noun))} side by side", sentences.explanation(curves))
    switches = [_choice(curves.options, name) for name in ("line_up", "axis", "span")]
    return {
        "headline": sentences.headline(curves),
        "standfirst": f"Choose up to {MOST_PLACES} {plural(dataset.place_noun)}. The link keeps your choice.",
        "curves-heading.children": [
            html.Div([title, html.Div(switches, className="beside")], className="tools"),
            explanation,
        ],
        "curve-places.data": place_choices(view),
        "curve-places.value": dataset.places["id"].iloc[[*curves.rows, *curves.other_unit]].tolist(),
        "curves.figure": places_chart(curves, view.look),
        "strata-card.hidden": len(dataset.series) < 2 and not dataset.strata,
        "strata-heading.children": _strata_heading(strata),
        "strata-frame.style": {"height": PANEL_HEIGHT * panel_rows(strata, view.look)},
        "strata.figure": strata_chart(strata, view.look),
    }


def _choice(options: CompareOptions, name: str) -> Component:
    declared = options.declared()[name]
    return _segments(declared.label, name, dict(declared.choices or {}), getattr(options, name))


def _segments(label: str, name: str, choices: dict[str, str], chosen: str) -> Component:
    buttons = [action(words, f"{name}={key}", style="segment", pressed=key == chosen) for key, words in choices.items()]
    return html.Div(
        buttons if len(buttons) > 1 else [], className="segments", role="group", **attributes(aria_label=label)
    )


def _strata_heading(strata: Strata) -> list[Component]:
    notes = [sentences.strata_units(strata)]
    if len(strata.names) > MOST_PANELS:
        notes.append(f"These are the first {MOST_PANELS} of {len(strata.names)}; the download has them all.")
    title, explanation = heading(sentences.strata_title(strata), " ".join(notes))
    choices = {name: sentence(name) for name in splits(strata.dataset)}
    return [
        html.Div([title, _segments("Split by", "split", choices, strata.options.split)], className="tools"),
        explanation,
    ]


PAGE = Page(
    layout,
    (
        "curves-heading.children",
        "curve-places.data",
        "curve-places.value",
        "curves.figure",
        "strata-card.hidden",
        "strata-heading.children",
        "strata-frame.style",
        "strata.figure",
    ),
    draw,
    own_lead=True,
    handlers={"curve-places.value": "chooseLines"},
)
