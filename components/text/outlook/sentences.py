"""What the timeline's wave layer still uses."""

import numpy as np

from waveatlas.analytics.arrays import Booleans, Integers
from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.outlook.examples import Standing

from ..groups.sentences import Wording
from .prospects import wave_caveat

__all__ = ["shown_standing", "wave_caveat", "who_is_warned"]


def shown_standing(status: Integers, standing: Integers) -> Integers:
    """The outlook's `Standing`, unless the groups' `Status`, which knows later data, is that reports had stopped."""
    return np.where(status == Status.NOT_REPORTING, Standing.NOT_REPORTING, standing)


def who_is_warned(words: Wording, warned: int, given: Booleans) -> str:
    """Such as "4 countries". Where many have no outlook, it says so, lest a low number pass for an all-clear."""
    if given.mean() < 0.9:
        return f"{warned or 'none'} of the {words.count(int(given.sum()))} with an outlook"
    return words.count(warned) if warned else f"no {words.place}"
