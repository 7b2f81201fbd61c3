"""Names that mean something other than one place: totals, groups of countries, ships."""

import re

from ..columns.vocabulary import words

# Patterns are for whole names, after `words`. Totals are kept as places of reference.
_SUM = r"(grand )?totals?|overall|gesamt|insgesamt|summe|totale|total g[eé]n[eé]ral|total geral|ensemble|todos|todas"
_ALL = r"all( (areas|countries|districts|locations|provinces|regions|states))?"
_NATION = r"(total )?na[tc]ional( total)?|nationwide|statewide|countrywide|bundesweit|bundesgebiet|france enti[eè]re"
_WORLD = r"(the )?world( total)?|worldwide|global|mundo|mundial|monde|welt|weltweit"
_UNION = r"(eu|ue)( ?2[78])?( (eea|eee|ewr))?( (total|20\d\d))?|eea|european union( 2[78])?"
_UNION += r"|uni[oó]n europea|union europ[eé]enne|uni[aã]o europeia|europ[aä]ische union"
_TOTAL = re.compile("|".join([_SUM, _ALL, _NATION, _WORLD]))

# The rest are left out, for these reasons.
NOT_PLACES = {
    r".*\b((diamond|grand) princess|zaandam|cruise ships?|commercial vessel|conveyance)\b.*": "a ship",
    r".*\b(summer|winter) olympics\b.*|.*\bolympic games\b.*|olympics.*": "a sporting event",
    rf"world excl.*|.* total|{_TOTAL.pattern}": "a total",
    r".*\bincome\b.*": "an income group",
}
NOT_COUNTRIES = {
    r"africa|asia|europe|oceania|(north |south )?americas?": "a continent",
    r".*\b(africa|asia|europe|americas?|caribbean|pacific|middle east)\b.*": "a group of countries",
    r".*\b(european|eu|euro|oecd|region)\b.*": "a group of countries",
    r".*\b(ships?|cruise)\b.*": "a ship",
    r"international|other|unknown": "not a place",
}
NOT_REGIONS = {
    r"unassigned|unknown|out of \w+|unallocated|unbekannt|desconocido|inconnu|ignorado": "not assigned to a place"
}


def reason_to_leave_out(name: str, *kinds: dict[str, str]) -> str:
    """Why a row of this name is no place, or "".

    >>> reason_to_leave_out("MS Zaandam", NOT_PLACES), reason_to_leave_out("Peru", NOT_PLACES)
    ('a ship', '')
    """
    if not name:
        return "the row names no place"
    text = words(name)
    for patterns in kinds:
        for pattern, why in patterns.items():
            if re.fullmatch(pattern, text):
                return why
    return ""


def names_a_total(name: str) -> bool:
    """Whether the name alone says that the row holds all the others.

    >>> [names_a_total(name) for name in ("World", "Gesamt", "World excl. China", "Bavaria total")]
    [True, True, False, False]
    """
    return _TOTAL.fullmatch(words(name)) is not None


def names_the_european_union(name: str) -> bool:
    return re.fullmatch(_UNION, words(name)) is not None
