"""Decide which place each row of a grid belongs to, and which rows are not places at all."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...dataset.countries import country_code, country_in_list, home_country, subdivisions_named, uk_nation
from ...dataset.divisions import map_of
from ...dataset.us_places import are_in_states
from ...dataset.whereabouts import counties_of
from ...errors import WaveAtlasError, listed, setting
from ..columns.layout import Layout
from ..columns.vocabulary import words
from .aggregates import NOT_COUNTRIES, NOT_PLACES, reason_to_leave_out
from .country_rows import match_countries
from .fips import named_by_fips
from .match import Match
from .region_rows import match_regions
from .slips import with_slips_named

__all__ = ["Match", "match_places"]

_LEVELS = ("place", "region", "district")  # the labels below the country
_LONGEST_CODE = 3
_NOUNS = ("county", "district", "municipality", "city", "town", "province", "state", "canton", "region")


def match_places(
    labels: pd.DataFrame, layout: Layout, counts: Floats, kind: str = "", *, summable: bool = True
) -> tuple[list[Match], str]:
    """A match for each row of `labels`, and the noun for these places.

    Args:
        labels: What the table says of each place: its country, name, region, district, code and population.
        layout: The table's layout, whose headers say what kind of places these are.
        counts: (labels, dates), NaN where the table has nothing. All 0 if the numbers are not counts.
        kind: "countries" or "regions", if the user has said.
        summable: Whether rows can be added up into a country.
    """
    matches, noun = _match(labels, layout, counts, kind, summable)
    return with_slips_named(_never_only_totals(matches), np.isfinite(counts)), noun


def _match(labels: pd.DataFrame, layout: Layout, counts: Floats, kind: str, summable: bool) -> tuple[list[Match], str]:
    levels = [role for role in _LEVELS if not labels[role].isin(["", "NA"]).all()]
    if labels["country"].ne("").any():
        levels = [role for role in levels if _is_within_country(labels, layout, role)]
    elif not levels and labels["place"].ne("").any():  # NA alone is Namibia.
        levels = ["place"]
    names = _names(labels, levels)
    sums = np.nansum(counts, axis=1)
    codes, no_parts = labels["code"].tolist(), [""] * len(labels)

    if kind != "regions" and _has_a_row_or_provinces_per_country(labels, layout, levels):
        whole = not _is_johns_hopkins(layout, levels)
        parts = _joined(labels, levels).tolist()
        countries = labels["country"].tolist()
        matches = match_countries(countries, parts, codes, sums, national_is_whole=whole, summable=summable)
        return matches, "country"
    may_be_countries = _own_levels(labels, levels) in ([], ["place"]) or _spells_out_countries(names, layout, levels)
    if kind == "countries" or (not kind and may_be_countries and _are_countries(names)):
        return match_countries(names.tolist(), no_parts, codes, sums, summable=summable), "country"

    given = _with_namesakes_apart(names, labels["code"], counts)
    names = named_by_fips(given, layout.roles)
    populations = labels["population"].to_numpy(dtype=float)
    home = _only_country(labels) or _country_of(names.tolist())
    matches = match_regions(names.tolist(), populations, np.nan_to_num(counts), home)
    for at in np.flatnonzero(names != given):
        matches[at] = replace(matches[at], key=given.iloc[at])
    return matches, _noun(matches, home, layout, _own_levels(labels, levels))


def _has_a_row_or_provinces_per_country(labels: pd.DataFrame, layout: Layout, levels: list[str]) -> bool:
    countries = set(labels["country"])
    if countries == {""}:
        return False
    if not levels:
        return not _are_only_the_uk(countries)
    return "district" not in levels and (len(countries) > 1 or _is_johns_hopkins(layout, levels))


def _are_only_the_uk(names: set[str]) -> bool:
    """A table of the UK's nations is one of regions, even under the header "country"."""
    return any(map(uk_nation, names)) and all(uk_nation(name) or country_code(name) == "GBR" for name in names)


def _is_johns_hopkins(layout: Layout, levels: list[str]) -> bool:
    return levels == ["region"] and words(layout.roles.get("region", "")) == "province state"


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


def _only_country(labels: pd.DataFrame) -> str:
    countries = set(labels["country"])
    return country_code(countries.pop()) if len(countries) == 1 else ""


