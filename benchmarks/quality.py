"""How steady and how distinct the groups are, on the Johns Hopkins archive, FluSight and ERVISS."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score
from timing import print_table

from waveatlas.analytics import Analysis, Dataset, analyze, load
from waveatlas.analytics.arrays import Integers

FROM = np.datetime64("2020-04-01")  # Before this, few countries had reported anything.
MANY_MOVE = 0.2  # of the places in one window
HEADINGS = {
    "reversed": "Reversed",
    "contrary": "Against own level",
    "upheavals": "Over a fifth move",
    "largest": "Largest group",
    "past_median": "Past a median",
    "silhouette": "Silhouette",
    "pull": "AUC of pull",
    "transition_index": "AUC of index",
}
_SURGE_WINDOWS, _SURGE_FLOOR = (
    8,
    5,
)  # how long a surge is followed, and the cases per million a day that it starts above
_SHARES = ("reversed", "contrary", "upheavals", "largest", "past_median")


def figures(analysis: Analysis) -> dict[str, float]:
    """A move is a change of group from one window to the next, by a place that has a group in both."""
    kept = np.flatnonzero((analysis.curves.span(analysis.curves.starts)[0] >= FROM) & (analysis.group_count > 0))
    kept = np.arange(kept[0], kept[-1] + 1)
    group, level = analysis.distinct_tier[kept].astype(int), analysis.level[kept]
    in_both = (group[1:] > 0) & (group[:-1] > 0)
    move = np.sign(np.diff(group, axis=0)) * in_both
    followed = (move[:-1] != 0) & in_both[1:]
    some = in_both.any(axis=1)
    found = {
        "reversed": (move[1:] == -move[:-1])[followed].mean(),
        "contrary": (move * np.diff(level, axis=0) < 0)[move != 0].mean(),
        "upheavals": (np.abs(move).sum(axis=1) > MANY_MOVE * in_both.sum(axis=1))[some].mean(),
        "largest": np.median(
            [np.bincount(row)[1:].max() / (row > 0).sum() for row in analysis.group[kept] if row.any()]
        ),
        "past_median": past_a_median(analysis),
        "silhouette": np.nanmedian(analysis.window_silhouette[kept]),
    }
    for name in ("pull", "transition_index"):
        score = getattr(analysis, name)[kept][:-1]
        known = in_both & np.isfinite(score)
        found[name] = roc_auc_score(move[known] != 0, score[known])
    return {name: float(value) for name, value in found.items()}


def past_a_median(analysis: Analysis) -> float:
    """The share of all places, in all windows, whose level lies beyond the median of a neighbouring group."""
    past = 0
    for window in range(len(analysis.ends)):
        members = analysis.members(window)
        medians = np.array([-np.inf, *analysis.group_medians(window), np.inf])
        group, level = analysis.group[window, members], analysis.level[window, members]
        past += int(((level < medians[group - 1]) | (level > medians[group + 1])).sum())
    return past / np.count_nonzero(analysis.group)


def surge_delays(steady: Analysis, plain: Analysis) -> Integers:
    """How many windows after a plain cut the steady groups move a place up, in each surge that both move it in.

    A surge starts when a level first grows by 30% in a window, and is five times as high three windows on.
    """
    level, delays = steady.level, []
    for window in range(1, len(level) - _SURGE_WINDOWS):
        starts = (level[window + 1] > 1.3 * level[window]) & (level[window] <= 1.3 * level[window - 1])
        surging = starts & (level[window + 3] > 5 * level[window]) & (level[window] > _SURGE_FLOOR)
        for place in np.flatnonzero(surging & (steady.tier[window] == plain.tier[window])):
            tiers = (each.tier[window : window + _SURGE_WINDOWS, place] for each in (steady, plain))
            steadily, plainly = (path > path[0] for path in tiers)
            if steadily.any() and plainly.any():
                delays.append(steadily.argmax() - plainly.argmax())
    return np.array(delays)


def samples(public: Path) -> Iterator[tuple[str, Dataset, str]]:
    archive = load(public / "jhu")
    yield "Johns Hopkins, cases", archive, "cases"
    yield "Johns Hopkins, deaths", archive, "deaths"
    folder = public / "samples"
    yield (
        "FluSight admissions",
        load(folder / "target-hospital-admissions.csv", population=folder / "flusight-locations.csv"),
        "",
    )
    folder = public / "surveillance"
    yield "ERVISS consultations", load(folder / "2026-01-09_ILIARIRates.csv.gz"), ""
    yield "ERVISS positivity", load(folder / "2026-01-09_sentinelTestsDetectionsPositivity.csv.gz"), ""


def report(public: Path) -> None:
    rows = []
    for name, dataset, metric in samples(public):
        for grouping in ("steady", "cut"):
            found = figures(analyze(dataset, metric=metric, grouping=grouping))
            cells = [f"{found[key]:.1%}" if key in _SHARES else f"{found[key]:.3f}" for key in HEADINGS]
            rows.append([name if grouping == "steady" else "…with a plain cut", *cells])
    print_table("Groups", ["Data", *HEADINGS.values()], rows)
    archive = load(public / "jhu")
    delays = surge_delays(analyze(archive), analyze(archive, grouping="cut"))
    print(
        f"\nIn {len(delays)} surges of cases, a place moved up sooner than under a plain cut in {(delays < 0).sum()}, "
        f"and later in {(delays > 0).sum()}. The mean delay is {delays.mean():+.2f} windows."
    )
