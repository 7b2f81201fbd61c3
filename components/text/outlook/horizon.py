"""How far the outlook looks, in words."""

from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.outlook.scoring import HORIZONS

from ..seasons.names import spelled


def horizon(step: Period) -> str:
    """
    >>> horizon(Period.MONTH)
    'four months'
    """
    return spelled(HORIZONS, step.noun)
