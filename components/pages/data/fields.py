"""The form's fields, and the first rows of the file that they describe."""

from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from waveatlas.analytics import ReadOptions
from waveatlas.analytics.phrases import counted
from waveatlas.analytics.reading.columns.layout import guess_columns
from waveatlas.analytics.reading.files.tables import Table

from ...text.formats import shortened
from ...work.uploading import FIELDS, PopulationColumns
from ..controls import control
from ..parts import attributes

FORM = "read"
_NAMES = ("title", "publisher")
_MAIN = ("place_column", "date_column", "value_column", "counts")
# These are folded away, but for any that is filled in or that a message asks for.
_MORE = {
    "The numbers": ("label", "rate_per", "denominator_column", "population_column", "absent", "incomplete"),
    "Rows and dates": ("where", "since", "period", "weeks", "date_order"),
    "Text and places": ("decimal", "encoding", "place_kind"),
}
_PLACED = {*_NAMES, *_MAIN, *(name for names in _MORE.values() for name in names)}
_UNPLACED = tuple(name for name in ReadOptions.declared() if name not in _PLACED)
# The role that `guess_columns` gives to the column that each of these fields chooses.
COLUMN_ROLES = {
    "place_column": "place",
    "date_column": "date",
    "value_column": "value",
    "denominator_column": "denominator",
    "population_column": "population",
    "their_place": "place",
    "their_population": "population",
}
_EXAMPLES = {
    "where": "Such as age=0-4; sex=female",
    "since": "The first date",
    "title": "Such as Influenza in Bavaria",
    "publisher": "Such as Ministry of Health",
}
_HINTS = {
    "title": "Shown on its pages and briefings.",
    "publisher": "Shown as its source.",
    "value_column": "One or more columns of numbers. Each is a metric.",
    "incomplete": "How many of the newest days, weeks or months are not yet complete.",
    "rate_per": "For rates: per how many people.",
    "where": "Which series to show first, or which rows to keep.",
}
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (cp1252)",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1253": "Greek (cp1253)",
    "cp1254": "Turkish (cp1254)",
    "cp1255": "Hebrew (cp1255)",
    "cp1256": "Arabic (cp1256)",
    "cp1257": "Baltic (cp1257)",
    "cp874": "Thai (cp874)",
    "cp932": "Japanese (cp932)",
    "gb18030": "Simplified Chinese (gb18030)",
    "big5hkscs": "Traditional Chinese (big5hkscs)",
    "cp949": "Korean (cp949)",
}
_SAMPLE_ROWS = 4
_SAMPLE_COLUMNS = 14
_CELL_CHARACTERS = 40
_MOST_CHOICES = 2_000  # A file with a column for each date can have far more.


def names_part(kept: Mapping[str, Any]) -> Component:
    return html.Div([_field(name, kept) for name in _NAMES], className="fields across")


def reading_part(table: Table, kept: Mapping[str, Any]) -> list[Component]:
    """For the largest table of counts. `kept` is what the fields held before, by name."""
    guesses = guess_columns(table, ReadOptions())

    def row(names: tuple[str, ...]) -> list[Component]:
        return [_field(name, kept, table, guesses) for name in names]

    groups = _MORE | ({"Others": _UNPLACED} if _UNPLACED else {})
    more = [part for title, names in groups.items() for part in (html.H4(title), *row(names))]
    toggle = attributes(data_act="more", aria_expanded="false", aria_controls="more-options")
    return [
        html.H3("How it is read"),
        html.Div(row(_MAIN), className="fields across"),
        html.Div(more, id="more-options", className="fields across"),
        html.Button("More options", className="link fold", **toggle),
        _sample(table, guesses),
    ]


def populations_part(table: Table, kept: Mapping[str, Any]) -> list[Component]:
    guesses = guess_columns(table, ReadOptions())
    fields = [_field(name, kept, table, guesses) for name in PopulationColumns.declared()]
    return [html.H3(f"The populations in {table.name}"), html.Div(fields, className="fields across")]


def _field(
    name: str, kept: Mapping[str, Any], table: Table | None = None, guesses: Mapping[str, str] | None = None
) -> Component:
    option = FIELDS[name]
    value = kept.get(name)
    if table is not None and name in COLUMN_ROLES:
        headers = list(table.columns)[:_MOST_CHOICES]
        guessed = [header for header, role in (guesses or {}).items() if role == COLUMN_ROLES[name]]
        field = control(FORM, option, option.default, choices={each: each for each in headers}, blank=_guess(guessed))
        value = _still_there(value, headers)
    else:
        choices = _ENCODINGS if name == "encoding" else None
        field = control(FORM, option, option.default, choices=choices, blank=_EXAMPLES.get(name, "Work it out"))
    if option.bounds:  # A blank, and not some special number, leaves it to be worked out.
        field.min = 0
        field.value = ""
    if value is not None:
        field.value = value
    field.description = _HINTS.get(name, option.help)
    return html.Div(field, **attributes(data_field=name))


def _guess(headers: list[str]) -> str:
    """
    >>> _guess([]), _guess(["year", "week"]), _guess(["a", "b", "c", "d"])
    ('None found', 'Guessed: year, week', 'Guessed: a and 3 more')
    """
    if len(headers) > 2:
        return f"Guessed: {headers[0]} and {len(headers) - 1:,} more"
    return f"Guessed: {', '.join(headers)}" if headers else "None found"


def _still_there(chosen: object, headers: list[str]) -> Any:
    """A corrected file may lack a column that was chosen in the one before."""
    if isinstance(chosen, list):
        return [header for header in chosen if header in headers]
    return chosen if chosen in headers else None


def _sample(table: Table, guesses: Mapping[str, str]) -> Component:
    headers = sorted(table.columns, key=lambda header: header not in guesses)[:_SAMPLE_COLUMNS]
    first_rows = Table(table.name, {header: table.columns[header][:_SAMPLE_ROWS] for header in headers})
    columns = [first_rows.text(header).to_pylist() for header in headers]
    head = html.Tr([html.Th(header, className="guessed" if header in guesses else "") for header in headers])
    body = [html.Tr([html.Td(shortened(cell, _CELL_CHARACTERS)) for cell in row]) for row in zip(*columns, strict=True)]
    size = f"{counted(len(table), 'row')} and {counted(len(table.columns), 'column')}"
    return html.Figure(
        [
            html.Div(html.Table([html.Thead(head), html.Tbody(body)]), className="sample", tabIndex=0),
            html.Figcaption(f"The start of {table.name}, which has {size}.", className="fine"),
        ]
    )
