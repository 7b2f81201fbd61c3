"""Find the columns that tell apart the rows of one place and date: pathogen, age, sex, indicator."""

from ..files.tables import Table
from .cells import distinct_texts, find_column, is_numeric, number_rows, sample, variety
from .date_columns import holds_dates
from .known_layouts import KnownLayout
from .meanings import disease_in
from .vocabulary import division_of

MOST_VALUES = 120  # of one switch: single years of age still fit
_COMMON_REPEATS = 0.1  # of the rows. Fewer repeats are slips, which no remark beside them should turn into strata.


def holds_diseases(table: Table, header: str) -> bool:
    """By the header, or else by the cells."""
    if division_of(header) == "pathogen":
        return True
    values = distinct_texts(sample(table, header))[:MOST_VALUES]
    return sum(bool(disease_in(value)) for value in values) * 2 > len(values)


def find_switches(
    table: Table, free: list[str], places: list[str], keys: list[str], indicator: str, known: KnownLayout
) -> tuple[str, ...]:
    """The switches among the `free` headers, in the table's order.

    `places` are the headers that tell places apart, and `keys` those that tell a place's rows apart so far.
    """
    if not len(table) or not (free or indicator):
        return ()
    by_place = number_rows([table.text(header) for header in places])

    def varies_within_a_place(header: str) -> bool:
        return bool(number_rows([table.text(header)], by_place).max() > by_place.max())

    publishers = [find_column(table, name) for name in known.switches]
    sure = [header for header in free if division_of(header) in ("pathogen", "people") or header in publishers]
    switches = [
        header for header in sure if 1 < variety(table, header) <= MOST_VALUES and varies_within_a_place(header)
    ]
    switches = [header for at, header in enumerate(switches) if not _relabels(table, header, switches[:at])]
    if indicator and variety(table, indicator) > 1:
        switches.append(indicator)

    slots = number_rows([table.text(header) for header in (*keys, *switches)], by_place)
    if not known.switches and len(table) - (slots.max() + 1) >= _COMMON_REPEATS * len(table):
        others = [header for header in free if header not in switches and _could_be_a_switch(table, header)]
        for header in sorted(others, key=lambda header: (not division_of(header), variety(table, header))):
            refined = number_rows([table.text(header)], slots)
            is_a_finer_place = by_place.max() > 0 and is_within_places(table, header, places)
            if refined.max() - slots.max() >= _COMMON_REPEATS * len(table) / 2 and not is_a_finer_place:
                switches.append(header)
                slots = refined
    return tuple(header for header in table.columns if header in switches)


def _relabels(table: Table, header: str, earlier: list[str]) -> bool:
    """Whether a column only gives other names to the values of an earlier one."""
    own = number_rows([table.text(header)])
    return any((own == number_rows([table.text(other)])).all() for other in earlier)


def _could_be_a_switch(table: Table, header: str) -> bool:
    is_a_category = bool(division_of(header)) or not (is_numeric(table, header) or holds_dates(table, header))
    return is_a_category and 1 < variety(table, header) <= MOST_VALUES


def is_within_places(table: Table, header: str, places: list[str]) -> bool:
    """Whether each value of a column belongs to one place, as hospitals and districts do."""
    pairs = number_rows([table.text(name) for name in (header, *places)])
    return bool(pairs.max() + 1 == variety(table, header))
