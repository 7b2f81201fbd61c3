"""`analyze`: group the places in every window."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from joblib import delayed
from numpy.typing import NDArray

from ..arguments import options_for
from ..arrays import Integers
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError
from ..parallel import on_cluster, run_all
from ..progress import Progress, unwatched
from .curves import Curves, build_curves
from .options import Settings
from .result import Analysis
from .window import group_window, signature

_DISTANCES_AT_ONCE = 90_000_000  # across all threads; 8 bytes each
Earlier = Mapping[str, NDArray[Any]]


def analyze(
    dataset: Dataset,
    settings: Settings | None = None,
    *,
    earlier: Analysis | None = None,
    dask: str = "",
    progress: Progress = unwatched,
) -> Analysis:
    """Distances, tree, groups, medoids, silhouettes, transition indices and pull, for every window.

    Windows whose curves are the same as in an `earlier` analysis are copied from it. The rest run on threads or,
    given its scheduler's address, on a `dask` cluster. `progress` gets the windows done, and their total.
    """
    settings = options_for(dataset, settings, Settings)
    require_populations(dataset, settings)
    with on_cluster(dask):
        return analyze_curves(
            build_curves(dataset, settings), earlier=earlier.arrays() if earlier else None, progress=progress
        )


def require_populations(dataset: Dataset, settings: Settings) -> None:
    is_rate = dataset.series[dataset.metric(settings.metric)].measure.per
    if settings.scale != "shape" and not is_rate and dataset.places["population"].isna().all():
        raise WaveAtlasError(
            "Comparing places needs their populations. Give --population FILE or --population-column, "
            "or compare only the shape of each curve with --scale shape."
        )


def analyze_curves(curves: Curves, *, earlier: Earlier | None = None, progress: Progress = unwatched) -> Analysis:
    result, windows = Analysis.blank(curves), len(curves.starts)
    arrays = result.arrays()
    known = {row.tobytes(): index for index, row in enumerate(earlier["signature"])} if earlier else {}
    waiting: deque[tuple[int, Integers]] = deque()

    def tasks() -> Iterator[Any]:
        for index in range(windows):
            window = curves.window(index)
            inputs = window.compared, window.mean_count * curves.to_level[window.members], curves.settings
            result.signature[index] = signature(window.status, *inputs)
            if earlier and (same := known.get(result.signature[index].tobytes())) is not None:
                for name, array in arrays.items():
                    array[index] = earlier[name][same]
            else:
                waiting.append((index, window.members))
                yield delayed(group_window)(*inputs)
            result.status[index], result.mean_count[index, window.members] = window.status, window.mean_count

    def keep(found: dict[str, Any]) -> None:
        index, members = waiting.popleft()
        result.cut[index], result.trees[index, : max(len(members) - 1, 0)] = found.pop("cut"), found.pop("tree")
        for name, values in found.items():
            arrays[name][index, members] = values
        progress(index + 1, windows)

    run_all(tasks(), keep, threads=min(windows, _DISTANCES_AT_ONCE // len(curves.counts) ** 2))
    return result
