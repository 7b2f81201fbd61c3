"""Where each place is in its season, on a scale that is the same for any disease, measure and size of place.

A value x becomes log(x + offset), where the offset is 1% of the place's usual peak. The usual peak is the 95th
percentile of its last five years. The features of an origin use only that origin's row and earlier ones.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...arrays import Days, Floats, Integers, ratio
from ...dataset.calendar import Period
from ..networks import Examples, Singles
from ..scoring import ahead

if TYPE_CHECKING:
    from pandas.api.typing import Rolling

_YEAR = 365.25  # days, as are the spans that follow
_REMEMBERED = 5 * _YEAR
_SEASON = 140  # from the start of a respiratory season to well past its peak
_OUT_OF_SEASON = _YEAR / 2  # What is older than this belongs to an earlier season.
_USUAL_PEAK = 0.95
_OFFSET = 0.01  # of the usual peak: below this, changes are noise between seasons
_MOST_SPENT = 3  # usual years. More says only that the earlier years were empty.
_STEEPEST = 3  # in the mean of all places, so that one place's fault does not move it far
_SOUTH = -15  # degrees: beyond this latitude, winter is in the middle of the year
_AROUND_BREAK = np.array([-3.5, -2, -0.7, 0.4, 1.4, 2.6, 4.5])  # steps from its start: the run-up, break and rebound
_BREAK_BLUR = 0.7  # steps
_SHARED = ("level", "growth 1", "growth 2", "growth 3", "change in 2", "change in 3", "change in 5", "acceleration")
_SHARED_OF_SEASON = ("under season's top", "spent", "under record")
_LEVEL_POWER = 0.25  # An example at 1% of the usual peak is drawn a third as often as one at the peak.


@dataclass(frozen=True, eq=False)
class Panel:
    """One metric of some places, in the models' numbers. Arrays are (origins, places) unless noted."""

    step: Period
    dates: Days  # (origins,)
    curve: Floats  # (…, CURVE_STEPS): as it looked at the origin; the newest is NaN where there is no forecast
    reported: Floats  # the newest step: the outcome of earlier forecasts
    days_from_break: Floats
    latitude: Floats  # (places,), or NaN
    pool: Integers  # (places,): those with the same number are averaged as "all places"

    @property
    def newest(self) -> Floats:
        return self.curve[..., -1]

    def rolling(self, days: float, *, ending_days_ago: float = 0, at_least_days: float = 0) -> "Rolling[pd.DataFrame]":
        lag = self.step.nearest_to(ending_days_ago) if ending_days_ago else 0
        table = pd.DataFrame(self.newest).shift(lag)
        return table.rolling(self.step.nearest_to(days), min_periods=self.step.nearest_to(at_least_days))

    @cached_property
    def usual_peak(self) -> Floats:
        return np.asarray(self.rolling(_REMEMBERED).quantile(_USUAL_PEAK).clip(lower=1))

    @cached_property
    def offset(self) -> Floats:
        return np.maximum(_OFFSET * self.usual_peak, 1)

    def logs(self, values: Floats) -> Floats:
        """Of (origins, places, n) values."""
        return np.log(values + self.offset[..., None])

    def values_after(self, changes: Floats) -> Floats:
        """The values that (origins, places, HORIZONS, QUANTILES) changes on this scale lead to."""
        offset = self.offset[..., None, None]
        return np.maximum((self.newest[..., None, None] + offset) * np.exp(changes) - offset, 0)


def describe(panel: Panel, *, is_own: bool) -> Singles:
    """(origins, places, features), all NaN where the newest step is unknown. `is_own` marks what is forecast."""
    features = _recent_curve(panel) | _season(panel)
    features |= _all_places(features, panel.pool) | _calendar(panel)
    features["is own"] = np.full(panel.newest.shape, float(is_own))
    inputs = np.stack(list(features.values()), axis=-1, dtype=np.float32)
    inputs[np.isnan(panel.newest)] = np.nan
    return inputs


