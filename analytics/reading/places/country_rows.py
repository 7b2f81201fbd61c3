"""Match the rows of a table of countries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...arrays import Floats
from ...dataset.countries import country_code, country_in_list, country_table, name_key, territory_code, uk_nation
from .aggregates import NOT_COUNTRIES, NOT_PLACES, names_a_total, names_the_european_union, reason_to_leave_out
from .match import Match, is_near, left_out, tidy_name

_OWID_PLACES = ("OWID_KOS", "OWID_CYN")  # Our World in Data's other codes of its own are for aggregates.
_SHARED_NAMES = ("congo", "martin saint")  # Publishers use each for either of two places, so the code decides.
_UK = "GBR"
_UK_NATIONS_NEEDED = 3  # England and two more hold over nine in ten of the UK's people.


def match_countries(
    names: Sequence[str],
    parts: Sequence[str],
    codes: Sequence[str],
    sums: Floats,
    *,
    national_is_whole: bool = True,
    summable: bool = True,
) -> list[Match]:
    """A match for each row, from its country's name, its province if any, its code and the sum of its counts.

    Args:
        national_is_whole: Whether a national row holds the provinces beside it. Johns Hopkins' does not.
        summable: Whether rows can be added up, as counts can and rates cannot.
    """
    known = dict(zip(country_table().index, country_table()["name"], strict=True))
    nations = ["" if part else uk_nation(name) for name, part in zip(names, parts, strict=True)]
    matches = [
        Match(nation, nation) if nation else _match(name, part, code, known)
        for name, part, code, nation in zip(names, parts, codes, nations, strict=True)
    ]
    matches = _with_uk_nations(matches, nations, known[_UK], summable=summable)
    return _without_double_counts(matches, parts, sums, national_is_whole=national_is_whole)


def _match(name: str, part: str, given_code: str, known: dict[str, str]) -> Match:
    label = name or given_code
    if not part and (names_a_total(label) or names_the_european_union(label)):
        return Match(tidy_name(label), tidy_name(label), total=True)
    code = _code_for(name, given_code, known)
    why = reason_to_leave_out(label, NOT_PLACES) if code else reason_to_leave_out(label, NOT_PLACES, NOT_COUNTRIES)
    if not why and given_code.startswith("OWID_") and given_code not in _OWID_PLACES:
        why = "a group of countries, or a part of one"
    if not why and part:
        why = reason_to_leave_out(part, NOT_PLACES)
    if why:
        return left_out(f"{part}, {name}" if part else name, why)
    if territory := territory_code(part, code):
        return Match(territory, known[territory], territory)
    plain = tidy_name(name.replace("_", " ")) or given_code
    return Match(code or plain, known.get(code, plain), code, part=bool(part) and part != name)


def _code_for(name: str, given_code: str, known: dict[str, str]) -> str:
    """Surest first: a country's own name, a three-letter code, another spelling, a two-letter code.

    The name comes first because publishers file Martinique under FRA, and Kosovo under SRB.
    """
    by_name = country_in_list(name)
    if by_name and name_key(name) == name_key(known[by_name]) and name_key(name) not in _SHARED_NAMES:
        return by_name
    by_code = country_code(given_code)
    return (by_code or by_name) if len(given_code) > 2 else (by_name or by_code)


def _with_uk_nations(matches: list[Match], nations: list[str], uk_name: str, *, summable: bool) -> list[Match]:
    """England is no country: beside the UK it is left out, and with its neighbours it adds up to the UK."""
    present = set(nations) - {""}
    has_uk_row = any(match.id == _UK for match in matches)
    make_up_the_uk = summable and "England" in present and len(present) >= _UK_NATIONS_NEEDED
    settled = []
    for match, nation in zip(matches, nations, strict=True):
        if nation and has_uk_row:
            settled.append(left_out(nation, f"already in the {uk_name}"))
        elif nation and make_up_the_uk:
            settled.append(Match(_UK, uk_name, _UK, part=True))
        else:
            settled.append(match)
    return settled


def _without_double_counts(
    matches: list[Match], parts: Sequence[str], sums: Floats, *, national_is_whole: bool
) -> list[Match]:
    """A national row beside its regions already holds them, unless the publisher lists only outlying ones."""
    national: dict[str, float] = {}
    of_parts: Counter[str] = Counter()
    of_all = 0.0
    for match, amount in zip(matches, sums, strict=True):
        if match.part:
            of_parts[match.id] += amount
        else:
            national[match.id] = amount
        if not (match.total or match.left_out):
            of_all += amount
    settled = []
    for match, part in zip(matches, parts, strict=True):
        beside_national = match.part and match.id in national
        if beside_national and (national_is_whole or is_near(national[match.id], of_parts[match.id])):
            settled.append(left_out(f"{part}, {match.name}", "already in the national total"))
        elif match.total:
            settled.append(replace(match, adds_up=is_near(national[match.id], of_all)))
        else:
            settled.append(match)
    return settled
