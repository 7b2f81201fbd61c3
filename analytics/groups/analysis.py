"""`analyze`: group the places in every window."""

import hashlib
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from joblib import delayed
from numpy.typing import NDArray

from ..arguments import options_for
from ..arrays import Integers
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError, setting
from ..parallel import on_cluster, run_all
from ..phrases import counted
from ..progress import Progress, unwatched
from .curves import Curves, Status, Window, build_curves
from .options import Settings
from .result import Analysis
from .steady import Previous
from .window import Grown, group_window, grow_tree

MOST_PLACES = 9_000  # Their distances take 324 MB, and growing the tree takes as much again.
MOST_CELLS = 5_000_000  # windows × places, at about 120 bytes each
_DISTANCES_AT_ONCE = 90_000_000  # across all threads; 8 bytes each
_FEWER_PLACES = f"Add them up into larger areas, or choose some with {setting('places')}."
Earlier = Mapping[str, NDArray[Any]]


def analyze(
    dataset: Dataset,
    settings: Settings | None = None,
    *,
    earlier: Analysis | None = None,
    dask: str = "",
    progress: Progress = unwatched,
    **keywords: Any,
) -> Analysis:
    """Group the places in every window, with medoids, silhouettes, transition indices and pull.

    Args:
        dataset: What `load` gives.
        settings: How places are compared. By default, the `standard` preset.
        earlier: An analysis of the same places. Windows that have not changed since are copied from it.
        dask: The address of a Dask scheduler, to grow the trees there and not on threads.
        progress: Called with the number of windows done, and their total.
        **keywords: `preset`, or any field of `Settings`: `metric="deaths"`, `groups=4`, `window=28`.

    Returns:
        An `Analysis`, whose `to_frame()` has a row for each window and place.

    >>> from waveatlas.analytics import load
    >>> int(analyze(load(), groups=4, continent="Europe").group.max())
    4
    """
    settings = options_for(dataset, settings, Settings, keywords)
    require_populations(dataset, settings)
    with on_cluster(dask):
        curves = build_curves(dataset, settings)
        return analyze_curves(curves, earlier=earlier.arrays() if earlier else None, progress=progress)


def require_populations(dataset: Dataset, settings: Settings) -> None:
    needed = settings.scale != "shape" and dataset.measure(settings.metric).needs_population
    if needed and np.isnan(dataset.population).all():
        raise WaveAtlasError(
            f"Comparing places needs their populations. Give a file of them as {setting('population')}, or name their "
            f"{setting('population_column')}, or compare only the shape of each curve with {setting('scale', 'shape')}."
        )


def analyze_curves(
    curves: Curves, *, previous: Previous | None = None, earlier: Earlier | None = None, progress: Progress = unwatched
) -> Analysis:
    """`previous` is the window before the first, as `Analysis.as_previous` gives it, to carry its groups on."""
    _check_size(curves)
    result = Analysis.blank(curves)
    chain = _Chain(result, previous or Previous.none(len(curves.values)), earlier, progress)
    threads = min(len(curves.starts), _DISTANCES_AT_ONCE // len(curves.values) ** 2)
    try:
        run_all(chain.trees_to_grow(), chain.take, threads=threads)
        chain.finish()
    except MemoryError as error:
        places = counted(len(curves.values), curves.dataset.place_noun)
        raise WaveAtlasError(f"There is not enough memory here to compare {places}. {_FEWER_PLACES}") from error
    return result


def _check_size(curves: Curves) -> None:
    noun = curves.dataset.place_noun
    if (compared := int((curves.standing == Status.OK).sum())) > MOST_PLACES:
        raise WaveAtlasError(
            f"The groups compare every {noun} with every other, which can be done for up to {MOST_PLACES:,}, and this "
            f"data has {compared:,}. {_FEWER_PLACES}"
        )
    if len(curves.starts) * len(curves.values) > MOST_CELLS:
        raise WaveAtlasError(
            f"{counted(len(curves.starts), 'window')} of {counted(len(curves.values), noun)} are too many to hold. "
            f"Choose a longer {setting('step')}, or leave out the early dates with {setting('since')}."
        )


class _Chain:
    """Fills in an analysis. Trees are grown in parallel, but each window's groups wait for those of the one before."""

    def __init__(self, result: Analysis, previous: Previous, earlier: Earlier | None, progress: Progress) -> None:
        self._result, self._arrays, self._settings = result, result.arrays(), result.curves.settings
        self._previous, self._earlier, self._progress = previous, earlier or {}, progress
        # The earlier analysis's windows, by their signatures, and the first halves of those alone.
        self._reusable = {row.tobytes(): index for index, row in enumerate(self._earlier.get("signature", ()))}
        self._seen_curves = {row[0].tobytes() for row in self._earlier.get("signature", ())}
        self._growing: deque[tuple[int, Window]] = deque()
        self._done = 0

    def trees_to_grow(self) -> Iterator[Any]:
        for index in range(len(self._result.curves.starts)):
            window = self._result.curves.window(index)
            signature = self._result.signature[index, 0] = _signature(window, self._settings)
            if signature.tobytes() not in self._seen_curves:
                self._growing.append((index, window))
                yield delayed(grow_tree)(window, self._settings)

    def take(self, grown: Grown) -> None:
        index, window = self._growing.popleft()
        self._reuse_up_to(index)
        self._group(window, grown)

    def finish(self) -> None:
        self._reuse_up_to(len(self._result.curves.starts))

    def _reuse_up_to(self, stop: int) -> None:
        """Windows with unchanged curves are copied, unless the groups before them have changed."""
        while (index := self._done) < stop:
            self._sign_previous()
            if (same := self._reusable.get(self._result.signature[index].tobytes())) is None:
                window = self._result.curves.window(index)
                self._group(window, grow_tree(window, self._settings))
            else:
                for name, array in self._arrays.items():
                    array[index] = self._earlier[name][same]
                self._move_on()

    def _group(self, window: Window, grown: Grown) -> None:
        result, index = self._result, self._done
        self._sign_previous()
        result.status[index] = window.status
        result.mean_value[index, window.members] = window.mean_value
        result.trees[index, : len(grown.tree)] = grown.tree
        result.cut[index] = grown.cut
        result.branch_count[index] = grown.sums.shape[1]
        for name, values in group_window(window, grown, self._previous, self._settings).items():
            self._arrays[name][index, window.members] = values
        self._move_on()
        self._progress(index + 1, len(result.curves.starts))

    def _sign_previous(self) -> None:
        if self._settings.is_steady:
            self._result.signature[self._done, 1] = _hashed(self._previous.tier, self._previous.level)

    def _move_on(self) -> None:
        self._previous = self._result.as_previous(self._done)
        self._done += 1


def _signature(window: Window, settings: Settings) -> Integers:
    method = settings.dtw, settings.linkage, settings.grouping, settings.groups, settings.min_share
    described = np.array(f"{window.compared.shape}{method}")
    return _hashed(
        described, window.status, window.compared, window.compared_mean, window.mean_value, window.mean_level
    )


def _hashed(*arrays: NDArray[Any]) -> Integers:
    content = b"".join(array.tobytes() for array in arrays)
    return np.frombuffer(hashlib.sha256(content).digest()[:16], dtype=np.int64)
