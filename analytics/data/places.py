"""Decide which place each row of a sheet belongs to, and which rows are not places at all."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import WaveAtlasError, listed
from .countries import country_code, country_table, subdivisions_named
from .layout import Layout
from .vocabulary import words

# Patterns for names, after `words`, and why such a row is left out.
_NOT_PLACES = {
    r".*\b(princess|zaandam|cruise|ship|vessel|conveyance)\b.*": "a ship",
    r".*\bolympic(s| games)\b.*": "a sporting event",
    r"(the )?world( excl.*| total)?|global|(grand )?totals?|.* total": "a total",
    r"national|nationwide|overall|all( (areas|countries|regions|states))?": "a total",
    r".*\bincome\b.*": "an income group",
}
_NOT_COUNTRIES = {
    r"(africa|asia|europe|oceania|(north |south |latin )?americas?)( excl.*| and the caribbean)?": "a continent",
    r"european union( \d+)?|eu( ?2[78]| eea)?|euro area|.* who( region)?": "a group of countries",
    r"international|other|unknown": "not a place",
}
_NOT_REGIONS = {r"unassigned|unknown|out of \w+|unallocated": "not assigned to a place"}
_OWID_PLACES = ("OWID_KOS", "OWID_CYN")


@dataclass(frozen=True)
class Match:
    """Where one row goes. A `part`, such as a province, is added into its place."""

    id: str
    name: str
    code: str = ""
    part: bool = False
    left_out: str = ""  # the reason


def match_places(labels: pd.DataFrame, layout: Layout, totals: Floats, kind: str = "") -> tuple[list[Match], str]:
    """A match for each row of `labels`, and the noun for these places. `totals` is each row's overall count."""
    levels = [role for role in ("place", "region", "district") if labels[role].ne("").any()]
    countries = labels["country"]
    if countries.ne("").any():
        finer = [role for role in levels if len(labels.drop_duplicates(["country", role])) > countries.nunique()]
        if words(layout.roles.get("region", "")) == "province state" and levels == ["region"]:  # Johns Hopkins
            return _countries(labels, countries, labels["region"], totals, national_is_whole=False), "country"
        if kind != "regions" and (not finer or countries.nunique() > 1):
            parts = _join(labels, finer) if finer else pd.Series("", index=labels.index)
            return _countries(labels, countries, parts, totals, national_is_whole=True), "country"
    if "place" in levels and labels["place"].is_unique:
        levels = ["place"]
    names = _join(labels, levels or ["country"])
    names = names.where(names != "", countries.where(countries != "", labels["code"]))
    if kind == "countries" or (not kind and levels in ([], ["place"]) and _are_countries(names, labels["code"])):
        return _countries(labels, names, pd.Series("", index=labels.index), totals, national_is_whole=True), "country"
    namesakes = (
        names.duplicated(keep=False) & labels["code"].ne("") & labels["code"].ne("").groupby(names).transform("all")
    )
    names = names.mask(namesakes, names + " (" + labels["code"] + ")")
    return _regions(names, labels["population"].to_numpy(), totals), _noun(names, layout, levels)


def home_country(names: "pd.Series[str]") -> str:
    """The country that most of `names` are subdivisions of, or ""."""
    votes = Counter(country for name in names for country in subdivisions_named(name))
    return next((country for country, count in votes.most_common(1) if count * 2 > len(names)), "")


def _join(labels: pd.DataFrame, levels: list[str]) -> "pd.Series[str]":
    """Names such as "Autauga, Alabama"."""
    return pd.Series([", ".join(filter(None, row)) for row in labels[levels[::-1]].to_numpy()], index=labels.index)


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _reason(name: str, *patterns: dict[str, str]) -> str:
    text = words(name)
    found = (why for group in patterns for pattern, why in group.items() if re.fullmatch(pattern, text))
    return next(found, "" if name else "the row names no place")


def _code_for(name: str, code: str) -> str:
    """A three-letter code is surer than a name, and a name is surer than a two-letter code."""
    return (country_code(code) if len(code) > 2 else "") or country_code(name) or country_code(code)


