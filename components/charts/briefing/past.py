"""Where a place stands: its reports so far, or this season over its earlier ones."""

from dataclasses import dataclass

import numpy as np

from waveatlas.analytics.arrays import Days, Floats, Integers
from waveatlas.analytics.dataset.measure import Kind, Measure
from waveatlas.analytics.repairs.reports import Mark

from ...text.briefing.findings import Findings
from ...text.formats import day
from ...text.outlook.prospects import unit_of
from ..outlook.fan import drawn_scale
from ..palette import css_colour
from .canvas import Canvas, Drawing, Key, canvas
from .colours import INK, INTENSITIES, MUTED, swatch_colour
from .scales import MARGINS, SIZE, month_names, positions, value_axis

_LONGEST_DAYS = 4 * 366  # In a longer history, the last weeks would be too thin to see.
_CROWDED = 100  # periods: with more, the line is thinner
_FAINT = "var(--silent)"
_HEADROOM = 1.08
_STRIP = (-0.085, 0.055)  # the bottom and the height of the strip of groups, as shares of the axes' height
_BAND_STRENGTH = 0.34  # of an intensity’s full colour, so that the curves stand out on it


def _top(measure: Measure, *values: Floats) -> float:
    highest = float(np.nanmax(np.concatenate([[0], *(each.ravel() for each in values)])))
    least = 4 if measure.kind is Kind.COUNT else 0
    return min(max(highest * _HEADROOM, least), measure.bounds[1]) or 1 / drawn_scale(measure)


@dataclass(frozen=True, eq=False)
class _Reports:
    days: Days  # the last of each period
    values: Floats
    marks: Integers

    @staticmethod
    def since(findings: Findings, place: int, first: np.datetime64) -> "_Reports":
        reports = findings.latest.reports
        shown = reports.dates >= first
        marks = findings.seasons.marks[place, shown]
        values = np.where(marks == Mark.NOT_REPORTED, np.nan, np.maximum(reports.values[place, shown], 0))
        return _Reports(reports.dates[shown], values, marks)

    @property
    def sound(self) -> Floats:
        """Without those that are incomplete or rest on a few tests."""
        return np.where(np.isin(self.marks, (Mark.INCOMPLETE, Mark.FEW_TESTS)), np.nan, self.values)

    @property
    def in_scale(self) -> Floats:
        """Those that the axis must reach: one positive out of one test would flatten the rest."""
        is_weak = self.marks == Mark.FEW_TESTS
        is_weak[-1:] = False
        return self.values if np.isnan(self.sound).all() else self.values[~is_weak]


def _draw_reports(chart: Canvas, reports: _Reports, name: str) -> list[Key]:
    x, values, sound = positions(reports.days), reports.values, reports.sound
    axes, ink, keys = chart.axes, chart.colour(INK), [Key(name, INK)]
    known = np.pad(np.isfinite(sound), 1)
    dotted = known[1:-1] & ~known[:-2] & ~known[2:]  # A report between two gaps would have no line.
    dotted[np.flatnonzero(known[1:-1])[-1:]] = True
    axes.plot(x, sound, color=ink, linewidth=2 if len(x) < _CROWDED else 1.4, clip_on=False, zorder=3)
    axes.plot(x[dotted], sound[dotted], "o", color=ink, markersize=3.5, clip_on=False, zorder=3)
    if (incomplete := reports.marks == Mark.INCOMPLETE).any():
        joined = incomplete | np.append(incomplete[1:], False)
        axes.plot(x, np.where(joined, values, np.nan), ":", color=ink, linewidth=1.5, zorder=3)
        chart.rings(x[incomplete], values[incomplete], INK)
        keys.append(Key("Still being reported", INK, "ring"))
    if (weak := (reports.marks == Mark.FEW_TESTS) & (values <= axes.get_ylim()[1])).any():
        axes.plot(x[weak], values[weak], "o", color=chart.colour(_FAINT), markersize=3, clip_on=False)
        keys.append(Key("From very few samples", _FAINT, "dot"))
    return keys


