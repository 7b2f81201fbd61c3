"""The outlook of all the places in one window: how many are warned, and who is left out of that count."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waveatlas.analytics import Analysis, Outlook
from waveatlas.analytics.arrays import Booleans, Integers
from waveatlas.analytics.outlook.waves import SMALL_WAVE, WARNING
from waveatlas.analytics.phrases import counted, joined, plural

from ..amounts import noun
from ..formats import day, sentence
from ..groups.focus import Focus
from .horizon import horizon
from .prospects import Prospects, together, wave_caveat

_NEARLY_ALL = 0.9  # If fewer places than this have an outlook, a low count could pass for an all-clear.
_MOST_NAMED = 3


def no_waves(outlook: Outlook) -> str:
    return f"A rise in {noun(outlook.measure)} is not a wave of disease, so there are no warnings of one."


@dataclass(frozen=True, eq=False)
class Watchlist:
    outlook: Outlook
    analysis: Analysis
    window: int
    focus: Focus

    @cached_property
    def origins(self) -> Integers:
        """(places,): that at the end of each one's window. They differ only where curves are lined up."""
        return self.outlook.origins_at(self.analysis.own_ends[self.window])

    @cached_property
    def _among(self) -> Booleans:
        """Those in focus whose window is within the data."""
        return np.asarray(self.focus.among & self.analysis.fits[self.window])

    def of(self, place: int) -> Prospects:
        return Prospects(self.outlook, int(self.origins[place]), place)

    def why_none(self, place: int) -> str:
        """Blank if the place has an outlook."""
        prospects = self.of(place)
        if not self.analysis.fits[self.window, place]:
            return f"There is no outlook for {prospects.name}: on its own dates, this window lies outside the data."
        return prospects.why_none()

    @property
    def _cells(self) -> tuple[Integers, Integers]:
        """Each place's cell in the outlook's arrays."""
        return self.origins, np.arange(len(self.origins))

    @cached_property
    def given(self) -> Booleans:
        """(places,): those in focus that have an outlook."""
        return np.asarray(self.outlook.given[self._cells] & self._among)

    @cached_property
    def places(self) -> list[int]:
        """Those that are warned, in order."""
        return self.outlook.watchlist(self.origins, self._among)

    @property
    def _common_date(self) -> str:
        """Blank if each place has its own."""
        return "" if np.ptp(self.origins) else day(self.outlook.origins[self.origins[0]])

    def headline(self) -> str:
        outlook, date = self.outlook, self._common_date
        if not outlook.has_waves:
            return no_waves(outlook)
        when = f"On {date}" if date else f"At the end of window {self.window + 1}, each on its own date"
        if not self.given.any():
            nobody = f"no {outlook.dataset.place_noun}{self.focus.scope}"
            return f"{when}, {nobody} had enough recent figures for an outlook."
        return (
            f"{when}, {self._who()} had a warning: a {WARNING:.0%} or higher chance of a wave of "
            f"{noun(outlook.measure)} within {horizon(outlook.step)}."
        )

    def _who(self) -> str:
        place, scope = self.outlook.dataset.place_noun, self.focus.scope
        warned, given = len(self.places), int(self.given.sum())
        if given < _NEARLY_ALL * self.focus.among.sum():
            return f"{self._out_of(warned, given)}{scope} with an outlook"
        return f"{counted(warned, place)}{scope}" if warned else f"no {place}{scope}"

    def _out_of(self, warned: int, given: int) -> str:
        place = self.outlook.dataset.place_noun
        if given == 1:
            return f"the one {place}" if warned else f"no {place}"
        return f"{warned or 'none'} of the {counted(given, place)}"

    def left_out(self) -> str:
        """Those whose chance is as high, but who get no warning."""
        chances = self.outlook.wave_probability[self._cells]
        withheld = np.flatnonzero(self.given & self.outlook.likely[self._cells] & ~self.outlook.warned[self._cells])
        if not len(withheld):
            return ""
        likeliest = [self.of(int(place)) for place in withheld[np.argsort(-chances[withheld], kind="stable")]]
        names = [f"{each.name} ({each.wave_chance()})" for each in likeliest[:_MOST_NAMED]]
        if others := len(likeliest) - len(names):
            names.append(f"{others:,} {plural('other', others)}")
        return f"That leaves out {joined(names)}, whose latest reports are overdue."

    def count(self) -> str:
        """The `headline`, with who is left out of it."""
        return together(self.headline(), self.left_out(), self._overdue())

    def _overdue(self) -> str:
        """If many could not have been warned, a low count is no all-clear."""
        overdue = int((self.given & self.outlook.overdue[self._cells]).sum())
        if overdue <= max((1 - _NEARLY_ALL) * self.given.sum(), _MOST_NAMED) or not self.outlook.has_waves:
            return ""
        return (
            f"No warning can be given for the {counted(overdue, self.outlook.dataset.place_noun)} with overdue reports."
        )

    def basis(self) -> str:
        """The data behind the chances."""
        until = self._common_date or f"each {self.outlook.dataset.place_noun}’s own date"
        return together(f"From data up to {until}.", self.caveat())

    def caveat(self) -> str:
        origins = np.unique(self.origins[self.given]).tolist()
        return next(filter(None, (wave_caveat(self.outlook, origin) for origin in origins)), "")

    def is_small(self, place: int) -> bool:
        return bool(self.outlook.is_small[self.origins[place], place])

    def small_waves(self) -> str:
        """The heading of those that come last."""
        return f"Waves of under {SMALL_WAVE} people a {self.outlook.step.noun}"

    def line(self, place: int) -> str:
        """What stands under a place's name."""
        prospects = self.of(place)
        line = f"{prospects.description()}: {prospects.level()}"
        return line if self._common_date else f"{line} ({prospects.date})"

    def about(self, place: int) -> str:
        """A headline for one place."""
        prospects = self.of(place)
        if not self.outlook.has_waves:
            return no_waves(self.outlook)
        if not self.why_none(place) and not prospects.can_have_a_wave:
            return f"On {prospects.date}, {prospects.name} was too high to double, at {prospects.reported()}."
        wave = f"a wave of {noun(self.outlook.measure)} in {prospects.name} within {horizon(self.outlook.step)}"
        return self.why_none(place) or sentence(
            f"on {prospects.date}, the chance of {wave} was {prospects.wave_chance()}."
        )
