"""Choose the columns that hold the numbers, and say what each holds."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ...dataset.measure import PERCENT, Kind
from ...errors import listed, setting
from ..files.tables import Table
from ..options import ReadOptions
from ..questions import ColumnQuestionError
from ..sources.publishers import is_johns_hopkins
from .cells import column_named, distinct_texts, find_column, is_numeric, number_rows, sample
from .known_layouts import KnownLayout, ValueColumn
from .line_lists import has_exact_ages
from .meanings import (
    CUMULATIVE,
    FAMILIES,
    NEW,
    Meaning,
    disease_in,
    is_worked_out,
    meaning_of,
    metrics_in,
    names_a_metric,
    own_name,
    with_its_disease,
)
from .units import TOLD_KINDS, as_told, named_by_table, settled_columns
from .vocabulary import UNNAMED, english, has, in_a_sentence, words

_OF_SOME_PEOPLE = r"(fe)?males?|(wo)?men|age[ds]?|\d+ (\d+|plus)(?<!000)"
_DEPENDS_ON_EFFORT = r"positives?|detections|visits|consultations"  # Their share allows for that, so it comes first.
_SAME_CELLS = 0.9  # A column that agrees with a running total this often is a copy of it.


def is_plain_measure(header: str) -> bool:
    meaning = meaning_of(header)
    return meaning is not None and meaning.plain and words(header) != "total"


def names_a_measure(header: str) -> bool:
    """Whether a header names what is measured, in any words: "flu", "beds occupied"."""
    return is_plain_measure(header) or names_a_metric(header)


def whole_table_column(table: Table, options: ReadOptions) -> ValueColumn:
    """What a table holds when no header says: its name is the only hint."""
    cumulative = is_johns_hopkins(table.name) or "cumulative" in english(table.name)
    meaning = Meaning(UNNAMED, form=CUMULATIVE if cumulative else "")
    return ValueColumn("", as_told(named_by_table(meaning, "", table, options), options))


def choose_value_columns(
    table: Table, headers: list[str], places: list[str], known: KnownLayout, options: ReadOptions
) -> tuple[ValueColumn, ...]:
    """The metrics among `headers`, the default first. `places` are the headers that tell places apart."""
    chosen = [column_named(table, name) for name in options.value_column]
    out_of = column_named(table, options.denominator_column) if options.denominator_column else ""
    columns = _publishers_columns(table, known, chosen)
    if not columns:
        headers = [header for header in headers if header != out_of]
        beside = {header: meaning for header in headers if (meaning := _meaning(table, header))}
        if chosen:
            found = {header: _meaning(table, header) or Meaning(own_name(header)) for header in chosen}
            columns = _under_distinct_names([ValueColumn(header, meaning) for header, meaning in found.items()])
        else:
            columns = _one_for_each_metric(table, _candidates(table, headers, beside, places, options), options)
        columns = [_with_companions(table, column, beside, options) for column in columns]
    columns = settled_columns(table, columns, options)
    return tuple(_as_shares(columns, out_of) if out_of else columns)


def _publishers_columns(table: Table, known: KnownLayout, chosen: list[str]) -> list[ValueColumn]:
    """Those of a known layout that the table fills, with the table's own spelling of their headers."""
    columns = []
    for column in known.columns:
        header, out_of, tested, rate = (
            find_column(table, name) for name in (column.header, column.out_of, column.tested, column.rate)
        )
        if header and (out_of or not column.is_numerator):
            is_named = disease_in(known.title) or disease_in(column.meaning.metric)
            meaning = column.meaning if is_named else column.meaning.about(disease_in(table.name))
            columns.append(replace(column, header=header, meaning=meaning, out_of=out_of, tested=tested, rate=rate))
    if chosen:  # Whoever names a column wants its own numbers, not a share that is worked out from them.
        by_header = {column.header: column for column in columns if not column.is_numerator}
        return [by_header[header] for header in chosen] if set(chosen) <= by_header.keys() else []
    filled = [column for column in columns if set(distinct_texts(table.columns[column.header])) - {"0"}]
    return filled or columns[-1:]


def _meaning(table: Table, header: str) -> Meaning | None:
    """What the header says, unless the cells have per cent signs."""
    cells = sample(table, header)
    if pa.types.is_floating(cells.type) or not pc.any(pc.ends_with(cells.cast(pa.string()), "%")).as_py():
        return meaning_of(header)
    return meaning_of(f"{header} %") if is_numeric(table, header) else None


