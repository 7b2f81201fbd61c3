"""How clearly the groups stand apart (Rousseeuw 1987)."""

import math

import numpy as np

from ..arrays import Floats, ratio

# The lower bound of each label. Rios et al. use the first two, from Kaufman and Rousseeuw's scale.
STRENGTHS = {"strong": 0.71, "reasonable": 0.51, "weak": 0.26, "no structure": -1.0}


def silhouettes(own: Floats, nearest: Floats) -> Floats:
    """(b − a) / max(a, b), and by convention 0 for a place alone in its group."""
    return np.nan_to_num(ratio(nearest - own, np.maximum(own, nearest)))


def strength(silhouette: float) -> str:
    """
    >>> strength(0.68), strength(float("nan"))
    ('reasonable', '')
    """
    return (
        "" if math.isnan(silhouette) else next(name for name, low in STRENGTHS.items() if round(silhouette, 2) >= low)
    )
