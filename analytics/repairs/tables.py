"""What a dataset holds and what was done to it, as tables."""

import numpy as np
import pandas as pd

from ..dataset.dataset import Dataset
from .cleaning import Flag, clean

REPAIRS = {
    Flag.NEGATIVE: "Negative count, taken from earlier counts",
    Flag.BACKLOG: "Backlog, replaced by the level around it",
    Flag.BATCHED: "Reported in batches, spread over the time that they cover",
    Flag.ESTIMATED: "Short gap, filled from the counts beside it",
    Flag.NOT_REPORTING: "Not reporting, so given no group",
    Flag.ENDED: "Series ended, so given no group",
}


def counts_table(dataset: Dataset, metric: str = "") -> pd.DataFrame:
    """A row per place and period: the count as reported, its flag, and the count after cleaning."""
    if not dataset.series:
        return _facts_table(dataset)
    metric = dataset.metric(metric)
    cleaned = clean(dataset, metric)
    rows = np.repeat(np.arange(len(dataset.places)), len(dataset.dates))
    return pd.DataFrame(
        {
            "code": dataset.places["code"].array.take(rows),
            "place": dataset.places["name"].array.take(rows),
            "date": np.tile(dataset.dates, len(dataset.places)),
            "value": dataset.series[metric].values.ravel(),
            "flag": pd.Series([flag.label for flag in Flag]).array.take(cleaned.flags.ravel()),
            "cleaned": cleaned.values.ravel(),
        }
    )


def _facts_table(dataset: Dataset) -> pd.DataFrame:
    places = dataset.places.rename(columns={"name": "place"})
    if dataset.facts.empty:
        table = places.assign(date="", value=places["population"], indicator="Population")
    else:
        table = places.merge(dataset.facts, on="id").sort_values(["indicator", "place", "year"])
        table["date"] = table["year"].astype(str) + "-12-31"
    return table.assign(flag="")[["code", "place", "date", "value", "flag", "indicator"]]


def repairs_table(dataset: Dataset, metric: str = "") -> pd.DataFrame:
    """A row per place and kind of repair, with how many periods it touched, and the first and last."""
    flags = clean(dataset, dataset.metric(metric)).flags
    parts = []
    for flag, text in REPAIRS.items():
        marked = flags == flag
        rows = np.flatnonzero(marked.any(axis=1))
        parts.append(
            pd.DataFrame(
                {
                    "subject": dataset.places["name"].array.take(rows),
                    "detail": text,
                    "periods": marked[rows].sum(axis=1),
                    "first": dataset.dates[marked[rows].argmax(axis=1)],
                    "last": dataset.dates[-1 - marked[rows, ::-1].argmax(axis=1)],
                }
            )
        )
    return pd.concat(parts, ignore_index=True)


def check_table(dataset: Dataset, metric: str = "") -> pd.DataFrame:
    """Everything that was understood, left out and repaired, with the reasons."""
    notes = [("understood", dataset.source, dataset.summary())]
    notes += [(note.kind, note.subject, note.text) for note in dataset.notes]
    parts = [pd.DataFrame(notes, columns=["kind", "subject", "detail"])]
    for name in [dataset.metric(metric)] if metric else dataset.series:
        parts.append(repairs_table(dataset, name).assign(kind="repaired", metric=name))
    table = pd.concat(parts, ignore_index=True)
    return table.reindex(columns=["kind", "subject", "detail", "metric", "periods", "first", "last"]).astype(
        {"periods": "Int64"}
    )
