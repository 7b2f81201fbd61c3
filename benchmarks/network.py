"""The network: how often it recovers planted families, what it finds in the archive, and how long that takes."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from timing import print_table

from waveatlas.analytics import Dataset, load
from waveatlas.analytics.network.analysis import build_network
from waveatlas.analytics.network.options import NetworkOptions

TRIALS = 30
KINDS: dict[str, dict[str, Any]] = {
    "Different shapes": {},
    "The same, starting up to 20% of the span apart": {"late": 0.2},
    "The same, with no populations": {"populations": False},
    "One wave at different dates": {"differ": "date"},
    "One wave at rates 5 times apart": {"differ": "rate"},
}


def planted(seed: int, *, differ: str = "shape", late: float = 0, populations: bool = True) -> Dataset:
    """2 to 6 families of 4 to 30 places, each named after its family, with daily noise of up to 30%."""
    random = np.random.default_rng([2020, seed])
    days, count = int(random.integers(90, 300)), random.integers(2, 7 if differ == "shape" else 5)
    along = np.linspace(0, 1, days)

    def wave(peak: float, width: float) -> np.ndarray:
        return np.exp(-(((along - peak) / width) ** 2) / 2)

    shapes = [wave(0.2, 0.07), wave(0.8, 0.07), wave(0.25, 0.05) + wave(0.7, 0.05), wave(0.5, 0.15)]
    shapes += [np.exp(4 * along - 4), np.exp(-4 * along), np.full(days, 0.4), 0.5 + np.sin(25 * along) / 2]
    curves: Any = {
        "shape": random.permutation(shapes)[:count],
        "date": [wave(peak, 0.05) for peak in np.linspace(0.2, 0.8, count)],
        "rate": [wave(0.5, 0.2) * 5.0**step / 10 for step in range(count)],
    }[differ]
    noise, parts = random.uniform(0, 0.3), []
    for family, curve in enumerate(curves):
        for member in range(random.integers(4, 31)):
            people = round(10 ** random.uniform(5.7, 7.7))
            own = np.pad(curve, (round(random.uniform(0, late) * days), 0))[:days] * random.lognormal(0, 0.15)
            cases = random.poisson(own * people * 2e-4 * random.lognormal(0, noise, days))
            columns = {"place": f"{family}-{member}", "date": pd.date_range("2021-01-01", periods=days)}
            parts.append(pd.DataFrame(columns | {"new_cases": cases} | ({"population": people} if populations else {})))
    return load(pd.concat(parts))


def recovery() -> None:
    rows = []
    for name, how in KINDS.items():
        scores = defaultdict(list)
        for seed in range(TRIALS):
            table = build_network(planted(seed, **how)).to_frame().fillna({"community": 0, "community_louvain": 0})
            truth = table["place"].str[0]
            scores["number"].append(table["community"].max() == truth.nunique())
            for column in ("community", "community_louvain"):
                scores[column].append(adjusted_rand_score(truth, table[column]))
        counts = [f"{sum(hits)} of {TRIALS}" for hits in (scores["number"], np.equal(scores["community"], 1))]
        rows.append([name, *counts, *(f"{np.mean(scores[each]):.3f}" for each in ("community", "community_louvain"))])
    print_table("Planted families", ["Families", "Right number", "Every place right", "Mean ARI", "Louvain’s"], rows)


def findings(archive: Dataset) -> None:
    rows = []
    for preset, until in (("standard", "2023-03-09"), ("standard", "2020-05-31"), ("elmouden2020", "2020-05-31")):
        network = build_network(archive, NetworkOptions.from_preset(preset, until=until))
        reseeded = build_network(archive, NetworkOptions.from_preset(preset, until=until, seed=1))
        labels, cohesion = network.labels, network.cohesion
        counts = (len(labels), len(network.graph.links), (labels == 0).sum(), labels.max())
        scores = (cohesion.modularity[0], cohesion.agreement[-1], adjusted_rand_score(labels, reseeded.labels))
        gap = "yes" if network.communities.clear else "no"
        rows.append([f"`{preset}`, {until}", *(f"{n:,}" for n in counts), gap, *(f"{score:.2f}" for score in scores)])
    header = ["Preset, date", "Places", "Links", "Isolated", "Communities", "Clear gap", "Modularity"]
    print_table("The archive’s network", [*header, "ARI with Louvain", "ARI between seeds"], rows)


def report(public: Path) -> None:
    findings(load(public / "jhu"))
    recovery()
