"""The outlook on one date, in the plain words that the panel, the briefing and the map share."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from waveatlas.analytics import Settings
from waveatlas.analytics.arrays import Booleans, Integers
from waveatlas.analytics.groups.curves import Status
from waveatlas.analytics.outlook.calibration import FEWEST_EVENTS
from waveatlas.analytics.outlook.examples import Standing
from waveatlas.analytics.outlook.record import Record
from waveatlas.analytics.outlook.result import FEWEST_WEEKS, TRENDS, Analogue, Outlook
from waveatlas.analytics.outlook.scoring import MEDIAN
from waveatlas.analytics.phrases import joined

from ...methods.outlook import OUTLOOK
from ...pages.view import View
from ..formats import chance, day, number, roughly, sentence
from ..groups.sentences import Wording

ARROWS = dict(zip(TRENDS, "↓↘→↗↑", strict=True))
_WHY_NONE = {
    Standing.NOT_REPORTING: "it is not reporting, so its true level is unknown",
    Standing.SERIES_ENDED: "the source has stopped publishing its counts",
    Standing.TOO_LITTLE_HISTORY: f"there is too little history. An outlook needs about {FEWEST_WEEKS} weeks of counts",
}
_STEADY = TRENDS.index("steady")
_FEWEST_TO_TURN = 5
_HOPELESS = 100  # the ratio of the ends of a range that says nothing
SMALL_WAVE = 20  # people a week


@dataclass(frozen=True, eq=False)
class Prospects:
    view: View
    outlook: Outlook

    @cached_property
    def origin(self) -> int:
        """On or before the end of the chosen place's window."""
        return self.outlook.origin_at(self.view.words.span(self.view.window, self.view.place)[1])

    @cached_property
    def standing(self) -> Integers:
        return shown_standing(self.view.analysis.status[self.view.window], self.outlook.standing[self.origin])

    @property
    def given(self) -> Booleans:
        return np.logical_not(self.standing)

    @property
    def date(self) -> str:
        return day(self.outlook.origins[self.origin])

    @property
    def record(self) -> Record:
        """As it stood on this date."""
        return Record(self.outlook, last=self.origin)

    def noun(self, place: int) -> str:
        return str(self.outlook.nouns[place])

    def amount(self, place: int, count: float, *, rough: bool = False) -> str:
        if self.outlook.is_rate[place]:
            return f"{roughly(count)} {self.noun(place)}"
        noun = self.outlook.metric
        noun = re.sub("s$", "", re.sub("ies$", "y", noun)) if round(count) == 1 else noun
        return f"{roughly(round(count)) if rough else f'{count:,.0f}'} {noun}"

    def why_none(self, place: int) -> str:
        """Blank if the place has an outlook."""
        standing = Standing(self.standing[place])
        return f"There is no outlook for {self.view.words.the(place)}: {_WHY_NONE[standing]}." if standing else ""

    def trend(self, place: int) -> str:
        return TRENDS[self.outlook.trend[self.origin, place]]

    def trend_label(self, place: int) -> str:
        """For a trend that stands by itself."""
        trend = self.trend(place)
        if self.outlook.unconfirmed[self.origin, place]:
            return "Unconfirmed jump"
        return f"{ARROWS[trend]}\N{NO-BREAK SPACE}{sentence(trend)}"

    def reported(self, place: int) -> str:
        return self.amount(place, self.outlook.reported[self.origin, place])

    def level(self, place: int) -> str:
        if self.outlook.unconfirmed[self.origin, place]:
            without = roughly(self.outlook.level[self.origin, place])
            return f"{self.reported(place)} reported in the last week, or about {without} without the jump"
        estimated = bool(self.outlook.estimated[self.origin, place])
        amount = self.amount(place, self.outlook.level[self.origin, place], rough=estimated)
        return f"{'an estimated ' * estimated}{amount} in the last week"

    def wave_chance(self, place: int) -> str:
        return chance(self.outlook.wave_probability[self.origin, place])

    def heading_for(self, place: int) -> str:
        """The trend beside the level, and the forecast."""
        at = self.origin, place
        fewest, likeliest, most = self.outlook.quantiles[at][-1, [1, MEDIAN, -2]].tolist()
        low, middle, high = map(roughly, (fewest, likeliest, most))
        now = f"{sentence(self.trend(place))}, at {self.level(place)}."
        if self.outlook.unconfirmed[at]:
            now = f"{self.level(place)}. What follows takes the jump for a backlog, and is far too low if it is real."
        if not self.outlook.modelled[self.origin]:
            return (
                f"{now} On this data the model has not yet beaten assuming no change, so that is what is shown: "
                f"probably {low} to {high} a week in four weeks’ time. The trend is that of the last two weeks."
            )
        if most > _HOPELESS * (fewest + 1):
            return f"{now} Four weeks on, it is too uncertain to say: anything from {low} to {high} a week is likely."
        change = (likeliest + 1) / (self.outlook.level[at] + 1)
        way = np.sign(self.outlook.trend[at] - _STEADY)
        turn = way * math.log(change) < -0.1 if way else not 0.8 <= change <= 1.25
        turn = turn and abs(likeliest - self.outlook.level[at]) >= _FEWEST_TO_TURN
        spread = f"; there is an 80% chance of between {low} and {high}" * (low != high)
        return (
            f"{now} {'That is expected to change. ' * bool(turn)}In four weeks, expect about {middle} a week{spread}."
        )

    def wave(self, place: int) -> str:
        at = self.origin, place
        threshold = self.outlook.threshold[at]
        amount = self.amount(place, threshold if self.outlook.is_rate[place] else math.ceil(threshold))
        parts = [
            f"The chance that a new wave starts within four weeks is {self.wave_chance(place)}.",
            f"It would count as a wave if two of those weeks each had {amount} or more.",
            "A recent spike, which the forecast leaves out as a backlog, raises that bar."
            * bool(self.outlook.backlog[at]),
            "Its latest reports are overdue, so this rests on an estimate, and no warning is given."
            * bool(self.outlook.overdue[at]),
            wave_caveat(self.outlook, self.origin),
        ]
        return " ".join(filter(None, parts))

    def warnings_so_far(self) -> str:
        warnings = self.record.warnings
        if warnings.given < FEWEST_EVENTS:
            return "There have been too few warnings on this data to say how often they are right."
        return (
            f"Replayed on this data up to then, {warnings.right:.0%} of {warnings.given:,} warnings came true, "
            f"and {warnings.share_caught:.0%} of waves were warned of in time."
        )

    def moves(self, place: int) -> str:
        """Only for the standard groups, and only if later repairs have not changed the place's."""
        analysis, at = self.view.analysis, (self.origin, place)
        standard = replace(analysis.curves.settings, metric="") == Settings()
        if (
            not standard
            or np.isnan(self.outlook.up[at])
            or self.outlook.tier[at] != analysis.tier[self.view.window, place]
        ):
            return ""
        ways = (("a higher", self.outlook.up[at]), ("a lower", self.outlook.down[at]))
        chances = [f"{chance(p)} of being in {way} group" for way, p in ways if p > 0]
        return f"Next week’s chances: {joined(chances)}."

    def analogues(self, place: int) -> list[Analogue]:
        return self.outlook.analogues_of(self.origin, place)

    def moment(self, analogue: Analogue) -> str:
        return f"{self.view.words.the(analogue.place)} in {analogue.date.item():%B %Y}"

    def looks_like(self, place: int) -> str:
        if analogues := self.analogues(place):
            own = f"it did in {analogues[0].date.item():%B %Y}" * (analogues[0].place == place)
            return f"{sentence(self.view.words.the(place))} now looks like {own or self.moment(analogues[0])}."
        if self.outlook.has_shape(self.origin, place):
            return "Nothing earlier in this data looks like its last eight weeks."
        return f"There have been too few {self.outlook.metric} lately for a match with another curve to mean anything."

    def is_small(self, place: Any) -> Any:
        """Whether its wave would be of only a handful of people."""
        return (self.outlook.threshold[self.origin, place] < SMALL_WAVE) & ~self.outlook.is_rate[place]

    def watchlist(self) -> list[int]:
        """Those most at risk first, except that small waves come last."""
        selected = self.given & (self.view.analysis.status[self.view.window] != Status.NOT_SELECTED)
        warned = np.flatnonzero(self.outlook.warned[self.origin] & selected)
        order = np.lexsort((-self.outlook.wave_probability[self.origin, warned], self.is_small(warned)))
        return [int(place) for place in warned[order]]