def examples_of(panel: Panel, inputs: Singles, origin: Integers, weight: float) -> Examples:
    """`origin` says where each of the panel's origins lies among those that are forecast."""
    now = panel.logs(panel.newest[..., None])
    changes = panel.logs(ahead(panel.reported)) - now
    at = np.nonzero(np.isfinite(panel.newest))
    height = np.minimum(np.exp(now[at][:, 0]) / panel.usual_peak[at], 1)
    return Examples(inputs[at], changes[at].astype(np.float32), origin[at[0]], weight * height**_LEVEL_POWER)


def _recent_curve(panel: Panel) -> dict[str, Floats]:
    logs = panel.logs(panel.curve)
    now, bends = logs[..., -1], np.abs(np.diff(logs, 2))
    last_four = [logs[..., back] for back in (-4, -3, -2, -1)]
    slope = (3 * (last_four[3] - last_four[0]) + last_four[2] - last_four[1]) / 10  # by least squares
    return {
        "level": now - np.log(panel.usual_peak),
        **{f"growth {back}": logs[..., -back] - logs[..., -back - 1] for back in (1, 2, 3, 4)},
        **{f"change in {span}": now - logs[..., -span - 1] for span in (2, 3, 5, 7)},
        "acceleration": now - 2 * logs[..., -2] + logs[..., -3],
        "mean of 3": logs[..., -3:].mean(axis=-1) - now,
        "slope": slope,
        "under its line": np.mean(last_four, axis=0) + 1.5 * slope - now,
        "roughness": ratio(np.nansum(bends, axis=-1), np.isfinite(bends).sum(axis=-1)),
        "chance": np.sqrt(panel.newest + 1) / (panel.newest + panel.offset),
    }


def _season(panel: Panel) -> dict[str, Floats]:
    def above_now(values: pd.DataFrame) -> Floats:
        return np.asarray(np.log((values.to_numpy() + panel.offset) / (panel.newest + panel.offset)))

    earlier = panel.rolling(_REMEMBERED - _OUT_OF_SEASON, ending_days_ago=_OUT_OF_SEASON, at_least_days=_OUT_OF_SEASON)
    whole_years = panel.rolling(_REMEMBERED - _YEAR, ending_days_ago=_SEASON, at_least_days=_OUT_OF_SEASON)
    usual_year = (whole_years.mean().to_numpy() + 1) * panel.step.nearest_to(_YEAR)
    return {
        "under season's top": above_now(panel.rolling(_SEASON).max()),
        "under record": above_now(earlier.max()),
        "spent": np.minimum(panel.rolling(_SEASON).sum().to_numpy() / usual_year, _MOST_SPENT),
        "spent lately": np.minimum(np.nansum(panel.curve[..., -6:], axis=-1) / usual_year, _MOST_SPENT),
    }


def _all_places(features: dict[str, Floats], pool: Integers) -> dict[str, Floats]:
    origins, pools = len(features["level"]), int(pool.max()) + 1
    cell = np.arange(origins)[:, None] * pools + pool

    def mean(values: Floats) -> Floats:
        known = np.isfinite(values)
        sums, counts = (np.bincount(cell[known], each, origins * pools) for each in (values[known], None))
        return np.asarray(ratio(sums, counts)[cell])

    growth = features["growth 1"]
    found = {f"{name} of all": mean(features[name].clip(-_STEEPEST, _STEEPEST)) for name in _SHARED + _SHARED_OF_SEASON}
    return found | {
        "level against all": features["level"] - found["level of all"],
        "change against all": features["change in 2"] - found["change in 2 of all"],
        "share rising": mean(np.where(np.isnan(growth), np.nan, growth > 0)),
    }


def _calendar(panel: Panel) -> dict[str, Floats]:
    day_of_year = (panel.dates - panel.dates.astype("datetime64[Y]")).astype(float)
    since_summer = (day_of_year[:, None] / _YEAR + np.where(panel.latitude < _SOUTH, 0, 0.5)) % 1
    steps_from_break = panel.days_from_break / panel.step.mean_days
    return {
        "since summer": since_summer,
        "winter": -np.cos(2 * np.pi * since_summer),
        "autumn": np.sin(2 * np.pi * since_summer),
        **{f"break {at}": np.exp(-0.5 * ((steps_from_break - at) / _BREAK_BLUR) ** 2) for at in _AROUND_BREAK},
    }