def _own_levels(labels: pd.DataFrame, levels: list[str]) -> list[str]:
    """The levels that a place's name is made of. A name that is unique needs no region."""
    return ["place"] if "place" in levels and labels["place"].is_unique else levels


def _names(labels: pd.DataFrame, levels: list[str]) -> "pd.Series[str]":
    """Names such as "Autauga, Alabama". A row that has none goes by its country, or else its code."""
    levels = _own_levels(labels, levels)
    countries = labels["country"]
    names = _joined(labels, ["country", *levels] if countries.nunique() > 1 else levels)
    return names.where(names != "", countries.where(countries != "", labels["code"]))


def _joined(labels: pd.DataFrame, levels: list[str]) -> "pd.Series[str]":
    finest_first = labels[levels[::-1]].to_numpy()
    return pd.Series([", ".join(filter(None, row)) for row in finest_first], index=labels.index)


def _with_namesakes_apart(names: "pd.Series[str]", codes: "pd.Series[str]", counts: Floats) -> "pd.Series[str]":
    """Two codes under one name are two places if both report on some date, and otherwise one whose code changed."""
    for name in set(names[names.duplicated() & codes.ne("")]):
        reporting = np.isfinite(counts[names == name]).sum(axis=0)
        if (reporting > 1).any():
            names = names.mask(names == name, names + " (" + codes + ")")
    return names


def _are_countries(names: "pd.Series[str]") -> bool:
    """Whether at least half are countries, by name alone: towns' codes, such as BRN for Bern, look like countries'."""
    if _are_only_the_uk(set(names)):
        return False
    real = [name for name in names if country_code(name) or _is_plainly_another_place(name)]
    as_countries = sum(bool(country_code(name)) for name in real)
    if as_countries * 2 < len(real) or not as_countries:
        return False
    if as_countries == len(real) and all(len(name) == 2 and "USA" in subdivisions_named(name) for name in real):
        raise WaveAtlasError(
            f"{listed(names)} could be countries or US states. "
            f"Say which with {setting('place_kind', 'countries')} or {setting('place_kind', 'regions')}."
        )
    # Read as one country's regions, the names may also include that country, as their total.
    as_regions = Counter(country for name in real for country in subdivisions_named(name))
    as_regions.update({country_code(name) for name in real} & as_regions.keys())
    return as_countries >= max(as_regions.values(), default=0)


def _spells_out_countries(names: "pd.Series[str]", layout: Layout, levels: list[str]) -> bool:
    """Some publishers head their countries "region". Codes and the odd namesake are not enough to believe that."""
    if levels != ["region"] or "region" not in words(layout.roles["region"]):
        return False
    spelt_out = sum(len(name) > _LONGEST_CODE and bool(country_code(name)) for name in names)
    return spelt_out > 1 and spelt_out * 2 > len(names)


def _is_plainly_another_place(name: str) -> bool:
    """Neither an aggregate, nor a name such as Granada that could be a town's or a country's."""
    return not (country_in_list(name) or reason_to_leave_out(name, NOT_PLACES, NOT_COUNTRIES))


def _never_only_totals(matches: list[Match]) -> list[Match]:
    """A total with nothing beside it is an ordinary place."""
    if any(not (match.total or match.left_out) for match in matches):
        return matches
    return [replace(match, total=False, adds_up=False) for match in matches]


def _country_of(names: list[str]) -> str:
    """By ISO 3166-2's names for divisions, or else by the built-in maps', which know Bavaria as well as Bayern."""
    if home := home_country(names):
        return home
    division_map = map_of([name for name in names if not country_code(name)])
    return division_map.country if division_map else ""


def _noun(matches: list[Match], home: str, layout: Layout, levels: list[str]) -> str:
    header = words(layout.roles.get(levels[-1], "")) if levels else ""
    names = [match.name for match in matches if not (match.total or match.left_out)]
    said = next((noun for noun in _NOUNS if noun in header.split()), "")
    if header == "admin2" or (said in ("", "state") and are_in_states(names)):
        return "county" if header == "admin2" or _are_counties(names) else "place"
    if home_country(names) == "USA":
        return "state"
    return said or ("region" if home else "place")


def _are_counties(names: list[str]) -> bool:
    return counties_of(pd.DataFrame({"name": names, "key": ""})) is not None
