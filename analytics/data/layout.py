"""Describe a table's layout as data: which column holds what."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pyarrow.compute as pc

from ..errors import WaveAtlasError, listed, quoted
from ..settings import ReadOptions
from .dates import is_date
from .numbers import share_of_numbers
from .tables import Table
from .vocabulary import METRICS, UNNAMED, Measure, headers_for, measure_of, words

PLACE_ROLES = ("country", "place", "region", "district")
_SAMPLE = 2000


class NoLayoutError(WaveAtlasError):
    """The table does not look like counts or populations at all."""


@dataclass(frozen=True)
class Layout:
    """`shape` is one of:

    - "long": a row per place and date, with a column per measure;
    - "dates across": a row per place, with a column per date;
    - "places across": a row per date, with a column per place;
    - "years across": a row per place and indicator, as the World Bank publishes;
    - "population": a row per place, with no dates.
    """

    shape: str
    roles: dict[str, str]  # role -> header
    date: tuple[str, ...] = ()  # one header, or year and week, or year, month and day
    across: tuple[str, ...] = ()  # the headers that are dates, places or years
    measures: dict[str, Measure] = field(default_factory=dict)  # header ("" for all of `across`) -> meaning
    unused: tuple[str, ...] = ()


def column_named(table: Table, name: str) -> str:
    """The header that a user means by `name`."""
    for header in (name, *table.columns):
        if header in table.columns and words(header).replace(" ", "") == words(name).replace(" ", ""):
            return header
    raise NoLayoutError(f"{table.name} has no column {quoted(name)}. Its columns are {listed(table.columns, most=14)}.")


def find_layout(table: Table, options: ReadOptions) -> Layout:
    """Work out the layout from the headers, the first rows and whatever `options` settle."""
    dated = tuple(header for header in table.columns if is_date(header))
    years = tuple(header for header in table.columns if re.fullmatch(r"(19|20)\d\d", header))
    free = [header for header in table.columns if header not in {*dated, *years}]
    date = () if dated and not options.date_column else _date_columns(table, free, options)
    chosen = [column_named(table, options.value_column)] if options.value_column and date else []
    free = [header for header in free if header not in (*date, *chosen)]
    roles = _roles(table, free, options)
    free = [header for header in free if header not in roles.values() and not _is_row_number(header)]
    numeric = [header for header in free if share_of_numbers(table.columns[header][:_SAMPLE]) > 0.5]
    whole_table = {"": _named(measure_of(table.name), table, options, hints=False)}

    if not any(role in roles for role in (*PLACE_ROLES, "code")):
        texts = _text_columns(table, free)
        if (
            date
            and len(numeric) > 1
            and not chosen
            and not any(map(_is_plain_measure, free))
            and _one_row_per_date(table, date)
        ):
            return Layout(
                "places across", {}, date, tuple(name for name in free if name not in texts), whole_table, tuple(texts)
            )
        if len(texts) != 1:
            raise _ask(table, "names the places", "--place-column")
        roles["place"] = texts[0]
        free.remove(texts[0])
    if date:
        measures = _measures(table, chosen or free, chosen or numeric, options)
        return Layout("long", roles, date, (), measures, tuple(name for name in free if name not in measures))
    if dated:
        return Layout("dates across", roles, (), dated, whole_table, tuple(free))
    if years and (indicator := next((name for name in free if words(name) == "indicator name"), None)):
        return Layout("years across", roles | {"indicator": indicator}, (), years)
    if "population" in roles and not any(map(_is_plain_measure, free)):
        return Layout("population", roles)
    raise _ask(table, "holds the dates", "--date-column")


def guess_columns(table: Table, options: ReadOptions) -> dict[str, str]:
    """The role of each column that has one, as far as that can be told even of a table that does not load."""
    try:
        layout = find_layout(table, options)
    except WaveAtlasError:
        layout = Layout("long", {})
        with suppress(WaveAtlasError):
            layout = replace(layout, roles=_roles(table, list(table.columns), options))
            layout = replace(layout, date=_date_columns(table, list(table.columns), options))
            if len(texts := _text_columns(table, [name for name in table.columns if name not in layout.date])) == 1:
                layout.roles.setdefault("place", texts[0])
    roles = {header: "place" if role in PLACE_ROLES else role for role, header in layout.roles.items()}
    return roles | dict.fromkeys(layout.date, "date") | dict.fromkeys([*layout.measures, *layout.across], "value")


def _ask(table: Table, what: str, flag: str) -> NoLayoutError:
    return NoLayoutError(
        f"Cannot tell which column of {table.name} {what}. Name it with {flag}. "
        f"The columns are {listed(table.columns, most=14)}."
    )


def _text_columns(table: Table, headers: list[str]) -> list[str]:
    return [header for header in headers if share_of_numbers(table.columns[header][:_SAMPLE]) <= 0.5]


def _one_row_per_date(table: Table, date: tuple[str, ...]) -> bool:
    """Allowing for a stray repeat, which gets its own message later."""
    return len(set(zip(*(table.text(header).to_pylist() for header in date), strict=True))) * 2 > len(table)


def _is_row_number(header: str) -> bool:
    return re.fullmatch(r"unnamed \d+|index", words(header)) is not None


def _is_plain_measure(header: str) -> bool:
    measure = measure_of(header)
    return measure is not None and measure.plain and words(header) != "total"


def week_system(header: str) -> str:
    """ "mmwr" or "iso" if the header says that its column holds weeks."""
    text = words(header)
    if not re.search(r"week|\bwk\b", text):
        return ""
    return "mmwr" if re.search(r"mmwr|epi", text) else "iso"


def _date_columns(table: Table, headers: list[str], options: ReadOptions) -> tuple[str, ...]:
    def holds_dates(header: str) -> bool:
        sample = pc.unique(table.text(header)[:_SAMPLE]).to_pylist()[:40]
        return sum(is_date(text, weeks=week_system(header)) for text in sample) * 2 > len(sample) - ("" in sample)

    named = [column_named(table, options.date_column)] if options.date_column else headers_for("date", headers)
    year = headers_for("year", headers)[:1]
    by_word = {words(header): header for header in headers}
    if not options.date_column and year and {"month", "day"} <= by_word.keys() and not any(map(holds_dates, named)):
        return (*year, by_word["month"], by_word["day"])
    for header in named:
        if holds_dates(header):
            return (header,)
        if year and week_system(header):
            return (*year, header)
    found = [header for header in headers[:50] if holds_dates(header)]
    if len(found) > 1 and not options.date_column:
        raise WaveAtlasError(f"{table.name} has dates in {listed(found)}. Choose one with --date-column.")
    return tuple(named[:1] if options.date_column else found or named[:1])


def _roles(table: Table, headers: list[str], options: ReadOptions) -> dict[str, str]:
    roles: dict[str, str] = {}
    if options.population_column:
        roles["population"] = column_named(table, options.population_column)
    if options.place_column:
        header = column_named(table, options.place_column)
        roles[next((role for role in PLACE_ROLES if headers_for(role, [header])), "place")] = header
    # A chosen place column settles the level, except that counties need their state to tell them apart.
    wanted = PLACE_ROLES if not options.place_column else ("region",) if "district" in roles else ()
    for role in (*wanted, "code", "population", "lat", "lon"):
        fitting = [header for header in headers_for(role, headers) if header not in roles.values()]
        if role == "code" and len(fitting) > 1:  # A table of counties repeats its country's code in every row.
            variety = {header: len(pc.unique(table.columns[header])) for header in fitting}
            fitting = [header for header in fitting if variety[header] * 2 > max(variety.values())]
        if fitting:
            roles.setdefault(role, fitting[0])
    for header in headers_for("indicator", headers):
        if all(map(_is_plain_measure, filter(None, pc.unique(table.text(header)).to_pylist()))):
            roles["indicator"] = header
    return roles


def _measures(table: Table, headers: list[str], numeric: list[str], options: ReadOptions) -> dict[str, Measure]:
    """One column for each metric: counts before rates, and new counts before running totals."""
    found = {header: measure for header in headers if (measure := measure_of(header)) and measure.plain}
    if not found and len(numeric) == 1:
        found = {numeric[0]: measure_of(numeric[0]) or Measure(UNNAMED)}
        if not options.value_column and not found[numeric[0]].plain:
            raise _ask(table, "holds plain counts", "--value-column")
    if not found:
        raise _ask(table, "holds the counts", "--value-column")
    if any(measure.metric != UNNAMED for measure in found.values()):
        found = {header: measure for header, measure in found.items() if measure.metric != UNNAMED}

    def rank(header: str) -> tuple[bool, bool, int]:
        measure = found[header]
        unwanted = options.counts in ("new", "cumulative") and measure.kind not in ("", options.counts)
        return (unwanted, measure.rate != (options.counts == "rate"), ("new", "", "cumulative").index(measure.kind))

    chosen = {}
    for metric in (*METRICS, UNNAMED):
        rivals = sorted((header for header in found if found[header].metric == metric), key=rank)
        if len(rivals) > 1 and rank(rivals[0]) == rank(rivals[1]) and not found[rivals[0]].rate:
            raise WaveAtlasError(f"{table.name} has {metric} in {listed(rivals)}. Choose one with --value-column.")
        if rivals:
            measure = found[rivals[0]]
            # Beside a column of running totals, an unmarked one holds the new counts.
            if not measure.kind and any(found[header].kind == "cumulative" for header in rivals):
                measure = replace(measure, kind="new")
            chosen[rivals[0]] = _named(measure, table, options, hints=True)
    return chosen


def _named(measure: Measure | None, table: Table, options: ReadOptions, *, hints: bool) -> Measure:
    """Apply the options. With `hints` off, `measure` came from a file name, which can only name the metric."""
    measure = measure or Measure(UNNAMED)
    if not hints:
        from_publisher = words(table.name).startswith("time series covid19")  # Johns Hopkins: running totals
        measure = Measure(measure.metric, "cumulative" if from_publisher or "cumulative" in words(table.name) else "")
    metric = measure.metric
    if metric == UNNAMED:
        metric = options.label or (measure_of(table.name) or measure).metric
    rate = options.counts == "rate" or measure.rate
    kind = (measure.kind or "new") if options.counts == "rate" else options.counts or measure.kind
    return Measure(metric, kind, rate, (options.rate_per or measure.per) if rate else 0)
