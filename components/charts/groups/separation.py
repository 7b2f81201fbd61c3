"""How clearly the groups stood apart, window by window."""

import numpy as np

from waveatlas.analytics.groups.silhouette import STRENGTHS

from ..look import Figure, axis, date_links, dates, figure, hover, label, message, rule, time_axis, window_line
from .scene import Scene


def silhouette(scene: Scene) -> Figure:
    palette, analysis = scene.palette, scene.analysis
    means = analysis.window_silhouette
    if np.isnan(means).all():
        return message(palette, "There are too few different curves to score.")
    scores = ["undefined" if np.isnan(mean) else f"{mean:.2f}" for mean in means]
    tips = [
        f"<b>To {scene.words.date(end)}</b><br>Silhouette {score}"
        for end, score in zip(analysis.ends, scores, strict=True)
    ]
    traces = window_line(dates(analysis.ends), means, scene.window, palette.ink, 1.75)
    traces[0] |= {"customdata": date_links(analysis.ends), **hover(tips)}
    bottom = min(0, float(np.nanmin(means)))
    edges = [1.0, *(max(low, bottom) for low in STRENGTHS.values())]
    side = {"xref": "paper", "xanchor": "left", "xshift": 2}
    return figure(
        palette,
        traces,
        xaxis=time_axis(palette, **scene.whose_dates()),
        yaxis=axis(palette, range=[bottom - 0.02, 1.02], tickvals=edges),
        annotations=[
            label(name.capitalize(), 1, (edges[at] + edges[at + 1]) / 2, **side) for at, name in enumerate(STRENGTHS)
        ],
        shapes=[rule(str(analysis.ends[scene.window]), palette.muted)],
        hovermode="x",
        margin={"l": 8, "r": 84, "t": 8, "b": 8},
    )
