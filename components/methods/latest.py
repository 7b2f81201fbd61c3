"""The newest week or month of every place."""

from typing import TYPE_CHECKING

from waveatlas.analytics import WaveAtlasError
from waveatlas.analytics.seasons.options import SeasonOptions

from ..text.summary import Summary
from ..work.jobs import Job
from .groups import GROUPS
from .method import PLACE, Flag, Method, Query, Section, Tab, Table
from .outlook import OUTLOOK
from .seasons import chosen_rows, peaks_job, seasons_job

if TYPE_CHECKING:
    import pandas as pd

    from waveatlas.analytics import Analysis
    from waveatlas.analytics.latest.history import History
    from waveatlas.analytics.latest.result import Latest

_QUICK_CELLS = 300_000  # places × periods: a few seconds
_FORECASTS = Flag("outlook", "Add the chance of a wave, and that the peak has passed. The first run takes a while.")


def latest_job(query: Query) -> Job["Latest"]:
    """On the query's date, from nothing later."""
    from waveatlas.analytics.latest.result import Latest

    seasons = seasons_job(query)
    return Job(
        "Comparing with the period before",
        seasons.inputs,
        seasons.compute,
        lambda arrays: Latest(seasons.restore(arrays)),
        instant=True,
    )


def history_job(query: Query) -> Job["History"]:
    from waveatlas.analytics.latest.history import History, history

    seasons = seasons_job(query)
    return Job(
        "Working out every trend and intensity",
        seasons.inputs,
        lambda progress: dict(vars(history(seasons.restore(seasons.compute(progress))))),
        lambda arrays: History(**arrays),
        slow=len(query.dataset.places) * len(query.dataset.dates) > _QUICK_CELLS,
    )


def _groups(query: Query) -> "Analysis | bool":
    try:
        return query.result(GROUPS)
    except WaveAtlasError:
        return False  # There are too many places to group, and the rest of the table is of use without.


def _seen(latest: "Latest", query: Query) -> "pd.DataFrame":
    return chosen_rows(latest.to_frame(groups=_groups(query)), query)


def _with_forecasts(latest: "Latest", query: Query) -> "pd.DataFrame":
    outlook, peaks = query.result(OUTLOOK), query.run(peaks_job(query))
    return chosen_rows(latest.to_frame(groups=_groups(query), outlook=outlook, peaks=peaks), query)


def _summary(latest: "Latest", query: Query) -> Summary:
    from ..text.latest.summary import summary

    return summary(latest, query.run(peaks_job(query)) if query.flags.get(_FORECASTS.name) else None, query.place)


LATEST: Method["Latest"] = Method(
    "latest",
    "A row for each place: the newest week or month against the one before.",
    (SeasonOptions,),
    latest_job,
    tables=(
        Table("The newest period", _seen, download="latest"),
        Table("The same, with forecasts", _with_forecasts, download="latest-with-forecasts", chosen_by=_FORECASTS),
    ),
    summary=_summary,
    flags=(PLACE,),
    tabs=(
        Tab(
            "table",
            "This week",
            Section.NOW,
            "latest.page",
            ("latest", "latest-with-forecasts", "groups", "all-windows"),
        ),
    ),
)
