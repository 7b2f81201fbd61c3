"""Recognise countries and their subdivisions by name or code."""

import gzip
import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache, lru_cache

import pandas as pd
import pycountry

from . import EMBEDDED

# Codes in use that ISO 3166-1 does not list: the EU's for two members, and those for Kosovo.
_OTHER_CODES = {"UK": "GBR", "EL": "GRC", "XKS": "XKX", "KOS": "XKX", "OWID_KOS": "XKX", "RKS": "XKX"}
_FILLER = {"the", "of", "and"}
_SHORT_FORMS = {"st": "saint", "rep": "republic", "dem": "democratic", "fed": "federated", "sts": "states"}
# Countries' names in Spanish, French or Portuguese that are also towns, so they count only in a list of countries.
_ALSO_TOWNS = {"franca": "FRA", "granada": "GRD", "guadalupe": "GLP", "salvador": "SLV", "oma": "OMN", "ira": "IRN"}
_UK_NATIONS = {
    "England": ("Inglaterra", "Angleterre"),
    "Scotland": ("Escocia", "Écosse", "Schottland"),
    "Wales": ("Gales", "Pays de Galles", "País de Gales"),
    "Northern Ireland": ("Irlanda del Norte", "Irlande du Nord", "Irlanda do Norte", "Nordirland"),
    "England and Wales": (),
}
_COVERING_SHARE = 0.75  # of a country's provinces. Publishers merge or omit a few small ones.
_REMEMBERED_NAMES = 100_000  # enough for the largest dataset and its population table


@lru_cache(_REMEMBERED_NAMES)
def name_key(name: str) -> str:
    """A name without case, accents, footnote marks, punctuation or word order.

    >>> name_key("Korea, South") == name_key("south_korea[1]")
    True
    """
    plain = unicodedata.normalize("NFKD", re.sub(r"\[\w{1,2}\]|[.'’]", "", name)).casefold()
    words = re.findall(r"[^\W_]+", "".join(char for char in plain if not unicodedata.combining(char)))
    return " ".join(sorted(_SHORT_FORMS.get(word, word) for word in words if word not in _FILLER))


@cache
def country_table() -> pd.DataFrame:
    """Name, continent, 2020 population, area in km², GDP in US$ and marker position, indexed by ISO alpha-3 code."""
    return pd.read_csv(EMBEDDED / "countries.csv", index_col="code", keep_default_na=False, na_values=[""])


def country_code(text: str) -> str:
    """The ISO alpha-3 code for a name or a code, or "". Matches are exact: New Mexico is not Mexico.

    >>> [country_code(text) for text in ("Burma", "NA", "Congo (Kinshasa)", "New Mexico")]
    ['MMR', 'NAM', 'COD', '']
    """
    return _codes().get(text.strip().rstrip("*").upper()) or _names().get(name_key(text), "")


def country_in_list(text: str) -> str:
    """The same, for a name that is known to stand among countries.

    >>> country_code("Granada"), country_in_list("Granada")
    ('', 'GRD')
    """
    return country_code(text) or _ALSO_TOWNS.get(name_key(text), "")


def uk_nation(text: str) -> str:
    """The part of the UK that publishers list as if it were a country, or "".

    >>> uk_nation("United Kingdom, Northern Ireland"), uk_nation("SCOTLAND"), uk_nation("Ireland")
    ('Northern Ireland', 'Scotland', '')
    """
    return _uk_nations().get(name_key(text), "")


def home_country(names: Collection[str]) -> str:
    """The country that most of `names` are subdivisions of, or ""."""
    votes = Counter(country for name in names for country in subdivisions_named(name))
    return next((country for country, count in votes.most_common(1) if count * 2 > len(names)), "")


@cache
def other_names(code: str) -> list[str]:
    """A country's codes and its other common names.

    >>> {"UK", "GB", "GBR"} <= set(other_names("GBR"))
    True
    """
    also = country_table()["also"].get(code)
    return [text for text, known in _codes().items() if known == code] + (
        also.split("|") if isinstance(also, str) else []
    )


def subdivisions_named(text: str) -> dict[str, str]:
    """The ISO 3166-2 subdivisions that a name or code could mean, as {country: subdivision code}.

    >>> subdivisions_named("Georgia")
    {'USA': 'US-GA'}
    """
    return _subdivisions().get(name_key(text), {})


def territory_code(name: str, country: str) -> str:
    """The code of a part of `country` that has one of its own. The state of Georgia has not.

    >>> territory_code("Hong Kong", "CHN"), territory_code("Reunion", "FRA"), territory_code("Georgia", "USA")
    ('HKG', 'REU', '')
    """
    code = country_code(name) if len(name) > 3 else ""
    subdivision = code and _subdivisions(country).get(name_key(name), {}).get(country, "")
    # ISO 3166-2 lists a territory under its own two letters or, in France, under a number.
    is_namesake = subdivision and country != "FRA" and _codes().get(subdivision[3:]) != code
    return "" if is_namesake or code == country else code


@cache
def is_covered(country: str, provinces: int) -> bool:
    """Whether this many provinces are enough to stand for the whole country."""
    iso2 = country_table()["iso2"].get(country)
    in_all = sum(part.country_code == iso2 and not part.parent_code for part in pycountry.subdivisions)
    return provinces >= _COVERING_SHARE * in_all


@cache
def _uk_nations() -> dict[str, str]:
    return {
        name_key(f"{prefix} {spelling}"): nation
        for nation, others in _UK_NATIONS.items()
        for spelling in (nation, *others)
        for prefix in ("", "UK", "United Kingdom")
    }


@cache
def _codes() -> dict[str, str]:
    table = country_table()
    return {**dict(zip(table["iso2"], table.index, strict=True)), **{c: c for c in table.index}, **_OTHER_CODES}


@cache
def _names() -> dict[str, str]:
    names: dict[str, str] = json.loads(gzip.decompress((EMBEDDED / "country_names.json.gz").read_bytes()))
    for country in pycountry.countries:
        for attribute in ("name", "official_name", "common_name"):
            names[name_key(getattr(country, attribute, country.name))] = country.alpha_3
    return names | {name_key(name): str(code) for code, name in country_table()["name"].items()}


@cache
def _subdivisions(only: str = "") -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for part in pycountry.subdivisions:
        country, local = part.code.split("-")
        if only and _codes()[country] != only:
            continue
        for text in (part.name.split(" [")[0], part.code, *([local] if local.isalpha() else [])):
            found[name_key(text)][_codes()[country]] = part.code
    return dict(found)
