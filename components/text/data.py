"""A dataset and its repairs, in words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from waveatlas.analytics import Dataset
from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.dataset.series import Series
from waveatlas.analytics.errors import listed, quoted, setting
from waveatlas.analytics.phrases import counted, joined
from waveatlas.analytics.repairs.cleaning import clean
from waveatlas.analytics.repairs.totals import RepairTotals

from .amounts import amount, noun
from .formats import between, period_name, significant
from .summary import MORE, Block, Summary

_PLACES_SHOWN = 15
_CHOICES_SHOWN = 6


def counts_summary(dataset: Dataset, table: pd.DataFrame) -> Summary:
    """Counts are ranked by their sum, and whatever has none by its latest value."""
    known = table.dropna(subset="value").groupby("place", sort=False)
    places = known.agg(date=("date", "last"), value=("value", "last"), total=("value", "sum"))
    columns = {
        "Place": places.index.to_series(),
        "Latest date": places["date"].astype(str).str[:10],
        "Latest value": places["value"].map("{:,.12g}".format),
    }
    adds_up = False
    if "unit" in table:
        columns["Unit"] = known["unit"].last()
        count_units = {each.measure.unit for each in dataset.series.values() if each.measure.kind is Kind.COUNT}
        adds_up = set(columns["Unit"]) <= count_units
    if adds_up:
        columns["Sum"] = places["total"].map("{:,.12g}".format)
    largest = places.nlargest(_PLACES_SHOWN, "total" if adds_up else "value").index
    yield Block(dataset.summary(), list(columns), pd.DataFrame(columns).loc[largest].to_numpy())
    yield f"These are the largest. {MORE}" if len(places) > _PLACES_SHOWN else MORE


def check_summary(table: pd.DataFrame) -> Summary:
    for kind in ("understood", "attention", "left out"):
        rows = table[table["kind"] == kind]
        if len(rows):
            grouped = rows.groupby("detail", sort=False)["subject"].agg(list)
            subjects = (names[0] if len(names) == 1 else listed(names, most=5) for names in grouped)
            yield Block(kind.capitalize(), ["What", "Detail"], zip(subjects, grouped.index, strict=True))
    repairs = table[table["kind"] == "repaired"].sort_values(["change", "periods"], key=abs, ascending=False)
    if len(repairs):
        yield Block(
            "Repaired",
            ["Metric", "Repair", "Added or removed", "Most affected"],
            (
                (*key, net_change(rows["change"]), listed(rows["subject"], most=3))
                for key, rows in repairs.groupby(["metric", "detail"])
            ),
        )
    yield MORE


def net_change(changes: "pd.Series[float]") -> str:
    """
    >>> [net_change(pd.Series(changes)) for changes in ([1500.2, -3], [-40.0], [0.0], [float("nan")])]
    ['+1,497', '−40', '0', '–']
    """
    total = changes.sum(min_count=1)
    return f"+{significant(round(total))}" if total > 1 / 2 else significant(round(total, 0))


def repairs_notice(dataset: Dataset, metric: str = "") -> str:
    """The one line of a command that used repairs. It is blank if they changed nothing."""
    said = repairs_sentence(dataset, metric)
    return said and f"{said} For each: waveatlas data check"


def repairs_sentence(dataset: Dataset, metric: str = "") -> str:
    """How much the repairs changed of one metric, or blank if nothing."""
    metric = dataset.metric(metric)
    series = dataset.series[metric]
    totals = RepairTotals.of(series, clean(dataset, metric), dataset.is_total)
    clauses = []
    if totals.values:
        values = counted(totals.values, f"{dataset.period.adjective} value")
        where = f"{values} of {noun(series.measure)} in {counted(totals.places, dataset.place_noun)}"
        if series.measure.kind is Kind.COUNT:
            clauses.append(f"Repairs changed {where}, {_cases_changed(totals, series.measure)}.")
        else:
            clauses.append(f"Repairs estimated {where}.")
    if totals.incomplete:
        clauses.append(incomplete_sentence(totals.incomplete, series, dataset.period))
    return " ".join(clauses)


def _cases_changed(totals: RepairTotals, measure: Measure) -> str:
    amounts = {"adding": round(totals.added), "removing": round(totals.removed)}
    done = [f"{verb} {number:,}" for verb, number in amounts.items() if number]
    if not done:
        return "adding and removing no cases"
    return f"{joined(done)} (of {amount(totals.reported, measure)} reported)"


def incomplete_sentence(periods: int, series: Series, period: Period) -> str:
    last = f"The last {period.noun}" if periods == 1 else f"The last {counted(periods, period.noun)}"
    verb = "is" if periods == 1 else "are"
    if series.incomplete is None:
        looks = "looks" if periods == 1 else "look"
        return f"{last} {looks} incomplete, and {verb} estimated; if that is wrong, say {setting('incomplete', 0)}."
    return f"{last} {verb} still being reported" + (", and estimated." if series.measure.is_incidence else ".")


def repair_scope(dataset: Dataset, metric: str, rows: pd.DataFrame) -> str:
    """For the rows of `repairs_table` that have one kind of repair: "12 countries, 1,200 cases removed"."""
    parts = rows[~rows["subject"].isin(dataset.places["name"][dataset.is_total])]
    change = _added_or_removed(parts["change"].sum(), dataset.measure(metric))
    return counted(len(rows), dataset.place_noun) + (f", {change}" if change else "")


def repair_line(dataset: Dataset, metric: str, row: "pd.Series[Any]") -> str:
    """For one of those rows: "Spain: 2 days, 19 Apr to 25 May 2020; 1,200 cases removed"."""
    clauses = []
    if row["periods"]:
        first, last = (row[end].to_datetime64() for end in ("first", "last"))
        when = period_name(last, dataset.period, short=True) if first == last else between(first, last)
        clauses.append(when if first == last else f"{counted(row['periods'], dataset.period.noun)}, {when}")
    clauses.append(_added_or_removed(row["change"], dataset.measure(metric)))
    return f"{row['subject']}: {'; '.join(filter(None, clauses)) or 'under 1 case'}"


def _added_or_removed(change: float, measure: Measure) -> str:
    if measure.kind is not Kind.COUNT or not round(change):
        return ""
    return f"{amount(abs(change), measure)} {'added' if change > 0 else 'removed'}"


def showing_sentence(dataset: Dataset) -> str:
    """Which of the file's series is showing, or blank if it has only one."""
    choices = [f"{name} {quoted(dataset.showing[name])}" for name, values in dataset.switches.items() if values[1:]]
    return f"Showing {joined(choices)}; the switches above each chart choose another." if choices else ""


