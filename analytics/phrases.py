"""Nouns, names and lists as they stand in a sentence."""

import re
from collections.abc import Sequence
from enum import IntEnum

_TAKES_THE = ("United ", "Netherlands", "Philippines", "Bahamas", "Gambia", "Maldives", "Comoros", "Vatican")
# Diseases and other words that end in "s" without being plurals.
_SINGULAR = re.compile(r"(is|us|ss|measles|mumps|rabies|shingles|scabies|herpes|aids|sars|mers)$", re.IGNORECASE)


class Labelled(IntEnum):
    """Codes that tables spell out."""

    @property
    def label(self) -> str:
        return "" if self.name == "NONE" else self.name.lower().replace("_", " ")


def plural(noun: str, count: int = 2) -> str:
    """
    >>> plural("country"), plural("day"), plural("county", 1)
    ('countries', 'days', 'county')
    """
    if count == 1:
        return noun
    return noun[:-1] + "ies" if re.search(r"[^aeiou]y$", noun) else noun + "s"


def is_plural(name: str) -> bool:
    """
    >>> [is_plural(name) for name in ("flu cases", "cases of flu", "influenza", "measles", "pertussis")]
    [True, True, False, False, False]
    """
    head = _head(name)
    return head.endswith(("s", "people")) and not _SINGULAR.search(head)


def _head(name: str) -> str:
    """The words up to the noun that a verb agrees with."""
    return re.split(r" (?:of|from|in|with|per|by|for|among) |,| \(", name)[0]


def singular(name: str) -> str:
    """
    >>> singular("recoveries"), singular("cases of flu")
    ('recovery', 'case of flu')
    """
    head = _head(name)
    return re.sub("ies$", "y", head).removesuffix("s").replace("people", "person") + name.removeprefix(head)


def counted(how_many: int, noun: str) -> str:
    return f"{how_many:,} {plural(noun, how_many)}"


def with_article(name: str, noun: str) -> str:
    """
    >>> with_article("United States", "country"), with_article("Spain", "country")
    ('the United States', 'Spain')
    """
    takes_the = name.startswith(_TAKES_THE) or name.endswith((" Islands", " Republic"))
    return f"the {name}" if takes_the and noun == "country" else name


def joined(items: Sequence[str]) -> str:
    """Items that hold commas, as counties' names do, are set apart by semicolons.

    >>> joined(["a"]), joined(["a", "b", "c"]), joined(["Cook, Illinois", "Kent, Delaware", "3 more"])
    ('a', 'a, b and c', 'Cook, Illinois; Kent, Delaware; and 3 more')
    """
    if len(items) > 2 and any(", " in item for item in items):
        return f"{'; '.join(items[:-1])}; and {items[-1]}"
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
