"""How the form names a setting in a message, and offers the answer that the message suggests."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.errors import worded

from ...work.uploading import FIELDS, PopulationColumns
from ..naming import as_field
from ..parts import attributes

_BUTTONS = {"population": "“Add populations”", "geojson": "“Add map shapes”", "data": "“Add another file”"}
_SEAM = "\0"  # where a button goes in a message


def _as_form_field(name: str, value: str) -> str:
    if name in PopulationColumns.declared():
        return f"“{FIELDS[name].label}”"
    return _BUTTONS.get(name) or as_field(name, value)


def in_form(error: WaveAtlasError) -> str:
    return worded(error.template, _as_form_field)


def with_advice(template: str) -> list[Any]:
    """A message in which each suggested answer is a button that fills it in."""
    answers = []

    def set_apart(name: str, value: str) -> str:
        if not value or name not in FIELDS:
            return _as_form_field(name, value)
        answers.append((name, value))
        return _SEAM

    first, *texts = worded(template.replace(_SEAM, ""), set_apart).split(_SEAM)
    parts: list[Any] = [first]
    conditions = []
    for at, ((name, value), text) in enumerate(zip(answers, texts, strict=True)):
        conditions.append(value)
        # Conditions that are to be given together are one answer: the first alone would end the message.
        next_is_a_condition = at + 1 < len(answers) and answers[at + 1][0] == "where"
        if not (name == "where" and next_is_a_condition and text in (", ", " and ")):
            parts += [_button(name, "; ".join(conditions)), text]
            conditions.clear()
    return parts


def _button(name: str, value: str) -> Component:
    answer = attributes(data_answer=name, data_value=value)
    return html.Button(as_field(name, value).strip("“”"), className="advice", **answer)
