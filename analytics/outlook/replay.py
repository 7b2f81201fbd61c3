"""`forecast`: walk through the steps, and say at each what could be said by then."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from itertools import count
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ..arguments import options_for
from ..arrays import Days
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError, setting
from ..phrases import counted
from ..progress import Progress, unwatched
from .analogues import find_analogues
from .assembly import assemble
from .checkpoint import Arrays, packed, part_of, stamp, still_holds
from .examples import History, KnownOn, Subject, gather
from .options import OutlookOptions
from .result import Outlook
from .seasonal.model import SeasonalModels
from .seasonal.related import check_related
from .short_term.model import short_term_forecasts
from .steps import origins_of, require_history, step_of

MOST_FORECASTS = 600_000  # places × origins: every US county for three years
_MOST_KEPT = 100_000  # The checkpoint of more would take over 100 MB, and crowd other results out of a cache.
_PASSES = 5  # through the origins: the snapshots, and each of four models


def forecast(
    dataset: Dataset,
    options: OutlookOptions | None = None,
    *,
    weekday: int | None = None,
    known_on: KnownOn | None = None,
    earlier: Outlook | Mapping[str, NDArray[Any]] | None = None,
    progress: Progress = unwatched,
    **keywords: Any,
) -> Outlook:
    """The outlook on the data's last date, and at the end of every earlier week or month.

    Nothing dated after an origin shapes its outlook. If the data has editions, each origin sees its own.

    Args:
        dataset: What `load` gives. Its other strata and metrics are learned from, as is `load`'s `learn_from`.
        options: The settings. By default the standard ones.
        weekday: For daily data, the day on which weeks end, with Monday as 0. By default that of the last date.
        known_on: In place of editions, a function from a date to the dataset as it stood then.
        earlier: An outlook on less of the same data, or its `arrays()`. If nothing that it saw has been revised, only
            the new origins are worked out. The result is the same either way.
        progress: Called with the work done and its total.
        **keywords: Any of the options, such as `metric="deaths"`.
    """
    options = options_for(dataset, options, OutlookOptions, keywords)
    options = options.changed(metric=dataset.metric(options.metric))
    require_history(dataset.calendar)
    origins = origins_of(dataset.calendar, weekday)
    _check_size(dataset, origins)
    subject = Subject.of(dataset, options.metric, options.wave_floor)
    check_related(dataset, subject.step)

    done = earlier.checkpoint if isinstance(earlier, Outlook) else part_of(earlier or {}, "checkpoint")
    if known_on or not still_holds(done, dataset, options, origins):
        done = {}
    new_origins = len(origins) - len(part_of(done, "history").get("standing", ()))
    ticks, total = count(1), _PASSES * new_origins + 1

    def tick() -> None:
        progress(min(next(ticks), total - 1), total)

    with threadpool_limits(1, "blas"):  # The matrices are small, and the cores are better used on separate tasks.
        history = gather(subject, dataset, origins, known_on=known_on, earlier=part_of(done, "history"), tick=tick)
        arrays, checkpoint = _model(dataset, history, origins, options.seed, done, tick)
    rows = {item.name: getattr(history, item.name) for item in fields(history) if item.name != "subject"}
    checkpoint |= packed(history=rows, stamp=stamp(dataset, options, origins))
    if known_on or history.standing.size > _MOST_KEPT:
        checkpoint = {}
    return Outlook(dataset, options.metric, **arrays, checkpoint=checkpoint)


def _check_size(dataset: Dataset, origins: Days) -> None:
    if len(origins) * len(dataset.places) > MOST_FORECASTS:
        steps = counted(len(origins), step_of(dataset.period).noun)
        size = f"{steps} of {counted(len(dataset.places), dataset.place_noun)}"
        raise WaveAtlasError(
            f"An outlook replays every place at every date, up to {MOST_FORECASTS:,} in all, and this data has {size}. "
            f"Leave out the early dates with {setting('since')}, or some places with {setting('where')}."
        )


def _model(
    dataset: Dataset, history: History, origins: Days, seed: int, done: Arrays, tick: Callable[[], None]
) -> tuple[Arrays, Arrays]:
    """The outlook's arrays, and the models' part of its checkpoint."""
    seasonal = SeasonalModels(dataset, history, origins, seed)
    tasks: dict[str, Callable[[Arrays, Callable[[], None]], Arrays]] = {  # the slowest first
        "short_term": lambda earlier, tick: short_term_forecasts(history, tuple(dataset.series), seed, earlier, tick),
        "trees": seasonal.trees,
        "seasonal": seasonal.networks,
        "analogues": lambda earlier, tick: find_analogues(history, earlier, tick),
    }
    results = Parallel(2, require="sharedmem")(delayed(task)(part_of(done, name), tick) for name, task in tasks.items())
    found = dict(zip(tasks, results, strict=True))
    forecasts = [  # in the order of `blend.MODELS`
        found["short_term"]["changes"].astype(float),
        found["analogues"]["changes"].astype(float),
        seasonal.as_changes(found["seasonal"]["changes"]),
        seasonal.as_changes(found["trees"]["changes"]),
    ]
    return assemble(dataset, origins, history, np.array(forecasts), found["analogues"]["nearest"]), packed(**found)
