"""Describe a table's layout as data: which column holds what."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from ...errors import WaveAtlasError, listed, quoted, setting
from ..files.tables import NoLayoutError, Table
from ..options import ReadOptions
from ..questions import ColumnQuestionError
from ..values.dates import is_date
from .cells import column_named, distinct_texts, is_numeric, is_text, number_rows, variety
from .date_columns import find_date_columns, find_span, holds_dates
from .known_layouts import UNKNOWN, KnownLayout, ValueColumn, known_layout
from .line_lists import COUNT_HEADER, date_of_cases, disease_headers, is_line_list, place_headers, well_filled
from .meanings import NEW, Meaning, disease_in, names_a_metric
from .reshaping import with_dates_in_rows
from .switches import MOST_VALUES, find_switches, holds_diseases
from .value_columns import choose_value_columns, is_plain_measure, names_a_measure, whole_table_column
from .vocabulary import LABELS, PLACE_ROLES, division_of, english, fits, headers_for, words

__all__ = ["Layout", "column_named", "find_layout", "guess_columns", "is_line_list"]

_DATE_PARTS = r"(iso |epi |mmwr )?(year|month|week|day|weekday|quarter|season)( number| no)?"


@dataclass(frozen=True)
class Layout:
    """Which column holds what.

    Attributes:
        shape: One of
            "long": a row per place and date, with a column per metric;
            "line list": a row per case;
            "dates across": a row per place, with a column per date;
            "places across": a row per date, with a column per place;
            "years across": a row per place and indicator, as the World Bank publishes;
            "population": a row per place, with no dates;
            "facts": the same, with other numbers about each place but no population.
        roles: The header of each role of the vocabulary that the table has.
        date: One header, or those of the date's parts.
        across: The headers that are dates, places or years.
        values: The metrics, the default first.
        unused: The headers that nothing is read from.
        span: The headers of each row's first and last day, if it has both.
        switches: The headers whose values are strata.
        diseases: The headers whose values name the disease, whether they are switches or not.
        known: What the publisher's layout adds.
        place_is_guessed: Whether the place column was taken only for being the one column of text.
    """

    shape: str
    roles: dict[str, str]
    date: tuple[str, ...] = ()
    across: tuple[str, ...] = ()
    values: tuple[ValueColumn, ...] = ()
    unused: tuple[str, ...] = ()
    span: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()
    diseases: tuple[str, ...] = ()
    known: KnownLayout = UNKNOWN
    place_is_guessed: bool = False

    @property
    def place_headers(self) -> list[str]:
        return [self.roles[role] for role in LABELS if role in self.roles]


def find_layout(table: Table, options: ReadOptions, *, beside_counts: bool = False) -> Layout:
    """Work out the layout from the headers, a sample of the rows and whatever `options` settle.

    Only `beside_counts` can a table with neither dates nor populations be taken for facts.
    """
    dated = tuple(header for header in table.columns if is_date(header))
    years = tuple(header for header in table.columns if re.fullmatch(r"(19|20)\d\d", header))
    known = UNKNOWN if dated else known_layout(table)
    if not dated and not years and known is UNKNOWN and is_line_list(table, options):
        return _line_list(table, options)
    across = {*dated, *years}
    free = [header for header in table.columns if header not in across and not _is_row_number(header)]
    date, edition = ((), []) if dated and not options.date_column else _dating(table, free, known, options)
    chosen = [column_named(table, name) for name in options.value_column] if date else []
    free = [header for header in free if header not in (*date, *edition)]
    roles = _roles(table, [header for header in free if header not in chosen], options)
    if date and "code" in roles and roles.keys() & PLACE_ROLES and _numbers_rows(table, roles["code"], date):
        free.remove(roles.pop("code"))
    if edition:
        roles["edition"] = edition[0]
    free = [header for header in free if header not in roles.values()]
    layout = Layout("long", roles, date, unused=tuple(free), known=known)

    if not layout.place_headers:
        if date and not chosen and (places := _places_across(table, free, date)):
            others = tuple(header for header in free if header not in places)
            return Layout("places across", {}, date, places, (whole_table_column(table, options),), others)
        place = _only_text_column(table, [header for header in free if header not in chosen], layout)
        free.remove(place)
        layout = replace(layout, roles=roles | {"place": place}, unused=tuple(free), place_is_guessed=True)
    if date:
        return _with_switches(table, _with_values(table, layout, options))
    if dated:
        values = (whole_table_column(table, options),)
        return _with_switches(table, replace(layout, shape="dates across", across=dated, values=values))
    if years and (indicator := next((name for name in free if words(name) == "indicator name"), None)):
        return Layout("years across", layout.roles | {"indicator": indicator}, (), years)
    if ("population" in roles or beside_counts) and not any(map(is_plain_measure, free)):
        return replace(layout, shape="population" if "population" in roles else "facts")
    raise _ask_for_dates(table)


def guess_columns(table: Table, options: ReadOptions) -> dict[str, str]:
    """The role of each column that has one, as far as that can be told even of a table that does not load."""
    try:
        layout = find_layout(with_dates_in_rows(table), options)
    except WaveAtlasError:
        layout = Layout("long", {})
        with suppress(WaveAtlasError):
            layout = replace(layout, roles=_roles(table, list(table.columns), options))
            layout = replace(layout, date=find_date_columns(table, list(table.columns), options))
            if not layout.place_headers:
                layout.roles["place"] = _only_text_column(table, list(table.columns), layout)
    roles = {header: "place" if role in PLACE_ROLES else role for role, header in layout.roles.items()}
    roles |= dict.fromkeys(layout.switches, "switch") | dict.fromkeys(layout.date, "date")
    roles |= {column.out_of: "denominator" for column in layout.values}
    roles |= dict.fromkeys([*(column.header for column in layout.values), *layout.across], "value")
    return {header: role for header, role in roles.items() if header in table.columns}


def _dating(
    table: Table, headers: list[str], known: KnownLayout, options: ReadOptions
) -> tuple[tuple[str, ...], list[str]]:
    """The headers of the date, and that of the edition if there is one. By itself, "as of" is the date."""
    edition = [header for header in headers_for("edition", headers)[:1] if holds_dates(table, header)]
    if known.date and not options.date_column:
        return tuple(column_named(table, name) for name in known.date), edition
    date = find_date_columns(table, [header for header in headers if header not in edition], options)
    if not date or date == tuple(edition):
        return tuple(edition), []
    return date, edition


def _with_values(table: Table, layout: Layout, options: ReadOptions) -> Layout:
    span = find_span(table, [*layout.date, *layout.unused])
    if layout.date[-1] not in span:
        span = ()
    headers = [header for header in layout.unused if header not in span and not fits(_DATE_PARTS, header)]
    measured = [header for header in headers if not division_of(header)]
    values = choose_value_columns(table, measured, layout.place_headers, layout.known, options)
    used = {header for column in values for header in (column.header, column.out_of)}
    unused = tuple(header for header in layout.unused if header not in (*used, *span))
    return replace(layout, values=values, span=span, unused=unused)


def _with_switches(table: Table, layout: Layout) -> Layout:
    """Also settles whether an indicator column names the metrics, as with cases and deaths, or is a switch."""
    roles, free = dict(layout.roles), list(layout.unused)
    diseases = tuple(header for header in free if is_text(table, header) and holds_diseases(table, header))
    names_metrics = False
    for header in headers_for("indicator", free):
        values = distinct_texts(table.columns[header])
        names_metrics = bool(values) and all(map(is_plain_measure, values))
        is_unnamed = len(layout.values) == 1 and not names_a_metric(layout.values[0].header)
        says_what = english(header) != "type" and is_unnamed and is_text(table, header) and len(values) <= MOST_VALUES
        if names_metrics or says_what:
            roles["indicator"] = header
            free.remove(header)
            break
    indicator = roles.get("indicator", "")
    keys = [*layout.date, *layout.span, *(roles[role] for role in ("edition",) if role in roles)]
    if names_metrics and not layout.known.indicators:
        keys, indicator = [*keys, indicator], ""
    switches = find_switches(table, free, layout.place_headers, keys, indicator, layout.known)
    diseases = tuple(header for header in diseases if header in switches or variety(table, header) == 1)
    diseases = tuple(header for header in diseases if header in free)
    unused = tuple(header for header in free if header not in (*switches, *diseases))
    return replace(layout, roles=roles, switches=switches, diseases=diseases, unused=unused)


def _line_list(table: Table, options: ReadOptions) -> Layout:
    date = date_of_cases(table, options)
    if not date:
        raise _ask_for_dates(table)
    headers = [header for header in place_headers(table) if header not in date]
    roles = well_filled(table, _roles(table, headers, options), options)
    if not roles.keys() & LABELS:
        raise ColumnQuestionError(
            f"Cannot tell which column of {table.name} names the place of each case. "
            f"Name it with {setting('place_column')}. The columns are {listed(table.columns, most=14)}."
        )
    diseases = tuple(header for header in disease_headers(table) if variety(table, header) <= MOST_VALUES)
    meaning = Meaning(options.label or "cases", form=NEW, family="cases", plain=True)
    if not diseases and not options.label:
        meaning = meaning.about(disease_in(table.name))
    switches = tuple(header for header in diseases if variety(table, header) > 1)
    values = (ValueColumn(COUNT_HEADER, meaning),)
    return Layout("line list", roles, date, values=values, switches=switches, diseases=diseases)


def _places_across(table: Table, headers: list[str], date: tuple[str, ...]) -> tuple[str, ...]:
    """The headers that are places, if the table has a row for each date and a column for each place."""
    numeric = [header for header in headers if is_numeric(table, header)]
    if len(numeric) < 2 or any(map(is_plain_measure, headers)) or sum(map(names_a_measure, numeric)) * 2 > len(numeric):
        return ()
    dates = number_rows([table.text(header) for header in date]).max() + 1
    if dates * 2 <= len(table):  # A stray repeat is allowed here, and gets its own message later.
        return ()
    return tuple(header for header in headers if not is_text(table, header) and not fits(_DATE_PARTS, header))


def _only_text_column(table: Table, headers: list[str], layout: Layout) -> str:
    """The one column that could name the places, where no header says that it does."""
    texts = [header for header in headers if is_text(table, header) and not holds_dates(table, header)]
    texts = [header for header in texts if header not in layout.date and not fits(_DATE_PARTS, header)]
    diseases = [header for header in texts if holds_diseases(table, header)]
    texts = [header for header in texts if header not in diseases and not division_of(header)]
    texts = [header for header in texts if not headers_for("indicator", [header]) or len(texts) == 1]
    texts = [header for header in texts if variety(table, header) > 1] or texts
    if len(texts) == 1:
        return texts[0]
    if texts:
        likeliest = max(texts, key=lambda header: variety(table, header))
        raise ColumnQuestionError(
            f"Cannot tell which column of {table.name} names the places. It has text in {listed(texts, most=14)}. "
            f"Name one, as with {setting('place_column', likeliest)}.",
            place_column=likeliest,
        )
    seen = ""
    if diseases:
        seen = f": {quoted(diseases[0])} holds pathogens ({listed(distinct_texts(table.columns[diseases[0]]), most=3)})"
    raise NoLayoutError(
        f"{table.name} names no places{seen}. Wave Atlas compares places, so add a column that names the place of "
        f"each row or, if one has their codes, name it with {setting('place_column')}."
    )


def _ask_for_dates(table: Table) -> NoLayoutError:
    if coarse := [header for header in table.columns if fits("year|quarter|season", header)]:
        return NoLayoutError(
            f"{table.name} is dated only by {listed(coarse)}, and Wave Atlas needs days, weeks or months. If a column "
            f"has those, name it with {setting('date_column')}. The columns are {listed(table.columns, most=14)}."
        )
    return NoLayoutError(
        f"Cannot tell which column of {table.name} holds the dates. Name it with {setting('date_column')}. "
        f"The columns are {listed(table.columns, most=14)}."
    )


def _numbers_rows(table: Table, header: str, date: tuple[str, ...]) -> bool:
    """Whether an id belongs to the row, not to the place."""
    return variety(table, header) == len(table) and variety(table, date[-1]) > 1


def _is_row_number(header: str) -> bool:
    return re.fullmatch(r"unnamed \d+|index", words(header)) is not None


def _roles(table: Table, headers: list[str], options: ReadOptions) -> dict[str, str]:
    roles: dict[str, str] = {}
    if options.population_column:
        roles["population"] = column_named(table, options.population_column)
    wanted: tuple[str, ...] = PLACE_ROLES
    if options.place_column:
        header = column_named(table, options.place_column)
        roles[next((role for role in PLACE_ROLES if headers_for(role, [header])), "place")] = header
        # A chosen place column settles the level, except that counties need their state to tell them apart.
        wanted = ("region",) if "district" in roles else ()
    for role in (*wanted, "code", "population", "lat", "lon"):
        fitting = [header for header in headers_for(role, headers) if header not in roles.values()]
        if role in ("region", "district") and "country" in roles:  # National figures may have "NA" in every row.
            fitting = [header for header in fitting if distinct_texts(table.columns[header])]
        if role == "population":  # It may as well say which people the row is of.
            fitting = [header for header in fitting if not is_text(table, header)]
        if role == "code" and len(fitting) > 1:  # A table of counties repeats its country's code in every row.
            most = max(variety(table, header) for header in fitting)
            fitting = [header for header in fitting if variety(table, header) * 2 > most]
        if fitting:
            roles.setdefault(role, fitting[0])
    return roles if options.place_column else _with_finer_region(table, headers, roles)


def _with_finer_region(table: Table, headers: list[str], roles: dict[str, str]) -> dict[str, str]:
    """Departments divide provinces in some countries, and provinces divide departments in others."""
    levels = [header for header in headers_for("region", headers) if fits("(province|department)( name)?", header)]
    if len(levels) != 2 or "district" in roles:
        return roles
    wider, finer = sorted(levels, key=lambda header: variety(table, header))
    return roles | {"region": wider, "district": finer}
