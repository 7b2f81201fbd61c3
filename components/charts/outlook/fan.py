"""The fan of a place's forecast, and the earlier curves that it is like."""

import numpy as np

from waveatlas.analytics.outlook.scoring import HORIZONS, MEDIAN

from ...text.formats import day, number, roughly, sentence, shortened
from ...text.outlook.sentences import Prospects
from ..look import (
    Figure,
    area,
    axis,
    dates,
    figure,
    fixed_margins,
    hover,
    label,
    legend_above,
    line,
    message,
    spread_out,
    text,
    time_axis,
    values,
)
from ..palette import faded

_BANDS = (("95%", 0.13), ("80%", 0.16), ("50%", 0.22))


def fan(prospects: Prospects, place: int, *, small: bool = False) -> Figure:
    """A `small` chart, like any on a phone, has shorter names and room for a third row of legend."""
    small = small or prospects.view.narrow
    outlook, palette, at = prospects.outlook, prospects.view.palette, (prospects.origin, place)
    past, quantiles, happened = outlook.curve[at], outlook.quantiles[at], outlook.following[at]
    weeks = outlook.origins[prospects.origin] + 7 * np.arange(1 - len(past), HORIZONS + 1)
    before, after, now = dates(weeks[: len(past)]), dates(weeks[-HORIZONS - 1 :]), past[-1]
    traces = [
        area(
            after + after[:0:-1],
            values([now, *quantiles[:, low], *quantiles[::-1, -1 - low]]),
            faded(palette.accent, opacity),
            name="50/80/95%" if small else "50%, 80% and 95% ranges",
            showlegend=low == len(_BANDS) - 1,
        )
        for low, (_, opacity) in enumerate(_BANDS)
    ]
    tips = [
        f"Week to {day(week, short=True)}<br><b>{number(count).removesuffix('.0')}</b>"
        for week, count in zip(weeks, past, strict=False)
    ]
    traces.append(
        line(
            before,
            values(past),
            palette.ink,
            2.5,
            name=text(f"{sentence(prospects.noun(place))} a week"),
            legendrank=1,
            **hover(tips),
        )
    )
    tips = [
        f"Week to {day(week, short=True)}<br>Forecast <b>{roughly(row[MEDIAN])}</b>"
        f"<br>95% range {roughly(row[0])} to {roughly(row[-1])}"
        + f"<br>Then reported: {number(seen).removesuffix('.0')}"
        * bool(seen >= 0)
        for week, row, seen in zip(weeks[-HORIZONS:], quantiles, happened, strict=True)
    ]
    traces.append(line(after, values([now, *quantiles[:, MEDIAN]]), palette.accent, 2.5, dash="dash", name="Forecast"))
    traces.append(line(after[1:], values(quantiles[:, MEDIAN]), "rgba(0,0,0,0)", 0, showlegend=False, **hover(tips)))
    if np.isfinite(happened).any():
        marker = {"size": 8, "color": palette.surface, "line": {"color": palette.ink, "width": 2}}
        traces.append(
            line(
                after[1:], values(happened), palette.ink, name="Outcome" if small else "What happened", cliponaxis=False
            )
            | {"mode": "markers", "marker": marker}
        )
    # The widest range can be many times the rest, so it may run off the top.
    top = max(float(np.nanmax([*past, *happened, *quantiles[:, -3]])) * 1.15, 1e-3 if outlook.is_rate[place] else 4)
    top = min(max(top, quantiles.max() * 1.04), top * 1.4)
    if (threshold := float(outlook.threshold[at])) < top * 1.3:
        top = max(top, threshold * 1.1)
        traces.append(line([after[0], after[-1]], [threshold] * 2, palette.waves[-2], 2, dash="dot", name="Wave level"))
    ticks = dates(weeks[:: -4 if prospects.view.narrow else -2])
    return figure(
        palette,
        traces,
        xaxis=time_axis(
            palette, tickvals=ticks, tickformat="%-d %b", tickformatstops=[], range=dates(weeks[[0, -1]] + [0, 2])
        ),
        yaxis=axis(palette, range=[0, top], nticks=6, tickformat=",~r" if top < 1e5 else "~s"),
        annotations=[
            label(
                "The ranges run off the top",
                after[0],
                1,
                yref="paper",
                xanchor="right",
                yanchor="top",
                yshift=4,
                bgcolor=faded(palette.surface, 0.7),
            )
        ]
        * bool(quantiles.max() > top),
        hovermode="x",
        **legend_above(palette) | {"margin": fixed_margins(top=70 if small else 50, right=24, bottom=30)},
    )


def analogue_curves(prospects: Prospects, place: int) -> Figure:
    """Each curve as a multiple of its count in the week of the match, on a log scale."""
    view, analogues = prospects.view, prospects.analogues(place)
    palette, own = view.palette, prospects.outlook.curve[prospects.origin, place]
    if not analogues:
        return message(palette, "No match")
    weeks = list(range(1 - len(own), HORIZONS + 1))
    heights = [np.log2((each.weeks + 1) / (each.weeks[len(own) - 1] + 1)) for each in analogues]
    mine = np.log2((own + 1) / (own[-1] + 1))
    traces = [
        line(
            weeks,
            values(height),
            colour,
            1.75,
            **hover(
                [
                    f"<b>{text(view.words.names[each.place])}</b><br>{number(count).removesuffix('.0')} in the week to "
                    f"{day(each.date + 7 * week, short=True)}"
                    for week, count in zip(weeks, each.weeks, strict=True)
                ]
            ),
        )
        for each, height, colour in zip(analogues, heights, palette.lines, strict=False)
    ]
    traces.append(line(weeks[: len(own)], values(mine), palette.ink, 3))
    everything = np.concatenate([*heights, mine, [-1, 1]])
    low, high = float(np.nanmin(everything)), float(np.nanmax(everything))
    gap, step = (high - low) * 0.23, int((high - low) // 5) + 1
    spots = spread_out([float(height[-1]) for height in heights], gap)
    ticks = [tick for tick in range(int(low), int(high) + 1) if tick % step == 0]
    side = {
        "xref": "paper",
        "xanchor": "left",
        "xshift": 3,
        "align": "left",
        "font": {"color": palette.ink, "size": 11},
    }
    notes = [
        label(
            f'<span style="color:{colour}">●</span> '
            f"{text(shortened(view.words.names[each.place], 13))}<br>{each.date.item():%b %Y}",
            1,
            spot,
            **side,
        )
        for each, spot, colour in zip(analogues, spots, palette.lines, strict=False)
    ]
    key = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom", "font": {"color": palette.ink}}
    notes.append(label(f"<b>━━ {text(shortened(sentence(view.words.names[place]), 30))}</b>", 0, 1, **key))
    later = {"type": "rect", "x0": 0, "x1": HORIZONS, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    return figure(
        palette,
        traces,
        xaxis=axis(
            palette,
            range=[weeks[0], HORIZONS],
            showgrid=False,
            tickangle=0,
            tickvals=[-6, -3, 0, HORIZONS],
            ticktext=["−6", "−3", "Now", "+4 weeks"],
        ),
        yaxis=axis(
            palette,
            range=[min(low, *spots) - gap / 2, max(high, *spots) + gap / 2],
            tickvals=ticks,
            ticktext=["Same" if not tick else f"{'×' if tick > 0 else '÷'}{2 ** abs(tick):,}" for tick in ticks],
        ),
        shapes=[later | {"fillcolor": faded(palette.ink, 0.06), "line": {"width": 0}}],
        annotations=notes,
        margin=fixed_margins(top=22, right=100),
        hovermode="closest",
    )