def shown_standing(status: Integers, standing: Integers) -> Integers:
    """The outlook's `Standing`, unless the groups' `Status`, which knows later data, is that reports had stopped."""
    return np.where(status == Status.NOT_REPORTING, Standing.NOT_REPORTING, standing)


def who_is_warned(words: Wording, warned: int, given: Booleans) -> str:
    """Such as "4 countries". Where many have no outlook, it says so, lest a low number pass for an all-clear."""
    if given.mean() < 0.9:
        return f"{warned or 'none'} of the {words.count(int(given.sum()))} with an outlook"
    return words.count(warned) if warned else f"no {words.place}"


def wave_caveat(outlook: Outlook, origin: int) -> str:
    """Blank unless the chances of a wave are the baseline's."""
    if outlook.waves_modelled[origin] or not outlook.given[origin].any():
        return ""
    return "On this data the wave model has no proven skill yet, so the chances only assume that recent growth goes on."


def what_followed(analogue: Analogue) -> str:
    factor = analogue.factor
    if factor >= 1.95:
        return f"{number(factor)} times as high"
    return (
        "about the same" if 0.9 < factor < 1.1 else f"{'up' if factor > 1 else 'down'} {min(abs(factor - 1), 0.99):.0%}"
    )


def prospects_of(view: View, *, wait: bool = True) -> Prospects:
    """Raises `PendingError` while the outlook is being computed, and without `wait`, at once."""
    return Prospects(view, (view.result if wait else view.if_ready)(OUTLOOK.job(view.query)))