def _candidates(
    table: Table, headers: list[str], meanings: dict[str, Meaning], places: list[str], options: ReadOptions
) -> dict[str, Meaning]:
    """The columns whose headers name a measure, or else the only column of numbers."""
    numeric = [header for header in headers if is_numeric(table, header)]
    found = {header: meaning for header, meaning in meanings.items() if meaning.plain}
    others = [header for header in numeric if header not in found and names_a_measure(header)]
    others += [header for header in numeric if header in meanings and meanings[header].kind is Kind.SHARE]
    others = [header for header in others if header in meanings and not is_worked_out(header)]
    changing = _changing(table, others, places)  # The rest are facts about places, such as a share of smokers.
    found |= {header: meanings[header] for header in changing or ([] if found else others)}
    if any(meaning.plain and meaning.family != UNNAMED for meaning in found.values()):
        # Beside the cases, "value" or "n" is something else, and "cases male" is a stratum with no population.
        found = {
            header: meaning
            for header, meaning in found.items()
            if (meaning.family != UNNAMED or _is_rate(header, meaning)) and not has(_OF_SOME_PEOPLE, english(header))
        }
    if not all(meaning.is_events for meaning in found.values()):  # Beside a share or a level, "n" is the sample's size.
        found = {header: meaning for header, meaning in found.items() if words(header) != "n"}
    if not found and len(numeric) == 1 and not is_worked_out(numeric[0]) and not has_exact_ages(table):
        found = {numeric[0]: meanings.get(numeric[0]) or Meaning(own_name(numeric[0]))}
    if not found:
        raise _ask_for_numbers(table, _changing(table, numeric, places) or numeric)
    # A rate with no unit could be per anything, so it is read only when there is nothing else.
    if options.counts != "rate" and not options.rate_per:
        found = {header: meaning for header, meaning in found.items() if not _lacks_unit(meaning)} or found
    return {header: found[header] for header in headers if header in found}


def _is_rate(header: str, meaning: Meaning) -> bool:
    """For a column beside the counts, where "incidence" cannot be those."""
    return meaning.kind is Kind.RATE or has("incidence", english(header))


def _changing(table: Table, headers: list[str], places: list[str]) -> list[str]:
    """The columns in which some place has two different numbers."""
    if not headers:
        return []
    by_place = number_rows([table.columns[header] for header in places])

    def changes(header: str) -> bool:
        filled = pc.not_equal(table.text(header), "").to_numpy(zero_copy_only=False)
        pairs = number_rows([table.columns[header].filter(filled)], by_place[filled])
        return bool(len(pairs) and pairs.max() + 1 > len(pc.unique(by_place[filled])))

    return [header for header in headers if changes(header)]


def _lacks_unit(meaning: Meaning) -> bool:
    return meaning.kind is Kind.RATE and not meaning.per


def _ask_for_numbers(table: Table, numeric: list[str]) -> ColumnQuestionError:
    as_rows = f"If each row is one case, say {setting('counts', 'rows')}."
    if not numeric:
        return ColumnQuestionError(f"{table.name} has no column of numbers. {as_rows}")
    if has_exact_ages(table):
        return ColumnQuestionError(
            f"{table.name} has people's ages, but no column that is plainly a count. {as_rows} Otherwise name the "
            f"counts, among {listed(numeric, most=14)}, with {setting('value_column')}.",
            counts="rows",
        )
    return ColumnQuestionError(
        f"Cannot tell which columns of {table.name} to read. It has numbers in {listed(numeric, most=14)}. "
        f"Name each that you want, as with {setting('value_column', numeric[0])}. {as_rows}",
        value_column=numeric[0],
    )


def _one_for_each_metric(table: Table, found: dict[str, Meaning], options: ReadOptions) -> list[ValueColumn]:
    """Of the columns for one metric, counts come before rates, and new counts before running totals."""
    if len({disease_in(header) for header in found} - {""}) > 1:  # Beside "flu cases", "COVID cases" keeps its name.
        found = {header: with_its_disease(meaning, header) for header, meaning in found.items()}
    told = TOLD_KINDS.get(options.counts)
    if told in (Kind.SHARE, Kind.LEVEL):
        found = {header: meaning for header, meaning in found.items() if meaning.kind is told} or found
    counted = [meaning for meaning in found.values() if meaning.kind is Kind.COUNT and meaning.family != UNNAMED]
    if counted:  # A bare "rate" is that of the first counts, and so their rival.
        first = min(counted, key=_prominence)
        rate = replace(first, kind=Kind.RATE)
        found = {
            header: replace(rate, per=meaning.per, form=meaning.form) if meaning.metric == UNNAMED else meaning
            for header, meaning in found.items()
            if meaning.metric != UNNAMED or _is_rate(header, meaning)
        }

    def rank(header: str) -> tuple[bool, bool, int]:
        meaning = found[header]
        other_form = options.counts in (NEW, CUMULATIVE) and meaning.form not in ("", options.counts)
        other_kind = (meaning.kind is Kind.RATE) != (told is Kind.RATE)
        return other_form, other_kind, (NEW, "", CUMULATIVE).index(meaning.form)

    columns = []
    for metric in dict.fromkeys(meaning.metric for meaning in found.values()):
        rivals = sorted((header for header in found if found[header].metric == metric), key=rank)
        best = [header for header in rivals if rank(header) == rank(rivals[0])]
        if found[best[0]].kind is Kind.RATE:  # Equal rivals among rates differ only in their unit.
            best = best[:1]
        columns += [ValueColumn(header, found[header]) for header in best]
    columns.sort(key=lambda column: _prominence(column.meaning))
    if has(_DEPENDS_ON_EFFORT, english(columns[0].header)):
        columns.sort(key=lambda column: column.meaning.kind is not Kind.SHARE)
    columns = [replace(each, optional=at > 0 and not each.meaning.plain) for at, each in enumerate(columns)]
    return _under_distinct_names(columns)


