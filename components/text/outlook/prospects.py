"""One place's outlook on one date, in the words that the panel, the watchlist and the briefing share.

What was seen is in the past tense, with the reported number. What is expected is worded as such, and rounded.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from waveatlas.analytics import Analysis, Outlook, Settings
from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.outlook.examples import Standing
from waveatlas.analytics.outlook.result import Analogue
from waveatlas.analytics.outlook.scoring import MEDIAN
from waveatlas.analytics.outlook.steps import FEWEST_STEPS
from waveatlas.analytics.outlook.waves import WARNING
from waveatlas.analytics.phrases import joined
from waveatlas.analytics.trend import TRENDS, UNKNOWN

from ..amounts import amount, each, figure, noun
from ..formats import chance, day, number, period_name, sentence
from ..seasons.names import spelled, the, titled, value_of
from .horizon import horizon

_ARROWS = {"falling fast": "↓", "falling": "↘", "steady": "→", "rising": "↗", "rising fast": "↑"}
_LOW, _HIGH = 1, -2  # the quantiles that bound the 80% range
_HOPELESS = 100  # A range whose ends are this many times apart says nothing.
_ABOUT_THE_SAME = 1.1  # A smaller factor is not worth calling a change.
_TWICE = 1.95  # From here a factor rounds to 2, and reads better as a multiple than as a percentage.
_NEARLY_ALL = 0.99  # A fall is never rounded up to 100%, which would say that nothing was left.


@dataclass(frozen=True, eq=False)
class Prospects:
    outlook: Outlook
    origin: int
    place: int

    @property
    def at(self) -> tuple[int, int]:
        """Its cell in the outlook's arrays."""
        return self.origin, self.place

    @property
    def step(self) -> Period:
        return self.outlook.step

    @cached_property
    def measure(self) -> Measure:
        return self.outlook.measure_of(self.place)

    @property
    def name(self) -> str:
        """As it stands in a sentence."""
        return self._the(self.place)

    @property
    def date(self) -> str:
        return day(self.outlook.origins[self.origin])

    @property
    def when(self) -> str:
        """Such as "the week to 27 July 2020"."""
        return period_name(self.outlook.origins[self.origin], self.step)

    @property
    def unit(self) -> str:
        """Of its charts."""
        return unit_of(self.measure, self.step)

    def _the(self, place: int) -> str:
        return the(self.outlook.dataset, place)

    def _about(self, value: float) -> str:
        return figure(float(value), self.measure, rough=True)

    def why_none(self) -> str:
        """Blank if the place has an outlook."""
        standing = Standing(self.outlook.standing[self.at])
        if standing is Standing.OK:
            return ""
        reasons = {
            Standing.NOT_REPORTING: "it is not reporting, so its true level is unknown",
            Standing.SERIES_ENDED: "the source has stopped publishing its figures",
            Standing.TOO_LITTLE_HISTORY: "there is too little history. "
            f"An outlook needs about {spelled(FEWEST_STEPS, self.step.noun)} of figures",
        }
        return f"There is no outlook for {self.name}: {reasons[standing]}."

    # What was seen

    @property
    def has_jumped(self) -> bool:
        """Whether the last report may be a backlog or a surge."""
        return bool(self.outlook.unconfirmed[self.at])

    @property
    def is_incomplete(self) -> bool:
        """Whether more reports for the last period are to come."""
        return bool(self.outlook.incomplete[self.at] or self.outlook.estimated[self.at])

    @property
    def _awaits_reports(self) -> bool:
        """Whether that is why the estimate differs. Late reports cannot be why it is the lower."""
        return self.is_incomplete and not self.outlook.level[self.at] < self.outlook.reported[self.at]

    def description(self) -> str:
        """The trend, or why it cannot be told. Every list, tile and panel uses this one."""
        return "Unconfirmed jump" if self.has_jumped else sentence(trend_words(self.outlook.trend[self.at]))

    def trend_label(self) -> str:
        """The `description`, with an arrow where it has a direction."""
        return with_arrow(self.description())

    def reported(self) -> str:
        return amount(float(self.outlook.reported[self.at]), self.measure)

    def estimate(self) -> str:
        """What the forecast starts from and why, if that is not the reported figure."""
        outlook, estimated = self.outlook, self._about(self.outlook.level[self.at])
        if not outlook.is_estimate[self.at] or estimated == self._about(outlook.reported[self.at]):
            return ""
        if self.has_jumped:
            why = "without the jump"
        elif self._awaits_reports:
            why = f"once late reports are in{self._nowcast_range()}"
        elif outlook.backlog[self.at]:
            why = "without a backlog"
        elif np.isfinite(outlook.samples[self.at]):
            why = "allowing for the small sample"
        else:
            why = "with uneven reports smoothed out"
        return f"an estimated {estimated} {why}"

    def _nowcast_range(self) -> str:
        low, _, high = self.outlook.nowcast[self.at].tolist()
        if math.isnan(low) or self._about(low) == self._about(high):
            return ""
        return f" (95% range {self._about(low)} to {self._about(high)})"

    def level(self) -> str:
        """The last period's figure, for a list or a tile."""
        last, estimate = f"the last {self.step.noun}", self.estimate()
        if math.isnan(self.outlook.reported[self.at]):
            return f"no report for {last}; {estimate}"
        if not estimate:
            return f"{self.reported()} in {last}"
        return f"{self.reported()} reported {'so far for' if self._awaits_reports else 'in'} {last}, or {estimate}"

    def seen(self) -> str:
        """The last period's report, beside the one before."""
        estimate = self.estimate()
        if math.isnan(self.outlook.reported[self.at]):
            return f"{sentence(self.name)} has no report for {self.when}. The forecast starts from {estimate}."
        if estimate and self._awaits_reports:
            report = f"For {self.when}, {self.name} has reported {self.reported()} so far"
        else:
            report = f"In {self.when}, {self.name} reported {self.reported()}"
        report += f"{self._against_the_one_before()}."
        return f"{report} The forecast starts from {estimate}." if estimate else report

    def _against_the_one_before(self) -> str:
        before = float(self.outlook.reported_curve[self.at][-2])
        if math.isnan(before):
            return ""
        return f", after {figure(before, self.measure)} the {self.step.noun} before"

    # What is expected

    def fan_title(self) -> str:
        return f"The next {horizon(self.step)} in {self.name}"

    def fan_caption(self) -> str:
        return f"{self.unit}, forecast from data up to {self.date}."

    def expected(self) -> str:
        """The forecast for the end of the horizon, with its 80% range."""
        quantiles = self.outlook.quantiles[self.at][-1]
        low, middle, high = (self._about(quantiles[which]) for which in (_LOW, MEDIAN, _HIGH))
        ahead, a_period = horizon(self.step), each(self.measure, self.step)
        if not self.outlook.uses_model[self.at]:
            probably = low if low == high else f"{low} to {high}"
            return (
                "On this data the model has not yet beaten assuming no change, so that is what is shown: "
                f"probably {probably}{a_period} in {ahead}."
            )
        least_that_counts = 1 if self.measure.kind is Kind.COUNT else quantiles[MEDIAN] / _HOPELESS
        if quantiles[_HIGH] > _HOPELESS * (quantiles[_LOW] + least_that_counts) > 0:
            return f"{sentence(ahead)} on, it is too uncertain to say: it could be from {low} to {high}{a_period}."
        if middle == self._about(0) != high:
            return f"In {ahead}, expect next to none, with a 90% chance of no more than {high}{a_period}."
        spread = "" if low == high else f", with an 80% chance of between {low} and {high}"
        return f"In {ahead}, expect about {middle}{a_period}{spread}."

    def assumption(self) -> str:
        """What the forecast takes on trust, if anything."""
        if self.has_jumped:
            return "The forecast takes the jump for a backlog, and is far too low if it is real."
        return ""

    def heading_for(self) -> str:
        """What was seen, and then what is expected."""
        return together(self.seen(), self.expected(), self.assumption())

    @property
    def can_have_a_wave(self) -> bool:
        """Recoveries cannot, and nor can a share that is too high to double."""
        return self.outlook.has_waves and bool(self.outlook.wave_is_possible[self.at])

    @property
    def has_proven_waves(self) -> bool:
        """Whether its chance of a wave is from a model that has shown skill on this data."""
        return self.can_have_a_wave and not wave_caveat(self.outlook, self.origin)

    def wave_chance(self) -> str:
        return chance(self.outlook.wave_probability[self.at])

    def wave(self) -> str:
        """The chance of a wave, and what would count as one."""
        if not self.outlook.has_waves:
            return ""
        if not self.can_have_a_wave:
            return "It is already too high to double, so no chance of a further wave is given."
        threshold = float(self.outlook.threshold[self.at])
        bar = value_of(math.ceil(threshold) if self.measure.kind is Kind.COUNT else threshold, self.measure)
        parts = [
            f"The chance that a new wave starts within {horizon(self.step)} is {self.wave_chance()}.",
            f"That would take {bar} in each of two of those {self.step.noun}s: at least twice the recent level.",
        ]
        if self.outlook.backlog[self.at]:
            parts.append("A recent spike, which the forecast leaves out as a backlog, raises that bar.")
        return together(*parts, wave_caveat(self.outlook, self.origin))

    def warning(self) -> str:
        """Whether the chance amounts to a warning."""
        if not self.can_have_a_wave:
            return ""
        if self.outlook.overdue[self.at]:
            return "Its latest reports are overdue, so this rests on an estimate, and no warning is given."
        verdict = "This counts as a warning" if self.outlook.warned[self.at] else "This is not a warning"
        return f"{verdict}; those start at {WARNING:.0%}."

    def moves(self, analysis: Analysis, window: int) -> str:
        """Only for the standard groups, and only if later repairs have not changed the place's."""
        outlook = self.outlook
        is_standard = replace(analysis.curves.settings, metric="") == Settings()
        is_same_group = outlook.tier[self.at] == analysis.tier[window, self.place]
        if not is_standard or not is_same_group or np.isnan(outlook.up[self.at]):
            return ""
        ways = {"a higher": outlook.up[self.at], "a lower": outlook.down[self.at]}
        chances = [f"{chance(odds)} of being in {way} group" for way, odds in ways.items() if odds > 0]
        return f"Next {self.step.noun}’s chances: {joined(chances)}." if chances else ""

    # Who went through this before

    @cached_property
    def analogues(self) -> list[Analogue]:
        return self.outlook.analogues_of(self.origin, self.place)

    def moment(self, analogue: Analogue) -> str:
        return f"{self._the(analogue.place)} in {analogue.date.item():%B %Y}"

    def looks_like(self) -> str:
        if self.analogues:
            nearest = self.analogues[0]
            like = f"it did in {nearest.date.item():%B %Y}" if nearest.place == self.place else self.moment(nearest)
            later = f"{sentence(horizon(self.step))} on, the closest matches were:"
            return f"{sentence(self.name)} now looks like {like}. {later}"
        if self.outlook.has_shape(self.origin, self.place):
            return "Nothing earlier in this data looks like its recent curve."
        return "Its recent figures are too small for a match with another curve to mean anything."


