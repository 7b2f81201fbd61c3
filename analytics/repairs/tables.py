"""What a dataset holds and what was done to it, as tables."""

import numpy as np
import pandas as pd

from ..dataset.dataset import Dataset
from ..dataset.measure import Kind, Measure
from ..errors import Naming, as_keyword, worded
from .cleaning import clean
from .flags import Flag

_DECIMALS = 4  # of a change: enough for a rate, and without the dust of adding up fractions

REPAIRS = {
    Flag.NEGATIVE: "Negative count, taken from earlier counts and treated as a gap",
    Flag.BACKLOG: "Backlog, replaced by the level around it",
    Flag.BATCHED: "Reported in batches, spread over the time that they cover",
    Flag.ESTIMATED: "Short gap, filled from the counts beside it",
    Flag.NOT_REPORTING: "Not reporting, so given no group",
    Flag.ENDED: "Series ended, so given no group",
    Flag.SUPPRESSED: "Withheld because it is small, so taken as the middle of its bounds",
    Flag.INCOMPLETE: "Still being reported, so estimated from the time before",
    Flag.UNUSUAL: "Unusually high: a backlog or a short outbreak, kept as reported",
    Flag.IMPOSSIBLE: "Over 100%, so treated as a gap",
}
_UNLESS_A_COUNT = {
    Flag.NEGATIVE: "Negative, so treated as a gap",
    Flag.ESTIMATED: "Short gap, filled from the values beside it",
}


def described(flag: Flag, measure: Measure) -> str:
    """What was wrong with a value of this measure, and what was done about it."""
    if flag is Flag.INCOMPLETE and not measure.is_incidence:
        return "Still being reported, so it may change"
    if measure.kind is not Kind.COUNT and flag in _UNLESS_A_COUNT:
        return _UNLESS_A_COUNT[flag]
    return REPAIRS[flag]


def counts_table(dataset: Dataset, metric: str = "") -> pd.DataFrame:
    """A row per place and period: the value as reported, its flag, the value after cleaning, and their unit.

    Where the data has them, also a share's `denominator`, and a suppressed value's bounds: `at_least` and `at_most`.
    """
    if not dataset.series:
        return _facts_table(dataset)
    metric = dataset.metric(metric)
    series = dataset.series[metric]
    cleaned = clean(dataset, metric)
    places = range(len(dataset.places))
    rows = np.repeat(places, len(dataset.dates))
    columns = {
        "code": dataset.places["code"].array.take(rows),
        "place": dataset.places["name"].array.take(rows),
        "date": np.tile(dataset.dates, len(places)),
        "value": series.values.ravel(),
        "flag": pd.Series([flag.label for flag in Flag]).array.take(cleaned.flags.ravel()),
        "cleaned": cleaned.values.ravel(),
        "unit": pd.Series([series.measure_of(row).unit for row in places]).array.take(rows),
    }
    if series.denominators is not None:
        columns["denominator"] = series.denominators.ravel()
    if series.withheld is not None:
        columns["at_least"] = series.withheld[0].ravel()
        columns["at_most"] = series.withheld[1].ravel()
    return pd.DataFrame(columns)


def _facts_table(dataset: Dataset) -> pd.DataFrame:
    places = dataset.places.rename(columns={"name": "place"})
    if dataset.facts.empty:
        table = places.assign(date="", value=places["population"], indicator="Population")
    else:
        table = places.merge(dataset.facts, on="id").sort_values(["indicator", "place", "year"])
        table["date"] = table["year"].astype(str) + "-12-31"
    return table.assign(flag="")[["code", "place", "date", "value", "flag", "indicator"]]


def repairs_table(dataset: Dataset, metric: str = "") -> pd.DataFrame:
    """A row per place and kind of repair: how many periods it flagged, the first and last, and its `change`.

    That is what it added to the place's sum, or removed if negative. It is blank for what does not add up, as a share.
    """
    measure = dataset.measure(metric)
    cleaned = clean(dataset, dataset.metric(metric))
    changes = cleaned.changes.round(_DECIMALS) + 0  # Adding 0 turns -0 into 0.
    no_date = np.datetime64("NaT", "D")
    parts = []
    for flag in REPAIRS:
        marked = cleaned.flags == flag
        rows = np.flatnonzero(marked.any(axis=1) | (changes[flag] != 0))
        periods = marked[rows].sum(axis=1)
        columns = {
            "subject": dataset.places["name"].array.take(rows),
            "detail": described(flag, measure),
            "periods": periods,
            "first": np.where(periods, dataset.dates[marked[rows].argmax(axis=1)], no_date),
            "last": np.where(periods, dataset.dates[-1 - marked[rows, ::-1].argmax(axis=1)], no_date),
            "change": changes[flag, rows] if measure.is_incidence else np.nan,
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def check_table(dataset: Dataset, metric: str = "", *, naming: Naming = as_keyword) -> pd.DataFrame:
    """Everything that was understood, left out and repaired, with the reasons. `naming` spells the settings in them."""
    notes = [("understood", dataset.source, dataset.summary())]
    notes += [(note.kind, note.subject, worded(note.text, naming)) for note in dataset.notes]
    parts = [pd.DataFrame(notes, columns=["kind", "subject", "detail"])]
    for name in [dataset.metric(metric)] if metric else dataset.series:
        parts.append(repairs_table(dataset, name).assign(kind="repaired", metric=name))
    table = pd.concat(parts, ignore_index=True)
    columns = ["kind", "subject", "detail", "metric", "periods", "first", "last", "change"]
    return table.reindex(columns=columns).astype({"periods": "Int64"})