def _prominence(meaning: Meaning) -> tuple[int, int]:
    """By family, and then "cases" before "measles" before "measles suspected"."""
    qualifiers = len(english(meaning.metric).split()) - bool(metrics_in(meaning.metric) and disease_in(meaning.metric))
    return FAMILIES.index(meaning.family), 0 if meaning.plain else qualifiers


def _under_distinct_names(columns: list[ValueColumn]) -> list[ValueColumn]:
    """Columns that would share a metric's name each take their whole header."""
    metrics = [column.meaning.metric for column in columns]
    return [
        replace(column, meaning=replace(column.meaning, metric=in_a_sentence(words(column.header))))
        if metrics.count(column.meaning.metric) > 1
        else column
        for column in columns
    ]


def _with_companions(
    table: Table, column: ValueColumn, beside: dict[str, Meaning], options: ReadOptions
) -> ValueColumn:
    """Find the columns that say more about this one: its tests, its running total and its rate."""
    meaning = column.meaning
    others = {
        header: other for header, other in beside.items() if header != column.header and not is_worked_out(header)
    }
    counts = {header: other for header, other in others.items() if other.kind is Kind.COUNT}
    if meaning.kind is Kind.SHARE and meaning.of == "tests":
        tests = [
            header
            for header, other in counts.items()
            if other.family == "tests"
            and other.form != CUMULATIVE
            and disease_in(header) in ("", disease_in(column.header))
        ]
        return replace(column, out_of=tests[0]) if len(tests) == 1 else column
    if meaning.kind is not Kind.COUNT:
        return column
    totals = [header for header, other in counts.items() if (other.metric, other.form) == (meaning.metric, CUMULATIVE)]
    if totals and meaning.form != CUMULATIVE:
        if not meaning.form:  # Beside running totals, an unmarked column is a copy of them or the new counts.
            same = pc.mean(pc.equal(table.text(column.header), table.text(totals[0])).cast("int8")).as_py() or 0
            meaning = replace(meaning, form=CUMULATIVE if same > _SAME_CELLS else NEW)
        column = replace(column, meaning=meaning, running_total=totals[0])
    for header, other in others.items():
        is_rate = _is_rate(header, other)
        same_form = (other.form == CUMULATIVE) == (meaning.form == CUMULATIVE)
        if (
            is_rate
            and same_form
            and not other.of
            and other.metric in (meaning.metric, UNNAMED)
            and (other.per or options.rate_per)
        ):
            return replace(column, rate=header, rate_per=other.per or options.rate_per)
    return column


def _as_shares(columns: list[ValueColumn], out_of: str) -> list[ValueColumn]:
    """With a column of denominators, shares take it. If there are only counts, each is first given as a share of it."""
    whole = "tests" if "tests" in metrics_in(out_of) else own_name(out_of)
    if is_plain_measure(out_of) and not names_a_metric(out_of):  # "n" says nothing of what the whole is.
        whole = ""
    shares = [
        replace(column, out_of=out_of, meaning=replace(column.meaning, of=column.meaning.of or whole))
        for column in columns
        if column.meaning.kind is Kind.SHARE
    ]
    rest = [column for column in columns if column.meaning.kind is not Kind.SHARE]
    if shares:
        return shares + rest
    for column in [column for column in rest if column.meaning.kind is Kind.COUNT and not column.optional]:
        is_positivity = whole == "tests" and column.meaning.family in ("cases", UNNAMED)
        subject = disease_in(column.header) if is_positivity else column.meaning.metric.replace(UNNAMED, "")
        metric = f"{subject} {'positivity' if is_positivity else 'share'}".strip()
        meaning = Meaning(metric, Kind.SHARE, NEW, PERCENT, whole, family="shares")
        shares.append(ValueColumn(column.header, meaning, out_of, is_numerator=True))
    counts = [replace(column, optional=True) for column in rest]
    return _under_distinct_names(shares) + counts if shares else rest
