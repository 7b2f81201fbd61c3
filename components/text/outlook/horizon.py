"""How far the outlook looks, in words."""

from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.outlook.scoring import HORIZONS
from waveatlas.analytics.phrases import plural

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def periods(count: int, step: Period) -> str:
    """
    >>> periods(4, Period.WEEK), periods(1, Period.MONTH), periods(12, Period.WEEK)
    ('four weeks', 'one month', '12 weeks')
    """
    written = _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else f"{count:,}"
    return f"{written} {plural(step.noun, count)}"


def horizon(step: Period) -> str:
    return periods(HORIZONS, step)
