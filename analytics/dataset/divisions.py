"""The built-in maps of countries' first-level divisions, and which of them a list of names belongs to.

`embedded/divisions.zip` holds an index of names and positions, and a member for each map. A country has more than
one map if its divisions are also reported in groups, as France's departments are in regions.
"""

import json
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from . import EMBEDDED
from .countries import name_key
from .shapes import Polygon

ARCHIVE = EMBEDDED / "divisions.zip"
INDEX = "index.json"
_SHARE_MATCHED = 2 / 3  # of the places. With fewer, they are another kind of place, or the map is too far out of date.
_TELLING_NAMES = 2  # It takes this many to say which country it is.
_MOST_DIVISIONS = 400  # No map here has two thirds as many.
# Words that publishers add to a division's name or leave out, in the languages that Natural Earth's names are in.
_KIND_WORDS = set(
    """
    al an ar ash autonoma autonome autonomous bundesland canton comunidad comunitat county d da de del
    della departamento departement department di district division do dos du el estado foral freistaat fu governorate
    il ili judetul kanton ken kraj krai kray l la lan land le megye muhafazat municipality oblast prefecture principado
    propinsi province provincia provincie provinsi regiao region regione republic respublika sheng shi state territory
    tinh voivodeship voivodship wilaya wilayat wojewodztwo
    """.split()  # noqa: SIM905
)
# Many countries have a division with such a name, and so do most made-up examples.
_SAYS_NO_COUNTRY = re.compile(
    r"((north|south|east|west|nord|sud|est|ouest|norte|sur|sul|este|oeste)(ern)?|cent(ral|re|er|ro)|capital|coast"
    r"|upper|lower|mid|middle|far|lakes?|highlands?|islands?|\s)*|\w?\d*"
)
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True, eq=False)
class DivisionMap:
    """One map of one country. The lists have an item for each division."""

    country: str  # ISO alpha-3
    member: str  # of the archive; blank for the US states, which are drawn from the Census Bureau's shapes
    names: list[str]
    positions: list[list[float]]  # longitude and latitude, where each really is
    insets: list[int]  # the divisions that are drawn beside the mainland, far from their positions
    keys: dict[str, int]  # the divisions, by the `spellings` of each of their names and codes

    def find(self, names: Sequence[str]) -> list[int | None]:
        """The division for each name. Closer spellings choose first, and a division that two names want gets none."""
        found: list[int | None] = [None] * len(names)
        for keys in zip(*map(spellings, names), strict=True):
            taken = set(found)
            wanted = {row: self.keys.get(key) for row, key in enumerate(keys) if found[row] is None}
            rivals = Counter(wanted.values())
            for row, division in wanted.items():
                if division not in taken and rivals[division] == 1:
                    found[row] = division
        return found

    def shapes(self) -> list[list[Polygon]]:
        """Each division's polygons. One that is newer than Natural Earth's shapes has none.

        A ring is stored as its steps from point to point, in whole multiples of `step` degrees.
        """
        stored = _read(self.member)

        def ring(steps: list[int]) -> list[list[float]]:
            points = np.cumsum(np.reshape(steps, (-1, 2)), axis=0) * stored["step"]
            rounded: list[list[float]] = points.round(4).tolist()
            return rounded

        return [[[ring(steps) for steps in polygon] for polygon in shape] for shape in stored["shapes"]]


@lru_cache(_MOST_DIVISIONS * 10)
def spellings(name: str) -> tuple[str, str, str]:
    """A name's keys, from the closest to the loosest: whole, without words for its kind, and also without spaces.

    >>> spellings("Región del Bío-Bío")
    ('bio bio del region', 'bio bio', 'biobio')
    """
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN_LETTERS))
    parts = [name_key(part) for part in re.split(r"[\s,()/_–-]+", letters)]
    own = [part for part in parts if part and part not in _KIND_WORDS]
    return name_key(letters), " ".join(sorted(own)), "".join(own)


def map_of(names: Sequence[str], country: str = "") -> DivisionMap | None:
    """The map that most of `names` are on. Unless the `country` is known, the names must leave no doubt of it."""
    return _map_of(tuple(names), country) if 0 < len(names) <= _MOST_DIVISIONS else None


@lru_cache(16)
def _map_of(names: tuple[str, ...], country: str) -> DivisionMap | None:
    keys = {key for name in names for key in spellings(name)}
    enough = _SHARE_MATCHED * len(names)
    fits: dict[DivisionMap, tuple[int, int]] = {}
    for each in _maps():
        if country not in ("", each.country) or len(keys & each.keys.keys()) < enough:
            continue
        matched = [name for name, division in zip(names, each.find(names), strict=True) if division is not None]
        telling = [name for name in matched if not _SAYS_NO_COUNTRY.fullmatch(spellings(name)[1])]
        if len(matched) >= enough and (country or len(telling) >= _TELLING_NAMES):
            fits[each] = len(matched), -len(each.names)  # Of two that match as many, the fuller one.
    if not fits:
        return None
    best = max(fits, key=fits.__getitem__)
    as_good = {each.country for each, fit in fits.items() if fit[0] == fits[best][0]}
    return best if len(as_good) == 1 else None


@cache
def _maps() -> list[DivisionMap]:
    return [DivisionMap(**entry) for entry in _read(INDEX)]


def _read(member: str) -> Any:
    with zipfile.ZipFile(ARCHIVE) as archive:
        return json.loads(archive.read(member))
