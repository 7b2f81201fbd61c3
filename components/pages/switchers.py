"""The controls above the headline that choose the dataset, the metric and the stratum."""

import re
from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics import Dataset

from ..text.formats import sentence
from ..work.catalog import spell_choice
from .links import Site
from .parts import action, attributes
from .view import View

_MOST_BUTTONS, _MOST_LETTERS = 4, 36  # More metrics, or longer names, would not fit on a phone, and become a list.


def switchers(site: Site, view: View) -> list[Component]:
    dataset = view.entry.dataset
    return [
        _datasets(site.titles(view), view.entry.name),
        *(_strata(dataset, name) for name in dataset.showing if len(choices_of(dataset, name)) > 1),
        *([_metrics(dataset, view.query.metric)] if len(dataset.series) > 1 else []),
    ]


def choices_of(dataset: Dataset, switch: str) -> dict[str, str]:
    """The values of a switch that go with the switches before it, by the `where` that shows each."""
    names = list(dataset.showing)
    before = {name: dataset.showing[name] for name in names[: names.index(switch)]}
    values = dict.fromkeys(each.choice[switch] for each in dataset.strata if before.items() <= each.choice.items())
    return {spell_choice(dataset.where(before | {switch: value}).showing): value for value in values}


def _datasets(titles: Mapping[str, str], chosen: str) -> Component:
    if len(titles) == 1:
        return html.Span(titles[chosen], className="eyebrow")
    return _select(titles, chosen, id="dataset", **attributes(aria_label="Dataset"))


def _strata(dataset: Dataset, switch: str) -> Component:
    select = _select(choices_of(dataset, switch), spell_choice(dataset.showing), **attributes(data_param="where"))
    return html.Label([_in_words(switch), select], className="switcher")


def _in_words(header: str) -> str:
    """
    >>> [_in_words(header) for header in ("pathogentype", "pathogensubtype", "age_group", "agegroup", "serotype")]
    ['Pathogen type', 'Pathogen subtype', 'Age group', 'Age group', 'Serotype']
    """
    return sentence(re.sub(r"(?i)^(pathogen|virus|age)(?=(sub)?type$|group$)", r"\1 ", header.replace("_", " ")))


def _metrics(dataset: Dataset, chosen: str) -> Component:
    names = {metric: sentence(metric) for metric in dataset.series}
    if len(names) > _MOST_BUTTONS or sum(map(len, names)) > _MOST_LETTERS:
        return html.Label(["Metric", _select(names, chosen, **attributes(data_param="metric"))], className="switcher")
    buttons = [
        action(name, f"metric={metric}", style="segment", pressed=metric == chosen) for metric, name in names.items()
    ]
    return html.Div(buttons, className="segments", role="group", **attributes(aria_label="Metric"))


def _select(names: Mapping[str, str], chosen: str, **more: Any) -> Component:
    """The `key` makes React replace it, since a list that the reader has touched ignores `selected`."""
    options = [html.Option(name, value=value, selected=value == chosen) for value, name in names.items()]
    return html.Select(options, key=chosen, **more)
