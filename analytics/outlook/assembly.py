"""From the models' forecasts to the outlook: blend, calibrate, fall back if need be, and restore the unit."""

import numpy as np

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.dataset import Dataset
from ..trend import RISING_FAST, STEADY, UNKNOWN
from .blend import blended, record_weights
from .calibration import undrifted, widened
from .checkpoint import Arrays
from .distribution import wave_chance
from .editions import newest_steps
from .examples import History, Standing
from .grouping import GROUPING, move_chances
from .scoring import HORIZONS, MEDIAN, known_by_origin, pinball_score
from .waves import has_waves

_ENOUGH_TO_CALIBRATE = 20  # a step. Below this, whole numbers make coverage meaningless.
_TREND_HORIZON = 2  # steps: one alone is mostly the return from the last step's noise
_TREND_FACTORS = (1.2, 1.75)  # by then: from these a change is called rising, and rising fast
_CHANCE_DECIMALS = 4


def assemble(dataset: Dataset, origins: Days, history: History, forecasts: Floats, nearest: Integers) -> Arrays:
    """The arrays of an `Outlook`, from each model's `forecasts` of the change in log(1 + n)."""
    subject, units = history.subject, history.subject.units
    weights = record_weights(forecasts, history.changes, subject.period)
    counted = history.usable & (history.newest >= _ENOUGH_TO_CALIBRATE)
    model = undrifted(blended(forecasts, weights), history.changes, counted)
    model = widened(model, history.changes, counted)
    modelled = _ahead_so_far(model, history)
    # Whatever the record, no change cannot be assumed of a place that is rising fast.
    uses_model = modelled[:, None] | (history.trend == RISING_FAST)
    changes = np.where(uses_model[..., None, None], model, history.baseline)

    standing = _shown_standing(history)
    given = standing == Standing.OK

    def shown(values: Floats) -> Floats:
        return np.where(given.reshape(given.shape + (1,) * (values.ndim - 2)), values, np.nan)

    def as_numbers(changes: Floats) -> Floats:
        return shown(units.from_logs(changes + history.anchor[..., None, None]))

    quantiles = as_numbers(changes)
    chance = wave_chance(changes, history.change_for_wave) * (history.threshold <= units.highest)
    up, down = move_chances(history.tier, history.pull, history.pulled_up)
    in_model_numbers = {
        "curve": history.curve,
        "reported_curve": history.reported_curve,
        "observed": _observed(dataset, origins, history),
        "nowcast": _nowcast(history),
        "quantiles": quantiles,
        "baseline": as_numbers(history.baseline),
        "threshold": history.threshold,
        "reported_threshold": history.reported_threshold,
    }
    return {
        **{name: units.in_own_unit(values) for name, values in in_model_numbers.items()},
        **{name: getattr(history, name) for name in ("backlog", "unconfirmed", "estimated", "floor", *GROUPING)},
        "origins": origins,
        "from_edition": history.from_edition,
        "standing": standing,
        "samples": history.samples,
        "incomplete": np.maximum(history.incomplete, history.corrected),
        "weights": weights,
        "modelled": modelled,
        "uses_model": uses_model,
        "growth": shown(history.growth),
        "trend": np.where(given, history.trend, UNKNOWN),
        "forecast_trend": forecast_trends(history.newest, quantiles[:, :, _TREND_HORIZON - 1, MEDIAN]),
        "wave_probability": shown(chance.round(_CHANCE_DECIMALS) if has_waves(units.measure) else chance * np.nan),
        "up": shown(up),
        "down": shown(down),
        "analogues": np.where(given[..., None, None], nearest, -1),
    }


def forecast_trends(now: Floats, expected: Floats) -> Integers:
    """An index into `TRENDS`. A change that chance would explain is steady.

    >>> forecast_trends(np.array([100.0, 100, 100, 2]), np.array([50.0, 110, 130, 4]))
    array([0, 2, 3, 2], dtype=int8)
    """
    change = np.log1p(expected) - np.log1p(now)
    beyond_chance = np.abs(expected - now) > np.sqrt(now + expected) + 1
    size = np.where(beyond_chance, np.searchsorted(np.log(_TREND_FACTORS), np.abs(change)), 0)
    return np.where(np.isnan(change), UNKNOWN, STEADY + np.sign(change) * size).astype(np.int8)


def _ahead_so_far(model: Floats, history: History) -> Booleans:
    """(origins,): whether the model's errors that were known by then add up to less than the baseline's."""
    own, baseline = (
        pinball_score(np.maximum(each, -history.anchor[..., None, None]), history.changes)
        for each in (model, history.baseline)
    )
    return known_by_origin(baseline - own).cumsum() > 0


def _shown_standing(history: History) -> Integers:
    """Nothing is shown until a forecast has been checked at every horizon, nor on the heels of a silence.

    Nor is it between two editions, when the newest step had not been published.
    """
    unpublished = ~history.from_edition & (history.from_edition.cumsum() > 0)
    checkable = history.usable & np.isfinite(history.changes).all(axis=2)
    checked = np.pad(checkable.any(axis=1), (HORIZONS, 0))[: len(checkable)].cumsum() > 0
    standing = np.select(
        [~history.usable, history.not_reporting | unpublished[:, None], ~checked[:, None]],
        [history.standing, Standing.NOT_REPORTING, Standing.TOO_LITTLE_HISTORY],
        default=Standing.OK,
    )
    return standing.astype(np.int8)


def _observed(dataset: Dataset, origins: Days, history: History) -> Floats:
    """(origins, places): each step as the newest data has it, unless it is still being reported."""
    subject = history.subject
    series = dataset.series[subject.metric]
    if series.editions is None:
        steps = history.reported_curve[..., -1]
    else:
        steps = newest_steps(series, dataset.calendar, origins, subject.step) * subject.units.to_model
    age = np.arange(len(origins))[::-1, None]
    return np.where(age < history.incomplete[-1], np.nan, steps)


def _nowcast(history: History) -> Floats:
    """(origins, places, 3): the low end of the last step's range, the estimate, and the high end."""
    low, high = np.moveaxis(history.reported_curve[..., -1:] * history.revision_limits, -1, 0)
    nowcast = np.dstack([np.minimum(low, history.newest), history.newest, np.maximum(high, history.newest)])
    nowcast = np.minimum(nowcast, history.subject.units.highest[:, None])
    return np.where(np.isnan(low)[..., None], np.nan, nowcast)
