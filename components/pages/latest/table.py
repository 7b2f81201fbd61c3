"""The table of the newest period, as HTML. Thousands of cells draw far faster so than as components.

`Markup`'s `%` escapes every value.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from markupsafe import Markup

from waveatlas.analytics.arrays import Floats
from waveatlas.analytics.latest.result import Latest
from waveatlas.analytics.phrases import counted
from waveatlas.analytics.repairs.reports import Mark
from waveatlas.analytics.seasons.thresholds import Intensity
from waveatlas.analytics.trend import TRENDS, UNKNOWN

from ...text.amounts import figure
from ...text.formats import sentence
from ...text.latest.sentences import growth, interval
from ..seasons.badges import intensity_badge

_SPARK_WIDTH, _SPARK_HEIGHT, _SPARK_MARGIN = 96, 28, 3.5
_ARROWS = ("↓", "↘", "→", "↗", "↑", "")
_SPARK = Markup(f'<svg viewBox="0 0 {_SPARK_WIDTH} {_SPARK_HEIGHT}" aria-hidden="true"><path d="%s"/>%s</svg>')
_DOT = Markup('<circle class="%s" cx="%.0f" cy="%.1f" r="2.5"/>')
_WITH_SMALL = Markup("<b>%s</b><small>%s</small>")
_TREND = Markup('<span class="trend %s"><span aria-hidden="true">%s</span>%s</span>')
_SORTABLE = Markup('<th scope="col" class="of-%s" aria-sort="%s"><button data-set="sort=%s">%s</button></th>')
_HEADER = Markup('<th scope="col" class="of-%s">%s</th>')
_ROW = Markup('<tr class="%s" aria-current="%s"><th scope="row">%s<small>%s</small></th>%s</tr>')
_CELL = Markup('<td class="of-%s">%s</td>')
_TABLE = Markup('<table class="latest"><thead><tr>%s</tr></thead><tbody>%s</tbody></table>')


@dataclass(frozen=True, eq=False)
class Column:
    key: str
    title: str
    cell: Callable[[int], str]  # from a place's row
    sort_by: Floats | None = None  # (places,); NaN sorts last
    overall: str = ""  # its cell in the row that sums the places


def seen_columns(latest: Latest) -> list[Column]:
    """What needs no other method. Intensity is left out if no place has one."""
    seen, noun, measure = latest.seen, latest.period.noun, latest.reports.measure
    overall = latest.overall

    def spark(row: int) -> str:
        reported = np.where(latest.marks[row] == Mark.NOT_REPORTED, np.nan, latest.recent[row])
        return sparkline(reported, is_sure=latest.mark[row] == Mark.NONE)

    def value(row: int) -> str:
        own = latest.measure_of(row)
        return _two_values(figure(latest.value[row], own), figure(latest.previous[row], own))

    columns = [
        Column("spark", f"Last {counted(latest.recent.shape[1], noun)}", spark),
        Column("value", f"This {noun}", value, latest.value),
        Column("growth", "Change", lambda row: _growth(seen.growth[row], seen.low[row], seen.high[row]), seen.growth),
        Column("trend", "Trend", lambda row: _trend(seen.trend[row])),
    ]
    if overall:
        together = (
            sparkline(overall.recent),
            _two_values(figure(overall.recent[-1], measure), figure(overall.recent[-2], measure)),
            _growth(float(overall.seen.growth), float(overall.seen.low), float(overall.seen.high)),
            _trend(int(overall.seen.trend)),
        )
        columns = [replace(column, overall=cell) for column, cell in zip(columns, together, strict=True)]
    if latest.intensity.any():
        known = np.where(latest.intensity == Intensity.NONE, np.nan, latest.intensity)
        columns.append(Column("intensity", "Intensity", lambda row: intensity_badge(latest.intensity[row]), known))
    return columns


def ordered(latest: Latest, columns: Sequence[Column], sort: str = "-intensity") -> list[int]:
    """Totals first. Ties, and a sort by a column that is not there, go by the value."""
    by_name = np.arange(len(latest.value), dtype=float)
    keys = {"place": by_name} | {column.key: column.sort_by for column in columns if column.sort_by is not None}
    sign = -1 if sort.startswith("-") else 1
    first = keys.get(sort.lstrip("-"), latest.value)
    rows: list[int] = np.lexsort((sign * latest.value, sign * first, ~latest.dataset.is_total)).tolist()
    return rows


def table(
    latest: Latest,
    columns: Sequence[Column],
    rows: Sequence[int],
    name: Callable[[int], str],
    *,
    chosen: int | None = None,
    sort: str | None = None,
    with_overall: bool = True,
) -> Markup:
    """`name` gives a place's link. The headers are buttons only if there is a `sort`."""
    place = Column("place", sentence(latest.dataset.place_noun), name, latest.value)
    headers = Markup().join(_header(column, sort) for column in (place, *columns))
    body = []
    if latest.overall and with_overall:
        cells = Markup().join(_CELL % (column.key, column.overall) for column in columns)
        summed = f"{counted(latest.overall.places, latest.dataset.place_noun)} with both reports"
        body.append(_ROW % ("total", "false", "Together", summed, cells))
    for row in rows:
        cells = Markup().join(_CELL % (column.key, column.cell(row)) for column in columns)
        kind = "total" if row in latest.dataset.totals else ""
        body.append(_ROW % (kind, str(row == chosen).lower(), name(row), _notes(latest, row), cells))
    return _TABLE % (headers, Markup().join(body))


