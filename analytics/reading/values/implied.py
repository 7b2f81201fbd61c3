"""The populations that counts and their rates imply."""

import numpy as np

from ...arrays import Floats, ratio
from .blocks import Block

_RECENT_DAYS = 365  # Publishers renew their populations every year.
_AGREEMENT = 0.1  # Rounding and revisions explain a rate that is this far from its count. A 7-day rate is further.


def implied_population(block: Block, rates: Floats) -> Floats | None:
    """(labels,): count ÷ rate over each place's newest year of cases. None unless the rates are those of the counts."""
    usable = (block.values > 0) & (rates > 0)
    if not usable.any():
        return None
    newest = usable.shape[1] - usable[:, ::-1].argmax(axis=1)
    usable &= np.arange(usable.shape[1]) >= newest[:, None] - block.calendar.period.nearest_to(_RECENT_DAYS)
    counts, rates = np.where(usable, block.values, 0), np.where(usable, rates, 0)
    # Weighting by the rate lets the largest, which rounding harms least, decide.
    per_rate = ratio((counts * rates).sum(axis=1), (rates * rates).sum(axis=1))
    if np.nansum(np.abs(counts - rates * per_rate[:, None])) > _AGREEMENT * counts.sum():
        return None
    population: Floats = np.round(per_rate * block.column.rate_per)
    return population
