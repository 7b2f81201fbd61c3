"""US states and counties, by FIPS code."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from . import EMBEDDED
from .countries import home_country

STATE_DIGITS = 2
COUNTY_DIGITS = 5


@cache
def us_places() -> pd.DataFrame:
    """Name, longitude and latitude, indexed by FIPS code. A county is named as "Cook, Illinois"."""
    return pd.read_csv(EMBEDDED / "us_places.csv.gz", dtype={"fips": str}, index_col="fips")


def us_counties() -> pd.DataFrame:
    return us_places()[us_places().index.str.len() == COUNTY_DIGITS]


def as_fips(code: str) -> str:
    """A code with the leading zero that spreadsheets drop, or "" if it is no number.

    >>> as_fips("1001.0"), as_fips("6"), as_fips("US")
    ('01001', '06', '')
    """
    digits = code.strip().removesuffix(".0")
    if not digits.isdecimal():
        return ""
    return digits.zfill(STATE_DIGITS if len(digits) <= STATE_DIGITS else COUNTY_DIGITS)


def are_in_states(names: Sequence[str]) -> bool:
    """Whether most names end in a US state, as "Cook, Illinois" does."""
    return home_country([name.rpartition(", ")[2] if ", " in name else "" for name in names]) == "USA"
