"""The groups and transition indices."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from waveatlas.analytics import Settings, WaveAtlasError

from ..text.summary import Summary
from ..work.jobs import Job
from .method import DASK, File, Method, Query, Section, Tab, Table

if TYPE_CHECKING:
    import pandas as pd

    from waveatlas.analytics import Analysis, Dataset

_QUICK_WORK = 2e10  # DTW cells: a few seconds


def analysis_job(dataset: "Dataset", settings: Settings) -> Job["Analysis"]:
    from waveatlas.analytics.groups.analysis import analyze_curves
    from waveatlas.analytics.groups.curves import build_curves
    from waveatlas.analytics.groups.result import Analysis

    curves = cache(lambda: build_curves(dataset, settings))
    slow = work(dataset, settings) > _QUICK_WORK
    # Windows are counted back from the last date, so data that is a whole number of steps longer shares them.
    phase = len(dataset.dates) % dataset.period.nearest_to(settings.step) if settings.align == "calendar" else 0
    return Job(
        "Grouping every window",
        (dataset.fingerprint, dataset.title, dataset.source, settings),  # A kept result holds its dataset.
        lambda progress: analyze_curves(curves(), progress=progress).arrays(),
        lambda arrays: Analysis(curves(), **arrays),
        slow=slow,
        instant=not slow,
        series=(dataset.places["id"].tolist(), settings, phase),
        update=lambda earlier, progress: analyze_curves(curves(), earlier=earlier, progress=progress).arrays(),
    )


def work(dataset: "Dataset", settings: Settings) -> float:
    """The DTW cells of an analysis."""
    windows = len(dataset.dates) / dataset.period.nearest_to(settings.step)
    pairs = (len(settings.places) or len(dataset.places)) ** 2 / 2
    return windows * pairs * dataset.period.nearest_to(settings.window) ** 2


def _job(query: Query) -> Job["Analysis"]:
    return analysis_job(query.dataset, query.options(Settings))


def _counts(analysis: "Analysis", query: Query) -> "pd.DataFrame":
    """The chosen place's or, with none chosen, those of all that are compared."""
    table, names = query.dataset.to_frame(query.metric), query.dataset.places["name"]
    if query.place is not None:
        return table[table["place"].isin([names[query.place]])]
    return table if query.among is None else table[table["place"].isin(names[query.among])]


def _tree(analysis: "Analysis", query: Query) -> bytes:
    window = analysis.window_on(query.date)
    if not analysis.group[window].any():
        raise WaveAtlasError(f"There is no tree: no {query.dataset.place_noun} can be compared on this date.")
    return analysis.newick(window).encode()


def _notices(analysis: "Analysis", query: Query) -> Iterator[str]:
    from waveatlas.analytics.groups.analysis import require_populations

    from ..text.groups.summary import notices

    require_populations(query.dataset, query.options(Settings))
    return notices(analysis)


def _summary(analysis: "Analysis", query: Query) -> Summary:
    from ..text.groups.summary import summary

    return summary(analysis)


_BOTH = ("groups", "all-windows")
GROUPS: Method["Analysis"] = Method(
    "analyze",
    "Groups and transition indices for every window.",
    (Settings,),
    _job,
    tables=(
        Table("Groups in every window", lambda analysis, _: analysis.to_frame(), download="all-windows"),
        Table(
            "Groups on this date",
            lambda analysis, query: analysis.to_frame(only=analysis.window_on(query.date)),
            download="groups",
        ),
        Table("The numbers, reported and repaired", _counts, download="counts"),
    ),
    summary=_summary,
    notices=_notices,
    ahead=True,
    flags=(DASK,),
    files=(File("The tree, as Newick", _tree, "tree.nwk"),),
    tabs=(
        Tab(
            "",
            "Map",
            Section.MAP,
            "groups.map_page",
            (*_BOTH, "counts", "outlook", "forecasts", "hubverse", "analogues"),
        ),
        Tab("movement", "Movement", Section.MAP, "groups.movement_page", ("all-windows",)),
        Tab("tree", "Tree", Section.MAP, "groups.tree_page", (*_BOTH, "tree.nwk")),
    ),
)
