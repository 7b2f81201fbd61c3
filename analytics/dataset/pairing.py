"""Find the data's places in another list of places, such as a population table or a set of shapes."""

from collections import Counter
from collections.abc import Sequence

from .countries import name_key

Pairing = list[int | None]  # for each of one list, its position in the other
_NAMESAKES = 0.01  # Among thousands of places, this share may bear another's name without the codes being wrong.
# Words that one list adds to a name and another leaves out.
_KINDS = {"county", "parish", "borough", "district", "province", "prefecture", "region", "state", "municipality"}


def pair_by_name(names: Sequence[str], others: Sequence[str]) -> Pairing:
    """Whole names first. Then "Cook, Illinois" pairs with "Cook" or "Cook County", if each list has one Cook.

    >>> pair_by_name(["Cook, Illinois", "Lake, Ohio", "Lake, Utah", "Kent, Ohio"], ["Lake", "Cook", "Kent, Utah"])
    [1, None, None, None]
    """
    pairing = _pair_unique([_name_key(name) for name in names], [_name_key(name) for name in others])
    taken = set(pairing)
    loose = _pair_unique([_bare(name) for name in names], [_bare(name) for name in others])
    finest = _pair_unique([_bare(_finest(name)) for name in names], [_bare(_finest(name)) for name in others])
    for at, name in enumerate(names):
        other = finest[at]
        if other is not None and "," in name and "," in others[other]:
            other = None  # Both name a region, so the regions must agree.
        other = other if loose[at] is None else loose[at]
        if pairing[at] is None and other is not None and other not in taken:
            pairing[at] = other
            taken.add(other)
    return pairing


def pair_by_code(codes: Sequence[object], others: Sequence[object]) -> Pairing:
    """Codes match as numbers where they are numbers: 01, 1 and 1.0 are the same."""
    return _pair_unique([code_key(code) for code in codes], [code_key(code) for code in others])


def contradicts(by_name: Sequence[object], by_code: Sequence[object]) -> bool:
    """Any column of small numbers, such as a row number, matches official codes by accident. Names show it up."""
    both = [(named, coded) for named, coded in zip(by_name, by_code, strict=True) if None not in (named, coded)]
    return sum(named != coded for named, coded in both) > _NAMESAKES * len(both)


def filled_in(first: Pairing, second: Pairing) -> Pairing:
    """`first`, with its gaps filled from `second` wherever that takes nothing from another place."""
    taken = set(first)
    return [other if own is None and other not in taken else own for own, other in zip(first, second, strict=True)]


def code_key(value: object) -> str:
    text = "" if value is None else str(value).strip().removesuffix(".0")
    if text.isdecimal():
        return text.lstrip("0") or "0"
    return _name_key(text)


def _name_key(name: str) -> str:
    return name_key(name) or name


def _bare(name: str) -> str:
    return " ".join(word for word in name_key(name).split() if word not in _KINDS)


def _finest(name: str) -> str:
    return name.partition(",")[0]


def _pair_unique(keys: list[str], others: list[str]) -> Pairing:
    uses, other_uses = Counter(keys), Counter(others)
    positions = {key: at for at, key in enumerate(others) if key and other_uses[key] == 1}
    return [positions.get(key) if uses[key] == 1 else None for key in keys]
