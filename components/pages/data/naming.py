"""How the form names a setting in a message, and offers the answer that the message suggests."""

from typing import Any

from dash import html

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
    buttons = []

    def as_button(name: str, value: str) -> str:
        if not value or name not in FIELDS:
            return _as_form_field(name, value)
        answer = attributes(data_answer=name, data_value=value)
        buttons.append(html.Button(as_field(name, value).strip("“”"), className="advice", **answer))
        return _SEAM

    first, *rest = worded(template.replace(_SEAM, ""), as_button).split(_SEAM)
    return [first, *(part for pair in zip(buttons, rest, strict=True) for part in pair)]
