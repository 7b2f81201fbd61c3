"""The outlook, and its track record."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from waveatlas import analytics
from waveatlas.analytics import OutlookOptions, WaveAtlasError
from waveatlas.analytics.errors import setting
from waveatlas.analytics.progress import Progress
from waveatlas.analytics.seasons.options import SeasonOptions

from ..text.summary import Summary
from ..work.jobs import Arrays, Job
from .method import Flag, Method, Query, Section, Tab, Table, Takes
from .seasons import EVERY_PEAK

if TYPE_CHECKING:
    import pandas as pd

    from waveatlas.analytics import Dataset, Outlook, Record
    from waveatlas.analytics.outlook.hub.submission import Submission

_SUMMARY = Flag("summary", "A row for each place: wave probability, trend and analogue.")
_HUBVERSE = Flag("hubverse", "Write the forecasts in the hubverse’s columns. To submit them, use --hub.")
_HUB = Flag("hub", "Write the forecasts as the hub with this tasks.json takes them.", Takes.INPUT, "FILE")
_HUB_TARGET = Flag("hub_target", "Which of the hub’s targets, if several fit the data.", Takes.TEXT, "NAME")
_FORECASTS = Flag("forecasts", "Also write every origin’s quantiles.", Takes.OUTPUT)
_WAVES = Flag("waves", "Also write every origin’s wave probabilities and trends.", Takes.OUTPUT)
_EVERY = slice(None)


def outlook_job(dataset: "Dataset", options: OutlookOptions, *, saturdays: bool = False) -> Job["Outlook"]:
    from waveatlas.analytics.outlook.steps import SATURDAY, origins_of

    options, weekday = options.changed(metric=dataset.metric(options.metric)), SATURDAY if saturdays else None
    origins = origins_of(dataset.calendar, weekday)  # Often the same either way, and then so is the job.
    question = options, origins[:1].tolist()

    def update(earlier: Arrays | None, progress: Progress) -> Arrays:
        return analytics.forecast(dataset, options, weekday=weekday, earlier=earlier, progress=progress).arrays()

    return Job(
        "Working out the outlook",
        (dataset.fingerprint, *question),
        lambda progress: update(None, progress),
        lambda arrays: analytics.Outlook.restored(dataset, options.metric, arrays),
        slow=True,
        series=(dataset.places["id"].tolist(), dict(dataset.showing), len(dataset.related), *question),
        update=update,
    )


def _job(query: Query, *, saturdays: bool = False) -> Job["Outlook"]:
    """A hub that cannot take this data is refused first, rather than after a replay."""
    if _HUB.name in query.flags:
        from waveatlas.analytics.outlook.hub.submission import fitting_targets

        fitting_targets(query.dataset, query.metric, query.flags[_HUB.name], query.flags.get(_HUB_TARGET.name, ""))
    elif _HUB_TARGET.name in query.flags:
        raise WaveAtlasError(
            f"{setting(_HUB_TARGET.name)} needs the hub’s tasks.json: give it as {setting(_HUB.name)}."
        )
    return outlook_job(query.dataset, query.options(OutlookOptions), saturdays=saturdays)


def _submission(outlook: "Outlook", query: Query, origin: int | slice = -1) -> "Submission":
    from waveatlas.analytics.outlook.hub.submission import hub_submission

    return hub_submission(outlook, query.flags[_HUB.name], target=query.flags.get(_HUB_TARGET.name, ""), origin=origin)


def _notices(outlook: "Outlook", query: Query) -> Iterator[str]:
    from ..text.outlook.summary import notices

    yield from notices(outlook)
    if _HUB.name in query.flags:
        yield from _submission(outlook, query).notes


def _summary(outlook: "Outlook", query: Query) -> Summary:
    from ..text.outlook.summary import summary

    return summary(outlook)


OUTLOOK: Method["Outlook"] = Method(
    "outlook",
    "Forecast for the next 1 to 4 weeks, or months in monthly data.",
    (OutlookOptions,),
    _job,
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
        Table("A hub’s submission", lambda outlook, query: _submission(outlook, query).table, chosen_by=_HUB),
        Table(
            "Earlier curves that look alike",
            lambda outlook, query: outlook.analogue_table(origin=query.date, among=query.among),
            download="analogues",
            name="analogues",
        ),
    ),
    summary=_summary,
    notices=_notices,
    flags=(_HUB_TARGET,),
    ahead=True,
)


def record_of(outlook: "Outlook", query: Query) -> "Record":
    """The track record on the query's date. `outlook` is the result of `BACKTEST`, wherever a record is shown."""
    return analytics.Record(outlook, last=outlook.origin_at(query.date))


def _record_table(title: str, name: str, make: Callable[["Record"], "pd.DataFrame"]) -> Table["Outlook"]:
    return Table(title, lambda outlook, query: make(record_of(outlook, query)), download=name, name=name)


_RECORD_DOWNLOADS = ("track-record", "error-over-time", "error-by-place", "reliability")


def _every_forecast(outlook: "Outlook", query: Query) -> "pd.DataFrame":
    if _HUB.name in query.flags:
        return _submission(outlook, query, _EVERY).table
    return outlook.to_hubverse(origin=_EVERY) if query.flags.get(_HUBVERSE.name) else outlook.to_frame(origin=_EVERY)


def _record_summary(outlook: "Outlook", query: Query) -> Summary:
    from ..text.outlook.summary import record_summary

    return record_summary(record_of(outlook, query))


BACKTEST: Method["Outlook"] = Method(
    "backtest",
    "Replay the outlook and the indices through history, and score them.",
    (OutlookOptions, SeasonOptions),
    lambda query: _job(query, saturdays=True),
    tables=(
        Table("The track record", lambda outlook, query: record_of(outlook, query).to_frame(), download="track-record"),
        _record_table("Forecast error over time", "error-over-time", lambda record: record.error_over_time()),
        _record_table("Forecast error by place", "error-by-place", lambda record: record.error_by_place()),
        _record_table(
            "Stated chances and what followed", "reliability", lambda record: record.reliability(*record.waves)
        ),
        Table("Every forecast", _every_forecast, written_by=_FORECASTS),
        Table("Every chance of a wave", lambda outlook, _: outlook.summary(origin=_EVERY), written_by=_WAVES),
        EVERY_PEAK,
    ),
    summary=_record_summary,
    flags=(_HUBVERSE, _HUB, _HUB_TARGET),
    tabs=(Tab("record", "Track record", Section.ABOUT, "outlook.record_page", _RECORD_DOWNLOADS, OutlookOptions),),
    ahead=True,
)
