"""What the user, the file's name and a column of units add to a header's meaning."""

from dataclasses import replace

from ...dataset.measure import PERCENT, Kind
from ..files.tables import Table
from ..options import ReadOptions
from .cells import distinct_texts
from .known_layouts import ValueColumn
from .meanings import CUMULATIVE, NEW, Meaning, disease_in, meaning_of, metrics_in
from .vocabulary import UNNAMED, english, has, words

TOLD_KINDS = {"rate": Kind.RATE, "percent": Kind.SHARE, "fraction": Kind.SHARE, "level": Kind.LEVEL}


def settled_columns(table: Table, columns: list[ValueColumn], options: ReadOptions) -> list[ValueColumn]:
    """Apply what the user and the table's name say."""
    told = TOLD_KINDS.get(options.counts)
    if told and not options.value_column:
        fitting = [column for column in columns if column.meaning.kind is told]
        columns = fitting or [column for column in columns if not column.optional]
    # What the user says is meant for the columns that it can be true of: not "new" for a share beside the counts,
    # nor "percent" for the cases beside a column that does not say what it is.
    meant = [column for column in columns if (not metrics_in(column.header) if told else column.meaning.is_events)]
    meant = [*meant, *(column for column in columns if column.meaning.kind is told)] if meant else columns
    settled = []
    for column in columns:
        meaning = column.meaning
        if meaning.metric == UNNAMED:
            meaning = named_by_table(meaning, column.header, table, options)
        elif options.label and len(columns) == 1 and not meaning.plain:
            meaning = replace(meaning, metric=options.label, name="")
        if column in meant:
            meaning = as_told(meaning, options)
        is_numerator = column.is_numerator and meaning.kind is Kind.SHARE
        settled.append(replace(column, meaning=meaning, is_numerator=is_numerator))
    return settled


def named_by_table(meaning: Meaning, header: str, table: Table, options: ReadOptions) -> Meaning:
    """Where the header names no metric, the file's name and a column of units may."""
    meaning = with_unit_of_rows(meaning, table)
    said = meaning_of(table.name)
    if said and said.kind is Kind.RATE and said.per and meaning.is_events and not meaning.per:
        meaning = replace(meaning, kind=Kind.RATE, per=said.per)
    if options.label:
        return replace(meaning, metric=options.label)
    named = metrics_in(table.name)
    metric = named[0] if len(named) == 1 else UNNAMED
    disease = disease_in(table.name)
    if metric == UNNAMED and meaning.kind is Kind.RATE and has("incidence", english(header)):
        return replace(meaning, metric="incidence", name="cases").about(disease)
    if metric == UNNAMED:
        return replace(meaning, metric=disease or UNNAMED)
    # Sentences about COVID-19 speak of plain "cases", as its files do.
    return replace(meaning, metric=metric, family=metric).about("" if disease == "COVID-19" else disease)


def with_unit_of_rows(meaning: Meaning, table: Table) -> Meaning:
    """Where a column of units says "per 100,000", "N/1000000" or "%" in every row."""
    units = [distinct_texts(table.columns[header]) for header in table.columns if words(header) in ("unit", "units")]
    if not units or len(units[0]) != 1 or not meaning.is_events or meaning.per:
        return meaning
    said = meaning_of(units[0][0].replace("/", " per "))
    if said and said.kind is Kind.SHARE:
        return replace(meaning, kind=Kind.SHARE, form=NEW, per=said.per)
    return replace(meaning, kind=Kind.RATE, per=said.per) if said and said.per else meaning


def as_told(meaning: Meaning, options: ReadOptions) -> Meaning:
    """What the user says of the numbers comes before what the header says."""
    if options.counts in ("percent", "fraction"):
        return replace(meaning, kind=Kind.SHARE, form=NEW, per=PERCENT if options.counts == "percent" else 1)
    if options.counts == "level":
        return replace(meaning, kind=Kind.LEVEL, form=NEW, per=0, of="")
    if options.counts and not meaning.is_events:
        meaning = replace(meaning, kind=Kind.COUNT, per=0, of="")
    if options.counts == "rate":
        meaning = replace(meaning, kind=Kind.RATE, form=meaning.form or NEW)
    elif options.counts in (NEW, CUMULATIVE):
        meaning = replace(meaning, form=options.counts)
    return replace(meaning, per=options.rate_per or meaning.per) if meaning.kind is Kind.RATE else meaning
