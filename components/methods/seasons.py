"""Each place against its own earlier seasons, and the forecast of the peak."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from waveatlas.analytics.progress import Progress
from waveatlas.analytics.seasons.options import SeasonOptions

from ..text.summary import Summary
from ..work.jobs import Arrays, Job
from .method import PLACE, Flag, Method, Query, Section, Tab, Table, Takes

if TYPE_CHECKING:
    import pandas as pd

    from waveatlas.analytics.seasons.peak.result import Peaks
    from waveatlas.analytics.seasons.record import ThresholdRecord
    from waveatlas.analytics.seasons.result import Seasons

_PEAKS = Flag("peaks", "Write the forecast of each place’s peak instead.")
_DOWNLOADS = (
    "season",
    "peaks",
    "season-curves",
    "similar-seasons",
    "intensities",
    "seasons-left-out",
    "threshold-record",
)


def seasons_job(query: Query) -> Job["Seasons"]:
    """On the query's date, from nothing later."""
    from waveatlas.analytics.seasons.analysis import find_seasons
    from waveatlas.analytics.seasons.result import Seasons

    dataset, options = query.dataset, query.options(SeasonOptions)
    known = dataset if query.date >= dataset.dates[-1] else dataset.as_of(query.date)
    return Job(
        "Comparing with earlier seasons",
        (dataset.fingerprint, options, known.dates[-1]),
        lambda _: find_seasons(known, options).arrays(),
        lambda arrays: Seasons(known, options, **arrays),
        instant=True,
    )


def peaks_job(query: Query) -> Job["Peaks"]:
    """For every date at once."""
    from waveatlas.analytics.seasons.peak.result import Peaks

    dataset, options = query.dataset, query.options(SeasonOptions)

    def compute(progress: Progress) -> Arrays:
        from waveatlas.analytics.seasons.peak.analysis import forecast_peaks  # scikit-learn is slow to import.

        return forecast_peaks(dataset, options, progress=progress).arrays()

    return Job(
        "Forecasting the peak",
        (dataset.fingerprint, options),
        compute,
        lambda arrays: Peaks.restored(dataset, options, arrays),
        slow=True,
    )


def threshold_record_job(query: Query) -> Job["ThresholdRecord"]:
    from waveatlas.analytics.seasons.record import ThresholdRecord, backtest_thresholds

    dataset, options = query.dataset, query.options(SeasonOptions)
    return Job(
        "Replaying the thresholds",
        (dataset.fingerprint, options),
        lambda _: dict(vars(backtest_thresholds(dataset, options))),
        lambda arrays: ThresholdRecord(**arrays),
        instant=True,
    )


def chosen_rows(table: "pd.DataFrame", query: Query) -> "pd.DataFrame":
    """With `--place`, only that place's rows."""
    if query.place is None or PLACE.name not in query.flags:
        return table
    return table[table["place"].isin([query.dataset.places["name"].array[query.place]])]


def _curves(seasons: "Seasons", query: Query) -> "pd.DataFrame":
    from waveatlas.analytics.seasons.tables import curves_frame

    return curves_frame(seasons, seasons.featured if query.place is None else query.place)


def _intensities(seasons: "Seasons", query: Query) -> "pd.DataFrame":
    from waveatlas.analytics.seasons.tables import intensity_frame

    return intensity_frame(seasons)


def _similar(seasons: "Seasons", query: Query) -> "pd.DataFrame":
    from waveatlas.analytics.seasons.tables import similar_frame

    return similar_frame(seasons, seasons.featured if query.place is None else query.place)


def _notices(seasons: "Seasons", query: Query) -> Iterator[str]:
    from ..text.seasons.summary import notices

    return notices(seasons)


def _summary(seasons: "Seasons", query: Query) -> Summary:
    from ..text.seasons import summary

    if query.flags.get(_PEAKS.name):
        return summary.peaks_summary(query.run(peaks_job(query)), query.place)
    if query.place is not None:
        return summary.place_summary(seasons, query.place)
    return summary.summary(seasons, query.run(threshold_record_job(query)))


# For `waveatlas backtest`.
EVERY_PEAK: Table[Any] = Table(
    "Every forecast of a peak",
    lambda _, query: query.run(peaks_job(query)).replay_frame(),
    written_by=Flag("peaks", "Also write every origin’s forecast of the season’s peak.", Takes.OUTPUT),
)

SEASON: Method["Seasons"] = Method(
    "season",
    "Each place’s intensity against its own earlier seasons, or the forecast of its peak.",
    (SeasonOptions,),
    seasons_job,
    tables=(
        Table(
            "Intensity, onset and thresholds",
            lambda seasons, query: chosen_rows(seasons.to_frame(), query),
            download="season",
            name="levels",
        ),
        Table(
            "Forecasts of the peak",
            lambda _, query: chosen_rows(query.run(peaks_job(query)).to_frame(query.date), query),
            download="peaks",
            chosen_by=_PEAKS,
        ),
        Table("This season’s intensities", _intensities, "intensities", "intensities"),
        Table("The charted place’s seasons", _curves, download="season-curves"),
        Table("The earlier seasons most like it", _similar, download="similar-seasons"),
        Table("Seasons left out", lambda seasons, _: seasons.left_out_frame(), "seasons-left-out", "left-out"),
        Table(
            "How often the thresholds were reached",
            lambda _, query: query.run(threshold_record_job(query)).to_frame(),
            download="threshold-record",
            name="record",
        ),
        Table(
            "The peak’s track record",
            lambda _, query: query.run(peaks_job(query)).record_frame(),
            download="peak-record",
            name="peak-record",
        ),
    ),
    summary=_summary,
    notices=_notices,
    flags=(PLACE,),
    tabs=(Tab("season", "Season", Section.NOW, "seasons.page", _DOWNLOADS, SeasonOptions),),
)
