"""Name US counties and states that a table gives only by FIPS code."""

from collections.abc import Mapping

import pandas as pd

from ...dataset.us_places import COUNTY_DIGITS, as_fips, us_places
from ..columns.vocabulary import words

# Other countries' district codes and postcodes have five digits too, and some of them are also a county's.
_SHARE_KNOWN = 0.9
_SHARE_KNOWN_IF_SAID = 0.5  # Under the header FIPS, the rest are new counties, or codes for unassigned cases.
_FEWEST_UNSAID = 3


def named_by_fips(names: "pd.Series[str]", roles: Mapping[str, str]) -> "pd.Series[str]":
    """`names`, with "17031" as "Cook, Illinois" if they are FIPS codes. `roles` are the table's headers."""
    codes = names.map(as_fips)
    numbers = codes[codes != ""]
    if len(numbers) * 2 <= len(names):
        return names
    is_said = any("fips" in words(header) for header in roles.values()) or names.eq("US").any()
    looks_like_counties = len(numbers) >= _FEWEST_UNSAID and numbers.str.len().eq(COUNTY_DIGITS).all()
    if not (is_said or looks_like_counties):
        return names
    known = us_places()["name"]
    if numbers.isin(known.index).mean() < (_SHARE_KNOWN_IF_SAID if is_said else _SHARE_KNOWN):
        return names
    return codes.map(known).fillna(names)
