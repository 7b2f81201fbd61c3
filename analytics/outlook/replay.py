"""`forecast`: walk through the steps, and say at each what could be said by then."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from ..arguments import options_for
from ..arrays import Days, Floats, carry_forward
from ..dataset.dataset import Dataset
from ..progress import Progress, unwatched
from . import chances, waves
from .analogues import Analogues, find_analogues
from .baseline import wave_by_growth
from .calibration import ahead_so_far, known_sum, widened
from .examples import History, KnownOn, Standing, Subject, gather
from .grouping import GROUPING, move_chances
from .learner import learn
from .options import OutlookOptions
from .result import Outlook, trends
from .scoring import FEWEST_EVENTS, HORIZONS, MEDIAN, interval_score
from .simulation import PRACTICE_WEEKS, simulated_like
from .steps import origins_of, require_history

_ANALOGUE_SHARE = 0.15
_ENOUGH_TO_CALIBRATE = 20  # a step. Below this, whole numbers make coverage meaningless.


def forecast(
    dataset: Dataset,
    options: OutlookOptions | None = None,
    *,
    weekday: int | None = None,
    known_on: KnownOn | None = None,
    progress: Progress = unwatched,
    **keywords: Any,
) -> Outlook:
    """The outlook on the data's last date, and at the end of every earlier week or month.

    Nothing dated after an origin shapes its outlook.

    Args:
        dataset: What `load` gives.
        options: The settings. By default the standard ones.
        weekday: For daily data, the day on which weeks end, with Monday as 0. By default that of the last date.
        known_on: For data that was revised, a function from a date to the dataset as it stood then.
        progress: Called with the work done and its total.
        **keywords: Any of the options, such as `metric="deaths"`.
    """
    options = options_for(dataset, options, OutlookOptions, keywords)
    metric = dataset.metric(options.metric)
    require_history(dataset.calendar)
    origins, subject = origins_of(dataset.calendar, weekday), Subject.of(dataset, metric, options.wave_floor)
    done, steps = count(1), 3 * len(origins) + PRACTICE_WEEKS

    def tick() -> None:
        progress(min(next(done), steps), steps + 1)

    def train() -> tuple[Floats, Floats]:
        return learn(history, _practice(dataset, metric, options.seed, tick), options.seed, tick)

    with threadpool_limits(1, "blas"):  # The matrices are small, and the cores are better used on separate tasks.
        history = gather(subject, known_on or replace(dataset, strata=(), related=()).as_of, origins, tick)
        tasks = delayed(train)(), delayed(find_analogues)(history, tick)
        (learned, odds), analogues = Parallel(2, require="sharedmem")(tasks)
        wave = chances.wave_chance(history, learned, odds, analogues.changes)
        return _assemble(dataset, metric, origins, history, _quantiles(history, learned, analogues), wave, analogues)


def _practice(dataset: Dataset, metric: str, seed: int, tick: Callable[[], None]) -> History:
    made_up = simulated_like(dataset, metric, np.random.default_rng(seed))
    return gather(Subject.of(made_up, metric), made_up.as_of, origins_of(made_up.calendar), tick)


def _quantiles(history: History, learned: Floats, analogues: Analogues) -> Floats:
    blend = learned + _ANALOGUE_SHARE * np.nan_to_num(analogues.changes - learned)
    counted = history.curve[..., -1] >= _ENOUGH_TO_CALIBRATE
    changes = widened(blend[:, :, :HORIZONS], history.changes[..., :HORIZONS], counted)
    return history.subject.units.from_logs(changes + history.anchor[..., None, None])


def _assemble(
    dataset: Dataset, metric: str, origins: Days, history: History, model: Floats, wave: Floats, analogues: Analogues
) -> Outlook:
    """Fall back to the baselines wherever the models' record so far is no better."""
    untested = known_sum((history.usable & np.isfinite(history.wave)).astype(float), HORIZONS) == 0
    gains = interval_score(history.baseline, history.following) - interval_score(model, history.following)
    modelled = ahead_so_far(gains, list(range(1, HORIZONS + 1)))
    by_growth = wave_by_growth(history.curve, history.change_for_wave)
    gains = (by_growth - history.wave) ** 2 - (wave - history.wave) ** 2
    enough = known_sum(np.where(history.usable & ~untested[:, None], history.wave, 0), HORIZONS) >= FEWEST_EVENTS
    waves_modelled = ahead_so_far(gains[..., None], [HORIZONS]) & enough

    standing = np.where(history.usable & untested[:, None], Standing.TOO_LITTLE_HISTORY, history.standing)

    def given(values: Floats) -> Floats:
        return np.where(standing.reshape(standing.shape + (1,) * (values.ndim - 2)) == Standing.OK, values, np.nan)

    quantiles = given(np.where(modelled[:, None, None, None], model, history.baseline))
    # The trend spans last week and next, or else the last two: the baseline foresees no change, and after overdue
    # reports the model foresees their catching up.
    weeks = carry_forward(history.curve[..., :-4:-1])
    foreseen = modelled[:, None] & ~(history.threshold > history.reported_threshold)
    before = np.where(foreseen, weeks[..., 1], weeks[..., 2])
    after = np.where(foreseen, quantiles[:, :, 0, MEDIAN], given(weeks[..., 0]))
    up, down = move_chances(history.tier, history.pull, history.pulled_up)
    unit = 1 / history.subject.units.to_model
    if not waves.has_waves(dataset.measure(metric)):
        wave = by_growth = np.full_like(wave, np.nan)
    return Outlook(
        dataset,
        metric,
        origins=origins,
        standing=standing.astype(np.int8),
        curve=history.curve * unit[:, None],
        reported_curve=history.reported_curve * unit[:, None],
        samples=history.samples[..., -1],
        backlog=history.backlog,
        unconfirmed=history.unconfirmed,
        estimated=history.estimated,
        quantiles=quantiles * unit[:, None, None].astype(np.float32),
        baseline=given(history.baseline) * unit[:, None, None].astype(np.float32),
        modelled=modelled,
        trend=trends(before, after),
        forecast_trend=trends(history.newest, quantiles[:, :, 1, MEDIAN]),
        wave_probability=given(np.where(waves_modelled[:, None], wave, by_growth)),
        waves_modelled=waves_modelled,
        floor=history.floor,
        threshold=history.threshold * unit,
        reported_threshold=history.reported_threshold * unit,
        up=given(up),
        down=given(down),
        analogues=np.where((standing == Standing.OK)[..., None, None], analogues.nearest, -1),
        **{name: getattr(history, name) for name in GROUPING},
    )
