"""Describe a table's layout as data: which column holds what."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pyarrow.compute as pc

from ...errors import WaveAtlasError, listed, quoted
from ..files.tables import NoLayoutError, Table, ask_for_column
from ..options import ReadOptions
from ..values.dates import is_date
from ..values.numbers import share_of_numbers
from .value_columns import choose_measures, is_plain_measure, table_measure
from .vocabulary import Meaning, headers_for, words

PLACE_ROLES = ("country", "place", "region", "district")
_SAMPLE = 2000
_DATE_PARTS = r"(iso |epi |mmwr )?(year|month|week|day|weekday|quarter)( number| no)?"


@dataclass(frozen=True)
class Layout:
    """`shape` is one of:

    - "long": a row per place and date, with a column per measure;
    - "dates across": a row per place, with a column per date;
    - "places across": a row per date, with a column per place;
    - "years across": a row per place and indicator, as the World Bank publishes;
    - "population": a row per place, with no dates;
    - "facts": the same, with other numbers about each place but no population.
    """

    shape: str
    roles: dict[str, str]  # role -> header
    date: tuple[str, ...] = ()  # one header, or year and week, or year, month and day
    across: tuple[str, ...] = ()  # the headers that are dates, places or years
    measures: dict[str, Meaning] = field(default_factory=dict)  # header ("" for all of `across`) -> meaning
    unused: tuple[str, ...] = ()
    totals: dict[str, str] = field(default_factory=dict)  # header of new counts -> header of their running total


def column_named(table: Table, name: str) -> str:
    """The header that a user means by `name`."""
    for header in (name, *table.columns):
        if header in table.columns and words(header).replace(" ", "") == words(name).replace(" ", ""):
            return header
    raise NoLayoutError(f"{table.name} has no column {quoted(name)}. Its columns are {listed(table.columns, most=14)}.")


def find_layout(table: Table, options: ReadOptions, *, beside_counts: bool = False) -> Layout:
    """Work out the layout from the headers, the first rows and whatever `options` settle.

    Only `beside_counts` can a table with neither dates nor populations be taken for facts.
    """
    dated = tuple(header for header in table.columns if is_date(header))
    years = tuple(header for header in table.columns if re.fullmatch(r"(19|20)\d\d", header))
    free = [header for header in table.columns if header not in {*dated, *years}]
    date = () if dated and not options.date_column else _date_columns(table, free, options)
    chosen = [column_named(table, name) for name in options.value_column] if date else []
    free = [header for header in free if header not in (*date, *chosen)]
    roles = _roles(table, free, options)
    if (
        date
        and len(roles.keys() & {"code", *PLACE_ROLES}) > 1
        and "code" in roles
        and _numbers_rows(table, roles["code"], date)
    ):
        free.remove(roles.pop("code"))
    free = [header for header in free if header not in roles.values() and not _is_row_number(header)]
    numeric = [header for header in free if share_of_numbers(table.columns[header][:_SAMPLE]) > 0.5]
    whole_table = {"": table_measure(table, options)}

    if not any(role in roles for role in (*PLACE_ROLES, "code")):
        texts = _text_columns(table, free)
        if (
            date
            and len(numeric) > 1
            and not chosen
            and not any(map(is_plain_measure, free))
            and _one_row_per_date(table, date)
        ):
            others = tuple(name for name in free if name in texts or re.fullmatch(_DATE_PARTS, words(name)))
            return Layout(
                "places across", {}, date, tuple(name for name in free if name not in others), whole_table, others
            )
        if len(texts) != 1:
            raise ask_for_column(table, "names the places", "--place-column")
        roles["place"] = texts[0]
        free.remove(texts[0])
    if date:
        measures, totals = choose_measures(table, chosen or free, chosen or numeric, options)
        return Layout("long", roles, date, (), measures, tuple(name for name in free if name not in measures), totals)
    if dated:
        return Layout("dates across", roles, (), dated, whole_table, tuple(free))
    if years and (indicator := next((name for name in free if words(name) == "indicator name"), None)):
        return Layout("years across", roles | {"indicator": indicator}, (), years)
    if ("population" in roles or beside_counts) and not any(map(is_plain_measure, free)):
        return Layout("population" if "population" in roles else "facts", roles, unused=tuple(free))
    raise ask_for_column(table, "holds the dates", "--date-column")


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


def _text_columns(table: Table, headers: list[str]) -> list[str]:
    return [header for header in headers if share_of_numbers(table.columns[header][:_SAMPLE]) <= 0.5]


def _one_row_per_date(table: Table, date: tuple[str, ...]) -> bool:
    """Allowing for a stray repeat, which gets its own message later."""
    return len(set(zip(*(table.text(header).to_pylist() for header in date), strict=True))) * 2 > len(table)


def _numbers_rows(table: Table, header: str, date: tuple[str, ...]) -> bool:
    """Whether an id belongs to the row, not to the place."""
    return len(pc.unique(table.columns[header])) == len(table) and len(pc.unique(table.columns[date[-1]])) > 1


def _is_row_number(header: str) -> bool:
    return re.fullmatch(r"unnamed \d+|index", words(header)) is not None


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
        if all(map(is_plain_measure, filter(None, pc.unique(table.text(header)).to_pylist()))):
            roles["indicator"] = header
    return roles
