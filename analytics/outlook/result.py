"""The outlook at every origin, as arrays and as tables."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Booleans, Days, Floats, Integers
from ..dataset.calendar import Date, Period, as_day
from ..dataset.dataset import Dataset
from ..dataset.measure import PERCENT, Measure
from ..phrases import counted
from ..printing import Printed
from ..trend import TRENDS
from . import waves
from .blend import MODELS
from .checkpoint import Arrays, packed, part_of
from .examples import Standing
from .scoring import HORIZONS, QUANTILES, ahead
from .snapshot import ENOUGH_SAMPLES
from .steps import step_of
from .units import Units, units_of

EVERY = slice(None)
_FEWEST_TO_MATCH = 40  # people in a curve. With fewer, its shape is mostly chance.
_FURTHEST = np.log(3)  # the mean gap between two log curves, from the step of the match, that still look alike
_DECIMALS = 4  # of a chance, and of a repaired count
_ESTIMATE_DIGITS = 6  # of other estimates, which are kept in single precision
_REPORTED_DIGITS = 12  # more than any file gives, but without the noise of a change of unit

Origin = int | slice | Date


@dataclass(frozen=True, eq=False)
class Analogue:
    place: int
    date: np.datetime64  # when it looked as the place does now
    weeks: Floats  # its repaired values: the steps that were matched, and then the HORIZONS that followed
    factor: float  # how many times as high it was by the last of those


@dataclass(frozen=True, eq=False, repr=False)
class Outlook(Printed):
    """What could be said at each origin about the next four steps: weeks or, in monthly data, months.

    Arrays are (origins, places) unless noted. Values are for one step, in the file's own unit. NaN is unknown.
    """

    dataset: Dataset
    metric: str
    origins: Days  # (origins,), a step apart
    from_edition: Booleans  # (origins,): whether it saw the data as that was published at the time
    standing: Integers  # of `Standing`
    curve: Floats  # (…, steps): the repaired values up to the origin, as they looked then
    reported_curve: Floats  # the same as reported, with negative days as zero
    observed: Floats  # the last step as the newest data has it; NaN if it is still being reported
    incomplete: Integers  # how many of the newest steps were still being reported, and so are estimated in `curve`
    nowcast: Floats  # (…, 3): the last step's 2.5%, estimate and 97.5%, where editions show how it will be revised
    samples: Floats  # what the last step's share is out of, or NaN
    estimated: Booleans  # whether some of the last step's reports are missing, and have been estimated
    backlog: Booleans  # whether one was taken out of the last two steps; it still raises the threshold
    unconfirmed: Booleans  # whether that was most of the last step, and may yet prove to be real
    quantiles: Floats  # (…, HORIZONS, QUANTILES)
    baseline: Floats  # the same, for no change
    modelled: Booleans  # (origins,): whether the model's record so far beats the baseline's
    uses_model: Booleans  # that, or the place is rising fast. If not, `quantiles` and the chance are the baseline's.
    weights: Floats  # (origins, MODELS): each model's part in the blend
    growth: Floats  # of the last step on the one before, as reported
    trend: Integers  # what has been seen: into `TRENDS`, or −1
    forecast_trend: Integers  # the same for the median two steps on, against `level`
    wave_probability: Floats  # NaN throughout unless it `has_waves`
    floor: Floats  # (origins,): per million people or, for a share or a level, as `Measure.to_level` gives it
    threshold: Floats  # what two of the next four steps must reach
    reported_threshold: Floats  # the same, even where overdue reports lower it. The record is scored on this.
    up: Floats  # the chance of a higher group a step later
    down: Floats
    analogues: Integers  # (…, 3, 2): see `analogues_of`
    tier: Integers  # This and the rest are as in `Analysis`, with the standard settings and no later data.
    pull: Floats
    pulled_up: Floats
    transition_index: Floats
    equation_2: Floats
    checkpoint: Arrays  # what a later `forecast` needs to go on from this one

    def arrays(self) -> Arrays:
        """Everything that was computed: see `restored`."""
        return {name: getattr(self, name) for name in _array_names()} | packed(checkpoint=self.checkpoint)

    @staticmethod
    def restored(dataset: Dataset, metric: str, arrays: Arrays) -> "Outlook":
        own = {name: arrays[name] for name in _array_names()}
        return Outlook(dataset, metric, **own, checkpoint=part_of(arrays, "checkpoint"))

    @property
    def step(self) -> Period:
        """The week or the month."""
        return step_of(self.dataset.period)

    @property
    def measure(self) -> Measure:
        return self.dataset.measure(self.metric)

    def measure_of(self, place: int) -> Measure:
        """That of the metric, unless this place reports in a unit of its own."""
        return self.dataset.series[self.metric].measure_of(place)

    @property
    def has_waves(self) -> bool:
        """False for recoveries, tests and the like, which get no chance of a wave."""
        return waves.has_waves(self.measure)

    @cached_property
    def units(self) -> Units:
        return units_of(self.dataset, self.metric)

    @cached_property
    def given(self) -> Booleans:
        """Whether there is an outlook."""
        given: Booleans = self.standing == Standing.OK
        return given

    @property
    def reported(self) -> Floats:
        """The last step as reported."""
        return self.reported_curve[..., -1]

    @property
    def level(self) -> Floats:
        """The last step as repaired, which is where the forecast starts from. See `is_estimate`."""
        return self.curve[..., -1]

    @cached_property
    def is_estimate(self) -> Booleans:
        """Whether `level` is not the reported number, and so must be called an estimate."""
        return np.asarray(np.isfinite(self.level) & ~np.isclose(self.level, self.reported, rtol=1e-9, atol=0))

    @cached_property
    def flag(self) -> NDArray[np.str_]:
        """The main reason to doubt the last step, or blank."""
        reasons = {
            "unconfirmed": self.unconfirmed,
            "overdue": self.overdue,
            "incomplete": (self.incomplete > 0) & self.is_estimate,
            "backlog": self.backlog,
            "estimated": self.estimated,
            "few samples": self.samples < ENOUGH_SAMPLES,
            "repaired": self.is_estimate,
        }
        return np.select([self.given & applies for applies in reasons.values()], list(reasons), "")

    @cached_property
    def to_rate(self) -> Floats:
        """(places,): multiplies a value into a rate per million a day. NaN for a share or a level."""
        to_rate = self.measure.to_daily_rate(self.dataset.population, self.step)
        return np.where(self.units.in_same_unit, to_rate, np.nan)

    @cached_property
    def is_rate(self) -> Booleans:
        """(places,): whether its values are anything but counts."""
        return np.full(len(self.dataset.places), not self.units.is_whole)

    @cached_property
    def nouns(self) -> NDArray[np.str_]:
        """(places,): the unit of its values, such as "cases" or "cases per 100,000"."""
        return np.array([self.measure_of(place).unit for place in range(len(self.dataset.places))])

    @cached_property
    def overdue(self) -> Booleans:
        """Whether the last step has no report, or so few that the threshold comes from the estimate of them."""
        nothing_came = np.isnan(self.reported) & (self.estimated | (self.incomplete > 0))
        return self.given & (nothing_came | (self.threshold > self.reported_threshold))

    @cached_property
    def wave_is_possible(self) -> Booleans:
        """False where a share is too high to double, and for a metric that has no waves."""
        return self.has_waves & (self.threshold * self.units.to_model <= self.units.highest)

    @cached_property
    def following(self) -> Floats:
        """(…, HORIZONS): what then happened."""
        return ahead(self.observed)

    @cached_property
    def wave(self) -> Floats:
        """Whether a wave then started: 1, 0 or NaN."""
        return waves.started(self.following, self.reported_threshold)

    @cached_property
    def likely(self) -> Booleans:
        """Whether the chance of a wave is enough for a warning, once rounded as it is shown."""
        return np.rint(PERCENT * self.wave_probability) >= PERCENT * waves.WARNING

    @cached_property
    def warned(self) -> Booleans:
        """Whether there is a warning. None rests on an estimate of overdue reports."""
        return self.likely & ~self.overdue

    @cached_property
    def on_watchlist(self) -> Booleans:
        """The same without the totals, which would count their places twice."""
        return self.warned & ~self.dataset.is_total

    @cached_property
    def is_small(self) -> Booleans:
        """Whether a wave would be of only a handful of people."""
        people = self.threshold * self.measure.to_people(self.dataset.population)
        return (people < waves.SMALL_WAVE) & self.units.in_same_unit

    def watchlist(self, origin: int | Integers = -1, among: Booleans | None = None) -> list[int]:
        """The rows of the places with a warning: those most at risk first, except that small waves come last.

        Args:
            origin: An index, such as `origin_at` gives for a date, or one for each place.
            among: For each place, whether it may be listed. By default all may.
        """
        at = origin, np.arange(len(self.dataset.places))
        listed = np.flatnonzero(self.on_watchlist[at] & (True if among is None else among))
        order = np.lexsort((-self.wave_probability[at][listed], self.is_small[at][listed]))
        return [int(place) for place in listed[order]]

    def origin_at(self, date: Date) -> int:
        """The last origin on or before a date. The first has no outlook, so it also stands for earlier dates."""
        return int(self.origins_at(np.array([as_day(date)]))[0])

    def origins_at(self, dates: Days) -> Integers:
        """The same for an array of dates."""
        return np.maximum(np.searchsorted(self.origins, dates, side="right") - 1, 0)

    def dates_from(self, origin: Any, steps: Any) -> Days:
        """The last day of the step that is so many after an origin: 1 to 4 for the horizons, or less for `curve`."""
        return self.step.after(self.origins[origin], steps)

    def has_shape(self, origin: Any, place: Any) -> Any:
        """Whether there is enough in the recent curve for a match with another to mean something."""
        return np.nansum(self._in_model(origin, place), axis=-1) >= _FEWEST_TO_MATCH

    def resembles(self, origin: Any, place: Any, then: Any, other: Any) -> Any:
        """Whether an earlier moment is alike enough to be shown, and went on reporting. Even the nearest may not."""
        gaps = np.log1p(self._in_model(origin, place)) - np.log1p(self._in_model(then, other))
        mean_gap = np.abs(np.nan_to_num(gaps - gaps[..., -1:])).mean(axis=-1)
        followed = np.isfinite(self.curve[then + HORIZONS, other, -1])
        return (then >= 0) & followed & self.has_shape(origin, place) & (mean_gap <= _FURTHEST)

    def analogues_of(self, origin: int, place: int) -> list[Analogue]:
        """The earlier moments most like this one, nearest first. A curve of very few, or unlike any, has none."""
        found = []
        for then, other in self.analogues[origin, place].tolist():
            if self.resembles(origin, place, then, other):
                values = np.concatenate([self.curve[then, other], self.curve[then + HORIZONS, other, -HORIZONS:]])
                before, after = (self._in_model(at, other)[-1] + 1 for at in (then, then + HORIZONS))
                found.append(Analogue(other, self.origins[then], values, float(after / before)))
        return found

    def to_frame(self, *, origin: Origin = -1, among: Booleans | None = None) -> pd.DataFrame:
        """A row for each place, horizon and quantile. A place with no forecast has no rows.

        Args:
            origin: A date, an index into `origins`, or a slice of them such as `EVERY`. By default the last.
            among: For each place, whether to include it. By default all.
        """
        at = np.nonzero(np.isfinite(self.quantiles) & self._chosen(origin, among)[..., None, None])
        when, place, horizon, quantile = at
        values = self.quantiles[at]
        return pd.DataFrame(
            self._keys(when, place)
            | {
                "horizon": horizon + 1,
                "target_end_date": self.dates_from(when, horizon + 1),
                "quantile": QUANTILES[quantile],
                "value": values.astype(np.int64) if self.units.is_whole else significant(values, _ESTIMATE_DIGITS),
                "method": pd.array(["baseline", "model"], dtype="str").take(self.uses_model[when, place].astype(int)),
                "unit": pd.array(self.nouns, dtype="str").take(place),
            }
        )

    def to_hubverse(self, *, origin: Origin = -1, among: Booleans | None = None) -> pd.DataFrame:
        """The same in the hubverse's columns. A hub's own conventions are met by `hub_submission`.

        Args:
            origin: As for `to_frame`.
            among: As for `to_frame`.
        """
        table, places = self.to_frame(origin=origin, among=among), self.dataset.places.set_index("name")
        # A hub knows a region by the identifier in its own target file.
        keys = places["key"].str.removesuffix(".0")
        unique_keys = keys.mask((keys == "") | keys.duplicated(keep=False))
        locations = places["code"].replace("", None).fillna(unique_keys)
        prefix = "wk inc " if self.step is Period.WEEK else "month inc "
        return pd.DataFrame(
            {
                "origin_date": table["origin"],
                "target": prefix + table["unit"],
                "horizon": table["horizon"],
                "location": table["place"].map(locations).fillna(table["place"]),
                "target_end_date": table["target_end_date"],
                "output_type": "quantile",
                "output_type_id": table["quantile"],
                "value": table["value"],
            }
        )

    def summary(self, *, origin: Origin = -1, among: Booleans | None = None) -> pd.DataFrame:
        """A row for each place, with `status` saying why it has no forecast if it has none.

        `reported` is the last step as the file gives it, and `last_week` the estimate that the forecast starts from.
        `watchlist_rank` counts from 1, in the order of `watchlist`.

        Args:
            origin: As for `to_frame`.
            among: As for `to_frame`.
        """
        at = np.nonzero(self._chosen(origin, among))
        when, place = at
        given = self.given[at]
        then, other = self.analogues[when, place, 0].T
        alike = self.resembles(when, place, then, other)
        ranks = np.full(self.standing.shape, np.nan)
        for each in np.unique(when).tolist():
            listed = self.watchlist(each, among)
            ranks[each, listed] = np.arange(1, len(listed) + 1)

        method = np.where(given, np.where(self.uses_model[at], "model", "baseline"), "")
        return pd.DataFrame(
            self._keys(when, place)
            | {
                "wave_probability": self.wave_probability[at],
                "trend": np.array([*TRENDS, ""])[self.trend[at]],
                "forecast_trend": np.array([*TRENDS, ""])[self.forecast_trend[at]],
                "status": np.array([standing.label for standing in Standing])[self.standing[at]],
                "last_week": self._rounded(self.level[at]),
                "reported": self._rounded(self.reported[at]),
                "nowcast_low": self._rounded_estimates(self.nowcast[when, place, 0]),
                "nowcast_high": self._rounded_estimates(self.nowcast[when, place, -1]),
                "unit": self.nouns[place],
                "flag": self.flag[at],
                "rate": self.level[at] * self.to_rate[place],
                "wave_threshold": self._rounded(
                    np.where(given & self.wave_is_possible[at], self.threshold[at], np.nan)
                ),
                "watchlist": self.on_watchlist[at],
                "watchlist_rank": pd.array(ranks[at], dtype="Int64"),
                "up_probability": self.up[at].round(_DECIMALS),
                "down_probability": self.down[at].round(_DECIMALS),
                "analogue": np.where(alike, self.dataset.places["name"].to_numpy()[other], ""),
                "analogue_date": np.where(alike, self.origins[then], np.datetime64("NaT", "D")),
                "method": method,
                "wave_method": np.where(self.has_waves, method, ""),
            }
        )

    def analogue_table(self, *, origin: Origin = -1, among: Booleans | None = None) -> pd.DataFrame:
        """A row for each step of each place's analogues: up to 0 they were matched, and from 1 they followed.

        Args:
            origin: As for `to_frame`.
            among: As for `to_frame`.
        """
        codes, names = (self.dataset.places[column].tolist() for column in ("code", "name"))
        steps = np.arange(1 - self.curve.shape[-1], HORIZONS + 1)
        rows = []
        for when, place in np.argwhere(self._chosen(origin, among)).tolist():
            for rank, each in enumerate(self.analogues_of(when, place), start=1):
                keys = codes[place], names[place], self.origins[when], rank, names[each.place], self.nouns[each.place]
                points = zip(steps, self.step.after(each.date, steps), self._rounded(each.weeks), strict=True)
                rows += [(*keys, *point) for point in points]
        columns = ["code", "place", "origin", "rank", "analogue", "unit", "step", "date", "repaired_value"]
        return pd.DataFrame(rows, columns=columns)

    def model_weights(self) -> pd.DataFrame:
        """A row for each origin, with each model's part in the blend."""
        return pd.DataFrame({"origin": self.origins} | dict(zip(MODELS, self.weights.T.round(_DECIMALS), strict=True)))

    def _lines(self) -> list[str]:
        places = self.dataset.places["name"]
        forecast = counted(int((self.given[-1] & ~self.dataset.is_total).sum()), self.dataset.place_noun)
        lines = [
            f"{self.measure.name} in {forecast}, for the {counted(HORIZONS, self.step.noun)} after {self.origins[-1]}",
            f"Replayed at {counted(len(self.origins), 'origin')} from {self.origins[0]}",
        ]
        if self.has_waves:
            listed = self.watchlist()
            first = f", led by {places.iloc[listed[0]]}" if listed else ""
            lines.append(f"On the watchlist: {len(listed)}{first}")
        return lines

    def _preview(self) -> pd.DataFrame:
        return self.summary()

    def _in_model(self, origin: Any, place: Any) -> Floats:
        return np.asarray(self.curve[origin, place] * self.units.to_model[place, None])

    def _rounded(self, values: Floats) -> Floats:
        return values.round(_DECIMALS) if self.units.is_whole else significant(values, _REPORTED_DIGITS)

    def _rounded_estimates(self, values: Floats) -> Floats:
        return values.round() if self.units.is_whole else significant(values, _ESTIMATE_DIGITS)

    def _chosen(self, origin: Origin, among: Booleans | None) -> Booleans:
        chosen = np.zeros(self.standing.shape, dtype=bool)
        index = origin if isinstance(origin, int | np.integer | slice) else self.origin_at(origin)
        chosen[index] = True if among is None else among
        return chosen

    def _keys(self, origin: Integers, place: Integers) -> dict[str, Any]:
        places = self.dataset.places
        return {
            "code": places["code"].array.take(place),
            "place": places["name"].array.take(place),
            "origin": self.origins[origin],
        }


def _array_names() -> list[str]:
    return [item.name for item in fields(Outlook) if item.name not in ("dataset", "metric", "checkpoint")]


def significant(values: Floats, digits: int) -> Floats:
    """
    >>> significant(np.array([0.0123456, 76.1000001, 0]), 4).tolist()
    [0.01235, 76.1, 0.0]
    """
    sizes = np.floor(np.log10(np.where(values > 0, values, 1).astype(float)))
    shift = 10 ** (digits - 1 - sizes).clip(min=0)
    return np.asarray(np.round(values * shift) / shift)
