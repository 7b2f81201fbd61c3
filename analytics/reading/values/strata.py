"""What each stratum of a table means, and which comes first."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...dataset.measure import Kind
from ..columns.layout import Layout
from ..columns.meanings import FAMILIES, NEW, Meaning, meaning_of, own_name
from ..columns.units import as_told
from ..columns.vocabulary import english, has, in_a_sentence, is_total
from ..options import ReadOptions
from .blocks import Block
from .reported import Reported, out_of
from .slots import NOT_GIVEN

EVERYONE = "all"  # the value of a switch that a row is not divided by
_UNKNOWN = r"unknown|unbekannt|desconocid[oa]|inconnu|ignorado|untyped|other|missing|na|not given"


def indicator_meanings(
    values: list[str], column: Meaning, layout: Layout, options: ReadOptions
) -> dict[Meaning, list[str]]:
    """What the values of the indicator column mean, the default first. `column` is what the numbers' header says."""
    publishers = {name.casefold(): meaning for name, meaning in layout.known.indicators.items()}
    meanings: dict[Meaning, list[str]] = {}
    for value in values:
        meaning = publishers.get(value.casefold())
        if meaning is None:
            said = meaning_of(value) or Meaning(own_name(value))
            if said.kind is Kind.COUNT:
                said = replace(said, kind=column.kind, per=column.per, of=column.of)
            meaning = replace(said, form=column.form or said.form) if said.is_events else replace(said, form=NEW)
            meaning = as_told(meaning, options)
        meanings.setdefault(meaning, []).append(value)
    known = list(publishers.values())

    def rank(meaning: Meaning) -> int:
        return known.index(meaning) - len(known) if meaning in known else FAMILIES.index(meaning.family)

    return {meaning: meanings[meaning] for meaning in sorted(meanings, key=rank)}


def with_sibling_tests(blocks: list[Block], layout: Layout) -> list[Block]:
    """Where positivity and tests are values of the indicator column, the tests are its denominators."""
    indicator = layout.roles.get("indicator")

    def key(block: Block) -> object:
        return (*(value for name, value in block.choice.items() if name != indicator), block.edition, block.calendar)

    tests = {key(block): block.values for block in blocks if block.meaning.metric == "tests" and indicator}
    return [
        replace(block, reported=out_of(block.reported, tests[key(block)]))
        if block.meaning.of == "tests" and block.reported.denominators is None and key(block) in tests
        else block
        for block in blocks
    ]


def with_sum_of_sources(blocks: list[Block], layout: Layout) -> list[Block]:
    """Add a stratum for all of a publisher's sources together.

    One source may repeat the others' rows, so it is not added to them: whichever of the two is larger is taken.
    """
    if not layout.known.may_repeat or len(layout.switches) != 1:
        return blocks
    (switch,) = layout.switches
    sums = []
    for metric in dict.fromkeys(block.meaning.metric for block in blocks):
        sources = [block for block in blocks if block.meaning.metric == metric]
        apart = [block for block in sources if block.choice[switch] != layout.known.may_repeat]
        rivals = [_together(apart)] if apart else []
        rivals += [block.reported for block in sources if block not in apart]
        reported = rivals[0].where(_size(rivals[0]) >= _size(rivals[-1]), rivals[-1])
        has_row = np.any([block.has_row for block in sources], axis=0)
        sums.append(replace(sources[0], choice={switch: EVERYONE}, reported=reported, has_row=has_row))
    return sums + blocks


def _together(blocks: list[Block]) -> Reported:
    values = np.stack([block.values for block in blocks])
    tests = [block.reported.denominators for block in blocks if block.reported.denominators is not None]
    weights = np.where(np.isnan(values), 0, np.stack(tests)) if tests else None
    return Reported(
        blocks[0].meaning.measure.over_places(values, weights), None if weights is None else weights.sum(axis=0)
    )


def _size(reported: Reported) -> Floats:
    size = reported.values if reported.denominators is None else reported.denominators
    return np.where(np.isnan(reported.values), -np.inf, size)


def is_unknown(value: str) -> bool:
    return has(_UNKNOWN, english(value))


def is_whole(switch: str, choice: Mapping[str, str]) -> bool:
    """Whether a stratum is undivided by a switch: its value says so, or repeats the switch before it."""
    names = list(choice)
    at = names.index(switch)
    return is_total(choice[switch]) or (at > 0 and choice[names[at - 1]] == choice[switch] and len(choice[switch]) > 1)


def in_order(blocks: list[Block], layout: Layout) -> list[Block]:
    """Totals first, and unknowns last. Otherwise in the table's order, but with ages rising."""
    indicator = layout.roles.get("indicator")
    seen: dict[tuple[str, str], int] = {}
    for block in blocks:
        for pair in block.choice.items():
            seen.setdefault(pair, len(seen))

    def rank(block: Block) -> list[tuple[float, ...]]:
        ranks: list[tuple[float, ...]] = []
        for switch in sorted(block.choice, key=lambda name: name == indicator):
            value = block.choice[switch]
            whole = is_whole(switch, block.choice) and switch != indicator
            ranks.append((not whole, is_unknown(value), _first_number(value), seen[switch, value]))
        return ranks

    return sorted(blocks, key=rank)


def _first_number(value: str) -> float:
    """Of an age band. "<1" comes before "1-4"."""
    match = re.match(r"(<|under |menor |moins )?\D{0,6}(\d+)", value.lower())
    if not match:
        return np.inf
    return -1 if match[1] else int(match[2])


def named_by_disease(block: Block, layout: Layout, constants: Mapping[str, str]) -> Block:
    """Named for its disease with the finest subtype: "influenza A(H3) detections"."""
    names = [block.choice.get(header) or constants.get(header, NOT_GIVEN) for header in layout.diseases]
    names = [name for name in names if not is_total(name) and name not in ("NA", NOT_GIVEN)]
    if not names:
        return block
    widest, finest = names[0], names[-1]
    disease = finest if widest.casefold() in finest.casefold() else f"{widest} {finest}"
    return replace(block, meaning=block.meaning.about(in_a_sentence(disease)))
