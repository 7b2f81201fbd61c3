"""`backtest`: score the outlook, and the indices, against what then happened."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Booleans, Floats, ratio
from ..dataset.calendar import Date, as_day
from ..dataset.dataset import Dataset
from ..printing import Printed
from ..progress import Progress, unwatched
from .grouping import moves
from .options import OutlookOptions
from .replay import forecast
from .result import Outlook
from .scoring import FEWEST_EVENTS, HORIZONS, MEDIAN, QUANTILES, interval_score
from .steps import SATURDAY

_BAND_EDGES = np.array([0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8])  # closest where most stated chances lie
VERDICTS = {"clear skill": 0.7, "some skill": 0.58, "no skill": 0.0}  # from this AUC


def backtest(
    dataset: Dataset, options: OutlookOptions | None = None, *, progress: Progress = unwatched, **keywords: Any
) -> "Record":
    """Replay every Saturday or, for weekly or monthly data, every period, and score it.

    Args:
        dataset: What `load` gives.
        options: The settings. By default the standard ones.
        progress: Called with the work done and its total.
        **keywords: Any of the options, such as `metric="deaths"`.
    """
    return Record(forecast(dataset, options, weekday=SATURDAY, progress=progress, **keywords))


def auc(scores: Floats, events: Floats) -> float:
    """The chance that an event has a higher score than a non-event. An undefined score counts as the median.

    >>> auc(np.arange(40.0), (np.arange(40) >= 20) * 1.0)
    1.0
    """
    hits, known = events == 1, np.isfinite(scores)
    if min(hits.sum(), (~hits).sum()) < FEWEST_EVENTS or not known.any():
        return np.nan
    ranks = pd.Series(np.where(known, scores, np.median(scores[known]))).rank().to_numpy()
    return float((ranks[hits].mean() - (hits.sum() + 1) / 2) / (~hits).sum())


def brier_skill(chances: Floats, events: Floats) -> float:
    """1 − the Brier score over that of always giving the events' own frequency."""
    if len(np.unique(events)) < 2:
        return np.nan
    return float(1 - np.mean((chances - events) ** 2) / events.var())


def verdict(area: float) -> str:
    return next((name for name, low in VERDICTS.items() if area >= low), "not enough to judge")


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else np.nan


@dataclass(frozen=True)
class Warnings:
    """The watchlist's record. A wave is a run of origins that each had one starting within four weeks."""

    given: int  # place-weeks on the watchlist
    false: int  # of those, with no wave after
    waves: int
    caught: int  # waves with a warning before their first high week ended
    lead_weeks: float  # the median time from the first such warning to the end of that week; months in monthly data

    @property
    def right(self) -> float:
        return _share(self.given - self.false, self.given)

    @property
    def share_caught(self) -> float:
        return _share(self.caught, self.waves)


