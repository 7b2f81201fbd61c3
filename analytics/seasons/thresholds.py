"""A place's epidemic and intensity thresholds, its level against them, and its onset."""

import numpy as np
from scipy.special import expit, logit, stdtrit

from ..arrays import Floats, Integers
from ..phrases import Labelled
from . import gaps, mem
from .cohorts import Cohort
from .curves import Curves
from .options import SeasonOptions

FEWEST_SEASONS = 3
_BORROWED_SEASONS = 4  # The other places' spread of peaks weighs as much as this many seasons of a place's own.
_FEWEST_CASES = 5  # Fewer in a period are not called an epidemic, however empty the summers were.
_ONSET_WEEKS = 2  # One week above the threshold is often a holiday or noise.


class Intensity(Labelled):
    NONE = 0
    BASELINE = 1
    LOW = 2
    MEDIUM = 3
    HIGH = 4
    VERY_HIGH = 5


def thresholds(cohort: Cohort, curves: Curves, options: SeasonOptions) -> Floats:
    """(places, 4): the epidemic, medium, high and very high thresholds, or NaN for a place that gets none."""
    if options.published:
        table = mem.published_thresholds(cohort.past)
    else:
        table = np.column_stack([_epidemic(cohort, curves), _from_peaks(cohort, curves)])
        # Noise in the weeks before an epidemic must not put its threshold above an ordinary season's peak.
        table[:, 0] = np.fmin(table[:, 0], table[:, 1])
        table = np.maximum(table, _FEWEST_CASES if curves.counts else 0)
    judged = cohort.seasonal & (cohort.used.sum(axis=1) >= FEWEST_SEASONS) & np.isfinite(table).all(axis=1)
    return np.where(judged[:, None], table, np.nan)


def intensity(values: Floats, table: Floats) -> Integers:
    """The `Intensity` of (places, periods) values. A value that equals a threshold has reached it, unless both are 0.

    >>> intensity(np.array([[1, 2, 5, 9, np.nan]]), np.array([[2.0, 4, 6, 8]])).tolist()
    [[1, 2, 3, 5, 0]]
    """
    reached = (values[..., None] >= table[:, None]) & (values[..., None] > 0)
    levels = np.where(reached[..., 0], Intensity.LOW + reached[..., 1:].sum(axis=-1), Intensity.BASELINE)
    return np.where(np.isnan(values + table[:, :1]), Intensity.NONE, levels)


def onsets(levels: Integers, core: slice, curves: Curves, options: SeasonOptions) -> Integers:
    """(places,): where in this season's `levels` the epidemic began, and −1 if it has not.

    It is the first of two reports in a row at or above the epidemic threshold, or the newest report if that is.
    Months, and the published method, need only one. A flare that dies down before the core is no onset.
    """
    above = levels > Intensity.BASELINE
    needs_two = not options.published and curves.periods(_ONSET_WEEKS) > 1
    onset = np.full(len(levels), -1)
    next_is_above = np.ones(len(levels), dtype=bool)
    reaches_core = np.ones(len(levels), dtype=bool)
    for position in reversed(range(levels.shape[1])):
        reported = levels[:, position] != Intensity.NONE
        if position <= core.start:
            reaches_core &= above[:, position] | ~reported
        counts = above[:, position] & reaches_core & (next_is_above | (not needs_two))
        onset[counts] = position
        next_is_above = np.where(reported, above[:, position], next_is_above)
    return onset


def _epidemic(cohort: Cohort, curves: Curves) -> Floats:
    """The published rule, with each epidemic found in its season's core."""
    core = cohort.grid.core
    first, _ = mem.epidemics(cohort.past[..., core], curves.weeks_per_period)
    return mem.epidemic_threshold(cohort.past, core.start + first, curves.weeks_per_period)


def _from_peaks(cohort: Cohort, curves: Curves) -> Floats:
    """(places, 3): quantiles of the next season's peak, from one value a season.

    They are Student's prediction limits, which widen when seasons are few. A spread taken from three or four
    seasons is itself unsure, so it is drawn towards that of the other places.
    """
    peaks = gaps.highest(cohort.past)
    is_share = np.isfinite(curves.ceiling)
    if is_share:
        scaled = logit(np.clip(peaks / curves.ceiling, 1e-6, 0.99))
    else:
        scaled = np.log(np.maximum(peaks, 0.5 if curves.counts else 1e-12))
    seasons = np.maximum(cohort.used.sum(axis=1), 2)
    own = gaps.variance(scaled)
    comparable = own[cohort.seasonal & (seasons >= FEWEST_SEASONS)]
    borrowed = min(_BORROWED_SEASONS, max(len(comparable) - 1, 0))
    pooled = np.median(comparable) if borrowed else 0
    freedom = seasons - 1 + borrowed
    spread = np.sqrt(((seasons - 1) * own + borrowed * pooled) / freedom * (1 + 1 / seasons))
    limits = gaps.mean(scaled)[:, None] + stdtrit(freedom[:, None], mem.LEVELS) * spread[:, None]
    table: Floats = curves.ceiling * expit(limits) if is_share else np.exp(limits)
    return table
