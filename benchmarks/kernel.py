"""The DTW kernel beside dtaidistance, aeon and tslearn, each on one core."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import squareform
from timing import best_of, print_table

from waveatlas.analytics import dtw_matrix

SIZES = ((13, 21), (52, 3), (50, 21), (230, 3), (200, 7), (200, 21), (200, 90), (60, 365), (1000, 21))


def rows() -> Iterator[list[str]]:
    from aeon.distances import dtw_pairwise_distance
    from dtaidistance import dtw
    from tslearn.metrics import cdist_dtw

    for size in SIZES:
        series = np.random.default_rng(0).normal(size=size).cumsum(axis=1)
        peers = (
            partial(dtw.distance_matrix_fast, series, parallel=False, compact=True),
            partial(dtw_pairwise_distance, series, n_jobs=1),
            partial(cdist_dtw, series, n_jobs=1),
        )
        paper, same = (partial(dtw_matrix, series, variant=name) for name in ("paper", "dtaidistance"))
        for theirs in (peers[0](), np.sqrt(squareform(peers[1]())), squareform(peers[2]())):
            np.testing.assert_allclose(same(), theirs)
        times = [best_of(work, repeats=2, at_least=0.5) for work in peers]
        ours = [best_of(work, repeats=3, at_least=0.5) for work in (paper, same)]
        cells = [f"{mine * 1000:,.3f} ({min(times) / mine:.1f}×)" for mine in ours]
        yield [f"{size[0]:,} × {size[1]}", *(f"{each * 1000:,.2f}" for each in times), *cells]


def report() -> None:
    header = ["Curves × length", "dtaidistance", "aeon", "tslearn", "Paper’s variant", "Their variant"]
    print_table("DTW kernel, ms", header, rows())