def unit_of(measure: Measure, period: Period) -> str:
    """What an axis or a column of reported values holds.

    >>> unit_of(Measure("dengue"), Period.MONTH), unit_of(Measure("positivity", Kind.SHARE, 1, "tests"), Period.WEEK)
    ('Dengue cases a month', 'Positivity, in % of tests')
    """
    if measure.kind is Kind.COUNT:
        return f"{sentence(noun(measure))} a {period.noun}"
    return titled(measure, measure.level_unit(period))


def trend_words(trend: int) -> str:
    return "not yet known" if trend == UNKNOWN else TRENDS[trend]


def with_arrow(trend: str) -> str:
    """A trend that stands by itself."""
    arrow = _ARROWS.get(trend.lower())
    return f"{arrow}\N{NO-BREAK SPACE}{sentence(trend)}" if arrow else sentence(trend)


def together(*sentences: str) -> str:
    """A paragraph of those that are not blank."""
    return " ".join(filter(None, sentences))


def wave_caveat(outlook: Outlook, origin: int) -> str:
    """Blank unless the chances of a wave are the baseline's."""
    if not outlook.has_waves or outlook.modelled[origin] or not outlook.given[origin].any():
        return ""
    return "On this data the model has no proven skill yet, so the chances of a wave are only a rough guide."


def what_followed(analogue: Analogue) -> str:
    factor = analogue.factor
    if math.isnan(factor):
        return "not reported"
    if factor >= _TWICE:
        return f"{number(factor)} times as high"
    if factor >= _ABOUT_THE_SAME:
        return f"up {factor - 1:.0%}"
    if factor > 1 / _ABOUT_THE_SAME:
        return "about the same"
    return f"down {min(1 - factor, _NEARLY_ALL):.0%}"
