"""Every place's season at once: a map of onsets, and a heatmap of intensities."""

import numpy as np

from waveatlas.analytics.arrays import Booleans, Days, Integers
from waveatlas.analytics.dataset.calendar import Period
from waveatlas.analytics.seasons.result import Seasons, Status
from waveatlas.analytics.seasons.thresholds import Intensity

from ...text.amounts import amount
from ...text.formats import day, period_name, sentence, shortened
from ...text.seasons.sentences import WHY_NO_LEVEL
from ..base_map import BaseMap
from ..category_map import Category, category_map
from ..look import Figure, Look, axis, dates, figure, legend_below, line, message, place_link, text, time_axis
from .colours import intensity_colours, not_begun_colour, onset_colours

MOST_ROWS = 60
_ROW_HEIGHT, _FRAME_HEIGHT = 17, 100  # pixels
_FEWEST_COLUMNS = 8
_BEFORE_FIRST_ONSET = 3  # periods


def onset_map(seasons: Seasons, base: BaseMap, place: int | None, look: Look) -> Figure:
    palette, period, onsets = look.palette, seasons.curves.period, seasons.onset
    colours = onset_colours(palette)
    firsts, lasts = _onset_classes(onsets, len(colours))
    spread = np.linspace(0, len(colours) - 1, len(firsts)).round().astype(int)
    categories = [
        Category(_span(first, last, period), colours[at]) for first, last, at in zip(firsts, lasts, spread, strict=True)
    ]
    categories += [Category("Not begun", not_begun_colour(palette)), Category("Not known", palette.silent)]
    is_unknown = np.isnat(onsets) & (seasons.status != Status.OK)
    not_begun, unknown = len(firsts), len(firsts) + 1
    classes = np.select([is_unknown, np.isnat(onsets)], [unknown, not_begun], default=np.searchsorted(lasts, onsets))

    hovers = []
    for row, name in enumerate(seasons.dataset.places["name"]):
        if is_unknown[row]:
            state = WHY_NO_LEVEL[seasons.status[row]]
        else:
            state = "Not begun" if np.isnat(onsets[row]) else f"Began in {period_name(onsets[row], period, short=True)}"
        hovers.append(f"<b>{text(name)}</b><br>{state}")
    return category_map(base, classes, categories, hovers, place, look)


def _onset_classes(onsets: Days, most: int) -> tuple[Days, Days]:
    """The first and last onset of each class. Each has about as many different dates."""
    distinct = np.unique(onsets[~np.isnat(onsets)])
    if not len(distinct):
        return distinct, distinct
    parts = np.array_split(distinct, min(most, len(distinct)))
    return np.array([part[0] for part in parts]), np.array([part[-1] for part in parts])


def _span(first: np.datetime64, last: np.datetime64, period: Period) -> str:
    """With no year, since every onset is within the last twelve months."""
    ends = [day(date, short=True).split()[:2] for date in dict.fromkeys((first, last))]
    if period is not Period.MONTH and len(ends) == 2 and ends[0][1] == ends[1][1]:
        return f"{ends[0][0]} to {' '.join(ends[1])}"
    return " to ".join(month if period is Period.MONTH else f"{number} {month}" for number, month in ends)


def heatmap_rows(seasons: Seasons, place: int | None, among: Booleans | None = None) -> Integers:
    """Totals, and then by onset. Of many places, those that are highest now, and the chosen one."""
    has_thresholds = np.isfinite(seasons.thresholds[:, 0])
    wanted = has_thresholds if among is None else has_thresholds & (among | seasons.dataset.is_total)
    ranked = dict.fromkeys([*([] if place is None else [place]), *seasons.highest_first, *np.flatnonzero(wanted)])
    rows = np.array([row for row in ranked if wanted[row]][:MOST_ROWS], dtype=int)
    return rows[np.lexsort((rows, seasons.onset[rows], ~seasons.dataset.is_total[rows]))]


def heatmap_height(rows: Integers) -> int:
    return _FRAME_HEIGHT + _ROW_HEIGHT * max(len(rows), 3)


def heatmap(seasons: Seasons, rows: Integers, place: int | None, look: Look) -> Figure:
    """From a little before the first onset. A period with no report, or of the season before, is blank."""
    palette, curves = look.palette, seasons.curves
    if not len(rows):
        return message(palette, "No place has thresholds.")
    first_onset = int(np.searchsorted(curves.dates, np.sort(seasons.onset[rows])[0]))
    first = max(
        min(first_onset - _BEFORE_FIRST_ONSET, len(curves.dates) - _FEWEST_COLUMNS), seasons.first_period[rows].min()
    )
    periods = np.arange(first, len(curves.dates))
    levels = np.where(
        periods >= seasons.first_period[rows, None], seasons.intensities(len(periods))[rows], Intensity.NONE
    )
    names = seasons.dataset.places["name"].array.take(rows)
    when = [sentence(period_name(date, curves.period, short=True)) for date in curves.dates[periods]]
    tips = [
        [
            f"<b>{text(name)}</b><br>{date}<br>{text(amount(value, seasons.measure_of(row)))}: {Intensity(level).label}"
            for date, value, level in zip(when, curves.values[row, periods], own, strict=True)
        ]
        for row, name, own in zip(rows, names, levels, strict=True)
    ]
    colours = intensity_colours(palette)
    cells = {
        "type": "heatmap",
        "x": dates(curves.dates[periods]),
        "z": [[level or None for level in own] for own in levels.tolist()],
        "zmin": int(Intensity.BASELINE),
        "zmax": int(Intensity.VERY_HIGH),
        "colorscale": [[at / (len(colours) - 1), colour] for at, colour in enumerate(colours)],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hovertext": tips,
        "hoverinfo": "text",
        "hoverongaps": False,
        "customdata": [[place_link(seasons.dataset, row)] * len(periods) for row in rows],
    }
    keys = [
        line(
            [None],
            [None],
            colour,
            mode="markers",
            marker={"symbol": "square", "size": 12, "color": colour},
            name=sentence(level.label),
        )
        for level, colour in zip(list(Intensity)[1:], colours, strict=True)
    ]
    ticks = [text(shortened(name, 14 if look.narrow else 28)) for name in names]
    ticks = [f"<b>▸ {tick}</b>" if row == place else tick for row, tick in zip(rows, ticks, strict=True)]
    by_place = {"tickvals": list(range(len(rows))), "ticktext": ticks, "range": [len(rows) - 0.5, -0.5]}
    return figure(
        palette,
        [cells, *keys],
        xaxis=time_axis(palette, showline=False),
        yaxis=axis(palette, showgrid=False, ticks="", tickfont={"size": 11, "color": palette.ink}, **by_place),
        margin={"l": 8, "r": 8, "t": 24, "b": 8},
        **legend_below(palette),
    )
