"""How long work reports its progress."""

from collections.abc import Callable

# Called with the steps done and the total. To cancel the work, it raises.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """The default: nobody is told."""
