"""The DTW kernel beside dtaidistance's C code, on one core."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from dtaidistance import dtw
from timing import best_of, print_table

from waveatlas.analytics import dtw_matrix

SIZES = ((13, 21), (52, 3), (50, 21), (230, 3), (200, 7), (200, 21), (200, 90), (60, 365), (1000, 21), (3200, 21))


def rows() -> Iterator[list[str]]:
    for size in SIZES:
        series = np.random.default_rng(0).normal(size=size).cumsum(axis=1)
        peer = partial(dtw.distance_matrix_fast, series, parallel=False, compact=True)
        same, paper = (partial(dtw_matrix, series, variant=name) for name in ("dtaidistance", "paper"))
        np.testing.assert_allclose(same(), peer())
        theirs, *ours = (best_of(work, repeats=3, at_least=0.5) for work in (peer, paper, same))
        cells = [f"{mine * 1000:,.3f} ({theirs / mine:.1f}×)" for mine in ours]
        yield [f"{size[0]:,} × {size[1]}", f"{theirs * 1000:,.2f}", *cells]


def report() -> None:
    print_table(
        "DTW kernel, ms", ["Curves × length", "dtaidistance", "Paper’s variant", "dtaidistance’s variant"], rows()
    )
