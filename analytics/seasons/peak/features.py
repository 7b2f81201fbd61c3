"""What the peak's model sees of a season so far, and what then happened.

Everything is on a log scale and relative to the place's own usual season, so that places and units can be pooled.
Arrays are (places, seasons, length). A feature at a position uses no later position of its own season.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers, ratio
from .. import gaps
from ..cohorts import Cohort
from ..curves import Curves

_OFFSET = 0.05  # of the usual peak, added before the log so that the noise of a near-empty summer stays small
_START_WEEKS = 5  # The weeks up to the start of the core that give a season's own floor.

# Features that hold only for a season that keeps to its usual dates.
TIMED = ("position", "from_usual_peak", "above_usual", "usual_still_to_come", "usual_growth", "all_above_usual")
_POOLED = ("level", "below_top", "growth_1", "growth_2", "growth_4", "rise", "burden", "above_usual")
_AGAINST_POOL = ("level", "growth_2", "growth_4", "rise")


@dataclass(frozen=True)
class Futures:
    """The highest value after each position, and how many periods later it came. NaN where nothing follows."""

    top: Floats
    wait: Floats


def offsets(cohort: Cohort, curves: Curves) -> Floats:
    """(places,): what is added to a value before its log is taken."""
    usual_peak = gaps.median(gaps.highest(cohort.past))
    offset: Floats = np.maximum(_OFFSET * usual_peak, 1 if curves.counts else 1e-12)
    return offset


def top_so_far(values: Floats) -> tuple[Floats, Integers]:
    """The highest value up to each position, and the first position at which it was reached."""
    top = np.fmax.accumulate(values, axis=-1)
    before = np.concatenate([np.full_like(top[..., :1], np.nan), top[..., :-1]], axis=-1)
    is_record = np.isfinite(values) & ~(values <= before)
    return top, np.maximum.accumulate(np.where(is_record, np.arange(values.shape[-1]), 0), axis=-1)


def futures(values: Floats) -> Futures:
    """
    >>> ahead = futures(np.array([1.0, 5, 2, 3]))
    >>> ahead.top.tolist(), ahead.wait.tolist()
    ([5.0, 3.0, 3.0, nan], [1.0, 2.0, 1.0, nan])
    """
    top, wait = np.full(values.shape, np.nan), np.full(values.shape, np.nan)
    for position in reversed(range(values.shape[-1] - 1)):
        following = values[..., position + 1]
        next_is_top = np.isfinite(following) & ~(following < top[..., position + 1])
        top[..., position] = np.where(next_is_top, following, top[..., position + 1])
        wait[..., position] = np.where(next_is_top, 1, wait[..., position + 1] + 1)
    return Futures(top, wait)


def describe(logs: Floats, earlier: Floats, core: slice, curves: Curves, *, learning: bool) -> dict[str, Floats]:
    """The features of the seasons in `logs`, against the `earlier` ones. Time is in weeks from the core's start.

    When `learning`, the two are the same seasons, and each is described against the others alone.
    """

    def usual(by_season: Floats) -> Floats:
        total, count = np.nansum(by_season, axis=1, keepdims=True), np.isfinite(by_season).sum(axis=1, keepdims=True)
        if learning:
            return ratio(total - np.nan_to_num(by_season), count - np.isfinite(by_season))
        return ratio(total, count)

    earlier_top, earlier_when = top_so_far(earlier)
    usual_peak = usual(earlier_top[..., -1:])
    usual_when = usual(np.where(np.isnan(earlier_top), np.nan, earlier_when)[..., -1:])
    usual_curve = gaps.filled(usual(gaps.filled(earlier)))
    usual_floor = usual_curve[..., core.start, None]

    position = np.arange(logs.shape[-1])
    level = gaps.filled(logs)
    top, when = top_so_far(level)
    floor = _own_floor(level, core, curves)
    smooth = (level + _before(level, 1)) / 2
    bends = np.abs(level - 2 * _before(level, 1) + _before(level, 2))
    weeks = curves.weeks_per_period
    own = {
        "position": (position - core.start) * weeks,
        "from_usual_peak": (position - usual_when) * weeks,
        "since_top": (position - when) * weeks,
        "level": level - usual_peak,
        "top": top - usual_peak,
        "below_top": level - top,
        "growth_1": level - _before(level, 1),
        "growth_2": level - _before(level, 2),
        "growth_4": smooth - _before(smooth, 3),
        "rise": level - floor,
        "top_rise": top - floor,
        "floor": floor - usual_floor,
        "usual_rise": usual_peak - usual_floor,
        "room": (usual_peak - usual_floor) - (level - floor),
        "burden": np.cumsum(np.exp(level - usual_peak) - np.exp(floor - usual_peak), axis=-1) * weeks,
        "noise": np.cumsum(bends, axis=-1) / (position + 1),
        "above_usual": level - usual_curve,
        "usual_still_to_come": futures(usual_curve).top - usual_curve,
        "usual_growth": np.diff(usual_curve, append=usual_curve[..., -1:]),
    }
    reported = np.isfinite(logs)
    pooled = {f"all_{name}": gaps.mean(np.where(reported, own[name], np.nan), axis=0) for name in _POOLED}
    against = {f"relative_{name}": own[name] - pooled[f"all_{name}"] for name in _AGAINST_POOL}
    return {name: np.broadcast_to(feature, logs.shape) for name, feature in (own | pooled | against).items()}


def _before(values: Floats, periods: int) -> Floats:
    return values[..., np.maximum(np.arange(values.shape[-1]) - periods, 0)]


def _own_floor(level: Floats, core: slice, curves: Curves) -> Floats:
    """The mean of the latest few periods, which stops moving once the core's first few are in."""
    span = curves.periods(_START_WEEKS)
    recent = np.mean([_before(level, back) for back in range(span)], axis=0)
    floor: Floats = recent[..., np.minimum(np.arange(level.shape[-1]), core.start + span - 1)]
    return floor
