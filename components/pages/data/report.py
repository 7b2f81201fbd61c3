"""What was understood, repaired and left out of a dataset."""

from collections import defaultdict
from functools import lru_cache

import pandas as pd
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.dataset.dataset import Dataset, Note
from waveatlas.analytics.errors import listed
from waveatlas.analytics.phrases import counted
from waveatlas.analytics.repairs.tables import repairs_table

from ...charts.geography import Geography
from ...text.amounts import noun
from ...text.data import repair_line, repair_scope, repairs_sentence, showing_sentence
from ...text.formats import sentence
from ...work.catalog import title_of
from ..naming import on_page
from ..parts import heading

_PLACES_SHOWN = 40  # for each kind of repair
_NAMES_SHOWN = 200  # of places or shapes that found no match
_SUBJECTS_SHOWN = 12  # that share one note
_TITLES = {"attention": "Worth a look", "left out": "Left out, and why"}


def report(dataset: Dataset, geography: Geography, metric: str) -> list[Component]:
    title = title_of(dataset)
    source = "" if title == dataset.source else f" From {dataset.source}."
    about = f"{title}: {dataset.summary()}.{source} {showing_sentence(dataset)}"
    parts = heading("The data now showing", about.strip())
    notes = [*dataset.notes, *_map_notes(dataset, geography)]
    for kind, subheading in _TITLES.items():
        if entries := _entries(notes, kind):
            parts += [html.H3(subheading), html.Dl(entries)]
    parts += _repairs(dataset, metric)
    if entries := _entries(notes, "understood"):  # File and column names are for whoever asks.
        parts += [html.H3("Reading"), html.Details([html.Summary("How the files were read"), html.Dl(entries)])]
    return parts


def _map_notes(dataset: Dataset, geography: Geography) -> list[Note]:
    notes = []
    if geography.missing:
        names = dataset.places["name"].iloc[geography.missing]
        notes.append(Note("attention", "Not on the map", listed(names, most=_NAMES_SHOWN)))
    if geography.spare and geography.kind == "shapes":
        notes.append(Note("attention", "Shapes that match no place", listed(geography.spare, most=_NAMES_SHOWN)))
    return notes


def _entries(notes: list[Note], kind: str) -> list[Component]:
    """Files that were read alike, and rows left out for one reason, share a line."""
    subjects = defaultdict(list)
    for note in notes:
        if note.kind == kind:
            subjects[note.text].append(note.subject)
    entries: list[Component] = []
    for text, names in subjects.items():
        entries.append(html.Dt(names[0] if len(names) == 1 else listed(names, most=_SUBJECTS_SHOWN)))
        entries.append(html.Dd(sentence(on_page(text))))
    return entries


@lru_cache(maxsize=4)
def _repairs(dataset: Dataset, metric: str) -> list[Component]:
    kinds = repairs_table(dataset, metric).groupby("detail", sort=False)
    return [
        html.H3(f"Gaps and repairs in {noun(dataset.measure(metric))}"),
        html.P(
            on_page(repairs_sentence(dataset, metric)) or "Every value is used as it was reported.", className="explain"
        ),
        *(_kind_of_repair(dataset, metric, str(detail), rows) for detail, rows in kinds),
    ]


def _kind_of_repair(dataset: Dataset, metric: str, detail: str, rows: pd.DataFrame) -> Component:
    most_affected = rows.assign(size=rows["change"].abs().fillna(0)).nlargest(_PLACES_SHOWN, ["size", "periods"])
    lines = [repair_line(dataset, metric, row) for _, row in most_affected.iterrows()]
    if len(rows) > _PLACES_SHOWN:
        lines.append(f"and {counted(len(rows) - _PLACES_SHOWN, 'other')}")
    title = html.Summary([detail, html.Span(f" · {repair_scope(dataset, metric, rows)}", className="aside")])
    return html.Details([title, html.P("\n".join(lines), className="lines")])
