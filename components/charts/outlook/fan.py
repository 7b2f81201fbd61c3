"""The fan of a place's forecast."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from waveatlas.analytics.arrays import Booleans, Days, Floats
from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.dataset.measure import PERCENT, Kind, Measure
from waveatlas.analytics.outlook.scoring import HORIZONS, MEDIAN

from ...text import amounts
from ...text.formats import period_name, sentence
from ...text.outlook.prospects import Prospects
from ..look import (
    CLEAR,
    Figure,
    Look,
    Trace,
    area,
    axis,
    dates,
    figure,
    fixed_margins,
    hover,
    label,
    legend_above,
    line,
    time_axis,
    values,
)
from ..palette import faded

BANDS = {"95%": 0.13, "80%": 0.16, "50%": 0.22}  # widest first, each with its opacity
_UPPER_QUARTILE = -3
_HEADROOM = 1.15  # above the highest line
_MOST_STRETCH = 1.4  # how much further the axis goes to take in the widest range, which can be many times the rest
_WAVE_REACH = 1.3  # A wave level further above the top than this would flatten the curve, so it is left off.
_LEAST_COUNT = 4  # the top of an axis of counts, so that its ticks are whole
_VISIBLE = 0.03  # as a share of the axis: a report nearer than this to the line needs no mark of its own
_MANY_DIGITS = 1e5  # From here ticks read "100k".


def drawn_scale(measure: Measure) -> float:
    """What multiplies a value for an axis: a share is always drawn in per cent."""
    return PERCENT / measure.per if measure.kind is Kind.SHARE else 1


@dataclass(frozen=True, eq=False)
class Fan:
    """What the dashboard's fan and the briefing's both draw. Values are in the file's own unit."""

    prospects: Prospects

    @property
    def past(self) -> Floats:
        """As repaired. The forecast starts from the last."""
        return np.asarray(self.prospects.outlook.curve[self.prospects.at])

    @property
    def reported(self) -> Floats:
        return np.asarray(self.prospects.outlook.reported_curve[self.prospects.at])

    @property
    def quantiles(self) -> Floats:
        """(HORIZONS, QUANTILES)"""
        return np.asarray(self.prospects.outlook.quantiles[self.prospects.at])

    @property
    def happened(self) -> Floats:
        return np.asarray(self.prospects.outlook.following[self.prospects.at])

    @cached_property
    def settled(self) -> int:
        """How many of the past periods come before those that are still being reported."""
        prospects = self.prospects
        return len(self.past) - max(int(prospects.outlook.incomplete[prospects.at]), int(prospects.is_incomplete))

    @property
    def nowcast(self) -> Floats | None:
        """The 95% range of the last period, if editions show how it will be revised."""
        ends = self.prospects.outlook.nowcast[self.prospects.at][[0, -1]]
        return ends if ends[1] > ends[0] else None

    @cached_property
    def past_days(self) -> Days:
        return self.prospects.outlook.dates_from(self.prospects.origin, np.arange(1 - len(self.past), 1))

    @cached_property
    def days_ahead(self) -> Days:
        """The origin, and then each horizon."""
        return self.prospects.outlook.dates_from(self.prospects.origin, np.arange(HORIZONS + 1))

    def path(self, quantile: int) -> Floats:
        """One quantile on the `days_ahead`. The widest range starts from that of the nowcast."""
        start = self.past[-1] if self.nowcast is None or quantile not in (0, -1) else self.nowcast[quantile]
        return np.append(start, self.quantiles[:, quantile])

    @cached_property
    def _usual_top(self) -> float:
        lines = np.concatenate([self.past, self.reported[-1:], self.happened, self.quantiles[:, _UPPER_QUARTILE]])
        least = _LEAST_COUNT if self.prospects.measure.kind is Kind.COUNT else 0
        needed = max(float(np.nanmax(lines)) * _HEADROOM, least)
        widest = float(self.quantiles.max()) * 1.04
        return min(max(needed, widest), needed * _MOST_STRETCH) or 1 / drawn_scale(self.prospects.measure)

    @cached_property
    def wave_level(self) -> float | None:
        """If there is one within sight."""
        threshold = float(self.prospects.outlook.threshold[self.prospects.at])
        return threshold if self.prospects.can_have_a_wave and threshold < self._usual_top * _WAVE_REACH else None

    @property
    def top(self) -> float:
        top = max(self._usual_top, (self.wave_level or 0) * _HEADROOM)
        return min(top, self.prospects.measure.bounds[1])

    @property
    def runs_off_the_top(self) -> bool:
        return bool(self.quantiles.max() > self.top)

    @cached_property
    def differs(self) -> Booleans:
        """Where the line is an estimate that can be told from the report."""
        return np.asarray(np.abs(self.past - self.reported) > _VISIBLE * self.top)

    @property
    def has_estimates(self) -> bool:
        """Whether the line holds an estimate before any periods that are still being reported."""
        is_filled_in = np.isfinite(self.past) & np.isnan(self.reported)
        return bool((self.differs | is_filled_in)[: self.settled].any())

    @property
    def marked(self) -> Booleans:
        """The reports that get a dot, because the line may not pass through them."""
        is_open = np.arange(len(self.past)) >= self.settled
        return np.asarray((is_open | self.has_estimates) & (self.reported <= self.top))


