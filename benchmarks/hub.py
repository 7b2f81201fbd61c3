"""The European COVID-19 Forecast Hub's targets, and its countries' counts as they stood at each origin."""

import datetime as dt
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from waveatlas.analytics import Dataset


def as_reported(archive: Dataset, public: Path) -> Callable[[dt.date], Dataset]:
    """The archive up to a date, with the hub's countries as last published by then (or first, before the hub)."""
    table = pd.read_parquet(public / "hub" / "reported_as_of.parquet")
    table["row"] = table["code"].map({code: archive.find(code) for code in table["code"].unique()})
    table["column"] = np.searchsorted(archive.dates, table["date"].to_numpy().astype("datetime64[D]"))
    editions = {key: part[["row", "column", "value"]].to_numpy().T for key, part in table.groupby(["metric", "origin"])}
    published = np.sort(table["origin"].unique())

    def known_on(origin: dt.date) -> Dataset:
        dataset = archive.as_of(origin)
        edition = pd.Timestamp(
            published[max(int(np.searchsorted(published, np.datetime64(origin), side="right")) - 1, 0)]
        )
        counts = {}
        for metric in ("cases", "deaths"):
            row, column, value = editions[metric, edition]
            values, inside = dataset.series[metric].values.copy(), column < len(dataset.dates)
            values[row[inside], column[inside]] = value[inside]
            counts[metric] = replace(dataset.series[metric], values=values)
        return replace(dataset, series=counts)

    return known_on
