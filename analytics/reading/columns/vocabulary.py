"""What ordinary headers say of a column's role. A new wording is added here, not as a new parser."""

import re
import unicodedata
from functools import lru_cache

from .languages import PHRASES, TRANSLATIONS

UNNAMED = "counts"  # the metric of numbers that nothing names
PLACE_ROLES = ("country", "place", "region", "district")
LABELS = [*PLACE_ROLES, "code"]  # the roles that tell places apart

# Patterns for whole headers, after `english`. Within a role, earlier patterns win.
ROLES = {
    "date": (
        r"date|date ?rep|date reported|report(ed|ing)? date",
        r"week ?end\w*( date)?|(target )?end date",
        r"week ?(start|begin|commenc)\w*( date)?|start date",
        r"day|time( value)?|(time )?period|timestamp|datetime|month day year",
        r"(iso |epi |mmwr )?year ?(iso |epi )?week( iso)?|(iso|epi|mmwr|calendar|report) ?week"
        r"|week( number| no| num)?|wk",
        r"(year ?|report )?month( name| number)?",
    ),
    "year": (r"(current |calendar )?(iso |epi |mmwr |report )?year",),
    "edition": (r"(data )?as ?of( date)?",),
    "country": (
        r"country( ?name| region| territory| area( territory)?| or area)?|countries( and territories)?|nation"
        r"|adm(in)? ?0( name)?",
    ),
    "place": (
        r"(place|location|area|entity|geography|geo|jurisdiction|territory) ?name",
        r"place|location|(reporting )?area|entity|geography|geo( value| ?region)?|jurisdiction|territory|name"
        r"|geographic (area|aggregation)",
    ),
    "region": (
        r"(province state|state province|state|province|prefecture|canton|adm(in)? ?1)( name)?",
        r"department( name)?",
        r"(sub ?)?region( name)?",
    ),
    "district": (r"(county|district|municipality|city|town|adm(in)? ?2)( name)?",),
    "code": (
        r"iso ?(code|3|a3|a0|alpha ?3)( code)?|country ?territory code|country (iso ?3|code)|code|alpha ?3",
        r"geo ?(id|code)|iso ?2|iso|fips( code)?|location|abbreviation|id"
        r"|(area|location|region|state|place|province|department|county|district|municipality) (code|id)",
    ),
    "population": (
        r"(total )?population( total| size| estimate)?( ?\d{4})?|pop ?(data)? ?(\d{4})?|(number )?inhabitants",
    ),
    "lat": (r"lat|latitude",),
    "lon": (r"lon|long|lng|longitude",),
    "indicator": (r"indicator|metric|measure|variable|series|type|target|signal",),
}
# Headers of columns that divide the cases or the people, by what they divide.
DIVISIONS = {
    "pathogen": r"(pathogen|virus|disease|organism|condition|illness)( ?(sub ?)?type)?"
    r"|sub ?type|serotype|variant|lineage|strain",
    "people": r"(cl |group )?age ?(\d+|groups?|grp|band|class|category|cat|range|bracket)?|sex|gender"
    r"|race( ethnicity)?|ethnicity|vaccination status",
    "cases": r"(case |final )?(status|classification|definition|type)|outcome|severity|(origin |data )?source"
    r"|surv ?type|setting",
}
_IN_WORDS = r"( name| desc| description| label)?"
DISEASES = (
    r"influenza|flu|rsv|covid( ?19)?|sars ?co ?v ?2|ili|ari|sari|measles|rubella|mumps|dengue|zika|chikungunya|mpox"
    r"|monkeypox|cholera|malaria|pertussis|norovirus|ebola|polio|hepatitis|tuberculosis|meningitis|diphtheria"
    r"|varicella|chickenpox|typhoid|yellow fever|hmpv|rhinovirus|adenovirus|rotavirus"
    r"|hfmd|hiv|syphilis|salmonella|pneumonia"
)
# What a cell of such a column says when its row is for everyone, or for every kind.
_TOTAL = r"(all|total|overall|combined|both|any|tod[oa]s|tous|toutes|alle|ambos|ensemble)(?! other)( \w+){0,2}"
_TOTAL += r"|persons|people|everyone"
_ALL_AGES = r"0+ ?\+|0+ ?- ?(99|1\d\d)\+?"
_SOME_PEOPLE = r"\d ?(\+|-|to|a) ?|[<>≥] ?\d|^((fe)?males?|(wo)?men|[mf]|children|adults)$"
_ACRONYMS = r"rsv|covid|ili|ari|sari|icu|ed|hfmd|hiv|tb|pcr|hmpv|sars|[abc]|h\d(n\d)?"


def words(header: str) -> str:
    """
    >>> words("countriesAndTerritories"), words(" New_cases ")
    ('countries and territories', 'new cases')
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower()))


def unaccented(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def english(header: str) -> str:
    """A header's words, translated one by one.

    >>> english("Nombre de décès"), english("Año"), english("% positivos")
    ('number deaths', 'year', 'percent positive')
    """
    text = words(unaccented(header).replace("%", " percent "))
    for pattern, meaning in PHRASES.items():
        text = re.sub(pattern, meaning, text)
    return " ".join(filter(None, (TRANSLATIONS.get(word, word) for word in text.split())))


def has(pattern: str, text: str) -> bool:
    """Whether `text` has whole words that fit `pattern`."""
    return re.search(rf"\b({pattern})\b", text) is not None


def fits(pattern: str, header: str) -> bool:
    """Whether a whole header fits, in either order: Romance languages put the noun first."""
    text = english(header)
    backwards = " ".join(reversed(text.split()))
    return bool(re.fullmatch(pattern, text) or re.fullmatch(pattern, backwards))


def headers_for(role: str, headers: list[str]) -> list[str]:
    """The headers that fit a role, best first."""
    return list(dict.fromkeys(header for pattern in ROLES[role] for header in headers if fits(pattern, header)))


def division_of(header: str) -> str:
    """Which of the `DIVISIONS` a header names, or ""."""
    return next((division for division, pattern in DIVISIONS.items() if fits(f"({pattern}){_IN_WORDS}", header)), "")


def is_total(value: str) -> bool:
    """
    >>> [is_total(value) for value in ("All ages", "00+", "Gesamt", "65+", "0-4")]
    [True, True, True, False, False]
    """
    return bool(re.fullmatch(_TOTAL, english(value)) or re.fullmatch(_ALL_AGES, value))


def names_some_people(value: str) -> bool:
    """Whether a value is plainly an age band or a sex, and no way of saying "everyone"."""
    return not is_total(value) and re.search(_SOME_PEOPLE, unaccented(value).lower()) is not None


def in_a_sentence(name: str) -> str:
    """A name in lower case, but for its acronyms.

    >>> in_a_sentence("Influenza A(H3)"), in_a_sentence("rsv cases"), in_a_sentence("SARS-CoV-2")
    ('influenza A(H3)', 'RSV cases', 'SARS-CoV-2')
    """

    def written(word: str) -> str:
        if re.fullmatch(_ACRONYMS, word.lower()):
            return word.upper()
        return word.lower() if word.isalpha() else word

    return " ".join(map(written, name.split())).replace("COVID 19", "COVID-19")
