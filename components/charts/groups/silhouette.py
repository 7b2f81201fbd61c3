"""How clearly the groups stood apart, window by window."""

import numpy as np

from waveatlas.analytics.groups.silhouette import STRENGTHS

from ...pages.view import View
from ...text.formats import day
from ..look import Figure, axis, dates, figure, hover, label, message, rule, time_axis, window_line


def silhouette(view: View) -> Figure:
    palette, analysis = view.palette, view.analysis
    means = analysis.window_silhouette
    if np.isnan(means).all():
        return message(palette, "The silhouette is undefined: there are too few distinct curves.")
    tips = [
        f"<b>To {day(end, short=True)}</b><br>Silhouette {mean:.2f}".replace("nan", "undefined")
        for end, mean in zip(analysis.ends, means, strict=True)
    ]
    traces = window_line(dates(analysis.ends), means, view.window, palette.ink, 1.75)
    traces[0] |= {"customdata": view.date_links(), **hover(tips)}
    bottom = min(0, float(np.nanmin(means)))
    edges = [1.0, *(max(low, bottom) for low in STRENGTHS.values())]
    side = {"xref": "paper", "xanchor": "left", "xshift": 2}
    return figure(
        palette,
        traces,
        xaxis=time_axis(palette),
        yaxis=axis(palette, range=[bottom - 0.02, 1.02], tickvals=edges),
        annotations=[
            label(name.capitalize(), 1, (edges[at] + edges[at + 1]) / 2, **side) for at, name in enumerate(STRENGTHS)
        ],
        shapes=[rule(str(analysis.ends[view.window]), palette.muted)],
        hovermode="x",
        margin={"l": 8, "r": 84, "t": 8, "b": 8},
    )
