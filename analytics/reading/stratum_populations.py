"""The population of each stratum: a stratum of the people is divided only by its own."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..arrays import Floats
from .columns.vocabulary import division_of, names_some_people
from .places.populations import PopulationTable
from .values.merging import Placed
from .values.strata import is_whole

# The user's populations of the people with these values of these switches, if a table has such columns.
PopulationsOf = Callable[[Mapping[str, str]], list[PopulationTable]]


def part_of_the_people(piece: Placed) -> dict[str, str]:
    """The switches by which a stratum is of some people only. One that is not known to divide the cases may be such."""
    layout, choice = piece.grid.layout, piece.block.choice
    of_cases = {*layout.diseases, *layout.known.switches, layout.roles.get("indicator")}
    only = {
        header: value
        for header, value in piece.grid.constants.items()
        if division_of(header) == "people" and names_some_people(value)
    }
    return only | {
        switch: value
        for switch, value in choice.items()
        if switch not in of_cases and division_of(switch) in ("people", "") and not is_whole(switch, choice)
    }


def own_population(
    pieces: Sequence[Placed], rows: Mapping[str, int], given: PopulationsOf, chosen: list[PopulationTable]
) -> Floats:
    """(places,): from the user's table, the stratum's own rows, or its counts and rates. NaN where none has it.

    Where the data has no other people than these, any populations that come with it, as `chosen` do, are theirs.
    """
    population = np.full(len(rows), np.nan)
    part = part_of_the_people(pieces[0])
    is_all_there_is = not part.keys() & pieces[0].block.choice.keys()
    tables = given(part) or (chosen if is_all_there_is else [])
    for piece in {piece.grid: piece for piece in reversed(pieces)}.values():
        sources = [table.sizes_for(piece.grid.labels, piece.matches) for table in tables]
        if is_all_there_is:
            sources.append(piece.grid.labels["population"].to_numpy(dtype=float))
        elif piece.block.population is not None and _differs_by_stratum(piece):
            sources.append(piece.block.population)
        implied = (each.block.implied_population for each in pieces if each.grid is piece.grid)
        sources += [sizes for sizes in implied if sizes is not None][:1]
        for sizes in sources:
            population = np.where(np.isnan(population), _by_place(sizes, piece, rows), population)
    return population


def _differs_by_stratum(piece: Placed) -> bool:
    """Many tables repeat the whole population in the row of every age band."""
    own = piece.block.population
    others = [block.population for block in piece.grid.blocks if block.population is not None]
    return own is not None and any((np.abs(own - other) > 0).any() for other in others)


def _by_place(sizes: Floats, piece: Placed, rows: Mapping[str, int]) -> Floats:
    """A place that is summed from parts needs the population of each."""
    population = np.full(len(rows), np.nan)
    seen = set()
    for size, match in zip(sizes.tolist(), piece.matches, strict=True):
        if match.left_out:
            continue
        row = rows[match.id]
        if match.part and row in seen:
            population[row] += size
        elif np.isnan(population[row]):
            population[row] = size
        seen.add(row)
    return np.where(population > 0, population, np.nan)
