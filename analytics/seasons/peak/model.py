"""The peak's model: moments like this one in all places' earlier seasons, and what followed them.

It is a quantile regression forest (Meinshausen 2006). Each draw is one earlier moment that shares a leaf with
today. It lends how far its season still rose and how long that took, so the height, the week and the chance
that the peak has passed all come from the same draws and cannot disagree.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor

from ...arrays import Floats, Integers
from ..cohorts import Cohort
from ..curves import Curves
from ..rows import stacked, taken
from .features import TIMED, describe, futures, offsets, top_so_far

_FEWEST_MOMENTS = 200  # With fewer, a forest only repeats the place's own history.
_MOST_MOMENTS = 20_000
_MOST_PLACES = 200  # Places of one season are much alike, so more of them cost time and teach little.
_DRAWS_PER_TREE = 4
_TIMED_TREES = 50
_UNTIMED_TREES = 20  # These do not know the date, and so are ready for a season that comes weeks early.
_LEAF = 4
_MOST_THREADS = 4
_POOL_NOISE = 0.5  # standard deviations. There are few seasons, and an exact mean of all places would identify each.


@dataclass(frozen=True)
class Moments:
    """Moments of earlier seasons, a row each."""

    features: Floats
    rise: Floats  # from the moment's log value to the highest that followed
    wait: Floats  # periods until then
    passed: Floats  # 1 if that was no higher than the season had been


@dataclass(frozen=True)
class Forest:
    trees: ExtraTreesRegressor
    columns: Integers
    by_leaf: Integers  # (trees, moments) the moments in order of their leaves
    leaf_starts: Integers  # (trees, nodes + 1) where each leaf begins in that order

    def draw(self, features: Floats) -> Integers:
        """(rows, draws): moments spread evenly through each leaf. A row's draws do not depend on the other rows."""
        leaves = _leaves(self.trees, features[:, self.columns])
        tree = np.arange(leaves.shape[1])
        start = self.leaf_starts[tree, leaves]
        size = self.leaf_starts[tree, leaves + 1] - start
        through = (np.arange(_DRAWS_PER_TREE) + (tree[:, None] + 0.5) / len(tree)) / _DRAWS_PER_TREE
        chosen = start[..., None] + (through * size[..., None]).astype(int)
        drawn: Integers = self.by_leaf[tree[:, None], chosen].reshape(len(features), -1)
        return drawn


@dataclass(frozen=True)
class Model:
    moments: Moments
    timed: Forest
    untimed: Forest

    def draw(self, features: Floats) -> Integers:
        return np.concatenate([self.timed.draw(features), self.untimed.draw(features)], axis=1)


def learn(cohorts: list[Cohort], curves: Curves) -> Model | None:
    """A model of the cohorts' earlier seasons, or None if they hold too little."""
    random = np.random.default_rng(0)
    parts: list[Moments] = []
    names: list[str] = []
    for cohort in cohorts:
        if len(cohort.rows):
            teachers = np.sort(random.permutation(len(cohort.rows))[:_MOST_PLACES])
            part, names = _moments(cohort.only(teachers), curves)
            parts.append(part)
    if sum(len(part.rise) for part in parts) < _FEWEST_MOMENTS:
        return None
    moments = stacked(parts)
    moments = taken(moments, random.permutation(len(moments.rise))[:_MOST_MOMENTS])

    is_pooled = np.array([name.startswith("all_") for name in names])
    noise = _POOL_NOISE * moments.features.std(axis=0) * is_pooled * random.standard_normal(moments.features.shape)
    blurred = replace(moments, features=moments.features + noise)
    untimed = np.flatnonzero([name not in TIMED for name in names])
    return Model(moments, _grow(blurred, np.arange(len(names)), _TIMED_TREES), _grow(blurred, untimed, _UNTIMED_TREES))


def _moments(cohort: Cohort, curves: Curves) -> tuple[Moments, list[str]]:
    logs = np.log(cohort.past + offsets(cohort, curves)[:, None, None])
    features = describe(logs, logs, cohort.grid.core, curves, learning=True)
    ahead = futures(logs)
    known = np.isfinite(logs) & np.isfinite(ahead.top)
    moments = Moments(
        features=np.nan_to_num(np.column_stack([feature[known] for feature in features.values()])),
        rise=(ahead.top - logs)[known],
        wait=ahead.wait[known],
        passed=(ahead.top <= top_so_far(logs)[0])[known].astype(float),
    )
    return moments, list(features)


def _grow(moments: Moments, columns: Integers, trees: int) -> Forest:
    """The splits serve all three targets, each scaled to about the same spread."""
    targets = np.column_stack([moments.rise, np.sqrt(moments.wait), moments.passed])
    targets *= np.array([1, 0.7, 0.75]) / np.maximum(targets.std(axis=0), 1e-9)
    features = moments.features[:, columns].astype(np.float32)
    threads = min(cpu_count(), _MOST_THREADS)
    fitted = ExtraTreesRegressor(trees, min_samples_leaf=_LEAF, max_features=0.4, random_state=0, n_jobs=threads)
    fitted.fit(np.asfortranarray(features), targets)  # A split reads down a column.
    leaves = _leaves(fitted, features).T
    nodes = np.arange(leaves.max() + 2)
    leaf_starts = np.array([np.searchsorted(np.sort(tree), nodes) for tree in leaves])
    return Forest(fitted, columns, np.argsort(leaves, axis=1, kind="stable"), leaf_starts)


def _leaves(forest: ExtraTreesRegressor, features: NDArray[np.floating[Any]]) -> Integers:
    """(rows, trees). The forest's own `apply` would check the input and start a task for each tree."""
    rows = np.ascontiguousarray(features, dtype=np.float32)
    return np.column_stack([tree.apply(rows, check_input=False) for tree in forest.estimators_])
