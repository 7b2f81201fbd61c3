"""`forecast`: walk through the weeks, and say at each what could be said by then."""

from collections.abc import Callable
from itertools import count

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from ..arguments import options_for
from ..arrays import Days, Floats, carry_forward
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError
from ..progress import Progress, unwatched
from . import chances
from .analogues import Analogues, find_analogues
from .baseline import as_counts, wave_by_growth
from .calibration import FEWEST_EVENTS, ahead_so_far, known_sum, widened
from .examples import History, KnownOn, Standing, gather
from .learner import learn
from .options import OutlookOptions
from .result import FEWEST_WEEKS, Outlook, trends
from .scoring import HORIZONS, MEDIAN, interval_score
from .simulation import PRACTICE_WEEKS, simulated_like
from .snapshot import units_of

SATURDAY = 5
_ANALOGUE_SHARE = 0.15
_ENOUGH_TO_CALIBRATE = 20  # a week. Below this, whole numbers make coverage meaningless.


def forecast(
    dataset: Dataset,
    options: OutlookOptions | None = None,
    *,
    weekday: int | None = None,
    known_on: KnownOn | None = None,
    progress: Progress = unwatched,
) -> Outlook:
    """The outlook on the data's last date, and on the same day of every earlier week.

    Nothing dated after an origin shapes its outlook. For daily data, `weekday` (Monday is 0) chooses other origins.
    For data that was revised, `known_on` gives the dataset as it stood on a date.
    """
    options = options_for(dataset, options, OutlookOptions)
    metric, origins = dataset.metric(options.metric), _origins(dataset, weekday)
    done, steps = count(1), 3 * len(origins) + PRACTICE_WEEKS

    def tick() -> None:
        progress(min(next(done), steps), steps + 1)

    def train() -> tuple[Floats, Floats]:
        return learn(history, _practice(dataset, metric, options.seed, tick), options.seed, tick)

    with threadpool_limits(1, "blas"):  # The matrices are small, and the cores are better used on separate tasks.
        history = gather(known_on or dataset.as_of, origins, metric, options.wave_floor, tick)
        tasks = delayed(train)(), delayed(find_analogues)(history, tick)
        (learned, odds), analogues = Parallel(2, require="sharedmem")(tasks)
        wave = chances.wave_chance(history, learned, odds, analogues.changes)
        return _assemble(dataset, metric, origins, history, _quantiles(history, learned, analogues), wave, analogues)


def _practice(dataset: Dataset, metric: str, seed: int, tick: Callable[[], None]) -> History:
    made_up = simulated_like(dataset, metric, np.random.default_rng(seed))
    return gather(made_up.as_of, _origins(made_up, None), metric, 0, tick)


def _origins(dataset: Dataset, weekday: int | None) -> Days:
    dates = dataset.dates
    if dataset.period.days == 1:
        last = dates[-1].item().weekday()
        dates = dates[: len(dates) - (last - (last if weekday is None else weekday)) % 7][::-7][::-1]
    if not len(dates) or len(dataset.dates) * dataset.period.days < 7 * FEWEST_WEEKS:
        raise WaveAtlasError(
            f"There is too little history for an outlook: it needs {FEWEST_WEEKS} weeks, "
            f"and the data runs from {dataset.dates[0]} to {dataset.dates[-1]}."
        )
    return dates


def _quantiles(history: History, learned: Floats, analogues: Analogues) -> Floats:
    blend = learned + _ANALOGUE_SHARE * np.nan_to_num(analogues.changes - learned)
    counted = history.curve[..., -1] >= _ENOUGH_TO_CALIBRATE
    changes = widened(blend[:, :, :HORIZONS], history.changes[..., :HORIZONS], counted)
    return as_counts(changes + history.anchor[..., None, None])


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
    (up, down), unit = chances.move_chances(history), units_of(dataset, metric)
    return Outlook(
        dataset,
        metric,
        origins=origins,
        standing=standing.astype(np.int8),
        curve=history.curve * unit[:, None],
        reported=history.reported * unit,
        backlog=history.backlog,
        unconfirmed=history.unconfirmed,
        estimated=history.estimated,
        quantiles=quantiles * unit[:, None, None].astype(np.float32),
        baseline=given(history.baseline) * unit[:, None, None].astype(np.float32),
        modelled=modelled,
        trend=trends(before, after),
        wave_probability=given(np.where(waves_modelled[:, None], wave, by_growth)),
        waves_modelled=waves_modelled,
        floor=history.floor,
        threshold=history.threshold * unit,
        reported_threshold=history.reported_threshold * unit,
        up=given(up),
        down=given(down),
        analogues=np.where((standing == Standing.OK)[..., None, None], analogues.nearest, -1),
        **history.grouping,
    )
