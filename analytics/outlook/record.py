"""`backtest`: score the outlook, and the indices, against what then happened."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Booleans, Floats, ratio
from ..dataset.dataset import Dataset
from ..progress import Progress, unwatched
from .calibration import FEWEST_EVENTS
from .chances import moves
from .options import OutlookOptions
from .replay import SATURDAY, forecast
from .result import Outlook
from .scoring import HORIZONS, MEDIAN, QUANTILES, interval_score

_BINS = np.array([0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1])
VERDICTS = {"clear skill": 0.7, "some skill": 0.58, "no skill": 0.0}  # from this AUC


def backtest(dataset: Dataset, options: OutlookOptions | None = None, *, progress: Progress = unwatched) -> "Record":
    """Replay every Saturday or, for weekly data, every week, and score it."""
    return Record(forecast(dataset, options, weekday=SATURDAY, progress=progress))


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
    return float(1 - np.mean((chances - events) ** 2) / events.var()) if len(set(events.tolist())) > 1 else np.nan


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
    lead_weeks: float  # the median time from the first such warning to the end of that week

    @property
    def right(self) -> float:
        return _share(self.given - self.false, self.given)

    @property
    def share_caught(self) -> float:
        return _share(self.caught, self.waves)


@dataclass(frozen=True, eq=False)
class Record:
    """The scores of the origins from `first` on, on the outcomes that were known by the origin `last`."""

    outlook: Outlook
    first: int = 0
    last: int | None = None

    def since(self, date: str) -> "Record":
        return replace(self, first=int(np.searchsorted(self.outlook.origins, np.datetime64(date))))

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
        return np.array(
            [interval_score(each, self._observed) for each in (self.outlook.quantiles, self.outlook.baseline)]
        )

    @property
    def forecasts(self) -> int:
        return int(np.isfinite(self._observed).sum())

    def relative_score(self, by: str = "") -> Floats:
        """The interval score over the baseline's, where lower is better: in all, or by origin, place or horizon."""
        summed = tuple(axis for axis, name in enumerate(("origin", "place", "horizon"), start=1) if name != by)
        own, baseline = np.nansum(self._scores, axis=summed)
        return ratio(np.asarray(own), np.asarray(baseline))

    @cached_property
    def coverage(self) -> dict[float, float]:
        """How often each central interval held the outcome."""
        quantiles, observed = self.outlook.quantiles, self._observed
        return {
            round(float(1 - 2 * QUANTILES[low]), 2): _share(
                ((quantiles[..., low] <= observed) & (observed <= quantiles[..., -1 - low])).sum(), self.forecasts
            )
            for low in reversed(range(MEDIAN))
        }

    @cached_property
    def _judged(self) -> Booleans:
        return self._counted(HORIZONS) & np.isfinite(self.outlook.wave + self.outlook.wave_probability)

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
        bands = pd.DataFrame({"stated": chances, "followed": events}).groupby(np.digitize(chances, _BINS[1:-1]))
        return bands.mean().assign(count=bands.size()).reset_index(drop=True)

    @cached_property
    def warnings(self) -> Warnings:
        outlook = self.outlook
        warned, wave = outlook.warned & self._judged, (outlook.wave == 1) & self._judged
        start, place = np.nonzero(wave & ~np.pad(wave, ((1, 0), (0, 0)))[:-1])
        onset = 1 + (outlook.following[start, place] >= outlook.reported_threshold[start, place, None]).argmax(axis=1)
        weeks = np.arange(HORIZONS)
        timely = (warned & wave)[start[:, None] + weeks, place[:, None]] & (weeks < onset[:, None])
        leads = (onset - timely.argmax(axis=1))[timely.any(axis=1)]
        lead = float(np.median(leads)) if len(leads) else np.nan
        return Warnings(int(warned.sum()), int((warned & ~wave).sum()), len(start), len(leads), lead)

    @cached_property
    def predictors(self) -> pd.DataFrame:
        """The AUC of each signal, for a wave and for a change of group in the next week."""
        outlook, moved = self.outlook, moves(self.outlook.tier)
        growth = np.log1p(outlook.curve[..., -1]) - np.log1p(outlook.curve[..., -2])
        signals = {
            "outlook": (outlook.wave_probability, outlook.up + outlook.down),
            "last week’s growth": (growth, np.abs(growth)),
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
            ("median lead in weeks", "watchlist", warnings.lead_weeks),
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
