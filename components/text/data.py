"""A dataset and its repairs, in words."""

from collections.abc import Iterator

import pandas as pd

from waveatlas.analytics import Dataset
from waveatlas.analytics.errors import listed

from .summary import MORE, Block, Summary


def counts_summary(dataset: Dataset, table: pd.DataFrame) -> Summary:
    known = table.dropna(subset="value").groupby("place", sort=False)
    rows = known.agg(total=("value", "sum"), date=("date", "last"), value=("value", "last"))
    yield Block(
        dataset.summary(),
        ["Place", "Latest date", "Latest value", "Sum"],
        (
            (place, str(date)[:10], f"{value:,.12g}", f"{total:,.12g}" if dataset.series else "")
            for place, total, date, value in rows.nlargest(15, "total").itertuples()
        ),
    )
    yield (f"These are the largest. {MORE}")


def check_summary(table: pd.DataFrame) -> Summary:
    for kind in ("understood", "attention", "left out"):
        rows = table[table["kind"] == kind]
        if len(rows):
            grouped = rows.groupby("detail", sort=False)["subject"].agg(list)
            subjects = (names[0] if len(names) == 1 else listed(names, most=5) for names in grouped)
            yield Block(kind.capitalize(), ["What", "Detail"], zip(subjects, grouped.index, strict=True))
    repairs = table[table["kind"] == "repaired"].sort_values("periods", ascending=False)
    if len(repairs):
        yield Block(
            "Repaired",
            ["Metric", "Repair", "Most affected"],
            ((*key, listed(rows["subject"], most=3)) for key, rows in repairs.groupby(["metric", "detail"])),
        )
    yield (MORE)


def reading_notices(dataset: Dataset) -> Iterator[str]:
    """What a command says of the data that it has read."""
    if dataset.embedded:
        yield f"Using the built-in data, {dataset.dates[0]} to {dataset.dates[-1]}. For more: waveatlas data fetch jhu"
    if left_out := [note.subject for note in dataset.notes if note.kind == "left out"]:
        yield f"Left out: {listed(left_out)}. For the reasons: waveatlas data check"
    for note in dataset.notes:
        if note.kind == "attention":
            yield f"{note.subject}: {note.text}"
