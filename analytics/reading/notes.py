"""Say what the reader understood and left out."""

from collections.abc import Iterable

import pandas as pd

from ..dataset.dataset import Note
from ..errors import listed, quoted
from .columns.vocabulary import Meaning
from .places.matching import Match
from .values.grid import Grid


def grid_notes(grid: Grid, kinds: dict[Meaning, str]) -> Iterable[Note]:
    layout = grid.layout
    roles = [f"{role} in {quoted(header)}" for role, header in layout.roles.items() if role not in ("lat", "lon")]
    roles += [f"date in {listed(layout.date)}"] if layout.date else ["a column per date"]
    roles += ["a column per place"] * (layout.shape == "places across")
    cadence = "Daily" if grid.period == 1 else "Weekly"
    yield Note("understood", grid.name, f"{cadence}, {grid.dates.min()} to {grid.dates.max()}; {', '.join(roles)}")
    headers = {measure.metric: header for header, measure in layout.measures.items()}
    for measure, kind in kinds.items():
        header = headers.get(measure.metric, next(iter(layout.measures)))
        form = ("running totals" if kind == "cumulative" else "new in each period") + " (rates)" * measure.rate
        why = "" if measure.kind else ", judging by how the numbers move"
        yield Note(
            "understood",
            grid.name,
            f"{measure.metric.capitalize()}{f' in {quoted(header)}' * bool(header)}: {form}{why}",
        )
        if measure.rate and not measure.per:
            yield Note("attention", grid.name, "The rates are taken as per million people. If not, give --rate-per.")
    if layout.unused:
        yield Note("understood", grid.name, f"Columns not used: {listed(layout.unused, most=20)}")


def place_notes(places: pd.DataFrame, matches: list[Match], noun: str) -> Iterable[Note]:
    for name, why in dict.fromkeys((match.name, match.left_out) for match in matches if match.left_out):
        yield Note("left out", name, why)
    for name in dict.fromkeys(match.name for match in matches if match.part):
        yield Note("understood", name, "Provinces with no ISO code of their own are summed into the country")
    if noun == "country" and len(unknown := places["name"][places["code"] == ""]):
        yield Note(
            "attention", "Not recognised as countries", f"Kept under their own names: {listed(unknown, most=50)}"
        )
    if len(unsized := places["name"][places["population"].isna()]):
        yield Note("attention", "No population", listed(unsized))
