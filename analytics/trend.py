"""What has been seen: growth on the period before, with an interval, and the trend in a word. Nothing is forecast."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from .arrays import Floats, Integers, ratio

TRENDS = ("falling fast", "falling", "steady", "rising", "rising fast", "unclear")
FALLING_FAST, FALLING, STEADY, RISING, RISING_FAST, UNCLEAR = range(len(TRENDS))
UNKNOWN = -1
HISTORY = 14  # periods: what `observe` can use, and enough to tell how noisy a place's reports are

_SLOW = np.log(1.1)  # A smaller change in a period is steady, however sure it is.
_RUN_STEP = 1.08  # the least that each of three steps must be
_FAST = np.log(1.4)  # doubling in about two periods
_LARGE = np.log(1.25)  # A change this large is never called steady, even if chance could explain it.
_INTERVAL_TAIL = 0.025
_TREND_TAIL = 0.05  # A direction is named when it is this unlikely to be the wrong one.
_USUAL_NOISE = 0.1**2  # The variance of a log value, for a short history with no counts behind it.
_MEDIAN_BEND = 0.6745 * np.sqrt(6)  # the median size of a second difference of noise whose variance is 1
_FEWEST_BENDS = 4
_LEAST_BINOMIAL = 0.25  # A share varies less than a count, by 1 − p. Near 100% that would claim certainty.
_MOST_EVENTS = 1e8  # With no noise at all, an interval still needs a finite size.


@dataclass(frozen=True)
class Observed:
    """Growth is a fraction of the period before. It, and its upper limit, are NaN after a period of 0."""

    growth: Floats
    low: Floats  # of the 95% interval
    high: Floats
    trend: Integers  # into `TRENDS`, or `UNKNOWN`


def observe(values: Floats, events: Floats | float = np.nan, *, most: float = np.inf) -> Observed:
    """The growth and trend at the last period of `values`, which is (..., periods) in weeks or months.

    `events` is how many cases or positive tests one unit of a value stands for: 1 for a count, and NaN if unknown.
    `most` is the whole that a share is out of.
    The interval is Jeffreys's for the ratio of two Poisson counts, with the counts scaled down by the
    noise that the place's recent reports show beyond chance.

    A trend needs a clear change of 10% a period: over one period, over two, or in three steps the same way.
    It always has the direction of the last step.

    >>> seen = observe(np.array([[100.0, 100, 100, 150], [2, 3, 2, 4], [900, 930, 910, 920]]), 1)
    >>> seen.growth.round(2).tolist(), [TRENDS[each] for each in seen.trend]
    ([0.5, 1.0, 0.01], ['rising fast', 'unclear', 'steady'])
    """
    missing = [(0, 0)] * (values.ndim - 1) + [(HISTORY, 0)]
    events = np.pad(np.broadcast_to(events, values.shape).astype(float), missing, constant_values=np.nan)
    values = np.pad(np.where(values >= 0, values, np.nan), missing, constant_values=np.nan)
    values, events = values[..., -HISTORY:], events[..., -HISTORY:]
    noise = _noise(values, events)

    def limits(back: int, tail: float, noise: Floats = noise) -> tuple[Floats, Floats]:
        pair = values[..., [-1 - back, -1]]
        binomial = np.maximum(1 - pair.mean(axis=-1, keepdims=True) / most, _LEAST_BINOMIAL)
        low, high = _ratio_limits(pair, events[..., [-1 - back, -1]] / binomial, noise, tail)
        return low, np.where(high * pair[..., 0] > most, ratio(np.asarray(most), pair[..., 0]), high)

    def direction(back: int, noise: Floats = noise) -> Floats:
        low, high = limits(back, _TREND_TAIL, noise)
        return np.where(np.abs(change(back)) >= _SLOW * back, (low > 1) * 1.0 - (high < 1), 0)

    def change(back: int) -> Floats:
        now, before = values[..., -1], values[..., -1 - back]
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(now == before, 0, np.log(now) - np.log(before))

    step = change(1)
    # A wave's own bends pass for noise, but noise seldom takes three steps the same way.
    earlier, later = values[..., -4:-1], values[..., -3:]
    in_a_run = (later > earlier * _RUN_STEP).all(axis=-1) | (later * _RUN_STEP < earlier).all(axis=-1)
    longer = np.where(in_a_run & (direction(3, 0 * noise) != 0), np.sign(step), direction(2))
    clear = (direction(1) != 0) | ((longer == np.sign(step)) & (step != 0))
    low, high = limits(1, _TREND_TAIL)
    surely_not_slow = (low > np.exp(_SLOW)) | (high < np.exp(-_SLOW))
    named = STEADY + np.sign(step) * np.where((np.abs(step) >= _FAST) & surely_not_slow, 2, 1)
    trend = np.select([np.isnan(step), clear, np.abs(step) >= _LARGE], [UNKNOWN, named, UNCLEAR], default=STEADY)

    growth = ratio(values[..., -1], values[..., -2]) - 1
    low, high = limits(1, _INTERVAL_TAIL)
    return Observed(growth, low - 1, np.where(np.isnan(growth), np.nan, high - 1), trend.astype(np.int8))


def _noise(values: Floats, events: Floats) -> Floats:
    """The variance of a log value beyond what counting explains, from how much the curve bent before this period."""
    earlier = np.where(values > 0, values, np.nan)[..., :-1]
    bends = np.sort(np.abs(np.diff(np.log(earlier), n=2)), axis=-1)  # NaN goes last.
    known = np.isfinite(bends).sum(axis=-1)
    middle = np.take_along_axis(bends, (known // 2)[..., None], axis=-1)[..., 0]
    from_counting = ratio(np.ones_like(earlier), earlier * events[..., :-1])
    counting = np.nan_to_num(ratio(np.nansum(from_counting, axis=-1), np.isfinite(from_counting).sum(axis=-1)))
    if_short = np.where(np.isnan(events[..., -1]), _USUAL_NOISE, 0)
    variance = (middle / _MEDIAN_BEND) ** 2 * (1 + _FEWEST_BENDS / np.maximum(known, 1))  # wider, for being estimated
    return np.where(known >= _FEWEST_BENDS, np.maximum(variance - counting, 0), if_short)


def _ratio_limits(pair: Floats, events: Floats, noise: Floats, tail: float) -> tuple[Floats, Floats]:
    """Limits of the second value over the first, for (..., 2) arrays. NaN if both are 0."""
    level = pair.mean(axis=-1, keepdims=True)
    relative_variance = np.nan_to_num(ratio(np.ones_like(pair), events * level)) + noise[..., None]
    weight = ratio(1 / np.maximum(relative_variance, 1 / _MOST_EVENTS), level)
    before, now = np.moveaxis(pair * weight + 0.5, -1, 0)
    scale = weight[..., 0] / weight[..., 1]
    low, high = (betaincinv(now, before, level) for level in (tail, 1 - tail))
    return np.where(pair[..., 1] == 0, 0 * low, scale * low / (1 - low)), scale * ratio(high, 1 - high)
