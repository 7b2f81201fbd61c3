"""The earlier curves that a place's is like, each as a multiple of its value at the moment of the match."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.outlook.result import Analogue
from waveatlas.analytics.outlook.scoring import HORIZONS

from ...text import amounts
from ...text.formats import period_name, sentence, shortened
from ...text.outlook.prospects import Prospects
from ..look import Figure, Look, axis, figure, fixed_margins, hover, label, line, message, spread_out, text, values
from ..palette import faded

_MOST_TICKS = 5
_LABEL_ROOM = 0.23  # the share of the axis that a name of two lines takes
_LONGEST_NAME = 13


@dataclass(frozen=True, eq=False)
class Matches:
    """What the dashboard's chart and the briefing's both draw. Heights are doublings from the moment of the match."""

    prospects: Prospects

    @cached_property
    def own(self) -> Floats:
        return self._doublings(self.prospects.outlook.curve[self.prospects.at], self.prospects.place, -1)

    @cached_property
    def others(self) -> list[Floats]:
        return [self._doublings(each.weeks, each.place, -1 - HORIZONS) for each in self.prospects.analogues]

    def _doublings(self, curve: Floats, place: int, match: int) -> Floats:
        logs: Floats = np.log2(1 + curve * self.prospects.outlook.units.to_model[place])
        return np.asarray(logs - logs[match])

    @property
    def steps(self) -> list[int]:
        return list(range(1 - len(self.own), HORIZONS + 1))

    @property
    def step_names(self) -> dict[int, str]:
        return {-6: "−6", -3: "−3", 0: "Now", HORIZONS: f"+{HORIZONS} {self.prospects.step.noun}s"}

    @cached_property
    def extent(self) -> tuple[float, float]:
        """At least a halving and a doubling, so that a small change looks small."""
        heights = np.concatenate([*self.others, self.own, [-1, 1]])
        return float(np.nanmin(heights)), float(np.nanmax(heights))

    @property
    def height_names(self) -> dict[int, str]:
        low, high = self.extent
        stride = int((high - low) // _MOST_TICKS) + 1
        return {tick: _multiple(tick) for tick in range(int(low), int(high) + 1) if tick % stride == 0}


def _multiple(doublings: int) -> str:
    if not doublings:
        return "Same"
    return f"{'×' if doublings > 0 else '÷'}{2 ** abs(doublings):,}"


def analogue_curves(prospects: Prospects, look: Look) -> Figure:
    palette, matches = look.palette, Matches(prospects)
    if not prospects.analogues:
        return message(palette, "No match")
    names = prospects.outlook.dataset.places["name"].array
    low, high = matches.extent
    gap = (high - low) * _LABEL_ROOM
    spots = spread_out([float(heights[-1]) for heights in matches.others], gap)
    beside = {"xref": "paper", "xanchor": "left", "xshift": 3, "align": "left"}
    traces, notes = [], []
    for each, heights, spot, colour in zip(prospects.analogues, matches.others, spots, palette.lines, strict=False):
        traces.append(line(matches.steps, values(heights), colour, 1.75, **hover(_tips(matches, each))))
        name = f"{text(shortened(names[each.place], _LONGEST_NAME))}<br>{each.date.item():%b %Y}"
        dot = f'<span style="color:{colour}">●</span>'
        notes.append(label(f"{dot} {name}", 1, spot, font={"color": palette.ink, "size": 11}, **beside))
    traces.append(line(matches.steps[:-HORIZONS], values(matches.own), palette.ink, 3))
    above = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom", "font": {"color": palette.ink}}
    notes.append(label(f"<b>━━ {text(shortened(sentence(names[prospects.place]), 30))}</b>", 0, 1, **above))
    later = {"type": "rect", "x0": 0, "x1": HORIZONS, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    return figure(
        palette,
        traces,
        xaxis=axis(
            palette,
            range=[matches.steps[0], HORIZONS],
            showgrid=False,
            tickangle=0,
            tickvals=list(matches.step_names),
            ticktext=list(matches.step_names.values()),
        ),
        yaxis=axis(
            palette,
            range=[min(low, *spots) - gap / 2, max(high, *spots) + gap / 2],
            tickvals=list(matches.height_names),
            ticktext=list(matches.height_names.values()),
        ),
        shapes=[later | {"fillcolor": faded(palette.ink, 0.06), "line": {"width": 0}}],
        annotations=notes,
        margin=fixed_margins(top=22, right=100),
        hovermode="closest",
    )


def _tips(matches: Matches, analogue: Analogue) -> list[str]:
    outlook = matches.prospects.outlook
    name, measure = text(outlook.dataset.places["name"].array[analogue.place]), outlook.measure_of(analogue.place)
    last_days = outlook.step.after(analogue.date, np.array(matches.steps))
    return [
        f"<b>{name}</b><br>An estimated {amounts.figure(value, measure, rough=True)} "
        f"in {period_name(last_day, outlook.step, short=True)}"
        for last_day, value in zip(last_days, analogue.weeks, strict=True)
    ]