def history(findings: Findings, place: int) -> Drawing | None:
    """The place's reports, above a strip of the groups that it has been in. None if it has had none lately."""
    reports = _Reports.since(findings, place, findings.date - np.timedelta64(_LONGEST_DAYS, "D"))
    days = reports.days
    if len(days) < 2 or np.isnan(reports.values).all():
        return None
    measure = findings.latest.measure_of(place)
    left, bottom, right, top = MARGINS
    with canvas("stands", SIZE, (left, bottom + 12, right, top)) as chart:
        x = positions(days)
        chart.axes.set_xlim(x[0], x[-1])
        value_axis(chart, _top(measure, reports.in_scale), measure)
        chart.axes.fill_between(x, reports.sound, color=chart.colour(INK), alpha=0.07, linewidth=0)
        keys = _draw_reports(chart, reports, "Reported")
        keys += _draw_groups(chart, findings, place, x[0], x[-1])
        ends = {float(x[at]): day(days[at], short=True) for at in (0, -1)}
        months = month_names(days[0], days[-1])
        chart.foot_labels(months if len(months) > 1 else ends, drop=0.12)
        title = unit_of(measure, findings.latest.period)
        return chart.drawing(title, keys, description=f"Chart: {title}, in {findings.words.the(place)}")


def _draw_groups(chart: Canvas, findings: Findings, place: int, first: float, last: float) -> list[Key]:
    """Each window's stretch of colour ends on its last day."""
    analysis = findings.analysis
    ends = positions(analysis.own_ends[:, place])
    step = ends[1] - ends[0] if len(ends) > 1 else findings.latest.period.days
    edges = np.clip([ends[0] - step, *ends], first, last)
    stretches: dict[str, list[tuple[float, float]]] = {}
    for start, stop, name in findings.words.stretches(place):
        if analysis.group[start, place] and edges[stop] > edges[start]:
            stretches.setdefault(name, []).append((edges[start], edges[stop] - edges[start]))
    for name, spans in stretches.items():
        along = {"transform": chart.axes.get_xaxis_transform(), "clip_on": False, "linewidth": 0}
        chart.axes.broken_barh(spans, _STRIP, color=chart.colour(css_colour(name)), **along)  # type: ignore[arg-type]
    order = [name for name in findings.words.tier_names if name in stretches]
    keys = [Key(f"{name} group", css_colour(name), "block") for name in order]
    return keys + [Key("No distinct groups", css_colour(name), "block") for name in stretches if name not in order]


def season(findings: Findings, place: int) -> Drawing:
    """This season over the earlier ones, on the bands of intensity."""
    seasons = findings.seasons
    own, thresholds, measure = seasons.of(place), seasons.thresholds[place], seasons.measure_of(place)
    reports = _Reports.since(findings, place, own.dates[0])
    earlier = own.earlier[own.used]
    top = _top(measure, earlier, reports.in_scale, thresholds[:1])
    with canvas("stands", SIZE, MARGINS) as chart:
        x = positions(own.dates)
        chart.axes.set_xlim(x[0], x[-1])
        value_axis(chart, top, measure)
        chart.foot_labels(month_names(own.dates[0], own.dates[-1], years=False))
        keys = _draw_reports(chart, reports, own.label)
        chart.axes.plot(x, earlier.T, color=chart.colour(MUTED), alpha=0.55, linewidth=0.9)
        keys.append(Key("Earlier seasons", MUTED, "thin"))
        keys += _draw_bands(chart, thresholds, top)
        title = unit_of(measure, findings.latest.period)
        about = f"Chart: {title}, in {findings.words.the(place)}, this season and earlier ones"
        return chart.drawing(title, keys, description=about)


def _draw_bands(chart: Canvas, thresholds: Floats, top: float) -> list[Key]:
    """A band for each intensity above the baseline, as far as the axis goes."""
    floors = np.maximum.accumulate(thresholds)
    keys: list[Key] = []
    for name, floor, ceiling in zip(INTENSITIES[1:], floors, [*floors[1:], top], strict=True):
        if floor < min(ceiling, top):
            colour = f"color-mix(in srgb, {swatch_colour(name)} {_BAND_STRENGTH:.0%}, var(--surface))"
            chart.axes.axhspan(floor, ceiling, color=chart.colour(colour), linewidth=0, zorder=0)
            keys.append(Key(name if keys else f"{name} intensity", colour, "block"))
    return keys
