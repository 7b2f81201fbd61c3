"""What ordinary English headers mean. A new publisher's wording is added here, not as a new parser."""

import re
from dataclasses import dataclass

# Patterns for whole headers, after `words`. Within a role, earlier patterns win.
ROLES = {
    "date": (
        r"date|date ?rep|date reported|report(ed|ing)? date",
        r"week ?end\w*( date)?|end date",
        r"week ?(start|begin|commenc)\w*( date)?|start date",
        r"day|time|period|timestamp|datetime|month day year",
        r"(iso |epi |mmwr )?year ?week( iso)?|(iso|epi|mmwr|calendar) ?week|week( number| no| num)?|wk",
    ),
    "year": (r"(iso |epi |mmwr )?year",),
    "country": (r"country( name| region| territory| area| or area)?|countries( and territories)?|nation",),
    "place": (
        r"(place|location|area|entity|geography|geo|jurisdiction|territory) ?name",
        r"place|location|area|entity|geography|geo|jurisdiction|territory|name",
    ),
    "region": (
        r"(province state|state province|state|province|prefecture|canton|admin ?1)( name)?",
        r"(sub ?)?region( name)?",
    ),
    "district": (r"(county|district|municipality|city|town|admin ?2)( name)?",),
    "code": (
        r"iso ?(code|3|a3|alpha ?3)( code)?|country ?territory code|country (iso ?3|code)|code|alpha ?3",
        r"geo ?id|iso ?2|iso|fips( code)?|(area|location|region|state|place) (code|id)|location|abbreviation|id",
    ),
    "population": (r"(total )?population( total| size| estimate)?( ?\d{4})?|pop ?(data)? ?(\d{4})?|inhabitants",),
    "lat": (r"lat|latitude",),
    "lon": (r"lon|long|lng|longitude",),
    "indicator": (r"indicator|metric|measure|variable|series|type",),
}
# In the order in which a dataset lists its metrics.
METRICS = {
    "cases": r"cases?|confirmed|infections?|infected|positives?|diagnoses",
    "deaths": r"deaths?|died|dead|fatalit(y|ies)|mortality",
    "admissions": r"admissions?|admitted|hospitali[sz](ations?|ed)",
    "recoveries": r"recovered|recover(y|ies)",
    "tests": r"tests|tested",
}
UNNAMED = "counts"
_GENERIC = r"values?|counts?|number|n|num|total|rate|incidence"
_NEW = r"new|daily|weekly|incident"
_CUMULATIVE = r"cum|cumul|cumulative|cumulated|total|tot|running|to date"
_PER = {
    r"million|1 ?m|1 ?000 ?000": 1_000_000,
    r"100 ?k|100 ?000|hundred thousand": 100_000,
    r"10 ?k|10 ?000": 10_000,
    r"thousand|1 ?k|1 ?000": 1_000,
    r"hundred|100|cent": 100,
    r"capita|person": 1,
}
_PADDING = r"of|the|no|reported|covid( ?19)?|people|population|pop|inhabitants|per (day|week)|hospital|metric"
_PADDING += r"|by (specimen|publish|report|death|onset) date"


@dataclass(frozen=True)
class Meaning:
    """What a column of numbers holds. `kind` is "new", "cumulative", or "" if the header does not say."""

    metric: str
    kind: str = ""
    rate: bool = False
    per: int = 0
    plain: bool = True  # False if the header has more words, as in "cases smoothed" or "deaths male"


def words(header: str) -> str:
    """
    >>> words("countriesAndTerritories"), words(" New_cases ")
    ('countries and territories', 'new cases')
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower()))


def headers_for(role: str, headers: list[str]) -> list[str]:
    """The headers that fit a role, best first."""
    return [header for pattern in ROLES[role] for header in headers if re.fullmatch(pattern, words(header))]


def meaning_of(header: str) -> Meaning | None:
    """
    >>> meaning_of("total_deaths_per_million")
    Meaning(metric='deaths', kind='cumulative', rate=True, per=1000000, plain=True)
    """
    text = words(header.replace("%", " per cent "))
    per = next((size for pattern, size in _PER.items() if _has(f"per ?({pattern})", text)), 0)
    named = metrics_in(text)
    if not named and not per and not _has(f"{_GENERIC}|{_NEW}|{_CUMULATIVE}", text):
        return None
    if _has(r"cum\w*|to date", text):
        kind = "cumulative"
    else:  # A bare "total" may be a sum over ages or sexes as well as over time.
        kind = "new" if _has(_NEW, text) else "cumulative" if named and _has(_CUMULATIVE, text) else ""
    known = "|".join([f"per ?({'|'.join(_PER)})", _PADDING, _NEW, _CUMULATIVE, _GENERIC, *METRICS.values()])
    plain = not re.sub(rf"\b({known})\b", "", text).strip()
    # In "confirmed deaths" the more specific word is the metric.
    return Meaning(named[-1] if named else UNNAMED, kind, bool(per) or _has("rate", text), per, plain)


def metrics_in(text: str) -> list[str]:
    return [metric for metric, pattern in METRICS.items() if _has(pattern, words(text))]


def is_smoothed(header: str) -> bool:
    return _has(r"smooth\w*|average|avg|mean|rolling|moving|biweekly|\d+ ?days?|change|growth", words(header))


def _has(pattern: str, text: str) -> bool:
    return re.search(rf"\b({pattern})\b", text) is not None
