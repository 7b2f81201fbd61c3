"""Timing, and the table that every benchmark prints."""

import time
from collections.abc import Callable, Iterable


def best_of(work: Callable[[], object], *, repeats: int = 5, at_least: float = 0.0) -> float:
    """The shortest time in seconds, over `repeats` runs or as many as fill `at_least` seconds."""
    times: list[float] = []
    while len(times) < repeats or sum(times) < at_least:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
