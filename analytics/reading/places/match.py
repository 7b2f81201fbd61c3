"""Where one row of a table belongs."""

import unicodedata
from dataclasses import dataclass

# Rows and their published total differ a little, through late reports and cases of unknown residence.
SUM_TOLERANCE = 0.05


@dataclass(frozen=True)
class Match:
    """The place of one row.

    Attributes:
        id: The place's code, or else its name. Rows with one id are one place.
        name: The name that is shown.
        code: ISO 3166-1 alpha-3, for a country or territory.
        part: Whether the row, such as a province, is added into its place.
        left_out: Why the row belongs to no place.
        total: Whether the place holds the others, as a nation does its regions.
        adds_up: For a total, whether its counts are the sum of the other places'.
        key: The code that the table gave in place of a name.
        slip: How the row spells the place, if that was taken for a typing slip.
        looks_like: The place that this one may be a slip for, if it could not be read as that.
    """

    id: str
    name: str
    code: str = ""
    part: bool = False
    left_out: str = ""
    total: bool = False
    adds_up: bool = False
    key: str = ""
    slip: str = ""
    looks_like: str = ""


def left_out(name: str, why: str) -> Match:
    return Match("", name, left_out=why)


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def is_near(value: float, target: float, tolerance: float = SUM_TOLERANCE) -> bool:
    return bool(target > 0 and abs(value - target) <= tolerance * target)
