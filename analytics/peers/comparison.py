"""The paper's test of its own method: does the first layer make the final groups tighter?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..printing import Printed
from ..progress import Progress, unwatched
from .analysis import group_count, run_seeds
from .options import EMBEDDINGS
from .result import Peers

MOST_COMPARED = 600  # places; t-SNE is slow


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Printed):
    """Arrays are by embedding, in the order of `EMBEDDINGS`, and then by the number of layers: one, two."""

    variance: Floats  # (2, 2): of the distance from a place to its centroid, averaged over the groups
    separation: Floats  # (2, 2): the mean distance between centroids
    agreement: Floats  # (2,): the adjusted Rand index between one layer and two

    def to_frame(self) -> pd.DataFrame:
        """The paper's Tables 5 and 6."""
        return pd.DataFrame(
            {
                "embedding": np.repeat(list(EMBEDDINGS), 2),
                "layers": [1, 2] * len(EMBEDDINGS),
                "mean_variance": self.variance.ravel(),
                "mean_centroid_distance": self.separation.ravel(),
                "adjusted_rand_index": np.repeat(self.agreement, 2),
            }
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything that was computed, in a form that can be stored without pickling."""
        return dict(vars(self))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Comparison":
        return cls(**arrays)

    def _lines(self) -> list[str]:
        rows = zip(EMBEDDINGS.values(), self.variance, self.agreement, strict=True)
        changes = [
            f"{title}: variance {one:.2f} → {two:.2f}, agreement {index:.2f}" for title, (one, two), index in rows
        ]
        return ["one layer → two", *changes]


def spread(points: Floats, labels: Integers) -> tuple[float, float]:
    """The mean variance of the distance to the centroid, and the mean distance between centroids.

    >>> spread(np.array([[-2.0, 0], [0, 0], [0, 0], [2, 0], [9, 0]]), np.array([0, 0, 0, 0, 1]))
    (0.5, 9.0)
    """
    groups = [points[labels == label] for label in np.unique(labels)]
    centroids = np.array([members.mean(axis=0) for members in groups])
    variances = [
        np.linalg.norm(members - centre, axis=1).var() for members, centre in zip(groups, centroids, strict=True)
    ]
    separation = scipy.spatial.distance.pdist(centroids).mean() if len(groups) > 1 else np.nan
    return float(np.mean(variances)), float(separation)


def compare_layers(peers: Peers, *, progress: Progress = unwatched) -> Comparison:
    """Lay out the variables themselves (one layer) and the first layer's labels (two), and cluster each layout.

    Args:
        peers: From `find_peers`.
        progress: Called with the layouts done and the layouts in all. It may raise to cancel.
    """
    from sklearn.metrics import adjusted_rand_score

    from . import layers

    rows = layers.evenly(len(peers.group), MOST_COMPARED)
    groups, seed = group_count(peers.selection, peers.options), run_seeds(peers.options.seed, 1)[0]
    inputs = (peers.selection.scaled[rows], layers.one_hot(peers.first_layer)[rows])
    measures, agreement = np.empty((len(EMBEDDINGS), len(inputs), 2)), np.empty(len(EMBEDDINGS))
    with layers.one_thread():
        for at, embedding in enumerate(EMBEDDINGS):
            found = []
            for depth, features in enumerate(inputs):
                progress(at * len(inputs) + depth, len(EMBEDDINGS) * len(inputs))
                points = layers.embed(features, embedding, seed)
                found.append(layers.k_means(points, groups, seed, starts=layers.FULL_STARTS))
                measures[at, depth] = spread(points, found[-1])
            agreement[at] = adjusted_rand_score(*found)
    return Comparison(measures[..., 0], measures[..., 1], agreement)
