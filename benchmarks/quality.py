"""How good the default groups are on the Johns Hopkins archive, in windows from April 2020."""

from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from timing import print_table

from waveatlas.analytics import Dataset, Settings, analyze, load


def measures(dataset: Dataset, metric: str) -> list[float]:
    analysis = analyze(dataset, Settings(metric=metric))
    kept = analysis.curves.span(analysis.curves.starts)[0] >= np.datetime64("2020-04-01")
    groups = analysis.group[kept]
    largest = np.median([np.bincount(row[row > 0]).max() / (row > 0).sum() for row in groups])
    found = [largest, np.nanmedian(analysis.window_silhouette[kept])]
    for score in (analysis.pull[kept][:-1], analysis.transition_index[kept][:-1]):
        known = (groups[1:] > 0) & np.isfinite(score)
        found.append(roc_auc_score((groups[1:] != groups[:-1])[known], score[known]))
    return [float(value) for value in found]


def report(public: Path) -> None:
    archive, rows = load(public / "jhu"), []
    for metric in ("cases", "deaths"):
        # Windows end on the last date, so cutting off up to six days shifts them all.
        shifted = np.array([measures(archive.as_of(str(date)), metric) for date in archive.dates[:-8:-1]])
        rows.append([metric.capitalize(), *(f"{row[0]:.3f} ({row.min():.2f} to {row.max():.2f})" for row in shifted.T)])
    print_table(
        "Groups", ["Metric", "Largest group, share", "Silhouette", "AUC of pull", "AUC of transition index"], rows
    )
