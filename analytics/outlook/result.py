"""The outlook at every origin, as arrays and as tables."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.dataset import Dataset
from ..dataset.measure import MILLION
from . import waves
from .examples import Standing
from .scoring import HORIZONS, QUANTILES, ahead
from .snapshot import units_of

EVERY = slice(None)
FEWEST_WEEKS = 7
_FEWEST_TO_MATCH = 40
_FURTHEST = np.log(3)  # the mean gap between two log curves, from the week of the match, that still look alike
_PER = {100: "cent", MILLION: "million"}
_DECIMALS = 4  # for rates
TRENDS = ("falling fast", "falling", "steady", "rising", "rising fast")
_TREND_FACTORS = (1.2, 1.75)  # in two weeks


def trends(before: Floats, after: Floats) -> Integers:
    """An index into `TRENDS` for a change over two weeks, or −1. A change that chance would explain is steady.

    >>> trends(np.array([100.0, 100, 100, 2]), np.array([50.0, 110, 130, 4]))
    array([0, 2, 3, 2], dtype=int8)
    """
    change = np.log1p(after) - np.log1p(before)
    size = np.searchsorted(np.log(_TREND_FACTORS), np.abs(change)) * (
        np.abs(after - before) > np.sqrt(before + after) + 1
    )
    return np.where(np.isnan(change), -1, 2 + np.sign(change) * size).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Analogue:
    place: int
    date: np.datetime64  # when it looked as the place does now
    weeks: Floats  # its cleaned counts: the weeks that were matched, and then the HORIZONS that followed

    @property
    def factor(self) -> float:
        """How many times as high it was four weeks later."""
        return float((self.weeks[-1] + 1) / (self.weeks[-HORIZONS - 1] + 1))


@dataclass(frozen=True, eq=False)
class Outlook:
    """Arrays are (origins, places) unless noted. Counts are for a week. NaN is unknown."""

    dataset: Dataset
    metric: str
    origins: Days  # (origins,), a week apart
    standing: Integers  # of `Standing`
    curve: Floats  # (…, weeks): the cleaned counts up to the origin, as they looked then
    reported: Floats  # the week that ends at the origin, with negative days as zero
    estimated: Booleans  # whether that week's cleaned count is partly an estimate
    backlog: Booleans  # whether one was taken out of the last two weeks; it still raises the threshold
    unconfirmed: Booleans  # whether that was most of the last week's count, and may yet prove to be real
    quantiles: Floats  # (…, HORIZONS, QUANTILES)
    baseline: Floats  # the same, for no change
    modelled: Booleans  # (origins,): if not, `quantiles` are the baseline's
    trend: Integers  # into `TRENDS`, or −1
    wave_probability: Floats
    waves_modelled: Booleans  # (origins,): if not, `wave_probability` is from recent growth alone
    floor: Floats  # (origins,): per million
    threshold: Floats  # the count that two of the next four weeks must reach
    reported_threshold: Floats  # the same, even where overdue reports lower it. The record is scored on this.
    up: Floats  # the chance of a higher group a week later
    down: Floats
    analogues: Integers  # (…, 3, 2): see `analogues_of`
    tier: Integers  # This and the rest are as in `Analysis`, with the standard settings and no later data.
    pull: Floats
    pulled_up: Floats
    transition_index: Floats
    equation_2: Floats

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed: `Outlook(dataset, metric, **arrays)` restores it."""
        return {item.name: getattr(self, item.name) for item in fields(self)[2:]}

    @cached_property
    def given(self) -> Booleans:
        """Whether there is an outlook."""
        given: Booleans = self.standing == Standing.OK
        return given

    @cached_property
    def level(self) -> Floats:
        """The last week's cleaned count."""
        return self.curve[..., -1]

    @cached_property
    def to_rate(self) -> Floats:
        """(places,): multiplies a count into a rate per million a day."""
        people = self.dataset.places["population"].fillna(self.dataset.series[self.metric].measure.per or np.nan)
        return np.asarray(MILLION / people / 7, dtype=float)

    @cached_property
    def is_rate(self) -> Booleans:
        """(places,): whether its "counts" are rates, which cannot be turned into counts without a population."""
        return np.asarray(units_of(self.dataset, self.metric) != 1)

    @cached_property
    def nouns(self) -> NDArray[np.str_]:
        """(places,): what its numbers are of, such as "cases" or "cases per 100,000"."""
        per = self.dataset.series[self.metric].measure.per
        return np.where(self.is_rate, f"{self.metric} per {_PER.get(per, f'{per:,}')}", self.metric)

    @cached_property
    def overdue(self) -> Booleans:
        """Whether so many reports are missing that the threshold comes from the estimate of them."""
        return self.given & (self.threshold > self.reported_threshold)

    def has_shape(self, origin: Any, place: Any) -> Any:
        """Whether there are enough people in the recent curve for a match with another to mean something."""
        return np.nansum(self.curve[origin, place], axis=-1) >= np.where(self.is_rate[place], 1e-9, _FEWEST_TO_MATCH)

    def resembles(self, origin: Any, place: Any, then: Any, other: Any) -> Any:
        """Whether an earlier moment is alike enough to be shown. Even the nearest may not be."""
        gaps = np.log1p(self.curve[origin, place]) - np.log1p(self.curve[then, other])
        gaps = np.nan_to_num(gaps - gaps[..., -1:])
        return (then >= 0) & self.has_shape(origin, place) & (np.abs(gaps).mean(axis=-1) <= _FURTHEST)

    @cached_property
    def following(self) -> Floats:
        """(…, HORIZONS): what then happened."""
        return ahead(self.reported)

    @cached_property
    def wave(self) -> Floats:
        """Whether a wave then started: 1, 0 or NaN."""
        return waves.started(self.following, self.reported_threshold)

    @cached_property
    def warned(self) -> Booleans:
        """Whether a place is on the watchlist. No warning rests on an estimate of overdue reports."""
        return (self.wave_probability >= waves.WARNING) & ~self.overdue

    def origin_at(self, date: np.datetime64 | str) -> int:
        """The last origin on or before a date. The first has no outlook, so it also stands for earlier dates."""
        return max(int(np.searchsorted(self.origins, np.datetime64(date), side="right")) - 1, 0)

    def analogues_of(self, origin: int, place: int) -> list[Analogue]:
        """The earlier moments most like this one, nearest first. A curve of very few, or unlike any, has none."""
        return [
            Analogue(
                int(other),
                self.origins[then],
                np.concatenate([self.curve[then, other], self.curve[then + HORIZONS, other, -HORIZONS:]]),
            )
            for then, other in self.analogues[origin, place]
            if self.resembles(origin, place, then, other)
        ]

    def to_frame(self, *, origin: int | slice = -1) -> pd.DataFrame:
        """A row for each place, horizon and quantile. A place with no forecast has no rows.

        This and the other tables are for the last origin, or for `origin`: an index, such as `origin_at` gives for
        a date, or a slice, such as `EVERY`.
        """
        week, place, step, quantile = at = np.nonzero(
            np.isfinite(self.quantiles) & self._chosen(origin)[..., None, None]
        )
        return pd.DataFrame(
            self._keys(week, place)
            | {
                "horizon": step + 1,
                "target_end_date": self.origins[week] + 7 * (step + 1),
                "quantile": QUANTILES[quantile],
                "value": self.quantiles[at].astype(float).round(_DECIMALS)
                if self.is_rate.any()
                else self.quantiles[at].astype(np.int64),
                "method": pd.array(["baseline", "model"], dtype="str").take(self.modelled[week].astype(int)),
                "unit": pd.array(self.nouns, dtype="str").take(place),
            }
        )

    def to_hubverse(self, *, origin: int | slice = -1) -> pd.DataFrame:
        """The same as a hubverse model-output table."""
        table, places = self.to_frame(origin=origin), self.dataset.places.set_index("name")
        # A hub knows a region by the identifier in its own target file.
        keys = places["key"].str.removesuffix(".0")
        locations = places["code"].replace("", None).fillna(keys.mask((keys == "") | keys.duplicated(keep=False)))
        return pd.DataFrame(
            {
                "origin_date": table["origin"],
                "target": "wk inc " + table["unit"],
                "horizon": table["horizon"],
                "location": table["place"].map(locations).fillna(table["place"]),
                "target_end_date": table["target_end_date"],
                "output_type": "quantile",
                "output_type_id": table["quantile"],
                "value": table["value"],
            }
        )

    def summary(self, *, origin: int | slice = -1) -> pd.DataFrame:
        """A row for each place, with `status` saying why it has no forecast if it has none."""
        week, place = at = np.nonzero(self._chosen(origin))
        given, names = self.given[at], self.dataset.places["name"].to_numpy()
        then, other = self.analogues[week, place, 0].T
        alike = self.resembles(week, place, then, other)

        def method(modelled: Booleans) -> NDArray[np.str_]:
            return np.where(given, np.where(modelled[week], "model", "baseline"), "")

        return pd.DataFrame(
            self._keys(week, place)
            | {
                "wave_probability": self.wave_probability[at].round(4),
                "trend": np.array([*TRENDS, ""])[self.trend[at]],
                "status": np.array([standing.label for standing in Standing])[self.standing[at]],
                "last_week": self.level[at].round(_DECIMALS),
                "reported": self.reported[at].round(_DECIMALS),
                "unit": self.nouns[place],
                "flag": np.select(
                    [given & each[at] for each in (self.unconfirmed, self.overdue, self.backlog, self.estimated)],
                    ["unconfirmed", "overdue", "backlog", "estimated"],
                    "",
                ),
                "rate": self.level[at] * self.to_rate[place],
                "wave_threshold": np.where(given, self.threshold[at], np.nan).round(_DECIMALS),
                "watchlist": self.warned[at],
                "up_probability": self.up[at].round(4),
                "down_probability": self.down[at].round(4),
                "analogue": np.where(alike, names[other], ""),
                "analogue_date": np.where(alike, self.origins[then], np.datetime64("NaT", "D")),
                "method": method(self.modelled),
                "wave_method": method(self.waves_modelled),
            }
        )

    def _chosen(self, origin: int | slice) -> Booleans:
        chosen = np.zeros(self.standing.shape, dtype=bool)
        chosen[origin] = True
        return chosen

    def _keys(self, origin: Integers, place: Integers) -> dict[str, Any]:
        places = self.dataset.places
        return {
            "code": places["code"].array.take(place),
            "place": places["name"].array.take(place),
            "origin": self.origins[origin],
        }
