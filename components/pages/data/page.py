"""The Data page: what was understood, repaired and left out, and the form for your own file."""

from functools import lru_cache

import pandas as pd
from dash import html
from dash.development.base_component import Component

from waveatlas.analytics.dataset.dataset import Dataset
from waveatlas.analytics.errors import listed
from waveatlas.analytics.phrases import plural
from waveatlas.analytics.repairs.tables import repairs_table

from ...text.formats import between, sentence
from ..parts import Page, Updates, card, heading
from ..view import View
from . import upload_form

_SHOWN = 40
_TITLES = {"attention": "Worth a look", "left out": "Left out, and why", "understood": "How the files were read"}


def layout() -> list[Component]:
    return [upload_form.layout(), card(html.Div(id="report"), className="wide")]


def draw(view: View) -> Updates:
    dataset, geography = view.entry.dataset, view.entry.geography
    parts = heading("The data now showing", f"{dataset.source}: {dataset.summary()}.")
    notes = [(note.kind, note.subject, note.text) for note in dataset.notes]
    if geography.missing:
        notes.append(
            ("attention", "Not on the map", listed((view.words.names[row] for row in geography.missing), most=200))
        )
    if geography.spare and geography.kind != "world":
        notes.append(("attention", "Shapes that match no place", listed(geography.spare, most=200)))
    for kind, title in _TITLES.items():
        # Files that were read alike, and rows left out for one reason, share a line.
        lines: dict[tuple[str, str], list[str]] = {}
        for _, subject, text in (note for note in notes if note[0] == kind):
            lines.setdefault((text, subject if kind == "attention" else ""), []).append(subject)
        rows = [
            part
            for (text, _), names in lines.items()
            for part in (html.Dt(names[0] if len(names) == 1 else listed(names, most=12)), html.Dd(sentence(text)))
        ]
        if rows and kind == "understood":  # File and column names are for whoever asks.
            parts.append(html.Details([html.Summary(title), html.Dl(rows)]))
        elif rows:
            parts += [html.H3(title), html.Dl(rows)]
    repairs = [
        _repair(dataset, str(detail), rows)
        for detail, rows in _repairs(dataset, view.words.metric).groupby("detail", sort=False)
    ]
    parts += [html.H3(f"Repairs to {view.words.metric}"), *(repairs or [html.P("None was needed.")])]
    return {"report.children": parts}


@lru_cache(maxsize=4)
def _repairs(dataset: Dataset, metric: str) -> pd.DataFrame:
    return repairs_table(dataset, metric)


def _repair(dataset: Dataset, detail: str, rows: pd.DataFrame) -> Component:
    unit = dataset.period.noun
    top = rows.nlargest(_SHOWN, "periods")
    lines = [
        f"{name}: {periods:,} {plural(unit, periods)}, {between(first, last)}"
        for name, periods, first, last in zip(
            top["subject"], top["periods"], top["first"].to_numpy(), top["last"].to_numpy(), strict=True
        )
    ]
    lines += [f"and {len(rows) - _SHOWN:,} more; waveatlas data check lists them all"] * (len(rows) > _SHOWN)
    title = html.Summary(
        [detail, html.Span(f" · {len(rows):,} {plural(dataset.place_noun, len(rows))}", className="aside")]
    )
    return html.Details([title, html.P("\n".join(lines), className="lines")])


PAGE = Page(layout, ("report.children",), draw, timed=False)
