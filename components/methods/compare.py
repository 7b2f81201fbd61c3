"""Curves side by side."""

from typing import TYPE_CHECKING

from waveatlas.analytics.compare.options import CompareOptions
from waveatlas.analytics.seasons.options import SeasonOptions

from ..text.summary import Summary
from .method import PLACE, Flag, Method, Query, Section, Tab, Table
from .seasons import seasons_job

if TYPE_CHECKING:
    from waveatlas.analytics.compare.places import SideBySide
    from waveatlas.analytics.compare.strata import Strata
    from waveatlas.analytics.seasons.result import Seasons

_STRATA = Flag("strata", "Write one place’s pathogens, age bands or metrics instead.")


def curves_of(seasons: "Seasons", query: Query) -> "SideBySide":
    from waveatlas.analytics.compare.places import side_by_side

    return side_by_side(seasons, query.options(CompareOptions), query.place)


def strata_of(seasons: "Seasons", query: Query) -> "Strata":
    """Of the chosen place, or else the total, or else the first that is drawn."""
    from waveatlas.analytics.compare.strata import compare_strata

    dataset = seasons.dataset
    row = query.place if query.place is not None else [*dataset.totals, *curves_of(seasons, query).rows, 0][0]
    return compare_strata(dataset, dataset.places["id"].array[row], query.options(CompareOptions))


def _summary(seasons: "Seasons", query: Query) -> Summary:
    from ..text.compare import sentences

    if query.flags.get(_STRATA.name):
        return sentences.strata_summary(strata_of(seasons, query))
    return sentences.summary(curves_of(seasons, query))


COMPARE: Method["Seasons"] = Method(
    "compare",
    "A few places’ curves in one unit, or one place’s pathogens or age bands.",
    (CompareOptions, SeasonOptions),
    seasons_job,
    tables=(
        Table("The places’ curves", lambda seasons, query: curves_of(seasons, query).to_frame(), "side-by-side"),
        Table(
            "One place’s series",
            lambda seasons, query: strata_of(seasons, query).to_frame(),
            download="strata",
            chosen_by=_STRATA,
        ),
    ),
    summary=_summary,
    flags=(PLACE,),
    tabs=(Tab("side-by-side", "Side by side", Section.COMPARE, "compare.page", ("side-by-side", "strata")),),
)