def _are_countries(names: "pd.Series[str]", codes: "pd.Series[str]") -> bool:
    real = [
        (name, code) for name, code in zip(names, codes, strict=True) if not _reason(name, _NOT_PLACES, _NOT_COUNTRIES)
    ]
    as_countries = sum(bool(_code_for(name, code if len(code) > 2 else "")) for name, code in real)
    if as_countries * 4 < len(real) or not as_countries:
        return False
    as_regions = max(Counter(c for name, _ in real for c in subdivisions_named(name)).values(), default=0)
    if as_countries == len(real) and all(len(name) == 2 and "USA" in subdivisions_named(name) for name, _ in real):
        raise WaveAtlasError(
            f"{listed(names)} could be countries or US states. "
            "Say which with --place-kind countries or --place-kind regions."
        )
    return as_countries >= as_regions


def _countries(
    labels: pd.DataFrame, names: "pd.Series[str]", parts: "pd.Series[str]", totals: Floats, *, national_is_whole: bool
) -> list[Match]:
    known = country_table()["name"].to_dict()
    matches = []
    for name, part, given in zip(names, parts, labels["code"], strict=True):
        code = _code_for(name, given)
        why = "" if country_code(given) else _reason(name or given, _NOT_PLACES, _NOT_COUNTRIES)
        if given.startswith("OWID_") and given not in _OWID_PLACES:
            why = why or "a group of countries, or a part of one"
        own = country_code(part) if len(part) > 3 and not national_is_whole else ""
        if why or (part and (why := _reason(part, _NOT_PLACES))):
            matches.append(Match("", f"{part}, {name}" if part else name, left_out=why))
        elif own:
            matches.append(Match(own, known[own], own))
        else:
            plain = _tidy(name.replace("_", " ")) or given
            matches.append(Match(code or plain, known.get(code, plain), code, part=bool(part)))

    # A national row beside its regions already holds them, unless the publisher lists only outlying ones.
    national = {match.id: total for match, total in zip(matches, totals, strict=True) if not match.part}
    summed: Counter[str] = Counter()
    for match, total in zip(matches, totals, strict=True):
        summed[match.id] += total * match.part
    return [
        Match("", f"{part}, {match.name}", left_out="already in the national total")
        if match.part and match.id in national and (national_is_whole or _near(national[match.id], summed[match.id]))
        else match
        for match, part in zip(matches, parts, strict=True)
    ]


def _regions(names: "pd.Series[str]", populations: Floats, totals: Floats) -> list[Match]:
    reasons = [_reason(name, _NOT_PLACES) or _reason(name.split(",")[0], _NOT_REGIONS) for name in names]
    kept = np.array([not why for why in reasons])
    country = home_country(names)
    all_counts, all_people = totals[kept].sum(), np.nansum(populations[kept])
    spelling: dict[str, str] = {}
    matches = []
    for name, why, total, population in zip(names, reasons, totals, populations, strict=True):
        adds_up = kept.sum() > 2 and _near(total, all_counts - total)
        code = country_code(name) if (adds_up or country) and country not in subdivisions_named(name) else ""
        if (code and (adds_up or code == country)) or (
            adds_up and kept.sum() > 3 and _near(population, all_people - population, 0.005)
        ):
            why = "the total of the other places"
        name = spelling.setdefault(_tidy(name).casefold(), _tidy(name))
        matches.append(Match("" if why else name, name, left_out=why))
    return matches


def _near(value: float, target: float, tolerance: float = 0.05) -> bool:
    return bool(target > 0 and abs(value - target) <= tolerance * target)


def _noun(names: "pd.Series[str]", layout: Layout, levels: list[str]) -> str:
    header = words(layout.roles.get(levels[-1], "")) if levels else ""
    if header == "admin2":
        return "county"
    if home_country(names) == "USA":
        return "state"
    nouns = ("county", "district", "municipality", "city", "town", "province", "state", "canton", "region")
    return next((noun for noun in nouns if noun in header.split()), "region" if home_country(names) else "place")
