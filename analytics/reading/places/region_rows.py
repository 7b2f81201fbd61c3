"""Match the rows of a table of regions, and find the one that is their total."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...dataset.countries import country_code, country_table, subdivisions_named, uk_nation
from .aggregates import NOT_PLACES, NOT_REGIONS, names_a_total, reason_to_leave_out
from .match import Match, is_near, left_out, tidy_name

# Among fewer rows, one can equal the sum of the rest by chance. A country's name is evidence too, so it needs fewer.
_ROWS_FOR_A_NAMED_TOTAL = 3
_ROWS_FOR_AN_UNNAMED_TOTAL = 4
_POPULATION_TOLERANCE = 0.005  # for rounding, and figures from different months
_DATE_BY_DATE_TOLERANCE = 0.002  # A total that only its numbers give away must all but equal the sum on every date.


def match_regions(names: Sequence[str], populations: Floats, counts: Floats, home: str) -> list[Match]:
    """A match for each row. `home` is the code of the country that the regions are in, if that is known."""
    subtotals = _subtotals(names, counts.sum(axis=1))
    reasons = ["the total of its districts" if name in subtotals else _reason(name) for name in names]
    is_home = [bool(home) and _as_country(name, home) == home for name in names]
    kept = np.array([not (why or national) for why, national in zip(reasons, is_home, strict=True)])
    everyone = counts.sum(axis=0, where=kept[:, None])
    all_counted, all_people = everyone.sum(), np.nansum(populations[kept])
    has_counts, rows_kept = bool(all_counted > 0), int(kept.sum())
    lone_nation = _lone_uk_nation(names)

    spellings: dict[str, str] = {}
    matches = []
    for label, why, national, own, population in zip(names, reasons, is_home, counts, populations, strict=True):
        name = spellings.setdefault(tidy_name(label).casefold(), tidy_name(label))
        if national:
            matches.append(_country_as_total(home, is_near(own.sum(), all_counted)))
            continue
        if why:
            matches.append(_named_total(name, home, is_near(own.sum(), all_counted)) or left_out(name, why))
            continue
        adds_up = rows_kept >= _ROWS_FOR_A_NAMED_TOTAL and is_near(own.sum(), all_counted - own.sum())
        might_add_up = adds_up or not has_counts
        if adds_up and (code := _as_country(name, home)):
            matches.append(_country_as_total(code, adds_up))
            continue
        if not might_add_up or rows_kept < _ROWS_FOR_AN_UNNAMED_TOTAL:
            is_total = False
        elif name == lone_nation:
            is_total = True
        elif population > 0:
            is_total = is_near(population, all_people - population, _POPULATION_TOLERANCE)
        else:
            is_total = _is_the_sum_on_every_date(own, everyone - own)
        matches.append(Match(name, name, total=is_total, adds_up=is_total and adds_up))
    return matches


def _reason(name: str) -> str:
    finest = name.split(",")[0]
    if names_a_total(finest):
        return "a total"
    return reason_to_leave_out(name, NOT_PLACES) or reason_to_leave_out(finest, NOT_REGIONS)


def _subtotals(names: Sequence[str], sums: Floats) -> set[str]:
    """Rows such as "Ohio" beside "Adams, Ohio" and the rest, unless their counts show that they are something else."""
    of_districts: dict[str, float] = defaultdict(float)
    for name, amount in zip(names, sums, strict=True):
        of_districts[name.partition(", ")[2]] += amount
    return {
        name
        for name, amount in zip(names, sums, strict=True)
        if name and name in of_districts and (is_near(amount, of_districts[name]) or not sums.any())
    }


def _as_country(name: str, home: str) -> str:
    """The country of this name, unless it is one of the home country's regions, as Georgia is in the US."""
    return "" if home in subdivisions_named(name) or uk_nation(name) else country_code(name)


def _named_total(name: str, home: str, adds_up: bool) -> Match | None:
    """For rows such as "National" and "US total"."""
    if all(map(names_a_total, name.split(","))):
        name = name.split(",")[0]
        return Match(name, name, total=True, adds_up=adds_up)
    if home and _as_country(name.rpartition(" ")[0], home) == home:
        return _country_as_total(home, adds_up)
    return None


def _country_as_total(code: str, adds_up: bool) -> Match:
    return Match(code, country_table()["name"][code], code, total=True, adds_up=adds_up)


def _lone_uk_nation(names: Sequence[str]) -> str:
    """Such as England, among its regions and no other nation."""
    nations = [name for name in names if uk_nation(name)]
    return tidy_name(nations[0]) if len(nations) == 1 else ""


def _is_the_sum_on_every_date(own: Floats, others: Floats) -> bool:
    varies = np.ptp(own) > 0
    return bool(varies and np.abs(own - others).sum() <= _DATE_BY_DATE_TOLERANCE * own.sum())
