"""The outlook, and its track record."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from waveatlas import analytics
from waveatlas.analytics import OutlookOptions

from ..text.summary import Summary
from ..work.jobs import Job
from .method import Flag, Method, Query, Section, Tab, Table, Takes

if TYPE_CHECKING:
    import pandas as pd

    from waveatlas.analytics import Dataset, Outlook, Record

_SUMMARY = Flag("summary", "A row for each place: wave probability, trend and analogue.")
_HUBVERSE = Flag("hubverse", "Write the forecasts as hubverse model output.")
_FORECASTS = Flag("forecasts", "Also write every origin’s quantiles.", Takes.OUTPUT)
_WAVES = Flag("waves", "Also write every origin’s wave probabilities and trends.", Takes.OUTPUT)
_EVERY = slice(None)


def outlook_job(dataset: "Dataset", options: OutlookOptions, *, saturdays: bool = False) -> Job["Outlook"]:
    from waveatlas.analytics.outlook.steps import SATURDAY, origins_of

    options, weekday = options.changed(metric=dataset.metric(options.metric)), SATURDAY if saturdays else None
    origins = origins_of(dataset.calendar, weekday)  # Often the same either way, and then so is the job.
    return Job(
        "Working out the outlook",
        (dataset.fingerprint, options, origins[:1].tolist()),
        lambda progress: analytics.forecast(dataset, options, weekday=weekday, progress=progress).arrays(),
        lambda arrays: analytics.Outlook(dataset, options.metric, **arrays),
        slow=True,
    )


def _notices(outlook: "Outlook", query: Query) -> Iterator[str]:
    from ..text.outlook.summary import notices

    return notices(outlook)


def _summary(outlook: "Outlook", query: Query) -> Summary:
    from ..text.outlook.summary import summary

    return summary(outlook)


OUTLOOK: Method["Outlook"] = Method(
    "outlook",
    "Forecast for the next 1 to 4 weeks.",
    (OutlookOptions,),
    lambda query: outlook_job(query.dataset, query.options(OutlookOptions)),
    tables=(
        Table(
            "Forecasts",
            lambda outlook, query: outlook.to_frame(origin=query.date, among=query.among),
            download="forecasts",
        ),
        Table(
            "Trends and chances of a wave",
            lambda outlook, query: outlook.summary(origin=query.date, among=query.among),
            download="outlook",
            chosen_by=_SUMMARY,
        ),
        Table(
            "Forecasts, in the hubverse’s columns",
            lambda outlook, query: outlook.to_hubverse(origin=query.date, among=query.among),
            download="hubverse",
            chosen_by=_HUBVERSE,
        ),
        Table(
            "Earlier curves that look alike",
            lambda outlook, query: outlook.analogue_table(origin=query.date, among=query.among),
            download="analogues",
            name="analogues",
        ),
    ),
    summary=_summary,
    notices=_notices,
    ahead=True,
)


def record_of(outlook: "Outlook", query: Query) -> "Record":
    """The track record on the query's date. `outlook` is the result of `BACKTEST`, wherever a record is shown."""
    return analytics.Record(outlook, last=outlook.origin_at(query.date))


def _record_table(title: str, name: str, make: Callable[["Record"], "pd.DataFrame"]) -> Table["Outlook"]:
    return Table(title, lambda outlook, query: make(record_of(outlook, query)), download=name, name=name)


_RECORD_DOWNLOADS = ("track-record", "error-over-time", "error-by-place", "reliability")


def _every_forecast(outlook: "Outlook", query: Query) -> "pd.DataFrame":
    return outlook.to_hubverse(origin=_EVERY) if query.flags.get(_HUBVERSE.name) else outlook.to_frame(origin=_EVERY)


def _record_summary(outlook: "Outlook", query: Query) -> Summary:
    from ..text.outlook.summary import record_summary

    return record_summary(record_of(outlook, query))


BACKTEST: Method["Outlook"] = Method(
    "backtest",
    "Replay the outlook and the indices through history, and score them.",
    (OutlookOptions,),
    lambda query: outlook_job(query.dataset, query.options(OutlookOptions), saturdays=True),
    tables=(
        Table("The track record", lambda outlook, query: record_of(outlook, query).to_frame(), download="track-record"),
        _record_table("Forecast error over time", "error-over-time", lambda record: record.error_over_time()),
        _record_table("Forecast error by place", "error-by-place", lambda record: record.error_by_place()),
        _record_table(
            "Stated chances and what followed", "reliability", lambda record: record.reliability(*record.waves)
        ),
        Table("Every forecast", _every_forecast, written_by=_FORECASTS),
        Table("Every chance of a wave", lambda outlook, _: outlook.summary(origin=_EVERY), written_by=_WAVES),
    ),
    summary=_record_summary,
    flags=(_HUBVERSE,),
    tabs=(Tab("record", "Track record", Section.ABOUT, "outlook.record_page", _RECORD_DOWNLOADS, OutlookOptions),),
)
