"""Run the methods that a briefing is written from."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from waveatlas.analytics import WaveAtlasError

from ...methods.latest import latest_job
from ...methods.method import Query, Runner
from ...methods.outlook import BACKTEST, OUTLOOK, record_of
from ...methods.seasons import peaks_job
from ...text.briefing.findings import Findings
from ...text.groups.sentences import Wording
from ...work.catalog import title_of
from ...work.jobs import Job, PendingError, UnavailableError
from ..naming import on_page

T = TypeVar("T")


def gather(query: Query, words: Wording, window: int, place: int | None, hasty: Runner | None = None) -> Findings:
    """At the end of a window: the `place`’s own, if curves are lined up.

    The forecasts are run by `hasty`, if it is given, and any that it does not wait for is left out.
    """
    dataset = query.dataset
    own_date = min(max(words.span(window, place)[1], dataset.dates[0]), dataset.dates[-1])
    on_date, forecasts = replace(query, date=own_date), _Forecasts(hasty or query.run)
    latest = query.run(latest_job(on_date))
    outlook = forecasts.get(lambda: OUTLOOK.job(query))
    excuse = forecasts.excuse
    peaks = forecasts.get(lambda: peaks_job(query)) if latest.seasons.seasonal.any() else None
    replayed = forecasts.get(lambda: BACKTEST.job(query)) if outlook and outlook.has_waves else None
    return Findings(
        title=title_of(dataset),
        words=words,
        window=window,
        focus=words.focus(),
        latest=latest,
        outlook=outlook,
        record=record_of(replayed, query) if replayed else None,
        peaks=peaks,
        excuse=excuse,
        is_pending=forecasts.is_pending,
    )


class _Forecasts:
    """Runs the slow jobs, and remembers why the last one that gave nothing did not."""

    def __init__(self, run: Runner) -> None:
        self._run = run
        self.excuse = ""
        self.is_pending = False

    def get(self, job: Callable[[], Job[T]]) -> T | None:
        try:
            return self._run(job())
        except PendingError:
            self.excuse, self.is_pending = "The outlook is being worked out, and will appear here.", True
        except (WaveAtlasError, UnavailableError) as error:
            self.excuse = on_page(error)
        return None
