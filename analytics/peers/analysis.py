"""`find_peers`: from a dataset to groups of peers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arguments import options_for
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError
from ..phrases import plural
from ..progress import Progress, unwatched
from .options import PeerOptions
from .result import Peers
from .selection import Selection, select

_USUAL_GROUPS, _PLACES_PER_GROUP = 10, 4
_USUAL_RUNS = {"som": 100, "tsne": 10}
_MOST_WORK = {"som": 500_000, "tsne": 5000}  # places × runs


def find_peers(dataset: Dataset, options: PeerOptions | None = None, *, progress: Progress = unwatched) -> Peers:
    """Group places by their size, their wealth, their totals at the last date, and the user's own columns.

    This is the two-layer clustering of Riofrío et al. (2021, doi:10.1007/978-3-030-68080-0_3), by default as a
    consensus of many runs. Raises `WaveAtlasError` if there are too few places or no usable variable.

    >>> from waveatlas.analytics import load
    >>> peers = find_peers(load(), PeerOptions(runs=5))
    >>> peers.to_frame().columns[:5].tolist()
    ['code', 'place', 'group', 'x', 'y']
    """
    options = options_for(dataset, options, PeerOptions)
    selection = select(dataset, options)
    return Peers(selection, options, **cluster(selection, options, progress))


def group_count(selection: Selection, options: PeerOptions) -> int:
    """How many groups to look for. Identical places are never split."""
    size = len(selection.rows)
    if options.peer_groups >= size or options.peer_groups == 1:
        places = plural(selection.dataset.place_noun)
        raise WaveAtlasError(f"{size} {places} can form from 2 to {size - 1} groups. Change --peer-groups.")
    wanted = options.peer_groups or max(min(_USUAL_GROUPS, size // _PLACES_PER_GROUP), 2)
    if (different := len(np.unique(selection.scaled.round(9), axis=0))) < 2:
        raise WaveAtlasError("The places that have every variable are all alike in them. Compare on other variables.")
    return min(wanted, different)


def run_count(size: int, options: PeerOptions) -> int:
    most = _MOST_WORK[options.embedding] // size
    if options.runs > most:
        raise WaveAtlasError(
            f"{options.runs} runs on {size:,} places would take too long. Set runs to {most} or fewer."
        )
    return options.runs or min(_USUAL_RUNS[options.embedding], most)


def is_slow(size: int, options: PeerOptions) -> bool:
    """Whether this many places take more than a few seconds."""
    return options.embedding == "tsne" or options.runs > _USUAL_RUNS["som"] or size > 1000


def run_seeds(seed: int, runs: int) -> list[int]:
    """Two seeds share no run."""
    seeds: list[int] = np.random.SeedSequence(seed).generate_state(runs).tolist()
    return seeds


def cluster(selection: Selection, options: PeerOptions, progress: Progress = unwatched) -> dict[str, NDArray[Any]]:
    """The arrays of a `Peers`."""
    scaled, groups = selection.scaled, group_count(selection, options)
    count = run_count(len(scaled), options)
    progress(0, count + 1)
    # scikit-learn takes a second to import, which a server should not pay to start.
    from sklearn.metrics import adjusted_rand_score

    from . import layers
    from .consensus import consensus, starting_groups

    # A run that stands alone is made with care. Among many, more runs are worth more than better ones.
    steps = max(layers.FULL_TRAINING // count, min(max(len(scaled), 200), 600))
    starts = max(layers.FULL_STARTS // count, 1)
    runs = []
    with layers.one_thread():
        shared = layers.seedless_methods(scaled, groups)
        for done, seed in enumerate(run_seeds(options.seed, count), 1):
            progress(done, count + 1)
            runs.append(layers.run_once(scaled, shared, groups, options.embedding, seed, steps=steps, starts=starts))
        labels = np.array([run.labels for run in runs], dtype=np.int8)
        final = consensus(labels, starting_groups(scaled, shared, groups)) if count > 1 else labels[0]
    typical = max(runs, key=lambda run: float(adjusted_rand_score(final, run.labels)))
    progress(count + 1, count + 1)
    return {
        "group": _in_order(final, selection),
        "points": typical.points,
        "first": typical.first,
        "agreement": np.array([[adjusted_rand_score(one, other) for one in typical.first] for other in typical.first]),
        "runs": labels,
    }


def _in_order(labels: NDArray[Any], selection: Selection) -> NDArray[np.int64]:
    """Number groups from 1, by their median of the first metric that is compared, or else of the first variable."""
    column = next((at for at, each in enumerate(selection.variables) if each.name in selection.dataset.series), 0)
    keys = [
        (np.median(selection.values[labels == label, column]), (labels == label).argmax())
        for label in range(labels.max() + 1)
    ]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).take(labels) + 1
