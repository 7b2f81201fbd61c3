"""Lists as they stand in a sentence."""

from collections.abc import Sequence


def in_a_row(items: Sequence[str]) -> str:
    """Items that hold commas, as counties' names do, are set apart by semicolons.

    >>> in_a_row(["a"]), in_a_row(["a", "b", "c"]), in_a_row(["Cook, Illinois", "Kent, Delaware", "3 more"])
    ('a', 'a, b and c', 'Cook, Illinois; Kent, Delaware; and 3 more')
    """
    if len(items) > 2 and any(", " in item for item in items):
        return f"{'; '.join(items[:-1])}; and {items[-1]}"
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
