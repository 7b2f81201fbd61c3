"""Decide which place each row of a grid belongs to, and which rows are not places at all."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...dataset.countries import country_code, country_table, subdivisions_named, territory_code
from ...errors import WaveAtlasError, listed
from ..columns.layout import Layout
from ..columns.vocabulary import words

# Patterns for names, after `words`, and why such a row is left out.
_NOT_PLACES = {
    r".*\b((diamond|grand) princess|zaandam|cruise ships?|commercial vessel|conveyance)\b.*": "a ship",
    r".*\b(summer|winter) olympics\b.*|.*\bolympic games\b.*|olympics.*": "a sporting event",
    r"(the )?world( excl.*| total)?|global|(grand )?totals?|.* total": "a total",
    r"national|nationwide|overall|all( (areas|countries|regions|states))?": "a total",
    r".*\bincome\b.*": "an income group",
}
_NOT_COUNTRIES = {
    r"africa|asia|europe|oceania|(north |south )?americas?": "a continent",
    r".*\b(africa|asia|europe|americas?|caribbean|pacific|middle east)\b.*": "a group of countries",
    r".*\b(european|eu|euro|oecd|region)\b.*": "a group of countries",
    r".*\b(ships?|cruise)\b.*": "a ship",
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


def match_places(labels: pd.DataFrame, layout: Layout, counts: Floats, kind: str = "") -> tuple[list[Match], str]:
    """A match for each row of `labels`, and the noun for these places. `counts` has a row for each as well."""
    levels = [role for role in ("place", "region", "district") if labels[role].ne("").any()]
    countries, totals = labels["country"], np.nansum(counts, axis=1)
    no_parts = pd.Series("", index=labels.index)
    if countries.ne("").any():
        levels = [role for role in levels if _is_within_country(labels, layout, role)]
        if kind != "regions" and not levels:
            return _countries(labels, countries, no_parts, totals, national_is_whole=True), "country"
        johns_hopkins = words(layout.roles.get("region", "")) == "province state" and levels == ["region"]
        if kind != "regions" and "district" not in levels and (johns_hopkins or countries.nunique() > 1):
            parts = _join(labels, levels)
            return _countries(labels, countries, parts, totals, national_is_whole=not johns_hopkins), "country"
    if "place" in levels and labels["place"].is_unique:
        levels = ["place"]
    names = _join(labels, ["country"] * (not levels or countries.nunique() > 1) + levels)
    names = names.where(names != "", countries.where(countries != "", labels["code"]))
    if kind == "countries" or (not kind and levels in ([], ["place"]) and _are_countries(names)):
        return _countries(labels, names, no_parts, totals, national_is_whole=True), "country"
    # Two codes under one name are two places if both report on some date, and otherwise one whose code changed.
    for name in set(names[names.duplicated() & labels["code"].ne("")]):
        if (np.isfinite(counts[names == name]).sum(axis=0) > 1).any():
            names = names.mask(names == name, names + " (" + labels["code"] + ")")
    return _regions(names, labels["population"].to_numpy(), np.nan_to_num(counts)), _noun(names, layout, levels)


def _is_within_country(labels: pd.DataFrame, layout: Layout, role: str) -> bool:
    """A column called "region" may hold parts of countries, or parts of the world."""
    pairs = labels[["country", role]].drop_duplicates()
    if len(pairs) > pairs["country"].nunique() or role == "district":
        return True
    if role == "region" and "region" not in words(layout.roles[role]):
        return True
    return any(
        country_code(country) in subdivisions_named(name) for country, name in pairs.to_numpy() if name != country
    )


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


def _are_countries(names: "pd.Series[str]") -> bool:
    """By name alone: towns' codes, such as BRN for Bern, look like countries'."""
    real = [name for name in names if country_code(name) or not _reason(name, _NOT_PLACES, _NOT_COUNTRIES)]
    as_countries = sum(bool(country_code(name)) for name in real)
    if as_countries * 2 < len(real) or not as_countries:
        return False
    as_regions = max(Counter(c for name in real for c in subdivisions_named(name)).values(), default=0)
    if as_countries == len(real) and all(len(name) == 2 and "USA" in subdivisions_named(name) for name in real):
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
        why = (
            ""
            if code and not _reason(name or given, _NOT_PLACES)
            else _reason(name or given, _NOT_PLACES, _NOT_COUNTRIES)
        )
        if given.startswith("OWID_") and given not in _OWID_PLACES:
            why = why or "a group of countries, or a part of one"
        own = territory_code(part, code)
        if why or (part and (why := _reason(part, _NOT_PLACES))):
            matches.append(Match("", f"{part}, {name}" if part else name, left_out=why))
        elif own:
            matches.append(Match(own, known[own], own))
        else:
            plain = _tidy(name.replace("_", " ")) or given
            matches.append(Match(code or plain, known.get(code, plain), code, part=bool(part) and part != name))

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


def _regions(names: "pd.Series[str]", populations: Floats, counts: Floats) -> list[Match]:
    reasons = [_reason(name, _NOT_PLACES) or _reason(name.split(",")[0], _NOT_REGIONS) for name in names]
    kept = np.array([not why for why in reasons])
    country, everyone, all_people = (
        home_country(names),
        counts.sum(axis=0, where=kept[:, None]),
        np.nansum(populations[kept]),
    )
    spelling: dict[str, str] = {}
    matches = []
    for name, why, own, population in zip(names, reasons, counts, populations, strict=True):
        adds_up = kept.sum() > 2 and _near(own.sum(), everyone.sum() - own.sum())
        code = country_code(name) if (adds_up or country) and country not in subdivisions_named(name) else ""
        # A total has a country's name, or the others' population, or else their sum on every date.
        if adds_up and not code and kept.sum() > 3:
            exact = np.ptp(own) > 0 and np.abs(2 * own - everyone).sum() <= 0.002 * own.sum()
            is_total = _near(population, all_people - population, 0.005) if population > 0 else exact
        else:
            is_total = bool(code) and (adds_up or code == country)
        why = why or "the total of the other places" * bool(is_total)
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