@dataclass(frozen=True, eq=False, repr=False)
class Record(Printed):
    """How an outlook's forecasts and warnings turned out.

    Attributes:
        outlook: What is scored.
        first: The index of the first origin that counts.
        last: Only the outcomes that were known by the origin with this index count. By default all do.
    """

    outlook: Outlook
    first: int = 0
    last: int | None = None

    def since(self, date: Date) -> "Record":
        """The record of the origins on or after `date`."""
        return replace(self, first=int(np.searchsorted(self.outlook.origins, as_day(date))))

    def _counted(self, delay: int) -> Booleans:
        """(origins, 1): the origins that count, for an outcome that takes `delay` weeks."""
        origin = np.arange(len(self.outlook.origins))[:, None]
        return (origin >= self.first) & (origin + delay <= (len(origin) if self.last is None else self.last))

    @cached_property
    def _observed(self) -> Floats:
        counted = np.dstack([self._counted(step + 1) for step in range(HORIZONS)])
        return np.where(counted & np.isfinite(self.outlook.quantiles[..., MEDIAN]), self.outlook.following, np.nan)

    @cached_property
    def _scores(self) -> Floats:
        """(2, origins, places, HORIZONS): the outlook's and the baseline's."""
        outlook = self.outlook
        to_model = outlook.units.to_model[:, None].astype(outlook.quantiles.dtype)
        forecasts = outlook.quantiles, outlook.baseline
        return np.array([interval_score(each * to_model[..., None], self._observed * to_model) for each in forecasts])

    @property
    def forecasts(self) -> int:
        return int(np.isfinite(self._observed).sum())

    @property
    def editions(self) -> tuple[int, int]:
        """How many of the origins that were scored saw the data as it was published at the time, and how many in all.

        The others saw figures that were revised later, which flatters the record.
        """
        scored = np.isfinite(self._observed).any(axis=(1, 2))
        return int((scored & self.outlook.from_edition).sum()), int(scored.sum())

    def relative_score(self, by: str = "") -> Floats:
        """The interval score over the baseline's, where lower is better: in all, or by origin, place or horizon."""
        summed = tuple(axis for axis, name in enumerate(("origin", "place", "horizon"), start=1) if name != by)
        own, baseline = np.nansum(self._scores, axis=summed)
        return ratio(np.asarray(own), np.asarray(baseline))

    @cached_property
    def coverage(self) -> dict[float, float]:
        """How often each central interval held the outcome."""
        quantiles, observed = self.outlook.quantiles, self._observed
        found = {}
        for low in reversed(range(MEDIAN)):
            held = (quantiles[..., low] <= observed) & (observed <= quantiles[..., -1 - low])
            found[round(float(1 - 2 * QUANTILES[low]), 2)] = _share(held.sum(), self.forecasts)
        return found

    @cached_property
    def _judged(self) -> Booleans:
        outlook = self.outlook
        return (
            self._counted(HORIZONS) & np.isfinite(outlook.wave + outlook.wave_probability) & ~outlook.dataset.is_total
        )

    @property
    def waves(self) -> tuple[Floats, Floats]:
        """Each stated chance of a wave, and whether one followed."""
        return self.outlook.wave_probability[self._judged], self.outlook.wave[self._judged]

    @cached_property
    def moves(self) -> tuple[Floats, Floats]:
        """Each stated chance of moving up or down a group, and whether that happened."""
        moved = moves(self.outlook.tier)
        judged = self._counted(1) & np.isfinite(moved + self.outlook.up)
        chances = np.concatenate([self.outlook.up[judged], self.outlook.down[judged]])
        return chances, np.concatenate([moved[judged] > 0, moved[judged] < 0]).astype(float)

    @staticmethod
    def reliability(chances: Floats, events: Floats) -> pd.DataFrame:
        """For each band of stated chances: their mean, how often the event followed, and their number."""
        bands = pd.DataFrame({"stated": chances, "followed": events}).groupby(np.digitize(chances, _BAND_EDGES))
        return bands.mean().assign(count=bands.size()).reset_index(drop=True)

    @cached_property
    def warnings(self) -> Warnings:
        outlook = self.outlook
        warned, wave = outlook.warned & self._judged, (outlook.wave == 1) & self._judged
        already_coming = np.pad(wave, ((1, 0), (0, 0)))[:-1]
        start, place = np.nonzero(wave & ~already_coming)
        high = outlook.following[start, place] >= outlook.reported_threshold[start, place, None]
        onset = 1 + high.argmax(axis=1)  # the steps from each wave's first origin to the end of its first high step
        later = np.arange(HORIZONS)
        timely = (warned & wave)[start[:, None] + later, place[:, None]] & (later < onset[:, None])
        leads = (onset - timely.argmax(axis=1))[timely.any(axis=1)]
        lead = float(np.median(leads)) if len(leads) else np.nan
        return Warnings(
            given=int(warned.sum()),
            false=int((warned & ~wave).sum()),
            waves=len(start),
            caught=len(leads),
            lead_weeks=lead,
        )

    @cached_property
    def predictors(self) -> pd.DataFrame:
        """The AUC of each signal, for a wave and for a change of group in the next week."""
        outlook, moved = self.outlook, moves(self.outlook.tier)
        growth = np.diff(np.log1p(outlook.curve[..., -2:] * outlook.units.to_model[:, None]))[..., 0]
        signals = {
            "outlook": (outlook.wave_probability, outlook.up + outlook.down),
            f"last {outlook.step.noun}’s growth": (growth, np.abs(growth)),
            "pull": (np.where(outlook.pulled_up == 1, outlook.pull, -outlook.pull), outlook.pull),
            "equation 2": (outlook.equation_2, outlook.equation_2),
            "transition index": (outlook.transition_index, outlook.transition_index),
        }
        grouped = self._counted(1) & np.isfinite(moved + outlook.up)
        rows = [
            (name, auc(wave[self._judged], outlook.wave[self._judged]), auc(move[grouped], np.abs(moved[grouped])))
            for name, (wave, move) in signals.items()
        ]
        return pd.DataFrame(rows, columns=["signal", "wave", "move"])

    def to_frame(self) -> pd.DataFrame:
        """A row for each figure: its `measure`, what it is `of`, its `value`, and for an AUC, a `verdict`."""
        warnings, score = self.warnings, "relative interval score"
        rows: list[tuple[str, str, float]] = [
            ("forecasts scored", "all", self.forecasts),
            ("origins scored", "all", self.editions[1]),
            ("origins scored", "replayed on their own edition", self.editions[0]),
            (score, "all", float(self.relative_score())),
            *((score, f"horizon {step}", value) for step, value in enumerate(self.relative_score("horizon"), start=1)),
            *(("coverage", f"{level:.0%} interval", value) for level, value in self.coverage.items()),
            ("wave frequency", "all", _share(self.waves[1].sum(), len(self.waves[1]))),
            *(
                (f"{event} AUC", row["signal"], row[event])
                for event in ("wave", "move")
                for _, row in self.predictors.iterrows()
            ),
            ("wave Brier skill", "outlook", brier_skill(*self.waves)),
            ("move Brier skill", "outlook", brier_skill(*self.moves)),
            ("warnings", "watchlist", warnings.given),
            ("share of warnings false", "watchlist", 1 - warnings.right),
            ("waves", "watchlist", warnings.waves),
            ("share of waves caught", "watchlist", warnings.share_caught),
            (f"median lead in {self.outlook.step.noun}s", "watchlist", warnings.lead_weeks),
            *(
                ("wave reliability", f"{count:.0f} stated at {stated:.3f}", followed)
                for stated, followed, count in self.reliability(*self.waves).to_numpy()
            ),
            *(
                (f"{score} by place", name, value)
                for name, value in zip(self.outlook.dataset.places["name"], self.relative_score("place"), strict=True)
            ),
        ]
        table = pd.DataFrame(rows, columns=["measure", "of", "value"])
        return table.assign(verdict=table["value"].map(verdict).where(table["measure"].str.endswith("AUC"), ""))

    def error_over_time(self) -> pd.DataFrame:
        """A row for each origin that has been scored, with its `relative_score`."""
        table = pd.DataFrame({"origin": self.outlook.origins, "relative_score": self.relative_score("origin")})
        return table.dropna().reset_index(drop=True)

    def error_by_place(self) -> pd.DataFrame:
        """The same for each place."""
        places = self.outlook.dataset.places[["code", "name"]].rename(columns={"name": "place"})
        return places.assign(relative_score=self.relative_score("place")).dropna().reset_index(drop=True)

    def _lines(self) -> list[str]:
        lines = [f"{self.forecasts:,} forecasts of {self.outlook.measure.name}"]
        if self.forecasts:
            score, held = float(self.relative_score()), self.coverage[0.95]
            lines.append(f"Error against no change: {score:.2f}. The 95% range held {held:.0%} of outcomes")
        if (warnings := self.warnings).given and warnings.waves:
            lines.append(
                f"{warnings.share_caught:.0%} of {warnings.waves:,} waves were warned of in time, "
                f"and {warnings.right:.0%} of {warnings.given:,} warnings came true"
            )
        return lines
