"""The newest periods of counts by date of onset, specimen or death, whose reports are still coming in."""

import numpy as np

from ..arrays import Floats, ratio
from ..dataset.calendar import Period
from ..dataset.measure import Kind, Measure
from ..dataset.series import Series
from .flags import Flag
from .ledger import Ledger, cells_of
from .thresholds import FEW, SIZEABLE, WEEK_DAYS

# Each period is compared with its like: the same weekday a week before, or else the period before.
_LONGEST_TAIL = {Period.DAY: 14, Period.WEEK: 3, Period.MONTH: 2}  # periods that are taken to be incomplete unasked
_USUAL_CYCLES = 3  # weeks or months, from whose growth the usual ratio to the like period is taken
_DEEP_FALL = 0.45  # of the usual ratio, or of 1 if that is lower: a holiday or the turn of a wave takes less
_SUDDEN_FALL = 0.55  # of the ratio before, in one of the last two periods: no true decline steepens so fast
_SHORT = 0.9  # of the usual ratio: the tail reaches back as far as the periods fall this short

# A delay in reporting touches every place at once, which a true fall seldom does.
_CLEARLY_LOW = 0.7  # of the like period
_MOST_PLACES = 0.75  # of those with counts enough to tell
_MANY_PLACES = 4  # Fewer may agree by chance, so their daily total must also slide:
_SLIDE_DAYS = 3  # over this many days, each lower than the last, and deep after the first.

_GROWTH_LIMIT = 2  # An estimate at most doubles or halves in a week,
_GROWTH_WEEKS = 2  # and for no more weeks than this, since growth seldom keeps its pace for longer.


def incomplete_periods(series: Series, period: Period) -> int:
    """How many of the newest periods are still being reported: as the data says, or else as its numbers show."""
    if series.incomplete is not None:
        return min(series.incomplete, max(series.values.shape[1] - 1, 0))
    return _detect(series.values, series.measure, period) if series.measure.is_incidence else 0


def _detect(values: Floats, measure: Measure, period: Period) -> int:
    cycle = period.nearest_to(WEEK_DAYS)
    recent = values[:, -(_USUAL_CYCLES + 2) * cycle :]
    if recent.shape[1] <= 2 * cycle:
        return 0
    both_known = (recent[:, cycle:] >= 0) & (recent[:, :-cycle] >= 0)
    now = np.where(both_known, recent[:, cycle:], 0)
    like = np.where(both_known, recent[:, :-cycle], 0)
    ratios = ratio(now.sum(axis=0), like.sum(axis=0))
    earlier = ratios[:-cycle][np.isfinite(ratios[:-cycle])]
    if not len(earlier):
        return 0

    usual = np.median(earlier)
    is_deep = ratios[-1] <= _DEEP_FALL * min(usual, 1)
    is_sudden = (ratio(ratios[1:], ratios[:-1])[-2:] <= _SUDDEN_FALL).any()
    is_one_odd_day = period is Period.DAY and not ratios[-2] <= _CLEARLY_LOW
    if is_one_odd_day or not (is_deep and is_sudden):
        return 0
    if not _is_everywhere(now[:, -1], like[:, -1], ratios, measure, period):
        return 0
    short = ratios[-_LONGEST_TAIL[period] :] < _SHORT * usual
    return int(np.logical_and.accumulate(short[::-1]).sum())


def _is_everywhere(newest: Floats, like: Floats, ratios: Floats, measure: Measure, period: Period) -> bool:
    """Whether the fall in the newest period is too general to be chance, or one large place's own."""
    is_count = measure.kind is Kind.COUNT
    if is_count and like.sum() < SIZEABLE:
        return False
    telling = like >= FEW if is_count else like > 0
    low = telling & (newest <= _CLEARLY_LOW * like)
    if low.sum() < _MOST_PLACES * telling.sum():
        return False
    return bool(low.sum() >= _MANY_PLACES) or (is_count and period is Period.DAY and _slides(ratios))


def _slides(ratios: Floats) -> bool:
    """Whether the days up to the last with any report fall step by step. A drop straight to 0 is a late batch."""
    slide = np.trim_zeros(ratios, "b")[-_SLIDE_DAYS:]
    return bool(len(slide) == _SLIDE_DAYS and slide[1:].max() <= _DEEP_FALL and (np.diff(slide) < 0).all())


def estimate_incomplete(ledger: Ledger, complete: int, series: Series, period: Period) -> None:
    """Flag the periods after the first `complete`, and raise a count or rate there to where it was heading.

    A share or a level is not lowered by late reports, so it stays as it is.
    """
    so_far = ledger.values[:, complete:]
    last_complete = ledger.values[:, complete - 1, None]
    if series.measure.is_incidence:
        heading = _heading(ledger.values[:, :complete], so_far.shape[1], series, period)
        estimate = np.where(so_far > heading, so_far, heading)
    else:
        estimate = np.where(np.isnan(so_far), last_complete, so_far)

    # A place with nothing to estimate from, and no new case, stays as it was.
    is_quiet = np.isnan(estimate) & ~(so_far > 0).any(axis=1, keepdims=True)
    is_silent = is_quiet & (ledger.flags[:, complete - 1, None] == Flag.NOT_REPORTING)
    flags = np.select([is_silent, is_quiet & np.isnan(so_far)], [Flag.NOT_REPORTING, Flag.MISSING], Flag.INCOMPLETE)
    rows, steps = cells_of(np.ones(so_far.shape, dtype=bool))
    ledger.rewrite((rows, complete + steps), estimate.ravel(), flags.ravel())


def _heading(complete: Floats, ahead: int, series: Series, period: Period) -> Floats:
    """(places, ahead): the last complete week or month again, grown as it grew on the one before."""
    cycle = period.nearest_to(WEEK_DAYS)
    padded = np.pad(complete[:, -2 * cycle :], ((0, 0), (2 * cycle, 0)), mode="edge")
    last = padded[:, -cycle:]
    before = padded[:, -2 * cycle : -cycle]
    steadying = FEW if series.measure.kind is Kind.COUNT else 0  # so that 1 case and then 3 is not a trebling
    growth = ratio(last.sum(axis=1) + steadying, before.sum(axis=1) + steadying)
    growth = np.nan_to_num(growth, nan=1).clip(1 / _GROWTH_LIMIT, _GROWTH_LIMIT)

    cycles_on, weekday = np.divmod(np.arange(ahead), cycle)
    # The level just holds in months, whose growth says little about the next, and in weeks that only look incomplete,
    # since those may be a holiday at the peak.
    holds = period is Period.MONTH or (period is Period.WEEK and series.incomplete is None)
    weeks_of_growth = 0 if holds else np.minimum(cycles_on + 1, _GROWTH_WEEKS)
    heading: Floats = last[:, weekday] * growth[:, None] ** weeks_of_growth
    return heading