def reading_notices(dataset: Dataset, metric: str | None = None) -> Iterator[str]:
    """What a command says of the data that it has read. `metric` is blank if it takes the first unasked."""
    if dataset.embedded:
        yield f"Using the built-in data, {dataset.dates[0]} to {dataset.dates[-1]}. For more: waveatlas data fetch jhu"
    if stratum := _stratum_notice(dataset):
        yield stratum
    if metric == "" and len(dataset.series) > 1 and not dataset.embedded:
        first, *rest = dataset.series
        yield f"Showing {quoted(first)}. For {listed(rest, most=_CHOICES_SHOWN)}, use {setting('metric')}."
    if left_out := [note.subject for note in dataset.notes if note.kind == "left out"]:
        yield f"Left out: {listed(left_out)}. For the reasons: waveatlas data check"
    for note in dataset.notes:
        if note.kind == "attention":
            yield f"{note.subject}: {note.text}"


def _stratum_notice(dataset: Dataset) -> str:
    """Which of the file's series is showing, and how to choose another. It is blank if there is no other."""
    parts = []
    examples = []
    for switch, values in dataset.switches.items():
        showing = dataset.showing[switch]
        if others := [value for value in values if value != showing]:
            parts.append(f"{switch} {quoted(showing)} (or {listed(others, most=_CHOICES_SHOWN)})")
            examples.append(setting("where", f"{switch}={others[0]}"))
    return f"Showing {'; '.join(parts)}. Choose another as in {examples[0]}." if parts else ""