def fan(prospects: Prospects, look: Look) -> Figure:
    shape, palette, scale = Fan(prospects), look.palette, drawn_scale(prospects.measure)
    days = np.concatenate([shape.past_days, shape.days_ahead[1:]])
    top, notes = shape.top * scale, []
    if shape.runs_off_the_top:
        corner = {"yref": "paper", "xanchor": "right", "yanchor": "top", "yshift": 4}
        backing = faded(palette.surface, 0.7)
        notes.append(label("The ranges run off the top", str(shape.days_ahead[0]), 1, bgcolor=backing, **corner))
    return figure(
        palette,
        [*_ranges(shape, look), *_past(shape, look), *_ahead(shape, look)],
        xaxis=time_axis(
            palette,
            tickvals=dates(days[:: -4 if look.narrow else -2]),
            tickformat="%b %Y" if prospects.step is Period.MONTH else "%-d %b",
            tickformatstops=[],
            range=dates(days[[0, -1]] + [0, 2]),
        ),
        yaxis=axis(
            palette,
            range=[0, top],
            nticks=6,
            tickformat=",~r" if top < _MANY_DIGITS else "~s",
            ticksuffix="%" if prospects.measure.kind is Kind.SHARE else "",
        ),
        annotations=notes,
        hovermode="x",
        **_legend_and_margins(look),
    )


def _legend_and_margins(look: Look) -> dict[str, Any]:
    layout = legend_above(look.palette) | {"margin": fixed_margins(top=92 if look.narrow else 50, right=28, bottom=30)}
    if look.narrow:  # It may be wider than the plot, and fixed margins leave room for that only on the left.
        layout["legend"] |= {"x": 1.001, "xanchor": "right"}
    return layout


def _drawn(shape: Fan, numbers: Floats) -> list[float | None]:
    return values(numbers * drawn_scale(shape.prospects.measure))


def _when(shape: Fan, last_day: np.datetime64) -> str:
    return sentence(period_name(last_day, shape.prospects.step, short=True).removeprefix("the "))


def _ranges(shape: Fan, look: Look) -> list[Trace]:
    ahead = dates(shape.days_ahead)
    return [
        area(
            ahead + ahead[::-1],
            _drawn(shape, np.concatenate([shape.path(low), shape.path(-1 - low)[::-1]])),
            faded(look.palette.accent, opacity),
            name="50/80/95%" if look.narrow else "50%, 80% and 95% ranges",
            showlegend=low == len(BANDS) - 1,
        )
        for low, opacity in enumerate(BANDS.values())
    ]


def _past(shape: Fan, look: Look) -> list[Trace]:
    palette, days, past = look.palette, dates(shape.past_days), _drawn(shape, shape.past)
    settled, name = shape.settled, "Estimate" if shape.has_estimates else "Reported"
    traces = [
        line(days[:settled], past[:settled], palette.ink, 2.5, name=name, legendrank=1),
        line(days, past, CLEAR, 0, showlegend=False, **hover(_past_tips(shape))),
    ]
    if settled < len(days):
        joined = slice(max(settled - 1, 0), None)
        traces.append(
            line(days[joined], past[joined], palette.ink, 2, dash="dot", name="With late reports", legendrank=2)
        )
    if shape.marked.any():
        name = "Reported" if shape.has_estimates else "Reported so far"
        reports = _drawn(shape, np.where(shape.marked, shape.reported, np.nan))
        dots = {"mode": "markers", "marker": {"size": 6, "color": palette.muted}}
        traces.append(line(days, reports, palette.muted, name=name, legendrank=3) | dots)
    return traces


def _past_tips(shape: Fan) -> list[str]:
    measure, tips = shape.prospects.measure, []
    for at, (repaired, reported) in enumerate(zip(shape.past, shape.reported, strict=True)):
        written = amounts.figure(reported, measure)
        tip = _when(shape, shape.past_days[at])
        if np.isnan(reported):
            tip += "<br>No report"
        else:
            tip += f"<br>Reported{' so far' if at >= shape.settled else ''} <b>{written}</b>"
        if np.isfinite(repaired) and amounts.figure(repaired, measure) != written:
            tip += f"<br>Estimate {amounts.figure(repaired, measure, rough=True)}"
        tips.append(tip)
    if shape.nowcast is not None:
        low, high = (amounts.figure(end, measure, rough=True) for end in shape.nowcast.tolist())
        tips[-1] += f"<br>95% range {low} to {high}"
    return tips


def _ahead(shape: Fan, look: Look) -> list[Trace]:
    measure, palette, tips = shape.prospects.measure, look.palette, []
    for last_day, quantiles, happened in zip(shape.days_ahead[1:], shape.quantiles, shape.happened, strict=True):
        low, middle, high = (amounts.figure(float(each), measure, rough=True) for each in quantiles[[0, MEDIAN, -1]])
        tip = f"{_when(shape, last_day)}<br>Forecast <b>{middle}</b><br>95% range {low} to {high}"
        tips.append(tip if np.isnan(happened) else f"{tip}<br>Then reported: {amounts.figure(happened, measure)}")
    ahead, median = dates(shape.days_ahead), _drawn(shape, shape.path(MEDIAN))
    traces = [
        line(ahead, median, palette.accent, 2.5, dash="dash", name="Forecast"),
        line(ahead[1:], median[1:], CLEAR, 0, showlegend=False, **hover(tips)),
    ]
    if np.isfinite(shape.happened).any():
        marker = {"size": 8, "color": palette.surface, "line": {"color": palette.ink, "width": 2}}
        name = "Outcome" if look.narrow else "What happened"
        outcomes = line(ahead[1:], _drawn(shape, shape.happened), palette.ink, name=name, cliponaxis=False)
        traces.append(outcomes | {"mode": "markers", "marker": marker})
    if shape.wave_level is not None:
        level = _drawn(shape, np.full(2, shape.wave_level))
        traces.append(line([ahead[0], ahead[-1]], level, palette.waves[-2], 2, dash="dot", name="Wave level"))
    return traces
