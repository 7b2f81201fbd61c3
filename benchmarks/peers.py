"""How far peer groups depend on the seed, and which of Riofrío et al.'s claims hold."""

import time
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score, silhouette_score
from timing import print_table

from waveatlas.analytics import Dataset, load
from waveatlas.analytics.peers.analysis import find_peers
from waveatlas.analytics.peers.comparison import compare_layers
from waveatlas.analytics.peers.consensus import starting_groups
from waveatlas.analytics.peers.layers import seedless_methods
from waveatlas.analytics.peers.options import EMBEDDINGS, PeerOptions
from waveatlas.analytics.peers.result import Peers

DATES = ("2020-03-01", "2020-06-23", "2020-12-01", "2021-07-01", "2022-02-01", "2023-03-09")
SEEDS, PAPER_SEEDS = 4, 10


def agreement(labelings: list[np.ndarray]) -> str:
    indices = [adjusted_rand_score(*pair) for pair in combinations(labelings, 2)]
    return f"{np.mean(indices):.2f} ({min(indices):.2f})"


def stability(name: str, dataset: Dataset) -> list[str]:
    start = time.process_time()
    results = [find_peers(dataset, PeerOptions(seed=seed)) for seed in range(SEEDS)]
    seconds, first = (time.process_time() - start) / SEEDS, results[0]
    scaled = first.selection.scaled
    single = np.mean([silhouette_score(scaled, run) for run in first.runs[:10]])
    return [
        name,
        str(dataset.dates[-1]),
        str(len(first.group)),
        agreement([result.group for result in results]),
        agreement([result.runs[0] for result in results]),
        f"{adjusted_rand_score(first.group, starting_groups(scaled, seedless_methods(scaled, 10), 10)):.2f}",
        f"{silhouette_score(scaled, first.group):.2f} ({single:.2f})",
        f"{seconds:.1f}",
    ]


def claims(results: list[Peers]) -> list[list[str]]:
    comparisons = [compare_layers(result) for result in results]
    variance, separation, between = (
        np.array([getattr(each, name) for each in comparisons]) for name in ("variance", "separation", "agreement")
    )
    return [
        [
            title,
            *(
                f"{np.median(values[:, at, 0]):.2f} → {np.median(values[:, at, 1]):.2f}; "
                f"smaller in {(values[:, at, 1] < values[:, at, 0]).sum()} of {len(results)}"
                for values in (variance, separation)
            ),
            f"{np.median(between[:, at]):.2f} ({between[:, at].min():.2f} to {between[:, at].max():.2f})",
        ]
        for at, title in enumerate(EMBEDDINGS.values())
    ]


def report(public: Path) -> None:
    plain, full = load(public / "jhu"), load([public / "jhu", public / "worldbank"])
    cases = [("Built in", load()), ("Archive", plain), *(("With World Bank", full.as_of(date)) for date in DATES)]
    header = ["Data", "Date", "Places", "Two seeds", "Two single runs", "With the start", "Silhouette", "CPU, s"]
    print_table("Peers: stability", header, (stability(*case) for case in cases))

    paper = PeerOptions.from_preset("riofrio2021")
    for scaling in ("totals", "none"):
        results = [find_peers(full, replace(paper, scaling=scaling, seed=seed)) for seed in range(PAPER_SEEDS)]
        print_table(
            f"Peers: the paper's preset, scaling {scaling}, {len(results[0].group)} places; "
            f"two seeds agree at {agreement([result.group for result in results])}; groups found: "
            f"{sorted({len(result.profiles) for result in results})}",
            ["Layout", "Variance, one layer → two", "Between centroids, one layer → two", "One layer against two"],
            claims(results),
        )
