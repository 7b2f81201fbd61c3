"""`find_peers`: from a dataset to groups of peers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arguments import options_for
from ..dataset.dataset import Dataset
from ..errors import WaveAtlasError, setting
from ..phrases import counted
from ..progress import Progress, unwatched
from .options import PeerOptions
from .result import Peers
from .selection import Selection, select

_USUAL_GROUPS = 10  # as in the paper
_PLACES_PER_GROUP = 4  # on average, at least: a smaller group has no typical member
_USUAL_RUNS = {"som": 100, "tsne": 10}  # enough for two seeds to agree; t-SNE is far slower
_MOST_WORK = {"som": 500_000, "tsne": 5000}  # places × runs
_MANY_PLACES = 1000  # from which the usual runs take more than a few seconds
_FEWEST_STEPS, _MOST_STEPS = 200, 600  # of training for a map that is one of many: about one for each place
_DECIMALS = 9  # Places that differ only beyond this are the same.


def find_peers(
    dataset: Dataset, options: PeerOptions | None = None, *, progress: Progress = unwatched, **keywords: Any
) -> Peers:
    """Group places by their size, their wealth, what they have reported so far, and the user's own columns.

    This is the two-layer clustering of Riofrío et al. (2021, doi:10.1007/978-3-030-68080-0_3), by default as a
    consensus of many runs.

    Args:
        dataset: From `load`. Of a history of over ten years, the last ten are counted.
        options: The settings. By default those of the `standard` preset.
        progress: Called with the runs done and the runs in all. It may raise to cancel.
        **keywords: `preset`, or any field of `PeerOptions`, such as `peer_groups=6`.

    Raises:
        WaveAtlasError: If there are too few places or no usable variable.

    >>> from waveatlas.analytics import load
    >>> find_peers(load(), runs=5).to_frame().columns[:5].tolist()
    ['code', 'place', 'group', 'x', 'y']
    """
    options = options_for(dataset, options, PeerOptions, keywords)
    return _cluster(select(dataset, options), options, progress)


def group_count(selection: Selection, options: PeerOptions) -> int:
    """How many groups to look for. Identical places are never split."""
    size = len(selection.rows)
    if options.peer_groups >= size or options.peer_groups == 1:
        places = counted(size, selection.dataset.place_noun)
        raise WaveAtlasError(f"{places} can form from 2 to {size - 1} groups. Change {setting('peer_groups')}.")
    wanted = options.peer_groups or max(min(_USUAL_GROUPS, size // _PLACES_PER_GROUP), 2)
    different = len(np.unique(selection.scaled.round(_DECIMALS), axis=0))
    if different < 2:
        raise WaveAtlasError(
            f"The places that have every variable are all alike in them. Choose others with {setting('variables')}."
        )
    return min(wanted, different)


def run_count(size: int, options: PeerOptions) -> int:
    most = _MOST_WORK[options.embedding] // size
    if options.runs > most:
        raise WaveAtlasError(
            f"{options.runs} runs on {size:,} places would take too long. Set {setting('runs')} to {most} or fewer."
        )
    return options.runs or min(_USUAL_RUNS[options.embedding], most)


def is_slow(size: int, options: PeerOptions) -> bool:
    """Whether this many places take more than a few seconds."""
    return options.embedding == "tsne" or options.runs > _USUAL_RUNS["som"] or size > _MANY_PLACES


def run_seeds(seed: int, runs: int) -> list[int]:
    """Two seeds share no run."""
    seeds: list[int] = np.random.SeedSequence(seed).generate_state(runs).tolist()
    return seeds


def _cluster(selection: Selection, options: PeerOptions, progress: Progress) -> Peers:
    scaled, groups = selection.scaled, group_count(selection, options)
    count = run_count(len(scaled), options)
    progress(0, count + 1)
    # scikit-learn takes a second to import, which a server should not pay to start.
    from sklearn.metrics import adjusted_rand_score

    from . import layers
    from .consensus import consensus, starting_groups

    # A run that stands alone is made with care. Among many, more runs are worth more than better ones.
    steps = max(layers.FULL_TRAINING // count, int(np.clip(len(scaled), _FEWEST_STEPS, _MOST_STEPS)))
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
    agreement = [[adjusted_rand_score(one, other) for one in typical.first_layer] for other in typical.first_layer]
    return Peers(
        selection=selection,
        options=options,
        group=_in_order(final, selection),
        points=typical.points,
        first_layer=typical.first_layer,
        agreement=np.array(agreement),
        runs=labels,
    )


def _in_order(labels: NDArray[Any], selection: Selection) -> NDArray[np.int64]:
    """Number groups from 1, by their median of the first metric that is compared, or else of the first variable."""
    column = next((at for at, each in enumerate(selection.variables) if each.measure), 0)
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    groups.sort(key=lambda members: (np.median(selection.values[members, column]), members[0]))
    numbers = np.zeros(len(labels), dtype=np.int64)
    for number, members in enumerate(groups, 1):
        numbers[members] = number
    return numbers
