"""Choose the columns that hold counts, and say what each holds."""

from dataclasses import replace

import pyarrow.compute as pc

from ...errors import WaveAtlasError, listed
from ..files.tables import Table, ask_for_column
from ..options import ReadOptions
from ..sources.publishers import is_johns_hopkins
from .vocabulary import METRICS, UNNAMED, Meaning, is_smoothed, meaning_of, metrics_in, words


def is_plain_measure(header: str) -> bool:
    measure = meaning_of(header)
    return measure is not None and measure.plain and words(header) != "total"


def table_measure(table: Table, options: ReadOptions) -> Meaning:
    """What a table holds when no header says: its name is the only hint."""
    cumulative = is_johns_hopkins(table.name) or "cumulative" in words(table.name)
    return _settled(Meaning(UNNAMED, "cumulative" if cumulative else ""), table, options)


def choose_measures(
    table: Table, headers: list[str], numeric: list[str], options: ReadOptions
) -> tuple[dict[str, Meaning], dict[str, str]]:
    """One column for each metric: counts before rates, and new counts before running totals.

    Also returns, for a column of new counts, the column of its running total if there is one.
    """
    found = {header: measure for header in headers if (measure := meaning_of(header)) and measure.plain}
    if not found and len(numeric) == 1 and (options.value_column or not is_smoothed(numeric[0])):
        found = {numeric[0]: meaning_of(numeric[0]) or Meaning(UNNAMED)}
    if not found:
        raise ask_for_column(table, "holds the plain counts", "--value-column")
    if options.counts != "rate" and not options.rate_per:  # A rate with no unit could be per anything.
        unitless = [header for header, measure in found.items() if measure.rate and not measure.per]
        if len(unitless) == len(found):
            raise WaveAtlasError(
                f"{table.name} has rates in {listed(unitless)}, but not per how many people. Say with --rate-per."
            )
        found = {header: measure for header, measure in found.items() if header not in unitless}
    if any(measure.metric != UNNAMED for measure in found.values()):
        found = {header: measure for header, measure in found.items() if measure.metric != UNNAMED}

    def rank(header: str) -> tuple[bool, bool, int]:
        measure = found[header]
        unwanted = options.counts in ("new", "cumulative") and measure.kind not in ("", options.counts)
        return unwanted, measure.rate != (options.counts == "rate"), ("new", "", "cumulative").index(measure.kind)

    chosen, totals = {}, {}
    for metric in (*METRICS, UNNAMED):
        rivals = sorted((header for header in found if found[header].metric == metric), key=rank)
        if not rivals:
            continue
        header, measure = rivals[0], found[rivals[0]]
        if len(rivals) > 1 and rank(header) == rank(rivals[1]) and not measure.rate:
            raise WaveAtlasError(f"{table.name} has {metric} in {listed(rivals)}. Choose one with --value-column.")
        for total in [other for other in rivals[1:] if found[other].kind == "cumulative" and not found[other].rate][:1]:
            totals[header] = total
            if not measure.kind:  # Beside running totals, an unmarked column is a copy of them or the new counts.
                same = pc.mean(pc.equal(table.text(header), table.text(total)).cast("int8")).as_py() or 0
                measure = replace(measure, kind="cumulative" if same > 0.9 else "new")
        chosen[header] = _settled(measure, table, options)
    return chosen, totals


def _settled(measure: Meaning, table: Table, options: ReadOptions) -> Meaning:
    """Apply the options and, where the header names no metric, what the file's name and unit column say."""
    if measure.metric == UNNAMED:
        named = metrics_in(table.name)
        units = [
            table.text(header)[0].as_py()
            for header in table.columns
            if words(header) in ("unit", "units") and len(table)
        ]
        per = measure.per or next((hint.per for hint in map(meaning_of, [*units, table.name]) if hint and hint.per), 0)
        metric = options.label or (named[0] if len(named) == 1 else UNNAMED)
        measure = Meaning(metric, measure.kind, measure.rate or bool(per), per)
    rate = options.counts == "rate" or measure.rate
    kind = (measure.kind or "new") if options.counts == "rate" else options.counts or measure.kind
    return Meaning(measure.metric, kind, rate, (options.rate_per or measure.per) if rate else 0)