def sparkline(recent: Floats, *, is_sure: bool = True) -> Markup:
    """From zero, so that noise does not look like a wave. A doubtful last value is a hollow dot."""
    known = recent >= 0
    if not known.any():
        return Markup()
    x = np.linspace(_SPARK_MARGIN, _SPARK_WIDTH - _SPARK_MARGIN, len(recent))
    y = _SPARK_HEIGHT - _SPARK_MARGIN - (_SPARK_HEIGHT - 2 * _SPARK_MARGIN) * recent / (recent[known].max() or 1)
    follows = np.pad(known, (1, 0))[:-1]
    steps = zip(x[known].tolist(), y[known].tolist(), follows[known].tolist(), strict=True)
    path = "".join(f"L{across:.0f} {up:.1f}" if joined else f"M{across:.0f} {up:.1f}h0" for across, up, joined in steps)
    dot = _DOT % ("" if is_sure else "unsure", x[-1], y[-1]) if known[-1] else ""
    return _SPARK % (path, dot)


def _header(column: Column, sort: str | None) -> Markup:
    if sort is None or column.sort_by is None:
        return _HEADER % (column.key, column.title)
    state = {column.key: "ascending", f"-{column.key}": "descending"}.get(sort, "none")
    descends_next = state == "ascending" or (state == "none" and column.key != "place")
    return _SORTABLE % (column.key, state, f"-{column.key}" if descends_next else column.key, column.title)


def _notes(latest: Latest, row: int) -> str:
    """A holiday that most places share is said once, above the table."""
    notes = [flag for flag in latest.flags(row) if flag != "holiday" or not latest.holiday_in_most]
    if latest.measure_of(row) != latest.reports.measure:
        notes.append(latest.measure_of(row).unit)
    return sentence("; ".join(notes))


def _two_values(now: str, before: str) -> Markup:
    return _WITH_SMALL % (now, "" if before == "–" else f"was {before}")


def _growth(fraction: float, low: float, high: float) -> Markup:
    return Markup() if np.isnan(fraction) else Markup("%s<small>%s</small>") % (growth(fraction), interval(low, high))


def _trend(trend: int) -> Markup:
    if trend == UNKNOWN:
        return Markup()
    name = TRENDS[trend]
    return _TREND % (name.split()[0], _ARROWS[trend], sentence(name))
