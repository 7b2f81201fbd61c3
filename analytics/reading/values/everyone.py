"""Add a stratum for everyone to a table whose age bands or sexes plainly make up everyone, but which has no total."""

import math
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ...dataset.dataset import Note
from ...dataset.measure import Kind
from ...errors import quoted, setting
from ..columns.layout import Layout
from ..columns.meanings import NEW
from ..columns.vocabulary import division_of, english
from .blocks import Block
from .reported import with_withheld_parts
from .strata import EVERYONE, is_unknown

_MALE = r"m|h|males?|men|man|masculino|hombres?|hommes?|homens|mannlich"
_FEMALE = r"f|w|females?|women|woman|fem[ei]nino|mujer(es)?|femmes?|mulheres|weiblich"
_UNDER = r"<|under|menor|moins|unter"
_AND_OVER = r"\+|>|≥|over|older|plus|mas|mais|mayor"


def with_sums_over_people(blocks: list[Block], layout: Layout, name: str) -> tuple[list[Block], list[Note]]:
    """The sums come last, so that what is shown by default is always what the file states."""
    notes = []
    for switch in layout.switches:
        values = list(dict.fromkeys(block.choice[switch] for block in blocks))
        if division_of(switch) != "people" or not _make_up_everyone(values):
            continue
        parts: dict[object, list[Block]] = {}
        for block in blocks:
            if block.meaning.kind is Kind.COUNT and block.meaning.form == NEW:
                others = tuple(value for other, value in block.choice.items() if other != switch)
                parts.setdefault((others, block.meaning.metric, block.edition, block.calendar), []).append(block)
        blocks = blocks + [_summed(own, switch) for own in parts.values()]
        if parts:
            text = f"{quoted(switch)} has no total. Its sum is added as {setting('where', f'{switch}={EVERYONE}')}."
            notes.append(Note("attention", name, text))
    return blocks, notes


def _make_up_everyone(values: list[str]) -> bool:
    """Both sexes, or bands of years from 0 upwards with no gap or overlap.

    >>> [_make_up_everyone(bands.split()) for bands in ("0-14 65+ 15-64 unknown", "0-4 0-17 18+", "0-4 65+", "M F")]
    [True, False, False, True]
    """
    known = [value for value in values if not is_unknown(value)]
    sexes = [sum(bool(re.fullmatch(sex, english(value))) for value in known) for sex in (_MALE, _FEMALE)]
    if sexes == [1, 1] and len(known) == len(sexes):
        return True
    bands = sorted(filter(None, map(_years, known)))
    if len(bands) != len(known) or len(bands) < 2:
        return False
    follow_on = all(younger[1] + 1 == older[0] for younger, older in pairwise(bands))
    return follow_on and bands[0][0] == 0 and bands[-1][1] == math.inf


def _years(band: str) -> tuple[float, float] | None:
    """The youngest and the oldest age in a band."""
    ages = [int(age) for age in re.findall(r"\d+", band)]
    if len(ages) == 2:
        return ages[0], ages[1]
    if len(ages) != 1:
        return None
    if re.search(_UNDER, band.lower()):
        return 0, ages[0] - 1
    return ages[0], math.inf if re.search(_AND_OVER, band.lower()) else ages[0]


def _summed(parts: list[Block], switch: str) -> Block:
    """Unknown wherever a part is, except that cases of unknown age or sex are often listed only when there are any."""
    known = np.zeros(parts[0].values.shape)
    bounds = []
    for part in parts:
        adds_nothing = ~part.has_row if is_unknown(part.choice[switch]) else np.zeros_like(part.has_row)
        if part.absent_is_zero is not None:
            adds_nothing |= part.absent_is_zero
        if part.reported.withheld is not None:
            adds_nothing |= ~np.isnan(part.reported.withheld[0])
            bounds.append(part.reported.withheld)
        known += np.where(adds_nothing, 0, part.values)
    has_row = np.any([part.has_row for part in parts], axis=0)
    withheld = None
    if bounds:
        withheld = np.where(np.isnan(bounds).all(axis=0) | np.isnan(known), np.nan, np.nansum(bounds, axis=0))
    absent = parts[0].absent_is_zero
    people = [part for part in parts if not is_unknown(part.choice[switch])]
    return replace(
        parts[0],
        choice={**parts[0].choice, switch: EVERYONE},
        reported=with_withheld_parts(np.where(has_row, known, np.nan), withheld),
        has_row=has_row,
        absent_is_zero=None if absent is None else absent & ~has_row,
        population=_everyone([part.population for part in people]),
        implied_population=_everyone([part.implied_population for part in people]),
    )


def _everyone(populations: list[Floats | None]) -> Floats | None:
    """Their sum, unless each part already repeats the whole population."""
    sizes = np.array([each for each in populations if each is not None])
    if not len(sizes) or len(sizes) < len(populations):
        return None
    repeats_the_whole = len(sizes) > 1 and not (np.ptp(sizes, axis=0) > 0).any()
    return np.asarray(sizes[0] if repeats_the_whole else sizes.sum(axis=0))
